"""The functions that the module exports. Each parameter is one of `layout.PARTS`; results are written into them."""

import math

from leveleditor.core.kernels.light.tiles import bake_next, plan
from leveleditor.core.kernels.play.actors import is_gone, is_there, offset_at, synchronise
from leveleditor.core.kernels.play.collision import gather, separation
from leveleditor.core.kernels.play.sounds import listen
from leveleditor.core.kernels.play.spawn import spawn
from leveleditor.core.kernels.play.step import step
from leveleditor.core.kernels.play.vectors import ZERO, along, at_height, get, put, sub
from leveleditor.core.kernels.survey.blocks import block_at, walk_from_block
from leveleditor.core.kernels.survey.edges import has_room
from leveleditor.core.kernels.survey.jumps import jump_from, refine
from leveleditor.core.kernels.survey.places import (
    begin_at,
    column_of,
    frame_of,
    index_places,
    place_in,
    pop,
    priority_of,
    push,
    requeue,
)
from leveleditor.core.kernels.survey.probes import find_floors
from leveleditor.core.kernels.survey.rides import board_from, refine_ride, ride_from
from leveleditor.core.kernels.survey.states import grow
from leveleditor.core.kernels.survey.steering import Move, play_move
from leveleditor.core.kernels.survey.trials import add_start, try_move
from leveleditor.core.kernels.survey.walks import walk_from
from leveleditor.core.light_records import Light
from leveleditor.core.records import NONE, PLAYING, TICKS_PER_SECOND, TOUCH_DISTANCE, Ears, Poses, Run, World
from leveleditor.core.survey_records import (
    NO_JUMP,
    NO_ROOM,
    ROWS_PER_TRIAL,
    SPARE_ROWS,
    Attempt,
    Graph,
    StateSearch,
    Tables,
)


def play(world: World, run: Run) -> None:
    """Plays until the inputs are used up, the run ends or the rows are full, and counts the inputs' ticks down."""
    state, used, played = run.state, 0, 0
    if state.ticks == 0:
        spawn(world, state, run.bits)
    while used < run.head.inputs:
        held = run.inputs[used]
        while held.ticks > 0 and played < run.head.rows and state.outcome == PLAYING:
            step(world, state, run.bits, held)
            run.feet[played, 0], run.feet[played, 1], run.feet[played, 2] = get(state.feet)
            run.on_ground[played] = state.on_ground
            held.ticks -= 1
            played += 1
        if held.ticks > 0:
            break
        used += 1
    run.head.inputs, run.head.rows = used, played


def touching(world: World, run: Run) -> None:
    """Lists the boxes that the pawn touches now."""
    feet, count = get(run.state.feet), 0
    synchronise(world, run.state)
    gather(world, run.bits, feet, 0.0, 0.0)
    solids = world.scratch.solids
    for index in range(solids + world.scratch.triggers):
        blocks = index < solids
        box = world.boxes[world.slots[index].solid if blocks else world.slots[index - solids].trigger]
        offset = ZERO if blocks else offset_at(world.actors[box.actor], world.stops, run.state.ticks / TICKS_PER_SECOND)
        gap, normal, height = separation(world.pawn, sub(feet, offset), box)
        if gap <= TOUCH_DISTANCE:
            found = run.touching[count]
            put(found.point, along(at_height(feet, height + offset[1]), normal, -world.pawn.radius - gap))
            put(found.normal, normal)
            found.gap, found.owner, found.blocks = gap, box.owner, blocks
            count += 1
    run.head.rows = count


def pose(world: World, run: Run, poses: Poses) -> None:
    for row in range(len(poses.poses)):
        actor, found = world.actors[row], poses.poses[row]
        put(found.offset, offset_at(actor, world.stops, poses.seconds[0]))
        found.is_there, found.is_gone = is_there(world, actor, run.bits), is_gone(actor, run.bits)


def hear(world: World, run: Run, ears: Ears) -> None:
    listen(world, run.state, run.bits, ears)


def plan_light(light: Light) -> None:
    plan(light)


def bake_light(light: Light) -> None:
    bake_next(light)


