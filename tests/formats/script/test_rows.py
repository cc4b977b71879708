"""What a row becomes: its place, its look, and what is kept for writing it back."""

import json
import math

import numpy as np
import pytest

from leveleditor.geometry.rotation import matrix


def css_matrix(rx, ry, rz):
    """rotateX, rotateY and rotateZ, as the CSS specification gives them."""
    (cx, sx), (cy, sy), (cz, sz) = ((math.cos(math.radians(a)), math.sin(math.radians(a))) for a in (rx, ry, rz))
    x, y, z = (
        [[1, 0, 0], [0, cx, -sx], [0, sx, cx]],
        [[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]],
        [[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]],
    )
    return np.array(x) @ y @ z


def test_every_corner_of_the_picture_is_where_a_browser_draws_it(read):
    random = np.random.default_rng(1)
    turns = np.vstack([random.integers(-400, 400, (60, 3)), random.integers(-2, 3, (60, 3)) * 90]).tolist()
    level = read(json.dumps([[150, -50, 200, *turn, 300, 120, "red"] for turn in turns])).level
    for turn, item in zip(turns, level.objects, strict=True):
        for right, up in ((-1, 1), (1, 1), (1, -1)):
            drawn = (css_matrix(*turn) @ [150 * right, -60 * up, 0] + [150, -50, 200]) * [0.01, -0.01, 0.01]
            placed = matrix(item.rotation) @ [item.size[0] / 2 * right, item.size[1] / 2 * up, 0] + item.position
            assert placed == pytest.approx(drawn, abs=1e-5)


@pytest.mark.parametrize(
    ("cells", "look"),
    [
        (["RebeccaPurple"], {"color": "#663399"}),
        (["#C96"], {"color": "#cc9966"}),
        (["ff0000"], {"color": "#ff0000"}),
        (["rgb(255 128 0 / 25%)"], {"color": "#ff8000", "opacity": 0.25}),
        (["rgba(0, 0, 300, 0.5)"], {"color": "#0000ff", "opacity": 0.5}),
        (["#ff000080"], {"color": "#ff0000", "opacity": 0.502}),
        (["hsl(120, 100%, 25%)"], {"color": "#008000"}),
        (["oklch(0.628 0.2577 29.23)"], {"color": "#ff0000"}),
        (["lab(54.29 80.8 69.89)"], {"color": "#ff0000"}),
        (["transparent"], {"color": "#000000", "opacity": 0}),
        ([""], {}),
        ([], {}),
        (["url(img/old brick.jpg)"], {"texture": "img/old brick.jpg"}),
        (["url('../img/moss (1).webp')"], {"texture": "../img/moss (1).webp"}),
        (["url(img/unclosed.jpg"], {"texture": "img/unclosed.jpg"}),
        (['#fff URL("a%20b.png?v=2") center / cover no-repeat'], {"color": "#ffffff", "texture": "a b.png"}),
        (["img\\red.avif"], {"texture": "img/red.avif"}),
        (["img/typo.jpgf"], {"texture": "img/typo.jpgf"}),
        (["brown", 0.5, "url('sand.jpg')"], {"color": "#a52a2a", "texture": "sand.jpg"}),
        (["blue", "ding.mp3", "tiles.png"], {"color": "#0000ff", "texture": "tiles.png"}),
        (["url(wood.jpg)", "ff0000"], {"texture": "wood.jpg"}),
        (["linear-gradient(red, blue)"], {"color": "#ff0000", "gradient": "#0000ff"}),
        (["linear-gradient(to bottom, red 0%, blue 100%)"], {"color": "#ff0000", "gradient": "#0000ff"}),
        (["linear-gradient(to top, red, rgb(0, 0, 255))"], {"color": "#0000ff", "gradient": "#ff0000"}),
        (["linear-gradient(0deg, red, blue)"], {"color": "#0000ff", "gradient": "#ff0000"}),
        (["linear-gradient(0.5turn, red, blue)"], {"color": "#ff0000", "gradient": "#0000ff"}),
        (["-webkit-linear-gradient(top, red, blue)"], {"color": "#ff0000", "gradient": "#0000ff"}),
        (["linear-gradient(transparent, red)"], {"color": "#ff0000", "gradient": "#ff0000", "opacity": 0.5}),
    ],
)
def test_backgrounds(read, cells, look):
    result = read(f"var map = [{json.dumps([0, 0, 0, 0, 0, 0, 200, 200, *cells])}];")
    (item,) = result.level.objects
    expected = {"color": "#b4b4b4", "opacity": 1, "gradient": None, "texture": None} | look
    assert {field: getattr(item, field) for field in expected} == expected
    assert result.warnings == []


