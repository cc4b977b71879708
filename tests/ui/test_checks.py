import os
from itertools import pairwise

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from leveleditor import Level, simulate, solve
from leveleditor.analysis.worker.messages import points_in
from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import GOOD
from leveleditor.model import presets
from leveleditor.ui.checks.place_list import Place, PlaceList
from leveleditor.ui.widgets.basics import column, reveal
from tests.analysis.halls import hall
from tests.analysis.test_mechanisms import gate, key_over_a_ferry, switch
from tests.levels import count_near, floor, wall, yard
from tests.ui.designer import settle, wait_until

FENCE = [wall(f"fence{yaw}", x, z, 16, yaw) for x, z, yaw in ((0, -8, 0), (0, 8, 180), (8, 0, 90), (-8, 0, -90))]
FINISH = presets.finish((0, 0, -5))


@pytest.fixture
def checking(designer):
    checker = designer.open(yard(*FENCE, FINISH)).window.checker
    if not checker.is_on:
        checker.begin()
    return designer


def verdict(designer):
    checker = designer.window.checker
    wait_until(lambda: checker.is_surveyed or checker.failure)
    return designer.window.verdict.text()


def shows_route(designer, point):
    widget = designer.window.views.plan.viewport() if designer.in_plan else designer.viewport
    x, y = widget.mapFrom(designer.window, designer.place_of(point)).toTuple()
    return count_near(designer.picture()[y - 3 : y + 4, x - 3 : x + 4], GOOD) > 0


def click_problem(designer, code, on_fix=False):
    problems = designer.window.problems.list
    row = [problem.code for problem in problems.problems].index(code)
    texts = problems.texts_in(row, problems.visualItemRect(problems.item(row)).top())
    designer.click_on(problems.viewport(), texts[on_fix].topLeft() + QPoint(8, 6))


def test_a_long_step_of_the_route_is_wrapped_and_shown_whole(designer):
    steps = designer.window.problems.steps
    reveal(steps)
    steps.show_places([Place(text, "", (0, 0, 0)) for text in ("Press the switch at (1, 2, 3), " * 3, "Finish")])
    settle()
    long, short = (steps.visualItemRect(steps.item(row)) for row in (0, 1))
    assert long.height() > short.height() and short.bottom() < steps.viewport().height() < short.bottom() + 10


def test_wrapped_steps_never_overlap_and_scroll_only_if_they_must(qtbot):
    places = [Place("Press the switch at (1, 2, 3), " * count, "", (0, 0, 0)) for count in (1, 2, 1)]
    for width in range(100, 400, 12):
        panel, steps = QWidget(), PlaceList("", print)
        qtbot.addWidget(panel)
        panel.setLayout(column(steps, None))
        panel.resize(width, 400)
        steps.show_places(places)
        panel.show()
        settle()
        settle()
        rows = [steps.visualItemRect(steps.item(row)) for row in range(3)]
        assert all(above.bottom() + 1 == below.top() for above, below in pairwise(rows))
        assert steps.verticalScrollBar().isVisible() == (rows[-1].bottom() >= steps.viewport().height())
        panel.close()


def test_the_verdict_and_the_route_follow_each_edit(checking):
    window = checking.window
    checking.keys("Ctrl+1")
    assert verdict(checking) == f"Can be finished: 10 m, {window.checker.route_seconds:.1f} s"
    assert 10 / 7 < window.checker.route_seconds < 1.7
    on_route = points_in(window.checker.decided.route[0])[-2:].mean(axis=0)
    assert os.getpriority(os.PRIO_PROCESS, window.checker.client.process.processId()) >= 10
    assert shows_route(checking, on_route)

    checking.use_plan()
    assert shows_route(checking, on_route)
    checking.tool("wall")
    checking.drag((-8, 0, 0), (8, 0, 0))
    assert window.verdict.text() == "Checking…"
    assert not window.commands["watch_route"].isEnabled()
    checking.keys("Esc", "Q")
    assert verdict(checking) == "No route"
    assert "within 4.4 m" in window.verdict.toolTip()
    assert not shows_route(checking, on_route)

    before, behind = checking.color_at((4.3, 0, 4.3)), checking.color_at((4.3, 0, -3.3))
    checking.keys("Ctrl+Shift+R")
    assert checking.color_at((4.3, 0, 4.3))[2] > before[2] + 20
    assert (checking.color_at((4.3, 0, -3.3)) == behind).all()

    checking.keys("Ctrl+Z")
    assert verdict(checking).startswith("Can be finished")
    assert simulate(checking.document.level, window.checker.decided.inputs).outcome == "finished"
    checking.keys("Ctrl+F5")
    wait_until(lambda: window.review.replayer.film)
    assert window.views.viewport.controller is not window.views.editing


