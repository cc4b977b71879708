"""Declares the fields of records. A field's type, limits and description stand once, in its annotation:

    radius: Annotated[float, about("Of the ball.", LENGTH)]

Validation, the JSON Schemas and the inspector all read them from there.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

import msgspec
from msgspec.structs import force_setattr

from leveleditor.model import values
from leveleditor.model.values import MAX_LENGTH, MIN_LENGTH

# Takes a value and its field's name. Gives the value in canonical form, or raises `LevelError`.
Check = Callable[[Any, str], Any]


class Limits(NamedTuple):
    """Of a number, or of each number in a list. `step` is how far the inspector moves it at a time."""

    low: float = -MAX_LENGTH
    high: float = MAX_LENGTH
    unit: str = "m"
    step: float = 0.05


COORDINATE = Limits()
LENGTH = Limits(MIN_LENGTH)
SHARE = Limits(0, 1, "", 0.01)


def count(low: int, high: int) -> Limits:
    return Limits(low, high, "", 1)


def about(
    description: str,
    limits: Limits | None = None,
    *,
    check: Check | None = None,
    title: str = "",
    unset: str = "",
    since: int = 1,
    roles: tuple[str, ...] = (),
) -> Any:
    """The check follows from the field's type unless one is given, and the title from its name.

    `unset` is what the inspector shows in an optional field that has no value. `since` is the first version of
    the level file that has the field. If `roles` are given, only objects with one of them may set it.
    """
    extra = {"limits": limits, "check": check, "title": title, "unset": unset, "since": since, "roles": roles}
    return msgspec.Meta(description=description, extra=extra)


class Field(NamedTuple):
    name: str
    kind: Any  # its type, without the annotation
    default: Any
    title: str
    description: str
    limits: Limits | None
    check: Check
    unset: str
    since: int
    roles: tuple[str, ...]

    @property
    def tip(self) -> str:
        return self.description.removesuffix(".")

    @property
    def width(self) -> int:
        """How many numbers a vector has; 0 for any other type."""
        return len(get_args(self.kind)) if get_origin(self.kind) is tuple and ... not in get_args(self.kind) else 0


class Record(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, repr_omit_defaults=True):
    """An immutable value that checks and normalises itself."""

    def __post_init__(self) -> None:
        check_fields(self)
        self._check_together()

    def _check_together(self) -> None:
        """Checks what one field demands of another, once each is valid alone."""


def check_fields(record: Record) -> None:
    for name, field in fields_of(type(record)).items():
        if (value := getattr(record, name)) is not field.default:
            force_setattr(record, name, field.check(value, name))


@cache
def fields_of(kind: type[msgspec.Struct]) -> dict[str, Field]:
    """The fields that are declared with `about`, in order."""
    fields = {}
    for each in msgspec.structs.fields(kind):
        if get_origin(each.type) is Annotated:
            inner, meta = get_args(each.type)
            known = meta.extra | {
                "title": meta.extra["title"] or each.name.replace("_", " ").capitalize(),
                "check": meta.extra["check"] or _check_for(inner, meta.extra["limits"] or COORDINATE),
            }
            fields[each.name] = Field(each.name, inner, each.default, description=meta.description, **known)
    return fields


def _check_for(kind: Any, limits: Limits) -> Check:
    origin, members = get_origin(kind), get_args(kind)
    if origin is Literal:
        return partial(values.one_of, known=members)
    if origin is tuple and members[-1] is ...:
        check = _check_for(members[0], limits)
        return lambda value, what: tuple(check(item, what) for item in values.items(value, what))
    if type(None) in members:  # None is the default, which is never checked
        return _check_for(members[0], limits)
    if check_numbers := _NUMBER_CHECKS.get(kind):
        low, high = limits.low, limits.high
        return lambda value, what: check_numbers(value, what, low, high)
    return _OTHER_CHECKS.get(kind) or partial(values.record, kind=kind)


_NUMBER_CHECKS: dict[Any, Callable[..., Any]] = {
    float: values.number,
    int: values.whole,
    values.Vec2: values.vec2,
    values.Vec3: values.vec3,
}
_OTHER_CHECKS: dict[Any, Check] = {bool: values.flag, str: values.text, Any: values.own_json}
