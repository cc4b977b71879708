import sys

from PySide6.QtCore import QProcess
from PySide6.QtGui import QFileOpenEvent, QTextCursor
from PySide6.QtWidgets import QApplication

from leveleditor.cli.reading import read_pack
from leveleditor.formats.base import ReadOptions
from leveleditor.locations import GAME, TEMPLATES
from leveleditor.ui.app import FileOpener
from leveleditor.ui.help.manual import Manual
from tests.ui.designer import pixels_of, wait_until


def follow(designer, manual, words):
    browser = manual.browser
    browser.moveCursor(QTextCursor.MoveOperation.Start)
    assert browser.find(words)
    (cursor := browser.textCursor()).setPosition(cursor.selectionStart() + 2)
    browser.setTextCursor(cursor)
    designer.click_on(browser.viewport(), browser.cursorRect(cursor).center())


def test_help_opens_the_manual_whose_links_and_pictures_work(designer):
    designer.command("Manual")
    manual = designer.window.findChild(Manual)
    wait_until(manual.isVisible)
    assert manual.browser.verticalScrollBar().value() == 0
    follow(designer, manual, "Into Godot")
    assert manual.page.name == "godot.md"
    manual.browser.find("game.gd.")
    manual.browser.verticalScrollBar().setValue(400)
    shown = pixels_of(manual.browser.grab().toImage())
    assert (shown[..., 0] > shown[..., 2] + 60).mean() > 0.05, "the brick wall of its picture"
    follow(designer, manual, "its bodies")
    assert manual.page.name == "formats.md"
    assert manual.browser.cursorForPosition(manual.browser.rect().topLeft()).block().text() == "glTF"
    designer.click_on(manual.back)
    assert manual.page.name == "godot.md"
    manual.close()
    designer.window.activateWindow()


def test_a_picture_in_the_manual_does_not_cover_the_text_above_it(designer):
    designer.command("Manual")
    manual = designer.window.findChild(Manual)
    wait_until(manual.isVisible)
    follow(designer, manual, "a first level")
    document = manual.browser.document()
    picture = document.find("\N{OBJECT REPLACEMENT CHARACTER}").block()
    assert document.documentLayout().blockBoundingRect(picture).height() > 400
    manual.close()
    designer.window.activateWindow()


def test_the_welcome_page_starts_the_sample_game(designer, monkeypatch):
    started = []
    monkeypatch.setattr(QProcess, "startDetached", lambda *command: started.append(command))
    designer.command("Welcome")
    designer.click_on(designer.window.welcome.page.buttons["Play the Sample Game"])
    assert started == [(sys.executable, ["-m", "leveleditor", "play", str(GAME)])]
    pack = read_pack(GAME, ReadOptions())
    assert (pack.title, len(pack.levels), pack.levels[0].title) == ("Dawn to dark", 6, "The Garden")


def test_a_file_that_macos_hands_over_is_opened(designer):
    QApplication.instance().installEventFilter(opener := FileOpener(designer.window))
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(TEMPLATES / "1_walled_yard.json")))
    QApplication.instance().removeEventFilter(opener)
    assert designer.window.files.name == "1_walled_yard.json"
