"""Routes, reasons and traps in levels with mechanisms. Each is a hall from z = 2 to z = -20."""

import re

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import Level, Marker, check, simulate, solve
from leveleditor.analysis.checks.catalogue import all_problems
from leveleditor.analysis.checks.figures import figures_of
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.model import presets
from tests.analysis.halls import barrier, box, door, hall, item, lava, ledge_start, placed, plateau


def gate(z, *when, **more):
    return barrier(z, when=when, **more)


def pad(role, x, z, y=0.0, **more):
    return box((x, y + 0.05, z), (0.8, 0.1, 0.8), role=role, **more)


def switch(x, z, signal="a", **more):
    return pad("switch", x, z, signal=signal, **more)


def strip(z, signal="a", height=8.0, **more):
    """A switch right across the hall."""
    return box((0, height / 2, z), (8, height, 0.6), role="switch", signal=signal, **more)


def deck(x, y, z, *path, size=2, when=(), **motion):
    return box(
        (x, y - 0.1, z), (size, 0.2, size), when=when, motion={"path": path, "pause": 1, **motion} if path else None
    )


def bridge(*when):
    return box((0, -0.1, -10.5), (2, 0.2, 9), when=when)


def arrival(x, y, z):
    return Marker(id="there", role="arrival", position=(x, y, z))


def pit(*objects, **settings):
    """Nothing jumps from z = -6 to z = -15."""
    return hall(*objects, gap=9, depth=4, **settings)


def heights(*objects):
    return hall(plateau(5), *objects, finish=(0, 5, -17))


def needing(coins, level):
    return changed(level, "finish", coins=coins)


def changed(level, name, **fields):
    return replace(level, objects=[replace(each, **fields) if each.id == name else each for each in level.objects])


def booth(x, z, side=1.4):
    """Four walls round a square."""
    offsets = [(0, 1), (0, -1), (1, 0), (-1, 0)]
    return [box((x + side * a, 4, z + side * b), (side, 8, side)) for a, b in offsets]


def sent(*objects):
    return hall(barrier(-9), pad("teleporter", 3, -4, target="there"), arrival(0, 0, -12), *objects)


