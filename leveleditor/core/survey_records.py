"""The flat records of a survey: the places where the pawn can stand, and the moves between them."""

from typing import Annotated, NamedTuple

import numpy as np

from leveleditor.core.records import INPUT, STATE, VECTOR, Bits, Record, Records, record

# These are the ways that a move can end. LAUNCHED is by a spring or a teleporter.
ARRIVED, STOPPED, LAUNCHED, MISSED, HARMED, FELL, FINISHED = range(7)
# `locate` gives this for a point where the pawn does not fit.
NO_ROOM = -2
# This is the `jump_at` of a move that has no jump.
NO_JUMP = -(1 << 20)
# These are the grid's headings, as steps in X and Z. Bit n of a place's masks stands for heading n.
HEADINGS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
# These are the kinds of near miss.
NARROW_GAP, HIGH_STEP, HIGH_LEDGE, LOW_CEILING = range(4)
# A gap or a ceiling is a near miss from this share of the pawn's width or height.
NEAR_MISS_CLEARANCE = 0.8
# A step or a ledge is a near miss up to this multiple of what the pawn can climb.
NEAR_MISS_CLIMB = 1.25
# This many nearby boxes cost as much time as one more tick in the open.
BOXES_PER_TICK = 6
# Each table must have this many free rows before a place is explored, and before one move is tried.
SPARE_ROWS = 2048
ROWS_PER_TRIAL = 4
# One probe lists at most this many floors above one another.
MAX_FLOORS = 32
# In a survey, this bit is set while moving solids and mechanisms are really there. Otherwise, sensors mark their ways.
TIMED_BIT = 0
# A move is played for at most this many combinations of the doors and the conditions that it comes near.
MAX_VARIANTS = 64
# Moves from one moving solid to another are tried on at most this many of its laps.
MAX_LAPS = 32

# In cells. A block of open floor has a side between these, which is a power of two.
MIN_BLOCK, MAX_BLOCK = 8, 256

# The pawn heads for `via` and then for `aim`. It jumps `jump_at` ticks after it sets off, or before if that is
# negative. The move has missed if the pawn falls below `aim`. Both points move with `frame`. The move lasts at least
# `wait` ticks, and was played from the tick `moment`, which is NONE if nothing that moves was there.
MOVE = record(via=VECTOR, aim=VECTOR, jump_at=np.int64, frame=np.int32, wait=np.int32, moment=np.int64)
# This is a time at which moves are tried to, or from, a moving solid. At a stop, it rests or is about to.
MOMENT = record(seconds=float, is_stop=bool)

PLACE = record(
    feet=VECTOR,  # on a moving solid, as if that had no offset
    ground_normal=VECTOR,
    ground_height=float,
    rising=np.float32,  # the upward speed of a pawn that a spring has thrown
    owner=np.int32,  # the frame that carries it, or NONE; in the air, NONE less 1 and the actor that put it there
    travelled=np.float32,  # metres from the start, along the path by which it was found
    column=(np.int32, 2),
    next=np.int32,  # in the same bucket
    region=np.int32,  # its parent in a union-find forest of the places that walks connect
    floor=np.int32,  # the box that carries it
    span=np.int16,  # the side of the square of columns that it stands for: 1, unless it is a block of open floor
    blocked=np.uint8,  # headings in which a walk does not arrive
    drops=np.uint8,  # blocked headings in which the ground ends or a hazard begins
    jumpable=np.uint8,  # headings in which a jump may lead somewhere
    is_refined=bool,  # it has had the fine pass
    on_ground=bool,
    wedged=bool,
    in_door=bool,  # or in any solid that is not always there
    falls=bool,  # a walk from here leaves the world
    harms=bool,  # a walk from here touches a hazard
    can_die=bool,  # a walk from here does one of those whatever doors and signals are
)
# An edge with no `move` is a straight walk. One with no `target` ends in death, but touches something first.
EDGE = record(source=np.int32, target=np.int32, move=np.int32, length=np.float32)
# These are an edge's events, in order. For READ, `subject` is a term that must hold, as in `World.terms`.
TOUCH = record(edge=np.int32, subject=np.int32, kind=np.int8)
NEAR_MISS = record(point=VECTOR, heading=VECTOR, size=float, place=np.int32, box=np.int32, other=np.int32, kind=np.int8)
QUEUED = record(priority=float, place=np.int64)
# This counts the jumps from one region and side to one landing, and keeps the most range that any had to spare.
TRIED = record(key=np.int64, count=np.int64, slack=float)
# This is a box near the place that is being explored.
SEEN = record(gap=float, normal=VECTOR, box=np.int64, blocks=bool)
# This is a height at which the pawn can stand. `tag` is an actor that the pawn would stand on or touch there, or NONE.
FLOOR = record(height=float, frame=np.int32, tag=np.int32)

