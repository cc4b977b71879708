"""What the editor keeps from before an edit: the proof, which it replays and mends, and the survey."""

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import generate, simulate, solve
from leveleditor.analysis.checks.catalogue import all_problems
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.analysis.route.proof import Proof
from leveleditor.analysis.route.repair import repaired
from tests.analysis.halls import barrier, box, door, hall, item, lava, mover, plateau, slit
from tests.analysis.test_mechanisms import changed, deck, gate, switch

CRATE = box((0, 1, -9), (2, 2, 1), id="crate")


def adding(level, *objects):
    return replace(level, objects=[*level.objects, *objects])


def proof_of(level):
    solution = solve(level)
    return Proof(solution.inputs, solution.positions)


def test_a_proof_holds_after_a_harmless_edit_and_says_where_another_breaks_it():
    proof = proof_of(hall())
    assert proof.play(hall(box((3, 0.5, -9), (1, 1, 1)))).seconds == solve(hall()).seconds
    assert proof.positions[proof.play(hall(barrier(-9))), 2] == pytest.approx(-9, abs=0.1)
    assert proof.positions[proof.play(hall(lava(2))), 2] == pytest.approx(-7.8, abs=0.2)


MENDABLE = {
    "a crate": (hall(), [CRATE]),
    "a wall with a gap": (hall(), slit(1.0, x=2.5)),
    "lava to jump": (hall(), [lava(2)]),
    "a crate that is passed twice": (
        changed(hall(item("key", 0, 0, -17, key="k"), finish=(0, 0, 1.5), start=(0, 0.01, -1)), "finish", key="k"),
        [CRATE],
    ),
    "a door that is open by then": (hall(item("key", 0, 0, -2, key="k"), door(-8, "k")), [CRATE]),
    "a jump after the detour": (hall(plateau(1), finish=(0, 1, -17)), [box((0, 1, -5), (2, 2, 1))]),
    "a pillar among moving hazards": (
        hall(*(mover((-4, 1, z), (2, 2, 1.4), [(8, 0, 0)], 9) for z in (-7.5, -9, -10.5))),
        [box((0, 1, -9), (4, 2, 0.4))],
    ),
    "a mover after the detour": (
        hall(mover((0, 1, -13), (8, 2, 0.5), [(0, 6, 0)], 4)),
        [box((0, 1, -4), (6, 2, 1))],
    ),
}


@pytest.mark.parametrize("name", MENDABLE)
def test_a_broken_proof_is_mended_with_a_detour(name):
    level, added = MENDABLE[name]
    proof, edited = proof_of(level), adding(level, *added)
    _, solution = repaired(proof, edited, proof.play(edited))
    played = simulate(edited, solution.inputs)
    assert (played.outcome, played.lives) == ("finished", 3)


def test_a_proof_with_no_way_round_is_not_mended():
    proof, edited = proof_of(hall()), hall(barrier(-9))
    assert repaired(proof, edited, proof.play(edited)).shape == (3,)


def test_the_break_that_is_shown_is_the_one_that_cannot_be_mended():
    proof, edited = proof_of(hall()), hall(box((0, 1, -4), (2, 2, 1)), barrier(-14))
    assert repaired(proof, edited, proof.play(edited))[2] == pytest.approx(-14, abs=0.5)


def results(level, earlier=None):
    finder = RouteFinder(level, earlier=earlier)
    problems = [(each.code, each.object_ids) for each in all_problems(finder, [])]
    return finder, (finder.solve().verdict, problems, sorted(finder.reach().keys))


def test_an_edit_in_a_maze_is_surveyed_again_only_nearby():
    level = generate(20, 20, seed=3, keys=2, coins=4)
    first, _ = results(level)
    edited = adding(level, box((21, 1, 21), (0.4, 2, 0.4)), item("coin", 9, 0, 9))
    second, found = results(edited, first.survey)
    assert second.is_resurveyed and second.survey.ticks < first.survey.ticks / 10
    assert found == results(edited)[1]


@pytest.mark.parametrize("seed", [2, 3])
def test_a_chain_of_random_edits_finds_what_a_new_survey_does(seed):
    rng = np.random.default_rng(seed)
    puzzle = item("key", 3, 0, -2, key="k"), door(-5, "k"), switch(-3, -7), gate(-10, "!a")
    level = hall(*puzzle, deck(3, 0.5, -14, (0, 2, 0)))
    finder, reused = results(level)[0], 0
    for number in range(4):
        x, z = rng.uniform(-3, 3), rng.uniform(-19, -3)
        choices = box((x, 0.4, z), (1, 0.8, 1)), item("coin", x, rng.choice([0, 5]), z), barrier(z), lava(1, z)
        edited = adding(level, replace(choices[rng.integers(4)], id=f"a{number}"))
        after, found = results(edited, finder.survey)
        assert found == results(edited)[1]
        if found[0] == "solved":
            level, finder, reused = edited, after, reused + after.is_resurveyed
    assert reused
