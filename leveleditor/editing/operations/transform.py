"""Moving, turning, mirroring and stretching objects."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from leveleditor.editing.edit import with_field
from leveleditor.editing.operations.cutting import with_openings_of
from leveleditor.editing.proposal import Rigid
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import AXES, UP, Floats, Ints, norm, stacked, unit
from leveleditor.geometry.floors import is_flat_panel
from leveleditor.geometry.parts import flipped_fields
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.shapes import GEOMETRIES
from leveleditor.geometry.volumes import frames, volumes_of
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import Box, LevelObject, Rectangle, Stairs
from leveleditor.model.values import DECIMALS, ZERO, Vec3, vec3

_MICRONS = 10**DECIMALS


def positions_of(objects: Sequence[LevelObject]) -> Floats:
    return stacked([item.position for item in objects], 3)


def _twice_middle(objects: Sequence[LevelObject]) -> Ints:
    """Of the box round the objects, in microns: whole numbers, so that turning and mirroring about it lose nothing.

    Rectangles and boxes count with their extents, and other shapes as points.
    """
    sizes = stacked(
        [(*item.size, 0)[:3] if isinstance(item, Rectangle | Box | Stairs) else ZERO for item in objects], 3
    )
    # The small excess keeps half a micron from rounding one way before a turn and the other way after it.
    reach = np.rint(np.einsum("nij,nj->ni", np.abs(frames(objects)[1]), sizes) / 2 * _MICRONS + 0.01)
    points = np.rint(positions_of(objects) * _MICRONS)
    return ((points - reach).min(axis=0) + (points + reach).max(axis=0)).astype(np.int64)


def middle_of(objects: Sequence[LevelObject]) -> Floats:
    return _twice_middle(objects) / 2 / _MICRONS


def shifted(objects: Sequence[LevelObject], shift: Floats) -> list[LevelObject]:
    """Moved by one shift, or by one each."""
    places = zip(objects, zip(*(positions_of(objects) + shift).T.tolist(), strict=True), strict=True)
    return [with_field(item, "position", vec3(place, "position")) for item, place in places]


def moved(objects: Sequence[LevelObject], move: Rigid) -> list[LevelObject]:
    if np.array_equal(move.turn, AXES):
        return shifted(objects, move.shift)
    turns = stacked([item.rotation for item in objects], 3)
    if np.array_equal(move.turn[1], UP):
        # Adding to the yaw leaves pitch and roll untouched, where a round trip through matrices would not.
        turns[:, 1] += round(float(rotation.angles(move.turn)[1]), DECIMALS)
    else:
        turns = rotation.angles(move.turn @ rotation.matrix(turns))
    places = move.apply(positions_of(objects)).tolist()
    return [
        _path_mapped(replace(item, position=place, rotation=turn), move.turn)
        for item, place, turn in zip(objects, places, turns.tolist(), strict=True)
    ]


def _path_mapped(item: LevelObject, linear: Floats) -> LevelObject:
    if item.motion is None:
        return item
    return replace(item, motion=replace(item.motion, path=(stacked(item.motion.path, 3) @ linear.T).tolist()))


def quarter_turned(objects: Sequence[LevelObject], quarters: int, grid: float) -> list[LevelObject]:
    """Turned to the left about the vertical, staying on the grid. Four such turns give back the same numbers.

    That needs a pivot which the turn does not move: the grid point nearest the middle, with a tie broken
    towards one of the objects rather than towards a direction. Objects in line with their middle turn about it.
    """
    twice_middle = _twice_middle(objects)
    sides = 2 * np.rint(positions_of(objects) * _MICRONS) - twice_middle
    step = round(grid * _MICRONS) if sides[:, ::2].any(axis=0).all() else 1
    pivot = np.zeros(3)
    for axis in (0, 2):
        cell, rest = divmod(int(twice_middle[axis]), 2 * step)
        if rest == step:
            rest += int(np.sign(sides[sides[:, axis] != 0, axis][0]))
        pivot[axis] = (cell + (rest > step)) * step / _MICRONS
    return moved(objects, Rigid.about(pivot, rotation.about(UP, 90 * quarters)))


# A mirror image is the same shape turned, with one of its own axes reversed: which, and the turn.
_MIRRORS: tuple[tuple[int, Callable[[float, float, float], Vec3]], ...] = (
    (0, lambda pitch, yaw, roll: (pitch, -yaw, -roll)),
    (1, lambda pitch, yaw, roll: (-pitch, yaw, -roll)),
    (0, lambda pitch, yaw, roll: (pitch, 180 - yaw, -roll)),
)


# Stairs have a top, and the members of a part must keep to their copy's frame, so these really turn over.
_UPSIDE_DOWN = 0, lambda pitch, yaw, roll: (-pitch, yaw, 180 - roll)


def mirrored(objects: Sequence[LevelObject], axis: int) -> list[LevelObject]:
    """Flipped along a world axis, about their middle."""
    flip, pivot = 1 - 2 * AXES[axis], middle_of(objects)
    result = []
    for item, place in zip(objects, ((positions_of(objects) - pivot) * flip + pivot).tolist(), strict=True):
        own_axis, turned = _UPSIDE_DOWN if axis == 1 and (item.member or isinstance(item, Stairs)) else _MIRRORS[axis]
        image = replace(
            item, position=place, rotation=turned(*item.rotation), **flipped_fields(item, 1 - 2 * AXES[own_axis])
        )
        result.append(_path_mapped(image, np.diag(flip)))
    return result


def stretched(objects: Sequence[LevelObject], anchor: Floats, direction: Floats, factor: float) -> list[LevelObject]:
    """Scaled along a direction, with the plane through `anchor` staying. Slanted walls and ramps keep their ends,
    and openings their size.
    """
    linear = AXES + (factor - 1) * np.outer(direction, direction)
    positions, axes = frames(objects)
    mapped = linear @ axes
    factors = norm(mapped.transpose(0, 2, 1))
    right = unit(mapped[:, :, 0])
    normal = unit(np.cross(right, mapped[:, :, 1]))
    turned = np.stack([right, np.cross(normal, right), normal], axis=-1)
    is_turned = np.abs(turned - axes).max(axis=(1, 2), initial=0) > 1e-7
    places, turns = (positions - anchor) @ linear.T + anchor, rotation.angles(turned)
    result = []
    for row, item in enumerate(objects):
        fields = GEOMETRIES[type(item)].scaled(item, factors[row])
        if is_turned[row] and isinstance(item, Rectangle | Box | Stairs):
            fields["rotation"] = turns[row]
        if item.collider:
            size, offset = factors[row] * item.collider.size, factors[row] * item.collider.offset
            fields["collider"] = replace(item.collider, size=size, offset=offset)
        resized = replace(item, position=places[row], holes=(), **fields)
        if item.holes:
            resized = with_openings_of(item, resized, spread=len(objects) > 1)
        # A path belongs to the scene round it: it stretches with that, but not with its own object.
        result.append(_path_mapped(resized, linear) if len(objects) > 1 else resized)
    return result


def nudge_axes(view: Projection) -> Floats:
    """Rows: the world's axes that are nearest to right, up and away in a view."""
    across = int(np.abs(view.axes[:, 0]).argmax())
    right = AXES[across] * np.sign(view.axes[across, 0])
    from_the_side = view.is_orthographic and abs(view.forward[1]) < 0.5
    return np.array([right, UP, UP if from_the_side else np.cross(UP, right)])


def standing_as_before(old: Sequence[LevelObject], new: Sequence[LevelObject], pawn: Pawn) -> list[LevelObject]:
    """Objects with new dimensions, moved so that each keeps its base and its openings. A floor keeps its top."""
    whole = [[replace(item, holes=()) if item.holes else item for item in each] for each in (old, new)]
    before, after = (np.array(volumes_of(each, pawn, colliders=False).owner_bounds())[..., 1] for each in whole)
    is_floor = list(map(is_flat_panel, old))
    lifted = shifted(whole[1], np.outer(np.where(is_floor, *(before - after)[::-1]), UP))
    return [with_openings_of(was, item) if was.holes else item for was, item in zip(old, lifted, strict=True)]
