import hashlib
from itertools import pairwise

import numpy as np
import pytest

from leveleditor import LevelError, generate
from leveleditor.formats.writing import encoded
from leveleditor.mazes.algorithms import ALGORITHMS
from tests.mazes.floor_plan import FloorPlan

each_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)


def plan_of(width, height, seed=0, **options):
    return FloorPlan(generate(width, height, seed, **options), width, height, options.get("cell", 2))


def dead_ends(plan):
    return [place for place, links in plan.links.items() if len(links) == 1]


@each_algorithm
@pytest.mark.parametrize("size", [(2, 1, 1), (1, 7, 1), (9, 6, 1), (4, 2, 2), (3, 4, 5), (7, 8, 3)])
def test_without_loops_there_is_one_route_to_every_cell(algorithm, size):
    width, height, storeys = size
    for seed in range(8):
        plan = plan_of(width, height, seed, algorithm=algorithm, storeys=storeys)
        assert len(plan.places) == width * height * storeys - 4 * (storeys - 1)
        assert plan.routes(plan.start).keys() == plan.places
        assert sum(map(len, plan.links.values())) == 2 * (len(plan.places) - 1)


def test_the_outside_and_the_stairwells_are_walled():
    plan = plan_of(6, 5, storeys=3, loops=1)
    open_sides = [
        place
        for place in plan.places
        for dx, dz in ((1, 0), (-1, 0), (0, 1), (0, -1))
        if (other := (place[0] + dx, place[1] + dz, place[2])) not in plan.places
        and frozenset([place, other]) not in plan.walls
    ]
    stair_ends = [place for place, links in plan.links.items() for other in links if other[2] != place[2]]
    assert sorted(open_sides) == sorted(stair_ends)
    assert plan.level.storeys == (0, 2.5, 5)


def test_the_algorithms_differ_in_character():
    plans = {name: plan_of(24, 24, algorithm=name) for name in ALGORITHMS}
    assert len(dead_ends(plans["prim"])) > 2.5 * len(dead_ends(plans["backtracker"]))
    routes = {name: len(plan.routes(plan.start)[plan.finish]) for name, plan in plans.items()}
    assert routes["backtracker"] > 2 * routes["prim"]
    assert min(plans, key=lambda name: len(plans[name].level.objects)) == "division"


@each_algorithm
@pytest.mark.parametrize("share", [0.25, 0.5, 1])
def test_loops_open_their_share_of_the_dead_ends(algorithm, share):
    before, after = (len(dead_ends(plan_of(16, 16, algorithm=algorithm, loops=loops))) for loops in (0, share))
    assert after == pytest.approx(before * (1 - share), abs=1.5)


@each_algorithm
def test_start_and_finish_are_as_far_apart_as_any_two_cells(algorithm):
    plan = plan_of(8, 7, algorithm=algorithm)
    longest = max(len(route) for place in plan.places for route in plan.routes(place).values())
    assert len(plan.routes(plan.start)[plan.finish]) == longest


@pytest.mark.parametrize("seed", range(12))
def test_the_start_faces_an_open_way_and_the_finish_is_on_top(seed):
    plan = plan_of(4, 3, seed, storeys=1 + seed % 3, loops=seed % 2)
    yaw = np.radians(plan.having("start")[0].rotation[1])
    ways = [np.sign(np.subtract(other, plan.start))[:2].tolist() for other in plan.links[plan.start]]
    assert [round(-np.sin(yaw)), round(-np.cos(yaw))] in ways
    assert (plan.start[2], plan.finish[2]) == (0, seed % 3)


@each_algorithm
@pytest.mark.parametrize(("storeys", "loops"), [(1, 0), (1, 1), (3, 0), (3, 1)])
def test_every_key_can_be_fetched_in_turn_and_is_needed(algorithm, storeys, loops):
    for seed in range(6):
        plan = plan_of(7, 6, seed, algorithm=algorithm, storeys=storeys, loops=loops, keys=4, coins=9)
        names = [key.key for key in plan.having("key")]
        assert len(set(names)) == 4
        for number, key in enumerate(plan.having("key")):
            assert plan.place_of(key) in plan.routes(plan.start, names[:number])
            assert plan.finish not in plan.routes(plan.start, set(names) - {key.key})
        routes, pickups = (
            plan.routes(plan.start),
            [plan.place_of(item) for item in plan.having("coin") + plan.having("key")],
        )
        assert len({*pickups, plan.start, plan.finish}) == 9 + 4 + 2
        assert all(plan.finish not in routes[place] for place in pickups)


