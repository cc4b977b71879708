import json
import threading

import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QMessageBox

from leveleditor import Box, load, save
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.formats.exports import glb
from leveleditor.formats.schemas import baked_schema
from leveleditor.model import presets
from leveleditor.ui.exporting.targets import remembered_targets
from leveleditor.ui.outliner.layers import EXPORT
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.widgets.basics import reveal
from tests.formats.exports.reading import Glb, routes_in, with_image
from tests.levels import wall, yard
from tests.ui.designer import settle, wait_until

Answer = QMessageBox.StandardButton
SCAFFOLD = Box(id="scaffold", size=(1, 1, 1), layer="notes")


@pytest.fixture
def at_work(designer, tmp_path):
    save(yard(wall(), SCAFFOLD, presets.finish((5, 0, 5))), tmp_path / "yard.json")
    designer.window.files.open(tmp_path / "yard.json")
    settle()
    return designer


def export(designer, name=None, *ticks, then=None, answer=None):
    """Works the dialog: types a name, clicks the named switches, and answers the question if one is expected."""

    def reply(box):
        if name:
            designer.type(name)
        for tick in ticks:
            designer.click_on(box.form.editor(tick), QPoint(8, 8))
        if then:
            then(box)
        if answer:
            designer.answering(lambda question: designer.click_on(question.button(answer)))
        designer.click_on(box.buttons.button(QDialogButtonBox.StandardButton.Ok))
        if answer == Answer.No:
            box.reject()

    designer.answering(reply)
    designer.keys("Ctrl+E")
    designer.back_in_window()


def click_line(designer, checks, text):
    designer.click_on(next(box for box in checks.boxes if box.text() == text), QPoint(8, 8))


def nudge_and_save(designer):
    designer.document.select(["wall"])
    designer.keys("PgUp", "Ctrl+S")


def baked_ids(path):
    return {item["id"] for item in json.loads(path.read_bytes())["objects"]}


def test_enter_alone_exports_a_glb_beside_the_level(at_work, tmp_path):
    at_work.answering(lambda _: at_work.keys("Return"))
    at_work.keys("Ctrl+E")
    assert Glb(tmp_path / "yard.glb").node("wall")["translation"] == [0, 1.25, 0]


def test_the_format_and_the_ending_follow_each_other(at_work, tmp_path):
    def choose(box):
        assert box.value.format == "svg"
        at_work.choose(box.form.editor("format"), "Baked JSON  (.baked.json)")
        assert box.form.editor("path").text().endswith("first.baked.json")

    export(at_work, "build/first.svg", then=choose)
    assert "wall" in baked_ids(tmp_path / "build" / "first.baked.json")


def test_layers_are_left_out_by_the_dialog_and_the_panel_and_it_can_be_undone(at_work, tmp_path):
    export(at_work, "out.baked.json", then=lambda box: click_line(at_work, box.layers, "notes"))
    assert "scaffold" not in baked_ids(tmp_path / "out.baked.json")
    at_work.keys("Ctrl+Z", "Ctrl+Shift+E")
    assert "scaffold" in baked_ids(tmp_path / "out.baked.json")
    reveal(at_work.window.docks["layers"])
    settle()
    tree = at_work.window.layers.tree
    at_work.click_on(tree.viewport(), tree.visualRect(tree.model().index(1, EXPORT)).center())
    at_work.keys("Ctrl+Shift+E", "Ctrl+S")
    assert "scaffold" not in baked_ids(tmp_path / "out.baked.json")
    assert SCAFFOLD in load(tmp_path / "yard.json").objects


def test_images_are_copied_and_the_route_is_drawn(designer, tmp_path):
    save(yard(with_image(wall(), tmp_path), presets.finish((0, 0, -5))), tmp_path / "yard.json")
    designer.window.files.open(tmp_path / "yard.json")
    export(designer, "game/out.baked.json", "copy_textures")
    assert len(list((tmp_path / "game" / "textures").iterdir())) == 1
    export(designer, "plan.svg", "route")
    assert len(routes_in(tmp_path / "plan.svg")) == 1


def test_a_route_that_is_known_is_not_sought_again_and_gives_the_same_plan(own_window, at_work, tmp_path, monkeypatch):
    export(at_work, "sought.svg", "route")
    checker, sought = at_work.window.checker, []
    checker.begin()
    wait_until(lambda: checker.is_decided)
    monkeypatch.setattr(
        "leveleditor.analysis.route.finder.solve", lambda level: sought.append(level) or RouteFinder(level).solve()
    )
    export(at_work, "known.svg")
    assert not sought
    assert len(routes_in(tmp_path / "known.svg")) == 1
    assert (tmp_path / "known.svg").read_bytes() == (tmp_path / "sought.svg").read_bytes()

    export(at_work, "part.svg", then=lambda box: click_line(at_work, box.layers, "notes"))
    wait_until(lambda: checker.is_decided)
    export(at_work, "part.svg")
    assert [SCAFFOLD in level.objects for level in sought] == [False, False]


