import os
import shutil
import subprocess
import tempfile

import pytest

from leveleditor.play import cache, warmup


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("LEVELEDITOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / "cache"


def test_a_change_to_any_kernel_source_changes_the_key_and_a_move_does_not(tmp_path):
    sources = shutil.copytree(cache.SOURCES, tmp_path / "kernels")
    keys = {cache.key_of(sources), cache.key_of(cache.SOURCES)}
    files = list(sources.glob("*.py"))
    for path in files:
        path.write_bytes(path.read_bytes() + b"\n")
        keys.add(cache.key_of(sources))
    assert len(keys) == 1 + len(files)


def test_the_kernels_read_nothing_from_outside_their_folder():
    lines = [line for path in cache.SOURCES.glob("*.py") for line in path.read_text().splitlines()]
    imports = {line for line in lines if line.startswith(("from leveleditor", "import leveleditor"))}
    assert {line for line in imports if ".play.kernels." not in line} == {"from leveleditor.play import cache"}


def test_a_folder_that_cannot_be_made_gives_way_to_a_temporary_one(root):
    assert cache.prepared_folder().parent == root
    shutil.rmtree(root)
    root.write_text("a file in the way")
    assert cache.prepared_folder().parent.parent == root.parent


def test_only_old_folders_of_kernels_are_pruned(root):
    old = [root / f"kernels-{age:016x}" for age in range(1, 11)]
    for age, path in enumerate([*old, root / "other"], 1):
        path.mkdir(parents=True)
        os.utime(path, (1e9 - age, 1e9 - age))
    cache.mark_complete()
    assert set(root.iterdir()) == {cache.prepared_folder(), *old[:7], root / "other"}


def test_two_commands_at_once_mend_a_damaged_cache_which_then_serves(tmp_path, monkeypatch):
    warmup.load_kernels()
    ours = cache.prepared_folder()
    monkeypatch.setenv("LEVELEDITOR_CACHE", str(tmp_path))
    assert not warmup.is_compiled()
    folder = shutil.copytree(ours, cache.prepared_folder(), dirs_exist_ok=True)
    for path in folder.glob("*.nb[ic]"):
        path.write_bytes(path.read_bytes()[:100])

    commands = [subprocess.Popen(warmup.COMPILE_COMMAND, cwd=tmp_path) for _ in range(2)]
    assert [command.wait() for command in commands] == [0, 0]
    assert warmup.is_compiled()
    stamps = {path: path.stat().st_mtime_ns for path in folder.glob("*.nb[ic]")}
    subprocess.run(warmup.COMPILE_COMMAND, check=True)
    assert {path: path.stat().st_mtime_ns for path in folder.glob("*.nb[ic]")} == stamps
