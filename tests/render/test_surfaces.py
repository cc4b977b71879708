import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from leveleditor import Box, Cylinder, Rectangle, Sphere, Sprite, Stairs
from leveleditor.editing.operations.cutting import cut_through
from leveleditor.formats.images import builtin_textures, placeholder_tint
from leveleditor.geometry.arrays import vector
from leveleditor.geometry.pieces import plain_pieces
from tests.geometry import oracle
from tests.levels import hue_is

RED, GREEN, BLUE, WHITE = "#ff0000", "#00ff00", "#0000ff", "#ffffff"
PANEL = Rectangle(size=(4, 4), color=RED)


@pytest.mark.parametrize("kind", [kind for kind in oracle.KINDS if kind != "sprite"])
def test_each_shape_covers_just_its_own_outline(studio, kind):
    item = replace(oracle.random_object(np.random.default_rng(8), kind, 0), color=GREEN)
    studio.show(item)
    studio.draw(span=3)
    points, radius = oracle.skeleton(item)
    spots = np.random.default_rng(0).uniform(-1.4, 1.4, (300, 2))
    gaps = np.linalg.norm(points[:, :2] - spots[:, None], axis=2).min(axis=1) - radius
    covered = np.array([studio.at(x, y, 0)[1] > 30 for x, y in spots])
    pixels = studio.view.project(points).astype(int)
    assert all(studio.image[y - 1 : y + 2, x - 1 : x + 2, 1].max() > 30 for x, y in pixels)
    assert covered[gaps < -0.02].all()
    assert not covered[gaps > 0.05].any()


def test_a_rectangle_is_lit_on_both_sides_and_a_corner_shows(studio):
    studio.show(Box(size=(2, 2, 2), rotation=(0, 45, 0), color=RED), replace(PANEL, position=(0, 0, -9), color=BLUE))
    assert abs(studio.at(-0.7, 0, 0.7)[0] - studio.at(0.7, 0, 0.7)[0]) > 15
    studio.draw(eye=(0, 0, -15))
    assert hue_is(studio.at(0, 0, -9), BLUE)


def test_an_edge_parts_two_walls_of_one_colour(studio):
    image = studio.show(replace(PANEL, position=(-2, 0, 0)), replace(PANEL, position=(2, 0, 0)))
    assert image[120, 118:122, 0].min() < 0.75 * image[120, 100, 0]


@pytest.mark.parametrize("item", [PANEL, Cylinder(radius=2, height=2, open=True, color=RED)])
def test_a_wall_shows_from_straight_above(studio, item):
    studio.show(item)
    assert (studio.draw(eye=(0, 9, 1e-9), span=8)[:, 120, 0] > 60).sum() >= 2


@pytest.mark.parametrize("eye", [(0, 0, 6), (9, 2, 1.5), (-3, 1, -40), (0.3, 0.2, 0.9), (70, 30, 60)])
@pytest.mark.parametrize("origin", [(0, 0, 0), (11000, 300, -9000)])
def test_the_smaller_of_faces_in_one_plane_is_on_top_from_anywhere(studio, eye, origin):
    turn = {"position": origin, "rotation": (7, 31, 0)}
    small = Rectangle(id="b", size=(30, 30), color=GREEN, **turn)
    studio.show(
        Rectangle(id="a", size=(300, 300), color=RED, **turn),
        small,
        Rectangle(id="c", size=(31, 31), color=RED, **turn),
    )
    image = studio.draw(vector(origin) + eye, origin)
    middle = image[116:124, 116:124]
    assert (middle[..., 1] > middle[..., 0]).all()


def test_overlapping_walls_of_one_size_do_not_flicker(studio):
    studio.show(replace(PANEL, rotation=(0, 31, 0)), replace(PANEL, rotation=(0, -149, 0), color=GREEN))
    winners = {bool(p[1] > p[0]) for x in range(-4, 5) for p in studio.draw((x, 1, 6))[110:130, 115:125].reshape(-1, 3)}
    assert len(winners) == 1


def test_a_gradient_runs_to_its_second_colour_at_the_bottom(studio):
    studio.show(replace(PANEL, gradient=BLUE))
    assert hue_is(studio.at(0, 1.85, 0), RED)
    assert hue_is(studio.at(0, -1.85, 0), BLUE)
    assert hue_is(studio.at(0, 0, 0), "#800080")


def test_opacity_mixes_with_what_is_behind(studio):
    studio.show(replace(PANEL, opacity=0.25), replace(PANEL, position=(0, 0, -1), color=BLUE))
    assert hue_is(studio.at(0, 0, 0), "#4000c0")


