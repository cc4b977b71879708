"""Whatever the heap and the pawn, it never ends inside a surface or beyond one."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from leveleditor import Rectangle, simulate
from tests.play import oracle, rubble
from tests.play.scenes import level_of, wait


@st.composite
def pawns(draw):
    radius = draw(st.sampled_from([0.05, 0.3, 0.45, 0.8]))
    return {
        "radius": radius,
        "height": 2 * radius + draw(st.sampled_from([0, 0.1, 1.2])),
        "run_speed": draw(st.sampled_from([7, 40])),
        "step_height": draw(st.sampled_from([0, 0.35, 1])),
        "max_slope": draw(st.sampled_from([0, 45, 80])),
    }


def crossings(sheet, centres):
    """How many of the lines between one tick's place and the next go through a rectangle."""
    local = (centres - sheet.position) @ oracle.turn(sheet.rotation)
    flips = np.flatnonzero(local[:-1, 2] * local[1:, 2] < 0)
    before, after = local[flips], local[flips + 1]
    through = before + (after - before) * (before[:, 2] / (before[:, 2] - after[:, 2]))[:, None]
    # A tick that rounds an edge cuts the corner by less than its own length.
    inside = np.divide(sheet.size, 2) - np.linalg.norm(after - before, axis=1, keepdims=True)
    return (np.abs(through[:, :2]) < inside).all(axis=1).sum()


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(seed=st.integers(0, 2**32), pawn=st.one_of(st.just({}), pawns()))
def test_the_pawn_keeps_out_of_rubble(seed, pawn):
    rng = np.random.default_rng(seed)
    heap = rubble.heap(rng, 25)
    level = level_of(*heap, start=(0, 2, 0), pawn=pawn)
    feet = simulate(level, wait(1) + rubble.wander(rng, 40)).positions[1:]
    assert feet[:, 1].min() > -1e-4
    assert np.abs(feet[:, ::2]).max() < rubble.PEN - level.pawn.radius + 1e-4
    for item in heap:
        near = feet[np.linalg.norm(feet - item.position, axis=1) < 6][:: 8 if hasattr(item, "q") else 1]
        assert oracle.gaps(item, level.pawn, near, 9).min(initial=0) > -oracle.tolerance(item), item
        if isinstance(item, Rectangle):
            assert not crossings(item, np.add(feet, (0, level.pawn.height / 2, 0))), item


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(seed=st.integers(0, 2**32))
def test_a_pawn_dropped_on_rubble_comes_to_rest_and_can_jump(seed):
    level = level_of(*rubble.heap(np.random.default_rng(seed), 40), start=(0, 6, 0))
    run = simulate(level, wait(500))
    assert run.on_ground[400:].all()
    assert np.ptp(run.positions[400:], axis=0).max() < 1e-4
