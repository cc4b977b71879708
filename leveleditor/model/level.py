"""A whole level, and the ids of its objects: random for hand-made ones, so that branches merge, and else ordered."""

import secrets
import string
from collections.abc import Collection, Container, Iterator
from copy import copy
from itertools import count, islice, pairwise
from operator import attrgetter, lt
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec.structs import astuple
from msgspec.structs import force_setattr as put

from leveleditor.model import values
from leveleditor.model.errors import LevelError
from leveleditor.model.fields import COORDINATE, Record, about
from leveleditor.model.groups import MAX_DEPTH, Group, misnested
from leveleditor.model.settings import Environment, Layer, Pawn, Rules
from leveleditor.model.shapes import SHAPES, LevelObject


class Settings(Record, frozen=True, kw_only=True):
    """Everything in a level but its objects."""

    schema: Annotated[str, about("Where a text editor finds the file's JSON Schema.", since=2)] = msgspec.field(
        default="", name="$schema"
    )
    name: Annotated[str, about("For people.")] = ""
    pawn: Annotated[Pawn, about("The player's body and how it moves.")] = Pawn()
    rules: Annotated[Rules, about("What a run may cost.")] = Rules()
    environment: Annotated[Environment, about("The sky, the fog and the light.")] = Environment()
    music: Annotated[str, about("An MP3, Ogg, FLAC or WAV file to play, relative to this file.", since=2)] = ""
    storeys: Annotated[tuple[float, ...], about("The heights of the floors.", COORDINATE)] = ()
    layers: Annotated[tuple[Layer, ...], about("The layers that have settings. An object may name any other.")] = ()
    groups: Annotated[tuple[Group, ...], about("The groups, and the copies of parts.")] = ()
    source: Annotated[Any, about("What an importer keeps, to write back.")] = None
    properties: Annotated[Any, about("Your own JSON, kept as it is.")] = None

    def _check_together(self) -> None:
        put(self, "storeys", tuple(sorted(set(self.storeys))))
        put(self, "groups", tuple(sorted(self.groups, key=attrgetter("id"))))
        _require_unique(sorted(layer.name for layer in self.layers), "layers", "name")
        _require_unique([group.id for group in self.groups], "groups", "id")
        if wrong := misnested({group.id: group.parent for group in self.groups if group.parent}):
            raise LevelError(f'groups: "{wrong[0]}" is inside itself, or over {MAX_DEPTH} deep; change its parent')


def description_of(settings: Settings) -> str:
    """What the welcome and the game say of a level. It is kept among the properties, which may be any JSON."""
    return str(settings.properties.get("description") or "") if isinstance(settings.properties, dict) else ""


class Level(Settings, frozen=True, kw_only=True, eq=False):
    """An immutable level. Its objects are sorted by id; those given without one are numbered in order.

    `folder` is where relative texture paths start from. It is not saved, and equal levels may differ in it.
    """

    objects: tuple[LevelObject, ...] = ()
    folder: Path | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        objects = values.items(self.objects, "objects")
        if other_types := set(map(type, objects)).difference(SHAPES.values()):
            raise LevelError(f"objects must be shapes such as Rectangle, not {other_types.pop().__name__}")
        ids = ["", *map(attrgetter("id"), objects)]
        is_in_order = all(map(lt, ids, islice(ids, 1, None)))
        put(self, "objects", objects if is_in_order else _by_id(objects))
        if self.folder is not None:
            put(self, "folder", Path(self.folder))

    @classmethod
    def of(cls, settings: Settings, objects: tuple[LevelObject, ...], folder: Path | None = None) -> "Level":
        return cls(**_settings_fields(settings), objects=objects, folder=folder)

    def in_folder(self, folder: Path) -> "Level":
        """Unlike `replace`, this does not check every object again."""
        level = copy(self)
        put(level, "folder", folder)
        return level

    @property
    def settings(self) -> Settings:
        return Settings(**_settings_fields(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Level) and astuple(self)[:-1] == astuple(other)[:-1]

    def __ne__(self, other: object) -> bool:
        return not self == other


def _by_id(objects: tuple[LevelObject, ...]) -> tuple[LevelObject, ...]:
    taken = {item.id for item in objects}
    if "" in taken:
        # A gap may be a deleted object's, which a merge would take the new one for.
        last = max((int(key[1:]) for key in taken if is_ordered_id(key)), default=0)
        fresh = ordered_ids(taken, last + 1)
        objects = tuple(item if item.id else _named(item, next(fresh)) for item in objects)
    objects = tuple(sorted(objects, key=attrgetter("id")))
    if len(taken) < len(objects):
        _require_unique([item.id for item in objects], "objects", "id")
    return objects


def _named(item: LevelObject, object_id: str) -> LevelObject:
    """Unlike `replace`, this does not check every field again."""
    named = copy(item)
    put(named, "id", object_id)
    return named


def _settings_fields(settings: Settings) -> dict[str, Any]:
    return {field: getattr(settings, field) for field in Settings.__struct_fields__}


def _require_unique(ordered: list[str], what: str, field: str) -> None:
    for first, second in pairwise(ordered):
        if first == second:
            raise LevelError(f'{what}: two have the {field} "{first}"; give each its own')


_ALPHABET = string.ascii_lowercase + string.digits
# In characters: about 41 bits, so that ids made on two branches do not clash.
_RANDOM_LENGTH = 8
_ORDERED = "o{:07d}"


def random_id(among: Collection[str] = ()) -> str:
    """It sorts at a random place among the others, so that lines added on two branches are seldom neighbours.

    Ordered ids all lie between the same two random ones, so a place among those is had by extending one.
    """
    neighbour = _ORDERED.format(secrets.randbelow(len(among) + 1))
    bits = secrets.randbits(64)
    return (f"{neighbour}-" if neighbour in among else "") + "".join(
        _ALPHABET[bits // len(_ALPHABET) ** place % len(_ALPHABET)] for place in range(_RANDOM_LENGTH)
    )


def ordered_ids(taken: Container[str], first: int = 1) -> Iterator[str]:
    """Ids that are the same every time, and sort as text in the order given."""
    return (candidate for candidate in map(_ORDERED.format, count(first)) if candidate not in taken)


def is_ordered_id(object_id: str) -> bool:
    return len(object_id) == len(_ORDERED.format(0)) and object_id[0] == _ORDERED[0] and object_id[1:].isdecimal()
