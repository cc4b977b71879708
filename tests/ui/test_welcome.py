import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QProcess
from PySide6.QtWidgets import QApplication, QMessageBox

from leveleditor import check, load, save
from leveleditor.locations import FIRST_SAMPLE, SAMPLE_LEVELS, TEMPLATES
from leveleditor.ui.files.opening import samples, templates
from leveleditor.ui.level.generator import GeneratorDialog
from leveleditor.ui.thumbnails import Thumbnails
from leveleditor.ui.widgets.theme import application_icon
from tests.levels import yard
from tests.ui.designer import dialog, pixels_of, settle, wait_until

# The real command, up to the moment when it would start its other processes.
LAUNCH = """
from leveleditor.cli.main import main
from leveleditor.ui.checks.checker import Checker
from tests.ui.designer import wait_until

def report(window):
    wait_until(lambda: window.views.viewport.frames_drawn)
    is_focused = window.focusWidget() is window.views.viewport
    print(window.welcome.is_shown, is_focused, bool(window.document.objects), not window.windowIcon().isNull())
    window.close()

Checker.begin = lambda checker: report(checker.parent())
main()
"""


def greeted(designer):
    designer.window.welcome.greet()
    designer.viewport.update()
    designer.draw_one_frame()
    wait_until(lambda: designer.window.welcome.is_shown)
    designer.window.welcome.page.thumbnails.stop()
    return designer.window.welcome.page


def after_a_frame(designer):
    drawn = designer.viewport.frames_drawn
    designer.viewport.update()
    designer.draw_one_frame()
    wait_until(lambda: designer.viewport.frames_drawn > drawn)


@pytest.mark.parametrize("files", [[], [FIRST_SAMPLE]], ids=["no file", "a file"])
def test_only_a_launch_with_no_file_is_welcomed(qapp, files):
    root = Path(__file__).parents[2]
    result = subprocess.run([sys.executable, "-c", LAUNCH, *files], capture_output=True, text=True, cwd=root)
    assert (result.stdout, result.returncode) == (f"{not files} True True True\n", 0), result.stderr


def test_the_welcome_takes_no_keys_and_gives_way_to_anything_else(designer):
    window = designer.window
    greeted(designer)
    assert QApplication.focusWidget() is designer.viewport
    designer.keys("5")
    assert (window.interaction.tool_name, window.welcome.is_shown) == ("room", False)
    greeted(designer)
    designer.keys("Esc")
    assert not window.welcome.is_shown
    page = greeted(designer)
    designer.click_on(page, QPoint(5, 5))
    assert window.welcome.is_shown
    assert QApplication.focusWidget() is designer.viewport
    designer.tool("box")
    assert not window.welcome.is_shown
    designer.click_on(greeted(designer).buttons["Close"])
    assert not window.welcome.is_shown


def test_it_does_not_come_once_the_user_has_begun(designer):
    designer.window.welcome.greet()
    designer.window.commands["tool_room"].trigger()
    after_a_frame(designer)
    assert not designer.window.welcome.is_shown


def test_it_can_be_turned_off_and_called_up_again(designer, open_window):
    designer.click_on(greeted(designer).greets, QPoint(8, 8))
    other = open_window()
    other.window.welcome.greet()
    after_a_frame(other)
    assert not other.window.welcome.is_shown
    other.command("welcome")
    assert other.window.welcome.is_shown
    assert not other.window.welcome.page.greets.isChecked()


def test_it_opens_a_sample_a_template_a_recent_file_and_the_generator(designer, tmp_path):
    files, sample, template = designer.window.files, samples()[-1], templates()[1]
    save(yard(), mine := tmp_path / "<b>R&D.json")
    files.open(mine)
    designer.click_on(greeted(designer).buttons[sample.title])
    assert (designer.document.level, files.path) == (load(sample.path), None)
    designer.click_on(greeted(designer).buttons[template.title])
    level = designer.document.level
    assert (level.objects, level.name, level.properties) == (load(template.path).objects, "", None)
    assert (files.name, files.path) == ("Untitled", None)
    designer.click_on(greeted(designer).buttons[str(mine)])
    assert files.path == mine
    designer.click_on(greeted(designer).buttons["Generate a maze…"])
    assert isinstance(dialog(), GeneratorDialog)
    assert files.path is None
    assert not designer.window.welcome.is_shown


