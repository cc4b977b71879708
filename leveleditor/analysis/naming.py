"""How messages speak of objects, keys and places."""

from collections.abc import Iterable, Sequence

from leveleditor.model.kinds import kind_of
from leveleditor.model.shapes import LevelObject


def named(item: LevelObject, article: str = "the") -> str:
    """By its name, or else by where it is."""
    return f"{article} {kind_of(item)} " + (f'"{item.name}"' if item.name else f"at {place(item.position)}")


def place(point: Iterable[float]) -> str:
    return f"({', '.join(f'{round(float(each), 1) + 0.0:g}' for each in point)})"


def metres(length: float, decimals: int = 2) -> str:
    return f"{round(float(length), decimals) + 0.0:g} m"


def key_words(names: Sequence[str]) -> str:
    quoted = [f'"{name}"' for name in dict.fromkeys(names)]
    return f"the key {quoted[0]}" if len(quoted) == 1 else f"the keys {', '.join(quoted[:-1])} and {quoted[-1]}"
