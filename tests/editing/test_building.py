import numpy as np
import pytest

from leveleditor import Box, Level, Marker, Rectangle, simulate
from leveleditor.editing.building import drawing, stairs
from leveleditor.editing.building.site import Site
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations import cutting
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, vector
from leveleditor.geometry.pieces import half_size, plain_pieces, to_local, to_world
from tests.levels import floor, wall

LOOK = Rectangle(size=(1, 1), color="#cdbfa6")


def stroke(x0, z0, x1, z1):
    return vector([x0, 0, z0]), vector([x1, 0, z1])


def drawn(objects, strokes, locked=(), **options):
    site = Site(Document(Level(objects=objects)), 0, 2.5, locked)
    drawing.draw(site, strokes, LOOK, **options)
    return site.edit()


def spans(objects, edit):
    document = Document(Level(objects=objects))
    document.apply(edit, "Edit")
    return sorted((o.position[0] - o.size[0] / 2, o.position[0] + o.size[0] / 2) for o in document.objects.values())


def test_a_wall_that_bridges_two_like_walls_merges_them_and_keeps_an_id():
    objects = [wall("a", 1, length=2), wall("b", 7, length=2, yaw=180)]
    edit = drawn(objects, [stroke(6, 0, 2, 0)])
    assert spans(objects, edit) == [(0, 8)]
    assert [item.id for item in edit.put] == ["a"]


@pytest.mark.parametrize("other", [{"color": "#ff0000"}, {"height": 3}, {"name": "Gate"}, {"properties": {"a": 1}}])
def test_an_unlike_wall_is_neither_merged_nor_doubled(other):
    objects = [wall("a", 3, length=2, **other)]
    assert spans(objects, drawn(objects, [stroke(0, 0, 6, 0)])) == [(0, 2), (2, 4), (4, 6)]


def test_drawing_over_a_like_wall_changes_nothing():
    assert not drawn([wall(length=8)], [stroke(-1, 0, 1, 0)])


def test_slanted_walls_merge_too():
    edit = drawn([], [stroke(0, 0, 1, 2), stroke(1, 2, 3, 6)])
    assert [item.size[0] for item in edit.put] == [pytest.approx(45**0.5, abs=1e-5)]


def test_erasing_splits_a_wall_and_spares_those_that_cross_it_or_stand_above():
    objects = [wall("a", 4, length=8), wall("cross", 3, yaw=90), wall("above", 4, length=8, base=2.5)]
    site = Site(Document(Level(objects=objects)), 0, 2.5)
    drawing.erase(site, [stroke(2, 0, 4, 0), stroke(6, 0, 9, 0)])
    edit = site.edit()
    assert edit.displaced == {"a"}
    assert spans(objects[:1], edit) == [(0, 2), (4, 6)]


@pytest.mark.parametrize("turn", [(0, 0, 0), (-90, 0, 0), (25, 40, 70), (0, 0, 90)])
def test_the_pieces_round_a_hole_cover_all_but_the_hole(turn):
    sheet = Rectangle(id="sheet", position=(5, 6, 7), rotation=turn, size=(6, 4))
    pieces = plain_pieces(cutting.cut_through(sheet, to_world(sheet, vector([[-1, -1, 0], [2, 0.5, 0]]))))
    spots = to_world(sheet, np.random.default_rng(0).uniform((-3, -2, 0), (3, 2, 0), (500, 3)))
    cover = sum(np.all(np.abs(to_local(piece, spots)) <= half_size(piece) + 1e-5, axis=1) for piece in pieces)
    local = to_local(sheet, spots)[:, :2]
    assert list(cover) == list(~np.all((local > [-1, -1]) & (local < [2, 0.5]), axis=1))
    assert len(pieces) == 4


def test_a_cut_wall_keeps_its_gradient_unbroken():
    sheet = Rectangle(size=(4, 2), color="#ffffff", gradient="#000000")
    lintel = plain_pieces(cutting.cut_through(sheet, vector([[-1, -1, 0], [1, 0, 0]])))[1]
    assert (lintel.color, lintel.gradient) == ("#ffffff", "#808080")


@pytest.mark.parametrize("build", [stairs.steps, stairs.ramp])
@pytest.mark.parametrize(("yaw", "run"), [(0, 4), (90, 6), (30, 5), (-135, 9)])
@pytest.mark.parametrize("slab", [False, True])
def test_the_pawn_walks_up_and_down_a_flight_through_its_own_well(build, yaw, run, slab):
    ahead = -rotation.matrix((0, yaw, 0))[:, 2]
    upper = Box(position=(0, 2.85, 0), size=(40, 0.3, 40)) if slab else floor(3, (40, 40), id="upper")
    document = Document(Level(objects=[floor(0, (40, 40)), upper, Marker(position=-2 * ahead, rotation=(0, yaw, 0))]))
    flight = stairs.Flight(vector([0, 0, 0]), ahead * run + UP * 3, 1.5)
    well = stairs.well(document.in_box(*stairs.well_bounds(flight, document.pawn)), flight, document.pawn)
    document.apply(Edit([build(flight, document.pawn)]) + well, "Stairs")
    played = simulate(document.level, [{"ticks": 400, "move": [0, 1]}, {"ticks": 450, "move": [0, -1]}])
    assert played.positions[400, 1] == pytest.approx(3, abs=0.01)
    assert played.positions[400] @ ahead > run + 2
    assert played.positions[-1, 1] == pytest.approx(0, abs=0.01)
    assert played.on_ground[5:].all()


def test_a_room_leaves_its_neighbours_doorway_open_and_no_wall_buries_a_door():
    sides, lintel = [wall("a", 1, length=2), wall("b", 5, length=2)], wall("c", 3, length=2, base=2, height=0.5)
    assert not drawn([*sides, lintel], [stroke(0, 0, 6, 0)], keep_doorways=True)
    assert not drawn([*sides, wall("d", 3, length=2, height=2, role="door")], [stroke(0, 0, 6, 0)])
    assert drawn([*sides, lintel], [stroke(0, 0, 6, 0)])


def test_a_locked_wall_is_neither_merged_nor_doubled():
    edit = drawn([wall("a", 1, length=2)], [stroke(0, 0, 6, 0)], locked={"a"})
    assert [(item.id, item.size[0]) for item in edit.put] == [("", 4)]


def test_the_pieces_share_the_collider_out():
    sheet = Rectangle(size=(4, 2), collider={"size": (5, 2, 1)})
    left = plain_pieces(cutting.cut_through(sheet, vector([[-1, -1, 0], [1, 1, 0]])))[0]
    assert (left.collider.size, left.collider.offset) == ((1.5, 2, 1), (-0.25, 0, 0))