LIFT, FERRY = deck(0, 0.05, -11, (0, 5, 0)), deck(0, 0, -7, (0, 0, -7))
SOLVED = {
    "gate": (hall(gate(-9, "!a"), switch(3, 1)), "Press"),
    "switch to go round": (hall(gate(-9, "a"), box((-0.5, 4, -5), (7, 8, 1), role="switch", signal="a")), ""),
    "switch that works nothing": (hall(strip(-5, action="toggle")), ""),
    "switch to jump over": (hall(gate(-9, "a"), strip(-5, height=0.1)), ""),
    "switch that is undone": (hall(gate(-12, "a"), strip(-4), switch(3, -8, action="off")), "Press Press"),
    "airlock": (
        hall(gate(-6, "!a"), gate(-12, "a"), switch(3, 1, action="toggle"), switch(3, -9, action="toggle")),
        "Press Press",
    ),
    "switch that a switch brings": (hall(gate(-9, "!b"), switch(3, 1), switch(-3, -5, "b", when=["a"])), "Press Press"),
    "timer": (hall(gate(-14, "!a"), switch(0, 1, seconds=2.4)), "Press"),
    "two timers": (
        hall(gate(-9, "!a"), gate(-11, "!b"), switch(3, 1, seconds=4), switch(-3, 1, "b", seconds=2.2)),
        "Press Press",
    ),
    "timer to wait out": (hall(gate(-5, "!a"), gate(-9, "a"), switch(0, -2, seconds=3)), "Press"),
    "bridge": (pit(bridge("a"), switch(3, 1)), "Press"),
    "timed bridge": (pit(bridge("a"), switch(0, -3, seconds=2)), "Press"),
    "floor that goes": (ledge_start(box((0, 2.9, -13), (8, 0.2, 14), when=["!a"]), switch(3, -12, y=3)), "Press"),
    "lava to drain": (hall(replace(lava(9), when=("!a",)), switch(3, 1)), "Press"),
    "crusher to stop": (
        hall(box((0, 6, -9), (8, 12, 2), when=["!a"], motion={"path": [(0, 1, 0)]}), switch(3, 1)),
        "Press",
    ),
    "finish to bring": (changed(hall(switch(3, 1)), "finish", when=("a",)), "Press"),
    "finish to wait for": (changed(pit(bridge("a"), switch(0, -3, seconds=9)), "finish", when=("!a",)), "Press"),
    "key to wait for": (
        pit(bridge("a"), switch(0, -3, seconds=9), item("key", 3, 0, -15.5, key="k", when=["!a"]), door(-16.3, "k")),
        "Press Take",
    ),
    "floor that goes for a while": (
        ledge_start(box((0, 2.9, -13), (8, 0.2, 14), when=["!a"]), switch(3, -12, y=3, seconds=2)),
        "Press",
    ),
    "start on a toggle": (hall(gate(-9, "!a"), switch(0, 0, action="toggle")), "Press"),
    "start on a teleporter": (hall(barrier(-9), pad("teleporter", 0, 0, target="there"), arrival(0, 0, -12)), "Go"),
    "arrival on a switch": (sent(switch(0, -12), gate(-14, "!a")), "Go Press"),
    "arrival on a toggle": (sent(switch(0, -12, action="toggle"), gate(-14, "!a")), "Go Press"),
    "arrival on a spring": (sent(pad("spring", 0, -12)), "Go Bounce"),
    "teleporter that cannot be stepped off": (
        hall(
            barrier(-9),
            pad("teleporter", 3, 1, target="booth"),
            *booth(0, -5),
            pad("teleporter", 0, -5, id="booth", target="there"),
            arrival(0, 0, -12),
        ),
        "Go Go",
    ),
    "lift that rises through the whole floor": (
        heights(box((0, -0.6, -5), (7.9, 0.2, 13.9), motion={"path": [(0, 5.5, 0)], "pause": 1})),
        "Ride",
    ),
    "leap from a fast ferry": (
        hall(deck(0, 0, -6, (0, 0, -4), speed=8), gap=12, depth=4, finish=(0, 0, -19)),
        "Ride",
    ),
    "ferry": (pit(FERRY), "Ride"),
    "fast ferry with no pause": (pit(deck(-3, 0, -10.5, (6, 0, 0), speed=7, pause=0)), "Ride"),
    "ferry to call": (pit(replace(FERRY, when=("a",)), switch(3, 1)), "Press Ride"),
    "key on the way of a ferry": (pit(FERRY, item("key", 0, 0, -10.5, key="k"), door(-16, "k")), "Ride Take Open"),
    "ferry under a bar": (
        pit(deck(0, 0, -7, (0, 0, -7), speed=1), box((0, 0.3, -10.5), (8, 0.2, 0.2), role="hazard")),
        "Ride",
    ),
    "start on a ferry": (pit(FERRY, start=(0, 0.01, -7)), ""),
    "lift": (heights(LIFT), "Ride"),
    "lift and timer": (heights(LIFT, gate(-14, "!a"), switch(2, -9, seconds=5)), "Press Ride"),
    "two lifts": (heights(deck(0, 0.05, -8, (0, 2.5, 0)), deck(0, 5, -11, (0, -2.5, 0), speed=1.3)), "Ride Ride"),
    "crusher": (hall(box((0, 4, -9), (8, 8, 3), motion={"path": [(0, 3, 0)], "speed": 3, "pause": 1})), ""),
    "teleporter": (hall(barrier(-9), pad("teleporter", 3, -4, target="there"), arrival(0, 0, -12)), "Go"),
    "teleporter into the air": (hall(barrier(-9), pad("teleporter", 3, -4, target="there"), arrival(0, 4, -12)), "Go"),
    "teleporter to jump over": (
        hall(box((0, 0.05, -9), (8, 0.1, 1), role="teleporter", target="there"), arrival(0, 0, -2)),
        "",
    ),
    "teleporter on a lift's way": (
        hall(barrier(-14), LIFT, pad("teleporter", 0, -11, 5.5, target="there"), arrival(2, 0, -15)),
        "Ride Go",
    ),
    "spring": (heights(pad("spring", 0, -10, launch=5.5)), "Bounce"),
    "spring over a pit": (pit(pad("spring", 0, -5, launch=6)), "Bounce"),
    "spring to a ferry": (heights(pad("spring", 3, -4, launch=5.2), deck(0, 5, -4, (0, 0, -7), pause=0.2)), "Bounce"),
    "coins": (needing("all", hall(item("coin", 3, 0, 1), item("coin", -3, 1.5, -19))), "Collect"),
    "door for coins": (
        hall(barrier(-9, role="door", coins=2), *(item("coin", 3, 0, z) for z in (1, -4, -12))),
        "Collect Open",
    ),
    "coin over a spring": (needing(1, hall(pad("spring", 3, -4), item("coin", 0, 4, -4))), "Bounce Collect"),
}