def attempt(world: World, run: Run, attempt: Attempt) -> None:
    """Plays one move from the run's state."""
    head, given = attempt.head, attempt.move
    move = Move(get(given.via), get(given.aim), given.jump_at, given.frame + 0, given.wait + 0)
    if run.state.ticks == 0:
        spawn(world, run.state, run.bits)
    played = play_move(world, run.state, run.bits, move, head.must_stop, attempt.input_log)
    head.end, head.ticks, head.work, head.left_ground = played.end, played.ticks, played.work, played.left_ground


def explore(world: World, tables: Tables) -> None:
    """Explores until the tick count is reached, a table needs more room, or nothing is left.

    A place that fills a table is left to be explored again, when the table has grown.
    """
    head = tables.head
    if not head.places:
        add_start(world, tables)
    index_places(tables)
    # The goals may have changed.
    for row in range(head.queue):
        place = tables.queue[row].place
        push(tables.queue, row, priority_of(tables.places[place], tables), place)
    while head.ticks < head.until and has_room(world, tables, SPARE_ROWS):
        if head.queue:
            row = pop(tables.queue, head.queue)
            head.queue -= 1
            if frame_of(tables.places[row]) != NONE:
                ride_from(world, tables, row)
            elif tables.places[row].span > 1:
                begin_at(world, tables, row, NONE)
                walk_from_block(world, tables, row)
            else:
                begin_at(world, tables, row, NONE)
                walk_from(world, tables, row)
                jump_from(world, tables, row)
                if world.rules.has_movers:
                    board_from(world, tables, row)
            if not has_room(world, tables, ROWS_PER_TRIAL):
                requeue(tables, row)
        elif head.fine_pass and head.refined < head.places:
            row, unrefined = head.refined + 0, tables.places[head.refined]
            if unrefined.jumpable and not unrefined.is_refined and frame_of(unrefined) != NONE:
                refine_ride(world, tables, row)
            elif unrefined.jumpable and not unrefined.is_refined:
                begin_at(world, tables, row, NONE)
                refine(world, tables, row)
            unrefined.is_refined = has_room(world, tables, ROWS_PER_TRIAL)
            head.refined += unrefined.is_refined
        else:
            break
    if not has_room(world, tables, ROWS_PER_TRIAL):
        # Jumps that were skipped for lack of room have been counted as tried.
        for slot in range(len(tables.tried)):
            tables.tried[slot].key = 0


def try_script(world: World, tables: Tables) -> None:
    """Makes edges of the script, if it leads anywhere."""
    head, jump_at = tables.head, NO_JUMP
    for row in range(head.script):
        jump_at = 0 if tables.script[row].jump else jump_at
    index_places(tables)
    begin_at(world, tables, head.source + 0, NONE)
    try_move(world, tables, head.source + 0, Move(get(head.feet), get(head.feet), jump_at, NONE, 0))
    head.script = 0


def search_states(world: World, search: StateSearch) -> None:
    grow(world, search)


def locate(world: World, tables: Tables) -> None:
    """Finds the place at each point on a floor. It is NONE if there is none, and NO_ROOM if the pawn does not fit."""
    within = world.pawn.radius + tables.head.cell * min(world.pawn.max_grade, 1.0) / 2
    index_places(tables)
    points, found, tables.probe_bits[0] = tables.points, tables.found, 0
    for row in range(tables.head.points):
        point = points[row, 0], points[row, 1], points[row, 2]
        found[row] = NO_ROOM
        if find_floors(world, tables, at_height(point, point[1] + within), point[1] - within, 0):
            column = column_of(tables.head, point)
            found[row] = place_in(tables, NONE, column, tables.floors[0].height, within, tables.head.places)
            if found[row] == NONE:
                found[row] = block_at(tables, column, tables.floors[0].height, within)


def dijkstra(graph: Graph) -> None:
    """Searches from the nodes that have a finite `best`."""
    firsts, edges, ends, costs, limit, heap, best, parent_edge = graph
    count = 0
    for row in range(len(best)):
        if best[row] < math.inf:
            push(heap, count, best[row], row)
            count += 1
    while count:
        cost, row = heap[0].priority, pop(heap, count)
        count -= 1
        if cost > limit[0]:
            break
        if cost != best[row]:
            continue  # A cheaper path to this node was found after it was queued.
        for index in range(firsts[row], firsts[row + 1]):
            edge = edges[index]
            if cost + costs[edge] < best[ends[index]]:
                best[ends[index]], parent_edge[ends[index]] = cost + costs[edge], edge
                push(heap, count, cost + costs[edge], ends[index])
                count += 1