def test_a_template_does_not_replace_unsaved_work_unasked(designer):
    designer.keys("Ctrl+A", "Del")
    button = greeted(designer).buttons[templates()[0].title]
    designer.answering(designer.saying(QMessageBox.StandardButton.Cancel))
    designer.click_on(button)
    assert not designer.document.objects


def test_it_stays_inside_a_small_window(designer):
    page, window = greeted(designer), designer.window
    assert not page.verticalScrollBar().isVisible()
    window.resize(700, 450)
    wait_until(lambda: window.width() < 1280 and window.rect().contains(page.geometry()))
    assert window.welcome.is_shown


def test_thumbnails_are_drawn_once_and_again_when_the_level_changes(qapp, tmp_path):
    level, bad, pictures = tmp_path / "level [2].json", tmp_path / "bad.json", {}
    save(yard(), level)
    bad.write_text("{")
    thumbnails = Thumbnails(None)
    thumbnails.ready.connect(lambda path, picture: pictures.update({path: pixels_of(picture.toImage())}))

    def fetched(*levels):
        pictures.clear()
        thumbnails.fetch(levels)
        was_drawn = thumbnails.process.state() != QProcess.ProcessState.NotRunning
        wait_until(lambda: thumbnails.process.state() == QProcess.ProcessState.NotRunning)
        assert list(pictures) == [level]
        return pictures[level], was_drawn

    first, _ = fetched(bad, tmp_path / "missing.json", level)
    assert first.std() > 10
    again, was_drawn = fetched(level)
    assert (again == first).all()
    assert not was_drawn
    level.write_bytes(templates()[1].path.read_bytes())
    assert (fetched(level)[0] != first).any()
    assert len(list(Path(os.environ["LEVELEDITOR_CONFIG"], "thumbnails").iterdir())) == 1
    assert sorted(tmp_path.iterdir()) == [bad, level]


def test_every_shipped_level_is_offered():
    assert {each.path for each in samples()} == set(SAMPLE_LEVELS.glob("*.json"))
    assert len(templates()) == len(list(TEMPLATES.iterdir())) >= 3


@pytest.mark.parametrize("template", templates(), ids=lambda template: template.path.stem)
def test_a_template_is_described_and_checks_clean(template):
    assert template.description
    assert check(load(template.path)) == []


def test_a_new_level_says_what_to_do_next_until_it_is_played(designer):
    hint = designer.open(load(templates()[0].path)).window.guide.hint
    assert hint.isHidden()
    designer.keys("Ctrl+N")
    assert "some walls" in hint.text()
    designer.keys("Ctrl+A", "Del")
    assert hint.isVisible()
    assert "empty" in hint.text()
    assert "Room:\xa05" in hint.text()
    designer.keys("5")
    designer.drag((-4, 0, -4), (4, 0, 4))
    assert "play begins" in hint.text()
    designer.keys("Shift+S")
    designer.click((0, 0, -2))
    assert "a finish" in hint.text()
    designer.keys("Shift+F")
    designer.click((-2, 0, -2))
    assert "Play:\xa0F5" in hint.text()
    assert designer.viewport.rect().contains(hint.geometry())
    designer.keys("F5", "F5")
    settle()
    assert hint.isHidden()


def test_the_hints_can_be_turned_off(designer, open_window):
    designer.keys("Ctrl+N")
    box = designer.preferences()
    designer.click_on(tick := box.general.editor("Show hints on new levels"), QPoint(6, tick.height() // 2))
    box.accept()
    assert designer.window.guide.hint.isHidden()
    other = open_window()
    other.keys("Ctrl+N")
    assert other.window.guide.hint.isHidden()


def test_the_icon_is_a_picture_at_every_size(qapp):
    icon = application_icon()
    assert len(icon.availableSizes()) >= 4
    for size in icon.availableSizes():
        assert pixels_of(icon.pixmap(size).toImage()).std() > 30


def test_the_guide_shows_over_the_plan_when_that_is_alone(designer):
    views, hint = designer.window.views, designer.window.guide.hint
    designer.open(yard())
    for view in (lambda: views.plan, lambda: views.viewport):
        designer.keys("Shift+F3")
        assert (
            hint.isVisible() and hint.parent() is view() and abs(hint.geometry().center().x() - view().width() / 2) < 3
        )
