"""The designer's half of play-testing, in the real window."""

import math
import threading
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from leveleditor import Box, Level, Marker
from leveleditor.editing.edit import Edit
from leveleditor.formats.runs.bundles import encoded_bundle
from leveleditor.formats.runs.files import write_run
from leveleditor.play.runs.replay import record
from leveleditor.play.runs.run import Note
from leveleditor.ui.review.entries import read_entries
from tests.levels import count_near, floor, wall, yard
from tests.ui.designer import dialog, settle, wait_until

MAGENTA, BLUE = "#ff00ff", "#0000ff"
FORWARD = {"ticks": 400, "move": [0, 1]}
NOTE = Note(50, (0, 0, 4), (0, 1.65, 4), 30, -10, "<b>Too dark</b> & <img src=x>")


def course():
    """Straight on lie a coin and the finish; to the right, a hazard. A blue decoration crosses at the far side."""
    return yard(
        Box(id="coin", role="coin", position=(0, 1.5, 1), size=(0.6, 0.6, 0.6), color=MAGENTA),
        Box(id="finish", role="finish", position=(0, 0.1, -6), size=(1, 0.2, 1)),
        Box(id="fire", role="hazard", position=(5, 0.1, 6), size=(1, 0.2, 1)),
        Box(id="bird", role="decor", position=(-3, 2, -7), size=(1, 1, 1), color=BLUE, motion={"path": [[9, 0, 0]]}),
        name="Course",
    )


@pytest.fixture
def folder(tmp_path):
    level, folder = course(), tmp_path / "runs"
    (folder / "bo").mkdir(parents=True)
    write_run(replace(record(level, [FORWARD]), notes=(NOTE,)), folder / "ada.run.json")
    write_run(record(level, [{"ticks": 1000}, {"ticks": 150, "move": [1, 0]}]), folder / "bo" / "bo.run.json")
    (folder / "readme.txt").write_text("not a run")
    return folder


@pytest.fixture
def reviewer(designer, folder):
    designer.open(course())
    drop(designer, designer.viewport, folder)
    return designer


def rest(designer):
    settle()
    wait_until(lambda: not designer.window.review.is_busy)