@pytest.mark.parametrize("name", SOLVED)
def test_a_route_is_found_and_told(name):
    level, verbs = SOLVED[name]
    solution = solve(level)
    assert solution.verdict == "solved", solution.reason
    assert [step.text.split()[0] for step in solution.steps][: len(verbs.split())] == verbs.split()


@pytest.mark.parametrize("name", ["airlock", "timer", "ferry", "lift", "spring", "teleporter"])
def test_turning_and_shifting_change_no_verdict(name):
    assert solve(placed(SOLVED[name][0], 61, (700, -30, 250)))


UNSOLVED = {
    "no switch": (hall(gate(-9, "!a")), 'is shut until "a" is on, and no switch turns that on'),
    "switch behind its gate": (hall(gate(-9, "!a"), switch(3, -12)), "lies beyond it"),
    "the same, on the way to a key": (
        hall(door(-6, "k"), gate(0.5, "!a"), switch(3, 1.4), item("key", -3, 0, 1.4, key="k")),
        'lies beyond it. That keeps the pawn from the "k" key',
    ),
    "latch that shuts the way on": (
        hall(gate(0.5, "!a"), switch(3, -2), item("key", -3, 0, 1.4, key="k"), gate(-6, "a"), door(-9, "k")),
        'is shut once "a" is on, and nothing turns that off again',
    ),
    "timer that shuts the way back": (
        hall(
            switch(0, -3, seconds=0.5),
            gate(-4, "!a"),
            switch(0, -18, "b"),
            gate(0.5, "!b"),
            finish=(0, 0, 1.4),
        ),
        'is shut 0.5 s after "a" is pressed',
    ),
    "switch in the way": (hall(gate(-9, "a"), strip(-5)), 'cannot get there with "a" off'),
    "short timer": (hall(gate(-14, "!a"), switch(0, 1, seconds=1)), "shuts 0.8 s before the pawn can reach it"),
    "short bridge": (pit(bridge("a"), switch(0, 1, seconds=0.5)), "before the pawn can get over it"),
    "low lift": (heights(deck(0, 0.05, -11, (0, 2.5, 0))), "goes no nearer"),
    "low crusher": (hall(box((0, 6, -9), (8, 12, 2), motion={"path": [(0, 1, 0)]})), "No timing gets past the crusher"),
    "weak spring": (heights(pad("spring", 0, -10, launch=2)), "throws it only 2 m up"),
    "too few coins": (needing(3, hall(item("coin", 3, 0, 1))), "needs 3 coins, but the level has only 1"),
    "coin out of reach": (needing("all", hall(item("coin", 3, 0, 1), item("coin", 0, 4, -9))), "can take only 1"),
}