def test_the_edit_that_breaks_the_route_is_named_and_can_be_taken_back(checking):
    window = checking.window
    checking.open(yard(*FENCE, FINISH, presets.coin((5, 0, -5))))
    verdict(checking)
    checking.use_plan()
    checking.tool("wall")
    checking.drag((-8, 0, 0), (8, 0, 0))
    checking.keys("Esc", "Q")
    assert verdict(checking) == "No route"
    label, (problem,) = checking.steps[-1], window.checker.problems
    assert problem.message.startswith(f'No route since "{label}". The last good route breaks at (-0.2, 0, 0.1).')
    assert problem.message.endswith("Also out of reach: 1 coin.")

    checking.tool("coin")
    checking.click((4, 0, 4))
    verdict(checking)
    checking.click_on(window.verdict)
    click_problem(checking, "no-route")
    assert [item.shape for item in checking.document.selected] == ["rectangle"]
    click_problem(checking, "no-route", on_fix=True)
    assert verdict(checking).startswith("Can be finished")
    assert len(checking.document.by_role["coin"]) == 2
    checking.keys("Ctrl+Z")
    verdict(checking)
    assert window.checker.problems[0].message.startswith(f'No route since "{label}".')


def test_taking_back_says_when_it_would_lose_a_later_change_and_an_undo_can_be_the_cause(checking):
    document = checking.document
    verdict(checking)
    document.apply(Edit([across := wall("across", 0, 0, 16)]), "Wall")
    verdict(checking)
    document.apply(Edit([replace(across, color="red")]), "Paint")
    verdict(checking)
    assert checking.window.checker.problems[0].fix.title == "Take that back, and later changes to 1 object"
    checking.open(yard(*FENCE, FINISH, across))
    checking.document.apply(Edit(remove=["across"]), "Delete")
    verdict(checking)
    checking.keys("Ctrl+Z")
    verdict(checking)
    assert '"Delete" was undone' in checking.window.checker.problems[0].message


def test_an_edit_that_was_taken_back_is_no_longer_blamed(checking):
    document = checking.document
    verdict(checking)
    document.apply(Edit([wall("first", 0, 0, 16)]), "First wall")
    assert verdict(checking).startswith("No route")
    document.undo()
    document.apply(Edit([wall("second", 0, -2, 16)]), "Second wall")
    assert verdict(checking).startswith("No route")
    problem = checking.window.checker.problems[0]
    assert problem.message.startswith('No route since "Second wall".') and problem.object_ids == ("second",)


def test_taking_back_goes_on_until_the_route_is_whole(checking):
    document = checking.document
    verdict(checking)
    for name, z in (("first", 0), ("second", -2)):
        document.apply(Edit([wall(name, 0, z, 16)]), name)
        assert verdict(checking).startswith("No route")
    checking.click_on(checking.window.verdict)
    for left in ({"second"}, set()):
        click_problem(checking, "no-route", on_fix=True)
        verdict(checking)
        assert document.objects.keys() & {"first", "second"} == left
    assert verdict(checking).startswith("Can be finished")


def test_a_setting_that_breaks_the_route_can_be_taken_back(checking):
    document = checking.open(hall(gap=3)).document
    verdict(checking)
    document.apply(Edit(settings=replace(document.settings, pawn=replace(document.pawn, jump_height=0))), "No jumps")
    assert verdict(checking).startswith("No route")
    checking.click_on(checking.window.verdict)
    click_problem(checking, "no-route", on_fix=True)
    assert verdict(checking).startswith("Can be finished") and document.pawn.jump_height == 1.1


def test_the_floor_is_shaded_by_the_key_that_opens_it(checking):
    key = replace(presets.key((5, 0, 5), "red"), color="#ff0000")
    checking.open(yard(*FENCE, FINISH, key, replace(wall("door", 0, 0, 16), role="door", key="red")))
    verdict(checking)
    checking.use_plan()
    checking.keys("Ctrl+Shift+R")
    checking.click_on(checking.window.verdict)
    (red, _, blue), (far_red, _, far_blue) = (checking.color_at((-4.3, 0, z))[:3].tolist() for z in (4.3, -3.3))
    assert blue > red + 20 and far_red > far_blue + 20
    stages = checking.window.problems.stages
    assert [stages.item(row).text()[:19] for row in range(stages.count())] == ["From the start", 'After the "red" key']
    checking.click_on(stages.viewport(), stages.visualItemRect(stages.item(1)).center())
    assert [item.role for item in checking.document.selected] == ["key"]
    checking.keys("Ctrl+Shift+R")


