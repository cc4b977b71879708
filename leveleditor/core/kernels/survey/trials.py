"""Tries a move from a place, and keeps it as an edge if it leads somewhere or touches something."""

from leveleditor.core.kernels.play.spawn import settle, spawn
from leveleditor.core.kernels.play.vectors import get, horizontal, length, put, sub
from leveleditor.core.kernels.survey.places import (
    add_place,
    column_of,
    merge_regions,
    note_joined,
    place_in,
    stand_at,
)
from leveleditor.core.kernels.survey.steering import EXACT, Move, MoveReport, play_move, walk_to
from leveleditor.core.records import DOOR, NONE, World
from leveleditor.core.survey_records import ARRIVED, FIRST_ACTOR_BIT, MISSED, NO_JUMP, ROWS_PER_TRIAL, STOPPED, Tables

# A column keeps at most this many unconnected places at one height. More than that only occur in rubble.
_MAX_IN_COLUMN = 4


def add_edge(tables: Tables, source: int, target: int, move: int, distance: float) -> None:
    edge = tables.edges[tables.head.edges]
    edge.source, edge.target, edge.move, edge.length = source, target, move, distance
    tables.head.edges += 1


def _take_touches(world: World, tables: Tables) -> bool:
    """Moves what the pawn has touched from its bits to the next edge. Returns True if it touched a door."""
    head, bits, opened = tables.head, tables.bits, False
    if not tables.state.vanished:
        return False
    for byte in range(FIRST_ACTOR_BIT >> 3, len(bits)):
        if not bits[byte]:
            continue
        for bit in range(8):
            if bits[byte] >> bit & 1:
                actor = 8 * byte + bit - FIRST_ACTOR_BIT
                opened |= world.actors[actor].role == DOOR
                tables.touches[head.touches].edge, tables.touches[head.touches].actor = head.edges, actor
                head.touches += 1
        bits[byte] = 0
    tables.state.vanished = 0
    return opened


def _snap_to_place(world: World, tables: Tables, travelled: float) -> tuple[int, bool]:
    """Finds a known place in the pawn's column that it can walk to, or else adds one.

    Returns the place, and whether the walk to it touched a door.
    """
    head, state, within = tables.head, tables.state, world.pawn.radius / 2
    feet, normal, height, wedged = get(state.feet), get(state.ground_normal), state.ground_height, state.wedged
    row = head.places
    for _ in range(_MAX_IN_COLUMN):
        row = place_in(tables, column_of(head, feet), feet[1], within, row)
        if row == NONE:
            return add_place(world, tables, travelled, NONE), False
        if tables.places[row].in_door and not tables.bits[0]:
            continue
        there, touches = get(tables.places[row].feet), head.touches
        if length(sub(there, feet)) < 2 * EXACT:
            return row, False
        played = play_move(world, state, tables.bits, walk_to(there), True, 0, tables.input_log)
        head.ticks += played.work
        opened = _take_touches(world, tables)
        if played.end == ARRIVED and abs(state.feet[1] - there[1]) < within / 4:
            return row, opened
        head.touches = touches
        spare = tables.places[head.places]
        put(spare.feet, feet)
        put(spare.ground_normal, normal)
        spare.ground_height, spare.on_ground, spare.wedged = height, True, wedged
        stand_at(state, spare)
    return NONE, False


def _has_edge(tables: Tables, source: int, target: int) -> bool:
    """Checks whether the place being explored already has an edge to the target that touches nothing."""
    row, touched = tables.head.edges - 1, tables.touches[tables.head.touches - 1].edge if tables.head.touches else NONE
    while row > touched and tables.edges[row].source == source:
        if tables.edges[row].target == target:
            return True
        row -= 1
    return False


def _record_edge(world: World, tables: Tables, source: int, move: Move, played: MoveReport, is_open: bool) -> None:
    head, place, touches = tables.head, tables.places[source], tables.head.touches
    start, end, target = get(place.feet), get(tables.state.feet), NONE
    opened = _take_touches(world, tables)
    bent = length(horizontal(move.via, move.aim)) > 0
    distance = (
        length(horizontal(start, move.via)) + length(horizontal(move.via, end)) if bent else length(sub(end, start))
    )
    # If no door was touched, this repeats the same move with the doors closed.
    if played.end == MISSED or (is_open and not opened):
        head.touches = touches
        return
    if played.end <= STOPPED:
        target, through_door = _snap_to_place(world, tables, place.travelled + distance)
        opened |= through_door
    if head.touches == touches and (target in (NONE, source) or _has_edge(tables, source, target)):
        return
    is_walk = not played.left_ground and move.jump_at == NO_JUMP
    rest = length(sub(get(tables.places[target].feet), end)) if target != NONE else 0.0
    if is_walk and played.end == ARRIVED and not bent and rest < 2 * EXACT:
        add_edge(tables, source, target, NONE, distance)
    else:
        kept = tables.moves[head.moves]
        put(kept.via, move.via)
        put(kept.aim, move.aim)
        kept.jump_at = move.jump_at
        add_edge(tables, source, target, head.moves, distance + rest)
        head.moves += 1
    if target != NONE and not opened:
        note_joined(tables, source, target)
        if is_walk:
            merge_regions(tables.places, source, target)


def has_room(world: World, tables: Tables, rows: int) -> bool:
    head = tables.head
    # One move may touch every actor, on its way and again while it snaps to a place.
    touches = len(tables.touches) - head.touches - 4 * len(world.actors)
    places = min(len(tables.places) - head.places, len(tables.queue) - head.queue)
    edges = min(len(tables.edges) - head.edges, len(tables.moves) - head.moves)
    return min(touches, places, edges, len(tables.near_misses) - head.near_misses) >= rows


def try_move(world: World, tables: Tables, source: int, move: Move) -> tuple[MoveReport, MoveReport]:
    """Plays a move with all doors closed, and again with them open if it came near one. Returns both reports.

    If the tables are full or the ticks are used up, it plays nothing, and the place does not count as explored.
    """
    place = tables.places[source]
    shut = last = MoveReport(MISSED, 0, 0, False, True, 0)
    can_try = has_room(world, tables, ROWS_PER_TRIAL) and tables.head.ticks < tables.head.limit
    for keys in range(1 if place.in_door else 0, 2 if can_try else 0):
        tables.bits[0] = keys
        stand_at(tables.state, place)
        last = play_move(world, tables.state, tables.bits, move, True, 0, tables.input_log)
        tables.head.ticks += last.work
        _record_edge(world, tables, source, move, last, keys == 1)
        if keys == 0 or place.in_door:
            shut = last
        if not last.met_door:
            break
    tables.bits[0] = 0
    return shut, last


def add_start(world: World, tables: Tables) -> None:
    """Makes the first place, where the pawn spawns."""
    spawn(world, tables.state, tables.bits)
    settle(world, tables.state, tables.bits)
    start = tables.places[add_place(world, tables, 0.0, NONE)]
    try_move(world, tables, tables.head.places - 1, walk_to(get(start.feet)))
