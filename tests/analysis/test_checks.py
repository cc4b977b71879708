from functools import cache
from itertools import pairwise

import pytest
from msgspec.structs import replace

from leveleditor import Box, Cylinder, Level, Marker, Rectangle, Stairs, check, generate, simulate, solve
from leveleditor.analysis.checks.figures import figures_of
from leveleditor.analysis.checks.problems import SEVERITIES, STATIC_CODES
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.model import presets
from tests.analysis.halls import (
    barrier,
    box,
    door,
    hall,
    item,
    lava,
    ledge_start,
    placed,
    plateau,
    slit,
    slope_to_plateau,
)
from tests.analysis.test_mechanisms import LOOSE_ENDS
from tests.analysis.test_solve import GALLERY, NO_ROUTE, SOLVED
from tests.play.scenes import floor, level_of, wall

KEY = item("key", 3, 0, 1, key="a")
COIN = item("coin", 0, 0, -15, id="it")
PIT = [floor(-3, 0, -7, (8, 2), id="pit"), *(box((0, -1.6, z), (8, 3, 1)) for z in (-5.5, -8.5))]
SPIKES = box((0, -3, -7), (1, 0.4, 1), role="hazard")
SIGN = Rectangle(position=(0, 1.6, -20), size=(1, 0.5), color="red")
STEPS = [box((0, 0.2, -14), (8, 0.4, 12), id="step")]
NOOK = [wall((2, -4), (2, -8), 8), wall((2, -8), (4, -8), 8)]

