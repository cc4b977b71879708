"""Lives that a route costs, required objects, needless keys, and the runs that show them."""

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import Marker, check, simulate, solve
from leveleditor.analysis.checks.catalogue import all_problems
from leveleditor.analysis.checks.stages import stages_of
from leveleditor.analysis.route.finder import RouteFinder
from tests.analysis.halls import barrier, box, door, hall, item, lava, ledge_start, mover, plateau, slit
from tests.analysis.test_mechanisms import TRAPS, bridge, changed, deck, gate, needing, pad, pit, strip, switch
from tests.play.scenes import floor, wall


def problems(level, code):
    return [each for each in check(level) if each.code == code]


def fetching(*objects, **settings):
    """The key lies under a drop that cannot be climbed, and the finish on top."""
    level = ledge_start(item("key", 0, 0, -15, key="k"), *objects, finish=(3, 3, 1), **settings)
    return changed(level, "finish", key="k")


def glass(z):
    return barrier(z, role="hazard", fragile=True)


COSTLY = {
    "hazard": (fetching(pad("hazard", 3, -18, id="spikes")), 1, "a life, on the hazard at (3, 0.1, -18)"),
    "fall": (fetching(gap=2, depth=4), 1, "a life, in a fall from"),
    "moving hazard": (fetching(mover((-3, 1, -18), (1, 1, 1), [(6, 0, 0)], 2)), 1, "a life, at"),
    "crusher": (fetching(deck(3, 3.5, -18, (0, -3.2, 0), size=1.9)), 1, "a life, at"),
    "fragile hazard": (hall(glass(-9)), 1, "a life, on the hazard"),
    "two fragile hazards": (hall(glass(-3), glass(-14)), 2, "2 lives, the first on"),
    "fragile hazard and a respawn": (fetching(glass(-9), pad("hazard", 3, -19), rules={"grace": 0}), 2, "2 lives"),
    "checkpoint": (
        changed(
            hall(
                box((0, 3, 0), (8, 6, 4)),
                box((0, 1.5, -7), (8, 3, 10)),
                Marker(role="checkpoint", position=(3, 3, -4)),
                item("key", 0, 0, -18, key="k"),
                pad("hazard", 3, -19),
                start=(0, 6.01, 0),
                finish=(-3, 3, -4),
            ),
            "finish",
            key="k",
        ),
        1,
        "a life",
    ),
}


@pytest.mark.parametrize("name", COSTLY)
def test_a_finish_that_costs_a_life_is_no_route_and_has_a_run(name):
    level, lives, words = COSTLY[name]
    assert solve(level).verdict == "no-route"
    (problem,) = (each for each in check(level) if each.severity == "error")
    played = simulate(level, problem.replay.inputs)
    assert (problem.code, played.outcome, played.lives) == ("costs-a-life", "finished", 3 - lives)
    assert words in problem.message


@pytest.mark.parametrize(
    "level",
    [
        fetching(),
        fetching(pad("hazard", 3, -18), rules={"lives": 1}),
        fetching(pad("hazard", 3, -18, fragile=True)),
        hall(glass(-3), glass(-14), rules={"lives": 2}),
        hall(lava(9)),
    ],
)
def test_a_life_that_does_not_help_is_not_offered(level):
    assert [each.code for each in check(level) if each.severity == "error"] == ["no-route"]


@pytest.mark.parametrize("fragile", [False, True])
def test_a_fragile_hazard_is_no_way_out_of_a_pit(fragile):
    level = ledge_start(pad("hazard", 3, -18, fragile=fragile), finish=(3, 3, 1))
    assert len(problems(level, "trap")) == fragile


def test_a_fragile_hazard_does_not_shut_the_way_out_of_a_pit():
    way_back = [glass(-15), pad("teleporter", 0, -18, target="up"), Marker(id="up", role="arrival", position=(0, 3, 0))]
    assert not problems(ledge_start(*way_back, finish=(3, 3, 1)), "trap")


@pytest.mark.parametrize("name", [name for name, (_, words) in TRAPS.items() if words])
def test_a_trap_has_a_run_into_it(name):
    level = TRAPS[name][0]
    for trap in problems(level, "trap"):
        played = simulate(level, trap.replay.inputs)
        assert played.outcome == "playing"
        assert np.linalg.norm((played.positions[-1] - trap.position)[::2]) < 1.5