def test_the_nearer_pane_dominates_from_either_side(studio):
    studio.show(*(replace(PANEL, position=(0, 0, z), color=color, opacity=0.7) for z, color in ((1, RED), (-1, BLUE))))
    assert studio.at(0, 0, 0)[0] > 2 * studio.at(0, 0, 0)[2]
    studio.draw(eye=(0, 0, -6))
    assert studio.at(0, 0, 0)[2] > 2 * studio.at(0, 0, 0)[0]


def test_a_long_pane_covers_a_small_one_whose_middle_is_nearer(studio):
    long = Rectangle(position=(1, 0, -20), rotation=(0, 90, 0), size=(52, 4), color=RED, opacity=0.7)
    studio.show(long, Rectangle(position=(2.5, 0, 0), size=(2, 2), color=BLUE, opacity=0.7))
    assert studio.at(2.5, 0, 0)[0] > 2 * studio.at(2.5, 0, 0)[2] > 0


def test_a_pane_inside_a_glass_ball_lies_between_its_sides(studio):
    studio.show(Sphere(radius=2, color=RED, opacity=0.5), Rectangle(size=(1, 1), color=BLUE, opacity=0.99))
    assert hue_is(studio.at(0, 0, 0), "#800080", 0.1)


def quarters(path):
    pixels = np.zeros((64, 64, 3), np.uint8)
    pixels[:32, :32, 0] = pixels[:32, 32:, 1] = pixels[32:, :32, 2] = pixels[32:, 32:] = 255
    Image.fromarray(pixels).save(path)
    return path.name


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "avif", "gif"])
def test_an_image_is_stretched_the_right_way_round(studio, tmp_path, suffix):
    studio.show(replace(PANEL, texture=quarters(tmp_path / f"my image.{suffix}")), folder=tmp_path)
    for x, y, color in ((-1, 1, RED), (1, 1, GREEN), (-1, -1, BLUE), (1, -1, WHITE)):
        assert hue_is(studio.at(x, y, 0), color)


def test_tiles_go_by_the_metre_and_line_up_across_pieces(studio, tmp_path):
    tiled = replace(PANEL, texture=quarters(tmp_path / "t.png"), texture_size=2)
    studio.show(
        replace(tiled, position=(-1.35, 0, 0), size=(1.3, 4)),
        replace(tiled, position=(0.65, 0, 0), size=(2.7, 4)),
        folder=tmp_path,
    )
    for x, color in ((-1.5, RED), (-0.85, GREEN), (-0.4, GREEN), (0.5, RED), (1.5, GREEN)):
        assert hue_is(studio.at(x, 1.5, 0), color)


def test_clear_parts_of_an_image_show_what_is_behind(studio, tmp_path):
    Image.fromarray(np.repeat(np.array([[[0, 255, 0, 255], [0, 0, 0, 0]]], np.uint8), 32, axis=1)).save(
        tmp_path / "t.png"
    )
    studio.show(replace(PANEL, texture="t.png"), replace(PANEL, position=(0, 0, -1)), folder=tmp_path)
    assert hue_is(studio.at(-1, 0, 0), GREEN)
    assert hue_is(studio.at(1, 0, 0), RED)


@pytest.mark.parametrize(
    "name", ["missing.png", "broken.png", "cut.png", "folder", "https://example.invalid/a.png", "builtin:nothing"]
)
def test_an_image_that_cannot_be_had_is_a_tint_of_its_name(studio, tmp_path, name):
    (tmp_path / "broken.png").write_text("not an image")
    (tmp_path / "cut.png").write_bytes((tmp_path / quarters(tmp_path / "whole.png")).read_bytes()[:60])
    (tmp_path / "folder").mkdir()
    studio.show(replace(PANEL, texture=name), folder=tmp_path)
    assert hue_is(studio.at(0, 0, 0), placeholder_tint(name), 0.02)
    assert placeholder_tint(name) != placeholder_tint("other.png")


@pytest.mark.parametrize("name", builtin_textures())
def test_a_builtin_texture_has_a_pattern_in_the_objects_colour(studio, name):
    face = studio.show(replace(PANEL, texture=name))[70:170, 70:170]
    assert face[..., 0].std() > 5
    assert face[..., 1].max() < 60


def test_a_sprite_faces_the_camera_from_every_side(studio):
    front = studio.show(Sprite(size=(2, 1), color=RED))
    assert np.array_equal(studio.draw(eye=(6, 0, 0))[..., 0] > 99, front[..., 0] > 99)
    assert (front[120, :, 0] > 99).sum() == pytest.approx(2 * (front[:, 120, 0] > 99).sum(), abs=2)


