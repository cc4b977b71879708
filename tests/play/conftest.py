from functools import partial

import pytest

from tests.play.scenes import play_placed

PLACEMENTS = {"plain": (0, (0, 0, 0)), "turned": (37, (900, 40, -700)), "11km": (-113.3, (-8000, -400, 7700))}


@pytest.fixture(params=PLACEMENTS)
def play(request):
    """Plays a scene at the origin, and again turned and far from it: the outcome may not depend on either."""
    return partial(play_placed, *PLACEMENTS[request.param])
