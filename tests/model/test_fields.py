"""Every declared field is checked, by the limits that it declares."""

import msgspec
import pytest
from msgspec.structs import replace

from leveleditor import LevelError
from leveleditor.model.fields import fields_of
from leveleditor.model.groups import Group
from leveleditor.model.level import Settings
from leveleditor.model.settings import Environment, Layer, Pawn, Rules
from leveleditor.model.shapes import SHAPES, Collider, Motion
from tests.levels import example_of

RECORDS = [
    *map(example_of, SHAPES.values()),
    *(Settings(), Pawn(), Rules(), Environment(), Layer(name="a"), Group(id="a")),
    *(Collider(size=(1, 1, 1)), Motion(path=())),
]


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: type(record).__name__)
def test_every_field_is_declared_and_refuses_what_it_cannot_hold(record):
    assert list(fields_of(type(record))) == [field.name for field in msgspec.structs.fields(record)]
    for name, field in fields_of(type(record)).items():
        wrong = [object()]
        if field.limits and field.kind in (float, int, float | None):
            wrong += [field.limits.low - 1, field.limits.high + 1, True] if field.default != 1 else [-1]
        elif field.limits and field.width:
            wrong += [(field.limits.low - 1,) * field.width, (field.limits.high + 1,) * field.width]
        for value in wrong:
            with pytest.raises(LevelError, match=name):
                replace(record, **{name: value})