# The level, the codes that it gets, and the id that the last of them names first.
FAULTY = {
    "no start": (hall(start=None), ["no-start"], None),
    "two starts": (hall(Marker(id="twin", position=(1, 0, 0))), ["extra-start"], "twin"),
    "start in a wall": (hall(wall((-1, 0.05), (1, 0.05))), ["start-in-wall"], "start"),
    "start in a block": (hall(box((0, 2, 0), (3, 4, 2.5))), ["start-in-wall"], "start"),
    "start over nothing": (hall(start=(0, 0, 30)), ["start-over-nothing", "no-route"], "finish"),
    "no finish": (hall(finish=None), ["no-finish"], None),
    "sealed": (hall(barrier(-9, id="it")), ["no-route"], "it"),
    "coin too high": (hall(item("coin", 0, 4, -5, id="it")), ["unreachable-coin"], "it"),
    "coin outside": (hall(item("coin", 4.7, 0, -5, id="it")), ["unreachable-coin"], "it"),
    "coin sealed off, and no finish": (
        hall(barrier(-9), item("coin", 0, 0, -12, id="it"), finish=None),
        ["no-finish", "unreachable-coin"],
        "it",
    ),
    "coin behind the finish": (hall(barrier(-9, role="finish", key=[]), COIN), ["unreachable-coin"], "it"),
    "checkpoint": (hall(Marker(id="it", role="checkpoint", position=(9, 0, 0))), ["unreachable-checkpoint"], "it"),
    "key behind its door": (
        hall(door(-9, "a"), item("key", 0, 0, -12, key="a", id="it")),
        ["no-route", "unreachable-key"],
        "it",
    ),
    "door with no key": (hall(door(-9, "a", id="it")), ["no-route", "missing-key"], "it"),
    "door with the wrong key": (hall(door(-9, "b", id="it"), KEY), ["no-route", "missing-key"], "it"),
    "pit with no way out": (hall(*PIT, gap=2, depth=3), ["trap"], "pit"),
    "the same, and no finish": (hall(*PIT, gap=2, depth=3, finish=None), ["no-finish", "trap"], "pit"),
    "drop without the key": (ledge_start(door(-14, "a"), item("key", 3, 3, 1, key="a")), ["trap"], "far"),
    "open edge": (hall(floor(0, -1, -7, (6, 2), id="it"), gap=2), ["fall-out"], "far"),
    "fragile hazard": (hall(barrier(-9, role="hazard", fragile=True, id="it")), ["costs-a-life"], "it"),
    "required coin": (hall(item("coin", 3, 0, -9, required=True, id="it")), ["required-skipped"], "it"),
    "door to jump": (hall(door(-9, "a", 0.9, id="it"), KEY), ["door-skipped", "needless-key"], "it"),
    "door to walk round": (hall(door(-9, "a", right=2, id="it"), KEY), ["door-skipped", "needless-key"], "it"),
    "door with a long way round": (
        hall(door(-3, "a", right=2, id="it"), wall((2, 1), (2, -18), 8), item("key", 0, 0, 1, key="a")),
        ["door-skipped", "needless-key"],
        "it",
    ),
    "finish flush on an upper floor": (
        hall(
            *GALLERY, floor(2.5, 0, -16.6, (8, 6.7)), box((0, 3, -17), (1, 1, 1), role="finish", id="it"), finish=None
        ),
        ["finish-leak"],
        "it",
    ),
    "spring outside": (hall(box((7, 0.05, -5), (1, 0.1, 1), role="spring", id="it")), ["unreachable-mechanism"], "it"),
    "coin in a wall": (hall(box((2, 1.5, -5), (3, 3, 0.4)), item("coin", 2, 0, -5, id="it")), ["buried-pickup"], "it"),
    "key through a wall": (
        hall(
            *NOOK,
            wall((2, -4), (4, -4), 8, role="door", key="a"),
            item("key", 2.25, 0, -6.5, key="a", id="it"),
            door(-14, "a"),
        ),
        ["key-leak"],
        "it",
    ),
    "checkpoint in a sweeper's path": (
        replace(
            SOLVED["sweeper"],
            objects=[*SOLVED["sweeper"].objects, Marker(id="it", role="checkpoint", position=(2, 0, -9))],
        ),
        ["spawn-in-hazard"],
        "it",
    ),
    "checkpoint in a pit with spikes": (
        hall(
            *PIT,
            replace(SPIKES, position=(-3.5, -3, -7)),
            Marker(role="checkpoint", position=(3, -3, -7)),
            gap=2,
            depth=3,
        ),
        ["trap"],
        "pit",
    ),
    "narrow gap": (hall(*slit(0.56)), ["no-route", "narrow-gap"], None),
    "steep ramp": (hall(*slope_to_plateau(52), finish=(0, 3, -17)), ["no-route", "steep-slope"], None),
    "tight jump": (hall(lava(4.1)), ["tight-margin"], "far"),
    "long lava": (hall(lava(4.7)), ["no-route", "long-jump"], "far"),
    "wide pit": (hall(gap=5.6), ["no-route", "fall-out", "long-jump"], "near"),
    "high step": (hall(*STEPS, finish=(0, 0.4, -17)), ["high-step"], "step"),
    "high ledge": (hall(plateau(1.3, id="it"), finish=(0, 1.3, -17)), ["no-route", "high-step"], "it"),
    "low ceiling": (hall(box((0, 4.85, -9), (8, 6.3, 2), id="it")), ["no-route", "low-ceiling"], "it"),
    "duplicate": (hall(*(wall((0, -5), (2, -5), id=name) for name in ("it", "x", "y"))), ["duplicate"], "it"),
    "floors that overlap": (hall(floor(0, 0, -6, (8, 6), color="red", id="it")), ["flicker", "flicker"], "it"),
    "steep stairs": (hall(Stairs(id="it", position=(-2.5, 1, -3), size=(1, 2, 2), steps=4)), ["steep-stairs"], "it"),
    "a stray hole": (
        hall(Box(id="it", position=(-2.5, 1.5, -3), size=(1, 3, 1), holes=[{"size": (1, 1, 1), "offset": (0, 9, 0)}])),
        ["stray-hole"],
        "it",
    ),
    "walls that overlap": (hall(wall((-2, -5), (1, -5), id="it"), wall((0, -5), (3.2, -5))), ["flicker"], "it"),
    "missing music": (hall(music="gone.ogg"), ["missing-music"], None),
    "missing image": (hall(replace(SIGN, texture="gone.png", id="it")), ["missing-texture"], "it"),
    "solid left out of exports": (
        hall(
            box((3, 0.1, 0), (1, 0.2, 1), role="decor", layer="notes"),
            box((-3, 0.1, 0), (1, 0.2, 1), id="it", layer="notes"),
            layers=[{"name": "notes", "exported": False}],
        ),
        ["not-exported"],
        "it",
    ),
}
CLEAN = {
    **{name: SOLVED[name] for name in ("open hall", "slit", "low wall", "ramp", "lava", "sweeper", "chain of keys")},
    **{name: SOLVED[name] for name in ("window", "finish flush with the floor", "finish flush with a wall", "crusher")},
    "start a little above the floor": hall(start=(0, 0.4, 0)),
    "start a hair in the floor, against a wall": hall(start=(3.72, -0.02, 0)),
    "sign on a wall": hall(SIGN, replace(SIGN, role="decor", position=(2, 1.6, -20), texture="builtin:coin")),
    "crates against a wall": hall(box((3.5, 0.5, -5), (1, 1, 1), color="red"), box((3.5, 0.25, -6), (1, 0.5, 1))),
    "thick walls that cross": hall(box((0, 1, -8), (3, 2, 0.3)), box((0, 1, -8), (0.3, 2, 3))),
    "brick walls that meet": hall(
        *(box(*form, texture="builtin:brick") for form in (((0, 1, -8), (3, 2, 0.3)), ((1.35, 1, -9), (0.3, 2, 2.3))))
    ),
    "tops that meet under a slab": hall(
        box((0, 1, -8), (2, 2, 1), color="red"),
        box((0.5, 1.25, -8.3), (2, 1.5, 1)),
        Cylinder(position=(0, 2.5, -8), radius=3, height=1),
    ),
    "a step up on a crate that leads nowhere": hall(
        box((3, 0.45, -5), (1.8, 0.9, 3)), box((3, 1.1, -5.5), (1.6, 0.4, 1))
    ),
    "gallery": hall(*GALLERY, finish=(-2.5, 3.2, 0)),
    "one-way drop": ledge_start(),
    "one-way drop, and no way back needed": ledge_start(door(-14, "a"), item("key", 3, 0, -10, key="a")),
    "pit to climb out of": hall(floor(-1, 0, -9, (8, 22)), gap=2, depth=3),
    "pit with spikes to die on": hall(*PIT, SPIKES, gap=2, depth=3),
    "locked side room": hall(*NOOK, wall((2, -4), (4, -4), 8, role="door", key="a"), KEY, item("coin", 3, 0, -6)),
    "door between walls that can be walked on": hall(
        *(replace(each, size=(each.size[0], 1.0), position=(each.position[0], 0.5, -9)) for each in slit(2)),
        wall((1.37, -9), (3.37, -9), 1.0, role="door", key="a", ignore=["door-skipped"]),
        KEY,
    ),
    "double door": hall(*(wall((x, -9), (x + 4, -9), 8, role="door", key="a") for x in (-4, 0)), KEY),
    "coins to jump for": hall(item("coin", 0, 1.9, -5), item("coin", 1, 0.3, -9), lava(3)),
    "coin low in a corner": hall(item("coin", 3.7, -0.7, 1.7)),
    "coin past a finish to jump over": hall(floor(0, 0, -9, (8, 2), role="finish", color="red"), COIN, finish=None),
    "coin past a finish to squeeze by": hall(*(replace(each, role="finish") for each in slit(0.7, x=0.15)), COIN),
    "coin past a finish that is locked": hall(barrier(-9, role="finish", key="a"), KEY, COIN, finish=None),
    "pillar near a wall": hall(box((3.2, 2, -8), (0.5, 4, 0.5))),
    "table to walk round": hall(floor(1.7, 0, -8, (1, 1))),
    "parapet": hall(wall((-2, -8), (2, -8), 1.3)),
}


