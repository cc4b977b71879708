"""One tick of play. It is deterministic: the same world, state and input always give the same state."""

import math

from leveleditor.core.kernels.play.air import air_move
from leveleditor.core.kernels.play.collision import gather
from leveleditor.core.kernels.play.ground import ground_move, vertical_reach
from leveleditor.core.kernels.play.rules import lose_life, touch_triggers
from leveleditor.core.kernels.play.slide import MAX_STRETCH
from leveleditor.core.kernels.play.spawn import settle, spawn
from leveleditor.core.kernels.play.vectors import Vector, along, at_height, get, length, put, scale, sub
from leveleditor.core.records import PLAYING, TICK, TICKS_PER_SECOND, Bits, Nearby, Record, World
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
    if state.spawned:
        settle(world, state, bits)
    state.ticks += 1
    _turn(state, held)
    _accelerate(world.pawn, state, held)
    _jump(world.pawn, state, held)
    must_respawn = _run_sub_steps(world, state, bits)
    if must_respawn:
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


def _jump(pawn: Record, state: Record, held: Record) -> None:
    if held.jump and not state.jump_held and state.on_ground and pawn.jump_speed > 0:
        state.velocity[1] = pawn.jump_speed
        state.on_ground = False
    state.jump_held = held.jump


def _run_sub_steps(world: World, state: Record, bits: Bits) -> bool:
    """Moves the pawn through the tick, and applies the rules after each sub-step. Returns True if it must respawn."""
    pawn, began = world.pawn, (state.ticks - 1) / TICKS_PER_SECOND
    travel = scale(at_height(get(state.velocity), 0.0), TICK)
    farthest = max(length(travel), (abs(state.velocity[1]) + pawn.gravity * TICK) * TICK)
    count = math.ceil(farthest / (_MAX_SUB_STEP * pawn.radius))
    stride, seconds = scale(travel, 1 / count), TICK / count
    for index in range(count):
        start = get(state.feet)
        _move(world, state, bits, stride, seconds)
        died = touch_triggers(world, state, bits, start, began + index * seconds, seconds) or _fall_out(world, state)
        if died or state.outcome != PLAYING:
            return state.outcome == PLAYING
    return False


def _move(world: World, state: Record, bits: Bits, stride: Vector, seconds: float) -> None:
    pawn, feet = world.pawn, get(state.feet)
    near = Nearby(pawn, world.scratch, world.boxes, world.slots)
    if state.on_ground:
        gather(world, bits, feet, MAX_STRETCH * length(stride), vertical_reach(pawn, length(stride)))
        if ground_move(near, state, stride):
            return
    # This covers all three of the slides that `air_move` may make.
    margin = 3 * MAX_STRETCH * _MAX_SUB_STEP * pawn.radius
    gather(world, bits, feet, margin, margin)
    air_move(near, state, stride, seconds)


def _fall_out(world: World, state: Record) -> bool:
    """Takes a life under the kill height. It returns True in the grace period too, or the pawn would go on falling."""
    if state.outcome == PLAYING and state.feet[1] < world.rules.kill_height:
        lose_life(world.rules, state)
        return True
    return False


def _respawn(world: World, state: Record, bits: Bits) -> None:
    state.respawns += 1
    spawn(world, state, bits)
