import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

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
    "thin walls.png": lambda: picture(wall=2, passage=14),
    "hairlines.png": lambda: ImageOps.expand(picture(wall=1, passage=9), 5, 255),
    "odd widths.png": lambda: picture(wall=3, passage=7),
    "thin walls.jpg": lambda: picture(wall=3, passage=17),
    "stretched.png": lambda: picture().resize((19 * 6, 13 * 4), Image.Resampling.NEAREST),
    "resized.png": lambda: picture().resize((200, 137), Image.Resampling.NEAREST),
    "smoothed.png": lambda: picture(wall=4).resize((250, 171), Image.Resampling.BICUBIC),
    "thin and smoothed.jpg": lambda: picture(wall=2, passage=14).resize((390, 262), Image.Resampling.LANCZOS),
    "speckled.png": speckled,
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


def test_light_walls_are_warned_of(tmp_path):
    ImageOps.invert(picture()).save(tmp_path / "maze.png")
    with pytest.warns(LevelWarning, match="may need inverting"):
        load(tmp_path / "maze.png")


def test_a_blank_or_damaged_picture_is_refused(tmp_path):
    Image.new("RGB", (9, 9), "white").save(path := tmp_path / "maze.png")
    with pytest.raises(LevelError, match="all of one shade"):
        load(path)
    picture(wall=5).save(path)
    path.write_bytes(path.read_bytes()[:90])
    with pytest.raises(LevelError, match=r"maze\.png: the picture is damaged"):
        load(path)
