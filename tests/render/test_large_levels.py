"""What keeps large levels quick, culling and specks, against drawing everything in full."""

import math
from contextlib import contextmanager, nullcontext

import numpy as np
import pytest
from msgspec import structs

from leveleditor import Box, Rectangle, Sphere, generate
from leveleditor.editing import marks
from leveleditor.editing.edit import Edit
from leveleditor.editing.overlaps import Overlapping
from leveleditor.editing.overlays import Overlay
from leveleditor.editing.proposal import Rigid
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import vector
from leveleditor.model import presets
from leveleditor.render.frame import Display, Grid
from tests.levels import count_near

SKY = {"sky": "#4070c0", "horizon": "#c0d0e0", "fog": 25}
ABOVE = {"eye": (60, 110, 170), "target": (60, 0, 60), "clear_distance": 400}


def crowded_maze():
    rng = np.random.default_rng(1)
    objects = list(generate(64, 64, seed=1, algorithm="prim").objects)
    for x, y, z in rng.uniform((0, 0, 0), (128, 4, 128), (120, 3)).tolist():
        turned = rng.uniform(-180, 180, 3).tolist()
        objects += [
            Rectangle(position=(x, y, z), rotation=turned, size=(3, 2), color="#c04040"),
            Box(position=(128 - z, y, 128 - x), rotation=turned, size=(4, 2, 3), color="#4040c0"),
            Box(position=(z, y, x), size=(1, 1, 1), opacity=0.5),
            Sphere(position=(x, 5, 128 - z), radius=0.5, role="decor", motion={"path": [(40, 0, 0)], "speed": 10}),
            presets.coin((128 - x, y, z)),
        ]
    return objects


@contextmanager
def without_culling(scene):
    visible = scene.visible
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("leveleditor.render.scene.boxes_reach_inside", lambda *_: True)
        patch.setattr(scene, "visible", lambda frame, reach: visible(frame, math.inf))
        yield


def test_culling_never_changes_the_picture(studio, monkeypatch):
    monkeypatch.setattr("leveleditor.render.renderer._OUTLINE_BUDGET", math.inf)  # unseen chunks would use it up
    studio.show(*crowded_maze(), environment=SKY)
    scene, rng, culled = studio.renderer.scene, np.random.default_rng(2), 0
    dots = Overlay([marks.Dots(rng.uniform((0, 0, 0), (128, 1, 128), (200, 3)), "#ff0000", 9)], through_walls=True)
    for turn in range(16):
        eye, target = rng.uniform((-10, 0.5, -10), (138, 14, 138)), rng.uniform((0, 0, 0), (128, 1, 128))
        frame = {"span": 30 if turn % 5 == 4 else None, "grid": Grid(0, 1, target), "overlays": [dots]}
        frame |= {"display": Display(volumes=turn % 2, fog=turn % 3), "seconds": turn, "in_motion": True}
        if turn % 4 == 0:
            turned = rotation.matrix((0, 40, 0))
            frame["selected"] = frozenset(list(studio.document.objects)[:400])
            frame["move"] = Rigid(eye * [1, 0, 1] - turned @ vector([64, 0, 4]), turned)
        pictures, counts = [], []
        for culling in (nullcontext(), without_culling(scene)):
            with culling:
                pictures.append(studio.draw(eye, target, **frame))
                counts.append(len(studio.renderer.prepare(studio.frame)))
        assert counts[1] == len(scene.regions)
        # Fog and sky reach the same colour by different sums.
        assert np.abs(pictures[0] - pictures[1]).max() <= 1
        culled += counts[1] - counts[0]
    assert culled > 16


def in_full_and_with_specks(studio, **frame):
    scene, pictures = studio.renderer.scene, []
    for scene.most_in_full in (math.inf, 0):
        pictures.append(studio.draw(**frame))
    chunks = studio.renderer.prepare(studio.frame)
    assert any(batch.split(chunk.pixel_size)[1] for chunk in chunks for batch in chunk.batches)
    return pictures


