"""Surveys an edited level by keeping all of an earlier survey that the edit cannot have changed."""

from functools import cache

import numpy as np

from leveleditor.analysis.graph.budget import Budget
from leveleditor.analysis.graph.nav_graph import START, NavGraph
from leveleditor.analysis.graph.static_world import volumes_in
from leveleditor.analysis.graph.survey import Survey
from leveleditor.core.records import NONE, READ, TELEPORTER, Records
from leveleditor.core.survey_records import QUEUED, TIMED_BIT
from leveleditor.geometry.arrays import UP, Bools, Bounds, Floats, Ints, norm, separation
from leveleditor.geometry.pairs import components, roots
from leveleditor.play.world import CompiledLevel

# In cells: how far the pawn's centre can get in the walks from one place.
_WALK_CELLS = 4
# An edit of more boxes than this is surveyed from scratch.
_MAX_CHANGED_BOXES = 200
# The new part of a survey may take this many ticks. A larger one is not worth checking against the old.
_MAX_TICKS = 4_000_000
# Walks that are played again may end elsewhere, which leaves up to this many old places that nothing leads to.
_MAX_STRAY_PLACES = 50
# This stands for a row of the earlier survey that has no match in the new one.
_GONE = -2
# An owner below NONE encodes an actor, so `_GONE` cannot stand for an owner that is gone.
_NO_OWNER = np.iinfo(np.int32).min
_SIGNATURE_FIELDS = ("centre", "x", "y", "half", "radius", "top", "seamed")
# These fields of a place record what its moves found, so they are cleared when it is explored again.
_RESULTS = ("blocked", "drops", "jumpable", "falls", "harms", "can_die", "is_refined")


def resurveyed(earlier: Survey, compiled: CompiledLevel, budget: Budget) -> Survey | None:
    """Returns a complete survey made from a complete one, or None if the level must be surveyed from scratch."""
    survey, old, new = Survey(compiled), earlier.compiled, compiled
    is_alike = (old.start, old.level.pawn, earlier.lowest) == (new.start, new.level.pawn, survey.lowest)
    if not is_alike or earlier["places"]["span"].max() > 1 or old.level.rules != new.level.rules:
        return None
    change = _Change(earlier, survey)
    if len(change.bounds[0]) > _MAX_CHANGED_BOXES or not (kept := change.kept_places())[START]:
        return None
    change.copy(kept)
    survey.explore(budget, _MAX_TICKS, fine_pass=True)
    is_whole = survey.is_done(fine_pass=True)
    return (
        survey if is_whole and _keeps_connectivity(NavGraph(earlier, budget), kept, NavGraph(survey, budget)) else None
    )


