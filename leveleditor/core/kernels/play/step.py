"""One tick of play. It is pure: the same world, state and input always give the same state."""

import math

from leveleditor.core.kernels.play.air import fly
from leveleditor.core.kernels.play.nearby import gather
from leveleditor.core.kernels.play.planes import MAX_STRETCH
from leveleditor.core.kernels.play.rules import lose_life, touch
from leveleditor.core.kernels.play.spawn import settle, spawn
from leveleditor.core.kernels.play.vectors import along, at_height, get, length, put, scale, sub
from leveleditor.core.kernels.play.walk import vertical_reach, walk
from leveleditor.core.records import PLAYING, TICK, TICKS_PER_SECOND, Bits, Near, Record, World
from leveleditor.geometry.portable import modulo, sin_cos

# The time that the greatest change of velocity takes: from top speed one way to top speed the other.
_REVERSAL_SECONDS = 0.1
# In radii. A sub-step this short cannot carry the spine to a sheet, let alone through it.
_MAX_SUB_STEP = 0.5
# In degrees. Beyond this, `sin_cos` needs whole turns taken off first.
_HUGE_YAW = 1e7


def greatest_change(pawn: Record) -> float:
    """Of the pawn's sideways velocity, in one tick."""
    return 2 * max(pawn.walk_speed, pawn.run_speed) * TICK / _REVERSAL_SECONDS


def _steer(pawn: Record, state: Record, held: Record) -> None:
    if not math.isnan(held.yaw):
        state.yaw = held.yaw
    sin, cos = sin_cos(math.radians(state.yaw if abs(state.yaw) < _HUGE_YAW else modulo(state.yaw, 360.0)))
    heading = (held.right * cos - held.forward * sin, 0.0, -held.right * sin - held.forward * cos)
    speed = (pawn.run_speed if held.run else pawn.walk_speed) / max(length(heading), 1.0)
    velocity = get(state.velocity)
    target = at_height(scale(heading, speed), velocity[1])
    change, most = sub(target, velocity), greatest_change(pawn)
    put(state.velocity, target if length(change) <= most else along(velocity, change, most / length(change)))
    if held.jump and not state.jump_held and state.on_ground and pawn.jump_speed > 0:
        state.velocity[1] = pawn.jump_speed
        state.on_ground = False
    state.jump_held = held.jump


def step(world: World, state: Record, bits: Bits, held: Record) -> None:
    """Advances `state` and `bits` in place; copy both to branch. A run that has ended stays as it is."""
    if state.outcome != PLAYING:
        return
    if state.spawned:
        settle(world, state, bits)
    pawn, near = world.pawn, Near(world.pawn, world.memo, world.boxes, world.slots)
    began = state.ticks / TICKS_PER_SECOND
    state.ticks += 1
    _steer(pawn, state, held)

    travel = scale(at_height(get(state.velocity), 0.0), TICK)
    farthest = max(length(travel), (abs(state.velocity[1]) + pawn.gravity * TICK) * TICK)
    parts = math.ceil(farthest / (_MAX_SUB_STEP * pawn.radius))
    stride, seconds = scale(travel, 1 / parts), TICK / parts
    # Enough for each of the three slides that `fly` may make.
    spread = 3 * MAX_STRETCH * _MAX_SUB_STEP * pawn.radius
    for part in range(parts):
        start = get(state.feet)
        if state.on_ground:
            gather(world, bits, start, MAX_STRETCH * length(stride), vertical_reach(pawn, length(stride)))
        if not (state.on_ground and walk(near, state, stride)):
            gather(world, bits, start, spread, spread)
            fly(near, state, stride, seconds)
        must_respawn = touch(world, state, bits, start, began + part * seconds, seconds)
        if state.outcome == PLAYING and not must_respawn and state.feet[1] < world.rules.kill_height:
            lose_life(world.rules, state)
            must_respawn = True  # in grace too, or the pawn would go on falling
        if state.outcome != PLAYING:
            return
        if must_respawn:
            state.respawns += 1
            spawn(world, state, bits)
            return
