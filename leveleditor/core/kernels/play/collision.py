"""Collision queries: the exact distance from the pawn to a rounded box, and the broad phase that finds boxes."""

from leveleditor.core.kernels.play.actors import is_gone, is_there, is_unlocked, log_event, offset_at
from leveleditor.core.kernels.play.vectors import ZERO, Vector, add, along, dot, get, length, put, scale, sub
from leveleditor.core.records import DOOR, NONE, READ, SLOP, SOLID, TOUCH_DISTANCE, Bits, Nearby, Record, Records, World

# In metres. Closer than this to a box's core, the direction of the normal is only rounding error.
_PIERCED = 1e-9

# In pawn radii. The tree is searched this far beyond a query, and the result is reused until the pawn leaves it.
_CACHE_MARGIN = 3.0
# In pawn radii: just over a sub-step. Whatever is farther off cannot change the pawn's way before the next one.
_READING_REACH = 0.52

_ABSENT, _TRIGGER, _BLOCKS = range(3)


def to_local(box: Record, point: Vector) -> Vector:
    offset = sub(point, get(box.centre))
    return dot(offset, get(box.x)), dot(offset, get(box.y)), dot(offset, get(box.z))


def rotate_to_world(box: Record, v: Vector) -> Vector:
    return along(along(scale(get(box.x), v[0]), get(box.y), v[1]), get(box.z), v[2])


def local_up(box: Record) -> Vector:
    return box.x[1], box.y[1], box.z[1]


def outside(point: Vector, half: Vector) -> Vector:
    """Returns the offset from the nearest point of a box to `point`, in the box's frame."""
    return (
        point[0] - min(max(point[0], -half[0]), half[0]),
        point[1] - min(max(point[1], -half[1]), half[1]),
        point[2] - min(max(point[2], -half[2]), half[2]),
    )


def _nearest_along(start: Vector, direction: Vector, span: float, half: Vector) -> float:
    """Returns how far along a segment its nearest point to a box lies.

    The slope of the squared distance never falls, and is linear between the points where the segment crosses the plane
    of a face. So it is exact to bracket the root between two such points and interpolate.
    """
    low, low_slope = 0.0, dot(outside(start, half), direction)
    if low_slope >= 0:
        return low
    high, high_slope = span, dot(outside(along(start, direction, span), half), direction)
    if high_slope <= 0:
        return high
    for face in range(6):
        axis = face >> 1
        crossing = ((half[axis] if face & 1 else -half[axis]) - start[axis]) / direction[axis]
        if low < crossing < high:  # A parallel face gives infinity or NaN, and so fails this test.
            slope = dot(outside(along(start, direction, crossing), half), direction)
            if slope < 0:
                low, low_slope = crossing, slope
            else:
                high, high_slope = crossing, slope
    return low - low_slope * (high - low) / (high_slope - low_slope)


def separation(pawn: Record, feet: Vector, box: Record) -> tuple[float, Vector, float]:
    """Returns the gap, the normal out of the box, and the height of the nearest point on the capsule's axis.

    The gap is negative in overlap. The normal is zero if the axis passes through the box's core.
    """
    base = feet[1] + pawn.radius
    start, up, half = to_local(box, (feet[0], base, feet[2])), local_up(box), get(box.half)
    rise = _nearest_along(start, up, pawn.spine, half)
    away = outside(along(start, up, rise), half)
    distance = length(away)
    normal = rotate_to_world(box, scale(away, 1 / distance)) if distance > _PIERCED else ZERO
    return distance - box.radius - pawn.radius, normal, base + rise


def _overlaps(node: Record, low: Vector, high: Vector) -> bool:
    least, most = get(node.low), get(node.high)
    in_plan = (least[0] <= high[0]) & (most[0] >= low[0]) & (least[2] <= high[2]) & (most[2] >= low[2])
    return in_plan & (least[1] <= high[1]) & (most[1] >= low[1])


def _covers(scratch: Record, low: Vector, high: Vector) -> bool:
    least, most = get(scratch.low), get(scratch.high)
    in_plan = (least[0] <= low[0]) & (most[0] >= high[0]) & (least[2] <= low[2]) & (most[2] >= high[2])
    return in_plan & (least[1] <= low[1]) & (most[1] >= high[1])