class _Change:
    """Matches the actors, frames, bits and boxes of two surveys. Each array gives the new number for an old one.

    NONE indexes the last entry of each, which is NONE too. `bounds` are those of the boxes that only one survey has.
    """

    def __init__(self, earlier: Survey, survey: Survey) -> None:
        self._earlier, self._survey = earlier, survey
        old, new = earlier.static, survey.static
        rows = {item.id: (row, item) for row, item in enumerate(survey.compiled.actors.objects)}
        self.actors = np.append(np.full(len(old.world.actors), _GONE), NONE)
        for row, item in enumerate(earlier.compiled.actors.objects):
            if item.id in rows and rows[item.id][1] == item:
                self.actors[row] = rows[item.id][0]
                self.actors[old.sensor_of.get(row, row)] = new.sensor_of.get(rows[item.id][0], rows[item.id][0])
        leaders = np.flatnonzero(new.world.actors["frame"] == np.arange(len(new.world.actors)))
        self.frames = np.where(np.isin(self.actors, [*leaders, NONE]), self.actors, _GONE)
        self.bits = np.full(max(old.variables.values(), default=TIMED_BIT) + 1, _GONE)
        for variable, bit in old.variables.items():
            self.bits[bit] = new.variables.get(variable, _GONE)

        before, after = old.world.boxes, new.world.boxes
        signatures = np.concatenate(
            [
                _signatures(before, self.actors[before["actor"]], self.frames[before["frame"]]),
                _signatures(after, after["actor"], after["frame"]),
            ]
        )
        _, kinds = np.unique(signatures, return_inverse=True)
        new_rows = np.full(len(signatures), _GONE)
        new_rows[kinds[len(before) :]] = np.arange(len(after))
        self.boxes = np.append(new_rows[kinds[: len(before)]], NONE)
        # A teleporter's edges depend on what is at its target, so they are always played again.
        is_new = ~np.isin(kinds[len(before) :], kinds[: len(before)])
        is_new |= np.append(new.world.actors["role"] == TELEPORTER, False)[after["actor"]]
        changed = np.concatenate([before[self.boxes[:-1] == _GONE], after[is_new]], dtype=before.dtype)
        self.bounds: Bounds = volumes_in(changed).bounds()

    def _owners(self) -> Ints:
        """Returns the new `owner` of each place, or `_NO_OWNER` if that is gone."""
        owners = self._earlier["places"]["owner"]
        found = np.where(owners >= NONE, self.frames[np.maximum(owners, NONE)], self.actors[np.maximum(-2 - owners, 0)])
        return np.where(found == _GONE, _NO_OWNER, np.where(owners >= NONE, found, -2 - found))

    def _are_near_change(
        self, places: Records, across: Floats | float, above: Floats | float, depth: Floats | float
    ) -> Bools:
        """Marks the places from which a changed box is within these distances, wherever their movers are."""
        motions, pawn = self._earlier.compiled.actors.motions, self._earlier.compiled.level.pawn
        frames = np.maximum(places["owner"], NONE)
        least, most = (
            places["feet"] + np.append(ends, [0 * UP], axis=0)[frames] for ends in (motions.low, motions.high)
        )
        found = np.zeros(len(places), bool)
        for low, high in zip(*self.bounds, strict=True):
            is_level = (low[1] < most[:, 1] + pawn.height + above) & (high[1] > least[:, 1] - depth)
            rows = np.flatnonzero(is_level & (low[0] < most[:, 0] + across) & (high[0] > least[:, 0] - across))
            apart = norm(separation((low, high), (least[rows], most[rows]))[:, ::2])
            found[rows] |= apart < np.broadcast_to(across, len(places))[rows]
        return found

    def kept_places(self) -> Bools:
        places, near = self._earlier["places"], self._earlier.cell + self._earlier.compiled.level.pawn.radius
        is_gone = (self.boxes[places["floor"]] == _GONE) | (self._owners() == _NO_OWNER)
        return ~(is_gone | self._are_near_change(places, near, near, near))

    def _may_differ(self) -> Bools:
        """Marks the places from which a walk, a jump or a fall can get to a changed box."""
        earlier, pawn = self._earlier, self._earlier.compiled.level.pawn
        places, walk = earlier["places"], _WALK_CELLS * earlier.cell + pawn.radius
        boost = np.append(earlier.compiled.actors.table["speed"], 0)[np.maximum(places["owner"], NONE)]
        takeoff = np.maximum(earlier.world.pawn["jump_speed"][0] + boost, places["rising"])
        rise = takeoff * takeoff / (2 * pawn.gravity) + pawn.radius
        depth = np.maximum(places["feet"][:, 1] - self.bounds[0][:, 1].min(initial=np.inf) + pawn.height, 0)
        flight = (takeoff + np.sqrt(2 * pawn.gravity * (rise + depth))) / pawn.gravity
        flies = (places["jumpable"] != 0) | (places["owner"] != NONE)
        across, below = walk + flies * (earlier.speed + boost) * flight, np.where(flies, np.inf, walk)
        return self._are_near_change(places, across, rise, below)

    def copy(self, kept: Bools) -> None:
        """Loads the kept places into the new survey, and queues those whose moves may go differently."""
        earlier = self._earlier
        places, edges, touches, misses = (earlier[name] for name in ("places", "edges", "touches", "near_misses"))
        terms, is_term = touches["subject"], touches["kind"] == READ
        subjects = np.where(is_term, self.bits[np.maximum(terms, ~terms) * is_term], self.actors[terms * ~is_term])
        frames = np.append(self.frames[earlier["moves"]["frame"]], NONE)
        is_stale = self._may_differ() | ~kept
        is_stale[edges["source"][~np.append(kept, True)[edges["target"]] | (frames[edges["move"]] == _GONE)]] = True
        is_stale[edges["source"][touches["edge"][subjects == _GONE]]] = True
        is_stale[misses["place"][(self.boxes[misses["box"]] == _GONE) | (self.boxes[misses["other"]] == _GONE)]] = True

        has_edge = ~is_stale[edges["source"]]
        has_move = np.isin(np.arange(len(earlier["moves"])), edges["move"][has_edge])
        has_touch, new_place, new_move = has_edge[touches["edge"]], _renumbered(kept), _renumbered(has_move)
        _, firsts, regions = np.unique(roots(places["region"])[kept], return_index=True, return_inverse=True)
        places, edges, touches = places[kept], edges[has_edge], touches[has_touch]
        moves, misses = earlier["moves"][has_move], misses[~is_stale[misses["place"]]]
        places["owner"], places["floor"] = self._owners()[kept], self.boxes[places["floor"]]
        places["region"] = firsts[regions]
        for field in _RESULTS:
            places[field][is_stale[kept]] = 0
        edges["source"], edges["target"] = new_place[edges["source"]], new_place[edges["target"]]
        edges["move"], moves["frame"] = new_move[edges["move"]], self.frames[moves["frame"]]
        touches["edge"] = _renumbered(has_edge)[touches["edge"]]
        touches["subject"] = np.where(is_term & (terms < 0), ~subjects, subjects)[has_touch]
        misses["place"], misses["box"] = new_place[misses["place"]], self.boxes[misses["box"]]
        misses["other"] = self.boxes[misses["other"]]
        queue = np.zeros(is_stale[kept].sum(), QUEUED)
        queue["place"] = np.flatnonzero(is_stale[kept])
        tables = {"places": places, "edges": edges, "moves": moves, "touches": touches, "near_misses": misses}
        self._survey.load({**tables, "queue": queue}, earlier.is_cut_short)
        self._survey.scripts = {int(new_move[row]): each for row, each in earlier.scripts.items() if has_move[row]}


