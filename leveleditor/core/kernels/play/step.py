"""One tick of play. It is deterministic: the same world, state and input always give the same state."""

import math

from leveleditor.core.kernels.play.actors import frame_velocity, log_event, synchronise
from leveleditor.core.kernels.play.air import TERMINAL_SPEED, air_move
from leveleditor.core.kernels.play.collision import gather
from leveleditor.core.kernels.play.ground import ground_move, vertical_reach
from leveleditor.core.kernels.play.mechanisms import lapse_signals
from leveleditor.core.kernels.play.pushing import make_room, move_solids
from leveleditor.core.kernels.play.rules import lose_life, touch_triggers
from leveleditor.core.kernels.play.slide import MAX_STRETCH
from leveleditor.core.kernels.play.spawn import settle, spawn
from leveleditor.core.kernels.play.vectors import Vector, along, at_height, get, length, put, scale, sub
from leveleditor.core.records import BOARDED, NONE, PLAYING, TICK, TICKS_PER_SECOND, Bits, Nearby, Record, World
from leveleditor.geometry.portable import modulo, sin_cos

# The pawn takes this long to go from top speed one way to top speed the other. That sets its acceleration.
_REVERSAL_SECONDS = 0.1
# In pawn radii. A sub-step this short cannot carry the capsule's axis to a thin sheet, so nothing is tunnelled through.
_MAX_SUB_STEP = 0.5
# In degrees. Beyond this, whole turns must be taken off before `sin_cos` is accurate.
_HUGE_YAW = 1e7


def step(world: World, state: Record, bits: Bits, held: Record) -> None:
    """Advances `state` and `bits` in place; copy both to branch. A run that has ended stays as it is."""
    if state.outcome != PLAYING:
        return
    synchronise(world, state)
    if state.spawned:
        settle(world, state, bits)
    state.ticks += 1
    _turn(state, held)
    _accelerate(world.pawn, state, held)
    _jump(world, state, held)
    must_respawn = _run_sub_steps(world, state, bits)
    must_respawn = _run_timers(world, state, bits, must_respawn)
    if must_respawn and state.outcome == PLAYING:
        _respawn(world, state, bits)


def max_velocity_change(pawn: Record) -> float:
    """Returns the most that the pawn's horizontal velocity can change in one tick."""
    return 2 * max(pawn.walk_speed, pawn.run_speed) * TICK / _REVERSAL_SECONDS


def _turn(state: Record, held: Record) -> None:
    if not math.isnan(held.yaw):
        state.yaw = held.yaw


def _accelerate(pawn: Record, state: Record, held: Record) -> None:
    sin, cos = sin_cos(math.radians(state.yaw if abs(state.yaw) < _HUGE_YAW else modulo(state.yaw, 360.0)))
    heading = (held.right * cos - held.forward * sin, 0.0, -held.right * sin - held.forward * cos)
    speed = (pawn.run_speed if held.run else pawn.walk_speed) / max(length(heading), 1.0)
    velocity = get(state.velocity)
    target = at_height(scale(heading, speed), velocity[1])
    change, most = sub(target, velocity), max_velocity_change(pawn)
    put(state.velocity, target if length(change) <= most else along(velocity, change, most / length(change)))


def _note_drift(world: World, state: Record) -> None:
    if state.on_ground and world.rules.has_movers:
        put(state.drift, frame_velocity(world, state.carrier, world.scratch.clock))


def _jump(world: World, state: Record, held: Record) -> None:
    if held.jump and not state.jump_held and state.on_ground and world.pawn.jump_speed > 0:
        _note_drift(world, state)
        state.velocity[1] = world.pawn.jump_speed + max(state.drift[1], 0.0)
        state.on_ground = False
    state.jump_held = held.jump


