import numpy as np
import pytest

from leveleditor.geometry.motion import Motions
from leveleditor.model.shapes import Motion


def test_motions_laid_end_to_end_do_not_run_into_each_other():
    corner = [(4, 0, 0), (4, 3, 0)]
    motions = Motions(
        [
            Motion(path=corner, speed=1, mode="restart"),
            Motion(path=[]),
            Motion(path=corner, speed=1, mode="bounce"),
            Motion(path=corner, speed=0),
            Motion(path=corner, speed=1, mode="loop"),
        ]
    )
    expected = [(2.5, 0, 0), (0, 0, 0), (4, 0.5, 0), (0, 0, 0), (2, 1.5, 0)]
    assert motions.offsets_at(9.5) == pytest.approx(np.array(expected))
    assert not motions.offsets_at(0).any()


@pytest.mark.parametrize(("mode", "count"), [("bounce", 2), ("restart", 2), ("loop", 3)])
def test_each_leg_is_listed_once_and_none_is_empty(mode, count):
    motions = Motions([None, Motion(path=[(4, 0, 0), (4, 0, 0), (4, 3, 0)], speed=1, mode=mode)])
    legs = [([0, 0, 0], [4, 0, 0]), ([4, 0, 0], [4, 3, 0]), ([4, 3, 0], [0, 0, 0])]
    assert [(start.tolist(), end.tolist()) for start, end in motions.legs(1)] == legs[:count]
    assert not list(motions.legs(0))


def test_objects_that_stand_still_have_no_offset():
    assert Motions([None, Motion(path=[(1, 0, 0)], speed=0)]).offsets_at(3).tolist() == [[0, 0, 0]] * 2
    assert Motions([]).offsets_at(3).shape == (0, 3)
