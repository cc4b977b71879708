"""Gathers the boxes around the pawn from the spatial index."""

from leveleditor.core.kernels.play.bits import holds_keys, is_gone
from leveleditor.core.kernels.play.distance import separation
from leveleditor.core.kernels.play.vectors import ZERO, Vector, add, get, put, sub
from leveleditor.core.records import DOOR, NONE, REACH, SLOP, Bits, Near, Record, Records, World

# The tree is searched this many radii beyond what is asked for, and the answer serves until the pawn leaves that.
_CACHE_MARGIN = 3.0


def _meets(node: Record, low: Vector, high: Vector) -> bool:
    least, most = get(node.low), get(node.high)
    across = (least[0] <= high[0]) & (most[0] >= low[0]) & (least[2] <= high[2]) & (most[2] >= low[2])
    return across & (least[1] <= high[1]) & (most[1] >= low[1])


def _covers(memo: Record, low: Vector, high: Vector) -> bool:
    least, most = get(memo.low), get(memo.high)
    across = (least[0] <= low[0]) & (most[0] >= high[0]) & (least[2] <= low[2]) & (most[2] >= high[2])
    return across & (least[1] <= low[1]) & (most[1] >= high[1])


def _search(nodes: Records, slots: Records, low: Vector, high: Vector) -> int:
    """Lists the leaves that meet a region, always in the tree's order, so that ties break the same way."""
    first_leaf, count, node = len(nodes) >> 1, 0, 1
    while node:
        if _meets(nodes[node], low, high):
            if node < first_leaf:
                node *= 2
                continue
            slots[count].cached = node
            count += 1
        while node & 1:
            node >>= 1
        node += node != 0
    return count


def gather(world: World, bits: Bits, feet: Vector, sideways: float, upright: float) -> None:
    """Lists the solids and the triggers that the pawn could touch if it moved that far from `feet`."""
    pawn, memo, slots = world.pawn, world.memo, world.slots
    wide, tall = pawn.radius + sideways + REACH + SLOP, upright + REACH + SLOP
    low, high = sub(feet, (wide, tall, wide)), add(feet, (wide, pawn.height + tall, wide))
    if not _covers(memo, low, high):
        margin = _CACHE_MARGIN * pawn.radius
        put(memo.low, sub(low, (margin, margin, margin)))
        put(memo.high, add(high, (margin, margin, margin)))
        memo.cached = _search(world.nodes, slots, get(memo.low), get(memo.high))
    solids = triggers = 0
    for index in range(memo.cached):
        leaf = world.nodes[slots[index].cached]
        if not _meets(leaf, low, high):
            continue
        row = world.boxes[leaf.box].actor
        if row != NONE:
            actor = world.actors[row]
            if is_gone(actor, bits):
                continue
            # A door stops blocking before it is touched, so that it does not cost a running pawn its speed.
            if actor.role != DOOR or holds_keys(actor, world.keys, bits):
                slots[triggers].trigger = leaf.box
                triggers += 1
                continue
        slots[solids].solid = leaf.box
        solids += 1
    memo.solids, memo.triggers = solids, triggers


def deepest(near: Near, feet: Vector) -> tuple[int, float, Vector]:
    """The gathered solid that the pawn overlaps most, or NONE; its gap and its normal.

    Taking only the deepest hides seams, because a face is always deeper than its neighbour's edge.
    """
    found, least, way_out = NONE, -SLOP, ZERO
    for index in range(near.memo.solids):
        row = near.slots[index].solid
        gap, normal, _ = separation(near.pawn, feet, near.boxes[row])
        if gap < least:
            found, least, way_out = row, gap, normal
    return found, least, way_out
