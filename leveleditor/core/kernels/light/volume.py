"""Bakes a tile of the light volume: the distance to the nearest surface, the sky's light, and the lamps'.

Filtering mixes neighbouring voxels, which would carry light through a thin wall. So the shaders sample two voxels out
from the surface that they draw, and let no light count where another surface is within half a voxel.
"""

import math

from leveleditor.core.kernels.light.boxes import distance_to, inverse_of, overlap, span, to_local
from leveleditor.core.kernels.light.shadows import cells_between
from leveleditor.core.kernels.play.vectors import UP, Vector, add, along, get, length, sub
from leveleditor.core.light_records import (
    LAMP,
    MAX_DISTANCE,
    OCCLUDER,
    PADDED_VOXELS,
    SKY_SPREAD,
    TILE_VOXELS,
    VOLUME_DROP,
    VOXEL,
    Light,
)
from leveleditor.core.records import Record

TILE_METRES = TILE_VOXELS * VOXEL
# In metres. Of two diagonal neighbours with a wall between them, one is at least this near to it.
_WALL_DISTANCE = 0.18
# In metres. Light leaves a lamp from this far inside it, so that one that touches a wall shines on one side only.
_LAMP_INSET = 0.25
# In metres. What lies this near to where the light leaves does not stop it, as a floor under a pool of lava.
_LAMP_CLEARANCE = 0.002
# The brightness beside a lamp of strength 1.
_LAMP_GAIN = 1.25
# A tile takes no more lamps than this, which bounds its cost.
_MAX_LAMPS = 48
# The occluders are chosen anew for each cube of this many voxels a side.
_BLOCK = 4
# A voxel holds up to this much light.
_FULL_SCALE = 2.0


def bake_volume(light: Light, tile: Record) -> None:
    low = tile.place[0] * TILE_METRES, tile.place[1] * TILE_METRES - VOLUME_DROP, tile.place[2] * TILE_METRES
    _measure(light, sub(low, (SKY_SPREAD * VOXEL, 0.0, SKY_SPREAD * VOXEL)))
    for y in range(TILE_VOXELS):
        _add_sky(light, y)
    high, lamps = add(low, (TILE_METRES, TILE_METRES, TILE_METRES)), 0
    for row in range(light.head.placed):
        lamp = light.placed[row]
        if overlap(low, high, lamp) and light.casters[lamp.row].kind == LAMP and lamps < _MAX_LAMPS:
            _add_lamp(light, lamp, low)
            lamps += 1
    for z in range(TILE_VOXELS):
        for y in range(TILE_VOXELS):
            for x in range(TILE_VOXELS):
                voxel, distance = _voxel(x, y, z), light.distances[_padded(x + SKY_SPREAD, y, z + SKY_SPREAD)]
                share = min(max(2 * distance / VOXEL - 0.5, 0.0), 1.0) * 255 / _FULL_SCALE
                for band in range(3):
                    light.voxels[voxel, band] = int(min(light.sums[voxel, band] * share, 255.0) + 0.5)
                light.voxels[voxel, 3] = int(distance * (255 / MAX_DISTANCE) + 0.5)


def _voxel(x: int, y: int, z: int) -> int:
    return (z * TILE_VOXELS + y) * TILE_VOXELS + x


def _padded(x: int, y: int, z: int) -> int:
    return (y * PADDED_VOXELS + z) * PADDED_VOXELS + x


