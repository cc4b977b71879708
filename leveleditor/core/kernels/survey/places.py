"""Stores the places that are found: a spatial hash of them, the queue of those to explore, and their regions."""

import math

from leveleditor.core.kernels.play.collision import gather, separation
from leveleditor.core.kernels.play.vectors import ZERO, Vector, get, horizontal, length, put
from leveleditor.core.records import NONE, PLAYING, TOUCH_DISTANCE, Record, Records, World
from leveleditor.core.survey_records import Tables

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
        if place.on_ground:
            slot = hash_slot(place.column[0], place.column[1], len(tables.buckets))
            place.next, tables.buckets[slot] = tables.buckets[slot], row
    tables.head.indexed = tables.head.places


def place_in(tables: Tables, column: tuple[int, int], height: float, within: float, before: int) -> int:
    """Returns the newest place in a column that is older than `before` and `within` of a height, or NONE."""
    row = tables.buckets[hash_slot(column[0], column[1], len(tables.buckets))]
    while row != NONE:
        place = tables.places[row]
        is_here = place.column[0] == column[0] and place.column[1] == column[1]
        if is_here and row < before and abs(place.feet[1] - height) <= within:
            break
        row = place.next
    return row


def priority_of(place: Record, tables: Tables) -> float:
    goals, nearest = tables.goals, math.inf if tables.head.goals else 0.0
    for row in range(tables.head.goals):
        nearest = min(nearest, length(horizontal(get(place.feet), (goals[row, 0], 0.0, goals[row, 2]))))
    return place.travelled + _HEURISTIC_WEIGHT * nearest


def add_place(world: World, tables: Tables, travelled: float, floor: int) -> int:
    """Adds a place where the pawn stands now, and queues it. If `floor` is NONE, it is looked up."""
    head, state, row = tables.head, tables.state, tables.head.places
    place, feet = tables.places[row], get(state.feet)
    put(place.feet, feet)
    put(place.ground_normal, get(state.ground_normal))
    place.ground_height, place.on_ground, place.wedged = state.ground_height, state.on_ground, state.wedged
    place.column[0], place.column[1] = column_of(head, feet)
    place.travelled, place.region, place.floor = travelled, row, floor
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
    """Notes which box carries a place, and whether the place is inside a closed door."""
    feet, flattest, keys = get(place.feet), 0.0, tables.bits[0]
    tables.bits[0] = 0
    gather(world, tables.bits, feet, 0.0, 0.0)
    tables.bits[0] = keys
    for index in range(world.scratch.solids):
        row = world.slots[index].solid
        gap, normal, _ = separation(world.pawn, feet, world.boxes[row])
        if world.boxes[row].actor != NONE and gap < -TOUCH_DISTANCE / 20:
            place.in_door = True
        elif gap < TOUCH_DISTANCE and normal[1] > flattest:
            place.floor, flattest = row, normal[1]


def stand_at(state: Record, place: Record) -> None:
    put(state.feet, get(place.feet))
    put(state.ground_normal, get(place.ground_normal))
    put(state.velocity, ZERO)
    state.ground_height, state.on_ground, state.wedged = place.ground_height, place.on_ground, place.wedged
    state.lives, state.outcome, state.safe_until, state.vanished = 1, PLAYING, 0, 0
    state.jump_held = state.spawned = False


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
    """Checks whether a path with no door on it is known from the source's region to the target's."""
    slot, pair, same = _pair(tables, source, target)
    return same or tables.joined[slot] == pair
