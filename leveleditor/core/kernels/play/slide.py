"""Moves the pawn through the air, along whatever it meets."""

from leveleditor.core.kernels.play.distance import separation
from leveleditor.core.kernels.play.nearby import deepest
from leveleditor.core.kernels.play.planes import constrain, is_fair
from leveleditor.core.kernels.play.vectors import ZERO, Vector, add, at_height, dot
from leveleditor.core.records import MAX_PLANES, NONE, Near

# A face that looks down within 45 degrees of level is a ceiling; a steeper one is a wall that leans.
CEILING_Y = -0.707


def slide(near: Near, feet: Vector, wanted: Vector) -> Vector:
    """The part of a wanted move, of at most half a radius, that the solids allow.

    Planes are taken where the move ends, which makes seams vanish. Where that fails, between curves that close
    in on the pawn, they are taken where it begins, which always leaves a move, if only none.
    """
    for careful in (False, True):
        move = wanted
        for count in range(MAX_PLANES):
            row, gap, normal = deepest(near, add(feet, move))
            if row == NONE:
                return move
            least = dot(normal, move) - gap
            if careful:
                gap, normal, _ = separation(near.pawn, feet, near.boxes[row])
                least = min(-gap, 0.0)
            # Steering into a steep slope must not lift the pawn, nor into a leaning wall press it down.
            if wanted[1] == 0 and CEILING_Y < normal[1] < near.pawn.min_floor_y:
                least -= 0.0 if careful else normal[1] * move[1]
                normal = at_height(normal, 0.0)
            move = constrain(near.memo, count, normal, least, wanted)
            if not is_fair(move, wanted):
                break
    return ZERO
