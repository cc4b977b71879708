import random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from leveleditor import LevelError, LevelWarning, load
from leveleditor.mazes.algorithms import ALGORITHMS, StableRandom

pytestmark = pytest.mark.filterwarnings("error")


def carved(columns, rows, seed=1):
    """A maze as one flag a cell, open at the top left and the bottom right."""
    solid = np.ones((2 * rows + 1, 2 * columns + 1), bool)
    solid[1::2, 1::2] = solid[0, 1] = solid[-1, -2] = False
    for first, second in ALGORITHMS["backtracker"].carve(columns, rows, StableRandom(seed)):
        solid[first // columns + second // columns + 1, first % columns + second % columns + 1] = False
    return solid


SOLID = carved(9, 6)


def picture(solid=SOLID, wall=1, passage=None):
    for axis in (0, 1):
        solid = np.repeat(solid, np.resize([wall, passage or wall], solid.shape[axis]), axis)
    return Image.fromarray(np.where(solid, 0, 255).astype(np.uint8))


def on_glass():
    """Black all over: only the alpha shows the walls."""
    black = Image.new("L", picture().size)
    return Image.merge("RGBA", (black, black, black, ImageOps.invert(picture())))


def speckled():
    pixels = np.array(picture(wall=9))
    pixels[np.random.default_rng(1).random(pixels.shape) < 0.002] ^= 255
    return Image.fromarray(pixels)


def captioned():
    page = ImageOps.expand(picture(wall=2, passage=14), 20, 255)
    ImageDraw.Draw(page).text((8, 3), "Maze no. 7", 0)
    return page


FORMS = {
    "captioned.png": captioned,
    "one bit.png": lambda: picture().convert("1"),
    "palette.gif": lambda: ImageOps.colorize(picture(), "navy", "yellow").convert("P"),
    "colour.BMP": lambda: ImageOps.colorize(picture(wall=3), "darkgreen", "ivory"),
    "sixteen bits.png": lambda: Image.fromarray(np.where(SOLID, 9000, 60000).astype(np.uint16)),
    "floats.tiff": lambda: Image.fromarray(np.where(SOLID, 0.1, 0.9).astype(np.float32)),
    "transparent.png": on_glass,
    "pale.png": lambda: ImageOps.colorize(picture(), "#aaa", "white"),
    "plain.pbm": lambda: picture(wall=2).convert("1"),
    "noisy.jpg": lambda: picture(wall=7),
    "lossy.webp": lambda: picture(wall=5),
    "margin.png": lambda: ImageOps.expand(picture(wall=4), (7, 3, 10, 5), 255),
    "dark rim.png": lambda: ImageOps.expand(picture(wall=10), 2, 0),
    "thin walls.png": lambda: picture(wall=2, passage=14),
    "hairlines.png": lambda: ImageOps.expand(picture(wall=1, passage=9), 5, 255),
    "odd widths.png": lambda: picture(wall=3, passage=7),
    "thin walls.jpg": lambda: picture(wall=3, passage=17),
    "stretched.png": lambda: picture().resize((19 * 6, 13 * 4), Image.Resampling.NEAREST),
    "resized.png": lambda: picture().resize((200, 137), Image.Resampling.NEAREST),
    "smoothed.png": lambda: picture(wall=4).resize((250, 171), Image.Resampling.BICUBIC),
    "thin and smoothed.jpg": lambda: picture(wall=2, passage=14).resize((390, 262), Image.Resampling.LANCZOS),
    "speckled.png": speckled,
    "thick walls.png": lambda: picture(wall=12, passage=4),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_picture_is_the_same_maze(tmp_path, drawn, name):
    FORMS[name]().save(tmp_path / name, quality=40) if name.endswith("jpg") else FORMS[name]().save(tmp_path / name)
    maze = drawn(tmp_path / name)
    assert maze.solid.tolist() == SOLID.tolist()
    assert (maze.cells("start"), maze.cells("finish")) == ([(1, 0)], [(17, 12)])


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("seed", range(6))
def test_rooms_and_caves_keep_their_cells(tmp_path, drawn, seed, scale):
    rng = np.random.default_rng(seed)
    solid = np.zeros((30, 40), bool)
    for row, col, height, width in rng.integers(1, [28, 38, 9, 9], (25, 4)):
        solid[row : row + height, col : col + width] = True
    solid = np.pad(solid, 1 + seed % 3, constant_values=True)
    picture(solid, scale).save(tmp_path / "cave.png")
    assert drawn(tmp_path / "cave.png").solid.tolist() == solid.tolist()


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["#####", "#....", "....#", "##.##"], ["#####", "#...S", "....#", "##G##"]),
        (["#...###", "#.....#", "###...#"], ["#.S.###", "#.....#", "###.G.#"]),
        (["##.##", "#...#", "#####"], ["##S##", "#...#", "#####"]),
        (["#####", "#.#.#", "###.#", "#####"], ["#####", "#.#S#", "###.#", "#####"]),
    ],
    ids=["first and last", "wide", "one", "none"],
)
def test_start_and_finish_are_the_first_and_the_last_opening(tmp_path, drawn, rows, expected):
    picture(np.array([[letter == "#" for letter in row] for row in rows])).save(tmp_path / "maze.png")
    assert drawn(tmp_path / "maze.png").rows == expected


