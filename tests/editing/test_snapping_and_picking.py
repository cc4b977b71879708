import numpy as np
import pytest

from leveleditor import Box, Level, Rectangle, Sphere
from leveleditor.editing import picking
from leveleditor.editing.document import Document
from leveleditor.editing.picking import Pointer
from leveleditor.editing.snapping import Snap, Snapper
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, vector
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.volumes import volumes_of
from tests.geometry import oracle
from tests.levels import floor, wall

FROM_ABOVE = Projection(vector([0, 50, 0]), rotation.matrix((-90, 0, 0)), 800, 800, span=20, near=0)


def over(x, z, **more):
    return Pointer(FROM_ABOVE, *FROM_ABOVE.project(vector([x, 0, z])), **more)


def snapped(moving, others, travel, axes=(0,), snap=None, **more):
    document = Document(Level(objects=others))
    snapper = Snapper(document, (), volumes_of([moving], document.pawn), AXES[list(axes)])
    pointer = over(0, 0, **more)
    return list(snapper.snapped(vector(travel), (snap or Snap()).under(pointer), pointer)[0].round(6))


CUBE = Box(size=(1, 1, 1))


def test_travel_snaps_to_the_grid_and_ctrl_inverts():
    assert snapped(CUBE, [], [2.34, 0, 0]) == [2, 0, 0]
    assert snapped(CUBE, [], [2.34, 0, 0], ctrl=True) == [2.34, 0, 0]
    assert snapped(CUBE, [], [2.34, 0, 0], snap=Snap(to_grid=False, to_objects=False), ctrl=True) == [2, 0, 0]


def test_a_face_snaps_to_a_face_off_the_grid():
    assert snapped(CUBE, [wall(x=2.87, yaw=90, base=-1)], [2.3, 0, 0]) == [2.37, 0, 0]


def test_a_corner_snaps_to_the_corner_of_a_turned_box():
    target = Box(position=(4, 0, 0), rotation=(0, 30, 0), size=(2, 1, 2))
    corner = volumes_of([target], Document().pawn).corners()[0, 0]
    wanted = (corner - [0.5, -0.5, 0.5]).round(6)
    assert snapped(CUBE, [target], wanted + vector([0.08, 0, -0.06]), axes=(0, 2)) == list(wanted)


def test_a_corner_snaps_onto_a_slanted_face():
    assert snapped(CUBE, [wall(x=3.3, yaw=45, length=10, base=-1)], [2.2, 0, 0]) == [2.3, 0, 0]


@pytest.mark.parametrize("kind", oracle.KINDS)
def test_every_shape_snaps_flush_and_is_picked_where_it_is(kind):
    item = oracle.random_object(np.random.default_rng(6), kind, 0.1)
    points, radius = oracle.skeleton(item)
    reach = points[:, 0].max() + radius
    assert snapped(item, [wall(x=3.37, yaw=90, base=-1)], [3.3 - reach, 0, 0])[0] == pytest.approx(
        3.37 - reach, abs=0.01
    )
    document, spot = Document(Level(objects=[item])), points[len(points) // 7]
    assert len(list(picking.hits(document, over(spot[0], spot[2]), ()))) == 1
    assert not list(picking.hits(document, over(reach + 0.2, spot[2]), ()))


def ids_under(objects, pointer):
    return [hit.item.id for hit in picking.hits(Document(Level(objects=objects)), pointer, ())]


def test_of_faces_in_one_plane_the_smaller_is_picked_first():
    assert ids_under([floor(), floor(0, (2, 2), id="rug"), floor(-1, (1, 1), id="under")], over(0, 0)) == [
        "rug",
        "floor",
        "under",
    ]


def test_a_wall_seen_edge_on_is_picked_from_a_few_pixels_away():
    assert ids_under([floor(), wall()], over(0, 0.07))[0] == "wall"
    assert ids_under([floor(), wall()], over(0, 0.3)) == ["floor"]


def test_what_is_cut_away_or_on_another_storey_is_not_picked():
    objects = [floor(), wall(height=9), floor(2.5, id="upper"), wall("below", base=-2.5)]
    assert ids_under(objects, over(0, 0, band=(-0.02, 2.48))) == ["wall", "floor"]


def test_the_shape_is_picked_and_not_its_collider():
    assert not ids_under([Sphere(radius=0.3, collider={"size": (4, 4, 4)})], over(1, 1))


def test_hits_come_in_order_through_hundreds_of_objects():
    sheets = [Rectangle(id=f"{n:03}", position=(0, -n / 10, 0), rotation=(-90, 0, 0), size=(1, 1)) for n in range(200)]
    assert ids_under(sheets, over(0, 0)) == [sheet.id for sheet in sheets]


def test_a_band_to_the_right_takes_what_it_holds_and_to_the_left_what_it_touches():
    document, first, second = Document(Level(objects=[floor(), wall(), wall("far", z=6)])), over(-3, -1), over(3, 1)
    assert {item.id for item in picking.in_band(document, first, second)} == {"wall"}
    assert {item.id for item in picking.in_band(document, second, first)} == {"wall", "floor"}
