import io
import os
import random
import shutil
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from msgspec.structs import replace
from PIL import Image

from leveleditor import LevelError, LevelWarning, load, save
from leveleditor.formats import archive, pack
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.files import open_pack
from leveleditor.formats.pack import Pack, PackedLevel, encoded_pack
from leveleditor.formats.writing import encoded
from leveleditor.play.runs.replay import fingerprint
from tests.levels import wall, yard

TEXTURES = {"a": "art/wall.png", "b": "../far/WALL.png", "c": "art/wall.png", "d": "builtin:brick", "e": "gone.png"}


@pytest.fixture
def level(tmp_path):
    for name, color in (("home/art/wall.png", "red"), ("far/WALL.png", "blue")):
        (tmp_path / name).parent.mkdir(parents=True)
        Image.new("RGB", (4, 4), color).save(tmp_path / name)
    save(yard(*(wall(name, texture=texture) for name, texture in TEXTURES.items())), tmp_path / "home" / "level.json")
    return load(tmp_path / "home" / "level.json")


def write_pack(level, path):
    data, warnings = encoded_pack(Pack.of(level, Path("level.json")), path)
    path.write_bytes(data)
    return warnings


def zipped(path, members, compression=ZIP_DEFLATED):
    with ZipFile(path, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def test_a_pack_opens_elsewhere_as_the_same_version_with_its_images(level, tmp_path):
    (warning,) = write_pack(level, tmp_path / "a.zip")
    assert '"gone.png" is missing' in warning
    assert ZipFile(tmp_path / "a.zip").namelist() == ["level.json", "textures/wall.png", "textures/1/WALL.png"]
    shutil.rmtree(tmp_path / "home")
    opened = load(tmp_path / "a.zip")
    textures = {item.id: item.texture for item in opened.objects}
    assert [Image.open(textures[name]).getpixel((0, 0)) for name in "abc"] == [(255, 0, 0), (0, 0, 255), (255, 0, 0)]
    assert (textures["d"], fingerprint(opened)) == ("builtin:brick", fingerprint(level))
    write_pack(opened, tmp_path / "b.zip")
    assert (tmp_path / "b.zip").read_bytes() == (tmp_path / "a.zip").read_bytes()


def test_a_file_that_is_not_an_image_is_not_packed(tmp_path):
    (tmp_path / "diary.png").write_text("private")
    assert write_pack(yard(wall(texture=str(tmp_path / "diary.png"))), tmp_path / "a.zip")
    archive = ZipFile(tmp_path / "a.zip")
    assert archive.namelist() == ["level.json"]
    assert tmp_path.name.encode() not in archive.read("level.json")


def test_a_folder_zipped_by_hand_opens(level, tmp_path):
    files = {"My Level/Уровень.JSON": encoded(level), "__MACOSX/._x.json": b"", "My Level\\art\\wall.png": b"image"}
    files["My Level/runs/a.json"] = b'{"format": "leveleditor-run", "version": 1, "inputs": []}'
    assert Path(load(zipped(tmp_path / "a.zip", files)).objects[0].texture).read_bytes() == b"image"


def test_an_untrusted_zip_unpacks_nothing_outside_its_own_folder(tmp_path):
    names = ["../../up.png", f"{tmp_path}/rooted.png", "..\\..\\back.png", "C:drive.png", "a/..", "nul.png", "x" * 300]
    level = yard(*(wall(str(number), texture=name) for number, name in enumerate(names)))
    path = zipped(tmp_path / "a.zip", {"level.json": encoded(level), "unused.exe": b"x"} | dict.fromkeys(names, b"x"))
    textures = {Path(item.texture).resolve() for item in load(path).objects if item.texture}
    config = Path(os.environ["LEVELEDITOR_CONFIG"]).resolve()
    (own,) = (config / "packs").iterdir()
    assert all(texture.is_relative_to(own) for texture in textures)
    assert {file for file in config.rglob("*") if file.is_file()} == textures
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("limit", ["MAX_PACK_FILES", "MAX_UNPACKED_BYTES", "MAX_FILE_BYTES", "MAX_IMAGE_BYTES"])
def test_each_limit_refuses(level, tmp_path, monkeypatch, limit):
    write_pack(level, tmp_path / "a.zip")
    monkeypatch.setattr(archive if hasattr(archive, limit) else pack, limit, 2)
    with pytest.raises(LevelError, match="the most that leveleditor reads"):
        load(tmp_path / "a.zip")


def test_what_is_not_a_pack_is_refused_with_its_cause(tmp_path):
    good = encoded(yard())
    for members, compression, cause in (
        ({"readme.txt": b""}, ZIP_DEFLATED, "holds no level"),
        ({"a.json": good, "b.json": good}, ZIP_DEFLATED, "several levels"),
        ({"level.json": good}, ZIP_BZIP2, "unusual compression"),
        ({"level.json": good.replace(b"marker", b"marper")}, ZIP_DEFLATED, r"a.zip/level.json:\d+: .*marper"),
    ):
        with pytest.raises(LevelError, match=cause):
            load(zipped(tmp_path / "a.zip", members, compression))
    (tmp_path / "a.zip").write_bytes(zipped(io.BytesIO(), {"level.json": good}).getvalue()[:-30])
    with pytest.raises(LevelError, match="cut short"):
        load(tmp_path / "a.zip")


@pytest.mark.filterwarnings("ignore::leveleditor.LevelWarning")
def test_fuzzing_gives_only_a_level_or_a_level_error(level, tmp_path):
    dice, path = random.Random(os.environ.get("FUZZ_SEED", "1")), tmp_path / "a.zip"
    write_pack(level, path)
    whole, outcomes = path.read_bytes(), set()
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", "150"))):
        data = bytearray(whole)
        for _ in range(dice.randint(1, 3)):
            data[dice.randrange(len(data))] = dice.choice((0, 255, 8, dice.randrange(256)))
        path.write_bytes(data)
        try:
            outcomes.add(len(load(path).objects))
        except LevelError:
            outcomes.add(None)
    assert outcomes == {None, len(level.objects)}


def test_the_least_recently_opened_packs_leave_a_full_cache(tmp_path, monkeypatch):
    def image_of(name):
        members = {"level.json": encoded(yard(wall(texture="a.png"))), "a.png": name.encode() * 4000}
        path = tmp_path / f"{name}.zip"
        opened = load(path if path.exists() else zipped(path, members))
        return Path(next(item.texture for item in opened.objects if item.texture))

    monkeypatch.setenv("LEVELEDITOR_CONFIG", str(tmp_path / "state"))
    monkeypatch.setattr(pack, "MAX_UNPACKED_BYTES", 10_000)
    first, second = image_of("a"), image_of("b")
    for age, image in enumerate((first, second)):
        os.utime(image.parents[1], (age, age))
    image_of("a")
    third = image_of("c")
    assert [image.exists() for image in (first, second, third)] == [True, False, True]
    assert image_of("b") == second
    assert second.exists()


def test_a_pack_holds_several_levels_with_their_own_images_and_the_designers_choices(level, tmp_path):
    other = replace(level, name="Second", objects=level.objects[1:2])
    route = [{"ticks": 5, "move": [0, 1]}]
    game = Pack([PackedLevel(level, "First"), PackedLevel(other, "Second", route)], "A <game>", has_minimap=False)
    (path := tmp_path / "game.zip").write_bytes(encoded_pack(game, path)[0])
    opened, warnings = open_pack(path)
    assert (opened.title, opened.has_minimap, warnings) == ("A <game>", False, [])
    assert [(each.title, list(each.route)) for each in opened.levels] == [("First", []), ("Second", route)]
    assert [fingerprint(each.level) for each in opened.levels] == [fingerprint(level), fingerprint(other)]
    assert [Image.open(each.level.objects[0].texture).getpixel((0, 0)) for each in opened.levels] == [
        (255, 0, 0),
        (0, 0, 255),
    ]
    assert load(path, level=2).name == open_pack(path, ReadOptions(level=2))[0].title == "Second"
    with pytest.warns(LevelWarning, match="has 2 levels, and the first was read"):
        assert fingerprint(load(path)) == fingerprint(level)
    with pytest.raises(LevelError, match="no level 3"):
        load(path, level=3)


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        ("{", "list of levels is damaged"),
        ('{"title": "", "minimap": true, "levels": [{"file": "x", "title": ""}]}', "lacks 'x'"),
    ],
)
def test_a_damaged_list_of_levels_is_named(tmp_path, manifest, words):
    with pytest.raises(LevelError, match=words):
        open_pack(zipped(tmp_path / "a.zip", {"level.json": "{}", "game.json": manifest}))