def _measure(light: Light, low: Vector) -> None:
    """Fills in each voxel's distance and each column's roof, in the tile and its margin."""
    for voxel in range(len(light.distances)):
        light.distances[voxel] = MAX_DISTANCE
    for column in range(len(light.columns)):
        light.columns[column, 0] = -math.inf
    band, width = (MAX_DISTANCE, MAX_DISTANCE, MAX_DISTANCE), PADDED_VOXELS * VOXEL
    least, most = sub(low, band), add(add(low, band), (width, math.inf, width))
    for row in range(light.head.placed):
        placed = light.placed[row]
        if not overlap(least, most, placed) or light.casters[placed.row].kind != OCCLUDER:
            continue
        box, start, end = light.casters[placed.row], sub(get(placed.low), low), sub(get(placed.high), low)
        first = to_local(box, sub(add(low, (VOXEL / 2, VOXEL / 2, VOXEL / 2)), get(placed.centre)))
        x_step, y_step, z_step = to_local(box, (1.0, 0.0, 0.0)), to_local(box, UP), to_local(box, (0.0, 0.0, 1.0))
        x_from, x_to = cells_between(start[0] - MAX_DISTANCE, end[0] + MAX_DISTANCE, VOXEL, PADDED_VOXELS)
        y_from, y_to = cells_between(start[1] - MAX_DISTANCE, end[1] + MAX_DISTANCE, VOXEL, TILE_VOXELS)
        z_from, z_to = cells_between(start[2] - MAX_DISTANCE, end[2] + MAX_DISTANCE, VOXEL, PADDED_VOXELS)
        inverse = inverse_of(y_step)
        for z in range(z_from, z_to):
            line = along(first, z_step, z * VOXEL)
            for x in range(x_from, x_to):
                enter, leave = span(box, along(line, x_step, x * VOXEL), y_step, inverse)
                if enter <= leave:
                    light.columns[_padded(x, 0, z), 0] = max(light.columns[_padded(x, 0, z), 0], leave)
            for y in range(y_from, y_to):
                _measure_row(light, box, along(line, y_step, y * VOXEL), x_step, _padded(0, y, z), x_from, x_to)


def _measure_row(light: Light, box: Record, origin: Vector, step: Vector, first: int, x: int, end: int) -> None:
    while x < end:
        distance = 0.0
        if light.distances[first + x] > 0:
            distance = distance_to(box, along(origin, step, x * VOXEL))
            light.distances[first + x] = min(light.distances[first + x], distance)
        # No voxel before that one can be near the box.
        x += 1 + int(max(distance - MAX_DISTANCE, 0.0) / VOXEL)


def _add_sky(light: Light, y: int) -> None:
    """Begins the sums of one layer with the sky's light, which fades with the distance from open sky."""
    head, columns, covered = light.head, light.columns, 0
    for column in range(len(columns)):
        is_open = y * VOXEL > columns[column, 0]
        is_wall = light.distances[y * len(columns) + column] < _WALL_DISTANCE
        # A wall neither takes light nor hands it on.
        columns[column, 1] = (SKY_SPREAD + 1.0) if is_wall else 0.0 if is_open else SKY_SPREAD
        covered += not (is_open or is_wall)
    if 0 < covered < len(columns) and head.indoors < 1:
        _sweep(light, 1)
        _sweep(light, -1)
    for z in range(TILE_VOXELS):
        for x in range(TILE_VOXELS):
            column = _padded(x + SKY_SPREAD, 0, z + SKY_SPREAD)
            share = 1.0 if y * VOXEL > columns[column, 0] else max(1 - columns[column, 1] / SKY_SPREAD, 0.0)
            for band in range(3):
                light.sums[_voxel(x, y, z), band] = head.ambient[band] * (1 - head.indoors) * share


def _sweep(light: Light, step: int) -> None:
    """One pass of a chamfer distance transform, which walls stop."""
    columns, line = light.columns, step * PADDED_VOXELS
    for z in range(1, PADDED_VOXELS - 1):
        for x in range(1, PADDED_VOXELS - 1):
            at = _padded(x, 0, z) if step > 0 else len(columns) - 1 - _padded(x, 0, z)
            if 0 < columns[at, 1] <= SKY_SPREAD:
                straight = min(columns[at - step, 1], columns[at - line, 1]) + 1.0
                diagonal = min(columns[at - line - 1, 1], columns[at - line + 1, 1]) + 1.414
                columns[at, 1] = min(columns[at, 1], straight, diagonal)


