import json
import os

import pytest

from leveleditor.editing.snapping import Snap
from leveleditor.formats.disk import config_folder
from leveleditor.ui.preferences import Preferences


@pytest.fixture
def file():
    return config_folder() / "preferences.json"


def writing(data):
    return lambda file: file.write_bytes(data)


def file_for_folder(file):
    file.parent.rmdir()
    file.parent.touch()


@pytest.mark.parametrize(
    "damage",
    [
        *map(writing, [b"", b'{"theme": "li', b"\xff\xfe\0", b"[]", b"null", b"[" * 99_999, b"9" * 9999]),
        writing(b'{"a": %s%s}' % (b"[" * 1200, b"]" * 1200)),
        os.mkdir,
        os.mkfifo,
        lambda file: file.symlink_to(file),
        file_for_folder,
    ],
)
def test_a_damaged_file_gives_the_defaults_and_choices_still_hold(file, damage):
    damage(file)
    preferences = Preferences()
    assert preferences.get("theme", "dark") == "dark"
    preferences.set("theme", "light")
    preferences.set("plan", True)
    assert (preferences.get("theme", "dark"), preferences.get("plan", False)) == ("light", True)


@pytest.mark.parametrize("grid", [0, -1, 1e-300, 1e300, 10**400, float("nan"), True, "2", None, [2]])
def test_a_bad_value_gives_its_default_and_spares_the_others(file, grid):
    file.write_text(json.dumps({"snap": {"grid": grid, "angle": 5, "to_grid": 0, "other": 1}}))
    assert Preferences().get_record("snap", Snap()) == Snap(angle=5.0)


def test_a_damaged_layout_never_reaches_qt(file):
    Preferences().set_states("layout", {"window": b"whole", "docks": b"a state of many bytes"})
    saved = json.loads(file.read_text())
    saved["layout"] |= {"docks": saved["layout"]["docks"].replace("S", "T").replace("L", "M"), "views": 7, "x": "é"}
    file.write_text(json.dumps(saved))
    assert Preferences().get_states("layout") == {"window": b"whole"}


def test_the_window_opens_and_works_with_rubbish_inside_every_value(file, open_window):
    rubbish = [None, 7, "\0", "\ud800", "x" * 5000 + "/a.json", [], {"a": []}]
    inside = dict(zip(["save", "undo", "open", "grid", "window", "docks", "views"], rubbish, strict=True))
    names = ["layout", "shortcuts", "snap", "display", "exports"]
    file.write_text(json.dumps({"theme": "pink", "recent": rubbish, "plan": 3, **dict.fromkeys(names, inside)}))
    designer = open_window()
    designer.window.commands.menus["File/Open Recent"].aboutToShow.emit()
    assert designer.window.files.folder().is_dir()
    designer.keys("Ctrl+A", "Right", "Ctrl+Z")
    assert (len(designer.document.history.steps), designer.steps) == (1, [])