@cache
def checked(name, turn):
    level = placed(FAULTY[name][0], turn, (0, 0, 0))
    return level, check(level)


def codes(level, **options):
    return [problem.code for problem in check(level, **options)]


@pytest.mark.parametrize("turn", [0, 37])
@pytest.mark.parametrize("name", CLEAN)
def test_a_clean_level_reports_nothing(name, turn):
    assert check(placed(CLEAN[name], turn, (turn * 20, turn, 0))) == []


@pytest.mark.parametrize("turn", [0, 37])
@pytest.mark.parametrize("name", FAULTY)
def test_each_fault_is_named_and_its_fixes_repair_it(name, turn):
    _, wanted, culprit = FAULTY[name]
    level, problems = checked(name, turn)
    assert [problem.code for problem in problems] == wanted
    assert culprit is None or problems[-1].object_ids[0] == culprit
    assert set(codes(level, route=False)) == STATIC_CODES.intersection(wanted)
    fixes = [problem.fix for problem in problems if problem.fix]
    for fix in fixes:
        level = fix(level)
    assert not fixes or set(codes(level)) <= (
        {"no-route", "unreachable-key"} if "key-leak" in wanted else {"trap"}.intersection(wanted)
    )


@pytest.mark.parametrize("yaw", [0, 90, 180, 270])
def test_a_start_in_the_middle_of_a_wall_is_moved_to_the_side_where_play_begins(yaw):
    level = hall(box((0, 2, -5), (6, 4, 0.5), rotation=(0, yaw, 0)), start=(0, 0, -5))
    begins = simulate(level, [{"ticks": 3}]).positions[-1]
    assert check(level, route=False)[0].fix.put[0].position == pytest.approx(begins, abs=0.2)