@pytest.mark.parametrize("name", UNSOLVED)
def test_the_reason_speaks_of_the_mechanism(name):
    level, words = UNSOLVED[name]
    solution = solve(level)
    assert (solution.verdict, words in solution.reason) == ("no-route", True), solution.reason


def test_a_lift_needs_no_jump_and_a_latch_is_pressed_once():
    assert solve(SOLVED["lift"][0]).figures.jumps_needed == 0
    level = hall(strip(-3), gate(-6, "!a"), item("key", 3, 0, -9, key="k"), finish=(3, 0, 1))
    steps = solve(changed(level, "finish", key="k")).steps
    assert [step.text.split()[0] for step in steps] == ["Press", "Take", "Reach"]
    assert [step.text for step in solve(hall(strip(-3))).steps] == ["Reach the finish"]


@pytest.mark.parametrize("z", [-4.4, -4.6, -4.8])
def test_a_timer_close_to_its_gate_has_a_margin(z):
    assert solve(hall(switch(0, z, seconds=3), gate(-6.2, "!a"))).margin == pytest.approx(2.85, abs=0.12)


def test_the_steps_say_which_way_a_toggle_goes():
    texts = [step.text for step in solve(SOLVED["airlock"][0]).steps if step.text.startswith("Press")]
    assert [text.rpartition(" ")[2] for text in texts][:2] == ["on", "off"]


def test_a_switch_behind_its_own_gate_can_be_moved_within_reach():
    level = UNSOLVED["switch behind its gate"][0]
    (moved,) = next(each for each in check(level) if each.code == "no-route").fix.put
    assert solve(replace(level, objects=[moved if each.id == moved.id else each for each in level.objects]))


@pytest.mark.parametrize("seconds", np.arange(1.6, 2.3, 0.1).round(1).tolist())
def test_a_timer_that_a_runner_can_beat_is_never_called_too_short(seconds):
    level = hall(gate(-14, "!a"), switch(0, 0, seconds=seconds))
    is_beaten = simulate(level, [{"ticks": 400, "move": [0, 1], "run": True}]).outcome == "finished"
    assert solve(level).verdict in (("solved", "undecided") if is_beaten else ("no-route", "undecided"))


def traps_in(level):
    finder = RouteFinder(level)
    assert finder.solve()
    return [each.message for each in all_problems(finder, []) if each.code in ("trap", "undecided")]


def shutting(*objects):
    """A gate on a timer, with the key left before it."""
    return hall(gate(-6, "!a"), switch(0, -3, seconds=2), item("key", 3, 0, 1, key="k"), door(-12, "k"), *objects)


CHECKPOINT = Marker(role="checkpoint", position=(0, 0, -10))
TRAPS = {
    "toggle that can be pressed again": (SOLVED["airlock"][0], None),
    "timer with the finish behind it": (SOLVED["timer"][0], None),
    "switch that shuts a gate for good": (
        SOLVED["switch to go round"][0],
        'can turn the "a" switch at (-0.5, 4, -5) on',
    ),
    "toggle pressed once too often": (
        hall(gate(-12, "!a"), switch(3, -4, action="toggle", when=["!b"]), switch(-3, -4, "b")),
        'can turn the "b" switch',
    ),
    "gate that shuts behind the pawn": (shutting(), "and then never finish: the gate at (0, 4, -6) is shut"),
    "the same, with a hazard to leave by": (shutting(pad("hazard", 3, -9)), None),
    "the same, with a crusher to leave by": (shutting(deck(3, 3, -9, (0, -2.7, 0), size=1.9)), None),
    "the same, with a checkpoint inside": (
        shutting(pad("hazard", 3, -9), CHECKPOINT),
        "is shut. A lost life only returns it to the checkpoint",
    ),
    "respawn behind a gate that has shut": (hall(gate(-4, "a"), strip(-8), pad("hazard", 3, -12)), "is shut"),
    "coin left above a drop": (needing("all", ledge_start(item("coin", 3, 3, 1))), "without enough coins"),
    "one-way teleporter": (
        hall(
            barrier(-6),
            pad("teleporter", 3, -4, target="there"),
            arrival(0, 0, -9),
            item("key", -3, 0, 1, key="k"),
            door(-12, "k"),
        ),
        'without the key "k", and then never finish. The teleporter at (3, 0.1, -4) leads there',
    ),
}


