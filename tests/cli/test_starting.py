"""Starting the editor on a machine that lacks something, or with a bad file."""

import os
import subprocess
import sys

import pytest

from leveleditor import LevelError
from leveleditor.ui.libraries import LIBRARIES
from leveleditor.ui.requirements import window_libraries
from tests.processes import is_shown, press, running
from tests.ui.designer import wait_until


def start(*arguments, **environment):
    return subprocess.run(
        [sys.executable, "-m", "leveleditor", *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


@pytest.mark.parametrize(
    ("environment", "missing"),
    [
        ({"DISPLAY": ""}, "no display"),
        ({"QT_QPA_PLATFORM": "absent"}, "cannot open a window"),
        ({"MESA_GL_VERSION_OVERRIDE": "2.1"}, "needs OpenGL 3.3"),
    ],
)
def test_it_says_what_is_missing_and_what_still_works(environment, missing):
    done = start(**environment)
    assert done.returncode == 2
    assert missing in done.stderr
    assert "still work: check" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_failed_import_is_blamed_on_system_libraries_only_if_some_are_missing(monkeypatch):
    with pytest.raises(ImportError, match="our own"), window_libraries():
        raise ImportError("our own")
    monkeypatch.setitem(LIBRARIES, "libabsent.so.1", "libabsent1")
    with pytest.raises(LevelError, match=r"run: sudo apt-get install libabsent1\n"), window_libraries():
        raise ImportError("libabsent.so.1: cannot open shared object file")


def test_a_file_with_no_valid_part_opens_no_window(tmp_path):
    (tmp_path / "bad.json").write_text('{"format": "leveleditor", "version": 99, "objects": []}')
    done = start(tmp_path / "bad.json")
    assert done.returncode == 2
    assert "bad.json:1: " in done.stderr


def test_a_damaged_file_is_explained_and_its_valid_part_offered(tmp_path):
    text = '{"format": "leveleditor", "version": 1, "objects": [{"shape": "marker"},\n{"shape": "box"}]}'
    (tmp_path / "bad.json").write_text(text)
    with running("-m", "leveleditor", tmp_path / "bad.json", stderr=subprocess.PIPE, text=True) as editor:
        wait_until(lambda: press("^leveleditor$", "Return") or is_shown(r"^Untitled\*"))
        editor.kill()
        assert "bad.json:2: " in editor.stderr.read()
