import errno
import os
import shutil
import subprocess

from PySide6.QtCore import QPoint

from leveleditor import load, save
from leveleditor.editing.safety.versions import versions_of
from leveleditor.formats.disk import state_folder
from leveleditor.formats.writing import encoded
from leveleditor.ui.files.files import Answer
from tests.levels import count_near, saved, wall, yard
from tests.ui.designer import dialog, wait_until

THEIRS = yard(wall(color="#ff0000"), wall("other", x=5), name="theirs")


def reloaded(designer, level):
    wait_until(lambda: designer.document.level == level)
    assert not designer.window.isWindowModified()
    assert not designer.window.alerts.isVisible()


def looked_at(designer, change):
    seen = []
    designer.window.recovery.reloader.watcher.touched.connect(lambda: seen.append(True))
    change()
    wait_until(lambda: seen)


def test_a_change_is_reloaded_however_it_is_written_as_a_step_that_can_be_undone(designer, path):
    first = designer.document.level
    designer.click((1, 2, 0))
    save(THEIRS, path)
    reloaded(designer, THEIRS)
    assert count_near(designer.picture(), "#ed0000", 60) > 500
    assert designer.document.selection == {"wall"}
    path.write_bytes(encoded(yard()))
    reloaded(designer, yard())
    assert designer.steps == ["Reload from disk"] * 2
    designer.keys("Ctrl+Z", "Ctrl+Z")
    assert designer.document.level == first
    assert designer.window.isWindowModified()


def test_git_is_followed_through_a_branch_that_lacks_the_folder(designer, path, tmp_path):
    def git(*words):
        settings = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *settings, *words], cwd=tmp_path, check=True, capture_output=True)

    git("init", "-b", "empty")
    git("commit", "--allow-empty", "-m", "None")
    git("checkout", "-b", "theirs")
    save(THEIRS, path)
    git("add", ".")
    git("commit", "-m", "Theirs")
    git("checkout", "empty")
    assert "deleted" in designer.alert("disk").text
    assert designer.window.isWindowModified()
    git("checkout", "theirs")
    reloaded(designer, THEIRS)


def test_a_deleted_file_can_be_saved_again_and_a_touch_is_no_change(designer, path):
    path.unlink()
    designer.click_on(designer.alert("disk").buttons["Save"])
    assert path.read_bytes() == saved(designer.document)
    designer.keys("Ctrl+A", "Right")
    looked_at(designer, path.touch)
    assert not designer.window.alerts.isVisible()
    designer.keys("Ctrl+S")
    assert path.read_bytes() == saved(designer.document)


def test_a_broken_version_is_explained_and_the_fixed_one_reloaded(designer, path):
    before = saved(designer.document)
    path.write_bytes(before.replace(b'    {"id": "wall"', b'<<<<<<< HEAD\n    {"id": "wall"'))
    designer.click_on(designer.alert("disk").buttons["Details…"])
    assert "yard.json:7" in dialog().text()
    designer.keys("Esc")
    assert (saved(designer.document), designer.window.isWindowModified()) == (before, True)
    save(THEIRS, path)
    reloaded(designer, THEIRS)


def test_with_edits_the_user_chooses_and_neither_choice_loses_the_other(designer, path):
    designer.keys("Ctrl+A", "Right")
    mine = designer.document.level
    save(THEIRS, path)
    assert designer.alert("disk") and designer.document.level == mine
    designer.click_on(designer.alert("disk").buttons["Reload"])
    reloaded(designer, THEIRS)
    designer.keys("Ctrl+Z")
    assert designer.document.level == mine

    save(yard(name="newer"), path)
    designer.click_on(designer.alert("disk").buttons["Keep Mine"])
    designer.answering(designer.saying(Answer.Save))
    designer.keys("Ctrl+S")
    assert (load(path), load(versions_of(path)[0]).name) == (mine, "newer")


def test_a_change_of_the_same_size_and_time_is_not_replaced_unasked(designer, path):
    designer.keys("Ctrl+A", "Right")
    status, theirs = path.stat(), path.read_bytes().replace(b"cdbfa6", b"ff0000")
    path.write_bytes(theirs)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    designer.answering(designer.saying(Answer.Cancel))
    designer.keys("Ctrl+S")
    assert path.read_bytes() == theirs


def test_a_links_target_is_followed_but_not_before_play_is_over(designer, path, tmp_path):
    (tmp_path / "link.json").symlink_to(path)
    designer.window.files.open(tmp_path / "link.json")
    game = designer.play()
    save(THEIRS, path)
    designer.play_for(game, 60)
    assert not designer.steps
    designer.keys("Esc")
    reloaded(designer, THEIRS)


def test_the_version_before_a_save_comes_back_from_the_menu_with_its_images(designer, tmp_path):
    (tmp_path / "new").mkdir()
    designer.open(yard(wall(texture="moss.png"), folder=tmp_path))
    first, path = designer.document.level, tmp_path / "new" / "yard.json"
    designer.answering(designer.naming(path))
    designer.keys("Ctrl+S")
    designer.back_in_window()
    designer.keys("Ctrl+A", "Del", "Ctrl+S", "Ctrl+S")
    menu = designer.window.commands.menus["File/Recover/Restore Earlier Version"]
    menu.popup(QPoint(100, 100))
    (entry,) = menu.actions()
    designer.click_on(dialog(), menu.actionGeometry(entry).center())
    assert designer.document.level == first
    assert designer.steps[-1].startswith("Restore version")
    assert (load(path).objects, list(path.parent.iterdir())) == ((), [path])


def test_a_full_disk_leaves_the_file_whole_and_the_level_open(designer, path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = path.read_bytes()
    designer.keys("Ctrl+A", "Right")
    monkeypatch.setattr(os, "fsync", full_disk)
    designer.answering(designer.saying(Answer.Save))
    designer.keys("Ctrl+Q")
    assert "No space left on device; make room" in dialog().text()
    assert (designer.window.isVisible(), designer.window.isWindowModified(), path.read_bytes()) == (True, True, before)


def test_with_no_place_for_earlier_versions_the_level_is_saved_with_a_remark(designer, path):
    shutil.rmtree(state_folder("versions"), ignore_errors=True)
    state_folder("versions").touch()
    designer.keys("Ctrl+A", "Right", "Ctrl+S")
    assert path.read_bytes() == saved(designer.document)
    assert "could not be kept" in designer.window.status.hint.text()
