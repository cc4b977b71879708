"""What a level file holds: its header, and what the model's annotations say about every other key.

The readers and the writer ask here, so a new shape, field or nested record needs no change in this package.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec.structs import FieldInfo

from leveleditor.model.fields import Field, fields_of
from leveleditor.model.roles import ROLES
from leveleditor.model.shapes import LevelObject

FORMAT_NAME = "leveleditor"
# The latest. A level is saved with the lowest version that holds it.
VERSION = 2
# These are the top-level keys that are not fields of `Settings`.
FILE_KEYS = ("format", "version", "objects")

RecordType = type[msgspec.Struct]


@cache
def struct_fields(record: RecordType) -> dict[str, FieldInfo]:
    """By their keys in the file. Unlike the model's `fields_of`, it has those with no description too."""
    return {field.encode_name: field for field in msgspec.structs.fields(record)}


def default_of(field: FieldInfo) -> Any:
    """Returns `msgspec.NODEFAULT` for a required field."""
    return field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()


@cache
def alternatives(annotation: Any) -> tuple[Any, ...]:
    """Returns the members of a union, or the one type, without `Annotated` and without None."""
    if get_origin(annotation) is Annotated:
        return alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return tuple(option for member in get_args(annotation) for option in alternatives(member))
    return () if annotation is NoneType else (annotation,)


@cache
def choices(annotation: Any) -> tuple[str, ...]:
    """Returns the keywords that a field such as `role` allows, and nothing for any other field."""
    literals = [option for option in alternatives(annotation) if get_origin(option) is Literal]
    return tuple(choice for literal in literals for choice in get_args(literal))


@cache
def is_text(annotation: Any) -> bool:
    return all(option is str or choices(option) for option in alternatives(annotation))


@cache
def is_numeric(annotation: Any) -> bool:
    """Tells whether it is a number, or lists that hold only numbers."""
    return all(
        all(is_numeric(item) for item in get_args(option) if item is not ...)
        if get_origin(option) is tuple
        else option in (int, float)
        for option in alternatives(annotation)
    )


@cache
def is_free_form(annotation: Any) -> bool:
    """Tells whether it is the user's or an importer's own JSON, which is kept exactly as it is."""
    return alternatives(annotation) == (Any,)


@cache
def records_in(annotation: Any) -> dict[Any, RecordType]:
    """Returns the record types among the alternatives, by their tags. A record with no tag has the key None."""
    records: list[Any] = [option for option in alternatives(annotation) if isinstance(option, msgspec.StructMeta)]
    return {record.__struct_config__.tag: record for record in records}


def tag_key(annotation: Any) -> str | None:
    """Returns the key, such as "shape", that chooses among the records of a union."""
    return next((record.__struct_config__.tag_field for record in records_in(annotation).values()), None)


def record_type(annotation: Any, value: Any) -> RecordType | None:
    """Returns the record type that a JSON object stands for, or None if its tag is missing or unknown."""
    if not isinstance(value, dict):
        return None
    key = tag_key(annotation)
    return records_in(annotation).get(str(value.get(key)) if key else None)


def member_type(annotation: Any, value: Any, key: str | int) -> Any:
    """Returns the annotation of `value[key]`, given that of `value`. It is `Any` if the model has no such member."""
    if isinstance(key, int):
        items = next((get_args(option) for option in alternatives(annotation) if get_origin(option) is tuple), ())
        if items[1:] == (...,):
            return items[0]
        return items[key] if key < len(items) else Any
    if key == tag_key(annotation):
        return Literal[tuple(records_in(annotation))]
    record = record_type(annotation, value)
    return struct_fields(record)[key].type if record and key in struct_fields(record) else Any


def by_shape(objects: Sequence[LevelObject]) -> dict[type[LevelObject], list[LevelObject]]:
    """Groups objects by class, so that a field can be read from all of a group without a loop in Python."""
    groups = defaultdict(list)
    for item in objects:
        groups[type(item)].append(item)
    return groups


def lowest_version(kind: RecordType, records: Sequence[Any]) -> int:
    """Returns the first version of the file that can hold these records of one type."""
    version = getattr(kind, "since", 1) if records else 1
    if issubclass(kind, LevelObject):
        # In version 1, nothing that blocks could move.
        moves_a_solid = any(item.blocks for item in filter(attrgetter("motion"), records))
        version = max(
            version, 1 + moves_a_solid, *(ROLES[role].since for role in set(map(attrgetter("role"), records)))
        )
    for field, inner in _later_fields(kind):
        if given := [value for value in set(map(attrgetter(field.name), records)) if value != field.default]:
            nested = [each for value in given for each in (value if isinstance(value, tuple) else [value])]
            version = max(version, field.since, lowest_version(inner, nested) if inner else 1)
    return version


@cache
def _later_fields(kind: RecordType) -> list[tuple[Field, RecordType | None]]:
    """Returns the fields that version 1 lacks or whose records have such fields, each with its record type."""
    found = []
    for field in fields_of(kind).values():
        inner = next(iter(records_in(field.kind).values() or records_in(member_type(field.kind, (), 0)).values()), None)
        if field.since > 1 or (inner and _later_fields(inner)):
            found.append((field, inner))
    return found
