import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from leveleditor import Box, Level, load, save
from tests.levels import count_near, saved, wall, yard
from tests.ui.designer import NONE, Button, dialog, wait_until

Answer = QMessageBox.StandardButton


@pytest.fixture
def path(designer, tmp_path):
    save(yard(wall()), tmp_path / "yard & [*].json")
    designer.window.files.open(tmp_path / "yard & [*].json")
    return tmp_path / "yard & [*].json"


def test_the_title_has_the_name_and_a_mark_until_saved(designer, path):
    designer.keys("Ctrl+A", "Right")
    assert designer.window.windowHandle().title() == "yard & [*].json* – leveleditor"
    designer.keys("Ctrl+S")
    assert designer.window.windowHandle().title() == "yard & [*].json – leveleditor"
    assert path.read_bytes() == saved(designer.document)


@pytest.mark.parametrize(
    ("answer", "stays", "written"),
    [(Answer.Cancel, True, False), (Answer.Discard, False, False), (Answer.Save, False, True)],
)
def test_changes_are_never_dropped_unasked(designer, path, answer, stays, written):
    designer.keys("Ctrl+A", "Right")
    edited = saved(designer.document)
    designer.answering(designer.saying(answer))
    designer.keys("Ctrl+N")
    assert (saved(designer.document) == edited, path.read_bytes() == edited) == (stays, written)


def test_closing_can_be_cancelled(designer, path):
    designer.keys("Ctrl+A", "Right")
    designer.answering(designer.saying(Answer.Cancel))
    designer.keys("Ctrl+Q")
    assert designer.window.isVisible()


def test_a_file_changed_by_another_program_is_not_replaced_unasked(designer, path):
    designer.keys("Ctrl+A", "Right")
    path.write_text("theirs")
    designer.answering(designer.saying(Answer.Cancel))
    designer.keys("Ctrl+S")
    assert path.read_text() == "theirs"


def test_a_bad_file_is_explained_and_the_open_level_stays(designer, path, tmp_path):
    designer.keys("Ctrl+A", "Right")
    before = saved(designer.document)
    (tmp_path / "bad.json").write_text('{"format": "leveleditor", "version": 1,\n"objects": [{"shape": "<b>box"}]}')
    designer.answering(designer.naming(tmp_path / "bad.json"))
    designer.keys("Ctrl+O")
    box = dialog()
    assert 'bad.json:2: object 1: unknown shape "<b>box"' in box.text()
    assert box.textFormat() == Qt.TextFormat.PlainText
    assert saved(designer.document) == before
    assert designer.steps


def test_a_failed_save_is_explained_and_leaves_the_mark(designer, path, tmp_path):
    designer.keys("Ctrl+A", "Right")
    designer.window.files.path = tmp_path / "gone" / "level.json"
    designer.keys("Ctrl+S")
    assert "folder does not exist" in dialog().text()
    assert designer.window.isWindowModified()


def test_a_dropped_script_opens_and_shows_its_warnings(designer, tmp_path):
    script = tmp_path / "map.js"
    script.write_text('var map = [[0, 100, 0, 90, 0, 0, 900, 900, "red"],\n[0, 0, 0, 0, 0, 0, 0, 200, "pink"]];')
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(script))])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPoint(600, 400), Qt.DropAction.CopyAction, data, Button.LeftButton, NONE)
        QApplication.sendEvent(designer.window.windowHandle(), event)
    wait_until(lambda: designer.window.files.name == "map.js", 10)
    assert count_near(designer.picture(), "#ff0000") > 50_000
    assert designer.alert("warnings").isVisible()
    assert designer.window.alerts.warnings[0].startswith("map.js:2:")


def test_warnings_are_hidden_during_play(designer, tmp_path):
    script = tmp_path / "map.js"
    script.write_text('var map = [[0, 100, 0, 90, 0, 0, 900, 900, "red"],\n[0, 0, 0, 0, 0, 0, 0, 200, "pink"]];')
    designer.answering(designer.naming(script))
    designer.keys("Ctrl+O")
    strip = designer.alert("warnings")
    designer.play()
    assert not designer.window.alerts.isVisible()
    designer.keys("F5")
    wait_until(lambda: not designer.window.play.is_active)
    assert strip.isVisible()


def test_recent_files_are_remembered_in_the_menu(designer, path, open_window):
    other = open_window()
    menu = other.window.commands.menus["File/Open Recent"]
    menu.popup(QPoint(100, 100))
    other.click_on(dialog(), menu.actionGeometry(menu.actions()[0]).center())
    assert other.window.files.path == path


def test_save_as_keeps_texture_paths_right(designer, tmp_path):
    Image.new("RGB", (8, 8), "#00ff00").save(tmp_path / "moss.png")
    (tmp_path / "elsewhere").mkdir()
    designer.open(yard(wall(texture="moss.png"), folder=tmp_path))
    designer.answering(designer.naming(tmp_path / "elsewhere" / "copy"))
    designer.keys("Ctrl+Shift+S")
    assert load(tmp_path / "elsewhere" / "copy.json").objects[-1].texture == "../moss.png"
    assert count_near(designer.picture(), "#00ed00") > 500


def test_half_typed_text_counts_as_a_change_on_closing(designer, path):
    designer.click((1, 2, 0))
    designer.click_on(designer.field("name"))
    designer.type("Gate")
    designer.answering(designer.saying(Answer.Save))
    designer.window.close()
    assert '"name": "Gate"' in path.read_text()


def test_missing_images_are_named_on_opening(designer):
    designer.open(yard(wall(texture="art/gone.png")))
    assert "art/gone.png" in designer.window.status.hint.text()


@pytest.mark.parametrize("answer", [Answer.Open, Answer.Cancel])
def test_the_valid_part_of_a_damaged_level_is_offered_as_an_untitled_one(designer, path, tmp_path, answer):
    damaged = path.read_bytes().replace(b'"size": [4, 2.5]', b'"size": [4, -1]')
    (tmp_path / "damaged.json").write_bytes(damaged)
    texts = []
    designer.answering(
        designer.naming(tmp_path / "damaged.json"), lambda box: designer.saying(answer)(texts.append(box.text()) or box)
    )
    designer.keys("Ctrl+O")
    assert 'damaged.json:7: object "wall"' in texts[0]
    files = designer.window.files
    state = files.name, files.path, designer.window.isWindowModified(), "wall" in designer.document.objects
    assert state == (("Untitled", None, True, False) if answer == Answer.Open else (path.name, path, False, True))
    assert (tmp_path / "damaged.json").read_bytes() == damaged


def test_a_level_opens_with_the_first_tool_and_its_own_thickness(designer):
    designer.tool("room")
    designer.open(yard(Box(position=(0, 1.25, 0), size=(6, 2.5, 0.3))))
    options = designer.window.workspace.options
    assert (designer.window.interaction.tool_name, options.wall_thickness, options.floor_thickness) == ("move", 0.3, 0)
    designer.open(Level())
    assert designer.window.workspace.options.wall_thickness == 0
