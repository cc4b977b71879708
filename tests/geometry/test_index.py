import numpy as np
import pytest

from leveleditor import Box
from leveleditor.geometry import index as indexing
from leveleditor.geometry.arrays import unit
from leveleditor.geometry.index import SpatialIndex
from leveleditor.geometry.rays import Ray
from leveleditor.model.settings import Pawn


def crossed(ray, low, high):
    ends = (np.array([low, high]) - ray.origin) / ray.direction
    return max(ends.min(axis=0).max(), 0) <= ends.max(axis=0).min()


@pytest.mark.parametrize("spread", [(300, 3, 300), (2, 300, 2)])
def test_searches_find_what_a_look_at_every_box_finds_through_any_edits(spread, monkeypatch):
    monkeypatch.setattr(indexing, "_MAX_UNCLUSTERED", 100)
    rng, index, boxes = np.random.default_rng(1), SpatialIndex(), {}

    def put(ids):
        fresh = [Box(id=str(n), position=rng.uniform(-1, 1, 3) * spread, size=rng.uniform(1, 5, 3)) for n in ids]
        index.put(fresh, Pawn())
        for box in fresh:
            boxes[box.id] = np.array(box.position) + np.outer([-0.5, 0.5], box.size)

    put(range(3000))
    for _ in range(12):
        put(rng.choice(3200, 30, replace=False))
        gone = rng.choice(list(boxes), 10, replace=False).tolist()
        index.remove(gone)
        boxes = {key: bounds for key, bounds in boxes.items() if key not in gone}
        ids, (low, high) = np.array(list(boxes)), np.array(list(boxes.values())).transpose(1, 0, 2)
        assert np.allclose(index.extent(), [low.min(axis=0), high.max(axis=0)])

        spot = low[rng.integers(len(low))] + 0.5
        meets = ((low <= spot + 9) & (high >= spot - 9)).all(axis=1)
        assert sorted(index.ids_of(index.in_box(spot - 9, spot + 9))) == sorted(ids[meets])
        planes = np.column_stack([np.vstack([np.eye(3), -np.eye(3)]), [*(9 - spot), *(9 + spot)]])
        assert sorted(index.ids_of(index.inside_planes(planes))) == sorted(ids[meets])

        direction = unit(rng.normal(size=3))
        ray = Ray(spot - 20 * direction, direction)
        slots, distances = index.along(ray)
        assert sorted(index.ids_of(slots)) == sorted(key for key, bounds in boxes.items() if crossed(ray, *bounds))
        assert (np.diff(distances) >= 0).all()


def test_an_index_that_was_emptied_finds_nothing():
    index, boxes = SpatialIndex(), [Box(id=str(n), position=(n, 0, 0), size=(1, 1, 1)) for n in range(3000)]
    index.put(boxes, Pawn())
    index.remove(box.id for box in boxes)
    assert not len(index.in_box(np.full(3, -np.inf), np.full(3, np.inf)))
    assert index.extent() is None
