"""The flat records of a survey: the places where the pawn can stand, and the moves between them."""

from typing import Annotated, NamedTuple

import numpy as np

from leveleditor.core.records import INPUT, STATE, VECTOR, Bits, Record, Records, record

# How a move ended.
ARRIVED, STOPPED, MISSED, HARMED, FELL, FINISHED = range(6)
NO_ROOM = -2
NO_JUMP = -(1 << 20)
# The lattice's headings. Bit n of a place's masks is about heading n.
HEADINGS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
# What the pawn nearly gets past, and how nearly: as a share of its own measure.
NARROW_GAP, HIGH_STEP, HIGH_LEDGE, LOW_CEILING = range(4)
NEARLY_FITS = 0.8
NEARLY_CLIMBS = 1.25
# Having so many boxes near costs as much again as a tick in the open.
BOXES_A_TICK = 6
# Rows that each table has free before a place is explored, and before one move is tried.
SPARE_ROWS = 2048
ROWS_A_TRIAL = 4
# The floors over one another that one look can list.
MAX_FOOTINGS = 32
# In a survey every door takes the key of bit 0, and actor n vanishes into bit FIRST_ACTOR_BIT + n when touched.
FIRST_ACTOR_BIT = 8

# The pawn makes for `via` and then for `aim`, and presses jump `jump_at` ticks after setting off, or before if that is
# negative. Sinking below `aim` is a miss.
MOVE = record(via=VECTOR, aim=VECTOR, jump_at=np.int64)

PLACE = record(
    feet=VECTOR,
    ground_normal=VECTOR,
    ground_height=float,
    travelled=np.float32,  # along the way by which it was found
    column=(np.int32, 2),
    next=np.int32,  # in the same bucket
    region=np.int32,  # a tree over the places that level walks join
    floor=np.int32,  # the box that carries it
    blocked=np.uint8,  # headings in which a walk does not arrive
    brinks=np.uint8,  # those of them in which the ground ends, or harms
    hurdles=np.uint8,  # those in which a jump may lead somewhere
    on_ground=bool,
    wedged=bool,
    in_door=bool,
    falls=bool,  # a walk from here leaves the world
    harms=bool,
)
# With no `move`, it is a straight walk. With no `target`, it ends in death, but touches something first.
EDGE = record(source=np.int32, target=np.int32, move=np.int32, length=np.float32)
TOUCH = record(edge=np.int32, actor=np.int32)
SNAG = record(point=VECTOR, heading=VECTOR, size=float, place=np.int32, box=np.int32, other=np.int32, kind=np.int8)
QUEUED = record(priority=float, place=np.int64)
# The leaps from one region to one landing, from one side: how often they were tried, and with what range to spare.
TRIED = record(key=np.int64, count=np.int64, slack=float)
# A box near the place in hand.
SEEN = record(gap=float, normal=VECTOR, box=np.int64, blocks=bool)

HEAD = record(
    cell=float,  # the lattice's spacing
    speed=float,
    jump_height=float,
    lowest=float,  # of anything that can be stood on
    ticks=np.int64,  # played so far; a look at the geometry counts as one
    until=np.int64,  # past this many, no more places are explored
    limit=np.int64,  # past this many, no more moves are tried
    refined=np.int64,  # places before this one have had their second look
    indexed=np.int64,  # places before this one are in the buckets
    # The rows in use.
    places=np.int64,
    edges=np.int64,
    moves=np.int64,
    touches=np.int64,
    snags=np.int64,
    queue=np.int64,
    seen=np.int64,
    goals=np.int64,
    points=np.int64,
    finely=bool,  # whether places get their second look
)
GROWING = ("places", "edges", "moves", "touches", "snags", "queue")
# The first two fields go in, and the rest come out.
ATTEMPT_HEAD = record(least=np.int64, halts=bool, flew=bool, end=np.int64, ticks=np.int64, work=np.int64)


class Tables(NamedTuple):
    """A survey as the kernels see it."""

    head: Annotated[Record, HEAD]
    state: Annotated[Record, STATE]
    bits: Annotated[Bits, np.uint8]
    tape: Annotated[Records, INPUT]
    places: Annotated[Records, PLACE]
    edges: Annotated[Records, EDGE]
    moves: Annotated[Records, MOVE]
    touches: Annotated[Records, TOUCH]
    snags: Annotated[Records, SNAG]
    queue: Annotated[Records, QUEUED]
    buckets: Annotated[Records, np.int32]
    joined: Annotated[Records, np.int64]  # pairs of regions that a move is known to join; it forgets when it is full
    tried: Annotated[Records, TRIED]  # so does this
    goals: Annotated[Records, VECTOR]
    seen: Annotated[Records, SEEN]
    heights: Annotated[Records, (float, MAX_FOOTINGS)]
    points: Annotated[Records, VECTOR]  # to be located
    found: Annotated[Records, np.int64]


class Attempt(NamedTuple):
    """One move to play in the real level. `tape` gets the input of each tick."""

    head: Annotated[Record, ATTEMPT_HEAD]
    move: Annotated[Record, MOVE]
    tape: Annotated[Records, INPUT]


class Graph(NamedTuple):
    """Node n's edges are `edges[firsts[n]:firsts[n + 1]]`, and `ends` is in the same order. `costs` is by edge."""

    firsts: Annotated[Records, np.int32]
    edges: Annotated[Records, np.int32]
    ends: Annotated[Records, np.int32]
    costs: Annotated[Records, float]
    heap: Annotated[Records, QUEUED]
    best: Annotated[Records, float]
    by: Annotated[Records, np.int32]  # the edge that each node is best reached by
