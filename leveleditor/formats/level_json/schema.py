"""What a level file holds: its header, and what the model's annotations say about every other key.

The readers and the writer ask here, so a new shape, field or nested record needs no change in this package.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec.structs import FieldInfo

from leveleditor.model.shapes import LevelObject

FORMAT_NAME = "leveleditor"
VERSION = 1
# These are the top-level keys that are not fields of `Settings`.
FILE_KEYS = ("format", "version", "objects")

RecordType = type[msgspec.Struct]


@cache
def struct_fields(record: RecordType) -> dict[str, FieldInfo]:
    """Unlike the model's `fields_of`, this includes fields that have no description, so that saving loses none."""
    return {field.name: field for field in msgspec.structs.fields(record)}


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