@pytest.mark.parametrize("name", TRAPS)
def test_traps_are_sought_over_keys_signals_and_checkpoints(name):
    level, words = TRAPS[name]
    found = traps_in(level)
    assert found == [] if words is None else any(words in message for message in found), found


@pytest.mark.parametrize("name", ["gate that shuts behind the pawn", "the same, with a checkpoint inside"])
def test_a_trap_behind_a_timer_is_mended_by_a_second_switch(name):
    level = TRAPS[name][0]
    fix = next(each.fix for each in check(level) if each.code == "trap")
    assert fix.title == "Add a switch on this side" and -9 < fix.put[0].position[2] < -6.5
    assert traps_in(fix(level)) == []


def test_a_trap_behind_a_gate_that_shuts_for_good_is_offered_no_switch():
    assert {each.fix for each in check(TRAPS["respawn behind a gate that has shut"][0]) if each.code == "trap"} == {
        None
    }


def test_a_pause_of_days_is_not_played_through():
    finder = RouteFinder(pit(deck(0, 0, -7, (0, 0, -7), pause=1e6)), 100_000)
    assert finder.solve().verdict == "undecided"
    assert finder.budget.used < 200_000


def test_many_latches_and_coins_cost_one_search_each():
    gates = [gate(-3 - row, f"!s{row}") for row in range(12)]
    switches = [switch(-3.5 + 0.6 * row, 1.4 - row % 2 * 2.8, f"s{row}") for row in range(12)]
    coins = [item("coin", x, 0, z) for x in range(-3, 4) for z in (-15.5, -18.5, -19.5)]
    assert solve(needing("all", hall(*gates, *switches, *coins)), budget=12_000_000)