HEAD = record(
    cell=float,  # the grid's spacing, in metres
    speed=float,
    # These describe the place that is being explored, at the moment that is being tried.
    moment=np.int64,
    feet=VECTOR,
    frame=np.int64,
    takeoff=float,  # the upward speed that the pawn can leave with
    jump_height=float,
    boost=float,  # the sideways speed of its floor
    lowest=float,  # of anything that can be stood on
    ticks=np.int64,  # played so far; a probe counts as one
    until=np.int64,  # past this many, no more places are explored
    limit=np.int64,  # past this many, no more moves are tried
    refined=np.int64,  # places before this one have had the fine pass
    indexed=np.int64,  # places before this one are in the buckets
    # These count the rows in use.
    places=np.int64,
    edges=np.int64,
    moves=np.int64,
    touches=np.int64,
    near_misses=np.int64,
    queue=np.int64,
    seen=np.int64,
    goals=np.int64,
    points=np.int64,
    script=np.int64,  # if there are any, the move that is being tried plays them
    source=np.int64,  # the place that they are played from
    is_cut_short=bool,  # a move had more than MAX_VARIANTS
    fine_pass=bool,  # whether places get the fine pass
    has_blocks=bool,  # whether open floor is merged into blocks
    is_coarse=bool,  # whether only the likeliest walks are played
)
# The pawn got here from the `parent` by running along (x, z) for some ticks. A node with no parent stands on its root.
STATE_NODE = record(
    x=float,
    z=float,
    ticks=np.int32,
    parent=np.int32,
    root=np.int32,
    jump=bool,
    has_left=bool,  # the ground
    is_alive=bool,
    is_tight=bool,  # a hazard ended some of its parent's moves
)
# The search keeps within `low` and `high`. `seeded` roots have become nodes, and `expanded` nodes have children.
SEARCH_HEAD = record(
    low=VECTOR, high=VECTOR, ticks=np.int64, until=np.int64, seeded=np.int64, nodes=np.int64, expanded=np.int64
)
GROWING_TABLES = ("places", "edges", "moves", "touches", "near_misses", "queue")
# The first field goes in, and the rest come out.
ATTEMPT_HEAD = record(must_stop=bool, left_ground=bool, end=np.int64, ticks=np.int64, work=np.int64)


class Tables(NamedTuple):
    """A survey as the kernels see it."""

    head: Annotated[Record, HEAD]
    state: Annotated[Record, STATE]
    bits: Annotated[Bits, np.uint8]
    probe_bits: Annotated[Bits, np.uint8]  # for probes, to which every door is shut and every condition holds
    choices: Annotated[Records, np.int32]  # the bits that the move being tried has read
    moments: Annotated[Records, MOMENT]
    first_moments: Annotated[Records, np.int32]  # those of frame n are moments[first_moments[n] : first_moments[n + 1]]
    movers: Annotated[Records, np.int32]  # the moving boxes near the place that is being explored
    input_log: Annotated[Records, INPUT]
    places: Annotated[Records, PLACE]
    edges: Annotated[Records, EDGE]
    moves: Annotated[Records, MOVE]
    touches: Annotated[Records, TOUCH]
    near_misses: Annotated[Records, NEAR_MISS]
    queue: Annotated[Records, QUEUED]
    buckets: Annotated[Records, np.int32]
    joined: Annotated[Records, np.int64]  # a lossy hash set of the pairs of regions that a move joins
    tried: Annotated[Records, TRIED]  # a lossy hash table
    goals: Annotated[Records, VECTOR]
    seen: Annotated[Records, SEEN]
    floors: Annotated[Records, FLOOR]  # three lists of up to MAX_FLOORS
    script: Annotated[Records, INPUT]
    points: Annotated[Records, VECTOR]  # to be located
    found: Annotated[Records, np.int64]


class StateSearch(NamedTuple):
    """A tree of the pawn's real states. Each row of `nodes` goes with that row of `states`."""

    head: Annotated[Record, SEARCH_HEAD]
    roots: Annotated[Records, PLACE]
    nodes: Annotated[Records, STATE_NODE]
    states: Annotated[Records, STATE]
    cells: Annotated[Records, np.int64]  # a lossy hash set of those that some state has got to
    bits: Annotated[Bits, np.uint8]
    held: Annotated[Record, INPUT]


class Attempt(NamedTuple):
    """One move to play in the real level. `input_log` gets the input of each tick."""

    head: Annotated[Record, ATTEMPT_HEAD]
    move: Annotated[Record, MOVE]
    input_log: Annotated[Records, INPUT]


class Graph(NamedTuple):
    """Node n's edges are `edges[firsts[n]:firsts[n + 1]]`, and `ends` is in the same order. `costs` is by edge."""

    firsts: Annotated[Records, np.int32]
    edges: Annotated[Records, np.int32]
    ends: Annotated[Records, np.int32]
    costs: Annotated[Records, float]
    limit: Annotated[Records, float]  # one row: no edge is begun at a higher cost
    heap: Annotated[Records, QUEUED]
    best: Annotated[Records, float]
    parent_edge: Annotated[Records, np.int32]  # the edge that each node is best reached by