def test_every_code_has_a_case_and_a_line_in_the_manual(request):
    assert {code for _, some, _ in FAULTY.values() for code in some} | {"undecided", *LOOSE_ENDS} == set(SEVERITIES)
    manual = (request.config.rootpath / "docs" / "checks.md").read_text()
    assert [code for code in SEVERITIES if f"| `{code}` | {SEVERITIES[code]} |" not in manual] == []


@pytest.mark.parametrize("name", [name for name, (_, _, culprit) in FAULTY.items() if culprit])
def test_a_problem_is_silenced_by_its_objects(name):
    wanted, (level, problems) = FAULTY[name][1], checked(name, 0)
    named = {key for problem in problems if problem.code == wanted[-1] for key in problem.object_ids}
    quiet = [replace(each, ignore=[wanted[-1]]) if each.id in named else each for each in level.objects]
    assert codes(replace(level, objects=quiet)) == [code for code in wanted if code != wanted[-1]]


def test_many_problems_of_one_code_are_merged_and_lose_no_object():
    problems = check(hall(*(item("coin", 9 + n, 0, 0) for n in range(130))))
    assert (len(problems), problems[-1].message) == (101, "And 30 more like these.")
    assert len({key for problem in problems for key in problem.object_ids}) == 130


@pytest.mark.parametrize("name", ["pit too wide", "ramp too steep", "lava too long", "wrong key"])
def test_what_is_far_beyond_the_pawn_is_no_near_miss(name):
    assert {"steep-slope", "long-jump"}.isdisjoint(codes(NO_ROUTE[name][0]))


def test_a_row_of_pillars_is_one_problem_and_its_fix_opens_a_way():
    level = hall(*(box((x, 4, -9), (0.44, 8, 0.44), id=f"p{x}") for x in range(-4, 5)))
    _, row = check(level)
    assert row.message.endswith("It is one of 8 narrow gaps in a row.")
    assert sorted(row.object_ids) == sorted(f"p{x}" for x in range(-4, 5))
    assert solve(row.fix(level)).verdict == "solved"


def test_a_survey_that_is_cut_short_raises_no_false_alarm():
    level = hall(item("coin", 0, 0, -19))
    assert codes(level, budget=2000) == ["undecided"]


@pytest.mark.parametrize("seed", range(4))
def test_generated_mazes_are_clean(seed):
    assert check(generate(7, 6, seed=seed, storeys=1 + seed % 3, keys=seed, coins=5, loops=0.3 * (seed % 2))) == []


