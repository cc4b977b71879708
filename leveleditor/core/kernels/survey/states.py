"""Searches the pawn's real states, in the air too, for ways that none of the survey's moves finds.

It is a breadth-first search over short runs in all directions. Only the first state to get to a cell is kept.
"""

import math

from leveleditor.core.kernels.play.step import step
from leveleditor.core.kernels.play.vectors import get, horizontal, length
from leveleditor.core.kernels.survey.places import hash_slot, stand_at
from leveleditor.core.records import NONE, PLAYING, TICK, Record, World
from leveleditor.core.survey_records import BOXES_PER_TICK, StateSearch
from leveleditor.geometry.portable import atan2, sin_cos

# Each state is left along this many headings, and with no input. Their angles differ from one state to the next.
_HEADINGS = 8
_GOLDEN_RATIO = 0.6180339887498949
# A run lasts until the pawn is in another cell, but at most this many times as long as crossing one at top speed.
_LONGEST_RUN = 4
# In pawn radii: how far from its root the pawn may run up.
_RUN_UP = 3
# Roots are added this many at a time, so that the first ones are searched in depth even if the ticks run out.
_ROOTS_AT_ONCE = 32
# These primes pack a cell into one key. A collision only loses a state.
_PRIMES = (10_007, 10_009, 1009)


def _cell_size(world: World, is_tight: bool) -> float:
    """Cells are small between hazards, and large where the last tick met nothing."""
    is_open = world.scratch.solids + world.scratch.triggers == 0
    return world.pawn.radius * (0.5 if is_tight else 2.0 if is_open else 1.0)


def _key(world: World, state: Record, size: float) -> int:
    """States differ by their cell and by how fast they rise, and in a small cell also by where they are heading.

    In a fast fall, cells are as tall as a run is long.
    """
    pawn, height, levels = world.pawn, size, 0
    while 2 * height < -state.velocity[1] * size / max(pawn.walk_speed, pawn.run_speed) and levels < 4:
        height, levels = 2 * height, levels + 1
    rising = 0 if state.on_ground else 1 + min(max(math.ceil(2 * state.velocity[1] / max(pawn.jump_speed, 1.0)), 0), 2)
    key = math.floor(state.feet[0] / size) * _PRIMES[0] + math.floor(state.feet[2] / size)
    key = key * _PRIMES[1] + math.floor(state.feet[1] / height)
    heading = math.floor(atan2(state.velocity[2], state.velocity[0]) / math.tau * _HEADINGS + 0.5) % _HEADINGS
    kind = (int(2 * size / pawn.radius + 0.5) * 5 + levels) * 4 + rising
    return key * _PRIMES[2] + kind * _HEADINGS + heading * (size < pawn.radius)


def _run(world: World, search: StateSearch, parent: int, row: int, heading: int, jump: bool) -> bool:
    """Plays one run into a row. Returns True if a hazard ends it."""
    search.states[row] = search.states[parent]
    head, state, node, before, held = (
        search.head,
        search.states[row],
        search.nodes[row],
        search.nodes[parent],
        search.held,
    )
    turn = parent * _GOLDEN_RATIO
    sin, cos = sin_cos((heading + turn - math.floor(turn)) * math.tau / _HEADINGS)
    node.x, node.z = cos * (heading < _HEADINGS), sin * (heading < _HEADINGS)
    node.parent, node.root, node.jump, node.has_left, node.ticks = parent, before.root, jump, before.has_left, 0
    held.right, held.forward, held.yaw, held.jump = node.x, -node.z, 0.0, jump
    held.run, speed = world.pawn.run_speed > world.pawn.walk_speed, max(world.pawn.walk_speed, world.pawn.run_speed)
    throws = state.launches + state.teleports
    while state.outcome == PLAYING and not (node.has_left and state.on_ground):
        step(world, state, search.bits, held)
        node.ticks, node.has_left = node.ticks + 1, node.has_left or not state.on_ground
        head.ticks += 1 + (world.scratch.solids + world.scratch.triggers) // BOXES_PER_TICK
        size = _cell_size(world, before.is_tight)
        cells = node.ticks * TICK * speed / size
        if cells >= _LONGEST_RUN or (
            cells >= 1 and _key(world, state, size) != _key(world, search.states[parent], size)
        ):
            break
    # Pickups and pads are the survey's business, so what has been touched is forgotten.
    for byte in range(len(search.bits) if world.scratch.events else 0):
        search.bits[byte] = 0
    world.scratch.events = 0
    node.is_alive = state.outcome == PLAYING and state.launches + state.teleports == throws
    for axis in range(3):
        node.is_alive &= head.low[axis] <= state.feet[axis] <= head.high[axis]
    if not node.has_left:
        away = length(horizontal(get(search.roots[node.root].feet), get(state.feet)))
        node.is_alive &= away < _RUN_UP * world.pawn.radius
    if node.is_alive:
        key = _key(world, state, _cell_size(world, before.is_tight))
        slot = hash_slot(key, 0, len(search.cells))
        node.is_alive, search.cells[slot] = search.cells[slot] != key, key
    return state.outcome != PLAYING and state.feet[1] >= world.rules.kill_height


def _expand(world: World, search: StateSearch, parent: int) -> None:
    head, first, harmed = search.head, search.head.nodes + 0, 0
    runs = (_HEADINGS + 1) * (2 if search.states[parent].on_ground else 1)
    for run in range(runs):
        harmed += _run(world, search, parent, head.nodes + 0, run % (_HEADINGS + 1), run > _HEADINGS)
        head.nodes += search.nodes[head.nodes].is_alive
    for row in range(first, head.nodes):
        search.nodes[row].is_tight = harmed > 0


def grow(world: World, search: StateSearch) -> None:
    """Searches until the tick count is reached, the table is full, or nothing is left. A landing ends its branch."""
    head = search.head
    while head.ticks < head.until and head.nodes + _ROOTS_AT_ONCE + 2 * _HEADINGS < len(search.nodes):
        if head.expanded < head.nodes:
            if not (search.nodes[head.expanded].has_left and search.states[head.expanded].on_ground):
                _expand(world, search, head.expanded + 0)
            head.expanded += 1
        elif head.seeded == len(search.roots):
            break
        else:
            for root in range(head.seeded, min(head.seeded + _ROOTS_AT_ONCE, len(search.roots))):
                node = search.nodes[head.nodes]
                stand_at(world, search.states[head.nodes], search.roots[root], 0)
                node.parent, node.root, node.has_left, node.is_tight = NONE, root, False, False
                head.nodes, head.seeded = head.nodes + 1, root + 1
