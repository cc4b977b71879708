"""Bakes a tile of the shadow map, by casting a ray from the sun for each texel."""

import math

from leveleditor.core.kernels.light.boxes import inverse_of, span, to_local
from leveleditor.core.kernels.play.vectors import along, get, scale, sub
from leveleditor.core.light_records import LAMP, SHADOW_DEPTH, TEXEL, TILE_TEXELS, Light
from leveleditor.core.records import Record


def cells_between(low: float, high: float, size: float, count: int) -> tuple[int, int]:
    """Returns the range of the cells, of `count` from 0, whose centres lie between two coordinates."""
    return int(min(max(math.ceil(low / size - 0.5), 0), count)), int(max(min(math.floor(high / size + 0.5), count), 0))


def bake_shadows(light: Light, tile: Record) -> None:
    head, depths = light.head, light.depths
    for texel in range(len(depths)):
        depths[texel] = 1.0
    left, bottom = tile.place[0] * TILE_TEXELS * TEXEL, tile.place[1] * TILE_TEXELS * TEXEL
    right, up, down = get(head.sun_right), get(head.sun_up), scale(get(head.sun), -1.0)
    first = along(along(scale(down, -float(tile.place[2])), right, left + TEXEL / 2), up, bottom + TEXEL / 2)
    for row in range(head.placed):
        placed = light.placed[row]
        if placed.sun_high[0] < left or placed.sun_low[0] > left + TILE_TEXELS * TEXEL:
            continue
        u_from, u_to = cells_between(placed.sun_low[0] - left, placed.sun_high[0] - left, TEXEL, TILE_TEXELS)
        v_from, v_to = cells_between(placed.sun_low[1] - bottom, placed.sun_high[1] - bottom, TEXEL, TILE_TEXELS)
        box = light.casters[placed.row]
        if v_from >= v_to or box.kind == LAMP:
            continue
        origin, direction = to_local(box, sub(first, get(placed.centre))), to_local(box, down)
        u_step, v_step, inverse = to_local(box, right), to_local(box, up), inverse_of(direction)
        least = 0.5 + (tile.place[2] - placed.sun_high[2]) / SHADOW_DEPTH
        for v in range(v_from, v_to):
            start = along(origin, v_step, v * TEXEL)
            for u in range(u_from, u_to):
                if depths[v * TILE_TEXELS + u] > least:
                    enter, leave = span(box, along(start, u_step, u * TEXEL), direction, inverse)
                    depth = 0.5 + enter / SHADOW_DEPTH
                    if enter <= leave and depth < depths[v * TILE_TEXELS + u]:
                        depths[v * TILE_TEXELS + u] = max(depth, 0.0)
