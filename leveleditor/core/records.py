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
RULES = record(grace_ticks=np.int64, kill_height=float)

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
    seamed=bool,  # its X faces are seams inside its object, as a cylinder's are
)
# A complete binary tree: the root is row 1, and row n has the children 2n and 2n + 1. Only leaves have a box.
NODE = record(low=VECTOR, high=VECTOR, box=np.int64)

# An actor is an object that reacts to a touch.
ACTOR = record(
    position=VECTOR,
    yaw=float,
    speed=float,
    cycle=float,  # the length of its route; 0 if it stands still
    first_stop=np.int32,  # its route is stops[first_stop:end_stop]
    end_stop=np.int32,
    first_key=np.int32,  # the keys that it gives or needs are keys[first_key:end_key]
    end_key=np.int32,
    gone_bit=np.int32,  # NONE if it never vanishes
    role=np.int8,
    marker=bool,
)
# A stop is a corner of a motion's route. `geometry.motion.Motions` lays them out.
STOP = record(offset=VECTOR, travelled=float)

# A yaw of NaN keeps the pawn's heading.
INPUT = record(ticks=np.int64, right=float, forward=float, yaw=float, jump=bool, run=bool)

# This record and a row of bits are all that changes in play. The bits are the keys held, and then the actors gone.
STATE = record(
    feet=VECTOR,
    velocity=VECTOR,  # horizontally it is the wished velocity, even if a wall blocks it
    yaw=float,
    ground_normal=VECTOR,
    ground_height=float,  # of the last walkable contact; steps are measured from it
    stood=VECTOR,  # the last position on the ground that was outside a hazard
    stood_yaw=float,
    respawn=VECTOR,
    respawn_yaw=float,
    ticks=np.int64,
    safe_until=np.int64,  # the last tick of grace
    checkpoint_tick=np.int64,  # when the checkpoint was last touched
    checkpoint=np.int32,
    lives=np.int32,
    coins=np.int32,
    vanished=np.int32,
    respawns=np.int32,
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
    planes=(np.float64, (MAX_PLANES, 4)),
)
# Each field of the slots is a separate list. `when` is the share of a move at which a trigger was touched.
SLOT = record(cached=np.int32, solid=np.int32, trigger=np.int32, when=float)

TOUCHING = record(point=VECTOR, normal=VECTOR, gap=float, owner=np.int32, blocks=bool)
# A call takes the number of inputs and the most rows to write. It leaves the inputs used up and the rows written.
RUN_HEAD = record(inputs=np.int64, rows=np.int64)


class World(NamedTuple):
    """A level as the kernels see it. They write only to `scratch` and `slots`.

    Here and in the other parts, Python holds a `Record` as an array of one row.
    """

    pawn: Annotated[Record, PAWN]
    rules: Annotated[Record, RULES]
    scratch: Annotated[Record, SCRATCH]
    nodes: Annotated[Records, NODE]
    boxes: Annotated[Records, BOX]
    actors: Annotated[Records, ACTOR]
    stops: Annotated[Records, STOP]
    keys: Annotated[Records, np.int32]
    slots: Annotated[Records, SLOT]


class Run(NamedTuple):
    """A pawn in play, with what goes into one call and what comes out."""

    head: Annotated[Record, RUN_HEAD]
    state: Annotated[Record, STATE]
    bits: Annotated[Bits, np.uint8]
    inputs: Annotated[Records, INPUT]
    feet: Annotated[Records, VECTOR]
    on_ground: Annotated[Records, bool]
    touching: Annotated[Records, TOUCHING]


class Nearby(NamedTuple):
    """The part of a world that moving needs: the pawn, and the solids last gathered around it."""

    pawn: Record
    scratch: Record
    boxes: Records
    slots: Records
