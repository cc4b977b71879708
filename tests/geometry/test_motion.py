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