@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "backtracker", "storeys": 3},
        {"algorithm": "prim", "storeys": 2, "loops": 0.5, "cell": 1, "wall_height": 2.2},
        {"algorithm": "division", "storeys": 2, "cell": 4, "wall_height": 2.75},
        {"algorithm": "prim", "storeys": 2, "cell": 2.5, "wall_height": 5},
    ],
)
def test_the_pawn_walks_up_and_down_and_collects_everything(options):
    plan = plan_of(6, 4, 5, keys=2, coins=3, **options)
    keys, coins = ([plan.place_of(item) for item in plan.having(role)] for role in ("key", "coin"))
    before_finish = plan.routes(plan.start)[plan.finish][-2]
    run = plan.walked([*keys, *coins, before_finish, plan.start, plan.finish])
    assert (run.outcome, run.coins, run.keys, run.lives) == ("finished", 3, {"red", "blue"}, 3)


def test_a_door_stops_a_pawn_that_has_no_key():
    plan = plan_of(6, 6, 1, keys=1)
    assert plan.place_of(plan.having("key")[0]) not in plan.routes(plan.start)[plan.finish]
    with pytest.raises(AssertionError, match="stuck"):
        plan.walked([plan.finish])


def test_walls_in_one_line_are_one_rectangle():
    walls = [item for item in generate(9, 9).objects if not item.name and item.rotation == (0, 0, 0)]
    spans = sorted((wall.position[2], wall.position[0] - wall.size[0] / 2, wall.size[0]) for wall in walls)
    assert all(z != next_z or x + length < next_x for (z, x, length), (next_z, next_x, _) in pairwise(spans))


def test_more_keys_than_colours_all_have_their_own_name():
    assert len({item.key for item in generate(12, 12, keys=20).objects if item.role == "door"}) == 20


def test_coins_leave_the_maze_as_it_was():
    assert plan_of(8, 8, loops=0.5).walls == plan_of(8, 8, loops=0.5, coins=12).walls


def test_each_seed_has_its_own_maze():
    assert len({generate(8, 8, seed).objects for seed in (-2, -1, 0, 1, 2, 2**70)}) == 6


@pytest.mark.parametrize(
    ("algorithm", "digest"),
    [("backtracker", "df13530cdc2f7de4"), ("prim", "c866910906fbf586"), ("division", "b5786c879fab77f4")],
)
def test_a_seed_gives_the_same_bytes_everywhere(algorithm, digest):
    level = generate(12, 9, 7, algorithm=algorithm, loops=0.3, storeys=2, coins=5, keys=2)
    assert hashlib.sha256(encoded(level)).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"width": 0}, "width must be from 1 to 1000"),
        ({"height": 2.5}, "height must be a whole number"),
        ({"width": 1, "height": 1}, "at least two cells"),
        ({"width": 1000, "height": 1000, "storeys": 2}, "at most 1,000,000 cells"),
        ({"seed": "one"}, "seed must be a whole number"),
        ({"algorithm": "prims"}, 'the nearest known algorithm is "prim"'),
        ({"loops": 1.5}, "loops must be from 0 to 1"),
        ({"cell": float("nan")}, "cell must be a finite number"),
        ({"width": 3, "height": 3, "storeys": 2}, "the stairs need a maze of at least 4x2 cells"),
        ({"storeys": 2, "wall_height": 2}, "at least 2.2 to stand up"),
        ({"keys": 1, "wall_height": 1}, "no door can be jumped"),
        ({"width": 4, "height": 1, "keys": 3}, "room for 2 doors, not 3"),
        ({"coins": 35}, "room for 34 coins, not 35"),
    ],
)
def test_impossible_settings_are_explained(options, cause):
    with pytest.raises(LevelError, match=cause):
        generate(**{"width": 6, "height": 6} | options)
