"""Finds stairs that the pawn cannot walk up, and holes that cut nothing."""

from collections.abc import Iterator

from msgspec.structs import replace

from leveleditor.analysis.checks.problems import Problem, replacing
from leveleditor.analysis.findings import metres, named
from leveleditor.geometry.flights import is_too_steep, step_rise, steps_for
from leveleditor.model.holes import cells_of
from leveleditor.model.level import Level
from leveleditor.model.shapes import Box, Rectangle, Stairs


def steep_stairs(level: Level) -> Iterator[Problem]:
    pawn = level.pawn
    for item in level.objects:
        if isinstance(item, Stairs) and is_too_steep(item, pawn):
            better = replace(item, steps=steps_for(item.size[1], pawn))
            fix = None if is_too_steep(better, pawn) else replacing(f"Give them {better.steps} steps", better)
            rise, most = metres(step_rise(item), 3), metres(pawn.step_height, 3)
            message = f"Each step of {named(item)} is {rise} high, and the pawn steps {most}."
            yield Problem("steep-stairs", message, (item.id,), fix=fix)


def stray_holes(level: Level) -> Iterator[Problem]:
    for item in level.objects:
        if item.holes and isinstance(item, Rectangle | Box) and (stray := cells_of(item.size, item.holes).stray):
            kept = [hole for place, hole in enumerate(item.holes) if place not in stray]
            message = f"{named(item, 'The')} has a hole that lies outside it, and cuts nothing."
            yield Problem(
                "stray-hole", message, (item.id,), fix=replacing("Remove the hole", replace(item, holes=kept))
            )