def test_a_skipped_door_has_a_run_round_it():
    level = hall(door(-9, "k", right=2), item("key", -3, 0, 1, key="k"))
    (problem,) = problems(level, "door-skipped")
    played = simulate(level, problem.replay.inputs)
    assert (played.keys, played.positions[-1, 2] < -9, played.positions[:, 0].max() > 2) == (frozenset(), True, True)


def test_a_fall_has_a_run_off_the_edge():
    level = hall(gap=3)
    assert [simulate(level, each.replay.inputs).lives for each in problems(level, "fall-out")] == [2, 2]


CLAIMS = {
    "coin aside": (hall(item("coin", 3, 0, -9, required=True)), True),
    "coin on the way": (hall(item("coin", 0, 0, -9, required=True)), True),
    "coin that the finish needs": (needing("all", hall(item("coin", 3, 0, -9, required=True))), False),
    "checkpoint": (hall(Marker(role="checkpoint", position=(0, 0, -9), required=True)), True),
    "strip": (hall(strip(-5, required=True)), False),
    "strip to jump over": (hall(strip(-5, height=0.1, required=True)), True),
    "gate": (hall(gate(-9, "!a", required=True), switch(3, 1)), False),
    "door to walk round": (hall(door(-9, "k", right=2, required=True), item("key", 0, 0, -3, key="k")), True),
    "bridge": (pit(replace(bridge(), required=True)), False),
    "one of two bridges": (pit(*(replace(bridge(), position=(x, -0.1, -10.5), required=x < 0) for x in (-2, 2))), True),
    "lift": (hall(plateau(5), replace(deck(0, 0.05, -11, (0, 5, 0)), required=True), finish=(0, 5, -17)), False),
    "the only finish": (changed(hall(), "finish", required=True), False),
    "one of two finishes": (changed(hall(item("finish", 3, 0, -19)), "finish", required=True), True),
    "start": (changed(hall(), "start", required=True), False),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_route_that_avoids_a_required_object_is_shown(name):
    level, is_avoided = CLAIMS[name]
    found = [each for each in check(level) if each.code in ("required-skipped", "undecided")]
    assert [simulate(level, each.replay.inputs).outcome for each in found] == ["finished"] * is_avoided


KEY = item("key", 3, 0, 1, key="k")
NEEDS = {
    "door": (hall(KEY, door(-9, "k")), False),
    "finish": (changed(hall(KEY), "finish", key="k"), False),
    "door to a closet": (hall(KEY, door(-19, "k")), False),
    "door moved aside": (hall(KEY, door(-9, "k", right=0)), True),
    "no door": (hall(KEY), True),
    "gate": (hall(switch(3, 1), gate(-9, "!a")), False),
    "gate moved aside": (hall(switch(3, 1), replace(door(-9, None, right=0), role="solid", when=("!a",))), True),
    "bridge": (pit(switch(3, 1), bridge("a")), False),
    "second bridge": (pit(switch(3, 1), bridge("a"), replace(bridge(), position=(-3, -0.1, -10.5))), True),
    "second switch, inside a timed gate": (
        hall(switch(0, -3, seconds=2), gate(-6, "!a", "!b"), switch(3, -9, "b")),
        False,
    ),
    "gate that shuts": (hall(switch(3, 1), gate(-9, "a")), False),
    "switch that brings a coin": (hall(switch(3, 1), item("coin", 3, 0, -9, when=["a"])), False),
}


@pytest.mark.parametrize("name", NEEDS)
def test_a_key_or_a_switch_that_opens_nothing_new_is_needless(name):
    level, is_needless = NEEDS[name]
    assert len(problems(level, "needless-key")) == is_needless


@pytest.mark.parametrize("lock", ["finish", "door", "coins"])
def test_one_way_terraces_do_not_have_every_set_of_keys_tried(lock):
    names, objects = [f"k{row}" for row in range(16)], [Marker(position=(0, 0.01, 0))]
    for row, name in enumerate(names):
        pickup = {"role": "coin"} if lock == "coins" else {"role": "key", "key": name}
        objects += [
            box((5, -2 * row - 1, -3 * row), (14, 2, 3)),
            item(x=11 if row % 2 else -1, y=-2 * row, z=-3 * row, **pickup),
        ]
    objects += [box((5, -33, -48), (14, 2, 3)), item("finish", 5, -32, -48, id="finish")]
    objects += [box((5, -31, -48), (2, 2, 2), role="door", key=names)] * (lock == "door")
    level = replace(hall(), objects=objects)
    level = (
        needing("all", level) if lock == "coins" else changed(level, "finish", key=names) if lock == "finish" else level
    )
    assert solve(level, budget=8_000_000)


def test_pickups_beyond_a_cut_are_folded_under_it():
    cause, *others = check(hall(barrier(-9), item("coin", 3, 0, -12), item("coin", -3, 0, -12)))
    assert cause.message.endswith("Also out of reach: 2 coins.")
    assert [(each.code, each.cause) for each in others] == [("unreachable-coin", "no-route")] * 2


def test_a_skipped_door_is_told_by_how_its_run_gets_past():
    def beside(*walls, height=8):
        level = hall(door(-9, "k", height, right=0), *walls, item("key", 3, 0, 0, key="k"))
        return problems(level, "door-skipped")[0].message

    window = {"size": (1.4, 2.2, 1), "offset": (0, -2.1, 0)}
    assert "go through an opening in the wall at (2, 4, -9), and so past the door" in beside(
        wall((0, -9), (4, -9), 8, holes=[window])
    )
    assert "go over the wall at (2, 0.4, -9), and so past the door" in beside(wall((0, -9), (4, -9), 0.8))
    assert "go over the door" in beside(wall((0, -9), (4, -9), 8), height=0.8)
    assert "go round the door" in beside()


def test_a_gap_over_lava_has_its_width_and_the_reach_of_a_jump():
    assert "is in the way, and 6 m across: a running jump carries about 4.6 m" in solve(hall(lava(6))).reason


@pytest.mark.parametrize(
    ("level", "code", "z"),
    [
        (hall(*slit(0.56)), "narrow-gap", -8.9),
        (hall(barrier(-9)), "no-route", -8.7),
        (hall(item("coin", 0, 6, -9)), "unreachable-coin", -9),
        (hall(plateau(1.3), finish=(0, 1.3, -17)), "high-step", -11.7),
    ],
)
def test_a_problem_that_playing_has_found_has_a_run_to_it(level, code, z):
    (problem,) = problems(level, code)
    assert simulate(level, problem.replay.inputs).positions[-1, 2] == pytest.approx(z, abs=0.3)


def test_a_wall_across_a_room_is_blamed_before_the_walls_between_rooms():
    # The way leads down a corridor and back along another, which a row of short walls parts from the first.
    floors = [floor(x=x, z=-9, size=(4, 22)) for x in (-2, 2)]
    level = hall(*(wall((0, z), (0, z - 2), 8) for z in range(2, -16, -2)), start=(-2, 0.01, 0), finish=(2, 0, 0))
    rooms = [*floors, *(each for each in level.objects if each.id not in ("near", "far"))]
    assert solve(replace(level, objects=[*rooms, wall((-4, -9), (0, -9), 8, id="new")])).obstacle.object_ids[0] == "new"


def test_the_floor_is_divided_by_the_key_that_opens_it():
    keys = item("key", 3, 0, 0, key="a", id="a"), item("key", 3, 0, -8, key="b", id="b")
    stages = stages_of(RouteFinder(hall(*keys, door(-5, "a"), door(-12, "b"))).reach())
    assert [stage.object_id for stage in stages] == [None, "a", "b"]
    for stage, (far, near) in zip(stages, [(-5, 2), (-12, -5), (-20, -12)], strict=True):
        depths = np.frombuffer(stage.floor).reshape(-1, 3)[:, 2]
        assert (depths.min(), depths.max()) == pytest.approx((far, near), abs=0.6)


def test_the_searches_that_explain_a_verdict_count_against_the_budget():
    finder = RouteFinder(hall(gap=5.6), 400_000)
    all_problems(finder, [])
    assert finder.budget.used < finder.budget.search_limit + 200_000
