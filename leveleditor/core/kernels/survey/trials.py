"""Tries a move from a place, for each way that nearby doors and conditions can be, and makes edges of the results."""

import math
from typing import NamedTuple

from leveleditor.core.kernels.play.actors import flip_bit, frame_offset, is_set
from leveleditor.core.kernels.play.mechanisms import note_touches
from leveleditor.core.kernels.play.pushing import make_room
from leveleditor.core.kernels.play.spawn import overlap_at, settle, spawn
from leveleditor.core.kernels.play.vectors import get, horizontal, length, sub
from leveleditor.core.kernels.survey.edges import (
    add_edge,
    add_move,
    add_touches,
    drop_if_repeated,
    has_room,
    has_touched,
    is_floor_term,
    merge_variants,
    note_connection,
)
from leveleditor.core.kernels.survey.places import add_place, are_joined, begin_at, in_frame, place_in, stand_at, store
from leveleditor.core.kernels.survey.steering import EXACT, Move, MoveReport, play_move, play_script, walk_to
from leveleditor.core.records import NONE, READ, SOLID, THROWN, TICK, TICKS_PER_SECOND, VANISHED, Record, World
from leveleditor.core.survey_records import (
    ARRIVED,
    FELL,
    HARMED,
    LAUNCHED,
    MAX_VARIANTS,
    MISSED,
    NO_JUMP,
    ROWS_PER_TRIAL,
    STOPPED,
    TIMED_BIT,
    Tables,
)

# A column keeps at most this many unconnected places at one height. More than that only occur in rubble.
_MAX_IN_COLUMN = 4
# In pawn heights. Between gates that all appear at once, the only way out may be over their tops, which is no route.
_MAX_LIFT = 2
# These are the flags of a `Trial`. Each is set if any variant of the move did so.
ARRIVES, FAILS, DROPS, HARMS, FALLS, TRIGGERS, MISSES_AIM = (1 << bit for bit in range(7))


class Trial(NamedTuple):
    flags: int
    clear_ticks: int


def _rewind_log(world: World, tables: Tables, count: int) -> None:
    """Forgets the events after the first few. What they made vanish is there again."""
    for row in range(count, world.scratch.events):
        if world.log[row].kind == VANISHED:
            flip_bit(tables.bits, world.actors[world.log[row].subject].gone_bit)
    world.scratch.events = count


def _restart(world: World, tables: Tables, place: Record, tick: int) -> None:
    stand_at(world, tables.state, place, tick)
    if world.rules.first_word < len(tables.bits):
        for byte in range(world.rules.first_word, len(tables.bits)):
            tables.bits[byte] = 0
        if place.on_ground or place.owner != NONE:
            note_touches(world, tables.state, tables.bits, False)


def _owner_now(world: World, state: Record) -> int:
    if state.on_ground:
        return state.carrier + 0
    launcher = NONE
    for row in range(world.scratch.events):
        launcher = world.log[row].subject + 0 if world.log[row].kind == THROWN else launcher
    return NONE - 1 - launcher


def _snap_to_place(world: World, tables: Tables, travelled: float) -> int:
    """Finds a known place in the pawn's column that it can walk to, or else adds one."""
    head, state, within = tables.head, tables.state, world.pawn.radius / 2
    here, owner, tick, row = tables.places[head.places], _owner_now(world, state), state.ticks + 0, head.places
    store(world, tables, here, owner)
    for _ in range(_MAX_IN_COLUMN):
        row = place_in(tables, owner, (here.column[0] + 0, here.column[1] + 0), here.feet[1], within, row)
        if row == NONE:
            return add_place(world, tables, travelled, NONE, owner)
        there, events, presses = get(tables.places[row].feet), world.scratch.events, state.presses + 0
        if not here.on_ground or length(sub(there, get(here.feet))) < 2 * EXACT:
            return row
        if tables.places[row].in_door and owner == NONE and overlap_at(world, tables.bits, there)[0] != NONE:
            continue
        played = play_move(world, state, tables.bits, walk_to(there, owner), True, tables.input_log)
        head.ticks += played.work
        height = state.feet[1] - frame_offset(world, owner, state.ticks / TICKS_PER_SECOND)[1]
        if played.end == ARRIVED and abs(height - there[1]) < within / 4 and state.presses == presses:
            return row
        _rewind_log(world, tables, events)
        _restart(world, tables, here, tick)
    return NONE


