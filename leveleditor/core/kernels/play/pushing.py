"""What solids do to the pawn when they move or appear: they carry it, push it, or crush it."""

import math

from leveleditor.core.kernels.play.actors import frame_offset
from leveleditor.core.kernels.play.collision import deepest_overlap, gather, separation
from leveleditor.core.kernels.play.slide import clip_move
from leveleditor.core.kernels.play.spawn import overlap_at
from leveleditor.core.kernels.play.vectors import UP, ZERO, Vector, add, along, dot, get, length, put, scale, sub
from leveleditor.core.records import MAX_PLANES, NONE, SLOP, Bits, Nearby, Record, World
from leveleditor.geometry.portable import sin_cos

# In pawn radii. The capsule's axis is at least 0.75 from every solid, so a push this short cannot take it through one.
MAX_PUSH = 0.7
# A pawn that is deep in a solid looks for a way out along this many headings, up, down, and the axes of that solid.
_HEADINGS = 16
# It goes half a radius at a time, up to this many times, and then finds the surface by bisection.
_MAX_STRIDES, _BISECTIONS = 400, 24


def _push(world: World, state: Record, wanted: Vector) -> bool:
    """Makes the short move nearest to `wanted` that ends clear of the gathered solids, if there is one."""
    feet, move = get(state.feet), wanted
    for count in range(MAX_PLANES):
        row, gap, normal = deepest_overlap(Nearby(world.pawn, world.scratch, world.boxes, world.slots), add(feet, move))
        if row == NONE:
            put(state.feet, add(feet, move))
            state.ground_height += move[1]
            return True
        move = clip_move(world.scratch, count, normal, dot(normal, move) - gap, wanted)
        if length(move) > MAX_PUSH * world.pawn.radius:
            break
    return False


def move_solids(world: World, state: Record, bits: Bits, until: float, has_walked: bool) -> bool:
    """Takes the moving solids on to a time, by at most a quarter of a radius. Returns False if that crushes the pawn.

    A pawn that has only just landed has had its sideways motion in the air.
    """
    carried = ZERO
    if state.on_ground or has_walked:
        carried = sub(
            frame_offset(world, state.carrier, until), frame_offset(world, state.carrier, world.scratch.clock)
        )
    lifted, reach = (0.0, carried[1], 0.0), MAX_PUSH * world.pawn.radius
    world.scratch.clock = until
    gather(world, bits, get(state.feet), reach, reach)
    # Where walls jam the pawn, its floor slides on under it.
    return (has_walked and _push(world, state, carried)) or _push(world, state, lifted)


def _direction(box: Record, index: int) -> Vector:
    if index < _HEADINGS:
        sin, cos = sin_cos(index * math.tau / _HEADINGS)
        return sin, 0.0, cos
    axis = (index - _HEADINGS) >> 1
    forward = get(box.x) if axis == 0 else get(box.y) if axis == 1 else get(box.z) if axis == 2 else UP
    return scale(forward, -1.0 if index & 1 else 1.0)


def _enters_another(world: World, start: Vector, feet: Vector) -> bool:
    """Checks whether the pawn overlaps a gathered solid that it was clear of at `start`."""
    found = False
    for index in range(world.scratch.solids):
        box = world.boxes[world.slots[index].solid]
        found |= separation(world.pawn, feet, box)[0] < -SLOP <= separation(world.pawn, start, box)[0]
    return found


def _way_out(world: World, bits: Bits, start: Vector, direction: Vector, most: float) -> float:
    """Returns how far it is in a direction to free space. It is infinite if a solid, or `most`, comes first."""
    inside, beyond, stride = 0.0, math.inf, world.pawn.radius / 2
    found = math.inf
    for _ in range(_MAX_STRIDES + _BISECTIONS):
        if inside >= most or beyond - inside < stride / (1 << _BISECTIONS):
            break
        trial = min(inside + stride, (inside + beyond) / 2)
        feet = along(start, direction, trial)
        if overlap_at(world, bits, feet)[0] == NONE:
            beyond = found = trial
        elif _enters_another(world, start, feet):
            beyond = trial
        else:
            inside = trial
    return found


def make_room(world: World, state: Record, bits: Bits) -> bool:
    """Pushes the pawn out of solids that have appeared in it. Returns False if it has nowhere to go."""
    feet, reach = get(state.feet), MAX_PUSH * world.pawn.radius
    gather(world, bits, feet, reach, reach)
    row, gap, _ = deepest_overlap(Nearby(world.pawn, world.scratch, world.boxes, world.slots), feet)
    if row == NONE or (-gap < reach and _push(world, state, ZERO)):
        return True
    best, way = math.inf, UP
    for index in range(_HEADINGS + 8):
        direction = _direction(world.boxes[row], index)
        distance = _way_out(world, bits, feet, direction, best)
        if distance < best:
            best, way = distance, direction
    if best < math.inf:
        put(state.feet, along(feet, way, best))
        state.ground_height += way[1] * best
    return best < math.inf
