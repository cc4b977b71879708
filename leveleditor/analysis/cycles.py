"""How long the motions around each place take to repeat."""

import numpy as np

from leveleditor.analysis.stages import volumes_in
from leveleditor.analysis.ways import Ways
from leveleditor.core.records import HAZARD, NONE, TICK
from leveleditor.geometry.arrays import Floats

# In ticks. Motions that do not come round together within this are waited on for this long, and no more is claimed.
_LONGEST = 6000
_IN_STEP = 0.5


class Cycles:
    """Movers that share a place form a cluster. Between clusters the pawn can wait, so each has a cycle of its own.

    By place: `ticks` is that cycle, or 0; `is_exact` says whether it truly repeats; `can_hop` whether any hazard of
    the cluster is low enough to jump.
    """

    def __init__(self, ways: Ways) -> None:
        stage = ways.survey.stage
        table, boxes = stage.actors.table, stage.world.boxes
        movers = [
            actor for actor in ways.movers.tolist() if stage.actors.objects[actor].role in ("hazard", "key", "finish")
        ]
        self._places = {actor: np.unique(ways.source[ways.touching(actor)]) for actor in movers}
        label = np.full(ways.nowhere + 1, NONE)
        clusters: dict[int, list[int]] = {}
        for actor, places in self._places.items():
            met = np.unique(label[places]).tolist()
            clusters[actor] = [actor, *(each for other in met if other != NONE for each in clusters.pop(other))]
            for member in clusters[actor]:
                label[self._places[member]] = actor

        tops = np.full(len(table) + 1, -np.inf)
        np.maximum.at(tops, boxes["actor"], volumes_in(boxes).bounds()[1][:, 1])
        lowest_tops = np.where(table["role"] == HAZARD, tops[:-1] + stage.actors.wander_low[:, 1], np.inf)
        self.ticks, self.is_exact = np.zeros(len(label)), np.ones(len(label), bool)
        low_top = np.full(len(label), np.inf)
        for members in clusters.values():
            places = np.concatenate([self._places[member] for member in members])
            self.ticks[places], self.is_exact[places] = _together(
                table["cycle"][members] / table["speed"][members] / TICK
            )
            low_top[places] = lowest_tops[members].min()
        self.can_hop = low_top < np.append(ways.places["feet"][:, 1], 0) + stage.level.pawn.jump_height

    def movers_at(self, place: int) -> list[int]:
        return [actor for actor, places in self._places.items() if place in places]


def _together(periods: Floats) -> tuple[float, bool]:
    longest = float(periods.max())
    for laps in range(1, min(max(int(_LONGEST / longest), 1), _LONGEST) + 1):
        turns = laps * longest / periods
        if (np.abs(turns - turns.round()) * periods < _IN_STEP).all():
            return laps * longest, True
    return max(2 * longest, _LONGEST), False
