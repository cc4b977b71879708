"""Where a player may be lost: places that the level cannot be finished from, and edges of the world."""

from collections.abc import Iterator

import numpy as np

from leveleditor.analysis.naming import key_words, named, place
from leveleditor.analysis.problems import Problem, ids_of
from leveleditor.analysis.reach import Reach
from leveleditor.analysis.ways import NO_KEYS, START, Keys
from leveleditor.geometry.arrays import Bools, Floats, Ints, as_vec3, norm

# So many sets of keys are looked at. Past that, only as many as it takes to show that a place is no trap.
_MOST_KEY_SETS = 48


def falls(reach: Reach) -> Iterator[Problem]:
    ways = reach.ways
    brinks = reach.reached & np.append(ways.places["falls"] & ways.places["on_ground"], False)
    told = set()
    for patch in reach.patches(reach.unless_silenced(brinks, "fall-out")):
        floors, easiest = reach.floors_under(patch), patch[reach.by_fewest_jumps.cost[patch].argmin()]
        board = reach.springboard(ways.path(reach.by_fewest_jumps, easiest))
        if board is None:
            middle = _middle(ways.feet[patch])
            yield Problem(
                "fall-out", f"The pawn can fall out of the world at {place(middle)}.", ids_of(floors), as_vec3(middle)
            )
        elif board.id not in told:
            # It is the way up that wants mending, however many edges it leads to.
            told.add(board.id)
            point = ways.feet[easiest].round(3)
            message = f"The pawn can jump from {named(board)}, and fall out of the world at {place(point)}."
            yield Problem("fall-out", message, ids_of([board, *floors]), as_vec3(point))


def traps(reach: Reach) -> Iterator[Problem]:
    ways, has_finish = reach.ways, bool(reach.ways.finishes)
    if not reach.is_whole or (has_finish and reach.solution.verdict != "solved"):
        return
    doom = _Doom(reach)
    if has_finish:
        doom.hopeful(np.array([START]), NO_KEYS)
    else:
        doom.find_sinks()
    for patch in reach.patches(reach.unless_silenced(doom.trapped, "trap")):
        middle = _middle(ways.feet[patch])
        if not has_finish and 2 * len(patch) > reach.reached.sum():
            continue  # it is the level itself, and the start is outside it
        message = f"The pawn can get to {place(middle)}, but never " + (
            "finish from there." if has_finish else "leave."
        )
        if has_finish and doom.with_every_key[patch].all():
            lacking = sorted(ways.all_keys - next(keys for keys, lost in doom.by_keys if lost[patch].any()))
            wanted = key_words(lacking) if len(lacking) == 1 else "all the keys that it needs"
            message = f"The pawn can get to {place(middle)} without {wanted}, and then never finish."
        yield Problem("trap", message, ids_of(reach.floors_under(patch)), as_vec3(middle))


class _Doom:
    """Follows each set of keys that the pawn can come to hold, and notes where it is stuck with them."""

    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._ways = ways = reach.ways
        self._known: dict[Keys, tuple[Bools, Bools]] = {}
        self._sets_left = _MOST_KEY_SETS
        # With a life to spare, the pawn can leave by losing it, and begin again with its keys.
        can_die = np.append(ways.places["falls"] | ways.places["harms"], False)
        can_die[ways.source[ways.is_swept]] = True
        self._ways_out = np.flatnonzero(can_die & (reach.level.rules.lives > 1))
        self._ways_out = np.append(np.setdiff1d(self._ways_out, self._past_doomed_checkpoints()), ways.nowhere)
        self.trapped = np.zeros(ways.nowhere + 1, bool)
        self.by_keys: list[tuple[Keys, Bools]] = []
        self.with_every_key = self._leading_to(self._finishing_from(ways.all_keys), ways.costs(ways.all_keys))

    def _past_doomed_checkpoints(self) -> Ints:
        """Where losing a life is no way out, because it leads back to a checkpoint that has none."""
        ways, costs = self._ways, self._ways.costs(self._ways.all_keys)
        goals = self._finishing_from(ways.all_keys) if ways.finishes else START
        is_free = ways.flood(goals, costs, backwards=True).reached
        spots = (
            np.setdiff1d(ways.target[ways.touching(row)], [ways.nowhere]) for row, _ in ways.with_role("checkpoint")
        )
        doomed = [place for places in spots if not is_free[places].any() for place in places.tolist()]
        return np.flatnonzero(ways.flood(np.array(doomed, np.int64), costs).reached)

    def find_sinks(self) -> None:
        costs = self._ways.lengths(self._reach.usable)
        self.trapped = self._reach.reached & ~self._leading_to(np.array([START]), costs)

    def hopeful(self, entries: Ints, keys: Keys) -> Bools:
        """Which places lead to the finish, of those that the pawn gets to from `entries` with these keys."""
        ways = self._ways
        if keys in self._known and self._known[keys][0][entries].all():
            return self._known[keys][1]
        self._sets_left -= 1
        if self._sets_left < -_MOST_KEY_SETS - len(ways.keys):
            return np.ones(ways.nowhere + 1, bool)
        costs = ways.costs(keys)
        wanted = {name: edges[np.isfinite(costs[edges])] for name, edges in ways.keys.items() if name not in keys}
        goals = [self._finishing_from(keys)]
        for edges in (ways.finishing(keys), *wanted.values()):
            costs[edges] = np.inf
        reached = ways.flood(entries, costs).reached
        good = self._leading_to(goals[0], costs)
        for name, edges in wanted.items():
            edges = edges[reached[ways.source[edges]]]
            is_settled = self._sets_left < 0 and good[reached & self.with_every_key].all()
            if len(edges) and not is_settled:
                onward = self.hopeful(ways.target[edges], keys | {name})
                goals.append(ways.source[edges[onward[ways.target[edges]]]])
                good = self._leading_to(np.concatenate(goals), costs)
        self._known[keys] = reached, good
        self.trapped |= reached & ~good
        self.by_keys.append((keys, reached & ~good))
        return good

    def _finishing_from(self, keys: Keys) -> Ints:
        edges = self._ways.finishing(keys)
        return self._ways.source[edges[np.isfinite(self._ways.costs(keys)[edges])]].astype(np.int64)

    def _leading_to(self, places: Ints, costs: Floats) -> Bools:
        return self._ways.flood(np.concatenate([places, self._ways_out]), costs, backwards=True).reached


def _middle(points: Floats) -> Floats:
    return points[norm(points - points.mean(axis=0)).argmin()].round(3)
