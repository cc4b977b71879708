import errno
import os
import shutil
import time

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QTimer

from leveleditor import load, save
from leveleditor.editing.safety.journal import read_header, recover
from leveleditor.formats.disk import state_folder
from leveleditor.formats.writing import encoded
from leveleditor.model.holes import Hole
from leveleditor.model.shapes import Glow
from leveleditor.ui.files.files import Answer
from tests.levels import saved, wall, yard
from tests.processes import press, running
from tests.ui.designer import dialog, wait_until

pytestmark = pytest.mark.usefixtures("own_window")

# The editor, which dies when a save has written the new file and is about to put it in place.
DIES_IN_SAVING = """
import os, pathlib
from leveleditor.cli.main import main
replace = pathlib.Path.replace
pathlib.Path.replace = lambda old, new: os.kill(os.getpid(), 9) if new.name == "yard.json" else replace(old, new)
main()
"""


def recovery_files():
    return sorted(state_folder("recovery").glob("*.recovery"))


def kept_levels():
    return [recover(path, header).level for path in recovery_files() if (header := read_header(path))]


def wait_until_kept(designer):
    wait_until(lambda: saved(designer.document) in map(encoded, kept_levels()))


def leave_orphan(designer):
    """What a kill would leave of the window's work, lock and all. The window goes on with another level."""
    wait_until_kept(designer)
    own = designer.window.recovery.autosave.file.path
    for suffix in (".recovery", ".lock"):
        shutil.copy(own.with_suffix(suffix), own.with_name("orphan" + suffix))
    work = saved(designer.document)
    designer.open(yard())
    wait_until(lambda: not own.exists())
    return work


def recover_in(designer):
    designer.command("Recover Unsaved")
    dialog()
    designer.keys("Return")
    designer.back_in_window()


def test_the_real_editor_is_killed_while_editing_and_again_while_saving_and_the_work_survives(open_window, tmp_path):
    path = tmp_path / "yard.json"
    gate = wall(holes=[Hole(size=(1, 1, 1))], when=["!open"], glow=Glow(), text="Exit")
    save(yard(gate), path)
    first = path.read_bytes()
    with running("-m", "leveleditor", path):
        wait_until(lambda: press("^yard.json", "ctrl+a", "Prior", "Prior") or kept_levels())
        (earlier,) = kept_levels()
        wait_until(lambda: press("^yard.json", "Prior") or kept_levels() != [earlier])
        press("^yard.json", "Prior", "Prior")
    (work,) = kept_levels()
    assert work.objects[0].position[1] > earlier.objects[0].position[1] > 0
    assert replace(next(each for each in work.objects if each.id == gate.id), position=gate.position) == gate

    left = recovery_files()
    with running("-c", DIES_IN_SAVING) as editor:
        wait_until(lambda: press("^Recover Unsaved Work", "Return") or not left[0].exists())
        wait_until(lambda: press("^yard.json", "ctrl+s") or editor.poll() is not None)
        assert editor.returncode == -9
    assert path.read_bytes() == first
    assert len(list(tmp_path.iterdir())) == 2

    designer = open_window()
    recover_in(designer)
    designer.keys("Ctrl+S")
    assert load(path) == work
    assert list(tmp_path.iterdir()) == [path]
    wait_until(lambda: not list(state_folder("recovery").iterdir()))


def test_untitled_work_is_written_even_while_the_window_hangs_and_comes_back(designer, tmp_path):
    designer.open(yard(wall(texture="moss.png"), folder=tmp_path)).keys("Ctrl+A", "Right")
    designer.window.commands["duplicate"].trigger()
    deadline = time.perf_counter() + 60
    while kept_levels() != [designer.document.level]:  # and no event is handled
        assert time.perf_counter() < deadline
        time.sleep(0.01)
    work = leave_orphan(designer)
    recover_in(designer)
    assert (saved(designer.document), designer.document.folder) == (work, tmp_path)
    assert (designer.window.files.path, designer.window.isWindowModified()) == (None, True)


def test_nothing_is_kept_and_nothing_ticks_while_nothing_is_unsaved(designer, path):
    for back in ("Ctrl+Z", "Ctrl+S"):
        designer.keys("Ctrl+A", "Right")
        wait_until_kept(designer)
        assert load(path) != designer.document.level
        designer.keys(back)
        wait_until(lambda: not list(state_folder("recovery").iterdir()))
    recovery = designer.window.recovery
    timers = recovery.autosave.findChildren(QTimer) + recovery.reloader.findChildren(QTimer)
    wait_until(lambda: not any(timer.isActive() for timer in timers))
    designer.keys("Right")
    wait_until_kept(designer)
    designer.answering(designer.saying(Answer.Discard))
    designer.keys("Ctrl+Q")
    assert not list(state_folder("recovery").iterdir())


def test_another_editors_file_and_stray_files_are_neither_offered_nor_touched(designer, open_window):
    designer.keys("Ctrl+A", "Right")
    wait_until_kept(designer)
    folder = state_folder("recovery")
    (folder / "folder.recovery").mkdir()
    os.mkfifo(folder / "pipe.recovery")
    (folder / "link.recovery").symlink_to("nowhere")
    newer = b'{"format": "leveleditor-recovery", "version": 3, "name": "", "folder": ""}\n'
    for number, data in enumerate([b"", b"\xff\0" * 99, b"[1]", b"7", b"[" * 99_999, newer, saved(designer.document)]):
        (folder / f"{number}.recovery").write_bytes(data)
    before, other = set(folder.iterdir()), open_window()
    other.command("Recover Unsaved")
    assert "no unsaved work" in other.window.status.hint.text()
    assert set(folder.iterdir()) == before


def test_work_that_is_put_off_is_offered_again_and_only_discarded_when_confirmed(designer):
    designer.keys("Ctrl+A", "Right")
    leave_orphan(designer)
    designer.command("Recover Unsaved")
    dialog()
    assert not designer.window.recovery.offer_recovery()  # as another editor would not be offered it meanwhile
    designer.keys("Esc")
    designer.back_in_window()
    designer.command("Recover Unsaved")
    offer = dialog()
    for answer, left in ((Answer.Cancel, 1), (Answer.Discard, 0)):
        QTimer.singleShot(0, lambda answer=answer: designer.answering(designer.saying(answer)))
        offer.discard_button.click()
        assert len(recovery_files()) == left


def test_recovered_work_does_not_overwrite_what_came_to_its_file_meanwhile(designer, path):
    designer.keys("Ctrl+A", "Right")
    work = leave_orphan(designer)
    save(yard(name="theirs"), path)
    recover_in(designer)
    assert "changed by another program" in designer.alert("disk").text
    designer.answering(designer.saying(Answer.Cancel))
    designer.keys("Ctrl+S")
    assert (saved(designer.document), load(path).name) == (work, "theirs")


def test_a_failing_autosave_is_shown_until_it_works_again(designer, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    designer.keys("Ctrl+A", "Right")
    work = leave_orphan(designer)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        recover_in(designer)
        assert "No space left" in designer.alert("autosave").text
        assert list(map(encoded, kept_levels())) == [work]
        designer.keys("Ctrl+A", "Right")
    wait_until(lambda: not designer.window.alerts.isVisible())
    assert kept_levels() == [designer.document.level]
