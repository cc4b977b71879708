"""Finds which tiles of the shadow map and of the light volume are out of date, and which to bake next.

Nobody says what has changed. Each frame hashes all that bears on each tile, so edits, doors and movers are one case.
"""

import math

from leveleditor.core.kernels.light.boxes import extent_along
from leveleditor.core.kernels.light.shadows import bake_shadows
from leveleditor.core.kernels.light.volume import TILE_METRES, bake_volume
from leveleditor.core.kernels.play.vectors import UP, Vector, add, cross, dot, get, length, put, scale, sub
from leveleditor.core.light_records import (
    CASTER_REACH,
    LAMP,
    MAX_DISTANCE,
    NO_TILE,
    OCCLUDER,
    SHADOW_ACROSS,
    SHADOW_DEPTH,
    SHADOW_TILE,
    SKY_SPREAD,
    TEXEL,
    TILE_TEXELS,
    TILE_VOXELS,
    UNLIT_FLAGS,
    VOLUME_ACROSS,
    VOLUME_DROP,
    VOLUME_TILE,
    VOLUME_TILES,
    VOLUME_UP,
    VOXEL,
    Light,
)
from leveleditor.core.records import NONE, Record
from leveleditor.geometry.portable import modulo

_SHADOW_METRES = TILE_TEXELS * TEXEL
# In metres from the focus: how far each window is sure to reach.
_SHADOW_REACH = (SHADOW_ACROSS - 1) * _SHADOW_METRES / 2
_VOLUME_REACH = (VOLUME_ACROSS - 1) * TILE_METRES / 2
# The volume is lower than it is wide, so heights count this much more.
_HEIGHT_WEIGHT = (VOLUME_ACROSS - 1) / (VOLUME_UP - 1)
# In metres. With less light than this round the focus, the host spends more time on baking.
_NEAR = 20.0
# In metres. A lamp that moves is baked again at steps of this.
_LAMP_STEP = 0.5
_MASK = (1 << 31) - 1


def _mixed(hash_: int, v: Vector) -> int:
    number = (hash_ + int(v[0] * 7919.0 + v[1] * 104729.0 + v[2] * 1299709.0)) & _MASK
    return ((number ^ number >> 15) * 2654435761) >> 7 & _MASK


def _from_sun(head: Record, v: Vector) -> Vector:
    return dot(v, get(head.sun_right)), dot(v, get(head.sun_up)), dot(v, get(head.sun))


def plan(light: Light) -> None:
    head = light.head
    right = cross(UP, get(head.sun)) if head.sun[1] < 0.9999 else (1.0, 0.0, 0.0)
    put(head.sun_right, scale(right, 1 / length(right)))
    put(head.sun_up, cross(get(head.sun), get(head.sun_right)))
    head.placed = head.bakes = 0
    _lay_out(light)
    for row in range(head.casters):
        _place(light, row)
    for row in range(head.placed):
        placed = light.placed[row]
        kind = light.casters[placed.row].kind
        if kind != LAMP and head.has_sun:
            _mark_shadows(light, placed)
        if kind == OCCLUDER:
            _mark_volume(light, get(placed.low), get(placed.high), placed.hash, True)
    for row in range(head.placed):
        placed = light.placed[row]
        if light.casters[placed.row].kind == LAMP:
            # Its light also depends on whatever stands in the tiles that it reaches.
            occluders = _mark_volume(light, get(placed.low), get(placed.high), 0, False)
            _mark_volume(light, get(placed.low), get(placed.high), placed.hash + occluders, False)
    _write_uniforms(light)


def _wrapped(slot: int, middle: float, count: int) -> int:
    """Returns the coordinate of the tile that a slot holds, in a window of `count` tiles round `middle`."""
    first = math.floor(middle + 0.5) - count // 2
    return first + (slot - first) % count


def _gap(tile: int, middle: float) -> float:
    return max(abs(tile + 0.5 - middle) - 0.5, 0.0)


def _volume_focus(head: Record) -> Vector:
    return scale(add(get(head.focus), (0.0, VOLUME_DROP, 0.0)), 1 / TILE_METRES)


def _depth_origin(head: Record) -> int:
    return math.floor(dot(get(head.focus), get(head.sun)) / (SHADOW_DEPTH / 4) + 0.5) * int(SHADOW_DEPTH / 4)


def _place_hash(head: Record, row: int, tile: Record) -> int:
    place = _mixed(1, (float(tile.place[0]), float(tile.place[1]), float(tile.place[2]))) + 1
    return place if row < VOLUME_TILES else _mixed(place, get(head.sun)) + 1


