"""Stores the places that are found: a spatial hash of them, the queue of those to explore, and their regions."""

import math

from leveleditor.core.kernels.play.actors import frame_offset, frame_velocity, synchronise
from leveleditor.core.kernels.play.collision import gather, separation
from leveleditor.core.kernels.play.vectors import ZERO, Vector, add, at_height, get, horizontal, length, put, sub
from leveleditor.core.records import NONE, PLAYING, SLOP, TICKS_PER_SECOND, TOUCH_DISTANCE, Record, Records, World
from leveleditor.core.survey_records import TIMED_BIT, Tables

# The queue is ordered as in weighted A*. A path on the grid is up to 1.083 times as long as a straight line, so a
# weight just above that makes the search cross an open floor without filling it.
_HEURISTIC_WEIGHT = 1.1
# These multipliers are odd and have well-mixed bits. The low bits of a product are poor, so they are shifted out.
_HASH_FIRST, _HASH_SECOND, _HASH_SHIFT = 0x2545F4914F6CDD1D, 0x1E3779B97F4A7C15, 24


def push(heap: Records, count: int, priority: float, place: int) -> None:
    """Adds to a binary heap of `count` `QUEUED` records. The caller keeps the count."""
    row = count
    while row and heap[(row - 1) >> 1].priority > priority:
        heap[row] = heap[(row - 1) >> 1]
        row = (row - 1) >> 1
    heap[row].priority, heap[row].place = priority, place


def pop(heap: Records, count: int) -> int:
    least, last, row = heap[0].place, count - 1, 0
    while 2 * row + 1 < last:
        child = 2 * row + 1
        if child + 1 < last and heap[child + 1].priority < heap[child].priority:
            child += 1
        if heap[child].priority >= heap[last].priority:
            break
        heap[row] = heap[child]
        row = child
    heap[row] = heap[last]
    return least


def column_of(head: Record, point: Vector) -> tuple[int, int]:
    return math.floor(point[0] / head.cell), math.floor(point[2] / head.cell)


def hash_slot(first: int, second: int, size: int) -> int:
    """Hashes two integers into a table whose size is a power of two."""
    return ((first * _HASH_FIRST + second * _HASH_SECOND) >> _HASH_SHIFT) & (size - 1)


def index_places(tables: Tables) -> None:
    for row in range(tables.head.indexed, tables.head.places):
        place = tables.places[row]
        if place.on_ground or place.owner != NONE:
            slot = hash_slot(place.column[0], place.column[1], len(tables.buckets))
            place.next, tables.buckets[slot] = tables.buckets[slot], row
    tables.head.indexed = tables.head.places


def place_in(tables: Tables, owner: int, column: tuple[int, int], height: float, within: float, before: int) -> int:
    """Returns the newest place in a column that is older than `before` and `within` of a height, or NONE."""
    row = tables.buckets[hash_slot(column[0], column[1], len(tables.buckets))]
    while row != NONE:
        place = tables.places[row]
        is_here = place.column[0] == column[0] and place.column[1] == column[1] and place.owner == owner
        if is_here and row < before and abs(place.feet[1] - height) <= within:
            break
        row = place.next
    return row


def priority_of(place: Record, tables: Tables) -> float:
    goals, nearest = tables.goals, math.inf if tables.head.goals else 0.0
    for row in range(tables.head.goals):
        nearest = min(nearest, length(horizontal(get(place.feet), (goals[row, 0], 0.0, goals[row, 2]))))
    return place.travelled + _HEURISTIC_WEIGHT * nearest


def frame_of(place: Record) -> int:
    return max(place.owner + 0, NONE)


def store(world: World, tables: Tables, place: Record, owner: int) -> None:
    """Notes in a place where the pawn is now."""
    state = tables.state
    offset = frame_offset(world, max(owner, NONE), state.ticks / TICKS_PER_SECOND)
    put(place.feet, sub(get(state.feet), offset))
    put(place.ground_normal, get(state.ground_normal))
    place.ground_height, place.on_ground, place.wedged = state.ground_height - offset[1], state.on_ground, state.wedged
    place.owner, place.rising = owner, state.velocity[1]
    place.column[0], place.column[1] = column_of(tables.head, get(place.feet))


