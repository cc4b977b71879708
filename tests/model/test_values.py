import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leveleditor import LevelError
from leveleditor.geometry.rotation import matrix
from leveleditor.model import values

angles = st.floats(-1000, 1000) | st.integers(-8, 8).map(lambda quarters: quarters * 90.0)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.tuples(angles, angles, angles))
def test_a_rotation_has_one_spelling_and_keeps_its_meaning(given_angles):
    pitch, yaw, roll = result = values.rotation(given_angles)
    assert -90 <= pitch <= 90 and -180 < yaw <= 180 and -180 < roll <= 180
    assert abs(pitch) < 90 or roll == 0
    assert all(angle == round(angle, 6) and repr(angle) != "-0.0" for angle in result)
    assert values.rotation(result) == result
    assert matrix(result) == pytest.approx(matrix(given_angles), abs=1e-6)


@pytest.mark.parametrize(
    ("given_angles", "expected"),
    [
        ((0, -180, 360), (0, 180, 0)),
        ((180, 0, 0), (0, 180, 180)),
        ((90, 10, 30), (90, -20, 0)),
        ((270, 10, 30), (-90, 40, 0)),
    ],
)
def test_known_rotations(given_angles, expected):
    assert values.rotation(given_angles) == expected


@pytest.mark.parametrize(
    ("value", "spelled"), [(0.1 + 0.2, "0.3"), (-1e-9, "0.0"), (np.float32(1.5), "1.5"), (7, "7.0")]
)
def test_numbers_are_floats_of_six_decimals(value, spelled):
    assert repr(values.number(value, "x")) == spelled


@pytest.mark.parametrize("value", [math.nan, math.inf, 1e7, 10**400, "1", True, None, [1]])
def test_what_is_no_usable_number_is_refused(value):
    with pytest.raises(LevelError, match="x must be"):
        values.number(value, "x")


def test_colours_are_six_lower_case_digits():
    assert [values.color(text, "color") for text in ("#C96", " #AABBCC ")] == ["#cc9966", "#aabbcc"]


def nested(depth):
    value = []
    for _ in range(depth - 1):
        value = [value]
    return value


def test_free_form_json_may_nest_a_hundred_deep():
    assert values.own_json(nested(100), "properties") == nested(100)


@pytest.mark.parametrize("depth", [101, 5000])
def test_deeper_json_is_refused(depth):
    with pytest.raises(LevelError, match="properties is nested too deeply"):
        values.own_json(nested(depth), "properties")


@pytest.mark.parametrize("value", [math.nan, {1, 2}, b"bytes", "\ud800", {(1, 2): 3}], ids=ascii)
def test_what_json_cannot_hold_is_refused(value):
    with pytest.raises(LevelError, match="properties must be plain JSON"):
        values.own_json(value, "properties")
