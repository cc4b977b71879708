"""Keeps the places found: a hash of the lattice's columns, the queue of those to explore, and their regions."""

import math

from leveleditor.core.kernels.play.distance import separation
from leveleditor.core.kernels.play.nearby import gather
from leveleditor.core.kernels.play.vectors import ZERO, Vector, get, length, put
from leveleditor.core.kernels.survey.heap import push
from leveleditor.core.kernels.survey.steering import across
from leveleditor.core.records import NONE, PLAYING, REACH, Record, Records, World
from leveleditor.core.survey_records import Tables

# Just over the longest that a way on the lattice is against a straight line, so that open floor is crossed directly.
_EAGERNESS = 1.1


def column_of(head: Record, point: Vector) -> tuple[int, int]:
    return math.floor(point[0] / head.cell), math.floor(point[2] / head.cell)


def slot_of(first: int, second: int, size: int) -> int:
    mixed = first * 0x2545F4914F6CDD1D + second * 0x1E3779B97F4A7C15
    return (mixed >> 24) & (size - 1)


def index_places(tables: Tables) -> None:
    for row in range(tables.head.indexed, tables.head.places):
        place = tables.places[row]
        if place.on_ground:
            slot = slot_of(place.column[0], place.column[1], len(tables.buckets))
            place.next, tables.buckets[slot] = tables.buckets[slot], row
    tables.head.indexed = tables.head.places


def place_in(tables: Tables, column: tuple[int, int], height: float, within: float, before: int) -> int:
    """The newest place in a column that is older than `before`, and `within` of a height; or NONE."""
    row = tables.buckets[slot_of(column[0], column[1], len(tables.buckets))]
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
        nearest = min(nearest, length(across(get(place.feet), (goals[row, 0], 0.0, goals[row, 2]))))
    return place.travelled + _EAGERNESS * nearest


def add_place(world: World, tables: Tables, travelled: float, floor: int) -> int:
    """Makes a place of the pawn's state. A `floor` of NONE is looked for."""
    head, state, row = tables.head, tables.state, tables.head.places
    place, feet = tables.places[row], get(state.feet)
    put(place.feet, feet)
    put(place.ground_normal, get(state.ground_normal))
    place.ground_height, place.on_ground, place.wedged = state.ground_height, state.on_ground, state.wedged
    place.column[0], place.column[1] = column_of(head, feet)
    place.travelled, place.region, place.floor = travelled, row, floor
    if floor == NONE:
        _feel_around(world, tables, place)
    head.places += 1
    index_places(tables)
    push(tables.queue, head.queue, priority_of(place, tables), row)
    head.queue += 1
    return row


def requeue(tables: Tables, row: int) -> None:
    """Queues a place again, without what its untried moves seemed to show."""
    place = tables.places[row]
    place.blocked = place.brinks = place.hurdles = 0
    push(tables.queue, tables.head.queue, priority_of(place, tables), row)
    tables.head.queue += 1


def _feel_around(world: World, tables: Tables, place: Record) -> None:
    feet, firmest, keys = get(place.feet), 0.0, tables.bits[0]
    tables.bits[0] = 0
    gather(world, tables.bits, feet, 0.0, 0.0)
    tables.bits[0] = keys
    for index in range(world.memo.solids):
        row = world.slots[index].solid
        gap, normal, _ = separation(world.pawn, feet, world.boxes[row])
        if world.boxes[row].actor != NONE and gap < -REACH / 20:
            place.in_door = True
        elif gap < REACH and normal[1] > firmest:
            place.floor, firmest = row, normal[1]


def stand_at(state: Record, place: Record) -> None:
    put(state.feet, get(place.feet))
    put(state.ground_normal, get(place.ground_normal))
    put(state.velocity, ZERO)
    state.ground_height, state.on_ground, state.wedged = place.ground_height, place.on_ground, place.wedged
    state.lives, state.outcome, state.safe_until, state.vanished = 1, PLAYING, 0, 0
    state.jump_held = state.spawned = False


def region_of(places: Records, row: int) -> int:
    while places[row].region != row:
        places[row].region = places[places[row].region].region
        row = places[row].region
    return row


def merge_regions(places: Records, first: int, second: int) -> None:
    first, second = region_of(places, first), region_of(places, second)
    places[max(first, second)].region = min(first, second)


def _pair(tables: Tables, source: int, target: int) -> tuple[int, int, bool]:
    first, second = region_of(tables.places, source), region_of(tables.places, target)
    return slot_of(first, second, len(tables.joined)), first << 32 | second, first == second


def note_joined(tables: Tables, source: int, target: int) -> None:
    slot, pair, _ = _pair(tables, source, target)
    tables.joined[slot] = pair


def are_joined(tables: Tables, source: int, target: int) -> bool:
    """Whether a way with no door in it is known to lead from the one's region to the other's."""
    slot, pair, same = _pair(tables, source, target)
    return same or tables.joined[slot] == pair