def _lay_out(light: Light) -> None:
    head = light.head
    x, y, z = _volume_focus(head)
    u, v, _ = scale(_from_sun(head, get(head.focus)), 1 / _SHADOW_METRES)
    for row in range(len(light.tiles)):
        tile, place = light.tiles[row], light.tiles[row].place
        if row < VOLUME_TILES:
            place[0] = _wrapped(row % VOLUME_ACROSS, x, VOLUME_ACROSS)
            place[1] = _wrapped(row // VOLUME_ACROSS % VOLUME_UP, y, VOLUME_UP)
            place[2] = _wrapped(row // (VOLUME_ACROSS * VOLUME_UP), z, VOLUME_ACROSS)
            tile.distance = TILE_METRES * max(_gap(place[0], x), _HEIGHT_WEIGHT * _gap(place[1], y), _gap(place[2], z))
            tile.wanted = _mixed(int(head.indoors * 1000), get(head.ambient))
        else:
            place[0] = _wrapped((row - VOLUME_TILES) % SHADOW_ACROSS, u, SHADOW_ACROSS)
            place[1] = _wrapped((row - VOLUME_TILES) // SHADOW_ACROSS, v, SHADOW_ACROSS)
            place[2] = _depth_origin(head)
            tile.distance, tile.wanted = _SHADOW_METRES * max(_gap(place[0], u), _gap(place[1], v)), 0
        tile.occluders, tile.is_missing = 0, tile.baked_place != _place_hash(head, row, tile)


def _place(light: Light, row: int) -> None:
    head, box = light.head, light.casters[row]
    state = light.states[box.slot]
    offset = float(state.offset[0]), float(state.offset[1]), float(state.offset[2])
    if box.kind == LAMP:
        offset = _stepped(offset[0]), _stepped(offset[1]), _stepped(offset[2])
    centre = add(get(box.centre), offset)
    reach = CASTER_REACH + box.half[0] + box.half[1] + box.half[2] + box.radius
    if max(abs(centre[0] - head.focus[0]), abs(centre[2] - head.focus[2])) > reach or state.flags & UNLIT_FLAGS:
        return
    half = extent_along(box, (1.0, 0.0, 0.0)), extent_along(box, UP), extent_along(box, (0.0, 0.0, 1.0))
    if centre[1] - half[1] > head.cut_height:
        return
    placed, half = light.placed[head.placed], add(half, (box.reach, box.reach, box.reach))
    seen = extent_along(box, get(head.sun_right)), extent_along(box, get(head.sun_up)), extent_along(box, get(head.sun))
    put(placed.centre, centre)
    put(placed.low, sub(centre, half))
    put(placed.high, add(centre, half))
    put(placed.sun_low, sub(_from_sun(head, centre), seen))
    put(placed.sun_high, add(_from_sun(head, centre), seen))
    hash_ = _mixed(_mixed(_mixed(_mixed(box.kind, centre), half), get(box.x)), get(box.y))
    placed.row, placed.hash = row, _mixed(_mixed(hash_, get(box.half)), get(box.color))
    head.placed += 1


def _stepped(offset: float) -> float:
    return math.floor(offset / _LAMP_STEP + 0.5) * _LAMP_STEP


def _tiles_between(low: float, high: float, middle: float, count: int) -> tuple[int, int]:
    """Returns the range of the tiles of a window that lie between two coordinates, all measured in tiles."""
    first = math.floor(middle + 0.5) - count // 2
    return math.floor(max(low, first)), math.floor(min(high + 1, first + count))


def _mark_shadows(light: Light, placed: Record) -> None:
    u, v, _ = scale(_from_sun(light.head, get(light.head.focus)), 1 / _SHADOW_METRES)
    low, high = scale(get(placed.sun_low), 1 / _SHADOW_METRES), scale(get(placed.sun_high), 1 / _SHADOW_METRES)
    u_from, u_to = _tiles_between(low[0], high[0], u, SHADOW_ACROSS)
    v_from, v_to = _tiles_between(low[1], high[1], v, SHADOW_ACROSS)
    for line in range(v_from, v_to):
        for at in range(u_from, u_to):
            light.tiles[VOLUME_TILES + line % SHADOW_ACROSS * SHADOW_ACROSS + at % SHADOW_ACROSS].wanted += placed.hash


def _mark_volume(light: Light, low: Vector, high: Vector, hash_: int, is_occluder: bool) -> int:
    """Adds a hash to the tiles that a box bears on. Returns the sum of the hashes of their occluders."""
    x, y, z = _volume_focus(light.head)
    side = (SKY_SPREAD * VOXEL + MAX_DISTANCE) * is_occluder
    low = scale(add(low, (-side, VOLUME_DROP, -side)), 1 / TILE_METRES)
    high = scale(add(high, (side, VOLUME_DROP + MAX_DISTANCE, side)), 1 / TILE_METRES)
    x_from, x_to = _tiles_between(low[0], high[0], x, VOLUME_ACROSS)
    # An occluder is a roof to all that lies under it.
    y_from, y_to = _tiles_between(y - VOLUME_UP if is_occluder else low[1], high[1], y, VOLUME_UP)
    z_from, z_to = _tiles_between(low[2], high[2], z, VOLUME_ACROSS)
    occluders = 0
    for depth in range(z_from, z_to):
        for layer in range(y_from, y_to):
            for at in range(x_from, x_to):
                line = depth % VOLUME_ACROSS * VOLUME_UP + layer % VOLUME_UP
                tile = light.tiles[line * VOLUME_ACROSS + at % VOLUME_ACROSS]
                tile.wanted += hash_
                tile.occluders += hash_ * is_occluder
                occluders += tile.occluders
    return occluders


def bake_next(light: Light) -> None:
    """Bakes the nearest tile that needs it. The shadows of movers go first, but a frame's first tile is another."""
    head, best, least = light.head, NONE, math.inf
    for row in range(len(light.tiles) if head.has_sun else VOLUME_TILES):
        tile = light.tiles[row]
        if tile.is_missing or tile.wanted != tile.baked:
            is_refresh = row >= VOLUME_TILES and not tile.is_missing
            priority = tile.distance + _SHADOW_REACH * (is_refresh != (head.bakes > 0))
            if priority < least:
                best, least = row, priority
    head.result, head.bakes = NO_TILE, head.bakes + 1
    if best == NONE:
        return
    tile = light.tiles[best]
    x, y, z = tile.place[0], tile.place[1], tile.place[2]
    if best < VOLUME_TILES:
        bake_volume(light, tile)
        slot = float(x % VOLUME_ACROSS), float(y % VOLUME_UP), float(z % VOLUME_ACROSS)
        put(head.texel, scale(slot, float(TILE_VOXELS)))
    else:
        bake_shadows(light, tile)
        put(head.texel, scale((float(x % SHADOW_ACROSS), float(y % SHADOW_ACROSS), 0.0), float(TILE_TEXELS)))
    head.result = VOLUME_TILE if best < VOLUME_TILES else SHADOW_TILE
    tile.baked, tile.baked_place, tile.is_missing = tile.wanted, _place_hash(head, best, tile), False
    _write_uniforms(light)


def _set(light: Light, row: int, v: Vector, w: float) -> None:
    light.uniforms[row, 0], light.uniforms[row, 1], light.uniforms[row, 2] = v
    light.uniforms[row, 3] = w


def _write_uniforms(light: Light) -> None:
    """Each window is used as far as its nearest missing tile. Positions are offsets from the eye."""
    head, volume_reach, shadow_reach = light.head, _VOLUME_REACH, _SHADOW_REACH
    for row in range(len(light.tiles)):
        if light.tiles[row].is_missing and row < VOLUME_TILES:
            volume_reach = min(volume_reach, light.tiles[row].distance)
        elif light.tiles[row].is_missing:
            shadow_reach = min(shadow_reach, light.tiles[row].distance)
    head.is_near_ready = volume_reach >= _NEAR
    eye, width = get(head.eye), SHADOW_ACROSS * _SHADOW_METRES
    u, v, depth = _from_sun(head, eye)
    _set(light, 0, get(head.sun_right), modulo(u, width))
    _set(light, 1, get(head.sun_up), modulo(v, width))
    focus_u, focus_v, _ = _from_sun(head, sub(get(head.focus), eye))
    _set(light, 2, (focus_u, focus_v, _depth_origin(head) - depth), shadow_reach)
    across, up = VOLUME_ACROSS * TILE_METRES, VOLUME_UP * TILE_METRES
    _set(light, 3, (modulo(eye[0], across), modulo(eye[1] + VOLUME_DROP, up), modulo(eye[2], across)), volume_reach)
    _set(light, 4, sub(get(head.focus), eye), _HEIGHT_WEIGHT)