def _count_sub_steps(world: World, state: Record, bits: Bits, travel: Vector, seconds: float) -> tuple[int, bool]:
    """Returns how many sub-steps the time needs, and whether a moving solid may meet the pawn in it."""
    pawn, fastest = world.pawn, 0.0
    farthest = max(length(travel), (abs(state.velocity[1]) + pawn.gravity * seconds) * seconds)
    if world.rules.has_movers:
        farthest += length(get(state.drift)) * seconds
        gather(world, bits, get(state.feet), MAX_STRETCH * farthest, vertical_reach(pawn, farthest) + farthest)
        fastest = min(world.scratch.fastest, TERMINAL_SPEED)
    # Counting the solids twice keeps their own steps to a quarter of a radius.
    return math.ceil((farthest + 2 * fastest * seconds) / (_MAX_SUB_STEP * pawn.radius)), fastest > 0


def _run_sub_steps(world: World, state: Record, bits: Bits) -> bool:
    """Moves the pawn through the tick, and applies the rules after each sub-step. Returns True if it must respawn.

    When a spring or a switch changes what the pawn may meet, the rest of the tick is divided anew.
    """
    began, left, teleports = (state.ticks - 1) / TICKS_PER_SECOND, TICK, state.teleports + 0
    while left > 0:
        travel, changes = scale(at_height(get(state.velocity), 0.0), left), state.launches + state.flips
        count, has_movers = _count_sub_steps(world, state, bits, travel, left)
        stride, seconds, done = scale(travel, 1 / count), left / count, 0
        while done < count and changes == state.launches + state.flips:
            if _sub_step(world, state, bits, stride, began + done * seconds, seconds, has_movers):
                return True
            if state.outcome != PLAYING or state.teleports != teleports:
                return False
            done += 1
        began, left = began + done * seconds, (count - done) * seconds
    return False


def _sub_step(
    world: World, state: Record, bits: Bits, stride: Vector, since: float, seconds: float, has_movers: bool
) -> bool:
    """The pawn moves, then the solids do, and then the rules apply. Returns True if the pawn must respawn."""
    start, carrier, flips = get(state.feet), state.carrier + 0, state.flips + 0
    has_walked = _move(world, state, bits, stride, seconds)
    if has_movers:
        if not move_solids(world, state, bits, since + seconds, has_walked):
            return _die(world, state)
        way = length(sub(get(state.feet), start))
        gather(world, bits, start, way, way)
        if state.carrier != carrier and state.carrier != NONE and not world.rules.is_survey:
            log_event(world, BOARDED, state.carrier, state.ticks)
    world.scratch.clock = since + seconds
    if touch_triggers(world, state, bits, start, since, seconds):
        return True
    if state.outcome != PLAYING:
        return False
    if state.feet[1] < world.rules.kill_height or (state.flips != flips and not make_room(world, state, bits)):
        return _die(world, state)
    return False


def _move(world: World, state: Record, bits: Bits, stride: Vector, seconds: float) -> bool:
    """Returns True if the stride was taken on the ground."""
    pawn, feet = world.pawn, get(state.feet)
    near = Nearby(pawn, world.scratch, world.boxes, world.slots)
    _note_drift(world, state)
    if state.on_ground:
        gather(world, bits, feet, MAX_STRETCH * length(stride), vertical_reach(pawn, length(stride)))
        if ground_move(near, state, stride):
            return True
    # This covers all three of the slides that `air_move` may make.
    margin = 3 * MAX_STRETCH * _MAX_SUB_STEP * pawn.radius
    gather(world, bits, feet, margin, margin)
    drift = at_height(get(state.drift), 0.0)
    air_move(near, state, along(stride, drift, seconds) if world.rules.has_movers else stride, seconds)
    return False


def _run_timers(world: World, state: Record, bits: Bits, must_respawn: bool) -> bool:
    """Returns True if the pawn must respawn: as it already had to, or because a gate has shut on it."""
    if state.outcome != PLAYING or not 0 < state.next_lapse <= state.ticks:
        return must_respawn
    lapse_signals(world, state, bits)
    return must_respawn or (not make_room(world, state, bits) and _die(world, state))


def _die(world: World, state: Record) -> bool:
    """The pawn is crushed, or has fallen out. It respawns in the grace period too, since it cannot stay where it is."""
    lose_life(world.rules, state)
    return True


def _respawn(world: World, state: Record, bits: Bits) -> None:
    state.respawns += 1
    spawn(world, state, bits)