@pytest.mark.parametrize(("wall", "passage", "margin"), [(1, 1, 0), (5, 5, 0), (5, 5, 12), (2, 14, 0), (2, 14, 9)])
def test_light_walls_are_read_with_a_warning_that_the_option_settles(tmp_path, drawn, wall, passage, margin):
    ImageOps.invert(ImageOps.expand(picture(SOLID, wall, passage), margin, 255)).save(path := tmp_path / "maze.png")
    with pytest.warns(LevelWarning, match="light was read as wall; if not, give --wall '#000000'"):
        assert drawn(path).solid.tolist() == SOLID.tolist()
    assert drawn(path, wall="white").solid.tolist() == SOLID.tolist()


def solution_of(solid, start, finish):
    before, queue = {start: None}, [start]
    for col, row in queue:
        for near in ((col + 1, row), (col - 1, row), (col, row + 1), (col, row - 1)):
            if 0 <= near[1] < len(solid) and near not in before and not solid[near[::-1]]:
                before[near] = col, row
                queue.append(near)
    path = [finish]
    while before[path[-1]]:
        path.append(before[path[-1]])
    return path


def in_random_style(rng, path):
    """Saves a picture. Returns its maze, its ends and its style."""
    solid = carved(rng.randint(4, 22), rng.randint(3, 16), rng.randrange(1000))
    passage = rng.randint(6, 24)
    wall = rng.choice([passage, passage, rng.randint(1, passage // 2)])
    is_large = wall > 2 and passage > 9
    style = {
        "pitch": (wall, passage),
        "colors": rng.choice(
            [("black", "white")] * 3 + [("#104050", "ivory"), ("#553311", "#ddeecc"), ("#444", "#ccc")]
        ),
        "lines": rng.choice([None, None, "#ccc", "#222", "#999", "white"]) if wall == passage > 7 else None,
        "margin": rng.choice([None, "floor", "white", "wall", "#3060c0", "#777", "frame"]),
        "marks": rng.choice([None, "green red", "blue red", "green blue", "solution"]),
        "scale": rng.choice([1, 1, rng.uniform(0.8, 1.7)]) if is_large else 1,
        "blur": rng.choice([0, 0, 0.8]) if is_large else 0,
        "jpeg": rng.choice([0, 0, 60, 90]) if wall > 1 else 0,
        "specks": rng.choice([0, 3]),
    }
    image = ImageOps.colorize(picture(solid, wall, passage), *style["colors"])
    pen, ends = ImageDraw.Draw(image), [(1, 0), (solid.shape[1] - 2, solid.shape[0] - 1)]

    def middle(cell):
        return tuple(at // 2 * (wall + passage) + (wall + passage / 2 if at % 2 else wall / 2) - 0.5 for at in cell)

    if style["marks"] == "solution":
        pen.line([middle(cell) for cell in solution_of(solid, *ends)], rng.choice(["red", "#0060ff"]), passage // 3)
    elif style["marks"]:
        ends = rng.sample([(col, row) for col in range(1, solid.shape[1], 2) for row in range(1, len(solid), 2)], 2)
        for cell, color in zip(ends, style["marks"].split(), strict=True):
            pen.circle(middle(cell), passage * 0.35, {"blue": "#0060ff"}.get(color, color))
    for at in range(0, max(image.size), passage) if style["lines"] else ():
        pen.line([(at, 0), (at, image.height)], style["lines"])
        pen.line([(0, at), (image.width, at)], style["lines"])
    for _ in range(style["specks"]):
        pen.point((rng.randrange(image.width), rng.randrange(image.height)), rng.choice(style["colors"]))
    if margin := style["margin"]:
        fill = {"wall": style["colors"][0], "floor": style["colors"][1], "frame": "white"}.get(margin, margin)
        image = ImageOps.expand(image, tuple(rng.randint(5, 30) for _ in range(4)), fill)
        image = ImageOps.expand(image, 3 * (margin == "frame"), "black")
    image = image.resize([round(side * style["scale"]) for side in image.size], Image.Resampling.BILINEAR)
    image.filter(ImageFilter.GaussianBlur(style["blur"])).save(
        path, "JPEG" if style["jpeg"] else "PNG", quality=style["jpeg"]
    )
    return solid, ends, style


@pytest.mark.parametrize("seed", range(150))
def test_a_maze_in_a_random_style_is_read_back(tmp_path, drawn, seed):
    solid, ends, style = in_random_style(random.Random(seed), tmp_path / "maze.png")
    maze = drawn(tmp_path / "maze.png")
    assert maze.solid.tolist() == solid.tolist(), style
    assert [*maze.cells("start"), *maze.cells("finish")] == ends, style


@pytest.mark.parametrize(("wall", "passage"), [(2, 2), (3, 3), (8, 8), (1, 7), (2, 6)])
def test_a_speck_or_a_wall_that_ends_a_pixel_short_changes_nothing(tmp_path, drawn, wall, passage):
    pixels = np.array(picture(SOLID, wall, passage))
    pixels[wall + passage // 2, wall + passage // 2] = 0
    pixels[:wall, wall + passage] = 255
    Image.fromarray(pixels).save(tmp_path / "maze.png")
    assert drawn(tmp_path / "maze.png").solid.tolist() == SOLID.tolist()


@pytest.mark.parametrize("side", [3, 10, 31])
def test_a_tiny_maze_is_reduced(tmp_path, drawn, side):
    picture(solid := carved(2, 1), side).save(tmp_path / "maze.png")
    assert drawn(tmp_path / "maze.png").solid.tolist() == solid.tolist()


@pytest.mark.parametrize("scale", [1, 4, 20])
@pytest.mark.parametrize("seed", range(20))
def test_a_hall_with_few_walls_keeps_its_cells(tmp_path, drawn, seed, scale):
    rng = np.random.default_rng(seed)
    solid = np.zeros(rng.integers(6, 16, 2), bool)
    for row, col, length in rng.integers(0, [*solid.shape, 5], (2, 3)):
        solid[row, col : col + length + 1] = solid[row : row + length, col] = True
    picture(solid := np.pad(solid, 1, constant_values=True), scale).save(tmp_path / "hall.png")
    assert drawn(tmp_path / "hall.png").solid.tolist() == solid.tolist()


def test_a_smoothed_hall_keeps_its_cells(tmp_path, drawn):
    solid = np.pad(np.zeros((8, 10), bool), 1, constant_values=True)
    solid[3, :5] = solid[5:, 7] = solid[6, 2:4] = solid[:3, 8] = True
    picture(solid, 12).resize((197, 164), Image.Resampling.BILINEAR).save(tmp_path / "hall.png")
    assert drawn(tmp_path / "hall.png").solid.tolist() == solid.tolist()


def test_the_wall_round_a_yard_is_no_frame(tmp_path, drawn):
    picture(solid := np.pad(np.pad(SOLID, 1), 1, constant_values=True), 5).save(tmp_path / "yard.png")
    assert drawn(tmp_path / "yard.png").solid.tolist() == solid.tolist()


@pytest.mark.parametrize(("wall", "passage"), [(1, 9), (2, 20), (3, 57)])
@pytest.mark.parametrize("size", [(3, 2), (3, 3), (4, 3), (3, 5)])
def test_a_small_maze_of_thin_walls_is_reduced(tmp_path, drawn, size, wall, passage):
    picture(solid := carved(*size), wall, passage).save(tmp_path / "maze.png")
    assert drawn(tmp_path / "maze.png").solid.tolist() == solid.tolist()


@pytest.mark.parametrize(
    ("wall", "floor", "lines", "warning"),
    [
        ("white", "black", None, "light was read as wall"),
        ("blue", "black", None, "light was read as wall"),
        ("#aaa", "white", None, "the dark parts make no maze"),
        ("skyblue", "white", "black", "the dark parts make no maze"),
    ],
)
def test_a_closed_maze_of_light_walls_is_read_with_a_warning(tmp_path, drawn, wall, floor, lines, warning):
    solid = np.pad(SOLID[1:-1, 1:-1], 1, constant_values=True)
    pen = ImageDraw.Draw(image := ImageOps.colorize(picture(solid, 20), wall, floor))
    pen.rectangle((20, 20, 39, 39), "lime")
    pen.rectangle((340, 220, 359, 239), "red")
    for row, col in np.ndindex(solid.shape) if lines else ():
        pen.rectangle((20 * col, 20 * row, 20 * col + 20, 20 * row + 20), outline=lines)
    image.save(tmp_path / "maze.png")
    with pytest.warns(LevelWarning, match=warning):
        maze = drawn(tmp_path / "maze.png")
    assert (maze.solid.tolist(), maze.cells("start"), maze.cells("finish")) == (solid.tolist(), [(1, 1)], [(17, 11)])


def test_mazes_side_by_side_are_warned_of(tmp_path):
    picture(np.hstack([SOLID, np.zeros((13, 3), bool), SOLID]), 6).save(tmp_path / "two.png")
    with pytest.warns(LevelWarning, match="several drawings"):
        load(tmp_path / "two.png")


def test_a_blank_or_damaged_picture_is_refused(tmp_path):
    Image.new("RGB", (9, 9), "white").save(path := tmp_path / "maze.png")
    with pytest.raises(LevelError, match="all of one shade"):
        load(path)
    picture(wall=5).save(path)
    path.write_bytes(path.read_bytes()[:90])
    with pytest.raises(LevelError, match=r"maze\.png: the picture is damaged"):
        load(path)
