"""The rules of the game: a swept test finds what the pawn has touched, and each role has its effect."""

import math

from leveleditor.core.kernels.play.actors import (
    is_gone,
    is_unlocked,
    leg_at,
    log_event,
    offset_at,
    offset_on,
    set_bit,
    travelled_at,
)
from leveleditor.core.kernels.play.collision import separation
from leveleditor.core.kernels.play.mechanisms import begins_touch, is_waiting, launch, press, teleport
from leveleditor.core.kernels.play.vectors import Vector, add, along, dot, get, put, sub
from leveleditor.core.records import (
    CHECKPOINT,
    COIN,
    FAILED,
    FINISH,
    FINISHED,
    HAZARD,
    KEY,
    NONE,
    SPRING,
    SWITCH,
    TELEPORTER,
    TOUCH_DISTANCE,
    VANISHED,
    Bits,
    Record,
    Records,
    World,
)

NEVER = math.inf
# A sweep takes at most this many Newton steps, and has arrived when it is within the tolerance, in metres.
_MAX_SWEEP_STEPS = 48
_SWEEP_TOLERANCE = 1e-8


def _sweep(pawn: Record, box: Record, start: Vector, end: Vector) -> float:
    """Returns the share of a straight move at which the pawn touches a static box, or NEVER.

    Distance is convex along a line, so Newton steps cannot skip a touch, however small or brief.
    """
    move, share = sub(end, start), 0.0
    for _ in range(_MAX_SWEEP_STEPS):
        gap, normal, _height = separation(pawn, along(start, move, share), box)
        if gap <= TOUCH_DISTANCE + _SWEEP_TOLERANCE:
            return share
        closing = -dot(normal, move)
        if gap - TOUCH_DISTANCE > closing * (1 - share):
            break
        share += (gap - TOUCH_DISTANCE) / closing
    return NEVER


def first_touch(
    pawn: Record, box: Record, actor: Record, stops: Records, start: Vector, end: Vector, since: float, seconds: float
) -> float:
    """Returns the share of the pawn's move at which it touches an actor's box, or NEVER.

    The move takes `seconds`, and begins at the game time `since`.
    """
    if actor.cycle == 0:
        return _sweep(pawn, box, start, end)
    travelled = travelled_at(actor, since)
    leg, move = leg_at(actor, stops, travelled), sub(end, start)
    # An actor that laps its route within one move has been everywhere after one lap.
    total = remaining = min(actor.speed * seconds, actor.cycle)
    while remaining > 0:
        # Each leg is swept on its own, so corners are not cut, and the jump back of a restart sweeps nothing.
        part = min(remaining, stops[leg + 1].travelled - travelled)
        before, after = 1 - remaining / total, 1 - (remaining - part) / total
        share = _sweep(
            pawn,
            box,
            sub(along(start, move, before), offset_on(stops, leg, travelled)),
            sub(along(start, move, after), offset_on(stops, leg, travelled + part)),
        )
        if share != NEVER:
            return before + share * (after - before)
        remaining -= part
        leg = leg + 1 if leg + 2 < actor.end_stop else actor.first_stop + 0
        travelled = stops[leg].travelled
    return NEVER


def lose_life(rules: Record, state: Record) -> bool:
    """Takes a life and returns True, unless the pawn is in its grace period."""
    if state.ticks <= state.safe_until:
        return False
    state.lives -= 1
    state.safe_until = state.ticks + rules.grace_ticks
    if state.lives == 0:
        state.outcome = FAILED
    return True


def _vanish(world: World, state: Record, bits: Bits, row: int) -> None:
    set_bit(bits, world.actors[row].gone_bit)
    state.vanished += 1
    log_event(world, VANISHED, row, state.ticks)


def _reach_checkpoint(state: Record, actors: Records, stops: Records, row: int, now: float) -> None:
    actor = actors[row]
    if actor.marker:
        put(state.respawn, add(get(actor.position), offset_at(actor, stops, now)))
        state.respawn_yaw = actor.yaw
    elif row != state.checkpoint or state.checkpoint_tick < state.ticks - 1:
        # The point is set only on entry, so that a wide checkpoint does not drag it up to the next hazard.
        put(state.respawn, get(state.stood))
        state.respawn_yaw = state.stood_yaw
    state.checkpoint, state.checkpoint_tick = row, state.ticks


def _find_touches(
    world: World, state: Record, bits: Bits, start: Vector, since: float, seconds: float
) -> tuple[int, float]:
    """Gives each gathered trigger its `when`. Returns the first teleporter that acts (or NONE), and when it does."""
    teleporter, leaves = NONE, NEVER
    for index in range(world.scratch.triggers):
        box = world.boxes[world.slots[index].trigger]
        actor = world.actors[box.actor]
        when = first_touch(world.pawn, box, actor, world.stops, start, get(state.feet), since, seconds)
        world.slots[index].when = when
        if when == NEVER or actor.role != TELEPORTER:
            continue
        if is_waiting(world, state, bits, actor):
            begins_touch(world, state, bits, actor)
        elif when < leaves and actor.target != NONE:
            teleporter, leaves = box.actor + 0, when
    return teleporter, leaves


def touch_triggers(world: World, state: Record, bits: Bits, start: Vector, since: float, seconds: float) -> bool:
    """Applies everything that the pawn touched on its way from `start`. Returns True if it must respawn."""
    slots, actors = world.slots, world.actors
    teleporter, leaves = _find_touches(world, state, bits, start, since, seconds)
    checkpoint, spring, harm, deadly = NONE, NONE, NEVER, NEVER
    # Pickups come first, so that a key opens what is touched together with it.
    for index in range(world.scratch.triggers):
        row = world.boxes[slots[index].trigger].actor + 0
        actor, when = actors[row], slots[index].when
        if when == NEVER or when > leaves or is_gone(actor, bits):
            continue
        if actor.role == COIN:
            state.coins += 1
            world.scratch.coins = state.coins
        elif actor.role == KEY:
            set_bit(bits, world.terms[actor.first_key])
        elif actor.role == HAZARD:
            harm = min(harm, when)
            if actor.gone_bit == NONE:
                deadly = min(deadly, when)
        elif actor.role == CHECKPOINT and (checkpoint == NONE or not actors[checkpoint].marker):
            checkpoint = row
        elif actor.role == SWITCH:
            press(world, state, bits, row)
        elif actor.role == SPRING and (begins_touch(world, state, bits, actor) or state.velocity[1] <= 0):
            spring = row if spring == NONE or actor.launch_speed > actors[spring].launch_speed else spring
        if actor.has_message:
            state.message, state.message_tick = row, state.ticks
        if actor.gone_bit != NONE:
            _vanish(world, state, bits, row)

    # A position inside a hazard, or on a floor that moves away, must never become a respawn point.
    if state.on_ground and deadly == NEVER and state.carrier == NONE:
        put(state.stood, get(state.feet))
        state.stood_yaw = state.yaw
    if checkpoint != NONE:
        _reach_checkpoint(state, actors, world.stops, checkpoint, since + seconds)

    finish = NEVER
    for index in range(world.scratch.triggers):
        actor = actors[world.boxes[slots[index].trigger].actor]
        if actor.role == FINISH and slots[index].when <= leaves and is_unlocked(world, actor, bits):
            finish = min(finish, slots[index].when)
    if harm < finish and lose_life(world.rules, state) and (deadly < finish or state.outcome == FAILED):
        return True
    if finish != NEVER:
        state.outcome = FINISHED
    elif teleporter != NONE:
        teleport(world, state, bits, teleporter)
    elif spring != NONE:
        launch(world, state, spring)
    return False
