"""Finds mechanisms with a loose end, teleporters that lead into a wall, and movers that pass through a start."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.checks.problems import Fix, Problem, ids_of, replacing
from leveleditor.analysis.findings import named, place
from leveleditor.geometry.arrays import UP, Floats, as_vec3, unit, vector
from leveleditor.geometry.proximity import overlapping_owners
from leveleditor.geometry.start import arrival_points, body_at, free_spot_near
from leveleditor.geometry.sweeps import swept_volumes
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model import presets
from leveleditor.model.groups import unused_names
from leveleditor.model.level import Level
from leveleditor.model.roles import CLEARANCE
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import NOT, LevelObject, Marker
from leveleditor.model.values import ZERO, Vec3
from leveleditor.model.wiring import TARGET_ROLES, Wire, target_of, wires_of, with_signals

# In metres: how far from an object a fix puts its new switch or arrival, and how far from any wall.
_BESIDE, _SWITCH_ROOM = 2.0, 0.48
# Finding a free spot takes a look at the whole level, so only this many problems get such a fix.
_MAX_FIXES = 10


def _spot_beside(level: Level, item: LevelObject) -> Vec3 | None:
    """A free spot on a floor, on the side of an object that faces the start."""
    start = next((each.position for each in level.objects if each.role == "start"), ZERO)
    way = unit((vector(start) - item.position) * (1 - UP))
    wide = replace(level.pawn, radius=max(level.pawn.radius, min(_SWITCH_ROOM, level.pawn.height / 2)))
    spot = free_spot_near(level.objects, wide, arrival_points([item], level.pawn)[0] + way * _BESIDE)
    return None if spot is None else as_vec3(spot.round(3))


def loose_signals(level: Level) -> Iterator[Problem]:
    wires = [
        wire
        for wire in wires_of(item for item in level.objects if item.when or item.role == "switch")
        if wire.kind == "signal"
    ]
    unset = [wire for wire in wires if wire.users and all(item.action == "off" for item in wire.sources)]
    unused = [wire for wire in wires if not wire.users]
    for count, wire in enumerate(unset):
        message = f'{named(wire.users[0], "The")} depends on "{wire.name}", which no switch turns on.'
        yield Problem("unset-signal", message, ids_of(wire.users), fix=_source_for(level, wire, unused, count))
    for wire in unused:
        message = f"Nothing depends on {named(wire.sources[0])}."
        # The fix for a signal that nothing sets needs a lone spare switch.
        fix = None if unset and len(unused) == 1 else Fix("Delete it", remove=ids_of(wire.sources))
        yield Problem("unused-signal", message, ids_of(wire.sources), fix=fix)


def _source_for(level: Level, wire: Wire, unused: list[Wire], count: int) -> Fix:
    if len(unused) == 1:
        rewired = (with_signals(item, {wire.name: unused[0].name}) for item in wire.users)
        return replacing(f'Wire it to the spare switch of "{unused[0].name}"', *rewired)
    if count < _MAX_FIXES and (feet := _spot_beside(level, wire.users[0])):
        return replacing("Add a switch beside it", presets.piece("switch", feet, signal=wire.name, color=wire.color))
    freed = (
        replace(item, when=[each for each in item.when if each.removeprefix(NOT) != wire.name]) for item in wire.users
    )
    return replacing("Remove the condition", *freed)


def loose_teleporters(level: Level) -> Iterator[Problem]:
    ends = {item.id: item for item in level.objects if item.role in TARGET_ROLES}
    teleporters = [item for item in ends.values() if item.role == "teleporter"]
    led_to = {item.target for item in teleporters}
    # One with no target that another leads to is the far end of a one-way trip.
    loose = [item for item in teleporters if not target_of(item, ends) and (item.target or item.id not in led_to)]
    spare = [item for item in ends.values() if item.role == "arrival" and item.id not in led_to]
    for count, item in enumerate(loose):
        why = {"": "has no target", item.id: "leads to itself"}.get(
            item.target, f'has the target "{item.target[:60]}", which is no arrival or teleporter of this level'
        )
        fix = Fix("Delete it", remove=(item.id,))
        if len(spare) == 1:
            fix = replacing(
                f"Lead it to the spare arrival at {place(spare[0].position)}", replace(item, target=spare[0].id)
            )
        elif count < _MAX_FIXES and (feet := _spot_beside(level, item)):
            key = next(unused_names(f"{item.id} arrival", {each.id for each in level.objects}))
            fix = replacing(
                "Add an arrival, to drag into place",
                replace(item, target=key),
                presets.arrival(feet, 0, key, item.color),
            )
        yield Problem("no-target", f"{named(item, 'The')} {why}.", (item.id,), fix=fix)
    for item in spare:
        # The fix for a teleporter that leads nowhere needs a lone spare arrival.
        deletion = None if loose and len(spare) == 1 else Fix("Delete it", remove=(item.id,))
        yield Problem("unused-arrival", f"No teleporter leads to {named(item)}.", (item.id,), fix=deletion)


def buried_targets(level: Level) -> Iterator[Problem]:
    led_to = {item.target for item in level.objects if item.target and item.target != item.id}
    if not led_to or not (
        targets := [item for item in level.objects if item.id in led_to and item.role in TARGET_ROLES]
    ):
        return
    solids, points = [item for item in level.objects if item.is_fixed_solid], arrival_points(targets, level.pawn)
    rows, walls = overlapping_owners(body_at(level.pawn, points), volumes_of(solids, level.pawn))
    for count, (row, wall) in enumerate(sorted(dict(zip(rows.tolist(), walls.tolist(), strict=True)).items())):
        target, fix = targets[row], None
        if count < _MAX_FIXES and (spot := _room_for(target, solids, level.pawn, points[row])) is not None:
            moved = replace(target, position=as_vec3(spot - points[row] + target.position))
            fix = replacing("Move it to the nearest free floor", moved)
        message = f"{named(target, 'The')} puts the pawn inside {named(solids[wall])}."
        yield Problem("target-in-wall", message, (target.id,), as_vec3(points[row]), fix)


def _room_for(target: LevelObject, solids: list[LevelObject], pawn: Pawn, point: Floats) -> Floats | None:
    """A teleporter needs room for all of it if there is any, or it could be touched through the wall."""
    low, high = volumes_of([target], pawn).owner_bounds()
    radius = min(float((high - low)[0, ::2].max()) / 2 + 2 * CLEARANCE, pawn.height / 2)
    wide = replace(pawn, radius=max(radius, pawn.radius)) if target.role == "teleporter" else pawn
    spots = (free_spot_near(solids, each, point) for each in (wide, pawn))
    return next((spot for spot in spots if spot is not None), None)


def movers_through_markers(level: Level) -> Iterator[Problem]:
    """A pawn that begins on a mover is carried by it, and so is never in its way."""
    movers = [item for item in level.objects if item.motion and item.blocks]
    markers = [item for item in level.objects if type(item) is Marker and not item.motion] if movers else []
    if not markers:
        return
    feet = np.array([item.position for item in markers])
    rows, others = overlapping_owners(body_at(level.pawn, feet), swept_volumes(movers, level.pawn))
    for row, other in sorted(dict(zip(rows.tolist(), others.tolist(), strict=True)).items()):
        marker, mover = markers[row], movers[other]
        gap = volumes_of([mover], level.pawn).distances(feet[row][None]).min()
        if marker.role != "start" or gap > level.pawn.radius / 3:
            message = f"{named(mover, 'The')} passes through {named(marker)}, and may crush a pawn that appears there."
            yield Problem("mover-in-spawn", message, (marker.id, mover.id), marker.position)