def test_the_tightest_jump_is_shown(checking):
    checking.open(hall(gap=4))
    verdict(checking)
    assert "Tightest margin" in checking.window.problems._names.text()
    checking.command("Go to the Tightest Move")
    assert checking.camera.focus == pytest.approx(checking.window.checker.tightest.position, abs=0.5)
    wait_until(lambda: "0.17 s to jump" in checking.viewport.labels.texts)


def test_a_problem_with_a_run_is_watched(checking):
    window = checking.window
    checking.open(yard(*FENCE, FINISH, replace(presets.coin((5, 0, 5)), required=True)))
    verdict(checking)
    checking.keys(".")
    checking.command("Watch the Problem")
    wait_until(lambda: window.review.replayer.film)
    assert "is required, but a route to the finish avoids it" in window.review.captions.title
    window.review.captions.title *= 4
    checking.keys("End")
    assert checking.viewport.rect().contains(window.review.captions.heading.geometry())


def test_the_place_of_a_chosen_problem_is_marked_until_it_is_mended(checking):
    overlays = checking.open(yard(*FENCE[:3], FINISH)).workspace.overlays
    verdict(checking)
    checking.keys(".")
    assert [round(each.point[0]) for each in overlays.labels if each.text == "Fall out"] == [-8]
    checking.document.apply(Edit(FENCE[3:]), "Close the gap")
    verdict(checking)
    assert not overlays.get("problem")


def test_a_problem_is_framed_fixed_undone_and_silenced(checking):
    window, coin = checking.window, presets.coin((30, 0, 0))
    checking.open(yard(*FENCE, FINISH, coin, wall("a", 4), wall("b", 4, name="<b>twin</b>")))
    assert verdict(checking).endswith("· 2 problems")
    checking.click_on(window.verdict)
    assert "Dead ends" in window.problems._names.text()

    click_problem(checking, "unreachable-coin")
    assert [item.role for item in checking.document.selected] == ["coin"]
    assert checking.camera.focus[0] == pytest.approx(30, abs=0.2)
    click_problem(checking, "unreachable-coin", on_fix=True)
    assert checking.document.selected[0].position[0] < 8
    assert verdict(checking).endswith("· 1 problem")
    checking.keys("Ctrl+Z")
    assert verdict(checking).endswith("· 2 problems")

    checking.keys(",")
    assert checking.document.selection == {"a", "b"}
    checking.command("Silence the Problem")
    assert checking["a"].ignore == ("duplicate",)
    assert verdict(checking).endswith("· 1 problem")
    assert checking.steps == ["Silence duplicate"]


def test_a_fix_never_undoes_an_edit_that_came_after_it_was_found(checking):
    window = checking.window
    checking.open(yard(*FENCE, FINISH, presets.coin((30, 0, 0))))
    verdict(checking)
    checking.keys(".")
    assert window.commands["fix"].isEnabled()
    stale = window.checker.problems[0]
    checking.keys("PgUp")
    window.checker.fix([stale])
    assert checking.document.selected[0].position[0] == 30


def test_a_long_check_is_cancelled_and_a_dead_process_is_replaced(checking):
    window = checking.window
    checking.open(Level(objects=[floor(size=(9e4, 9e4)), presets.start((0, 0, 0)), presets.finish((0, 50, 0))]))
    wait_until(lambda: window.checker.client._is_asked)
    checking.open(yard(*FENCE, FINISH))
    assert verdict(checking).startswith("Can be finished")

    window.checker.client.process.kill()
    wait_until(lambda: window.checker.failure)
    assert window.verdict.text() == "Not checked"
    checking.keys("Ctrl+A", "PgUp")
    assert verdict(checking).startswith("Can be finished")

    checking.command("Check While Editing")
    settle()
    assert (window.checker.client.process.is_running, window.verdict.text()) == (False, "Not checked")
    assert window.workspace.overlays.get("route") is None


def test_a_small_thing_with_a_problem_is_shown_with_its_surroundings(checking):
    checking.open(yard(*FENCE, FINISH, presets.coin((0, 9, 0))))
    verdict(checking)
    checking.keys(".")
    assert [each.role for each in checking.document.selected] == ["coin"]
    assert checking.window.views.editing.camera.distance > 6


