"""Draws one storey of a printed plan: floors pale, things darker the higher they stand, and walls as lines."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from leveleditor.formats.exports import svg_marks as svg
from leveleditor.formats.exports.svg_marks import FAINT, INK, PAPER
from leveleditor.geometry import motion
from leveleditor.geometry.arrays import Floats, vector
from leveleditor.geometry.outlines import shadows
from leveleditor.geometry.pieces import plain_pieces
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.presets import mixed, paint_of
from leveleditor.model.progress import reporting
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import DEFAULT_KEY, NOT, LevelObject, Marker, Sprite
from leveleditor.model.words import counted, kind_of

# In millimetres: the thinnest line that prints.
_HAIRLINE = 0.15
_DASHES = "1 .7"
# In characters.
_MAX_LABEL = 16


@dataclass(frozen=True)
class Panel:
    """A storey's place on the page. +X runs right and +Z down, so yaw 0 looks up the page."""

    # Where the world's origin falls, and millimetres to a metre.
    origin: Floats
    scale: float

    def place(self, points: Floats) -> Floats:
        return points[..., ::2] * self.scale + self.origin

    @property
    def wall_width(self) -> float:
        # Thick enough to print, unless that would close the corridors.
        return min(max(0.16 * self.scale, 0.25), 0.5 * self.scale, 0.7)

    @property
    def symbol_size(self) -> float:
        return min(max(0.9 * self.scale, 1.8), 4.5)


def drawn_shapes(objects: Sequence[LevelObject], floor: float, pawn: Pawn, panel: Panel) -> Iterator[str]:
    """From the lowest up. What the pawn walks under is only outlined, so that a doorway reads as a gap."""
    objects = [piece for item in objects if not _is_only_a_symbol(item) for piece in plain_pieces(item)]
    volumes = volumes_of(objects, pawn, colliders=False)
    corners, area, spines = shadows(volumes)
    middles = panel.place(volumes.centre)[:, None]
    corners, spines = corners * panel.scale + middles, spines * panel.scale + middles
    low, high = (bound[:, 1] - floor for bound in volumes.owner_bounds())
    rows = list(pairwise(np.searchsorted(volumes.owner, np.arange(len(objects) + 1)).tolist()))
    areas = np.bincount(volumes.owner, area, len(objects))
    walls: defaultdict[tuple[bool, bool, str], list[str]] = defaultdict(list)
    for index in reporting("Drawing the plan", np.lexsort((-areas.round(6), high.round(3))).tolist(), len(objects)):
        item, own, is_overhead = objects[index], slice(*rows[index]), bool(low[index] >= pawn.height)
        radius = float(volumes.radius[own][0]) * panel.scale
        if areas[index] < 1e-6 and not radius:
            color = INK if item.is_fixed_solid else FAINT if item.role == "decor" else paint_of(item)
            is_slight = is_overhead or item.role == "decor" or (item.blocks and high[index] <= pawn.step_height)
            walls[not is_slight, not item.is_fixed_solid, color] += map(svg.path_through, spines[own])
            continue
        fill = _shade(item, float(high[index]) / pawn.height)
        if radius:
            line = "".join(svg.path_through(ends + np.array([[0, 0], [0.002, 0]])) for ends in spines[own])
            yield from _rounded(line, radius, fill, is_overhead, min(_HAIRLINE, panel.wall_width))
        else:
            outline = "".join(svg.path_through(_distinct(polygon)) + "Z" for polygon in corners[own])
            yield from _flat(outline, fill, is_overhead, min(_HAIRLINE, panel.wall_width))
    for (is_heavy, has_role, color), lines in sorted(walls.items()):
        weight = panel.wall_width * ((1.7 if has_role else 1) if is_heavy else 0.3)
        style = {"stroke_linecap": "butt" if has_role else "square"} if is_heavy else {"stroke_dasharray": _DASHES}
        yield svg.element("path", class_="walls", d="".join(lines), stroke=color, stroke_width=weight, **style)