def drop(designer, widget, *paths):
    data, window = QMimeData(), designer.window.windowHandle()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = (
        designer.on(widget),
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    for event in (QDragEnterEvent(*how), QDropEvent(*how)):
        QApplication.sendEvent(window, event)
    rest(designer)


def rows(designer, columns=(0, 2, 3, 4, 5, 7)):
    table = designer.window.review.panel.table
    return [[table.topLevelItem(row).text(column) for column in columns] for row in range(table.topLevelItemCount())]


def choose(designer, row):
    table = designer.window.review.panel.table
    designer.click_on(table.viewport(), table.visualItemRect(table.topLevelItem(row)).center())
    rest(designer)


def replay(designer, row):
    choose(designer, row)
    designer.keys("Shift+F8")
    wait_until(lambda: designer.window.review.replayer.film)
    designer.window.review.replayer.set_running(False)
    return designer.window.review.replayer


def scrub(designer, tick, y=22):
    timeline = designer.window.review.bar.timeline
    designer.click_on(timeline, QPoint(round(timeline.x_of(tick)), y))


def test_a_testers_file_lists_each_try_once_and_is_summed_up(designer, tmp_path):
    def by(tester, level, *inputs, notes=()):
        run = record(level, inputs)
        return replace(run, notes=notes, origin=structs.replace(run.origin, tester=tester, time="2026-03-01"))

    runs = [by("<b>Ada", course(), FORWARD, notes=(NOTE,)), by("<b>Ada", course(), {"ticks": 150, "move": [1, 0]})]
    for name in ("ada.runs.json", "ada (1).runs.json"):
        (tmp_path / name).write_bytes(encoded_bundle([*runs, by("<b>Ada", yard(name="Yard"), FORWARD)]))
    panel = designer.open(course()).window.review.panel
    drop(designer, designer.viewport, *tmp_path.glob("*.json"))
    assert rows(designer, (0, 1, 6)) == [
        ["Course #1", "<b>Ada", "1"],
        ["Course #2", "<b>Ada", ""],
        ["Yard #3", "<b>Ada", ""],
    ]
    designer.click_on(panel.tabs.tabBar(), panel.tabs.tabBar().tabRect(2).center())
    own = wait_until(lambda: panel.summary.topLevelItem(0))
    assert (own.text(0), own.child(0).text(0)[:14]) == (
        "Course: 1 of 2 tries finished, in a median of 2.8 s",
        "1 life lost at",
    )
    designer.click_on(panel.summary.viewport(), panel.summary.visualItemRect(own.child(0)).center())
    wait_until(lambda: designer.camera.focus[0] > 3)
    designer.answering(designer.naming(tmp_path / "summary.html"))
    designer.window.commands["export_summary"].trigger()
    assert "&lt;b&gt;Too dark" in (tmp_path / "summary.html").read_text()
    designer.click_on(panel.tabs.tabBar(), panel.tabs.tabBar().tabRect(0).center())


def test_dropped_runs_are_listed_sorted_and_removed_and_a_bad_one_is_named(designer, folder):
    review = designer.open(course()).window.review
    assert not review.is_open
    drop(designer, designer.viewport, folder)
    assert rows(designer) == [["ada", "Finished", "0:02.8", "0", "1/1", ""], ["bo", "Left", "0:11.5", "1", "0/1", ""]]
    whole = (folder / "ada.run.json").read_bytes()
    (folder / "cut.run.json").write_bytes(whole[: whole.index(b'"inputs"') - 40])
    drop(designer, review.panel.motion, folder / "readme.txt", folder / "cut.run.json", folder / "ada.run.json")
    assert [(row[0], row[5]) for row in rows(designer)] == [("ada", ""), ("bo", ""), ("cut", "damaged")]
    assert [line.split(":")[0] for line in review.panel.alerts.warnings] == [
        str(folder / "readme.txt"),
        str(folder / "cut.run.json"),
    ]
    header = review.panel.table.header()
    designer.click_on(header.viewport(), QPoint(header.sectionViewportPosition(3) + 15, 8))
    assert [row[0] for row in rows(designer)] == ["ada", "cut", "bo"]
    designer.document.select(["coin"])
    choose(designer, 1)
    designer.keys("Delete")
    assert [row[0] for row in rows(designer)] == ["ada", "bo"]
    assert "coin" in designer.document.objects
    assert (folder / "cut.run.json").exists()
    designer.open(yard())
    assert rows(designer) == []


def test_runs_read_one_at_a_time_are_listed_together_and_stop_keeps_those_read(designer, folder, monkeypatch):
    monkeypatch.setattr("leveleditor.ui.review.library._TASK_SECONDS", -1)
    monkeypatch.setattr("leveleditor.ui.review.library._LISTING_SECONDS", math.inf)
    library, counts = designer.open(course()).window.review.library, set()
    library.changed.connect(lambda: counts.add(len(library.entries)))
    drop(designer, designer.viewport, folder)
    assert counts == {0, 2}
    library.remove(library.entries)
    gate = threading.Event()
    monkeypatch.setattr(
        "leveleditor.ui.review.library.read_entries",
        lambda path: ("ada" in path.name or gate.wait()) and read_entries(path),
    )
    library.load([folder])
    wait_until(lambda: library.unread_count == 1)
    designer.click_on(designer.window.review.panel.stop, QPoint(8, 8))
    gate.set()
    assert [row[0] for row in rows(designer)] == ["ada"]
    assert not library.is_loading


def test_a_file_of_inputs_alone_gets_its_trail_from_the_level(designer, tmp_path):
    path = tmp_path / "typed.json"
    path.write_text('{"format": "leveleditor-run", "version": 1, "inputs": [{"ticks": 400, "move": [0, 1]}]}')
    designer.open(course()).window.commands["add_runs"].trigger()
    designer.naming(path)(dialog())
    wait_until(lambda: rows(designer) and rows(designer)[0][1] == "Finished")
    designer.document.apply(Edit([wall()]), "Add")
    wait_until(lambda: rows(designer)[0][1] == "Left")


@pytest.mark.parametrize("in_plan", [False, True])
def test_trails_and_pins_show_while_the_panel_is_open_and_a_note_leads_to_its_view(reviewer, in_plan):
    review, ada = reviewer.window.review, reviewer.window.review.library.entries[0]
    if in_plan:
        reviewer.use_plan()
    assert count_near(reviewer.picture(), ada.color, 1) > 80
    assert count_near(reviewer.picture(), "#ff5555", 6) > 30
    reviewer.click((0, 0.06, 4))
    assert np.allclose(reviewer.camera.eye, NOTE.eye)
    assert (reviewer.camera.yaw, reviewer.camera.pitch) == (30, -10)
    assert review.panel.notes.currentItem().text() == f"0:00.5  {NOTE.text}"
    reviewer.keys("Home", "F8")
    assert count_near(reviewer.picture(), ada.color, 1) == 0
    reviewer.keys("F8")
    notes = review.panel.notes
    reviewer.click_on(notes.viewport(), notes.visualItemRect(notes.item(0)).center())
    assert np.allclose(reviewer.camera.eye, NOTE.eye)


def test_scrubbing_shows_pickups_and_movers_as_they_were(reviewer):
    replayer, review, eye = replay(reviewer, 0), reviewer.window.review, reviewer.camera.eye
    scrub(reviewer, 50, y=8)
    assert replayer.tick == 50
    assert review.captions.event.text() == NOTE.text
    assert review.captions.event.textFormat() == Qt.TextFormat.PlainText
    assert count_near(reviewer.picture()[..., [1]].repeat(3, 2), "#000000", 5) > 500
    reviewer.keys("C", "C")

    def seen(tick, point):
        scrub(reviewer, tick)
        x, y = replayer.projection.project(np.array(point, float)) * reviewer.viewport.devicePixelRatioF()
        red, green, blue = reviewer.picture()[int(y), int(x)]
        return "grey" if green > 30 else "coin" if red > 100 else "bird" if blue > 100 else "dark"

    assert [seen(tick, (0.1, 1.8, 1)) for tick in (200, 60, 200)] == ["grey", "coin", "grey"]
    assert [seen(tick, (2, 2.5, -7)) for tick in (250, 190)] == ["bird", "grey"]
    assert "1 of 1 coins" in review.captions.heading.text()
    reviewer.keys("Home", "Up", "Up", "Space")
    assert review.bar.speed.currentText() == "4×"
    wait_until(lambda: not replayer.is_running)
    assert replayer.tick == replayer.film.ticks
    reviewer.keys("Esc")
    assert review.bar.isHidden()
    assert np.array_equal(reviewer.camera.eye, eye)
    reviewer.click((3, 0, 0))
    assert reviewer.document.selection == {"floor"}


def test_the_plan_shows_pickups_and_movers_as_they_were_and_then_as_they_are(reviewer):
    reviewer.use_plan()
    reviewer.command("Wires and Paths")

    def bird_at(x):
        red, green, blue = reviewer.color_at((x, 0, -7))
        return bool(blue > 150 and red + green < 60)

    replay(reviewer, 0)
    scrub(reviewer, 250)
    assert (bird_at(-3), bird_at(2)) == (False, True)
    reviewer.keys("Esc")
    assert (bird_at(-3), bird_at(2)) == (True, False)
    reviewer.command("Wires and Paths")


def test_the_chart_and_the_timeline_move_each_other(reviewer):
    review = reviewer.window.review
    choose(reviewer, 1)
    chart = review.panel.motion
    seconds, speeds = chart.curves[0].getOriginalDataset()
    assert speeds[seconds < 10].max() == 0
    assert speeds.max() == pytest.approx(4, abs=0.05)
    reviewer.click_on(chart.viewport(), chart.mapFromScene(chart.plots[0].vb.mapViewToScene(QPointF(6, 1))))
    wait_until(lambda: review.replayer.film)
    assert review.replayer.tick == pytest.approx(600, abs=6)
    assert not review.replayer.is_running
    scrub(reviewer, 900)
    assert chart.cursors[1].value() == pytest.approx(9, abs=0.06)
    assert [symbol for _, _, symbol, _ in review.bar.timeline.marks] == ["cross"]
    review.show_route_time(1.75)
    review.panel.tabs.setCurrentIndex(1)
    settle()
    times = review.panel.times
    assert times.bars.opts["height"] == [1.75, pytest.approx(2.85, abs=0.05), 11.5]
    reviewer.click_on(times.viewport(), times.mapFromScene(times.plots[0].vb.mapViewToScene(QPointF(1, 1))))
    assert [item.text(0) for item in review.panel.table.selectedItems()] == ["ada"]
    assert review.replayer.film is None


def test_the_heat_map_follows_the_choice_and_the_storey(reviewer):
    review = reviewer.window.review
    reviewer.document.apply(Edit([floor(4, id="upstairs")]), "Add")
    reviewer.command("Heat Map")
    reviewer.back_in_window()
    reviewer.in_plan, heat_map = True, review.overlays.heat_map
    assert heat_map.heat.seconds.sum() == pytest.approx(sum(entry.run.seconds for entry in review.library.entries))
    assert heat_map.legend.isVisible()
    assert "2 runs" in heat_map.legend.title
    red, _, blue = reviewer.color_at((0.25, 0, -3.25))
    assert blue > 110 > red
    choose(reviewer, 1)
    assert heat_map.heat.seconds.max() > 10
    assert reviewer.color_at((0.25, 0, -3.25))[2] < 100
    reviewer.workspace.storeys.work_at(4)
    settle()
    assert heat_map.heat is None


def test_an_older_run_keeps_its_trail_and_shows_where_it_diverges(reviewer):
    review = reviewer.window.review
    replayer = replay(reviewer, 0)
    reviewer.document.apply(Edit([wall(z=-2)]), "Add")
    assert replayer.film is None
    wait_until(lambda: "diverge from" in review.panel.report.text() and rows(reviewer)[0][5] == "older level")
    assert review.panel.report.text().endswith("diverge from its trail at 0:02.0, and do not finish.")
    assert reviewer.workspace.overlays.get("trails").marks[0].dashed
    reviewer.click_on(review.panel.show_parting)
    assert np.linalg.norm(reviewer.camera.focus - [0, 0, -2]) < 3
    reviewer.picture()
    assert "The replay diverges from the trail at 0:02.0" in reviewer.viewport.labels.texts
    replay(reviewer, 0)
    reviewer.keys("End")
    assert replayer.moment.feet[2] < -5
    assert replayer.moment.replayed_feet[2] == pytest.approx(-1.7, abs=0.02)
    reviewer.keys("Esc", "Ctrl+Z")
    wait_until(lambda: rows(reviewer)[0][5] == "" and not review.panel.report.text())


def test_runs_of_another_level_are_marked_and_shown_only_when_chosen(reviewer, folder):
    write_run(record(yard(name="Cellar"), [FORWARD]), folder / "cellar.run.json")
    drop(reviewer, reviewer.viewport, folder / "cellar.run.json")
    library = reviewer.window.review.library
    wait_until(lambda: [row[5] for row in rows(reviewer)] == ["", "", "other level"])
    assert [entry.name for entry in library.shown] == ["ada", "bo"]
    library.choose(library.entries[-1:])
    wait_until(lambda: 'another level, "Cellar"' in reviewer.window.review.panel.report.text())


def test_watching_takes_no_panel_and_gives_way_to_play_whose_run_is_listed(designer):
    review = designer.open(Level(objects=[floor(), Marker(position=(0, 0, 6))])).window.review
    review.watch([{"ticks": 5000, "yaw": 40}], "<i>The route</i>")
    wait_until(lambda: review.replayer.film and review.replayer.tick > 25)  # The first turn is smoothed.
    assert review.captions.heading.text().startswith("<i>The route</i>")
    assert review.replayer.moment.yaw == 40
    game = designer.play()
    assert review.replayer.film is None
    designer.hold("W")
    designer.play_for(game, 120)
    designer.let_go("W")
    designer.keys("Esc")
    wait_until(lambda: rows(designer))
    assert [row[1] for row in rows(designer)] == ["Left"]
    assert not review.is_open


ODD_RUNS = (
    '"inputs": []',
    '"inputs": [], "trail": [[7, 0, 0, 0]]',
    '"inputs": [{"ticks": 9, "yaw": 1e12}], "trail": [[0, -1e12, 1e12, 0], [1, 1e12, -1e12, 1e12]], "respawns": [5]',
    '"inputs": [{"ticks": 9}], "deaths": [{"tick": 999999, "position": [1e12, 0, 0]}], "notes": [{"tick": 999999,'
    ' "position": [0, 1e12, 0], "eye": [1e12, 1e12, 0], "yaw": 1e12, "pitch": 1e12, "text": ""}]',
)


def test_runs_that_no_game_would_write_are_shown_without_harm(designer, tmp_path):
    review = designer.open(course()).window.review
    for number, body in enumerate(ODD_RUNS):
        (tmp_path / f"{number}.run.json").write_text(f'{{"format": "leveleditor-run", "version": 1, {body}}}')
    drop(designer, designer.viewport, *tmp_path.glob("*.run.json"))
    review.show_heat(True)
    assert len(rows(designer)) == len(ODD_RUNS)
    for row in range(len(ODD_RUNS)):
        review.panel.tabs.setCurrentIndex(row % 2)
        assert replay(designer, row).film.run.ticks < 10
        designer.keys("End", "C", "C", "Home", "C", "Esc")
        for note in review.subject.run.notes:
            review.go_to_note(review.subject, note)
            assert np.isfinite(designer.camera.eye).all()


def test_a_run_that_is_opened_joins_the_level(designer, folder):
    designer.open(course()).answering(designer.naming(folder / "ada.run.json"))
    designer.keys("Ctrl+O")
    wait_until(lambda: designer.window.review.library.entries)
    assert (designer.window.review.is_open, designer.document.level.name) == (True, "Course")


def test_a_long_name_hides_none_of_the_charts_tabs(reviewer):
    panel = reviewer.window.review.panel
    wait_until(lambda: panel.tabs.count() == 3)
    panel.name_charts("a-long-level-name-20260101-120000-abcd")
    settle()
    bar = panel.tabs.tabBar()
    assert bar.rect().contains(bar.tabRect(2)) and reviewer.window.width() == 1366
