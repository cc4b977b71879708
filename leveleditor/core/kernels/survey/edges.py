"""Keeps the edges that moves have made, each with its events, and drops or merges those that say nothing new."""

from leveleditor.core.kernels.play.actors import is_set
from leveleditor.core.kernels.play.vectors import put
from leveleditor.core.kernels.survey.places import merge_regions, note_joined
from leveleditor.core.kernels.survey.steering import Move
from leveleditor.core.records import DOOR, NONE, READ, VANISHED, Record, World
from leveleditor.core.survey_records import ROWS_PER_TRIAL, TIMED_BIT, Tables


def has_room(world: World, tables: Tables, rows: int) -> bool:
    head = tables.head
    touches = len(tables.touches) - head.touches - ROWS_PER_TRIAL * len(world.log)
    places = min(len(tables.places) - head.places, len(tables.queue) - head.queue)
    edges = min(len(tables.edges) - head.edges, len(tables.moves) - head.moves)
    return min(touches, places, edges, len(tables.near_misses) - head.near_misses) >= rows


def add_edge(tables: Tables, source: int, target: int, move: int, distance: float) -> None:
    edge = tables.edges[tables.head.edges]
    edge.source, edge.target, edge.move, edge.length = source, target, move, distance
    tables.head.edges += 1


def add_move(tables: Tables, move: Move) -> int:
    kept = tables.moves[tables.head.moves]
    put(kept.via, move.via)
    put(kept.aim, move.aim)
    kept.jump_at, kept.frame, kept.wait, kept.moment = move.jump_at, move.frame, move.wait, tables.head.moment
    tables.head.moves += 1
    return tables.head.moves - 1


def has_touched(world: World) -> bool:
    """Checks whether the log has any event but a reading."""
    found = False
    for row in range(world.scratch.events):
        found |= world.log[row].kind != READ
    return found


def add_touches(world: World, tables: Tables) -> None:
    """Gives the events in the log to the last edge."""
    head = tables.head
    for row in range(world.scratch.events):
        event, touch = world.log[row], tables.touches[head.touches]
        if event.kind != READ or event.subject != TIMED_BIT:
            is_clear = event.kind == READ and not is_set(tables.bits, event.subject)
            touch.edge, touch.kind, touch.subject = (
                head.edges - 1,
                event.kind,
                ~event.subject if is_clear else event.subject,
            )
            head.touches += 1


def _first_touch(tables: Tables, edge: int, end: int) -> int:
    """Returns the row at which an edge's events begin, given the one at which they end."""
    while end and tables.touches[end - 1].edge == edge:
        end -= 1
    return end


def _compare(tables: Tables, edge: int, first: int, end: int, last_first: int) -> int:
    """Compares an edge, whose events are these rows, with the last edge.

    Returns `end` if they are the same, the row of the one term in which they are opposite, or else NONE.
    """
    own, last, found = tables.edges[edge], tables.edges[tables.head.edges - 1], end
    if own.target != last.target or end - first != tables.head.touches - last_first:
        return NONE
    for row in range(first, end):
        touch, other = tables.touches[row], tables.touches[last_first + row - first]
        if touch.kind == other.kind and touch.subject == other.subject:
            continue
        if found != end or touch.kind != READ or other.kind != READ or touch.subject != ~other.subject:
            return NONE
        found = row
    return found


def _drop_last(tables: Tables, first_touch: int) -> None:
    head = tables.head
    head.edges, head.touches = head.edges - 1, first_touch
    head.moves -= tables.edges[head.edges].move != NONE


def drop_if_repeated(tables: Tables) -> bool:
    """Drops the last edge if the place that is being explored already has one like it."""
    last = tables.head.edges - 1
    last_first = end = _first_touch(tables, last, tables.head.touches)
    edge = last - 1
    while edge >= 0 and tables.edges[edge].source == tables.edges[last].source:
        first = _first_touch(tables, edge, end)
        if _compare(tables, edge, first, end, last_first) == end:
            _drop_last(tables, last_first)
            return True
        edge, end = edge - 1, first
    return False


def merge_variants(tables: Tables, first_edge: int) -> None:
    """Where one move goes the same way whether a bit is set or not, it keeps one edge that does not depend on it."""
    head = tables.head
    while head.edges - 2 >= first_edge:
        end = _first_touch(tables, head.edges - 1, head.touches)
        row = _compare(tables, head.edges - 2, _first_touch(tables, head.edges - 2, end), end, end)
        is_as_straight = (tables.edges[head.edges - 1].move == NONE) == (tables.edges[head.edges - 2].move == NONE)
        if row in (NONE, end) or not is_as_straight:
            return
        _drop_last(tables, end - 1)
        for later in range(row, end - 1):
            tables.touches[later] = tables.touches[later + 1]


def is_floor_term(world: World, place: Record, term: int) -> bool:
    """Checks whether a term says only that the floor of a place is there."""
    if place.floor == NONE or world.boxes[place.floor].actor == NONE:
        return False
    actor, found = world.actors[world.boxes[place.floor].actor], False
    for index in range(actor.first_when, actor.end_key):
        found |= term == (world.terms[index] if index < actor.first_key else ~world.terms[index])
    return found


def note_connection(world: World, tables: Tables, is_walk: bool) -> None:
    """If the last edge can always be taken, and changes nothing, no other way between its regions is needed."""
    edge = tables.edges[tables.head.edges - 1]
    if edge.target == NONE:
        return
    source, target = tables.places[edge.source], tables.places[edge.target]
    for row in range(_first_touch(tables, tables.head.edges - 1, tables.head.touches), tables.head.touches):
        touch = tables.touches[row]
        if touch.kind == READ:
            is_plain = is_floor_term(world, source, touch.subject) and is_floor_term(world, target, touch.subject)
        else:
            is_plain = touch.kind == VANISHED and world.actors[touch.subject].role != DOOR
        if not is_plain:
            return
    note_joined(tables, edge.source, edge.target)
    if is_walk and source.owner == target.owner:
        merge_regions(tables.places, edge.source, edge.target)
