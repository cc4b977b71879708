"""How much a player may be off at jumps and timers, and the preference for a forgiving route."""

import pytest
from msgspec.structs import replace

from leveleditor import check, solve
from leveleditor.model import presets
from tests.analysis.halls import box, hall, placed, plateau
from tests.analysis.test_mechanisms import arrival, deck, gate, pad, pit, switch

# In metres: a running jump's length, and what the round foot adds to it at the two edges.
REACH = 4.64 + 0.55


@pytest.mark.parametrize("turn", [0, 37])
@pytest.mark.parametrize("gap", [3, 4, 4.7])
def test_a_jump_may_be_early_by_as_long_as_it_takes_to_run_what_it_has_to_spare(gap, turn):
    solution = solve(placed(hall(gap=gap), turn, (0, 0, 0)))
    (margin,) = solution.margins
    assert solution.margin == pytest.approx(margin.early + margin.late) == pytest.approx((REACH - gap) / 7, abs=0.03)


def test_a_narrow_landing_leaves_little_room_to_either_side():
    (wide,) = solve(hall(gap=3)).margins
    narrow = solve(hall(box((0, -0.1, -10), (0.4, 0.2, 2)), gap=8)).margins[0]
    assert narrow.off_line < 0.7 < wide.off_line


def test_a_jump_onto_a_ledge_is_easy_and_a_walk_has_no_margin():
    assert solve(hall(plateau(1), finish=(0, 1, -17))).margin == 0.5
    assert solve(hall()).margin is None


@pytest.mark.parametrize(("seconds", "codes"), [(1.45, ["tight-margin"]), (2, []), (5, [])])
def test_a_timer_leaves_what_the_run_does_not_take(seconds, codes):
    level = hall(switch(0, -2, seconds=seconds, id="pad"), gate(-12, "!a"))
    (margin,) = solve(level).margins
    assert (margin.kind, margin.object_id, margin.seconds) == ("timer", "pad", pytest.approx(seconds - 1.37, abs=0.04))
    assert [problem.code for problem in check(level)] == codes


def test_a_walk_round_is_preferred_to_a_perfect_jump():
    assert solve(hall(box((3.5, -0.1, -8.4), (1, 0.2, 4.8)), gap=4.7)).margin is None


def test_the_shorter_of_two_jumps_is_preferred_though_it_is_out_of_the_way():
    assert solve(hall(box((3.5, -0.1, -7), (1, 0.2, 2)), gap=4.7)).margin > 0.2


@pytest.mark.parametrize(("seconds", "code"), [(0.5, "no-route"), (1.3, "undecided"), (1.45, "tight-margin")])
def test_a_timer_that_is_too_short_has_a_fix_that_leaves_time_to_spare(seconds, code):
    level = hall(switch(0, -2, seconds=seconds), gate(-12, "!a"))
    (problem,) = check(level)
    assert (problem.code, problem.fix.title, '"a" switch' in problem.message) == (
        code,
        "Set the timer to 3 s",
        seconds > 1,
    )
    mended = problem.fix(level)
    assert check(mended) == [] and solve(mended).steps[0].text.endswith("gives 3 s for the gate at (0, 4, -12)")


def test_a_longer_timer_is_not_offered_if_it_would_not_be_enough():
    level = hall(switch(0, -2, seconds=0.5), gate(-10, "!a"), gate(-13, "!b"), switch(0, -19, "b"))
    assert "timer" not in getattr(check(level)[0].fix, "title", "")


@pytest.mark.parametrize("phase", [0, 0.2, 0.4, 0.6, 0.8])
def test_the_route_waits_for_a_ferry_that_it_could_jump_from(phase):
    ferry = box(
        (0, 0.06, -7.02), (2, 0.12, 2), motion={"path": [(0, 0, -3.96)], "speed": 2.5, "pause": 1.5, "phase": phase}
    )
    solution = solve(hall(ferry, gap=6, start=(-3, 0.01, -1)))
    assert solution and solution.margins == ()


@pytest.mark.parametrize("inset", [0.7, 1, 1.3])
def test_a_timer_in_a_corner_needs_no_jump(inset):
    timer = presets.piece("switch", (4 - inset, 0, 2 - inset), signal="a", seconds=5)
    solution = solve(hall(timer, gate(-8, "!a"), start=(-2, 0.01, -1)))
    assert (solution.figures.jumps_needed, [each.kind for each in solution.margins]) == (0, ["timer"])


def test_a_timer_that_has_done_its_work_does_not_hurry_the_route_off_a_ferry():
    level = pit(switch(0, -1, seconds=30), gate(-3, "!a"), deck(0, 0.12, -7.02, (0, 0, -6.96), speed=2.5))
    assert [each.kind for each in solve(level).margins] == ["timer"]


def test_a_timer_is_pressed_when_the_ferry_that_it_races_is_due():
    timer = presets.piece("switch", (2.6, 0, 0.1), signal="a", seconds=10)
    solution = solve(pit(timer, gate(-16, "!a"), deck(-1.1, 0.12, -7.02, (0, 0, -6.96), speed=3.2)))
    assert min(each.seconds for each in solution.margins if each.kind == "timer") > 1


@pytest.mark.parametrize("seconds", [0.1, 0.3])
def test_a_timer_that_is_far_too_short_for_a_near_gate_is_no_route(seconds):
    solution = solve(hall(switch(0, -2, seconds=seconds), gate(-6, "!a")))
    assert (solution.verdict, "s before the pawn can reach it" in solution.reason) == ("no-route", True)


def test_a_teleporter_beats_a_timer_that_a_run_could_not():
    hop = pad("teleporter", 0, -3.2, target="there"), arrival(0, 0, -14)
    assert solve(hall(switch(0, -2, seconds=0.8), *hop, gate(-15, "!a")))


def test_a_gate_at_a_dock_is_raced_when_the_ferry_is_due():
    def level(seconds):
        ferry = replace(deck(0, 0.12, -7.02, (0, 0, -6.96), speed=2.5), required=True)
        return pit(switch(0, 1, seconds=seconds), gate(-5.8, "!a"), ferry, start=(-3, 0.01, 1))

    for seconds in (2, 3, 4, 5):
        assert min(each.seconds for each in solve(level(seconds)).margins if each.kind == "timer") > seconds - 1.6
    assert [each.fix.title for each in check(level(0.4)) if each.code == "no-route"] in (
        [f"Set the timer to {n} s"] for n in (2, 3)
    )
    assert "undecided" not in [each.code for each in check(level(2))]


def test_a_second_timer_behind_the_gate_does_not_hide_the_fix_for_the_first():
    level = hall(switch(0, -2, seconds=0.05, id="front"), gate(-8, "!a"), switch(0, -11, seconds=0.05))
    assert [(each.id, each.seconds) for each in check(level)[0].fix.put] == [("front", 2)]
