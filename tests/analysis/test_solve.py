from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from leveleditor import Cylinder, Level, LevelError, Marker, Torus, generate, simulate, solve
from leveleditor.analysis.route.bot import Bot
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.mazes.algorithms import ALGORITHMS
from tests.analysis.halls import (
    barrier,
    box,
    door,
    hall,
    item,
    lava,
    ledge_start,
    mover,
    placed,
    plateau,
    slit,
    slope_to_plateau,
)
from tests.play.rubble import PEN, heap, wander
from tests.play.scenes import floor, level_of, wall

SHORT_PAWN = {"radius": 0.45, "height": 1, "eye_height": 0.9, "walk_speed": 3, "run_speed": 3, "jump_height": 1.25}
STAIRS = [box((3, 0.15 * n, -4 - 0.5 * n), (2, 0.3 * n, 0.5)) for n in range(1, 11)]
GALLERY = [*STAIRS, floor(3, 0, -11.25, (8, 4)), floor(3, -2.5, -3.625, (3, 11.25))]
CORRIDOR = [wall((-4, -4), (-1, -4), 8), wall((1, -4), (4, -4), 8), wall((-1, -4), (-1, -14), 8)]
ALCOVE = [wall((1, -4), (1, -8), 8), wall((1, -10), (1, -14), 8), wall((1, -8), (3, -8), 8)]
ALCOVE += [wall((3, -8), (3, -10), 8), wall((3, -10), (1, -10), 8)]
PISTON = mover((0, 1.5, -4.6), (2, 3, 1), [(0, 0, -8.8)], 3)


def post(x, z, height=0.0):
    return Cylinder(position=(x, height - 2, z), radius=0.1, height=4, sides=8)


def window(sill, height):
    lintel = box((0, (sill + height + 8) / 2, -9), (8, 8 - sill - height, 0.2))
    return [*slit(1.0), box((0, sill / 2, -9), (8, sill, 0.2)), lintel]


def dogleg(width):
    left, right = [(-4, -6), (0, -6), (0, -8 - width), (2, -8 - width), (2, -11), (-4, -11)], 2 + width
    other = [(4, -6), (width, -6), (width, -8), (right, -8), (right, -11), (4, -11)]
    return [wall(a, b, 8) for line in (left, other) for a, b in pairwise(line)]


