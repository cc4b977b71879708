"""Two aids to the search over time: plain waiting, which is far cheaper, and a test that a goal is no dead end."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from leveleditor.analysis.graph.nav_graph import NavGraph
from leveleditor.analysis.route.bot import Bot, Snapshot
from leveleditor.analysis.route.timing import Cycles, TimedSearch
from leveleditor.geometry.arrays import Ints

# In ticks: how far apart the waits are that are tried for a move.
WAIT_STEP = 10


def wait_and_follow(
    graph: NavGraph, bot: Bot, cycles: Cycles, start: Snapshot, edges: Ints, deadline: float
) -> tuple[Snapshot, int, int] | None:
    """Waits, and then keeps to the edges, up to a safe place or a move onto a solid.

    Also returns that place, and how many edges were passed.
    """
    ends = np.flatnonzero(~graph.is_exposed[graph.target[edges]] | np.append(graph.is_timed[edges], False)[1:])
    if not len(ends) or graph.is_timed[edges[0]]:
        return None
    count, first, waited = int(ends[0]) + 1, int(graph.source[edges[0]]), start
    place, period = int(graph.target[edges[count - 1]]), cycles.stay_at(first)
    # A place that counts as exposed may be safe all the same, as it is beside a lift.
    stay = period * bool(graph.is_exposed[place])
    while waited.ticks <= min(start.ticks + period, deadline):
        after: Snapshot | None = waited
        for edge in edges[:count].tolist():
            after = after and bot.take(after, graph, edge, must_stop=False)
        if after and bot.can_stop_at(after, graph, place, start) and bot.go_to(after, graph, place, wait=stay):
            return after, place, count
        if not (later := bot.go_to(waited, graph, first, wait=WAIT_STEP)):
            break
        waited = later
    return None


@dataclass
class EscapeTest:
    """Tests whether the pawn can get clear of moving hazards. If it cannot, the next leg would fail and take the blame.

    The tests share one search, so a state that has failed is not tried again.
    """

    graph: NavGraph
    bot: Bot
    cycles: Cycles
    time_step: int

    def __call__(self, snapshot: Snapshot, place: int) -> bool:
        graph = self.graph
        if snapshot.is_finished or not graph.is_unsafe[place]:
            return True
        if self.bot.go_to(snapshot, graph, place, wait=self.cycles.stay_at(place)):
            return True
        found = self._search.snapshots(snapshot, place, np.zeros(len(graph.edges), bool))
        return any(after.is_finished or not graph.is_unsafe[at] for after, at in found)

    @cached_property
    def _search(self) -> TimedSearch:
        graph = self.graph
        exits = np.union1d(np.flatnonzero(~graph.is_unsafe[:-1]), graph.source[graph.finishing(graph.all_keys)])
        to_go = graph.dijkstra(exits, graph.lengths(~graph.banned), backwards=True).cost
        return TimedSearch(graph, self.bot, self.cycles, self.time_step, ~graph.banned, to_go, math.inf, 0)
