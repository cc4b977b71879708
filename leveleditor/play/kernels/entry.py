"""The kernels that Python calls. Each takes the arrays of a `World` as a plain tuple, which numba types fastest."""

from leveleditor.play.kernels.distance import separation
from leveleditor.play.kernels.jit import entry_point
from leveleditor.play.kernels.layout import PLAYING, REACH, TICKS_PER_SECOND, Arrays, Bits, Records, World
from leveleditor.play.kernels.nearby import gather
from leveleditor.play.kernels.spawn import spawn
from leveleditor.play.kernels.step import step
from leveleditor.play.kernels.sweep import offset_at
from leveleditor.play.kernels.vectors import ZERO, along, at_height, get, put, sub


@entry_point
def play(arrays: Arrays, states: Records, bits: Bits, inputs: Records, feet: Records, on_ground: Records) -> int:
    """Plays until the inputs are used up, the run ends or `feet` is full, and gives the ticks played.

    It counts the inputs' ticks down, so that a second call goes on from where the first stopped.
    """
    world, state, played = World(arrays[0][0], arrays[1][0], arrays[2][0], *arrays[3:]), states[0], 0
    if state.ticks == 0:
        spawn(world, state, bits)
    for index in range(len(inputs)):
        held = inputs[index]
        while held.ticks > 0 and played < len(feet) and state.outcome == PLAYING:
            step(world, state, bits, held)
            feet[played, 0], feet[played, 1], feet[played, 2] = get(state.feet)
            on_ground[played] = state.on_ground
            held.ticks -= 1
            played += 1
    return played


@entry_point
def touching(arrays: Arrays, states: Records, bits: Bits, found: Records) -> int:
    """Fills `found`, which has a row for each box, with the boxes within reach now, and gives their number."""
    world, feet, count = World(arrays[0][0], arrays[1][0], arrays[2][0], *arrays[3:]), get(states[0].feet), 0
    gather(world, bits, feet, 0.0, 0.0)
    solids = world.memo.solids
    for index in range(solids + world.memo.triggers):
        blocks = index < solids
        box = world.boxes[world.slots[index].solid if blocks else world.slots[index - solids].trigger]
        offset = ZERO if blocks else offset_at(world.actors[box.actor], world.stops, states[0].ticks / TICKS_PER_SECOND)
        gap, normal, height = separation(world.pawn, sub(feet, offset), box)
        if gap <= REACH:
            put(found[count].point, along(at_height(feet, height + offset[1]), normal, -world.pawn.radius - gap))
            put(found[count].normal, normal)
            found[count].gap, found[count].owner, found[count].blocks = gap, box.owner, blocks
            count += 1
    return count