def add_place(world: World, tables: Tables, travelled: float, floor: int, owner: int) -> int:
    """Adds a place where the pawn is now, and queues it. If `floor` is NONE, it is looked up."""
    head, row = tables.head, tables.head.places
    place = tables.places[row]
    store(world, tables, place, owner)
    place.travelled, place.region, place.floor, place.span = travelled, row, floor, 1
    if floor == NONE:
        _find_contacts(world, tables, place)
    head.places += 1
    index_places(tables)
    push(tables.queue, head.queue, priority_of(place, tables), row)
    head.queue += 1
    return row


def requeue(tables: Tables, row: int) -> None:
    """Queues a place again, and forgets the results of its unfinished exploration."""
    place = tables.places[row]
    place.blocked = place.drops = place.jumpable = 0
    push(tables.queue, tables.head.queue, priority_of(place, tables), row)
    tables.head.queue += 1


def _find_contacts(world: World, tables: Tables, place: Record) -> None:
    """Notes which box carries the pawn, and whether it is inside a solid that is not always there."""
    feet, flattest, is_reading = get(tables.state.feet), 0.0, world.scratch.is_reading
    world.scratch.is_reading = False
    gather(world, tables.probe_bits, feet, 0.0, 0.0)
    world.scratch.is_reading = is_reading
    for index in range(world.scratch.solids):
        row = world.slots[index].solid
        box = world.boxes[row]
        gap, normal, _ = separation(world.pawn, feet, box)
        # Of two floors in one plane, the fixed one counts.
        flatness = normal[1] - (box.actor != NONE) * SLOP
        if box.actor != NONE and gap < -TOUCH_DISTANCE / 20:
            place.in_door = True
        elif gap < TOUCH_DISTANCE and flatness > flattest and box.frame == frame_of(place):
            place.floor, flattest = row, flatness


def stand_at(world: World, state: Record, place: Record, tick: int) -> None:
    offset = frame_offset(world, frame_of(place), tick / TICKS_PER_SECOND)
    put(state.feet, add(get(place.feet), offset))
    put(state.ground_normal, get(place.ground_normal))
    put(state.velocity, (0.0, place.rising + 0.0, 0.0))
    put(state.drift, ZERO)
    state.ground_height, state.on_ground, state.wedged = place.ground_height + offset[1], place.on_ground, place.wedged
    state.lives, state.outcome, state.safe_until, state.ticks, state.carrier = 1, PLAYING, 0, tick, frame_of(place)
    state.jump_held = state.spawned = False
    synchronise(world, state)


def begin_at(world: World, tables: Tables, row: int, moment: int) -> None:
    """Makes a place the one that probes and moves start from. At the moment NONE, nothing that moves is there."""
    head, place, pawn = tables.head, tables.places[row], world.pawn
    seconds = max(moment, 0) / TICKS_PER_SECOND
    head.moment, head.frame, world.scratch.clock = moment, frame_of(place), seconds
    put(head.feet, add(get(place.feet), frame_offset(world, head.frame, seconds)))
    velocity = frame_velocity(world, head.frame, seconds)
    head.takeoff = max(pawn.jump_speed + max(velocity[1], 0.0), place.rising + 0.0)
    head.jump_height, head.boost = head.takeoff * head.takeoff / (2 * pawn.gravity), length(at_height(velocity, 0.0))
    tables.bits[0] = tables.probe_bits[0] = (moment != NONE) << TIMED_BIT


def in_frame(world: World, tables: Tables, frame: int, point: Vector) -> Vector:
    """Returns where a point of the present moment is when a frame has no offset."""
    return sub(point, frame_offset(world, frame, max(tables.head.moment, 0) / TICKS_PER_SECOND))


def region_of(places: Records, row: int) -> int:
    """Finds the root in a union-find forest. A region is a set of places that walks connect."""
    while places[row].region != row:
        places[row].region = places[places[row].region].region
        row = places[row].region
    return row


def merge_regions(places: Records, first: int, second: int) -> None:
    first, second = region_of(places, first), region_of(places, second)
    places[max(first, second)].region = min(first, second)


def _pair(tables: Tables, source: int, target: int) -> tuple[int, int, bool]:
    first, second = region_of(tables.places, source), region_of(tables.places, target)
    return hash_slot(first, second, len(tables.joined)), first << 32 | second, first == second


def note_joined(tables: Tables, source: int, target: int) -> None:
    slot, pair, _ = _pair(tables, source, target)
    tables.joined[slot] = pair


def are_joined(tables: Tables, source: int, target: int) -> bool:
    """Checks whether a path with no conditions and no effects is known from the source's region to the target's."""
    slot, pair, same = _pair(tables, source, target)
    return same or tables.joined[slot] == pair
