"""Places the pawn at a start or a checkpoint, and frees it from any solid that it is in."""

import math

from leveleditor.core.kernels.play.actors import synchronise
from leveleditor.core.kernels.play.collision import deepest_overlap, gather
from leveleditor.core.kernels.play.ground import NOTHING, stand_on, trace_down
from leveleditor.core.kernels.play.slide import clip_move
from leveleditor.core.kernels.play.vectors import UP, ZERO, Vector, add, along, dot, get, length, put
from leveleditor.core.records import MAX_PLANES, NONE, TOUCH_DISTANCE, Bits, Nearby, Record, World
from leveleditor.geometry.portable import sin_cos

# A buried pawn looks for free space straight up and along this many headings. It never looks down, because the nearest
# free space is often under the floor.
_HEADINGS = 16
# Each round of the search goes this many times farther than the last.
_GROWTH = 1.2
# This many bisections find a surface to a billionth of the distance searched.
_BISECTIONS = 30


def overlap_at(world: World, bits: Bits, feet: Vector) -> tuple[int, float, Vector]:
    gather(world, bits, feet, 0.0, 0.0)
    return deepest_overlap(Nearby(world.pawn, world.scratch, world.boxes, world.slots), feet)


def _search_for_free_space(world: World, bits: Bits, feet: Vector) -> Vector:
    best, way_out, distance = math.inf, UP, world.pawn.radius / 2
    while best == math.inf:
        for heading in range(_HEADINGS + 1):
            sin, cos = sin_cos(heading * math.tau / _HEADINGS)
            direction = (sin, 0.0, cos) if heading < _HEADINGS else UP
            inside, free, trial = 0.0, math.inf, distance
            for _ in range(_BISECTIONS):
                if overlap_at(world, bits, along(feet, direction, trial))[0] == NONE:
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


def _depenetrate(world: World, bits: Bits, feet: Vector) -> Vector:
    """Returns the nearest position at which the pawn overlaps nothing."""
    move = ZERO
    for count in range(MAX_PLANES):
        row, gap, normal = overlap_at(world, bits, add(feet, move))
        if row == NONE:
            return add(feet, move)
        move = clip_move(world.scratch, count, normal, dot(normal, move) - gap, ZERO)
        # Planes resolve only a shallow overlap, because two that nearly face each other meet far away.
        if length(normal) == 0 or length(move) > 2 * world.pawn.radius:
            break
    return _search_for_free_space(world, bits, feet)


def settle(world: World, state: Record, bits: Bits) -> None:
    """Frees the pawn from solids, and stands it on a floor that it touches, so that it can jump at once."""
    feet = _depenetrate(world, bits, get(state.feet))
    put(state.feet, feet)
    state.on_ground = state.spawned = False
    gather(world, bits, feet, 0.0, TOUCH_DISTANCE)
    first = trace_down(Nearby(world.pawn, world.scratch, world.boxes, world.slots), feet, TOUCH_DISTANCE)
    if first.kind != NOTHING and first.normal[1] >= world.pawn.min_floor_y:
        stand_on(state, first)


def spawn(world: World, state: Record, bits: Bits) -> None:
    """Puts the pawn exactly at its respawn point. The next tick settles it."""
    place = get(state.respawn)
    synchronise(world, state)
    put(state.feet, place)
    settle(world, state, bits)  # This only finds out whether it is on the ground.
    put(state.feet, place)
    put(state.stood, place)
    put(state.velocity, ZERO)
    put(state.drift, ZERO)
    state.yaw = state.stood_yaw = state.respawn_yaw
    state.spawned = True
