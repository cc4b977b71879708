"""Merges the open parts of a large, level floor into square blocks, as a quadtree does. A block is one place.

So such a floor costs about as much as its outline, and the outlines of what stands on it.
"""

import math

from leveleditor.core.kernels.play.collision import gather
from leveleditor.core.kernels.play.ground import SAME_HEIGHT
from leveleditor.core.kernels.play.vectors import Vector, add, get, horizontal, length, put
from leveleditor.core.kernels.survey.edges import add_edge
from leveleditor.core.kernels.survey.places import add_place, merge_regions, place_in, stand_at
from leveleditor.core.kernels.survey.probes import bottom_of, highest_ledge, is_over, is_upright
from leveleditor.core.records import NONE, Record, World
from leveleditor.core.survey_records import BOXES_PER_TICK, MAX_BLOCK, MIN_BLOCK, Tables

Column = tuple[int, int]

# In cells. A block keeps this far from everything, so no move that matters begins or ends in it.
_MARGIN = 3
# In square cells, and 2,500 m² for the default pawn. A smaller floor is cheap, and keeps its exact distances.
_LARGE_FLOOR = 10_000
# In metres. What hangs up to this high over a floor may be a goal, whose distance is then reported.
_SKY = 1000.0


def _middle_column(column: Column, span: int) -> Column:
    return (column[0] & -span) + (span >> 1), (column[1] & -span) + (span >> 1)


def _holds(place: Record, column: Column) -> bool:
    x, z = _middle_column(column, place.span + 0)
    return x == place.column[0] and z == place.column[1]


def _point_in(tables: Tables, column: Column, height: float) -> Vector:
    return (column[0] + 0.5) * tables.head.cell, height, (column[1] + 0.5) * tables.head.cell


def _covers(box: Record, middle: Vector, half: float) -> bool:
    found = is_upright(box)
    for x in (-half, half):
        for z in (-half, half):
            found = found and is_over(box, add(middle, (x, 0.0, z)))
    return found


def is_in_the_open(world: World, tables: Tables, place: Record) -> bool:
    """Checks that a place is on a large floor, and that nothing in `seen` rises above that."""
    if not tables.head.has_blocks or place.floor == NONE:
        return False
    x, y, z = get(world.boxes[place.floor].half)
    found = 4 * max(x * y, y * z, z * x) > _LARGE_FLOOR * tables.head.cell * tables.head.cell
    for index in range(tables.head.seen):
        found = found and world.boxes[tables.seen[index].box].top < place.feet[1] + SAME_HEIGHT
    return found


def _is_open(world: World, tables: Tables, place: Record, column: Column, span: int) -> bool:
    """Checks that the block round a column is all on a place's floor, with nothing over it but one high ceiling."""
    middle = _point_in(tables, _middle_column(column, span), place.feet[1] + 0.0)
    half = (span / 2 + _MARGIN) * tables.head.cell
    if not _covers(world.boxes[place.floor], middle, half):
        return False
    gather(world, tables.probe_bits, add(middle, (0.0, _SKY / 2, 0.0)), half, _SKY / 2)
    world.scratch.low[0] = math.inf  # This drops the broad phase's cache, which now holds far too much.
    tables.head.ticks += 1 + world.scratch.cached // BOXES_PER_TICK
    clear = highest_ledge(world, tables, middle) + world.pawn.height
    ceiling, lowest = math.inf, math.inf
    # The cache also lists the objects that are absent now.
    for index in range(world.scratch.cached):
        leaf = world.nodes[world.slots[index].cached]
        box = world.boxes[leaf.box]
        if box.actor == NONE and bottom_of(box) > clear and _covers(box, middle, half):
            ceiling = min(ceiling, bottom_of(box))
        elif box.actor != NONE or box.top > middle[1] + SAME_HEIGHT:
            lowest = min(lowest, leaf.low[1])
    return lowest >= ceiling


def block_at(tables: Tables, column: Column, height: float, within: float) -> int:
    """Returns the known block that holds a column, or NONE."""
    span = MIN_BLOCK
    while span <= MAX_BLOCK and tables.head.has_blocks:
        row = place_in(tables, NONE, _middle_column(column, span), height, within, tables.head.places)
        while row != NONE and tables.places[row].span != span:
            row = place_in(tables, NONE, _middle_column(column, span), height, within, row)
        if row != NONE:
            return row
        span *= 2
    return NONE


def _add_flat_place(world: World, tables: Tables, source: Record, column: Column, may_be_block: bool) -> int:
    """Adds a place for a column on the floor of another. It is the largest open block there, if there is one."""
    span, wider = 1, MIN_BLOCK
    while may_be_block and wider <= MAX_BLOCK and _is_open(world, tables, source, column, wider):
        span, wider = wider, 2 * wider
    feet = _point_in(tables, _middle_column(column, span), source.feet[1] + 0.0)
    stand_at(world, tables.state, source, 0)
    put(tables.state.feet, feet)
    row = add_place(world, tables, source.travelled + length(horizontal(get(source.feet), feet)), source.floor, NONE)
    tables.places[row].span = span
    return row


def add_flat_walk(world: World, tables: Tables, row: int, column: Column, target: int, is_open: bool) -> None:
    """Makes the edge of a walk that is known to be clear. `target` is the place in its column, or NONE."""
    place, last = tables.places[row], tables.edges[max(tables.head.edges - 1, 0)]
    if target == NONE and is_open:
        target = block_at(tables, column, place.feet[1] + 0.0, SAME_HEIGHT)
    if target == NONE:
        target = _add_flat_place(world, tables, place, column, is_open)
    block = tables.places[target]
    if block.span == 1 or last.source != row or last.target != target:
        distance = length(horizontal(get(place.feet), get(block.feet)))
        # A block knows only the places round it. The start, or the end of a jump, may be one inside it.
        if block.span > 1 and _holds(block, (place.column[0] + 0, place.column[1] + 0)):
            add_edge(tables, target, row, NONE, distance)
        add_edge(tables, row, target, NONE, distance)
        merge_regions(tables.places, row, target)


def walk_from_block(world: World, tables: Tables, row: int) -> None:
    """Joins a block to the places on the ring of columns round it."""
    place = tables.places[row]
    span, height = place.span + 0, place.feet[1] + 0.0
    x, z, step_x, step_z = place.column[0] - (span >> 1) - 1, place.column[1] - (span >> 1) - 1, 1, 0
    last = row
    for _ in range(4):
        for _ in range(span + 1):
            if not _holds(tables.places[last], (x, z)):
                target = place_in(tables, NONE, (x, z), height, SAME_HEIGHT, tables.head.places)
                add_flat_walk(world, tables, row, (x, z), target, True)
                last = tables.edges[tables.head.edges - 1].target + 0
                tables.head.ticks += 1
            x, z = x + step_x, z + step_z
        step_x, step_z = -step_z, step_x
    tables.head.ticks += span // 16
