"""Puts the pawn down at a place that was chosen by hand."""

import math

from leveleditor.core.kernels.play.footing import NOTHING, first_below, stand_on
from leveleditor.core.kernels.play.nearby import deepest, gather
from leveleditor.core.kernels.play.planes import constrain
from leveleditor.core.kernels.play.vectors import UP, ZERO, Vector, add, along, dot, get, length, put
from leveleditor.core.records import MAX_PLANES, NONE, REACH, Bits, Near, Record, World
from leveleditor.geometry.portable import sin_cos

# A buried pawn looks for air straight up and along this many headings, ever farther. Never down: under a floor
# is the nearest air to much that stands on it.
_HEADINGS = 16
_GROWTH = 1.2
_HALVINGS = 30


def _overlap(world: World, bits: Bits, feet: Vector) -> tuple[int, float, Vector]:
    gather(world, bits, feet, 0.0, 0.0)
    return deepest(Near(world.pawn, world.memo, world.boxes, world.slots), feet)


def _dug_out(world: World, bits: Bits, feet: Vector) -> Vector:
    best, way_out, distance = math.inf, UP, world.pawn.radius / 2
    while best == math.inf:
        for heading in range(_HEADINGS + 1):
            sin, cos = sin_cos(heading * math.tau / _HEADINGS)
            direction = (sin, 0.0, cos) if heading < _HEADINGS else UP
            inside, free, trial = 0.0, math.inf, distance
            for _ in range(_HALVINGS):
                if _overlap(world, bits, along(feet, direction, trial))[0] == NONE:
                    free = trial
                elif free == math.inf:
                    break
                else:
                    inside = trial
                trial = (inside + free) / 2
            if free < best:
                best, way_out = free, direction
        distance *= _GROWTH
    return along(feet, way_out, best)


def _freed(world: World, bits: Bits, feet: Vector) -> Vector:
    """The nearest place where the pawn overlaps nothing."""
    move = ZERO
    for count in range(MAX_PLANES):
        row, gap, normal = _overlap(world, bits, add(feet, move))
        if row == NONE:
            return add(feet, move)
        move = constrain(world.memo, count, normal, dot(normal, move) - gap, ZERO)
        # Planes show the way out only of a shallow overlap: two that nearly face each other meet far away.
        if length(normal) == 0 or length(move) > 2 * world.pawn.radius:
            break
    return _dug_out(world, bits, feet)


def settle(world: World, state: Record, bits: Bits) -> None:
    """Frees the pawn from solids, and stands it on a floor that it touches, so that it can jump at once."""
    feet = _freed(world, bits, get(state.feet))
    put(state.feet, feet)
    state.on_ground = state.spawned = False
    gather(world, bits, feet, 0.0, REACH)
    first = first_below(Near(world.pawn, world.memo, world.boxes, world.slots), feet, REACH)
    if first.kind != NOTHING and first.normal[1] >= world.pawn.min_floor_y:
        stand_on(state, first)


def spawn(world: World, state: Record, bits: Bits) -> None:
    """Puts the pawn exactly at its place of respawn. The next tick settles it."""
    place = get(state.respawn)
    put(state.feet, place)
    settle(world, state, bits)  # only to learn whether it is on the ground
    put(state.feet, place)
    put(state.stood, place)
    put(state.velocity, ZERO)
    state.yaw = state.stood_yaw = state.respawn_yaw
    state.spawned = True
