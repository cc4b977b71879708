import numpy as np
import pytest

from leveleditor.play.tree import tree_of


def random_bounds(count):
    rng = np.random.default_rng(count)
    low = rng.uniform(-100, 100, (count, 3)) * (1, 0, 1)
    return low, low + rng.uniform(0, 2, (count, 3))


@pytest.mark.parametrize("count", [0, 1, 2, 3, 64, 65, 1000])
def test_each_box_is_in_one_leaf_and_within_all_its_ancestors(count):
    low, high = random_bounds(count)
    nodes = tree_of(low, high)
    path = np.flatnonzero(nodes["box"] >= 0)
    rows = nodes["box"][path]
    assert sorted(rows) == list(range(count))
    while path.any():
        assert (nodes["low"][path] <= low[rows]).all()
        assert (nodes["high"][path] >= high[rows]).all()
        path //= 2


def test_a_point_is_in_few_nodes_even_among_huge_and_far_boxes():
    low, high = random_bounds(20_000)
    low[:5], high[:5] = -1e5, 1e5
    low[5:50] += 1e6
    high[5:50] += 1e6
    nodes = tree_of(low, high)
    for point in low[100:120]:
        assert ((nodes["low"] <= point) & (nodes["high"] >= point)).all(axis=1).sum() < 150