def _search(nodes: Records, slots: Records, low: Vector, high: Vector) -> int:
    """Lists the leaves that overlap a region. They are always in the tree's order, so ties break the same way."""
    first_leaf, count, node = len(nodes) >> 1, 0, 1
    while node:
        if _overlaps(nodes[node], low, high):
            if node < first_leaf:
                node *= 2
                continue
            slots[count].cached = node
            count += 1
        while node & 1:
            node >>= 1
        node += node != 0
    return count


def _place(world: World, box: Record, offset: Vector) -> None:
    home = world.homes[box.home]
    put(box.centre, add(get(home.centre), offset))
    box.top = home.top + offset[1]


def _log_reading(world: World, first: int, end: int) -> None:
    for index in range(first, end):
        bit, is_new = max(world.terms[index], ~world.terms[index]), True
        for row in range(world.scratch.events):
            is_new &= world.log[row].kind != READ or world.log[row].subject != bit
        if is_new:
            log_event(world, READ, bit, 0)


def _sort_actor(world: World, bits: Bits, box: Record, feet: Vector) -> int:
    """Returns how an actor's box counts now. That of a moving solid is put where it is."""
    scratch, actor = world.scratch, world.actors[box.actor]
    if is_gone(actor, bits):
        return _ABSENT
    kind = _TRIGGER if is_there(world, actor, bits) else _ABSENT
    # A door stops blocking before it is touched, so that it does not cost a running pawn its speed.
    if kind == _TRIGGER and (actor.role == SOLID or (actor.role == DOOR and not is_unlocked(world, actor, bits))):
        kind = _BLOCKS
    if box.frame != NONE:
        # A trigger stays at home, since the rules apply its motion themselves.
        _place(world, box, offset_at(actor, world.stops, scratch.clock) if kind == _BLOCKS else ZERO)
        scratch.fastest = max(scratch.fastest, actor.speed if kind == _BLOCKS else 0.0)
    if scratch.is_reading and actor.first_when < actor.end_key:
        own = feet if kind == _BLOCKS else sub(feet, offset_at(actor, world.stops, scratch.clock))
        if separation(world.pawn, own, box)[0] < _READING_REACH * world.pawn.radius + TOUCH_DISTANCE:
            _log_reading(world, actor.first_when, actor.first_key if kind == _ABSENT else actor.end_key)
    return kind


def gather(world: World, bits: Bits, feet: Vector, sideways: float, vertical: float) -> None:
    """Lists the solids and the triggers that the pawn could touch if it moved that far from `feet`."""
    pawn, scratch, slots = world.pawn, world.scratch, world.slots
    wide, tall = pawn.radius + sideways + TOUCH_DISTANCE + SLOP, vertical + TOUCH_DISTANCE + SLOP
    low, high = sub(feet, (wide, tall, wide)), add(feet, (wide, pawn.height + tall, wide))
    if not _covers(scratch, low, high):
        margin = _CACHE_MARGIN * pawn.radius
        put(scratch.low, sub(low, (margin, margin, margin)))
        put(scratch.high, add(high, (margin, margin, margin)))
        scratch.cached = _search(world.nodes, slots, get(scratch.low), get(scratch.high))
    solids = triggers = 0
    scratch.fastest = 0.0
    for index in range(scratch.cached):
        leaf = world.nodes[slots[index].cached]
        if not _overlaps(leaf, low, high):
            continue
        box = world.boxes[leaf.box]
        kind = _BLOCKS if box.actor == NONE else _sort_actor(world, bits, box, feet)
        if kind == _BLOCKS:
            slots[solids].solid = leaf.box
            solids += 1
        elif kind == _TRIGGER:
            slots[triggers].trigger = leaf.box
            triggers += 1
    scratch.solids, scratch.triggers = solids, triggers


def deepest_overlap(near: Nearby, feet: Vector) -> tuple[int, float, Vector]:
    """Returns the gathered solid that the pawn overlaps most (or NONE), with its gap and its normal.

    Resolving only the deepest overlap hides seams, because a face is always deeper than its neighbour's edge.
    """
    found, least, best_normal = NONE, -SLOP, ZERO
    for index in range(near.scratch.solids):
        row = near.slots[index].solid
        gap, normal, _ = separation(near.pawn, feet, near.boxes[row])
        if gap < least:
            found, least, best_normal = row, gap, normal
    return found, least, best_normal