def _is_only_a_symbol(item: LevelObject) -> bool:
    return isinstance(item, Marker) or (isinstance(item, Sprite) and item.role in svg.SYMBOLS)


def _distinct(polygon: Floats) -> Floats:
    """An upright box's shadow has four corners, not six."""
    is_new = np.abs(polygon - polygon[[-1, 0, 1, 2, 3, 4]]).sum(axis=1) > 1e-9
    return polygon[is_new] if is_new.any() else polygon


def _shade(item: LevelObject, pawns_high: float) -> str:
    if not item.is_fixed_solid:
        return mixed(PAPER, paint_of(item), 0.3 if item.role == "decor" else 0.5)
    rise = min(max(pawns_high, 0), 1.3) / 1.3
    return mixed(mixed(PAPER, paint_of(item), 0.14 + 0.6 * rise), INK, 0.55 * rise * rise)


def _flat(outline: str, fill: str, is_overhead: bool, edge: float) -> Iterator[str]:
    is_compound = outline.count("M") > 1
    if is_overhead and not is_compound:
        yield svg.element("path", d=outline, stroke=FAINT, stroke_width=edge, stroke_dasharray=_DASHES)
    elif is_overhead:
        yield svg.element("path", d=outline, fill=fill, opacity=0.25)
    elif is_compound:  # filled over its own strokes, so that only the rim shows
        yield svg.element("path", d=outline, stroke=FAINT, stroke_width=2 * edge)
        yield svg.element("path", d=outline, fill=fill, stroke=fill, stroke_width=edge / 4)
    else:
        yield svg.element("path", d=outline, fill=fill, stroke=FAINT, stroke_width=edge)


def _rounded(line: str, radius: float, fill: str, is_overhead: bool, edge: float) -> Iterator[str]:
    if not is_overhead:
        yield svg.element("path", d=line, stroke=FAINT, stroke_width=2 * (radius + edge))
    yield svg.element("path", d=line, stroke=fill, stroke_width=2 * radius, opacity=0.25 if is_overhead else 1)


def drawn_symbols(objects: Sequence[LevelObject], panel: Panel, numbers: Mapping[str, int]) -> Iterator[str]:
    """The paths of what moves, then a symbol for each game piece, and captions. `numbers` are of targets."""
    size = panel.symbol_size
    for item in objects:
        if item.motion:
            offsets = motion.waypoints(item.motion)
            line = svg.path_through(panel.place(offsets + item.position))
            color = mixed(paint_of(item), INK, 0.3)
            yield svg.element("path", d=line, stroke=color, stroke_width=0.35, stroke_dasharray=".1 .7")
    for item in objects:
        if item.role in svg.SYMBOLS:
            x, y = panel.place(vector(item.position)).tolist()
            yield svg.symbol(item.role, paint_of(item), x, y, size, -item.rotation[1] if item.role == "start" else 0)
    for item in objects:
        if not item.is_fixed_solid and (words := _caption(item, numbers)):
            x, y = panel.place(vector(item.position)).tolist()
            yield svg.label(svg.shortened(words, _MAX_LABEL), x, y + 1.1 * size, 0.6 * size)


def _caption(item: LevelObject, numbers: Mapping[str, int]) -> str:
    """What an object gives, needs or does. Teleporters and their targets go by number."""
    words = [] if item.key_names == (DEFAULT_KEY,) else list(item.key_names)
    if item.coins:
        words.append("all coins" if item.coins == "all" else counted(int(item.coins), "coin"))
    if item.role == "switch":
        words.append(f"{item.signal} {item.seconds:g} s" if item.seconds else f"{item.signal} {item.action}")
    elif item.role == "spring":
        words.append(f"{item.launch:g} m")
    elif item.blocks and item.motion:
        words.append(kind_of(item))
    words += [f"{lead}{numbers[key]}" for lead, key in (("", item.id), ("to ", item.target)) if key in numbers]
    return ", ".join([*words, *(f"unless {term[1:]}" if term.startswith(NOT) else f"if {term}" for term in item.when)])