def test_the_budget_bounds_a_search_of_many_toggles():
    toggles = [switch(-3 + 2 * (row % 4), -2 - 2 * (row // 4), f"s{row}", action="toggle") for row in range(20)]
    finder = RouteFinder(
        hall(*toggles, barrier(-14), item("coin", 0, 0, 1, when=[f"s{row}" for row in range(20)])), 1_500_000
    )
    assert finder.solve().verdict in ("undecided", "no-route")
    finder.reach()
    assert finder.budget.used < 6_000_000


LOOSE_ENDS = {
    "unset-signal": hall(barrier(-9, height=0.5, when=["!a"])),
    "unused-signal": hall(switch(3, 1)),
    "no-target": hall(pad("teleporter", 3, -4, target="gone")),
    "unused-arrival": hall(arrival(0, 0, -5)),
    "target-in-wall": hall(pad("teleporter", 3, -4, target="there"), arrival(0, 0, -9), box((0, 1, -9), (1, 2, 1))),
    "mover-in-spawn": hall(box((3, 1, 0), (1, 2, 1), motion={"path": [(-6, 0, 0)]})),
}


@pytest.mark.parametrize("code", LOOSE_ENDS)
def test_a_loose_end_is_a_problem_and_its_fix_mends_it(code):
    (problem,) = check(LOOSE_ENDS[code], route=False)
    assert problem.code == code
    assert code == "mover-in-spawn" or check(problem.fix(LOOSE_ENDS[code]), route=False) == []


def test_a_start_on_a_lift_is_no_problem():
    assert check(Level(objects=[deck(0, 0, 0, (0, 5, 0)), Marker(), item("finish", 0, 5, 0)]), route=False) == []


def test_a_floor_that_is_all_spring_is_crossed_under_a_low_ceiling():
    assert solve(hall(box((0, 0.05, -9), (8, 0.1, 6), role="spring"), box((0, 5, -9), (8, 6.1, 8))))


def test_the_steps_name_the_one_that_is_ridden_of_two_ferries_that_move_alike():
    ferries = [replace(deck(0, y, -7.02, (0, 0, -6.96)), id=name) for name, y in (("a", 6), ("b", 0.12), ("c", 4))]
    assert solve(pit(*ferries)).steps[0].object_id == "b"


@pytest.mark.parametrize(("seconds", "is_trap"), [(3, False), (12, True)])
def test_a_room_that_a_slow_ferry_cannot_reach_in_time_is_no_trap(seconds, is_trap):
    far_room = gate(-17.5, "!a"), switch(0, -4, seconds=seconds), deck(0, 0.12, -7.02, (0, 0, -6.96), speed=1.2)
    level = hall(*far_room, gap=9, depth=4, finish=(3, 0, -16), rules={"lives": 1})
    assert ("trap" in [each.code for each in check(level)]) == is_trap


def test_a_teleporter_in_a_wall_is_moved_clear_of_it_as_a_whole():
    far = presets.piece("teleporter", (0, 0, -9.1), id="there")
    (problem,) = check(hall(pad("teleporter", 3, -4, target="there"), far, barrier(-9)), route=False)
    assert abs(problem.fix.put[0].position[2] + 9) > far.radius


def test_a_key_that_the_reason_names_is_not_counted_again():
    level = hall(gate(-5, "!a"), switch(0, -7), item("key", 0, 0, -9, key="k"), item("coin", 2, 0, -9), door(-12, "k"))
    level = replace(
        level, objects=[replace(each, position=(0, 0.9, 1)) if each.id == "finish" else each for each in level.objects]
    )
    message = check(changed(level, "finish", key="k"))[0].message
    assert 'That keeps the pawn from the "k" key' in message and message.endswith("Also out of reach: 1 coin.")


def test_a_misspelt_target_is_quoted_and_led_to_the_spare_arrival():
    level = hall(pad("teleporter", 3, -4, target="thre"), arrival(0, 0, -9))
    lost, spare = check(level, route=False)
    assert '"thre"' in lost.message and spare.fix is None and check(lost.fix(level), route=False) == []


def key_over_a_ferry(seconds, *objects, speed=2.5):
    """A gate on a timer, then a ferry to the key, and back through the gate to the finish."""
    ferry, key = deck(0, 0.12, -7.02, (0, 0, -6.96), speed=speed), item("key", 0, 0, -18, key="k")
    level = pit(switch(-3, 0.5, seconds=seconds), gate(-2, "!a"), ferry, key, *objects, finish=(3, 0, 1))
    return changed(level, "finish", key="k")


@pytest.mark.parametrize("seconds", [4, 7, 9, 11, 14])
def test_a_switch_on_the_way_back_is_pressed_however_long_the_timer_is(seconds):
    solution = solve(key_over_a_ferry(seconds, switch(3, -4, seconds=seconds)), budget=3_000_000)
    assert solution and solution.margin > 1


@pytest.mark.parametrize(("seconds", "jumps"), [(3.5, 1), (20, 0)])
def test_a_jump_is_needed_if_the_ferry_beside_it_is_too_slow_for_the_timer(seconds, jumps):
    ferry = deck(3, 0.12, -6.52, (0, 0, -2.96), size=1, speed=0.5)
    finder = RouteFinder(hall(switch(0, -2, seconds=seconds), ferry, gate(-14, "!a"), gap=4), 3_000_000)
    assert finder.solve() and figures_of(finder.reach()).jumps_needed == jumps


@pytest.mark.parametrize(("seconds", "code"), [(0.5, "no-route"), (1.6, "costs-a-life")])
def test_a_timer_that_is_too_short_for_the_way_back_is_named_with_what_the_whole_route_uses(seconds, code):
    things = switch(-3, 0, seconds=seconds), gate(-7, "!a"), item("key", 0, 0, -19, key="k"), pad("hazard", 3, -18)
    level = changed(hall(*things, finish=(3, 0, 1)), "finish", key="k")
    problem = check(level)[0]
    assert problem.code == code and "gate at (0, 4, -7)" in problem.message
    assert re.search(r"the whole route uses 4\.\d s of it", problem.message) and solve(problem.fix(level))


SPIKES = [
    box(
        (0, -1.1, -4 - 4 * row),
        (8, 2, 2),
        role="hazard",
        motion={"path": [(0, 2, 0)], "speed": 1, "pause": 2, "phase": row},
    )
    for row in range(3)
]


@pytest.mark.parametrize(
    "level",
    [
        hall(switch(3, 1, seconds=15), *SPIKES, gate(-15, "!a")),
        heights(switch(3, 0, seconds=60), deck(0, 0.05, -11, (0, 5, 0)), gate(-14, "!a")),
    ],
    ids=["spikes", "lift"],
)
def test_a_long_timer_leaves_time_to_wait_for_a_mover(level):
    assert solve(level, budget=4_000_000)


def test_a_switch_over_a_hazard_is_not_said_to_be_behind_a_door():
    level = hall(gate(-6, "!a"), box((3, 0.05, 0), (2, 0.1, 3), role="hazard"), switch(3.4, 0), rules={"lives": 1})
    assert "cannot be pressed without losing a life" in solve(level).reason


@pytest.mark.parametrize("role", ["key", "switch"])
@pytest.mark.parametrize(
    ("hazard", "x"),
    [
        (box((0, -1.2, -9), (8, 2, 12), role="hazard", motion={"path": [(0, 0.6, 0)], "speed": 0.25, "pause": 1}), 0),
        (
            box(
                (0, 1.5, -3), (8, 3, 0.5), role="hazard", motion={"path": [(0, 0, -11)], "speed": 1, "mode": "restart"}
            ),
            3,
        ),
    ],
    ids=["rising lava", "sweeping wall"],
)
def test_a_goal_in_a_hazards_path_is_touched_when_the_pawn_can_get_away(role, hazard, x):
    things = (item("key", x, 0, -9, key="k"), door(-16, "k")) if role == "key" else (switch(x, -9), gate(-16, "!a"))
    assert solve(hall(hazard, *things, finish=(0, 0, -18)), budget=6_000_000)


@pytest.mark.parametrize(
    "things",
    [
        (gate(-10.5, "!a"), switch(3, -4, seconds=60)),
        (gate(-10.5, "!a", role="hazard"), switch(3, -4)),
        (door(-10.5, "k"), item("key", 3, 0, 1, key="k")),
        (gate(-13, "!a"), box((0, 1, -9), (2, 0.4, 0.4), role="switch", signal="a", seconds=10)),
    ],
    ids=["gate", "hazard", "door", "switch on the way"],
)
def test_what_stands_across_a_ferrys_way_is_opened_before_the_ride(things):
    finder = RouteFinder(pit(deck(0, 0, -7, (0, 0, -7), speed=1.5), *things), 5_000_000)
    assert finder.solve()
    assert {each.code for each in all_problems(finder, [])}.isdisjoint({"needless-key", "door-skipped"})


def test_a_key_that_is_always_deadly_is_not_said_to_be_behind_a_door():
    hazard = box((0, 1, -9), (3, 2, 3), role="hazard", motion={"path": [(0.2, 0, 0)]})
    reason = solve(changed(hall(hazard, item("key", 0, 0, -9, key="k")), "finish", key="k")).reason
    assert "cannot be taken unharmed" in reason


def test_a_wall_across_a_ferrys_way_is_named():
    found = solve(pit(deck(0, 0.12, -7.02, (0, 0, -6.96), speed=2.5), barrier(-10.5, id="across")))
    assert not found and "across" in found.obstacle.object_ids
