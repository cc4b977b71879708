"""The sun, corners, lamps and signs, as the real renderer draws them."""

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import Box, Rectangle, Sphere
from leveleditor.editing.edit import Edit
from leveleditor.model.shapes import Glow, Motion
from leveleditor.render.frame import Display
from leveleditor.render.quality import SCALES, AutomaticScale
from tests.analysis.halls import wall

DARK = {"sky": "#000000", "horizon": "#000000", "sun": "#000000", "ambient": "#000000"}
NOON = {"sun_height": 90}
FLOOR = Rectangle(rotation=(-90, 0, 0), size=(12, 12), color="#c0c0c0")


def lit(studio, *objects, at=(0, 0, 0), **environment):
    studio.show(
        *(replace(each, position=np.add(each.position, at)) for each in (FLOOR, *objects)), environment=environment
    )
    return again(studio, at)


def again(studio, at=(0, 0, 0), **more):
    """It looks from under any roof, with the origin in the middle."""
    return studio.draw(np.add(at, (0, 2.5, 5)), at, display=Display(light=True), **more)


def lamp(x, y, z, **more):
    return Sphere(role="decor", position=(x, y, z), radius=0.1, glow=Glow(color="#ff0000", range=6), **more)


@pytest.mark.parametrize("at", [(0, 0, 0), (-31.3, 14.1, 47.9), (900_000, -5000, 900_000)])
def test_the_sun_casts_a_shadow_away_from_itself(studio, at):
    lit(studio, Box(position=(0, 1, 0), size=(0.6, 2, 0.6)), at=at, sun_yaw=90, sun_height=45)
    shade, sun = (studio.at(*np.add(at, (x, 0, 0)))[0] for x in (1.5, -1.5))
    assert shade < 0.82 * sun and studio.at(*np.add(at, (2.7, 0, 0)))[0] > 0.95 * sun


def test_a_mover_s_shadow_follows_it_and_the_pawn_has_one(studio):
    lit(studio, Box(position=(-1.5, 3, 0), size=(1, 0.2, 1), motion=Motion(path=[(3, 0, 0)], speed=3)), **NOON)
    assert studio.at(-1.5, 0, 0)[0] < 0.82 * studio.at(1.5, 0, 0)[0]
    again(studio, seconds=1, in_motion=True, feet=np.array([0, 1, 1.0]))
    assert max(studio.at(1.5, 0, 0)[0], studio.at(0, 0, 1)[0]) < 0.82 * studio.at(-1.5, 0, 0)[0]


def test_corners_and_covered_places_are_darker_but_an_old_level_stays_readable(studio):
    back = wall((-6, -1), (6, -1))
    lit(studio, back, sun="#000000")
    open_air = studio.at(0, 0, 1)[0]
    assert studio.at(0, 0, -0.95)[0] < 0.85 * open_air
    lit(studio, back, replace(FLOOR, position=(0, 3, 0)))
    assert 0.6 * 0xC0 < studio.at(0, 0, 1)[0] < 0.95 * open_air


@pytest.mark.parametrize(("shift", "slant"), [(0, 0), (0.06, 0), (0.13, 0), (0.2, 0.7), (0.03, 4)])
def test_no_light_comes_through_a_wall_with_no_thickness(studio, shift, slant):
    barrier = wall((-7, shift - slant), (7, shift + slant), 6)
    assert lit(studio, barrier, lamp(0, 0.5, shift - 0.12), **DARK).max() <= 6
    lit(studio, barrier, lamp(0, 0.5, shift + 0.12), **DARK)
    assert studio.at(0, 0, 1.5)[0] > 80 and studio.at(0, 0, 1.5)[1] == 0


def test_light_follows_edits_and_doors(studio):
    door = wall((-7, 0), (7, 0), 6, id="door", role="door")
    lit(studio, door, lamp(0, 1, -1, id="lamp"), **DARK)
    assert studio.at(0, 0, 1.5)[0] == 0
    again(studio, hidden=frozenset(["door"]))
    assert studio.at(0, 0, 1.5)[0] > 40
    studio.document.apply(Edit([replace(lamp(0, 1, 1, id="lamp"), glow=Glow(), color="#00ff00")]), "")
    again(studio)
    assert studio.at(0, 0, 1.5)[0] == 0 and studio.at(0, 0, 1.5)[1] > 80
    studio.document.apply(Edit([replace(studio.document.objects["lamp"], color="#0000ff")]), "")
    again(studio)
    assert studio.at(0, 0, 1.5)[1] == 0 and studio.at(0, 0, 1.5)[2] > 80


@pytest.mark.parametrize("text", ["L", "<b>L</b>", "שלום L"])
def test_a_sign_reads_the_same_from_both_sides(studio, text):
    blank = studio.show(sign := Rectangle(size=(4, 2), color="#000060"))
    front = (studio.show(replace(sign, text=text)) - blank)[..., 0] > 80
    back = studio.draw((0, 0, -6))[..., 0] > 80
    assert front.sum() > 150 and (front ^ back).sum() < front.sum() / 4 < (front ^ back[:, ::-1]).sum()
    assert np.ptp(np.nonzero(front)[1]) > 80 or text == "L"


def test_a_lower_scale_gives_the_same_picture_more_coarsely(studio):
    full = studio.show(Box(size=(2, 2, 2), rotation=(20, 30, 0), color="#ff8000"))
    assert 0 < np.abs(studio.draw(scale=0.5) - full).mean() < 2


@pytest.mark.parametrize(
    ("fixed", "by_pixel", "scale"), [(0.0167, 0, 1), (0.01, 0.03, 0.6), (0.01, 1, SCALES[-1]), (0.05, 0, 1)]
)
def test_the_quality_settles_where_frames_are_quick_or_fewer_pixels_do_not_help(fixed, by_pixel, scale):
    automatic, seen = AutomaticScale(), []
    for _ in range(2000):
        automatic.note(fixed + by_pixel * automatic.scale**2)
        seen.append(automatic.scale)
    assert seen.count(scale) > 1900
