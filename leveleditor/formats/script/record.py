"""What a level remembers of its script, in its `source`: the rows as they last agreed with its objects."""

from dataclasses import asdict, dataclass, field, fields
from pathlib import PurePath
from typing import Any

import msgspec

from leveleditor.formats.base import ReadOptions
from leveleditor.formats.script.dialect import Dialect
from leveleditor.formats.script.rows import COLUMNS, START_COLUMNS, Row, as_json
from leveleditor.model.errors import LevelError
from leveleditor.model.shapes import Role

FORMAT_NAME = "script"
# Stands for `new player(...)` among the arrays' names.
PLAYER = "new player"

# The id of an object, and its row. A box has several.
Link = tuple[str, Row]

_LINKS = msgspec.json.Decoder(list[tuple[str, list[float], list[Any] | dict[str, Any]]])


def is_from_script(source: object) -> bool:
    return isinstance(source, dict) and source.get("format") == FORMAT_NAME


def options_in(source: dict[str, Any]) -> ReadOptions:
    """The options that read the same arrays in the same way again."""
    switches = {name: source[name] for name in ("level", "all_keys", *asdict(Dialect())) if name in source}
    return ReadOptions(array=source.get("arrays", {}), **switches)


@dataclass
class Record:
    file: str
    level: int | None
    dialect: Dialect
    all_keys: bool
    roles: dict[str, Role]
    links: dict[str, list[Link]] = field(default_factory=dict)

    def role_of(self, name: str) -> Role:
        return "start" if name == PLAYER else self.roles[name]

    @classmethod
    def of(cls, source: Any) -> "Record":
        """Raises if a level's `source` is no whole record."""
        if not is_from_script(source):
            raise LevelError("this level did not come from a script; export it as a new one")
        try:
            options = options_in(source)
            record = cls(
                PurePath(source["file"]).name, options.level, Dialect.of(options), options.all_keys, source["arrays"]
            )
            for name in (*record.roles, *({PLAYER} & source["rows"].keys())):
                count = len(START_COLUMNS if record.role_of(name) == "start" else COLUMNS)
                rows = _LINKS.decode(source["rows"][name])
                record.links[name] = [(key, Row.of(numbers, kept)) for key, numbers, kept in rows]
                if any(len(numbers) != count for _, numbers, _ in rows):
                    raise ValueError(name)
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            message = 'the level\'s "source" does not say which rows it was read from; import the script again'
            raise LevelError(message) from None
        return record

    def as_source(self) -> dict[str, Any]:
        switches = {each.name: getattr(self.dialect, each.name) for each in fields(Dialect)}
        switches = {name: value for name, value in (switches | {"all_keys": self.all_keys}).items() if value}
        level = {} if self.level is None else {"level": self.level}
        # One text an array, since every change to a level copies and checks its `source`, value by value.
        rows = {name: _encoded(links) for name, links in self.links.items()}
        return {"format": FORMAT_NAME, "file": self.file, **level, "arrays": self.roles, **switches, "rows": rows}


def _encoded(links: list[Link]) -> str:
    return msgspec.json.encode([(key, [*map(as_json, row.numbers)], row.kept()) for key, row in links]).decode()
