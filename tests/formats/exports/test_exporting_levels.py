import json

import pytest
from PIL import Image

from leveleditor import Box, Level, LevelError, LevelWarning, Marker, Rectangle, export, load, save
from leveleditor.formats.exports.catalogue import WRITERS
from leveleditor.formats.writing import encoded
from tests.formats.exports.reading import with_image
from tests.levels import wall, yard

pytestmark = pytest.mark.filterwarnings("ignore::leveleditor.LevelWarning")
ODD_LEVELS = {
    "empty": Level(),
    "marker": Level(objects=[Marker()]),
    "speck": Level(objects=[Box(size=(1e-6, 1e-6, 1e-6), role="coin", motion={"path": [], "speed": 0})]),
    "vast": Level(objects=[Rectangle(rotation=(-90, 0, 0), size=(1e5, 1e5)), wall(x=9e4)], storeys=range(0, 600, 3)),
}


def textures_in(path):
    if path.name.endswith("baked.json"):
        return [item["texture"] for item in json.loads(path.read_bytes())["objects"]]
    return [item.texture for item in load(path).objects]


@pytest.mark.parametrize("format_name", WRITERS)
def test_odd_levels_can_be_written(format_name):
    for level in ODD_LEVELS.values():
        assert b"nan" not in encoded(level, format_name).lower()


@pytest.mark.parametrize("format_name", WRITERS)
def test_a_layer_that_is_left_out_leaves_no_trace(format_name, tmp_path):
    note = wall("note", z=30, layer="notes", group="g")
    level = yard(note, layers=[{"name": "notes", "exported": False}], groups=[{"id": "g"}])
    export(level, tmp_path / "part", format_name)
    export(level, tmp_path / "whole", format_name, all_layers=True)
    export(yard(), tmp_path / "without", format_name)
    part, without, whole = (
        [file.read_bytes() for file in [path, *sorted(path.rglob("*"))] if file.is_file()]
        for path in (tmp_path / "part", tmp_path / "without", tmp_path / "whole")
    )
    assert part == without != whole


@pytest.mark.parametrize("name", ["out.json", "out.baked.json", "out.rows.json", "OUT.JS"])
def test_textures_are_named_from_the_output_or_copied_beside_it(name, tmp_path):
    walls = [
        with_image(wall("a"), tmp_path, "a/wall.png", "red"),
        with_image(wall("b"), tmp_path, "b/wall.png", "blue"),
    ]
    level, output = Level(objects=walls, folder=tmp_path), tmp_path / "game" / name
    output.parent.mkdir()
    export(level, output)
    assert textures_in(output) == ["../a/wall.png", "../b/wall.png"]
    export(level, output, copy_textures=True, force=True)
    for copy, item in zip(textures_in(output), walls, strict=True):
        assert copy.startswith("textures/wall-")
        assert (output.parent / copy).read_bytes() == (tmp_path / item.texture).read_bytes()


def test_built_in_textures_are_copied_for_a_game_and_keep_their_tint(tmp_path):
    level = Level(objects=[wall(texture="builtin:brick", color="#aa0000")])
    export(level, tmp_path / "out.json", copy_textures=True)
    assert textures_in(tmp_path / "out.json") == ["builtin:brick"]
    export(level, tmp_path / "out.baked.json", copy_textures=True)
    baked = json.loads((tmp_path / "out.baked.json").read_bytes())
    (item,) = baked["objects"]
    assert (baked["images"], item["tints"][0], (tmp_path / item["texture"]).is_file()) == ({}, "#aa0000", True)
    export(level, tmp_path / "out.js", copy_textures=True)
    red, green, blue, _ = Image.open(tmp_path / textures_in(tmp_path / "out.js")[0]).getextrema()
    assert (120 < red[1] <= 0xAA, green, blue) == (True, (0, 0), (0, 0))


def test_only_images_are_copied(tmp_path):
    (tmp_path / "diary.txt").write_text("private")
    (tmp_path / "link.png").symlink_to("diary.txt")
    (tmp_path / "game").mkdir()
    walls = [wall(name, texture=name) for name in ("diary.txt", "link.png", "absent.png", "game")]
    with pytest.warns(LevelWarning, match="was not copied") as warned:
        export(Level(objects=walls, folder=tmp_path), tmp_path / "game" / "out.json", copy_textures=True)
    assert (len(warned), [path.name for path in (tmp_path / "game").iterdir()]) == (4, ["out.json"])


def test_a_level_file_becomes_something_else_only_by_force(tmp_path):
    save(yard(), tmp_path / "level.json")
    with pytest.raises(LevelError, match="this is a level file"):
        export(yard(), tmp_path / "level.json", "baked")
    assert load(tmp_path / "level.json") == yard()


def test_exporting_over_a_levels_own_file_cannot_lose_its_left_out_layers(tmp_path):
    level = yard(wall(layer="notes"), layers=[{"name": "notes", "exported": False}])
    save(level, tmp_path / "level.json")
    with pytest.raises(LevelError, match="layers that exports leave out"):
        export(level, tmp_path / "level.json")
    assert load(tmp_path / "level.json") == level


@pytest.mark.parametrize("name", ["out.glb", "out.baked.json", "out.svg"])
def test_an_earlier_export_is_replaced_even_if_it_holds_what_looks_like_rows(name, tmp_path):
    export(yard(name='[0,0,0,0,0,0,1,1,"red"]', properties=[{"z": 1}]), tmp_path / name)
    export(yard(name="second"), tmp_path / name)
    assert b"second" in (tmp_path / name).read_bytes()