def _record_edge(world: World, tables: Tables, source: int, move: Move, played: MoveReport, first_edge: int) -> None:
    head, state, place, target = tables.head, tables.state, tables.places[source], NONE
    is_timed, has_ended_still = head.moment != NONE, state.carrier == NONE or played.end > STOPPED
    # Between places that stand still, the moves with nothing in motion are enough. And a move that has missed the
    # mover that it was aimed at would depend on where that is, for no gain.
    is_astray = move.frame != NONE and move.frame != head.frame and move.frame != state.carrier
    is_idle = is_astray or (is_timed and head.frame == NONE and has_ended_still)
    if played.end == MISSED or (is_idle and not has_touched(world)):
        return
    start, end = get(head.feet), played.last_feet if played.end == LAUNCHED else get(state.feet)
    bent = length(horizontal(move.via, move.aim)) > 0
    distance = length(sub(end, start))
    if is_timed:
        distance = played.ticks * TICK * head.speed
    elif bent:
        distance = length(horizontal(start, move.via)) + length(horizontal(move.via, end))
    if played.end <= LAUNCHED:
        target = _snap_to_place(world, tables, place.travelled + distance)
    is_eventful = has_touched(world)
    is_fatal = played.end > LAUNCHED and world.scratch.events > is_timed
    if not is_eventful and (target == source or (target == NONE and not is_fatal)):
        return
    is_walk = not played.left_ground and move.jump_at == NO_JUMP and played.end != LAUNCHED
    # A jump that depends on something is of no use where the pawn can always walk.
    is_joined = target != NONE and are_joined(tables, source, target)
    if is_joined and move.jump_at != NO_JUMP and not is_eventful and world.scratch.events > is_timed:
        return
    has_rest = target != NONE and not is_timed and played.end != LAUNCHED
    rest = length(sub(get(tables.places[target].feet), end)) if has_rest else 0.0
    is_straight = is_walk and played.end == ARRIVED and not bent and rest < 2 * EXACT and not is_timed
    add_edge(
        tables, source, target, NONE if is_straight else add_move(tables, move), distance + rest * (not is_straight)
    )
    add_touches(world, tables)
    # Two ways past one moving hazard may differ in whether they can be timed.
    if (is_eventful and not is_timed) or not drop_if_repeated(tables):
        merge_variants(tables, first_edge)
        note_connection(world, tables, is_walk)


def _can_begin(world: World, tables: Tables, place: Record, move: Move) -> bool:
    """Pushes the pawn out of a solid that has appeared, if it is to walk. No door or mover could have got into it."""
    if not place.in_door and tables.head.moment == NONE:
        return True
    row = overlap_at(world, tables.bits, get(tables.state.feet))[0]
    if row == NONE or world.boxes[row].actor == NONE:
        return row == NONE or tables.head.moment == NONE
    box = world.boxes[row]
    if move.jump_at != NO_JUMP or move.aim[1] > -math.inf or box.frame != NONE or world.actors[box.actor].role != SOLID:
        return False
    is_free = make_room(world, tables.state, tables.bits)
    return is_free and tables.state.feet[1] - tables.head.feet[1] < _MAX_LIFT * world.pawn.height


def _flags_of(world: World, tables: Tables, move: Move, played: MoveReport, has_pressed: bool) -> int:
    state = tables.state
    feet = sub(get(state.feet), frame_offset(world, move.frame, state.ticks / TICKS_PER_SECOND))
    is_near = (
        length(horizontal(feet, move.aim)) < 2 * tables.head.cell and abs(feet[1] - move.aim[1]) < world.pawn.radius
    )
    flags = ARRIVES if played.end == ARRIVED else FAILS
    flags |= DROPS * (played.left_ground and played.end != LAUNCHED) | HARMS * (played.end == HARMED)
    flags |= FALLS * (played.end == FELL) | TRIGGERS * (has_pressed or played.end == LAUNCHED)
    return flags | MISSES_AIM * (played.end > STOPPED or not is_near or state.carrier != move.frame)


def _has_floor(world: World, tables: Tables, place: Record) -> bool:
    found = True
    for row in range(world.scratch.events):
        bit = world.log[row].subject
        found &= not (world.log[row].kind == READ and is_set(tables.bits, bit) and is_floor_term(world, place, ~bit))
    return found


