"""The flat records that Python fills and the kernels read. Records pass by pointer, so calls stay cheap."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# Compiled code reads the fields of a record as attributes, which no static type describes.
Record = Any
Records = NDArray[Any]
Bits = NDArray[np.uint8]

TICKS_PER_SECOND = 100
TICK = 1 / TICKS_PER_SECOND
# In metres. The pawn touches whatever its capsule comes this close to.
TOUCH_DISTANCE = 0.02
# In metres. An overlap up to this deep is a contact. It absorbs the rounding of a level to six decimals.
SLOP = 1e-5
# One move is clipped against at most this many planes.
MAX_PLANES = 12
NONE = -1

PLAYING, FINISHED, FAILED = range(3)
CHECKPOINT, COIN, KEY, DOOR, HAZARD, FINISH = range(6)
SOLID, SWITCH, TELEPORTER, SPRING, ARRIVAL = range(6, 11)
# This is the code of an actor whose role does nothing, such as decor with a message.
INERT = -1
# These are a switch's actions.
ON, OFF, TOGGLE = range(3)
# These are the kinds of event. An actor has vanished; a switch is newly touched; a teleporter or a spring has acted;
# the pawn has stepped onto a moving solid; or, in a survey, the pawn has come near something that depends on a bit.
VANISHED, PRESSED, THROWN, BOARDED, READ = range(5)


def record(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


VECTOR = (np.float64, 3)

PAWN = record(
    radius=float,
    height=float,
    spine=float,  # between the centres of the capsule's two ends
    walk_speed=float,
    run_speed=float,
    jump_speed=float,
    gravity=float,
    step_height=float,
    min_floor_y=float,  # the least Y of a walkable normal
    max_grade=float,  # the rise of the steepest walkable slope over one metre
)
RULES = record(
    grace_ticks=np.int64,
    kill_height=float,
    first_signal=np.int32,  # the bit of signal 0
    signals=np.int32,
    first_word=np.int32,  # the byte at which the bits end and the words begin
    has_movers=bool,  # whether any solid moves
    is_survey=bool,
)

BOX = record(
    centre=VECTOR,
    x=VECTOR,
    y=VECTOR,
    z=VECTOR,
    half=VECTOR,
    radius=float,
    top=float,  # the height that the pawn must clear to get over it
    owner=np.int32,  # the index of its object in the level
    actor=np.int32,  # NONE for a plain solid
    frame=np.int32,  # that of its actor
    home=np.int32,  # its row in `homes`, if it has a frame
    seamed=bool,  # its X faces are seams inside its object, as a cylinder's are
)
# The box of a moving solid is moved to where it is at the time. This is where it is with no offset.
HOME = record(centre=VECTOR, top=float)
# A complete binary tree: the root is row 1, and row n has the children 2n and 2n + 1. Only leaves have a box.
NODE = record(low=VECTOR, high=VECTOR, box=np.int64)

# An actor is an object that reacts to a touch, or a solid that moves or is not always there.
ACTOR = record(
    position=VECTOR,  # of a teleporter: under its middle, at its base
    yaw=float,
    speed=float,
    cycle=float,  # the length of its route; 0 if it stands still
    start=float,  # how far along its route it is at tick 0
    launch_speed=float,
    frame=np.int32,  # for a solid or a mechanism that moves: the first of those with the same motion; else NONE
    first_stop=np.int32,  # its route is stops[first_stop:end_stop]
    end_stop=np.int32,
    first_when=np.int32,  # it is there while terms[first_when:first_key] hold
    first_key=np.int32,  # the keys that it gives or needs are terms[first_key:end_key]
    end_key=np.int32,
    coins=np.int32,  # how many it needs
    gone_bit=np.int32,  # NONE if it never vanishes
    word=np.int32,  # the word that tells when it was last touched, or NONE
    signal=np.int32,  # NONE if it acts on none
    timer_ticks=np.int32,  # 0 if the signal stays on
    target=np.int32,  # an actor, or NONE
    role=np.int8,
    action=np.int8,
    marker=bool,
    has_message=bool,
)
# A stop is a corner of a motion's route. `geometry.motion.Motions` lays them out.
STOP = record(offset=VECTOR, travelled=float)

# A yaw of NaN keeps the pawn's heading.
INPUT = record(ticks=np.int64, right=float, forward=float, yaw=float, jump=bool, run=bool)

# This record and a row of bits are all that changes in play. The bits are the keys held, the signals that are on and
# the actors gone. After them come words of four bytes: for each signal the tick at which it lapses (or 0), and then
# the words of the actors.
STATE = record(
    feet=VECTOR,
    velocity=VECTOR,  # horizontally it is the wished velocity, even if a wall blocks it
    yaw=float,
    drift=VECTOR,  # the velocity of the solid that carries the pawn, or that it last left
    ground_normal=VECTOR,
    ground_height=float,  # of the last walkable contact; steps are measured from it
    stood=VECTOR,  # the last position on the ground that was outside a hazard
    stood_yaw=float,
    respawn=VECTOR,
    respawn_yaw=float,
    ticks=np.int64,
    safe_until=np.int64,  # the last tick of grace
    checkpoint_tick=np.int64,  # when the checkpoint was last touched
    next_lapse=np.int64,  # no signal lapses before this tick; 0 if none will
    message_tick=np.int64,
    message=np.int32,  # the last actor with a message that was touched
    carrier=np.int32,  # the frame of the last ground, or NONE
    checkpoint=np.int32,
    lives=np.int32,
    coins=np.int32,
    vanished=np.int32,
    respawns=np.int32,
    presses=np.int32,  # touches of a switch that have begun
    flips=np.int32,  # changes of a signal by a switch
    lapses=np.int32,
    teleports=np.int32,
    launches=np.int32,
    outcome=np.int8,
    on_ground=bool,
    on_step=bool,  # on an edge or a steep face, where height changes faster than on a slope
    wedged=bool,  # held up by steep faces only
    jump_held=bool,
    spawned=bool,  # just teleported, so perhaps inside a solid
)

# This is working space. No result depends on what it held before.
SCRATCH = record(
    low=VECTOR,  # the region that `cached` lists the leaves of
    high=VECTOR,
    cached=np.int64,  # how many slots hold each kind of entry
    solids=np.int64,
    triggers=np.int64,
    clock=float,  # in seconds: where `gather` puts the moving solids
    coins=np.int64,  # which doors `gather` counts as unlocked
    fastest=float,  # the speed of the fastest moving solid that was gathered
    events=np.int64,  # how many there are in the log; the caller clears it
    is_reading=bool,  # whether `gather` logs the bits that the pawn's way depends on
    planes=(np.float64, (MAX_PLANES, 4)),
)
# Each field of the slots is a separate list. `when` is the share of a move at which a trigger was touched.
SLOT = record(cached=np.int32, solid=np.int32, trigger=np.int32, when=float)
# `subject` is an actor, or for READ a bit.
EVENT = record(tick=np.int64, subject=np.int32, kind=np.int8)

TOUCHING = record(point=VECTOR, normal=VECTOR, gap=float, owner=np.int32, blocks=bool)
# A call takes the number of inputs and the most rows to write. It leaves the inputs used up and the rows written.
RUN_HEAD = record(inputs=np.int64, rows=np.int64)


# This is how an actor is drawn: how far its motion has taken it, and whether it is absent or has vanished.
POSE = record(offset=VECTOR, is_there=bool, is_gone=bool)


class World(NamedTuple):
    """A level as the kernels see it. They write only to `scratch`, `slots`, `log` and the boxes that have homes.

    Here and in the other parts, Python holds a `Record` as an array of one row.
    """

    pawn: Annotated[Record, PAWN]
    rules: Annotated[Record, RULES]
    scratch: Annotated[Record, SCRATCH]
    nodes: Annotated[Records, NODE]
    boxes: Annotated[Records, BOX]
    actors: Annotated[Records, ACTOR]
    stops: Annotated[Records, STOP]
    terms: Annotated[Records, np.int32]  # n holds if bit n is set, and ~n if it is clear
    slots: Annotated[Records, SLOT]
    homes: Annotated[Records, HOME]
    log: Annotated[Records, EVENT]


class Run(NamedTuple):
    """A pawn in play, with what goes into one call and what comes out."""

    head: Annotated[Record, RUN_HEAD]
    state: Annotated[Record, STATE]
    bits: Annotated[Bits, np.uint8]
    inputs: Annotated[Records, INPUT]
    feet: Annotated[Records, VECTOR]
    on_ground: Annotated[Records, bool]
    touching: Annotated[Records, TOUCHING]


class Poses(NamedTuple):
    """`poses` gets a row for each actor, at the time in the one row of `seconds`."""

    seconds: Annotated[Records, float]
    poses: Annotated[Records, POSE]


class Nearby(NamedTuple):
    """The part of a world that moving needs: the pawn, and the solids last gathered around it."""

    pawn: Record
    scratch: Record
    boxes: Records
    slots: Records


# A sound's number is its place here, and its file is resources/sounds/NAME.wav.
SOUNDS = (
    *("step", "jump", "land", "coin", "key", "door", "switch", "timer"),
    *("lift", "spring", "teleport", "checkpoint", "harm", "finish"),
)
HEARING = record(walked=float, steps=np.int64)


class Ears(NamedTuple):
    """Compares a run with how it was at the last call. `gains` gets each sound's left and right volume, or 0."""

    head: Annotated[Record, HEARING]
    before: Annotated[Records, STATE]  # one row
    was_shown: Annotated[Records, bool]  # a row for each actor
    gains: Annotated[Records, (np.float64, 2)]