def test_packing_a_level_with_no_route_says_so_and_quotes_its_name(checking, tmp_path):
    checking.open(yard(*FENCE, presets.finish((0, 9, 0))))
    verdict(checking)
    said = []
    checking.window.workspace.said.connect(said.append)
    checking.answering(lambda choices: choices.accept(), checking.naming(tmp_path / "my yard.zip"))
    checking.window.commands["pack"].trigger()
    assert "no route" in checking.alert("warnings").text
    assert said[-1].endswith('leveleditor play "my yard.zip"')


def test_the_route_is_watched_in_the_whole_view(checking):
    views = checking.window.views
    checking.keys("F3")
    verdict(checking)
    checking.command("Watch the Route")
    wait_until(lambda: checking.window.review.replayer.film)
    assert views.viewport.width() == views.width()
    checking.keys("Esc")
    assert views.shows_plan


def test_the_blame_moves_on_when_the_first_cause_is_changed_to_do_no_harm(checking):
    document = checking.document
    verdict(checking)
    for name, item in (
        ("first", wall("first", 0, 0, 16)),
        ("second", wall("second", 0, -2, 16)),
        ("shorten", wall("first", 6, 0, 2)),
    ):
        document.apply(Edit([item]), name)
        assert verdict(checking).startswith("No route")
    assert checking.window.checker.problems[0].message.startswith('No route since "second".')


@pytest.mark.parametrize(("seconds", "opening"), [(0.5, "No route"), (1.3, "Undecided")])
def test_an_edit_that_shortens_a_timer_is_named_with_the_time_that_would_do(checking, seconds, opening):
    document = checking.open(hall(timer := switch(0, -2, seconds=5, id="timer"), gate(-12, "!a"))).document
    verdict(checking)
    document.apply(Edit([replace(timer, seconds=seconds)]), "Hurry")
    verdict(checking)
    (problem,) = checking.window.checker.problems
    assert problem.message.startswith(f'{opening} since "Hurry".') and problem.fix.title == "Take that back"
    checking.click_on(checking.window.verdict)
    listed = checking.window.problems.list
    checking.click_on(listed.viewport(), listed.texts_in(0, 0)[2].center())
    assert checking["timer"].seconds == 3 and verdict(checking).startswith("Can be finished")


def test_a_level_that_only_its_earlier_route_proves_gets_a_warning_and_a_fix(checking):
    checking.open(key_over_a_ferry(10, speed=6))
    verdict(checking)
    (timer,) = checking.document.with_role("switch")
    seconds = 10.02 - checking.window.checker.tightest.seconds
    checking.document.apply(Edit([replace(timer, seconds=seconds)]), "Hurry")
    assert verdict(checking).startswith("Can be finished")
    assert not solve(checking.document.level)
    assert checking.window.checker.problems[0].message.startswith("The earlier route still finishes, but a new search")
    checking.click_on(checking.window.verdict)
    click_problem(checking, "undecided", on_fix=True)
    assert solve(checking.document.level)


def test_edits_that_are_made_before_the_verdict_comes_are_not_taken_back_with_the_cause(checking):
    document, client = checking.document, checking.window.checker.client
    verdict(checking)
    coins = [presets.coin((x, 0, 5)) for x in (-4, 4)]
    for label, item in (("Coin", coins[0]), ("Wall", wall("across", 0, 0, 16)), ("Coin", coins[1])):
        document.apply(Edit([item]), label)
        client._send()  # As after a pause between edits, but with no time for an answer to be read.
    assert verdict(checking).startswith("No route")
    assert checking.window.checker.problems[0].message.startswith('No route since "Wall".')
    checking.click_on(checking.window.verdict)
    click_problem(checking, "no-route", on_fix=True)
    assert verdict(checking).startswith("Can be finished") and len(document.by_role["coin"]) == 2


def test_a_trap_selects_its_gate_and_stays_in_the_plan_after_it_is_shown(checking):
    checking.open(hall(switch(0, -8, seconds=2), gate(-12, "!a", id="gate"), finish=(3, 0, 1)))
    verdict(checking)
    checking.keys("Shift+F3")
    checking.click_on(checking.window.verdict)
    click_problem(checking, "trap")
    assert checking.document.selection == {"gate"}
    middle = checking.window.views.plan.projection.eye
    checking.window.commands["watch_problem"].trigger()
    wait_until(lambda: not checking.window.views.is_editing)
    checking.keys("Esc")
    assert checking.window.views.plan.projection.eye == pytest.approx(middle, abs=0.1)
