"""Finds what stands in the way of a rider. The survey plays only the getting on and off, and so cannot know."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.graph.nav_graph import NavGraph
from leveleditor.analysis.graph.static_world import Condition, Lock
from leveleditor.geometry.arrays import UP, as_vec3
from leveleditor.geometry.proximity import overlapping_owners
from leveleditor.geometry.sweeps import swept_volumes
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import kind_of


def crossings(
    movers: Sequence[LevelObject], others: Sequence[LevelObject], pawn: Pawn
) -> Iterator[tuple[LevelObject, LevelObject]]:
    """Yields each ferry or lift among the movers with each other object that it would carry its rider through."""
    if others and (rides := [item for item in movers if kind_of(item) in ("ferry", "lift")]):
        at_waist = [replace(item, position=as_vec3(item.position + UP * pawn.height / 2)) for item in rides]
        for row, other in zip(
            *overlapping_owners(swept_volumes(at_waist, pawn), volumes_of(others, pawn)), strict=True
        ):
            yield rides[row], others[other]


def with_clear_rides(graph: NavGraph) -> NavGraph | None:
    """Returns a graph in which a ride needs the doors, gates and hazards in its way to be gone, if there are any."""
    table, rows = graph.survey.compiled.actors.table, {item.id: row for row, item in enumerate(graph.actors)}
    fixed = [item for item in graph.actors if not item.motion and (item.blocks or item.role == "hazard")]
    needs = set()
    for ride, item in crossings([graph.actors[row] for row in graph.movers.tolist()], fixed, graph.level.pawn):
        lock = Lock(frozenset(item.key_names), int(table["coins"][rows[item.id]]))
        if (bit := graph.variables.get(Condition(frozenset(item.when)) if item.when else lock)) is not None:
            needs.add((bit, int(table["frame"][rows[ride.id]])))
    # Only getting off needs it, since the switch may be on the way.
    on, onto = graph.frame[graph.source], graph.frame[graph.target]
    edges = [(bit, np.flatnonzero((on == frame) & (onto != frame))) for bit, frame in sorted(needs)]
    return NavGraph(graph.survey, graph.budget, graph.copy(), edges) if edges else None
