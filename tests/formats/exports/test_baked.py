import base64
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from leveleditor import Box, Level, Marker, Rectangle, Sphere
from leveleditor.formats.images import builtin_textures
from leveleditor.formats.writing import encoded
from tests.formats.exports.reading import every_field, turned
from tests.levels import floor, wall

ANGLES = st.sampled_from([0, 90, -90, 180]) | st.floats(-180, 180)


def baked(*objects, **more):
    return json.loads(encoded(Level(objects=objects, **more), "baked"))


def test_a_turned_wall_has_the_numbers_worked_out_by_hand():
    (item,) = baked(Rectangle(position=(1, 2, 3), rotation=(0, 90, 0), size=(4, 2)))["objects"]
    assert item["matrix"] == [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 2, 3, 1]
    assert item["quaternion"] == pytest.approx([0, 0.5**0.5, 0, 0.5**0.5])
    assert (item["corners"], item["normal"]) == ([[1, 1, 5], [1, 1, 1], [1, 3, 1], [1, 3, 5]], [1, 0, 0])
    assert item["bounds"] == {"min": [1, 1, 1], "max": [1, 3, 5]}
    assert [(each["centre"], each["half_size"], each["radius"]) for each in item["volumes"]] == [
        ([1, 2, 3], [2, 1, 0], 0)
    ]
    assert (item["role"], item["blocks"], item["color"], item["opacity"]) == ("solid", True, "#b4b4b4", 1)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(ANGLES, ANGLES, ANGLES)
def test_matrix_quaternion_and_corners_all_turn_by_roll_then_pitch_then_yaw(pitch, yaw, roll):
    (item,) = baked(Rectangle(rotation=(pitch, yaw, roll), size=(2, 2)))["objects"]
    axes = np.eye(3)
    for axis, half in ((2, np.radians(roll) / 2), (0, np.radians(pitch) / 2), (1, np.radians(yaw) / 2)):
        axes = turned([*np.eye(3)[axis] * np.sin(half), np.cos(half)], axes)
    (volume,) = item["volumes"]
    for found in (np.reshape(item["matrix"], (4, 4))[:3, :3], turned(item["quaternion"], np.eye(3)), volume["axes"]):
        assert found == pytest.approx(axes, abs=1e-6)
    assert item["corners"][1] == pytest.approx(axes[0] - axes[1], abs=1e-5)


def test_what_play_works_out_is_filled_in():
    level = baked(floor(y=-3), Box(id="door", role="door", position=(5, 0, 5), size=(1, 1, 1)))
    assert (level["rules"]["kill_height"], level["start"]) == (-23, {"position": [0, -3, 0], "yaw": 0})
    assert (level["objects"][0]["key"], level["objects"][0]["keys"]) == ("key", ["key"])
    assert (level["bounds"], level["pawn"]["radius"]) == ({"min": [-8, -3, -8], "max": [8, 0.5, 8]}, 0.3)


def test_volumes_are_what_the_pawn_meets_and_bounds_what_is_seen():
    ball = Sphere(rotation=(0, 90, 0), radius=1, collider={"size": (2, 4, 6), "offset": (1, 0, 0)})
    ball, marker = baked(ball, Marker(position=(0, 1, 0), rotation=(30, 0, 0)))["objects"]
    assert (ball["volumes"][0]["centre"], ball["volumes"][0]["half_size"]) == ([0, 0, -1], [1, 2, 3])
    assert ball["bounds"] == {"min": [-1, -1, -1], "max": [1, 1, 1]}
    assert [marker["volumes"][0][name] for name in ("centre", "half_size", "radius")] == [[0, 1.9, 0], [0, 0.6, 0], 0.3]


def test_a_motion_is_one_cycle_in_the_world():
    (item,) = baked(Sphere(role="hazard", position=(1, 0, 0), radius=1, motion={"path": [(0, 3, 4)]}))["objects"]
    assert (item["motion"]["points"], item["motion"]["seconds"]) == ([[1, 0, 0], [1, 3, 4], [1, 0, 0]], 5)


def test_built_in_textures_are_inside_and_their_tiles_keep_their_place_in_the_world():
    level = baked(replace(wall(x=0.5, height=2), texture="builtin:brick", texture_size=2))
    assert base64.b64decode(level["images"]["builtin:brick"].split(",")[1]) == (
        builtin_textures()["builtin:brick"].read_bytes()
    )
    assert level["objects"][0]["uv_ranges"] == [[-0.75, 0, 1.25, 1]]


def test_properties_are_kept_as_they_are():
    assert json.loads(encoded(every_field(), "baked"))["properties"] == every_field().properties
