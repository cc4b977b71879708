import json
import os
import re
from collections import Counter, defaultdict
from pathlib import Path

from PySide6.QtCore import QProcess, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from leveleditor import load
from leveleditor.locations import SAMPLE_LEVELS
from leveleditor.ui.widgets import theme
from scripts.make_key_list import key_list
from tests.levels import saved
from tests.ui.designer import pixels_of, settle

ROOT = Path(__file__).parents[2]


def test_every_command_has_a_menu_entry_a_tooltip_and_keys_of_its_own(designer):
    commands = designer.window.commands
    in_menus = {action for menu in commands.menus.values() for action in menu.actions()}
    for name, record in commands.records.items():
        assert commands[name] in in_menus
        assert record.tip
        assert len(commands[name].shortcuts()) == len(record.keys.split())
    assert max(Counter(record.title for record in commands.records.values()).values()) == 1


def test_no_two_commands_share_keys_and_no_two_menus_a_letter(designer):
    commands, owners = designer.window.commands, defaultdict(list)
    for action in commands.records.values():
        for keys in action.keys.split():
            owners[QKeySequence(keys).toString()].append(action.name)
    for menu in {path.partition("/")[0] for path in commands.menus}:
        owners[f"Alt+{menu[0]}"].append(menu)
    assert "" not in owners
    assert {keys: names for keys, names in owners.items() if len(names) > 1} == {}


def test_no_menu_is_too_long(designer):
    for path, menu in designer.window.commands.menus.items():
        assert sum(not action.isSeparator() for action in menu.actions()) <= 22, path
        assert menu.sizeHint().height() < 700, path


def test_the_manuals_key_list_is_the_windows(designer):
    assert (ROOT / "docs" / "keys.md").read_text(encoding="utf-8") == key_list(designer.window.commands)


def test_the_menu_entries_that_the_manual_names_exist(designer):
    commands = designer.window.commands
    known = {*commands.menus, *(f"{record.menu}/{record.plain_title}" for record in commands.records.values())}
    # A menu that holds no commands is filled when it opens, such as the list of samples.
    lists = {path for path in commands.menus if not any(entry.startswith(f"{path}/") for entry in known)}
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for path in (bold for bold in re.findall(r"\*\*([^*]+)\*\*", page.read_text(encoding="utf-8")) if "›" in bold):
            named = "/".join(" ".join(path.replace("…", "").split()).split(" › "))
            assert named in known or named.rpartition("/")[0] in lists, f"{page.name}: {path}"


def test_every_command_runs_and_whatever_it_changes_can_be_undone(own_window, designer, monkeypatch):
    monkeypatch.setattr(QProcess, "startDetached", lambda *_: None)
    designer.open(load(SAMPLE_LEVELS / "gallery.json"))
    window, before = designer.window, saved(designer.document)
    for name, record in window.commands.records.items():
        if not record.menu.startswith("File"):
            designer.document.select(list(designer.document.objects)[::3])
            if name in ("pack", "share"):  # Each waits for its dialog.
                designer.answering(lambda box: box.reject())
            window.commands[name].trigger()
            settle()
            if record.checked and record.menu.startswith(("View", "Play")):  # each switch draws in its own way
                designer.draw_one_frame()
            while front := QApplication.activePopupWidget() or QApplication.activeModalWidget():
                front.close()
            window.play.leave()
            designer.document.go_to(0)
            assert saved(designer.document) == before, name


def test_the_shortcut_editor_refuses_a_conflict_and_remembers_a_change(designer, open_window):
    editor = designer.preferences("Keys").keys
    designer.click_on(editor.search)
    designer.type("eyedropper")
    designer.click_on(editor.list.viewport(), editor.list.visualItemRect(editor.items["tool_eyedropper"]).center())
    designer.click_on(editor.keys)
    designer.keys("Ctrl+S")
    assert 'taken by "Save"' in editor.note.text()
    designer.click_on(editor.keys)
    designer.keys("Ctrl+Alt+J")
    editor.window().accept()
    other = open_window()
    other.keys("I")
    assert other.window.interaction.tool_name == "move"
    other.keys("Ctrl+Alt+J")
    assert other.window.interaction.tool_name == "eyedropper"


def test_layout_theme_and_switches_are_remembered(designer, open_window):
    window = designer.window
    window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, window.docks["history"])
    designer.keys("F3", "V", "]")
    designer.command("colours")
    box = designer.preferences()
    designer.choose(box.general.editor("Theme"), "Light")
    box.accept()
    window.close()
    again = open_window().window
    assert again.dockWidgetArea(again.docks["history"]) == Qt.DockWidgetArea.BottomDockWidgetArea
    assert again.docks["colors"].isHidden()
    assert again.views.shows_plan
    assert (again.views.editing.display.volumes, again.workspace.options.snap.grid) == (True, 2)
    assert pixels_of(again.menuBar().grab().toImage()).mean() > 200


def test_damaged_preferences_give_the_defaults(open_window):
    junk = {
        "theme": 3,
        "snap": {"grid": 0, "angle": "x", "to_grid": 7},
        "display": [],
        "shortcuts": {"save": 1, "undo": "Ctrl+O"},
        "recent": [1],
        "layout": {"docks": "?"},
    }
    (Path(os.environ["LEVELEDITOR_CONFIG"]) / "preferences.json").write_text(json.dumps(junk))
    window = open_window().window
    assert (window.workspace.options.snap.grid, theme.current(), window.files.recent) == (1, theme.THEMES["dark"], [])
    assert window.commands["save"].shortcut().toString() == "Ctrl+S"
    assert not window.commands["open"].shortcuts()
