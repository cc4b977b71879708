"""Moves the pawn when no floor carries it: in the air, or wedged between steep faces."""

from leveleditor.core.kernels.play.ground import FLOOR, NOTHING, Footing, stand_on, trace_down
from leveleditor.core.kernels.play.slide import CEILING_Y, slide
from leveleditor.core.kernels.play.vectors import Vector, add, dot, get, length, put, scale, sub
from leveleditor.core.records import NONE, SLOP, Nearby, Record

# In metres a second. It is above any jump's speed, and bounds the number of sub-steps in a tick.
TERMINAL_SPEED = 2000.0
# A wedged pawn is pressed down into its crease by this share of its stride, and by at least `_MIN_PRESS` metres.
_PRESS = 0.1
_MIN_PRESS = 100 * SLOP


def _rise(near: Nearby, state: Record, height: float) -> None:
    wanted = (0.0, height, 0.0)
    move = slide(near, get(state.feet), wanted)
    put(state.feet, add(get(state.feet), move))
    push = sub(move, wanted)
    if push[1] < CEILING_Y * length(push):
        state.velocity[1] = min(state.velocity[1], 0.0)


def _fall(near: Nearby, state: Record, depth: float) -> None:
    feet = get(state.feet)
    first = trace_down(near, feet, depth)
    # Landing straight down keeps a pawn that jumps on a slope from creeping downhill.
    if first.kind != NOTHING and first.normal[1] >= near.pawn.min_floor_y:
        stand_on(state, first)
        return
    wanted = (0.0, -depth, 0.0)
    move = slide(near, feet, wanted)
    put(state.feet, add(feet, move))
    push = sub(move, wanted)
    if push[1] <= 0:
        return
    # Steep faces that together push back as a floor would are ground, or the pawn could never leave a trough. The push
    # on impact leans towards the first face that was hit, so the push at rest is tested first.
    press = (0.0, -_MIN_PRESS, 0.0)
    for support in (sub(slide(near, get(state.feet), press), press), push):
        if support[1] > near.pawn.min_floor_y * length(support):
            stand_on(state, Footing(FLOOR, state.feet[1], state.feet[1], scale(support, 1 / length(support)), NONE))
            state.wedged = True
            return


def air_move(near: Nearby, state: Record, stride: Vector, seconds: float) -> None:
    """Takes a stride that `ground_move` refused, and applies gravity."""
    pawn, feet = near.pawn, get(state.feet)
    wedged = state.on_ground and state.wedged
    state.on_ground = False
    speed = state.velocity[1]
    state.velocity[1] = max(speed - pawn.gravity * seconds, -TERMINAL_SPEED)
    # The mean speed makes the flight an exact parabola, so a jump is as high as the pawn's settings say.
    climb = (speed + state.velocity[1]) / 2 * seconds
    if wedged:
        # The crease may slope. The pawn is lifted by as much as it rises, and dropped by more than it falls.
        normal = get(state.ground_normal)
        rise = -dot(stride, normal) / normal[1]
        if rise > 0:
            _rise(near, state, min(rise, pawn.radius / 2))
        depth = abs(rise) / (1 - pawn.min_floor_y * pawn.min_floor_y)  # Sliding down a face uses part of the drop.
        climb = -min(depth + max(_PRESS * length(stride), _MIN_PRESS), pawn.radius / 2)
    put(state.feet, add(get(state.feet), slide(near, get(state.feet), stride)))
    if climb > 0:
        _rise(near, state, climb)
    else:
        _fall(near, state, -climb)
    if wedged and state.on_ground and length(stride) == 0:
        put(state.feet, feet)  # Pressing into a sloping crease must not make a resting pawn creep down it.
