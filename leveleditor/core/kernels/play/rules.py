"""What touching each role does."""

from leveleditor.core.kernels.play.bits import holds_keys, is_gone, set_bit
from leveleditor.core.kernels.play.sweep import NEVER, first_touch, offset_at
from leveleditor.core.kernels.play.vectors import Vector, add, get, put
from leveleditor.core.records import (
    CHECKPOINT,
    COIN,
    FAILED,
    FINISH,
    FINISHED,
    HAZARD,
    KEY,
    NONE,
    Bits,
    Record,
    Records,
    World,
)


def lose_life(rules: Record, state: Record) -> bool:
    """Whether it cost a life, which it does not during grace."""
    if state.ticks <= state.safe_until:
        return False
    state.lives -= 1
    state.safe_until = state.ticks + rules.grace_ticks
    if state.lives == 0:
        state.outcome = FAILED
    return True


def _vanish(state: Record, bits: Bits, actor: Record) -> None:
    set_bit(bits, actor.gone_bit)
    state.vanished += 1


def _reach_checkpoint(state: Record, actors: Records, stops: Records, row: int, now: float) -> None:
    actor = actors[row]
    if actor.marker:
        put(state.respawn, add(get(actor.position), offset_at(actor, stops, now)))
        state.respawn_yaw = actor.yaw
    elif row != state.checkpoint or state.checkpoint_tick < state.ticks - 1:
        # Only on entering, so that a wide checkpoint does not drag the place along to the brink of what follows.
        put(state.respawn, get(state.stood))
        state.respawn_yaw = state.stood_yaw
    state.checkpoint, state.checkpoint_tick = row, state.ticks


def touch(world: World, state: Record, bits: Bits, start: Vector, since: float, seconds: float) -> bool:
    """Applies all that the pawn touched on its way from `start`. True if it must respawn."""
    slots, actors, feet = world.slots, world.actors, get(state.feet)
    checkpoint, harm, deadly = NONE, NEVER, NEVER
    # Pickups come first, so that a key opens what is touched together with it.
    for index in range(world.memo.triggers):
        box = world.boxes[slots[index].trigger]
        actor = actors[box.actor]
        when = slots[index].when = first_touch(world.pawn, box, actor, world.stops, start, feet, since, seconds)
        if when == NEVER or is_gone(actor, bits):
            continue
        if actor.role == COIN:
            state.coins += 1
        elif actor.role == KEY:
            set_bit(bits, world.keys[actor.first_key])
        elif actor.role == HAZARD:
            harm = min(harm, when)
            if actor.gone_bit == NONE:
                deadly = min(deadly, when)
        elif actor.role == CHECKPOINT and (checkpoint == NONE or not actors[checkpoint].marker):
            checkpoint = box.actor
        if actor.gone_bit != NONE:
            _vanish(state, bits, actor)

    # A place in a hazard is no place to come back to.
    if state.on_ground and deadly == NEVER:
        put(state.stood, feet)
        state.stood_yaw = state.yaw
    if checkpoint != NONE:
        _reach_checkpoint(state, actors, world.stops, checkpoint, since + seconds)

    finish = NEVER
    for index in range(world.memo.triggers):
        actor = actors[world.boxes[slots[index].trigger].actor]
        if actor.role == FINISH and holds_keys(actor, world.keys, bits):
            finish = min(finish, slots[index].when)
    if harm < finish and lose_life(world.rules, state) and (deadly < finish or state.outcome == FAILED):
        return True
    if finish != NEVER:
        state.outcome = FINISHED
    return False
