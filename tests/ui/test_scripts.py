"""Importing, the game's own numbers, and Update Script, in the window."""

import pytest
from PIL import ImageOps
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from leveleditor import load
from leveleditor.editing.edit import Edit
from leveleditor.model.shapes import Sphere
from leveleditor.ui.widgets.number_editor import fitted
from tests.formats.grids.test_bitmaps import picture
from tests.formats.script.games import with_rows
from tests.levels import wall, yard
from tests.ui.designer import dialog, pixels_of, settle, wait_until

GAME = "// mine\nvar map = [\n  [0, 100, 0, 90, 0, 0, 2000, 2000, 'gray'],\n  %s,\n  %s\n];\n"
FIRST_WALL = "o0000002"


@pytest.fixture
def script(designer, tmp_path):
    path = tmp_path / "game.js"
    path.write_text(with_rows(GAME % ("ROW(1)", "ROW(5)")))
    designer.window.files.open(path)
    designer.document.select([FIRST_WALL])
    settle()
    return path


def holds(script, *rows):
    return script.read_text() == with_rows(GAME % rows)


def ok_button(box):
    return box.buttons.button(QDialogButtonBox.StandardButton.Ok)


def import_dialog(designer, path):
    designer.answering(designer.naming(path))
    designer.keys("Ctrl+Shift+O")
    wait_until(lambda: hasattr(QApplication.activeModalWidget(), "picture"))
    box = dialog()
    wait_until(box.note.text)
    return box


def test_the_import_dialog_previews_levels_roles_and_switches(designer, tmp_path):
    path = tmp_path / "levels.js"
    path.write_text(
        with_rows("mapArray = [[ROW(1)], [ROW(2), [0, 0, 300, 0, 0, 0, 100, 400, 'red']]]; ghosts = [ROW(4)]")
    )
    box = import_dialog(designer, path)
    assert box.note.text().endswith("solid 1")
    designer.choose(box.form.editor("options.level"), "1")
    designer.choose(box.form.editor("array ghosts"), "Hazard")
    wait_until(lambda: box.note.text().endswith("solid 2, hazard 1"))
    before = pixels_of(box.picture.grab().toImage())
    for switch in ("options.swap_size", "negate z"):
        designer.click_on(box.form.editor(switch), QPoint(6, 8))
    wait_until(lambda: box.picture.document.objects["o0000002"].position == (0, 0, -3))
    assert (pixels_of(box.picture.grab().toImage()) != before).any()
    designer.click_on(ok_button(box))
    wait_until(lambda: designer.window.files.name == "levels.js")
    assert designer["o0000002"].size == (4, 1) and designer["o0000003"].role == "hazard"

    designer.back_in_window()
    designer.command("Import Again")
    box = dialog()
    assert box.form.editor("options.swap_size").isChecked()
    for name in ("mapArray[1]", "ghosts"):
        designer.choose(box.form.editor(f"array {name}"), "Leave out")
    assert not ok_button(box).isEnabled()


def test_a_grids_ends_are_placed_by_clicking_its_preview(designer, tmp_path):
    path = tmp_path / "maze.txt"
    path.write_text("#####\n#S..#\n###.#\n#G..#\n#####\n")
    box = import_dialog(designer, path)

    def click(col, row):
        designer.click_on(
            box.picture, QPoint(*box.picture.view.project([col * 2 + 1, 0, row * 2 + 1]).astype(int).tolist())
        )

    before = box.picture.geometry()
    click(0, 0)
    wait_until(lambda: not ok_button(box).isEnabled())
    assert box.picture.geometry() == before
    click(3, 2)
    designer.choose(box.form.editor("click"), "The finish")
    click(2, 1)
    designer.fill(box.form.editor("options.cell"), "4", "Tab")
    wait_until(ok_button(box).isEnabled)
    designer.click_on(ok_button(box))
    wait_until(lambda: designer.window.files.name == "maze.txt")
    assert [item.position[::2] for item in designer.document.with_role("start")] == [(14, 10)]
    assert [item.position[::2] for item in designer.document.with_role("finish")] == [(10, 6)]


def test_a_grids_layer_and_walls_are_chosen_beside_its_source(designer, tmp_path):
    path = tmp_path / "game.py"
    path.write_text(
        "a = [[1,1,1,1,1,1],[1,0,1,0,0,1],[1,0,0,0,0,1],[1,1,1,1,1,1]]\nprint(a)\n"
        "b = [[1,1,1,1,1],[1,0,2,2,1],[1,0,0,0,1],[1,1,1,1,1]]"
    )
    box = import_dialog(designer, path)
    assert box.source.textCursor().selectedText().startswith("a = ")
    designer.choose(box.form.editor("options.layer"), "line 3")
    wait_until(lambda: box.source.textCursor().selectedText().startswith("b = "))
    designer.choose(box.form.editor("click"), "What is wall")
    designer.click_on(box.picture, QPoint(*box.picture.view.project([5, 0, 3]).astype(int).tolist()))
    assert (box.options.layer, box.options.wall) == ("2", ("1",))
    designer.click_on(ok_button(box))
    wait_until(lambda: designer.window.files.name == "game.py")
    assert sum(item.shape == "box" for item in designer.document.objects.values()) == 4


