import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import Box, Rectangle, TorusKnot, generate, load
from leveleditor.editing import marks
from leveleditor.editing.edit import Edit
from leveleditor.editing.overlaps import Overlapping
from leveleditor.editing.proposal import Rigid
from leveleditor.geometry.arrays import vector
from leveleditor.locations import SAMPLE_LEVELS
from leveleditor.model import presets
from leveleditor.render.frame import Display
from leveleditor.render.gl import GL
from tests.levels import count_near, hue_is

DIAMOND = Rectangle(id="a", size=(3, 3), rotation=(0, 0, 45), color="#800000")


def along(studio, start, end):
    """Which of the pixels between two points an outline has turned blue."""
    spots = studio.view.project(np.linspace(vector(start), vector(end), 60)).astype(int)
    return np.array([studio.image[y - 1 : y + 2, x - 1 : x + 2, 2].max() > 90 for x, y in spots])


def test_volumes_are_dashed_and_turn_with_their_object(studio):
    studio.show(DIAMOND)
    studio.draw(display=Display(volumes=True))
    assert 0.5 < along(studio, (2.12, 0, 0), (0, 2.12, 0)).mean() < 0.95
    assert not along(studio, (2.12, 0.6, 0), (2.12, 2.12, 0)).any()
    studio.draw(display=Display(volumes=True, bounding_boxes=True))
    assert along(studio, (2.12, 0.6, 0), (2.12, 2.12, 0)).all()


def test_the_margin_is_the_pawns_radius_away(studio):
    studio.show(replace(DIAMOND, rotation=(0, 0, 0)), pawn={"radius": 0.5})
    studio.draw(display=Display(volumes=True, margin=True))
    assert along(studio, (2, -1, 0), (2, 1, 0)).mean() > 0.4
    assert not along(studio, (2.3, -1, 0), (2.3, 1, 0)).any()


def test_the_volume_shown_is_the_collider_and_decor_has_none(studio):
    studio.show(Box(size=(1, 1, 1), color="#800000", collider={"size": (4, 4, 0)}), replace(DIAMOND, role="decor"))
    studio.draw(display=Display(volumes_alone=True))
    assert along(studio, (2, -2, 0), (2, 2, 0)).mean() > 0.5
    assert not along(studio, (0, -1.7, 0), (1.7, 0, 0)).any()
    assert count_near(studio.image, "#700000", 25) == 0


def test_states_change_the_picture_and_upload_no_geometry(studio):
    studio.show(DIAMOND)
    (region,) = studio.renderer.scene.regions
    chunk, ids = region.chunk, frozenset("a")
    assert count_near(studio.draw(selected=ids), marks.SELECTION) > 300
    assert count_near(studio.draw(overlapping=Overlapping(ids)), marks.OVERLAP) > 5000
    assert not studio.draw(hidden=ids).any()
    studio.draw((50, 0, 6), (50, 0, 0), selected=ids, move=Rigid(vector([50, 0, 0])))
    assert hue_is(studio.at(50, 0, 0), "#800000")
    studio.draw(cut_height=0.0)
    assert not studio.at(0, 1, 0).any()
    assert studio.at(0, -1, 0).any()
    assert region.chunk is chunk


def test_an_edit_uploads_only_its_own_chunk_and_unseen_chunks_are_never_built(studio):
    studio.show(*generate(90, 90).objects)
    scene = studio.renderer.scene
    assert sum(region.chunk is not None for region in scene.regions) < len(scene.regions) / 2
    above = {"eye": (90, 300, 91), "target": (90, 0, 90), "display": Display(fog=False)}
    studio.draw(**above)
    before = {region.chunk for region in scene.regions}
    studio.document.apply(Edit([replace(studio.document.level.objects[99], size=(1, 1))]), "Resize")
    studio.draw(**above)
    assert 1 <= len({region.chunk for region in scene.regions} - before) <= 2 < len(before)


def test_a_new_colour_rebuilds_no_chunk_and_looks_as_it_would_if_opened(studio):
    objects = [DIAMOND, Box(id="b", position=(2, 2, 0), size=(1, 1, 1), opacity=0.5), presets.start((-2, -2, 0))]
    before = studio.show(*objects)
    chunk = studio.renderer.scene.regions[0].chunk
    studio.document.apply(Edit([replace(item, color="#20c040") for item in studio.document.level.objects]), "Paint")
    painted, objects = studio.draw(), studio.document.level.objects
    studio.document.undo()
    assert np.array_equal(studio.draw(), before)
    assert studio.renderer.scene.regions[0].chunk is chunk
    assert np.array_equal(studio.show(*objects), painted)
    assert hue_is(studio.at(0, 0, 0), "#20c040")


def live_objects():
    kinds = (GL.glIsBuffer, GL.glIsTexture, GL.glIsVertexArray, GL.glIsProgram)
    return [sum(bool(is_live(name)) for name in range(1, 1500)) for is_live in kinds]


def test_opening_levels_over_and_over_leaks_nothing(studio):
    counts = []
    for _ in range(3):
        for path in sorted(SAMPLE_LEVELS.glob("*.json")):
            studio.document.open(load(path))
            studio.draw((0, 40, 30), display=Display(volumes=True, margin=True), proposed=[replace(DIAMOND, id="")])
        studio.show()
        counts.append(live_objects())
    assert counts[0] == counts[1] == counts[2]


@pytest.mark.parametrize("texture", ["builtin:brick", None])
def test_meshes_and_textures_go_with_the_last_object_that_uses_them(studio, texture):
    studio.show()
    empty = live_objects()[:3]
    studio.document.apply(Edit([Box(id="box", size=(1, 1, 1), texture=texture)]), "Add")
    studio.draw()
    assert live_objects()[:3] != empty
    studio.document.undo()
    studio.draw()
    assert live_objects()[:3] == empty


def test_a_mover_is_drawn_where_its_path_has_taken_it_even_from_a_chunk_out_of_view(studio):
    studio.show(replace(DIAMOND, role="decor", motion={"path": [(100, 0, 0)], "speed": 10}))
    assert not studio.draw((50, 0, 6), (50, 0, 0), seconds=5).any()
    studio.draw((50, 0, 6), (50, 0, 0), seconds=15, in_motion=True)
    assert hue_is(studio.at(50, 0, 0), "#800000")


def test_dozens_of_knots_are_all_outlined_and_too_many_are_owned_up_to(studio):
    knots = [TorusKnot(position=(3 * n, 0, 0), radius=1, tube=0.1) for n in range(40)]
    studio.show(*knots)
    studio.draw((117, 0, 6), (117, 0, 0), display=Display(volumes_alone=True))
    assert count_near(studio.image, marks.VOLUME, 70) > 300
    assert not studio.renderer.left_out_outlines
    studio.show(*generate(200, 200, algorithm="prim").objects)
    studio.draw((200, 500, 201), (200, 0, 200), display=Display(volumes_alone=True, fog=False))
    assert studio.renderer.left_out_outlines


def test_a_box_shows_its_inside_from_within_and_where_it_is_cut(studio):
    studio.show(Box(size=(4, 4, 4), color="#800000"))
    assert studio.draw((0, 0, 1), (0, 0, -1)).any(axis=2).all()
    assert studio.draw((0, 0, 2.01), (0, 0, -1)).any(axis=2).all()
    studio.draw((0, 6, 3), cut_height=1.0)
    assert hue_is(studio.at(0, 0, -2), "#800000")
