"""The route finder's kernels that Python calls."""

import math

from leveleditor.analysis.kernels.heap import pop, push
from leveleditor.analysis.kernels.layout import NO_ROOM, ROWS_A_TRIAL, SPARE_ROWS, Tables
from leveleditor.analysis.kernels.leaps import leap_from, refine
from leveleditor.analysis.kernels.looking import find_footings
from leveleditor.analysis.kernels.places import add_place, column_of, index_places, place_in, priority_of
from leveleditor.analysis.kernels.steering import Move, perform, walk_to
from leveleditor.analysis.kernels.trials import has_room, trial
from leveleditor.analysis.kernels.walks import walk_from
from leveleditor.play.kernels.jit import entry_point, inlined, kernel
from leveleditor.play.kernels.layout import NONE, Arrays, Bits, Records, World
from leveleditor.play.kernels.spawn import settle, spawn
from leveleditor.play.kernels.vectors import at_height, get


@inlined
def _begin(world: World, tables: Tables) -> None:
    spawn(world, tables.state, tables.bits)
    settle(world, tables.state, tables.bits)
    start = tables.places[add_place(world, tables, 0.0, NONE)]
    trial(world, tables, tables.head.places - 1, walk_to(get(start.feet)))


@kernel
def _put_back(tables: Tables, row: int) -> None:
    """Queues a place again, without what its untried moves seemed to show."""
    place = tables.places[row]
    place.blocked = place.brinks = place.hurdles = 0
    push(tables.queue, tables.head.queue, priority_of(place, tables.goals), row)
    tables.head.queue += 1


@entry_point
def explore(arrays: Arrays, survey: Arrays, until: int, finely: bool) -> None:
    """Explores until the tick count is reached, a table needs more room, or nothing is left.

    A place that fills a table is left to be explored again, when the table has grown.
    """
    world = World(arrays[0][0], arrays[1][0], arrays[2][0], *arrays[3:])
    tables = Tables(survey[0][0], survey[1][0], *survey[2:])
    head = tables.head
    if not head.places:
        _begin(world, tables)
    index_places(tables)
    # The goals may have changed.
    for row in range(head.queue):
        place = tables.queue[row].place
        push(tables.queue, row, priority_of(tables.places[place], tables.goals), place)
    while head.ticks < until and has_room(world, tables, SPARE_ROWS):
        if head.queue:
            row = pop(tables.queue, head.queue)
            head.queue -= 1
            walk_from(world, tables, row)
            leap_from(world, tables, row)
            if not has_room(world, tables, ROWS_A_TRIAL):
                _put_back(tables, row)
        elif finely and head.refined < head.places:
            if tables.places[head.refined].hurdles:
                refine(world, tables, head.refined)
            head.refined += has_room(world, tables, ROWS_A_TRIAL)
        else:
            break
    # Leaps that found no room were counted as tried.
    for slot in range(0 if has_room(world, tables, ROWS_A_TRIAL) else len(tables.tried)):
        tables.tried[slot].key = 0


@entry_point
def locate(arrays: Arrays, survey: Arrays, points: Records, found: Records) -> None:
    """For each point on a floor: the place found there, NONE, or NO_ROOM if the pawn cannot stand there."""
    world = World(arrays[0][0], arrays[1][0], arrays[2][0], *arrays[3:])
    tables = Tables(survey[0][0], survey[1][0], *survey[2:])
    within = world.pawn.radius + tables.head.cell * min(world.pawn.max_grade, 1.0) / 2
    index_places(tables)
    for row in range(len(points)):
        point = points[row, 0], points[row, 1], points[row, 2]
        found[row] = NO_ROOM
        if find_footings(world, tables, at_height(point, point[1] + within), point[1] - within, 0):
            column = column_of(tables.head, point)
            found[row] = place_in(tables, column, tables.heights[0, 0], within, tables.head.places)


@entry_point
def attempt(
    arrays: Arrays, states: Records, bits: Bits, moves: Records, halts: bool, least: int, tape: Records
) -> tuple[int, int, int, bool]:
    """Plays a move from a state. Gives how it ended, its ticks, its work, and whether the pawn left the ground."""
    world, move = World(arrays[0][0], arrays[1][0], arrays[2][0], *arrays[3:]), moves[0]
    if states[0].ticks == 0:
        spawn(world, states[0], bits)
    played = perform(world, states[0], bits, Move(get(move.via), get(move.aim), move.jump_at), halts, least, tape)
    return played.end, played.ticks, played.work, played.flew


@entry_point
def spread(
    firsts: Records, edges: Records, ends: Records, costs: Records, heap: Records, best: Records, by: Records
) -> None:
    """Dijkstra's search from the places with a finite `best`. Place n's edges are `edges[firsts[n]:firsts[n + 1]]`.

    `by` gets the edge that each place is best reached by.
    """
    count = 0
    for row in range(len(best)):
        if best[row] < math.inf:
            push(heap, count, best[row], row)
            count += 1
    while count:
        cost, row = heap[0].priority, pop(heap, count)
        count -= 1
        for index in range(firsts[row], firsts[row + 1] if cost == best[row] else 0):
            edge = edges[index]
            if cost + costs[edge] < best[ends[index]]:
                best[ends[index]], by[ends[index]] = cost + costs[edge], edge
                push(heap, count, cost + costs[edge], ends[index])
                count += 1
