"""How messages speak of objects, keys and places."""

from collections.abc import Iterable, Sequence

from leveleditor.model.kinds import kind_of
from leveleditor.model.shapes import LevelObject

_LONGEST_NAME = 60


def named(item: LevelObject, article: str = "the") -> str:
    """Refers to an object by its name, or by its position if the name says no more than its kind."""
    kind, name = kind_of(item), item.name[:_LONGEST_NAME]
    if name.lower() in ("", kind):
        kind = f'"{item.key_names[0][:_LONGEST_NAME]}" key' if kind == "key" and item.key else kind
        return f"{article} {kind} at {place(item.position)}"
    return f'{article} "{name}"' if name.lower().endswith(f" {kind}") else f'{article} {kind} "{name}"'


def place(point: Iterable[float]) -> str:
    return f"({', '.join(f'{round(float(each), 1) + 0.0:g}' for each in point)})"


def metres(length: float, decimals: int = 2) -> str:
    return f"{round(float(length), decimals) + 0.0:g} m"


def key_words(names: Sequence[str]) -> str:
    quoted = [f'"{name}"' for name in dict.fromkeys(names)]
    return f"the key {quoted[0]}" if len(quoted) == 1 else f"the keys {', '.join(quoted[:-1])} and {quoted[-1]}"
