from PySide6.QtWidgets import QApplication, QLabel

from leveleditor.ui.help.key_sheet import in_columns, sections
from leveleditor.ui.help.shortcuts import ShortcutEditor
from leveleditor.ui.play.settings import Binding, PlaySettings, save_settings
from tests.ui.designer import dialog, wait_until


def text_of(sheet):
    return "".join(table.text() for table in sheet.page.findChildren(QLabel) if table.isVisible())


def test_the_sheet_lists_every_command_that_has_keys(designer):
    commands = designer.window.commands
    lines = dict(line for part in sections(commands).values() for line in part)
    for name, record in commands.records.items():
        assert ((record.family or record.plain_title) in lines) == bool(record.keys), name
    assert (lines["Redo"], lines["Next Problem"], lines["Storey Up"]) == ("Ctrl+Shift+Z", "Period", "Ctrl+↑")
    assert lines["Fine nudge"] == "Shift+← → ↑ ↓ PgUp PgDn"


def test_columns_are_even_and_keep_the_order():
    parts = {name: [("", "")] * count for name, count in zip("abcde", (20, 3, 4, 9, 18), strict=True)}
    assert [list(column) for column in in_columns(parts, 3)] == [["a"], ["b", "c", "d"], ["e"]]


def test_f1_shows_the_users_keys_and_leads_to_the_shortcut_editor(designer):
    save_settings(PlaySettings().bound("jump", Binding("<", "<")))
    designer.keys("F1")
    sheet = dialog()
    assert "&lt;" in text_of(sheet)
    assert "Ctrl+Shift+J" not in text_of(sheet)
    assert not sheet.page.horizontalScrollBar().isVisible()
    designer.click_on(sheet.change)
    editor = dialog().tabs.currentWidget()
    assert isinstance(editor, ShortcutEditor)
    editor.list.setCurrentItem(editor.items["tool_sphere"])
    designer.click_on(editor.keys)
    designer.keys("Ctrl+Shift+J")
    editor.window().accept()
    wait_until(lambda: dialog() is sheet and "Ctrl+Shift+J" in text_of(sheet))
    designer.keys("F1")
    assert QApplication.activeModalWidget() is None