@pytest.mark.parametrize("eye", [(0, 0, 7), (0, 0, -7)])
@pytest.mark.parametrize(
    "shape", [Rectangle(size=(4, 4)), Cylinder(radius=2, height=4, open=True), Cylinder(radius=2, height=4)]
)
def test_the_wave_fades_upward_to_a_crest_that_moves(studio, shape, eye):
    studio.show(replace(shape, effect="wave", color=GREEN))
    first, second = (studio.draw(eye, span=5, seconds=seconds) for seconds in (0.0, 0.4))
    foot, middle, top = (second[row, 120, 1] for row in (208, 130, 25))
    assert foot > middle > top == 0
    assert hue_is(second[150, 120], GREEN, 0.15)
    crests = [(image[:, 40:200, 1] > 4).argmax(axis=0) for image in (first, second)]
    assert np.ptp(crests[0]) > 10
    # Waves of different speeds change the crest's shape; one wave would only slide it along.
    assert min(np.abs(np.roll(crests[0], shift) - crests[1])[30:-30].max() for shift in range(-30, 31)) > 2


def test_the_wave_is_seen_through(studio):
    studio.show(replace(PANEL, effect="wave", color=GREEN), replace(PANEL, position=(0, 0, -1)))
    assert min(studio.at(0, -0.5, 0)[:2]) > 50


def test_each_role_has_a_look_of_its_own(studio):
    roles = ("solid", "start", "checkpoint", "coin", "key", "door", "hazard", "finish")
    assert len({studio.show(Rectangle(size=(2, 2), color=WHITE, role=role)).tobytes() for role in roles}) == len(roles)


def test_fog_takes_distant_things_into_the_sky(studio):
    environment = {"sky": BLUE, "horizon": WHITE, "fog": 30}
    image = studio.show(
        replace(PANEL, position=(-2, 0, 0), size=(1, 1)), replace(PANEL, position=(6, 0, -16)), environment=environment
    )
    assert hue_is(studio.at(-2, 0, 0), RED)
    assert studio.at(6, 0.1, -16)[1] > 150
    assert image[0, 0, 2] > 3 * image[0, 0, 0]


@pytest.mark.parametrize("shown", [plain_pieces, lambda item: [item]], ids=["in pieces", "whole"])
def test_a_stretched_image_stays_in_place_round_a_hole(studio, tmp_path, shown):
    whole = replace(PANEL, texture=quarters(tmp_path / "t.png"))
    studio.show(
        *(replace(each, id="") for each in shown(cut_through(whole, vector([[-0.5, -0.5, 0], [0.3, 0.8, 0]])))),
        folder=tmp_path,
    )
    for x, y, color in ((-1.5, 1, RED), (-0.8, 0.3, RED), (0.15, 1.5, GREEN), (-0.25, -1, BLUE), (0.6, -0.3, WHITE)):
        assert hue_is(studio.at(x, y, 0), color)


def test_a_half_clear_image_is_blended(studio, tmp_path):
    Image.new("RGBA", (8, 8), "#00ff0080").save(tmp_path / "t.png")
    studio.show(replace(PANEL, texture="t.png"), replace(PANEL, position=(0, 0, -1)), folder=tmp_path)
    assert hue_is(studio.at(0, 0, 0), "#808000")


@pytest.mark.parametrize("depth", [(), (0.3,)])
def test_a_hole_is_seen_through_with_no_seam_and_each_side_has_its_own_look(studio, depth):
    kind = Box if depth else Rectangle
    studio.show(
        kind(size=(4, 4, *depth), color=RED, back={"color": BLUE}, holes=[{"size": (1, 2, 1), "offset": (0, -1, 0)}])
    )
    for eye, color in (((0, 0, 6), RED), ((0, 0, -6), BLUE)):
        studio.draw(eye)
        assert studio.at(0, -1, 0).max() < 20
        over_the_lintel = np.array([studio.at(x, 1, 0) for x in np.linspace(-1.5, 1.5, 200)])
        assert all(hue_is(pixel, color) for pixel in over_the_lintel)
        assert np.abs(np.diff(over_the_lintel, axis=0)).max() <= 2


def test_stairs_rise_away_from_their_front(studio):
    studio.show(Stairs(size=(2, 2, 4), steps=4, color=RED))
    studio.draw((6, 0, 0), span=6)
    assert [hue_is(studio.at(0, 0.75, z), RED) for z in (1.5, -0.5, -1.5)] == [False, False, True]


@pytest.mark.parametrize("side", [1, -1])
def test_a_floor_covers_the_end_of_a_thick_wall_that_it_lies_on_or_carries(studio, side):
    studio.show(
        Box(position=(0, -1.5 * side, 0), size=(4, 3, 0.4), color=RED),
        Rectangle(rotation=(-90, 0, 0), size=(8, 8), color=BLUE),
    )
    studio.draw((0, 5 * side, 2))
    assert hue_is(studio.at(0, 0, 0), BLUE)