SOLVED = {
    "open hall": hall(),
    "slit": hall(*slit(0.68)),
    "slit with a centimetre to spare": hall(*slit(0.61, x=0.93)),
    "narrow dogleg": hall(*dogleg(0.64)),
    "low wall": hall(barrier(-9, 0.9)),
    "wall nearly as high as the jump": hall(barrier(-9, 1.08)),
    "crate beside a high wall": hall(barrier(-9, 1.8), box((2, 0.45, -8), (1, 0.9, 1))),
    "crate two metres from a high wall": hall(barrier(-9, 1.8), box((2, 0.45, -6.5), (0.4, 0.9, 0.4))),
    "window": hall(*window(0.7, 1.95)),
    "pit": hall(gap=3.5),
    "pit at the end of the jump": hall(gap=4.8),
    "pit under a low ceiling": hall(floor(2.3, 0, -9, (8, 22)), gap=1.8),
    "posts in a pit": hall(post(2.3, -9.1), post(-0.9, -11.2, 0.5), post(1.1, -14.3), gap=11, finish=(0, 0, -19)),
    "slanting beam": hall(box((0, -0.1, -11), (0.08, 0.2, 11), rotation=(0, 13, 0)), gap=10, finish=(0, 0, -19)),
    "shelf along a wall": hall(box((3.87, -0.1, -11), (0.26, 0.2, 10)), gap=10, finish=(0, 0, -19)),
    "round the end of a wall, over a pit": Level(
        objects=[floor(size=(6, 4)), wall((0, 9), (0, -2.2), 8), Marker(position=(-2, 0, 0)), item("finish", 2, 0, 1)]
    ),
    "in under the floor": Level(
        objects=[floor(size=(6, 6)), floor(-4, size=(4, 4)), Marker(), item("finish", 0, -4, 0)]
    ),
    "ramp": hall(*slope_to_plateau(35), finish=(0, 3, -17)),
    "finish that needs a jump": hall(finish=(0, 1.9, -17)),
    "finish over a pit": hall(gap=9, finish=(1, 0, -9.5)),
    "key over a pit": hall(door(-2, "a"), item("key", 0, 0, -7.7, key="a"), gap=9, start=(0, 0, -4), finish=(0, 0, 1)),
    "finish flush with the floor": hall(floor(0, 2, -15, (1, 1), role="finish"), finish=None),
    "finish flush with a wall": hall(wall((1, -20), (2, -20), 2, role="finish"), finish=None),
    "finish at the start": hall(finish=(0, 0, 0)),
    "start high up": hall(start=(0, 6, 0)),
    "start over a pit, near its edge": hall(gap=3, start=(0, 2, -7.5)),
    "upper storey": hall(*GALLERY, finish=(-2.5, 3.2, 0)),
    "platform overhead": hall(floor(1.2, 0, -15, (3, 3)), finish=(0, 2.2, -15), pawn=SHORT_PAWN),
    "pawn that cannot run or jump": hall(*slit(1), pawn={"run_speed": 0, "jump_height": 0, "walk_speed": 1}),
    "fast pawn": hall(*slit(1), pawn={"run_speed": 60}),
    "small pawn": hall(*slit(0.25), pawn={"radius": 0.1, "height": 0.4, "step_height": 0.05}),
    "key, then door": hall(door(-9, "a"), item("key", 3, 0, 1, key="a")),
    "chain of keys": hall(
        door(-5, "a"), door(-12, "b"), item("key", 3, 0, 1, key="a"), item("key", -3, 0, -8, key="b")
    ),
    "seventy keys": hall(
        door(-12, [str(n) for n in range(70)]), *(item("key", n % 7 - 3, 0, -(n // 7), key=str(n)) for n in range(70))
    ),
    "finish that needs a key": hall(item("finish", 0, 0, -5, key="a"), item("key", 3, 0, -18, key="a"), finish=None),
    "key before a drop": ledge_start(door(-14, "a"), item("key", 3, 3, 1, key="a")),
    "key after a drop": ledge_start(door(-14, "a"), item("key", 3, 0, -10, key="a")),
    "the nearer key is after the drop": ledge_start(
        door(-14, ["a", "b"]), item("key", 0, 0, -7, key="a"), item("key", 3.5, 3, 1.5, key="b")
    ),
    "door too low to matter": hall(door(-9, "a", 0.9)),
    "trapdoor": hall(
        floor(0, 0, -7, (8, 2), role="door", key="a"),
        floor(-4, 0, -9, (8, 22)),
        item("key", 0, 0, -18, key="a"),
        gap=2,
        depth=4,
        finish=(0, -4, -17),
    ),
    "bridge that its key takes away": hall(
        floor(0, 0, -10, (8, 8), role="door", key="a"), item("key", 0, 0, -3, key="a"), gap=8
    ),
    "lava": hall(lava(2)),
    "lane between two lavas": hall(
        *(box((x, 0.05, -9), (4, 0.1, 9), role="hazard") for x in (-1.875, 2.875)),
        box((-3.9, 0.05, -9), (0.2, 0.1, 9), role="hazard"),
    ),
    "slot between two lasers": hall(*(replace(each, role="hazard") for each in slit(0.7, x=0.15))),
    "the same, with a ring to take": hall(
        *(replace(each, role="hazard") for each in slit(0.7, x=0.87)),
        Torus(role="coin", position=(1.18, 1, -8.6), radius=0.25, tube=0.05),
    ),
    "lane of lasers with two corners": hall(*(replace(each, role="hazard") for each in dogleg(0.9))),
    "knee-high lava": hall(lava(1.5, height=0.6)),
    "an island between two lavas": hall(lava(3, z=-6), lava(3, z=-10)),
    "sweeper": hall(mover((-3, 1.5, -9), (2, 3, 1), [(6, 0, 0)], 3)),
    "crusher": hall(mover((0, 1, -9), (8, 2, 2), [(0, 2.6, 0)], 1.5)),
    "crushers out of step": hall(
        *(mover((0, 1, -6 - 2 * n), (8, 2, 1), [(0, 3, 0)], 1.3 + 0.37 * n) for n in range(3))
    ),
    "piston, and an alcove": hall(*CORRIDOR, *ALCOVE, PISTON),
    "roller to jump": hall(mover((0, 0.2, -5), (8, 0.4, 0.4), [(0, 0, -8)], 3)),
    "moving key": hall(door(-14, "a"), mover((0, 6, -5), (0.3, 0.3, 0.3), [(0, -5, 0)], 1, role="key", key="a")),
    "moving finish": hall(barrier(-9), mover((0, 1, -15), (1, 1, 1), [(0, 0, 7)], 2, role="finish"), finish=None),
}
NO_ROUTE = {
    "sealed": (hall(barrier(-9)), "within 7.7 m of the finish"),
    "slit too narrow": (hall(*slit(0.59)), "no walk or jump leads to it. The wall at"),
    "wall too high": (hall(barrier(-9, 1.6, name="Fence")), 'The wall "Fence" is in the way'),
    "window too low": (hall(*window(0.7, 1.6)), "no walk or jump"),
    "pit too wide": (hall(gap=7), "a running jump carries about 4.6 m"),
    "crawlway": (hall(box((0, 4.85, -9), (8, 6.3, 2))), "no walk or jump leads to it. The box at"),
    "ramp too steep": (hall(*slope_to_plateau(65), finish=(0, 3, -17)), "It would have to climb 3 m"),
    "ledge": (hall(plateau(1.5), finish=(0, 1.5, -17)), "It would have to climb 1.5 m"),
    "finish out of reach": (hall(finish=(0, 3.2, -17)), "within 2 m"),
    "no finish": (hall(finish=None), "no finish"),
    "nothing at all": (Level(), "no finish"),
    "no floor": (Level(objects=[item("finish", 50, 0, 0)]), "from the start"),
    "start in a hazard": (hall(lava(2, z=0)), "from the start"),
    "pawn that cannot move": (hall(pawn={"run_speed": 0, "walk_speed": 0}), "within 16.4 m"),
    "key behind its door": (
        hall(door(-9, "a", name="Gate"), item("key", 3, 0, -12, key="a")),
        '"Gate" needs the key "a", which lies behind a door that needs it',
    ),
    "wrong key": (hall(door(-9, "a"), item("key", 3, 0, 1, key="b")), "not in the level"),
    "key too high": (hall(door(-9, "a"), item("key", 3, 5, 1, key="a")), "out of reach"),
    "key that cannot be brought back": (
        ledge_start(item("finish", 0, 3, 1.5, key="a"), item("key", 0, 0, -12, key="a"), finish=None),
        "no way leads back",
    ),
    "many keys, and one missing": (
        hall(
            door(-12, [*"abcdefghijklmnopqrst", "z"]),
            *(item("key", n % 5 - 2, 0, -2 * (n // 5), key=chr(97 + n)) for n in range(20)),
        ),
        'the key "z"',
    ),
    "lava too long": (hall(lava(8)), "The hazard at"),
    "fragile hazard": (hall(barrier(-9, role="hazard", fragile=True)), "only by losing a life"),
    "finish inside a hazard": (hall(box((0, 1, -17), (0.62, 2, 0.62), role="hazard")), "is in the way"),
    "finish under the kill height": (hall(finish=(0, -5, -9), rules={"kill_height": -2}), "kill height"),
    "piston with no alcove": (
        hall(*CORRIDOR, wall((1, -4), (1, -14), 8), PISTON),
        "No timing gets past the moving hazard",
    ),
}
PLACINGS = [(0, (0, 0, 0)), (37, (900, 40, -700))]


def assert_proves(level):
    found = solve(level)
    assert (found.verdict, found.reason) == ("solved", "")
    played = simulate(level, found.inputs)
    assert (played.outcome, played.lives) == ("finished", level.rules.lives)
    return found


@pytest.mark.parametrize(("turn", "shift"), PLACINGS)
@pytest.mark.parametrize("name", SOLVED)
def test_a_level_that_can_be_finished_is_solved(name, turn, shift):
    assert_proves(placed(SOLVED[name], turn, shift))


@pytest.mark.parametrize(("turn", "shift"), PLACINGS)
@pytest.mark.parametrize("name", NO_ROUTE)
def test_any_other_has_no_route_and_says_why(name, turn, shift):
    level, why = NO_ROUTE[name]
    found = solve(placed(level, turn, shift))
    assert (found.verdict, found.inputs) == ("no-route", [])
    assert why in found.reason


def test_a_route_is_straight_and_the_same_every_time():
    level = hall(*slit(1.0, x=2))
    found = assert_proves(level)
    assert found.length < 1.02 * (np.hypot(2.3, 9) + np.hypot(2.3, 8) - 0.6)
    assert solve(level).inputs == found.inputs


def test_a_key_that_only_lengthens_the_route_is_left():
    level = hall(wall((-4, -9), (3, -9), 8, role="door", key="a"), item("key", -3.5, 0, 1.5, key="a"))
    assert simulate(level, solve(level).inputs).keys == frozenset()


def test_an_exhausted_budget_is_undecided_whichever_way_the_truth_lies():
    for level in (hall(), hall(barrier(-9))):
        found = solve(level, budget=2000)
        assert (found.verdict, found.inputs) == ("undecided", [])
        assert "2,000 ticks" in found.reason


def test_a_floor_100_km_wide_is_crossed_and_not_filled():
    assert assert_proves(level_of(floor(size=(1e5, 1e5)), item("finish", 900, 0, -1300))).length < 1.02 * np.hypot(
        900, 1300
    )


@pytest.mark.parametrize(("level", "budget", "words"), [("maze.json", 1, "takes a Level"), (hall(), 0, "budget")])
def test_wrong_arguments_are_refused(level, budget, words):
    with pytest.raises(LevelError, match=words):
        solve(level, budget=budget)


@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(
    size=st.tuples(st.integers(6, 9), st.integers(3, 7)),
    seed=st.integers(0, 10**6),
    algorithm=st.sampled_from(list(ALGORITHMS)),
    storeys=st.integers(1, 3),
    keys=st.integers(0, 2),
    cell=st.sampled_from([1.0, 2.0, 2.7]),
    share=st.floats(0.1, 0.9),
)
def test_every_generated_maze_is_solved_and_not_with_its_only_way_walled_up(size, share, cell, **options):
    level = generate(*size, cell=cell, **options)
    feet = assert_proves(level).positions
    # A trip for a key comes back, so the way to the finish is the edges that are crossed an odd number of times.
    cells = np.floor(feet[:, ::2] / cell).astype(int)
    crossings = {}
    for tick in np.flatnonzero(np.abs(np.diff(cells, axis=0)).sum(axis=1) == 1):
        edge = *(cells[tick] + cells[tick + 1] + 1).tolist(), round(feet[tick, 1])
        crossings[edge] = feet[tick, 1] if crossings.get(edge) is None else None
    only_ways = [
        (edge, height)
        for edge, height in crossings.items()
        if height is not None and min(abs(height - storey) for storey in level.storeys or [0]) < 0.01
    ]
    (x, z, _), height = only_ways[int(share * len(only_ways))]
    plug = box((x * cell / 2, height + 1.2, z * cell / 2), (cell if x % 2 else 0.1, 2.4, cell if z % 2 else 0.1))
    assert solve(Level.of(level.settings, (*level.objects, plug))).verdict == "no-route"


@pytest.mark.parametrize("seed", range(9, 12))
def test_wherever_a_wanderer_comes_to_stand_in_rubble_is_reached(seed):
    rng = np.random.default_rng(seed)
    objects, start = heap(rng, 8), (PEN - 0.5, 6, PEN - 0.5)
    run = simulate(level_of(*objects, start=start), wander(rng, 300))
    stood = run.positions[run.on_ground]
    highest = stood[stood[:, 1].argmax()]
    assert_proves(level_of(*objects, item("finish", *highest), start=start))


def test_a_pile_in_one_spot_is_left_for_last_and_counts_against_the_budget():
    turned = [box((0, 0.5, -9), (1, 1, 1), rotation=(0, n / 40, 0)) for n in range(3000)]
    assert solve(hall(*turned), budget=3_000_000).verdict == "solved"
    assert solve(hall(*turned, barrier(-14)), budget=3_000_000).verdict == "undecided"
    assert solve(hall(*turned[:1] * 3000, barrier(-14)), budget=3_000_000).verdict == "no-route"


def test_a_place_whose_moves_fill_a_table_loses_none_of_them():
    finder = RouteFinder(hall(*[box((0, 1, 0), (1, 1, 1), role="coin")] * 1000))
    finder.survey.explore(finder.budget, 300_000, fine_pass=False)
    places = finder.survey["places"]
    assert not places["blocked"][np.abs(places["feet"]).max(axis=1) < 1].any()


def test_a_wall_is_jumped_though_a_crowd_of_coins_is_nearer():
    assert_proves(hall(barrier(-9, 1.0), *[box((0, 1, -9), (8, 2, 1.5), role="coin")] * 140))


@pytest.mark.parametrize(
    ("beyond", "verdict"), [((), "undecided"), ((mover((0, 4, -14), (8, 8, 1), [(0, 0, 0.5)], 5),), "no-route")]
)
def test_a_move_that_cannot_be_played_again_leaves_it_undecided_if_a_way_needs_it(monkeypatch, beyond, verdict):
    take, failures = Bot.take, iter(range(3 if beyond else 10**6))

    def clumsy(bot, snapshot, graph, edge, must_stop):
        fails = graph.jumps[edge] and next(failures, None) is not None
        return None if fails else take(bot, snapshot, graph, edge, must_stop)

    monkeypatch.setattr(Bot, "take", clumsy)
    assert solve(hall(*slit(1), barrier(-9, 0.9), *beyond)).verdict == verdict


def test_a_door_that_stands_on_a_trapdoor_is_never_called_no_route():
    trapdoor = box((0, -0.1, -11), (8, 0.2, 10), role="door", key="h")
    level = hall(trapdoor, door(-11, "a"), item("key", 0, 0, -2, key="a"), gap=10, finish=(0, 0, -19))
    assert solve(level).verdict != "no-route"
