"""With no route, the mark goes where the level needs fixing, not where the pawn is nearest to the finish."""

import pytest
from msgspec.structs import replace

from leveleditor import Cylinder, Rectangle, check, generate, solve
from tests.analysis.halls import barrier, box, hall, item, lava, ledge_start, placed
from tests.analysis.test_solve import PLACINGS
from tests.play.scenes import floor, wall

# Ten steps up, from z = -15 back to z = -10, and a finish upstairs, right over the start.
STAIRS = [box((3, step / 8, -15.25 + step / 2), (2, step / 4, 0.5)) for step in range(1, 11)]
UPSTAIRS = {"finish": (0, 2.6, 0)}


def test_a_sealed_stairwell_is_named_at_the_stairs():
    level = hall(*STAIRS, floor(2.5, 0, -9, (8, 22), id="lid"), **UPSTAIRS)
    problem = check(level)[0]
    assert (problem.code, problem.object_ids) == ("no-route", ("lid", "finish"))
    assert problem.position == pytest.approx((3, 0.6, -14.3), abs=1.3)


@pytest.mark.parametrize(("turn", "shift"), PLACINGS)
def test_a_pit_is_measured_though_the_finish_is_nearer_elsewhere(turn, shift):
    level = hall(*STAIRS, floor(2.5, 0, -4, (8, 12)), gap=4, **UPSTAIRS, pawn={"jump_height": 0.5})
    found = solve(placed(level, turn, shift))
    assert not found
    assert found.obstacle.distance < 2
    assert 3.9 <= float(found.obstacle.cut.label.split()[1]) <= 4.2


def test_a_hazard_far_from_the_finish_is_named():
    level = hall(*STAIRS, floor(2.5, 0, -4, (8, 12)), lava(6, z=-6), **UPSTAIRS, pawn={"jump_height": 0.5})
    assert "The hazard at (0, 0.1, -6) is in the way" in solve(level).reason


@pytest.mark.parametrize(
    ("between", "gap", "words"),
    [
        ([], 6, "A gap of 6"),
        ([floor(2.5, 0, -9, (8, 22))], 4, "cuts it off, and the ceiling shortens jumps"),
        ([barrier(-9, name="Plug")], 0, 'The wall "Plug" is in the way'),
    ],
)
def test_what_keeps_the_pawn_from_a_key_is_named_and_marked(between, gap, words):
    ends = item("finish", 0, 0, 1.5, key="a"), item("key", 0, 0, -17, key="a")
    found = solve(hall(*ends, *between, gap=gap, finish=None))
    assert "which is out of reach" in found.reason and words in found.reason
    assert found.obstacle.cut.start[2] < -5


def test_a_drop_that_a_key_cannot_be_brought_back_up_is_named():
    level = ledge_start(item("finish", 0, 3, 1.5, key="a"), item("key", 0, 0, -12, key="a"), finish=None)
    assert "no way leads back there. It would have to climb 3 m" in solve(level).reason


def partition(*, lintel):
    """Across the hall, with a doorway from x = 1 to 2. The pieces beside it could be blamed by mistake."""
    pieces = [wall((left, -9), (right, -9), 8) for left, right in ((-4, 1), (2, 3), (3, 4))]
    return [*pieces, Rectangle(position=(1.5, 5.05, -9), size=(1, 5.9))] if lintel else pieces


@pytest.mark.parametrize(("turn", "shift"), PLACINGS)
@pytest.mark.parametrize(
    ("lintel", "plug"),
    [
        (True, box((1.5, 1.25, -8.5), (2, 2.5, 1))),
        (True, box((0.5, 0.75, -9.7), (4, 1.5, 1))),
        (True, Cylinder(position=(1.5, 1.25, -8.4), radius=0.6, height=2.5)),
        (True, wall((0, -8.8), (4, -8.8), 8)),
        (False, box((1.5, 4, -8.5), (2, 8, 1))),
    ],
)
def test_what_blocks_a_doorway_is_named_and_not_the_wall_beside_it(lintel, plug, turn, shift):
    level = hall(*partition(lintel=lintel), replace(plug, id="plug"), pawn={"jump_height": 0.5})
    assert solve(placed(level, turn, shift)).obstacle.object_ids == ("plug", "finish")


def test_a_crate_in_a_maze_is_named_among_all_its_walls():
    maze = generate(24, 24, seed=1, algorithm="prim")
    route = solve(maze).positions
    crate = box(route[len(route) // 2] // 2 * (2, 0, 2) + (1, 1.5, 1), (1.9, 3, 1.9), id="crate")
    assert solve(replace(maze, objects=[*maze.objects, crate])).obstacle.object_ids[0] == "crate"


def test_a_storey_with_no_stairs_blames_no_floor():
    found = solve(hall(floor(2.5, 0, -9, (8, 22)), **UPSTAIRS))
    assert "of the finish from below" in found.reason
    assert found.reason.endswith("No stairs or ramp lead to the floor 2.5 m above.")
    assert found.obstacle.object_ids == ("finish",)


def test_a_stairwell_with_no_stairs_is_marked():
    around = [
        floor(2.5, 0, -4, (8, 12)),
        floor(2.5, 0, -17, (8, 6)),
        *(floor(2.5, x, -12, (3, 4)) for x in (-2.5, 2.5)),
    ]
    cut = solve(hall(*around, **UPSTAIRS)).obstacle.cut
    assert cut.label == "Too high: 2.5 m"
    assert abs(cut.start[0]) < 1 and abs(cut.start[2] + 12) < 2


def test_a_finish_that_nothing_leads_to_has_no_cut():
    assert solve(hall(barrier(-9), finish=(0, 6, -17))).obstacle.cut is None


def test_a_pit_before_the_stairs_is_blamed_and_not_the_climb_to_the_floor_above_it():
    level = hall(
        *STAIRS, floor(2.5, 0, -2, (8, 8)), floor(2.5, 3, -8, (2, 4)), gap=4, **UPSTAIRS, pawn={"jump_height": 0.5}
    )
    assert solve(level).obstacle.cut.label.startswith("Gap")