def test_a_click_on_a_picture_makes_its_colour_the_wall(designer, tmp_path):
    ImageOps.colorize(picture(wall=6), "gold", "black").save(path := tmp_path / "maze.png")
    box = import_dialog(designer, path)
    assert "light was read as wall" in box.warnings.toPlainText()
    designer.click_on(box.source, box.source.area.topLeft() + QPoint(3, 3))
    wait_until(lambda: "light was read" not in box.warnings.toPlainText())
    assert box.options.wall == ("#ffd700",) and "read as 19×13 cells" in box.warnings.toPlainText()


def test_the_games_numbers_are_edited_and_copied(designer, script):
    assert designer.field("game.0").text() == "100"
    for place, text in ((1, "-50"), (4, "90"), (3, "90"), (7, "350")):
        designer.fill(designer.field(f"game.{place}"), text)
    assert (designer[FIRST_WALL].position, designer[FIRST_WALL].size) == ((1, 0.5, 0), (2, 3.5))
    designer.keys("Ctrl+Alt+C")
    assert QGuiApplication.clipboard().text() == '[100, -50, 0, 90, 90, 0, 200, 350, "pink"],\n'
    designer.open(yard(wall()))
    designer.document.select(designer.document.objects)
    assert not designer.field("game.0").isVisible()


def test_save_offers_the_update_and_an_undo_can_be_written_too(designer, script):
    def agree(box):
        assert box.heading.text() == "game.js: 1 row changed" and "+  [700, 0, 0," in box.lines.toPlainText()
        assert holds(script, "ROW(1)", "ROW(5)")
        designer.click_on(box.always, QPoint(6, 8))
        designer.keys("Return")

    designer.fill(designer.field("rules.lives", "level"), "5")
    designer.fill(designer.field("position.0"), "7")
    designer.fill(designer.field("rules.lives", "level"), "3")
    designer.answering(agree)
    designer.keys("Ctrl+S")
    assert holds(script, "ROW(7)", "ROW(5)") and not designer.window.isWindowModified()
    designer.back_in_window()
    designer.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+S")
    assert holds(script, "ROW(1)", "ROW(5)")


def test_edits_made_elsewhere_are_merged_and_a_conflict_is_shown(designer, script):
    designer.fill(designer.field("position.0"), "7")
    script.write_text(with_rows(GAME % ("ROW(2)", "ROW(5)")))
    said = []
    designer.answering(lambda box: (said.append((box.remarks.toPlainText(), ok_button(box).isEnabled())), box.reject()))
    designer.keys("Ctrl+S")
    assert said[0][0].startswith("game.js:4: the position") and not said[0][1]
    designer.back_in_window()
    script.write_text(with_rows(GAME % ("ROW(1)", "ROW(6)")))
    designer.answering(lambda _: designer.keys("Return"))
    designer.keys("Ctrl+S")
    assert holds(script, "ROW(7)", "ROW(6)") and designer["o0000003"].position == (6, 0, 0)


def test_what_rows_cannot_hold_is_saved_in_a_level_that_still_updates_its_script(designer, script, tmp_path):
    def decline(box):
        assert "sphere" in box.remarks.toPlainText()
        designer.click_on(box.other)

    (tmp_path / "levels").mkdir()
    saved = tmp_path / "levels/game.json"
    designer.document.apply(Edit([Sphere(id="ball", radius=1)]), "Add")
    designer.answering(decline, designer.naming(saved))
    designer.keys("Ctrl+S")
    assert load(saved).objects[0].id == "ball"
    for x in (7, 8):  # never saved in between
        designer.back_in_window()
        designer.document.history.mark_saved()
        designer.window.files.open(saved)
        designer.document.select([FIRST_WALL])
        designer.fill(designer.field("position.0"), str(x))
        designer.answering(lambda _: designer.keys("Return"))
        designer.keys("Ctrl+Shift+U")
        assert holds(script, f"ROW({x})", "ROW(5)") and designer.window.isWindowModified()


def test_problems_are_ignored_from_the_inspector(designer):
    designer.open(yard(wall(id="a", ignore=("trap",)), wall(id="b")))
    designer.document.select("ab")
    designer.click_on(designer.field("ignore"))
    menu = dialog()
    menu.setActiveAction(next(entry for entry in menu.actions() if entry.text() == "flicker"))
    designer.keys("Return")
    assert (designer["a"].ignore, designer["b"].ignore) == (("trap", "flicker"), ("flicker",))


def test_a_long_number_gives_up_decimals_and_never_its_whole_part(designer):
    designer.open(yard(wall(id="a", x=-12345.678912)))
    designer.document.select("a")
    editor = designer.field("position.0")
    assert editor.is_cramped and editor.text() == "-12345.678912"
    shown = [fitted(editor.text(), editor.font(), width)[0] for width in range(10, 200, 5)]
    assert shown[0] == "-12345…" and shown[-1] == editor.text()
    assert all(editor.text().startswith(text.removesuffix("…")) for text in shown)
