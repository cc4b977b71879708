import json
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import force_setattr

from leveleditor import Level
from leveleditor.formats.script.conventions import RowConventions
from leveleditor.formats.script.pieces import Warnings, pieces_of
from leveleditor.formats.script.rows import PAWN
from leveleditor.formats.script.writer import new_script, rows_json
from leveleditor.geometry import rotation
from leveleditor.geometry.boxes import boxes
from leveleditor.geometry.shapes import GEOMETRIES
from leveleditor.model import presets
from leveleditor.model.roles import ROLES
from leveleditor.model.shapes import Box, Cylinder, Marker, Rectangle, Sphere

SQUARE = np.array([[-1, 1, 0], [1, 1, 0], [1, -1, 0], [-1, -1, 0]]) / 2
QUARTERS = st.sampled_from([0.0, 90.0, -90.0, 180.0, 89.9999, 90.000001, 1e-5])
ANGLES = st.tuples(*[QUARTERS | st.floats(-360, 360)] * 3)


def corners(item):
    """From the top left of its picture, clockwise."""
    return SQUARE * [*item.size, 0] @ rotation.matrix(item.rotation).T + item.position


def drawn_corners(row):
    """The same, where a browser draws a row."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians(row[3:6])), np.sin(np.radians(row[3:6]))
    turn = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]]) @ [[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]]
    turn = turn @ [[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]]
    return (SQUARE * [row[6], -row[7], 0] @ turn.T + row[:3]) * [0.01, -0.01, 0.01]


def rows_of(*objects):
    warnings = []
    return json.loads(rows_json(Level(objects=objects, pawn=PAWN), warnings.append)), warnings


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(ANGLES, ANGLES)
def test_any_rotation_goes_to_a_row_and_back_with_the_same_corners(angles, css_angles):
    # The level's angles lock at one rotation and CSS's at another, so both are drawn from.
    from_css = next(RowConventions().placements([(0, 0, 0, *css_angles, 1, 1)]))["rotation"]
    for turn in (angles, from_css):
        item = Rectangle(position=(1.5, -2, 3), rotation=turn, size=(4, 7))
        (row,), _ = rows_of(item)
        assert drawn_corners(row) == pytest.approx(corners(item), abs=1e-5)
        assert corners(Rectangle(**next(RowConventions().placements([row[:8]])))) == pytest.approx(
            corners(item), abs=1e-5
        )


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(ANGLES, st.floats(-1e6, 1e6), st.booleans(), st.sampled_from(["", "x", "yz"]))
def test_a_row_that_was_not_edited_keeps_its_numbers(angles, x, swap_size, negate):
    conventions, numbers = RowConventions(swap_size, negate), (x, x / 3, 0.1, *angles, 1 / 3, 200.0)
    assert conventions.numbers_of(Rectangle(**next(conventions.placements([numbers]))), numbers) == numbers


def test_a_box_is_its_six_faces():
    box = Box(position=(1, 2, 3), rotation=(20, 30, 40), size=(1, 2, 3))
    rows, warnings = rows_of(box)
    local = np.array([(drawn_corners(row) - box.position) @ rotation.matrix(box.rotation) for row in rows])
    assert np.abs(local) == pytest.approx(np.broadcast_to([0.5, 1, 1.5], (6, 4, 3)), abs=1e-5)
    assert len({tuple(face.mean(axis=0).round(3)) for face in local}) == 6 and not warnings


@pytest.mark.parametrize(("sides", "is_open", "count"), [(6, True, 6), (6, False, 12), (5, False, 15)])
def test_a_cylinder_is_its_sides_and_its_ends(sides, is_open, count):
    rows, _ = rows_of(Cylinder(radius=2, height=3, sides=sides, open=is_open))
    points = np.array([drawn_corners(row) for row in rows])
    assert len(rows) == count and np.abs(points[..., 1]) == pytest.approx(1.5)
    assert np.hypot(points[:sides, :, 0], points[:sides, :, 2]) == pytest.approx(2, abs=1e-5)
    assert points[0, 0] == pytest.approx([0, 1.5, 2], abs=1e-5)


def test_bare_rows_list_what_they_leave_out():
    rows, warnings = rows_of(Sphere(id="ball", radius=1), Rectangle(id="gold", role="coin", size=(1, 1)))
    assert rows == [] and [line.rpartition(": ")[2] for line in warnings] == ["ball", "gold"]


def pieces_and_warnings(*objects):
    """A `Level` would refuse the shapes that these tests invent."""
    losses = Warnings()
    return pieces_of(SimpleNamespace(objects=objects, pawn=PAWN), losses), losses.lines()


def test_a_new_field_gets_a_warning_unless_it_is_at_its_default():
    class Wall(Rectangle, frozen=True, kw_only=True, tag="wall"):
        window_holes: tuple[float, ...] = ()

    plain, holed = Wall(id="plain", size=(1, 1)), Wall(id="holed", size=(1, 1), window_holes=(0.5,), name="East")
    pieces, warnings = pieces_and_warnings(plain, holed)
    assert len(pieces) == 2
    assert warnings == [f"rows hold no {what}; written without: holed" for what in ("names", "window holes")]


@pytest.mark.parametrize(
    ("rounding", "areas", "expected_warnings"),
    [
        (0.0, [2, 2, 3, 3, 6, 6, 20], []),
        (0.1, [], ["a step ladder cannot be made of rectangles, so these were left out: new"]),
    ],
)
def test_a_new_shape_is_the_faces_of_its_boxes_unless_one_is_rounded(monkeypatch, rounding, areas, expected_warnings):
    class StepLadder(Sphere, frozen=True, kw_only=True, tag="step_ladder"):
        rungs: int

    block_and_sheet = boxes(np.array([[1, 2, 3], [4, 0, 5]]) / 2, np.array([0, rounding]))
    block_and_sheet.owner[:] = 0
    monkeypatch.setitem(GEOMETRIES, StepLadder, GEOMETRIES[Sphere]._replace(volumes=lambda *_: block_and_sheet))
    pieces, warnings = pieces_and_warnings(StepLadder(id="new", radius=1, rungs=3))
    assert sorted(np.prod(piece.size) for piece in pieces) == areas
    assert warnings == expected_warnings


def test_a_new_role_gets_a_warning_from_every_writer(monkeypatch, game):
    monkeypatch.setitem(ROLES, "wormhole", ROLES["hazard"])
    pad, point = Rectangle(id="pad", size=(1, 1)), Marker(id="point")
    for item in (pad, point):
        force_setattr(item, "role", "wormhole")
    level, warnings = Level(objects=(pad, point), pawn=PAWN), []
    assert b"var wormholes = [\n  [0, 0, 0, 0, 0, 0, 100, 100, " in new_script(level, warnings.append)
    assert warnings == [
        "rows have no wormhole markers, so these were left out: point",
        "script maps have no wormhole role; its rows are in `wormholes`, read by --array wormholes=wormhole",
    ]
    assert rows_of(pad) == ([], ['bare rows are all solid, so the role "wormhole" was left out; js keeps roles: pad'])
    losses = game("map = [ROW(1)]").put(pad).update().losses
    assert losses == ["the script has no array to take a new wormhole, so these were left out: pad"]


def test_a_new_script_reads_back_with_its_roles_and_looks(read):
    glass = Rectangle(size=(2, 2), color="#102030", opacity=0.5, gradient="#405060")
    poster = Rectangle(size=(2, 2), texture="art/it's 100% é.png")
    objects = glass, poster, presets.coin((1, 0, 0)), presets.finish((2, 0, 0)), presets.start((3, 0, 1), 45)
    result = read(new_script(Level(objects=objects), lambda _: None).decode())
    assert not result.warnings and [item.role for item in result.level.objects] == [item.role for item in objects]
    first, second, *_, start = result.level.objects
    assert (first.color, first.opacity, first.gradient, second.texture) == ("#102030", 0.5, "#405060", poster.texture)
    assert (start.position, start.rotation) == ((3, 0, 1), (0, 45, 0))


def test_imported_rows_keep_their_further_cells(read):
    level = read("map = [[0, 0, 0, 0, 0, 0, 200, 200, 'Brown', 1, 'url(a.jpg)', f()]]").level
    assert rows_of(*level.objects)[0] == [[0, 0, 0, 0, 0, 0, 200, 200, "Brown", 1, "url(a.jpg)", None]]
