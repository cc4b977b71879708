"""A level keeps a record of its script in its `source`. It is the base of the three-way merge in an update."""

from dataclasses import asdict, dataclass, field
from pathlib import PurePath
from typing import Any

import msgspec

from leveleditor.formats.base import ReadOptions
from leveleditor.formats.script.conventions import RowConventions
from leveleditor.formats.script.rows import COLUMNS, START_COLUMNS, Row, as_json
from leveleditor.model.errors import LevelError
from leveleditor.model.roles import Role

_FORMAT_NAME = "script"
# This stands for `new player(...)` among the arrays' names.
PLAYER = "new player"

# A link is an object's id and its row, as the two last agreed. A box has a link for each face.
Link = tuple[str, Row]

_LINKS = msgspec.json.Decoder(list[tuple[str, list[float], list[Any] | dict[str, Any]]])


def is_from_script(source: object) -> bool:
    return isinstance(source, dict) and source.get("format") == _FORMAT_NAME


@dataclass
class ScriptRecord:
    file: str
    level: int | None
    conventions: RowConventions
    all_keys: bool
    roles: dict[str, Role]
    links: dict[str, list[Link]] = field(default_factory=dict)

    def role_of(self, name: str) -> Role:
        return "start" if name == PLAYER else self.roles[name]

    @classmethod
    def of(cls, source: Any) -> "ScriptRecord":
        """Raises `LevelError` if a level's `source` is not a complete record."""
        if not is_from_script(source):
            raise LevelError("this level did not come from a script; export it as a new one")
        try:
            switches = {
                name: source[name] for name in ("level", "all_keys", *asdict(RowConventions())) if name in source
            }
            options, file = ReadOptions(array=source["arrays"], **switches), PurePath(source["file"]).name
            record = cls(file, options.level, RowConventions.of(options), options.all_keys, source["arrays"])
            for name in (*record.roles, *({PLAYER} & source["rows"].keys())):
                count = len(START_COLUMNS if record.role_of(name) == "start" else COLUMNS)
                rows = _LINKS.decode(source["rows"][name])
                record.links[name] = [(key, Row.from_json(numbers, cells)) for key, numbers, cells in rows]
                if any(len(numbers) != count for _, numbers, _ in rows):
                    raise ValueError(name)
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            message = 'the level\'s "source" does not say which rows it was read from; import the script again'
            raise LevelError(message) from None
        return record

    def as_source(self) -> dict[str, Any]:
        switches = {name: on for name, on in (asdict(self.conventions) | {"all_keys": self.all_keys}).items() if on}
        level = {} if self.level is None else {"level": self.level}
        # Each array is one string, since every change to a level copies and checks its `source`, value by value.
        rows = {name: _encoded(links) for name, links in self.links.items()}
        return {"format": _FORMAT_NAME, "file": self.file, **level, "arrays": self.roles, **switches, "rows": rows}


def _encoded(links: list[Link]) -> str:
    rows = [(key, [*map(as_json, row.numbers)], row.cells_as_json()) for key, row in links]
    return msgspec.json.encode(rows).decode()