def _source_of(light: Light, lamp: Record, point: Vector) -> Vector:
    """Returns where the light that reaches a point leaves the lamp."""
    box, source = light.casters[lamp.row], get(lamp.centre)
    local = to_local(box, sub(point, source))
    x, y, z = (
        max(box.half[0] - _LAMP_INSET, 0.0),
        max(box.half[1] - _LAMP_INSET, 0.0),
        max(box.half[2] - _LAMP_INSET, 0.0),
    )
    source = along(source, get(box.x), min(max(local[0], -x), x))
    source = along(source, get(box.y), min(max(local[1], -y), y))
    return along(source, get(box.z), min(max(local[2], -z), z))


def _bounds_of_rays(light: Light, lamp: Record, low: Vector, size: float) -> tuple[Vector, Vector]:
    """Returns a bounding box of all rays from the lamp to a cube."""
    box, middle = light.casters[lamp.row], add(low, (size / 2, size / 2, size / 2))
    a, spare = _source_of(light, lamp, middle), min(size, 2 * length(get(box.half)))
    return (
        (min(low[0], a[0] - spare), min(low[1], a[1] - spare), min(low[2], a[2] - spare)),
        (max(low[0] + size, a[0] + spare), max(low[1] + size, a[1] + spare), max(low[2] + size, a[2] + spare)),
    )


def _add_lamp(light: Light, lamp: Record, low: Vector) -> None:
    box, chosen, count = light.casters[lamp.row], light.chosen, 0
    least, most = _bounds_of_rays(light, lamp, low, TILE_METRES)
    for row in range(light.head.placed):
        other = light.placed[row]
        if overlap(least, most, other) and overlap(get(lamp.low), get(lamp.high), other):
            chosen[count] = row
            count += light.casters[other.row].kind == OCCLUDER and light.casters[other.row].slot != box.slot
    blocks, size = TILE_VOXELS // _BLOCK, _BLOCK * VOXEL
    for block in range(blocks**3):
        x, y, z = block % blocks * _BLOCK, block // blocks % blocks * _BLOCK, block // blocks**2 * _BLOCK
        corner = add(low, (x * VOXEL, y * VOXEL, z * VOXEL))
        middle = to_local(box, sub(add(corner, (size / 2, size / 2, size / 2)), get(lamp.centre)))
        if distance_to(box, middle) < box.reach + size:
            least, most = _bounds_of_rays(light, lamp, corner, size)
            end = count
            for row in range(count):
                if overlap(least, most, light.placed[chosen[row]]):
                    chosen[end] = chosen[row]
                    end += 1
            _light_block(light, lamp, low, (x, y, z), count, end)


def _light_block(light: Light, lamp: Record, low: Vector, corner: tuple[int, int, int], first: int, end: int) -> None:
    box = light.casters[lamp.row]
    for step in range(_BLOCK**3):
        x, y, z = corner[0] + step % _BLOCK, corner[1] + step // _BLOCK % _BLOCK, corner[2] + step // _BLOCK**2
        if light.distances[_padded(x + SKY_SPREAD, y, z + SKY_SPREAD)] <= VOXEL / 4:
            continue
        point = add(low, ((x + 0.5) * VOXEL, (y + 0.5) * VOXEL, (z + 0.5) * VOXEL))
        share = 1 - distance_to(box, to_local(box, sub(point, get(lamp.centre)))) / box.reach
        if share > 0 and not _is_blocked(light, _source_of(light, lamp, point), point, first, end):
            for band in range(3):
                light.sums[_voxel(x, y, z), band] += _LAMP_GAIN * share * share * box.color[band]


def _is_blocked(light: Light, source: Vector, point: Vector, first: int, end: int) -> bool:
    ray, chosen = sub(point, source), light.chosen
    clearance = _LAMP_CLEARANCE / max(length(ray), _LAMP_CLEARANCE)
    for row in range(first, end):
        placed = light.placed[chosen[row]]
        box = light.casters[placed.row]
        direction = to_local(box, ray)
        enter, leave = span(box, to_local(box, sub(source, get(placed.centre))), direction, inverse_of(direction))
        if enter <= leave and enter < 1 and leave > clearance:
            # It will most likely block the next ray too.
            chosen[first], chosen[row] = chosen[row], chosen[first]
            return True
    return False