@pytest.mark.parametrize(
    "background",
    ["'gren'", "'radial-gradient(red, blue)'", "'linear-gradient(to right, red, blue)'", "pick()", f"'{'(' * 5000}'"],
    ids=lambda background: background[:20],
)
def test_a_background_that_cannot_be_shown_gets_one_warning(read, background):
    row = f"[0, 0, 0, 0, 0, 0, 200, 200, {background}]"
    result = read(f"var map = [ROW(1),\n{row},\n{row}];")
    assert len(result.level.objects) == 3
    assert [warning[:24] for warning in result.warnings] == ["map.js:2: the background"]


def test_objects_are_rows_too(read):
    ground, east = read("""let stage = [
      {name: "red", height: 600, width: 1200, posX: 0, posY: 100, posZ: 0, rotX: 90, rotY: 0, rotZ: 0, color: "gray"},
      {w: 1200, h: 200, x: 600, y: 0, z: 0, "rotate_y": -90, image: "east.png", opacity: 0.5},
    ];""").level.objects
    assert (ground.position, ground.rotation, ground.size, ground.color) == (
        (0, -1, 0),
        (-90, 0, 0),
        (12, 6),
        "#808080",
    )
    assert (east.position, east.rotation, east.texture, east.opacity) == ((6, 0, 0), (0, -90, 0), "east.png", 0.5)
    assert ground.source["cells"] == {"color": "gray", "name": "red"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("[0, 0, 0, 0, 0, 0, 0, 200, 'pink']", "it has no size (0 by 200)"),
        ("[0, 0, 0, 0, 0, 0, 200, -5, 'pink']", "it has no size"),
        ("[0, 0, 0, 0, 0, 200, 200, 'pink']", "it starts with 7 numbers, not 8"),
        ("[0, , 0, 0, 0, 0, 200, 200, 'pink']", "its y is missing"),
        ("[0, 0, 0 / 0, 0, 0, 0, 200, 200, 'pink']", "its z is not a number"),
        ("[1e999, 0, 0, 0, 0, 0, 200, 200, 'pink']", "its x is not a number between"),
        ("[0, 0, 0, 0, 0, 0, 1e12, 200, 'pink']", "its width is not a number between"),
        ("[0, 0, 0, NaN, 0, 0, 200, 200, 'pink']", "its rx"),
        ("[]", "it starts with 0 numbers"),
    ],
)
def test_an_unusable_row_is_skipped_with_its_line_and_cause(read, row, cause):
    result = read(f"var map = [\nROW(1),\n{row},\nROW(2)];")
    assert result.xs() == [1, 2]
    (warning,) = result.warnings
    assert warning.startswith(f"map.js:3: row 2 of map was skipped: {cause}")


def test_a_row_with_a_surplus_number_is_kept(read):
    result = read("var map = [\n[0, 0, 0, 0, 0, 0, 1200, 200, 300, 'red']];")
    assert (result.level.objects[0].size, result.level.objects[0].color) == ((12, 2), "#ff0000")
    assert result.warnings[0].startswith("map.js:2: this row has a number too many")


def test_the_level_remembers_where_each_row_came_from(read):
    level = read(
        """coinsArray[3] = [[0, 0, 0, 0, 0, 0, 50, 50, "gold", 50, true, ding]];
        mapArray[3] = [[0, 0, 0, 0, 0, 0, 0, 0, "red"], ROW(1)];""",
        name="cellar.mjs",
    ).level
    assert [item.source for item in level.objects] == [
        {"array": "coinsArray[3]", "row": 0, "cells": ["gold", 50, True, {"js": "ding"}]},
        {"array": "mapArray[3]", "row": 1, "cells": ["pink"]},
    ]
    arrays = {"mapArray[3]": "solid", "coinsArray[3]": "coin"}
    assert level.source.items() > {"format": "script", "file": "cellar.mjs", "level": 3, "arrays": arrays}.items()
    assert level.source["rows"].keys() >= arrays.keys()
    assert (level.name, level.pawn.radius, level.pawn.jump_height, level.pawn.max_slope) == ("cellar", 0.45, 1.25, 37)