def _next_variant(world: World, tables: Tables, depth: int) -> int:
    """Searches depth first over the bits that have been read. Returns the new depth, which is 0 at the end."""
    for row in range(world.scratch.events):
        bit = world.log[row].subject
        is_new = world.log[row].kind == READ and bit != TIMED_BIT and depth < len(tables.choices)
        for index in range(depth):
            is_new &= tables.choices[index] != bit
        if is_new:
            tables.choices[depth] = bit
            depth += 1
    while depth:
        flip_bit(tables.bits, tables.choices[depth - 1])
        if is_set(tables.bits, tables.choices[depth - 1]):
            break
        depth -= 1
    return depth


def _play(world: World, tables: Tables, move: Move) -> MoveReport:
    """Plays the move, or else the script, after which the pawn comes to rest where it has landed."""
    state, count = tables.state, tables.head.script + 0
    if count:
        played = play_script(world, state, tables.bits, tables.script, count)
        if played.end != STOPPED:
            return played
        tables.head.ticks += played.work
        move = walk_to(get(state.feet), NONE)
    played = play_move(world, state, tables.bits, move, True, tables.input_log)
    left_ground = played.left_ground or count > 0
    return MoveReport(played.end, played.ticks, played.clear_ticks, left_ground, played.last_feet, played.work)


def try_move(world: World, tables: Tables, source: int, wanted: Move) -> Trial:
    """Plays a move, whose points are where they are at the present moment, from the place that is being explored.

    If the tables are full or the ticks are used up, it plays nothing, and the place does not count as explored.
    """
    head, state, place, first_edge = tables.head, tables.state, tables.places[source], tables.head.edges
    via, aim = in_frame(world, tables, wanted.frame, wanted.via), in_frame(world, tables, wanted.frame, wanted.aim)
    move = Move(via, aim, wanted.jump_at, wanted.frame, wanted.wait)
    flags, clear_ticks, depth = 0, NONE, 0
    world.scratch.is_reading = True
    for variant in range(MAX_VARIANTS):
        if not has_room(world, tables, ROWS_PER_TRIAL) or head.ticks >= head.limit:
            break
        _restart(world, tables, place, max(head.moment, 0))
        if _can_begin(world, tables, place, move):
            is_pushed = length(sub(get(state.feet), get(head.feet))) > EXACT
            presses = state.presses + 0
            played = _play(world, tables, move)
            head.ticks += played.work
            # A floor that has gone, or a gate that has thrown the pawn out, makes no ledge to jump from.
            if not is_pushed and _has_floor(world, tables, place):
                own = _flags_of(world, tables, move, played, state.presses != presses)
                if clear_ticks == NONE or (own & DROPS and (not flags & DROPS or played.clear_ticks < clear_ticks)):
                    clear_ticks = played.clear_ticks
                flags |= own
            _record_edge(world, tables, source, move, played, first_edge)
        depth = _next_variant(world, tables, depth)
        _rewind_log(world, tables, 0)
        if not depth:
            place.can_die |= variant == 0 and flags & (HARMS | FALLS) != 0 and move.jump_at == NO_JUMP
            break
        head.is_cut_short |= variant == MAX_VARIANTS - 1
    for index in range(depth):
        if is_set(tables.bits, tables.choices[index]):
            flip_bit(tables.bits, tables.choices[index])
    world.scratch.is_reading, world.scratch.clock = False, max(head.moment, 0) / TICKS_PER_SECOND
    return Trial(flags if flags else FAILS | MISSES_AIM, max(clear_ticks, 0))


def add_start(world: World, tables: Tables) -> None:
    """Makes the first place, where the pawn spawns. `bits` must be as they are when play begins."""
    state = tables.state
    spawn(world, state, tables.bits)
    settle(world, state, tables.bits)
    # A mechanism acts on a pawn that starts on it, but not on one that stays. No move leads back to a start in the air.
    if note_touches(world, state, tables.bits, False):
        state.on_ground, state.carrier = False, NONE
    for byte in range(len(tables.bits)):
        tables.bits[byte] = 0
    tables.probe_bits[0] = 1 << TIMED_BIT
    row = add_place(world, tables, 0.0, NONE, state.carrier + 0 if state.on_ground else NONE)
    begin_at(world, tables, row, 0 if world.rules.has_movers else NONE)
    try_move(world, tables, row, walk_to(get(tables.head.feet), tables.head.frame))