def test_the_figures_of_a_hall():
    figures = figures_of(RouteFinder(hall(barrier(-9, 0.9), barrier(-18.5), wall((-4, -4), (3, -4), 0.9))).reach())
    assert (figures.jumps_needed, figures.dead_ends) == (1, 0)
    assert figures.straight_line == pytest.approx(16.4, abs=0.2)
    assert figures.reachable_share == pytest.approx(1 - 0.9 / 20.8, abs=0.02)


@pytest.mark.parametrize(("loops", "turn"), [(0, 0), (0.5, 0), (0, 37)])
def test_dead_ends_are_the_cells_with_three_walls(loops, turn):
    level = generate(10, 10, seed=3, loops=loops, algorithm="prim")
    walls = [each for each in level.objects if each.role == "solid" and each.rotation[0] == 0]

    def is_walled(x, z):
        def covers(each):
            along, across = (2, 0) if abs(each.rotation[1]) == 90 else (0, 2)
            offset = x - each.position[0], 0, z - each.position[2]
            return abs(offset[across]) < 0.1 and abs(offset[along]) < each.size[0] / 2

        return any(map(covers, walls))

    ends = {(each.position[0], each.position[2]) for each in level.objects if each.role in ("start", "finish")}
    cells = {(x, z) for x in range(1, 20, 2) for z in range(1, 20, 2)} - ends
    count = sum(sum(is_walled(x + dx, z + dz) for dx, dz in ((1, 0), (-1, 0), (0, 1), (0, -1))) == 3 for x, z in cells)
    assert count > 5
    assert figures_of(RouteFinder(placed(level, turn, (0, 0, 0))).reach()).dead_ends == count


@pytest.mark.parametrize(("z", "falls"), [(-6.1, False), (-6.5, True)])
def test_a_start_lands_if_any_of_the_pawn_is_over_the_floor(z, falls):
    assert ("start-over-nothing" in codes(hall(gap=3, start=(0, 1, z)), route=False)) == falls


def test_an_empty_level_has_only_what_it_lacks():
    assert codes(Level()) == ["no-start", "no-finish"]
    assert solve(Level()).verdict == "no-route"


def test_a_fall_that_needs_a_climb_names_the_way_up_once():
    pen = [wall(a, b, 1.8) for a, b in pairwise([(-4, -4), (4, -4), (4, 4), (-4, 4), (-4, -4)])]
    crate = box((3, 0.45, 3), (1, 0.9, 1), id="crate", name="Old crate")
    (problem,) = check(level_of(floor(size=(9, 9)), *pen, crate, item("finish", -2, 0, -2)))
    assert problem.message.startswith('The pawn can jump from the box "Old crate", and fall out of the world')
    assert problem.object_ids[0] == "crate"


@pytest.mark.parametrize("kind", ["lift", "spring"])
def test_a_fall_from_the_walls_names_the_way_onto_them(kind):
    pen = [box((x, 1.5, z), size) for x, z in ((0, -4), (0, 4)) for size in [(8.3, 3, 0.3)]]
    pen += [box((x, 1.5, 0), (7.7, 3, 0.3), rotation=(0, 90, 0)) for x in (-4, 4)]
    how = {"motion": {"path": [(0, 2.9, 0)], "pause": 1}} if kind == "lift" else {"role": "spring"}
    lift = box((2.8, 0.06, 2.8), (2, 0.12, 2), **how)
    found = check(level_of(floor(size=(8, 8)), *pen, lift, item("finish", -2, 0, -2)))
    assert any(f"onto the walls by way of the {kind}" in each.message for each in found), found


def test_a_door_that_is_given_the_spare_key_takes_its_colour():
    level = hall(door(-9, "red", id="it", color=presets.key_color("red")), presets.key((0, 0, -3), "blue"))
    fix = next(problem.fix for problem in check(level) if problem.code == "missing-key")
    assert [(each.key, each.color) for each in fix.put] == [("blue", presets.key_color("blue"))]


def test_a_door_that_stands_on_its_corner_is_checked_like_any_other():
    tumbled = Box(role="door", position=(0, 1, -9), rotation=(35, 0, 45), size=(1, 1, 1))
    assert {problem.severity for problem in check(hall(tumbled, item("key", 0, 1, -2)))} <= {"warning"}