def _signatures(boxes: Records, actors: Ints, frames: Ints) -> Records:
    """Returns one string of bytes for each box, which says all that the pawn can tell about it."""
    rows = np.column_stack([*(boxes[field] for field in _SIGNATURE_FIELDS), actors, frames])
    return np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}").ravel()


def _renumbered(kept: Bools) -> Ints:
    return np.append(np.cumsum(kept) - 1, NONE)


def _keeps_connectivity(old: NavGraph, kept: Bools, new: NavGraph) -> bool:
    """Checks that the kept places are still connected as they were.

    A survey skips jumps between regions that are joined already. If the edit has parted them, those are missing.
    """
    reached = new.dijkstra(START, new.lengths(~new.banned)).reached[:-1]
    touches = new.survey["touches"][new.survey["touches"]["kind"] != READ]
    is_all_touched = np.isin(touches["subject"], touches["subject"][reached[new.source[touches["edge"]]]]).all()
    if (~reached).sum() > _MAX_STRAY_PLACES or not is_all_touched:
        return False
    (before, links_before), (after, links_after) = _regions(old), _regions(new)
    counted = np.flatnonzero(reached[: kept.sum()])
    before, after = before[kept][counted], after[counted]
    now = np.full(len(kept), _GONE)
    now[before] = after
    parted = now[before] != after
    wanted = {(int(now[first]), int(now[second]), is_always_open) for first, second, is_always_open in links_before}
    for first, second in set(zip(now[before][parted].tolist(), after[parted].tolist(), strict=True)):
        wanted |= {(first, second, True), (second, first, True)}
    costs = new.lengths(_are_always_open(new))
    beyond = cache(lambda place: new.dijkstra(place, costs).reached)
    return all(
        first == second or _GONE in (first, second) or beyond(first)[second]
        for first, second, _ in wanted - links_after
    )


def _are_always_open(graph: NavGraph) -> Bools:
    """Marks the edges that no key or signal matters to."""
    touches, found = graph.survey["touches"], np.ones(len(graph.edges), bool)
    found[touches["edge"][touches["kind"] == READ]] = False
    return found


def _regions(graph: NavGraph) -> tuple[Ints, set[tuple[int, int, bool]]]:
    """Labels each set of places that walks connect with one of them, and lists the links between those sets."""
    is_always_open, alive = _are_always_open(graph), graph.target != graph.death_node
    is_short = graph.edges["length"] < _WALK_CELLS * graph.survey.cell
    is_walk = alive & is_always_open & (graph.is_straight | (is_short & ~graph.jumps))
    labels = components(graph.death_node, graph.source[is_walk], graph.target[is_walk])
    rows = np.flatnonzero(alive & ~is_walk)
    ends = labels[graph.source[rows]].tolist(), labels[graph.target[rows]].tolist()
    return labels, set(zip(*ends, is_always_open[rows].tolist(), strict=True))