def test_specks_look_like_the_rectangles_that_they_stand_for(studio):
    studio.show(*crowded_maze(), environment=SKY)
    some = frozenset(list(studio.document.objects)[::3])
    for frame in (
        {},
        {"clear_distance": 140},
        {"eye": (60, 90, 60.01), "span": 100},
        {"pixel_ratio": 2},
        {"cut_height": 1.0},
        {"hidden": some},
        {"hovered": some},
        {"overlapping": Overlapping(some)},
        {"selected": some, "move": Rigid(vector([3, 5, 1]), rotation.matrix((0, 20, 0)))},
    ):
        full, specks = in_full_and_with_specks(studio, **ABOVE | frame)
        assert (np.abs(full - specks).max(axis=2) > 12).mean() < 0.01, frame


@pytest.mark.parametrize("frame", [{}, {"cut_height": 0.5}, {"eye": (-20, -50, -60)}, {"eye": (0, 0, 60), "span": 70}])
def test_a_box_of_specks_has_the_faces_and_the_shades_of_a_box(studio, frame):
    studio.show(*(Box(position=(6 * n - 15, 0, 0), rotation=(25 * n, 40 * n, 0), size=(3, 2, 1.5)) for n in range(6)))
    full, specks = in_full_and_with_specks(studio, **{"eye": (10, 40, 60), "display": Display(fog=False)} | frame)
    assert (np.abs(full - specks).max(axis=2) > 12).sum() < 0.1 * full.any(axis=2).sum()


@pytest.mark.parametrize("more", [{"texture": "builtin:brick", "texture_size": 1}, {"gradient": "#0000ff"}])
def test_a_speck_has_the_overall_colour_of_its_image_or_gradient(studio, more):
    tile = Rectangle(size=(1, 1), color="#ff8000", **more)
    studio.show(*(structs.replace(tile, position=(x - 10, y - 10, 0)) for x in range(20) for y in range(20)))
    full, specks = (each[100:140, 100:140] for each in in_full_and_with_specks(studio, eye=(0, 0, 70)))
    assert np.abs(full.mean(axis=(0, 1)) - specks.mean(axis=(0, 1))).max() < 8


def test_a_small_sign_stays_on_its_wall_when_either_is_a_speck(studio):
    wall = Rectangle(size=(12, 12), rotation=(20, 50, 0), color="#0000ff")
    studio.show(wall, structs.replace(wall, size=(6, 6), color="#ff0000"))
    for distance in (130, 260):
        pictures = in_full_and_with_specks(studio, eye=(0, 0, distance), display=Display(fog=False))
        full, specks = (each[..., 0] > each[..., 2] for each in pictures)
        assert full.sum() > 8
        assert specks.sum() == pytest.approx(full.sum(), rel=0.15)


def test_specks_outline_their_own_volumes_unless_they_are_decor(studio):
    for role, is_outlined in (("solid", True), ("decor", False)):
        studio.show(Rectangle(size=(2, 2), color="#800000", role=role))
        _, specks = in_full_and_with_specks(studio, eye=(0, 0, 40), display=Display(volumes=True))
        assert (count_near(specks, marks.VOLUME, 100) > 20) == is_outlined


def test_a_level_that_comes_in_over_several_frames_and_is_edited_meanwhile_ends_as_the_same_picture(studio):
    rng, scene, document = np.random.default_rng(3), studio.renderer.scene, studio.document
    tiles = [
        Rectangle(position=(*rng.uniform(-3, 3, 2), 0), size=rng.uniform(0.1, 0.3, 2), color=f"#{n * 9973:06x}")
        for n in range(1500)
    ]
    scene.most_a_frame = 600
    first = studio.show(*tiles)
    assert not scene.is_whole
    some = document.level.objects[::40]
    document.apply(Edit([structs.replace(item, size=(0.4, 0.5)) for item in some[1:]], [some[0].id]), "Edit")
    document.apply(Edit([structs.replace(item, color="#ff0000") for item in document.level.objects[::7]]), "Paint")
    last = [studio.draw() for _ in range(2)][-1]
    assert scene.is_whole
    assert 0 < first.any(axis=2).sum() < last.any(axis=2).sum()
    scene.most_a_frame = 0
    scene.reload()
    assert np.array_equal(studio.draw(), last)
