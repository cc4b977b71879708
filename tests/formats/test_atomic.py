import errno
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from leveleditor import Level, LevelError, load, save
from leveleditor.formats import atomic
from leveleditor.formats.atomic import remove_leftovers, write_atomically
from leveleditor.model.progress import Cancelled, Progress


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(atomic, "time", SimpleNamespace(sleep=lambda seconds: None))


@pytest.fixture
def path(tmp_path):
    save(Level(name="old"), tmp_path / "level.json")
    return tmp_path / "level.json"


def failing(code):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS, errno.EIO])
@pytest.mark.parametrize(("owner", "call"), [(Path, "open"), (Path, "chmod"), (os, "fsync"), (Path, "replace")])
def test_each_failure_leaves_the_old_file_whole_and_no_other(path, monkeypatch, owner, call, code):
    with monkeypatch.context() as patch:
        patch.setattr(owner, call, failing(code))
        with pytest.raises(LevelError, match=f"level.json: cannot write it: {os.strerror(code)}"):
            write_atomically(path, b"new")
    assert load(path).name == "old"
    assert list(path.parent.iterdir()) == [path]


def saving(path, first):
    code = f"import os, pathlib, resource, leveleditor as le; {first}; le.save(le.Level(name='n' * 999), {str(path)!r})"
    return subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True, check=False)


def test_a_write_that_the_system_cuts_short_leaves_the_old_file_whole(path):
    done = saving(path, "resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512))")
    assert "LevelError" in done.stderr.splitlines()[-1]
    assert load(path).name == "old"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("call", ["pathlib.Path.chmod", "pathlib.Path.replace"])
def test_a_kill_leaves_the_old_file_whole_and_a_leftover_that_is_known(path, call):
    assert saving(path, f"{call} = lambda *_: os.kill(os.getpid(), 9)").returncode == -9
    assert load(path).name == "old"
    remove_leftovers(path.with_name("other.json"))
    assert len(list(path.parent.iterdir())) == 2
    remove_leftovers(path)
    assert list(path.parent.iterdir()) == [path]


def test_a_disk_without_permissions_is_written_all_the_same(path, monkeypatch):
    monkeypatch.setattr(Path, "chmod", failing(errno.EPERM))
    monkeypatch.setattr(os, "chown", failing(errno.EPERM))
    write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_read_only_file_is_refused_even_to_root(path):
    path.chmod(0o444)
    with pytest.raises(LevelError, match="read-only"):
        write_atomically(path, b"new")
    assert load(path).name == "old"


@pytest.mark.parametrize("name", ["loop", "x" * 300, "a\0b", "", "level.json/inner"])
def test_a_path_that_can_hold_no_file_is_explained(path, name):
    (path.parent / "loop").symlink_to("loop")
    with pytest.raises(LevelError, match="cannot write it"):
        write_atomically(path.parent / name, b"new")


def test_cancelled_work_writes_nothing_and_written_work_cannot_be_cancelled(path):
    early, late = Progress(), Progress()
    assert early.cancel()
    with pytest.raises(Cancelled):
        early.run(lambda: write_atomically(path, b"new"))
    assert load(path).name == "old"
    late.run(lambda: write_atomically(path, b"new"))
    assert not late.cancel()


@pytest.mark.parametrize("refusals", [3, 1000])
def test_a_file_that_another_program_holds_is_waited_for_and_then_named(path, monkeypatch, refusals):
    tries = [failing(errno.EACCES)] * refusals + [Path.replace]
    monkeypatch.setattr(Path, "replace", lambda *paths: tries.pop(0)(*paths))
    if refusals == 3:
        save(Level(name="new"), path)
    else:
        with pytest.raises(LevelError, match="another program has it open") as refused:
            save(Level(name="new"), path)
        assert "folder" not in str(refused.value).removeprefix(str(path))
    assert load(path).name == ("new" if refusals == 3 else "old")
