"""Sums up the runs of each level: who finished, how fast, where lives were lost, and where people gave up."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from leveleditor.geometry.arrays import as_vec3, norm, stacked
from leveleditor.model.values import Vec3
from leveleditor.model.words import counted
from leveleditor.play.runs.run import Note, Run

# In metres. Points this near to a spot count towards it.
_SPOT_RADIUS = 2.5
# Only this many spots are found, in only so many points.
_MAX_SPOTS, _MAX_POINTS = 8, 2000


class Spot(NamedTuple):
    position: Vec3
    times: int


class Summary(NamedTuple):
    level: str
    tries: int
    testers: list[str]
    # These are of the tries that finished.
    seconds: list[float]
    lives_lost: int
    failed: int
    left: int
    deaths: list[Spot]
    gave_up: list[Spot]
    notes: list[tuple[str, Note]]
    runs: list[Run]

    @property
    def median(self) -> float | None:
        return statistics.median(self.seconds) if self.seconds else None

    @property
    def headline(self) -> str:
        words = f"{len(self.seconds):,} of {counted(self.tries, 'try', 'tries')} finished"
        return words if self.median is None else f"{words}, in a median of {self.median:.1f} s"


def summaries_of(runs: Iterable[Run]) -> list[Summary]:
    """Runs with no-clip, or from another start, are the designer's own, and are left out."""
    by_level: defaultdict[str, list[Run]] = defaultdict(list)
    for run in runs:
        if not run.no_clip and run.start is None:
            by_level[run.origin.level].append(run)
    return [_summary(name, some) for name, some in by_level.items()]


def _summary(name: str, runs: list[Run]) -> Summary:
    ended = {
        outcome: [run for run in runs if run.result and run.result.outcome == outcome]
        for outcome in ("finished", "failed", "playing")
    }
    deaths = [death.position for run in runs for death in run.deaths]
    return Summary(
        name,
        len(runs),
        sorted({run.origin.tester for run in runs} - {""}),
        sorted(run.seconds for run in ended["finished"]),
        len(deaths),
        len(ended["failed"]),
        len(ended["playing"]),
        _spots(deaths),
        _spots([as_vec3(run.trail.feet[-1]) for run in ended["playing"] if len(run.trail)]),
        [(run.origin.tester, note) for run in runs for note in run.notes],
        runs,
    )


def _spots(points: Sequence[Vec3]) -> list[Spot]:
    """Returns the places where most of the points lie, the busiest first."""
    left, spots = stacked(points[:_MAX_POINTS], 3), list[Spot]()
    while len(left) and len(spots) < _MAX_SPOTS:
        is_near = norm(left[:, None] - left) < _SPOT_RADIUS
        members = is_near[is_near.sum(axis=1).argmax()]
        spots.append(Spot(as_vec3(np.median(left[members], axis=0).round(1) + 0.0), int(members.sum())))
        left = left[~members]
    return spots


def spot_lines(summary: Summary) -> list[tuple[str, Spot]]:
    def at(spot: Spot) -> str:
        return f"({', '.join(f'{each:g}' for each in spot.position)})"

    return [
        *((f"{counted(spot.times, 'life', 'lives')} lost at {at(spot)}", spot) for spot in summary.deaths),
        *((f"{spot.times:,} gave up at {at(spot)}", spot) for spot in summary.gave_up),
    ]