def test_exports_repeat_on_every_save_also_after_reopening_until_they_are_stopped(at_work, tmp_path):
    def heights():
        in_script = next(item for item in load(tmp_path / "map.js").objects if item.color == wall().color)
        return Glb(tmp_path / "yard.glb").node("wall")["translation"][1], in_script.position[1]

    export(at_work, "yard.glb", "repeats")
    export(at_work, "map.js")
    at_work.window.files.open(tmp_path / "yard.json")
    nudge_and_save(at_work)
    once = at_work["wall"].position[1]
    assert heights() == (once, once) != (1.25, 1.25)
    export(at_work, then=lambda box: click_line(at_work, box.repeated, "yard.glb"))
    nudge_and_save(at_work)
    twice = at_work["wall"].position[1]
    assert heights() == (once, twice)
    at_work.command("Stop Exporting on Save")
    at_work.back_in_window()
    nudge_and_save(at_work)
    assert heights() == (once, twice)


def test_a_repeated_export_spares_a_script_that_was_edited_and_a_copys_original(at_work, tmp_path):
    export(at_work, "map.js", "repeats")
    edited = (tmp_path / "map.js").read_text() + "play();\n"
    (tmp_path / "map.js").write_text(edited)
    nudge_and_save(at_work)
    assert (tmp_path / "map.js").read_text() == edited
    assert "Saved, but not exported" in at_work.window.alerts.warnings[0]
    assert at_work["wall"] in load(tmp_path / "yard.json").objects
    (tmp_path / "map.js").unlink()
    at_work.answering(at_work.naming(tmp_path / "copy.json"))
    at_work.keys("Ctrl+Shift+S")
    assert ((tmp_path / "copy.json").exists(), (tmp_path / "map.js").exists()) == (True, False)


def test_another_file_is_replaced_only_on_yes_and_the_open_one_never(at_work, tmp_path):
    (tmp_path / "art.glb").write_bytes(b"glTF by an artist")
    export(at_work, "art.glb", answer=Answer.No)
    assert (tmp_path / "art.glb").read_bytes() == b"glTF by an artist"
    export(at_work, "art.glb", answer=Answer.Yes)
    assert Glb(tmp_path / "art.glb").node("wall")

    def refused(box):
        at_work.type("yard.json")
        assert not box.buttons.button(QDialogButtonBox.StandardButton.Ok).isEnabled()
        assert "the file that is open" in box.note.text()
        box.reject()

    at_work.answering(refused)
    at_work.keys("Ctrl+E")


def test_a_cancelled_export_writes_nothing(at_work, tmp_path, monkeypatch):
    export(at_work, "yard.glb")
    (tmp_path / "yard.glb").unlink()
    go_on, workers = threading.Event(), []

    def slow(job):
        workers.append(threading.current_thread())
        go_on.wait()
        return b"late"

    def cancel():
        wait_until(lambda: workers and QApplication.activeModalWidget()).reject()
        go_on.set()

    monkeypatch.setattr(glb, "write", slow)
    # Once the window has stopped waiting, and shows the progress.
    QTimer.singleShot(0, cancel)
    at_work.window.commands["export_again"].trigger()
    workers[0].join()
    assert not (tmp_path / "yard.glb").exists()


def test_many_files_go_into_a_folder_past_a_bad_one(at_work, tmp_path):
    (tmp_path / "bad.json").write_text("{")
    at_work.answering(at_work.naming('"bad.json" "yard.json"'), lambda _: at_work.keys("Return"))
    at_work.window.commands["export_many"].trigger()
    assert [path.name for path in (tmp_path / "exports").iterdir()] == ["yard.glb"]
    assert "bad.json" in at_work.window.alerts.warnings[0]


def test_a_schema_is_saved(at_work, tmp_path):
    at_work.answering(at_work.naming(tmp_path / "schema.json"))
    at_work.window.commands["baked_schema"].trigger()
    assert json.loads((tmp_path / "schema.json").read_bytes()) == json.loads(json.dumps(baked_schema()))


@pytest.mark.parametrize("saved", [7, [{"path": 3}], [{"path": "/a.doc", "format": "doc", "repeats": True}]])
def test_damaged_preferences_give_no_exports(tmp_path, saved):
    Preferences().set("exports", {str((tmp_path / "yard.json").resolve()): saved})
    assert remembered_targets(Preferences(), tmp_path / "yard.json") == []


def test_a_level_is_not_offered_the_name_of_the_open_file(at_work, tmp_path):
    def choose_level(box):
        formats = box.form.editor("format")
        formats.setFocus()
        at_work.keys("Home")

    export(at_work, then=choose_level)
    assert load(tmp_path / "yard-export.json") == at_work.document.level
