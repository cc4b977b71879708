import numpy as np

from leveleditor import Box, Rectangle
from leveleditor.geometry.index import SpatialIndex
from leveleditor.geometry.pairs import meeting_pairs
from leveleditor.model.settings import Pawn


def test_a_pile_gives_each_box_a_few_pairs_and_hides_none_elsewhere():
    rng = np.random.default_rng(2)
    pile, elsewhere = rng.uniform(0, 0.1, (10_000, 3)), rng.uniform(-20, 20, (2000, 3)) + np.array([0, 30, 0])
    low = np.vstack([pile, elsewhere])
    i, j = meeting_pairs((low, low + 1), (low, low + 1))
    assert len(set(zip(i.tolist(), j.tolist(), strict=True))) == len(i) < 1_000_000
    assert np.all(np.abs(low[i] - low[j]) <= 1)
    assert set(i[i != j]) >= set(range(len(pile))) <= set(j[i != j])
    assert np.sum(i >= len(pile)) == np.all(np.abs(elsewhere[:, None] - elsewhere) <= 1, axis=2).sum()


def test_a_floor_of_100_km_meets_everything_on_it_however_much_that_is():
    places = np.random.default_rng(3).uniform(-50_000, 50_000, (2000, 3)) * (1, 0, 1)
    objects = [Rectangle(id="floor", rotation=(-90, 0, 0), size=(100_000, 100_000))]
    objects += [Box(id=str(number), position=place, size=(1, 1, 1)) for number, place in enumerate(places.tolist())]
    index = SpatialIndex()
    index.put(objects, Pawn())
    assert index.ids_of(index.in_box(places[7], places[7])) == ["floor", "7"]
    bounds = index.bounds(np.arange(len(objects)))
    assert np.sum(meeting_pairs(bounds, bounds)[0] == 0) == len(objects)
