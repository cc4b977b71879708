import errno
import os
import subprocess
import sys

import pytest

from leveleditor import Level, LevelError, LevelWarning, Marker, Rectangle, export, load, save
from leveleditor.formats.texture_paths import image_file

LEVEL = Level(name="new", objects=[Marker()])
ROWS = '[[0, 100, 0, 90, 0, 0, 1200, 1200, "url(img/sand.png)"]]'


def test_a_failed_save_leaves_the_old_file_whole_and_no_other(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "level.json"
    save(Level(name="old"), path)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(LevelError, match="cannot write it: No space left"):
        save(LEVEL, path)
    assert load(path).name == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_saving_keeps_a_link_a_link_and_the_files_permissions(tmp_path):
    target, link = tmp_path / "target.json", tmp_path / "link.json"
    save(Level(), target)
    target.chmod(0o640)
    mode = target.stat().st_mode
    link.symlink_to(target)
    save(LEVEL, link)
    assert (link.is_symlink(), load(target), target.stat().st_mode) == (True, LEVEL, mode)


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda folder: load(folder / "absent.json"), "absent.json: cannot read it"),
        (lambda folder: load(folder), "cannot read it"),
        (lambda folder: load(folder / "notes.doc"), "not a kind of file that leveleditor reads"),
        (lambda folder: save(LEVEL, folder / "absent" / "level.json"), "its folder does not exist"),
        (lambda folder: save({}, folder / "level.json"), "only a Level can be written"),
        (lambda folder: export(LEVEL, folder / "level.doc"), "no format is written under this ending"),
        (lambda folder: export(LEVEL, folder / "level.json", "levl"), 'the nearest known format is "level"'),
    ],
)
def test_what_cannot_be_read_or_written_is_explained(tmp_path, act, cause):
    (tmp_path / "notes.doc").write_text("milk, eggs")
    with pytest.raises(LevelError, match=cause):
        act(tmp_path)


@pytest.mark.parametrize(
    ("name", "text"), [("game.js", f"map = {ROWS}"), ("other.js", "play()"), ("page.html", "<p>"), ("rows.json", ROWS)]
)
def test_saving_never_replaces_a_script(tmp_path, name, text):
    path = tmp_path / name
    path.write_text(text)
    with pytest.raises(LevelError, match="this is a script"):
        save(LEVEL, path)
    assert path.read_text() == text


def test_saving_elsewhere_names_the_same_images(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unchanged = ["builtin:brick", "https://example.com/a.png", "/shared/a.png", "C:/art/a.png"]
    walls = [Rectangle(size=(1, 1), texture=texture) for texture in ["img/a.png", "..\\b.png", *unchanged]]
    (tmp_path / "game" / "levels").mkdir(parents=True)
    save(Level(objects=walls), tmp_path / "game" / "first.json")
    save(load(tmp_path / "game" / "first.json"), tmp_path / "game" / "levels" / "copy.json")
    copy = load(tmp_path / "game" / "levels" / "copy.json")
    assert [item.texture for item in copy.objects] == ["../img/a.png", "../../b.png", *unchanged]
    assert image_file(copy.objects[0].texture, copy.folder) == tmp_path.resolve() / "game" / "img" / "a.png"


def test_loading_and_generating_need_no_qt_opengl_or_the_core(tmp_path):
    (tmp_path / "map.js").write_text(f"map = {ROWS}")
    code = """if True:
        import sys, leveleditor
        leveleditor.save(leveleditor.generate(3, 3), "maze.json")
        leveleditor.load("maze.json")
        assert "tree_sitter" not in sys.modules
        leveleditor.load("map.js")
        assert not {"PySide6", "OpenGL", "wasmtime"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_a_new_level_warns_of_images_that_saving_elsewhere_loses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").mkdir()
    for name in ("here.png", "out/there.png", "both.png", "out/both.png"):
        (tmp_path / name).touch()
    names = ["here.png", "there.png", "both.png", "nowhere.png"]
    walls = [Rectangle(size=(1, 1), texture=name) for name in names]
    with pytest.warns(LevelWarning, match='"here.png" is not found from here') as caught:
        save(Level(objects=walls), "out/level.json")
    assert (len(caught), [item.texture for item in load("out/level.json").objects]) == (1, names)
    save(Level(objects=walls, folder="."), "out/level.json")
    assert load("out/level.json").objects[0].texture == "../here.png"


def test_json_of_another_kind_is_refused_in_one_line(tmp_path):
    (tmp_path / "package.json").write_text('{"name": "game", "version": "1.0.0"}')
    export(LEVEL, tmp_path / "level.baked.json")
    for name, words in (("package.json", "not a level file"), ("level.baked.json", "but a baked export")):
        with pytest.raises(LevelError, match=words) as refusal:
            load(tmp_path / name)
        assert len(str(refusal.value).splitlines()) == 1
