"""Writes `svg`: every storey from above on one A4 page, to scale, with a key and perhaps a route."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from leveleditor.formats.exports import svg_marks as svg
from leveleditor.formats.exports.svg_marks import FAINT, INK, PAPER, ROUTE
from leveleditor.formats.exports.svg_storey import Panel, drawn_shapes, drawn_symbols
from leveleditor.formats.exports.writer import Job, Pin
from leveleditor.geometry.arrays import Floats, norm, stacked, true_runs, unit, vector
from leveleditor.geometry.floors import SLACK, floor_top, suggested_storeys
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.level import Level
from leveleditor.model.roles import ROLES
from leveleditor.model.shapes import LevelObject

# In millimetres.
_A4 = (210.0, 297.0)
_MARGIN, _HEADER, _FOOTER = 12.0, 12.0, 16.0
_CAPTION, _GAP = 7.0, 6.0
_MAX_SCALE_BAR, _LONGEST_LEGEND_ENTRY = 40.0, 22.0
_PIN_RADIUS, _PIN_TEXT = 1.6, 4.0
# The reader's font is unknown, so a letter is given this fraction of the text's size.
_LETTER_WIDTH = 0.6
# In characters.
_MAX_TITLE = 60


@dataclass(frozen=True)
class Storey:
    height: float
    objects: list[LevelObject]


@dataclass(frozen=True)
class Layout:
    page: tuple[float, float]
    columns: int
    # The room for each storey with its caption, and how much of it their borders take.
    cell: Floats
    border: Floats
    scale: float


def write(job: Job) -> bytes:
    level, stretches = job.level, [stacked(part, 3) for part in job.route]
    route = np.concatenate([np.zeros((0, 3)), *stretches])
    targets = dict.fromkeys(item.target for item in level.objects if item.target)
    numbers = {target: number for number, target in enumerate(targets, 1)}
    low, high = volumes_of(level.objects, level.pawn, colliders=False).owner_bounds()
    storeys = _storeys(level, low[:, 1], high[:, 1])
    paths = [vector(item.motion.path).reshape(-1, 3) + item.position for item in level.objects if item.motion]
    points = np.concatenate([low, high, route, *paths])[:, ::2] if len(low) or len(route) else np.zeros((1, 2))
    middle, size = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
    layout = _layout(np.maximum(size, 1), len(storeys))
    # A step below a storey's floor is on that storey already.
    floors = vector([storey.height for storey in storeys[1:]]) - level.pawn.step_height
    parts = [svg.element("title", svg.plain(level.name or "Level"))]
    parts += [svg.element("rect", width=layout.page[0], height=layout.page[1], fill=PAPER)]
    for index, storey in enumerate(storeys):
        corner = layout.cell * divmod(index, layout.columns)[::-1] + [_MARGIN, _MARGIN + _HEADER]
        centre = corner + layout.cell / 2 + [0, (layout.border[1] - layout.border[0]) / 2]
        panel = Panel(centre - middle * layout.scale, layout.scale)
        drawing = [
            *drawn_shapes(storey.objects, storey.height, level.pawn, panel),
            *(line for trail in job.trails for line in _drawn_trail(trail, floors, index, panel)),
            *(line for part in stretches for line in _drawn_route(part, floors, index, panel)),
            *drawn_symbols(storey.objects, panel, numbers),
            *_drawn_pins(
                [pin for pin in job.pins if np.searchsorted(floors, pin.position[1], "right") == index], panel
            ),
        ]
        if len(storeys) > 1:
            x, y = centre - size * layout.scale / 2
            caption, tall = f"Storey {index + 1}, at {storey.height:g} m", (layout.border[1] - layout.border[0]) / 2
            drawing.append(svg.text(caption, x, y - tall * 0.6, tall, fill=INK))
        parts.append(svg.element("g", "\n" + "".join(drawing), id=f"storey-{index + 1}"))
    parts += _margins(level, size, stretches, layout)
    width, height = map(svg.number, layout.page)
    parts.insert(1, svg.element("style", f"@page {{ size: {width}mm {height}mm; margin: 0 }}"))
    page = {"width": f"{width}mm", "height": f"{height}mm", "viewBox": f"0 0 {width} {height}"}
    style = {"fill": "none", "stroke_linecap": "round", "stroke_linejoin": "round", "font_family": "sans-serif"}
    root = svg.element("svg", "\n" + "".join(parts), xmlns="http://www.w3.org/2000/svg", **page, **style)
    return ("<!-- A plan from leveleditor. Lengths are millimetres of paper. -->\n" + root).encode()


def _storeys(level: Level, low: Floats, high: Floats) -> list[Storey]:
    """An object is on each storey that it rises from or through, and a floor on the one that it carries."""
    tops = [floor_top(item) for item in level.objects]
    area_at: Counter[float] = Counter()
    for height, area in filter(None, tops):
        area_at[height] += round(area * 1e4)
    heights = level.storeys or suggested_storeys(area_at, level.pawn) or (round(float(min(low, default=0)), 3),)
    is_floor = np.array([top is not None for top in tops], bool)
    first = np.searchsorted(heights[1:], np.where(is_floor, high, low) + SLACK)
    last = np.maximum(first, np.searchsorted(heights[1:], high - SLACK))
    storeys: list[Storey] = []
    for index, height in enumerate(heights):
        rows = np.flatnonzero((first <= index) & (index <= last))
        # Nothing but floor, over all else and not named as a storey, is a ceiling.
        is_ceiling = not level.storeys and index == len(heights) - 1 and is_floor[rows[first[rows] == index]].all()
        if not storeys or (len(rows) and not is_ceiling):
            storeys.append(Storey(height, [level.objects[row] for row in rows.tolist()]))
    return storeys


def _layout(size: Floats, count: int) -> Layout:
    """The way round of the page, and the number of columns, that draw the level largest."""
    layouts = []
    for page in (_A4, (_A4[1], _A4[0])):
        for columns in range(1, count + 1):
            cell = (vector(page) - 2 * _MARGIN - [0, _HEADER + _FOOTER]) / [columns, math.ceil(count / columns)]
            border = vector([_GAP, _GAP + _CAPTION * (count > 1)]) * min(1, cell.min() / 50)
            layouts.append(Layout(page, columns, cell, border, float(((cell - border) / size).min())))
    return max(layouts, key=lambda layout: round(layout.scale, 9))


def _drawn_route(route: Floats, floors: Sequence[float] | Floats, index: int, panel: Panel) -> Iterator[str]:
    """Each stretch on this storey, and where it goes on."""
    storeys = np.searchsorted(floors, route[:, 1], side="right")
    changes = [0, *(np.flatnonzero(np.diff(storeys)) + 1).tolist(), len(route)] if len(route) else []
    for first, last in pairwise(changes):
        if storeys[first] == index:
            points = _corners_of(panel.place(route[first : last + 1]))
            width = max(panel.wall_width, 0.2)
            yield svg.element("path", class_="route", d=svg.path_through(points), stroke=ROUTE, stroke_width=width)
            if last < len(route):
                x, y = points[-1].tolist()
                yield svg.element("circle", cx=x, cy=y, r=1.4 * width, fill=ROUTE)
                yield svg.label(f"to {storeys[last] + 1}", x, y - 2.4 * width, 0.6 * panel.symbol_size, ROUTE)


def _drawn_trail(trail: Floats, floors: Sequence[float] | Floats, index: int, panel: Panel) -> Iterator[str]:
    is_here = np.searchsorted(floors, trail[:, 1], side="right") == index
    for _, first, last in true_runs(is_here[None]).tolist():
        if last - first > 1:
            line = svg.path_through(_corners_of(panel.place(trail[first:last])))
            yield svg.element("path", class_="trail", d=line, stroke="#8a3ffc", stroke_width=0.55, opacity=0.6)


def _drawn_pins(pins: Sequence[Pin], panel: Panel) -> Iterator[str]:
    """Pins have one size at any scale. A label goes above its pin, and above any label that is in its way."""
    places = [panel.place(vector(pin.position)).tolist() for pin in pins]
    for pin, (x, y) in zip(pins, places, strict=True):
        yield svg.element("circle", cx=x, cy=y, r=_PIN_RADIUS, fill=pin.color, stroke=PAPER, stroke_width=0.3)
    # Labels take cells that are a line tall and a millimetre wide.
    taken: set[tuple[int, int]] = set()
    for pin, (x, y) in zip(pins, places, strict=True):
        half = _LETTER_WIDTH * _PIN_TEXT * len(pin.label) / 2
        line, columns = math.floor((y - _PIN_RADIUS) / _PIN_TEXT), range(math.floor(x - half), math.ceil(x + half))
        while line > 1 and any((line, column) in taken for column in columns):
            line -= 1
        taken.update((line, column) for column in columns)
        yield svg.label(pin.label, x, line * _PIN_TEXT - 1, _PIN_TEXT, pin.color)


def _corners_of(line: Floats) -> Floats:
    """The same line, without the points that it stands at or runs straight through."""
    line = line[np.r_[True, norm(np.diff(line, axis=0)) > 1e-6]]
    bends = norm(np.diff(unit(np.diff(line, axis=0)), axis=0)) > 1e-5
    return line[np.r_[True, bends, True]] if len(line) > 2 else line


def _margins(level: Level, size: Floats, route: list[Floats], layout: Layout) -> Iterator[str]:
    """The title above; the key, the scale and the axes below."""
    right, bottom = layout.page[0] - _MARGIN, layout.page[1] - _MARGIN
    title = svg.shortened(level.name or "Level", _MAX_TITLE)
    yield svg.text(title, _MARGIN, _MARGIN + 4, min(6, 190 / len(title)), fill=INK, font_weight="bold")
    facts = [f"{size[0]:,.1f} × {size[1]:,.1f} m", "+X to the right, +Z down the page"]
    if len(route):
        facts.append(f"route {sum(norm(np.diff(part[:, ::2], axis=0)).sum() for part in route):,.1f} m on the plan")
    yield svg.text(" · ".join(facts), _MARGIN, _MARGIN + 9.5, 3, fill=FAINT)
    yield from _legend({item.role for item in level.objects}, route, bottom - 9, right)
    room = _MAX_SCALE_BAR / layout.scale
    metres = max(step * 10.0**power for power in range(-2, 8) for step in (1, 2, 5) if step * 10.0**power <= room)
    left = right - metres * layout.scale
    bar = vector([[left, bottom - 1.5], [left, bottom], [right, bottom], [right, bottom - 1.5]])
    yield svg.element("path", class_="scale", d=svg.path_through(bar), stroke=INK, stroke_width=0.3)
    yield svg.text(f"{metres:,.7g} m", (left + right) / 2, bottom - 1.3, 3, fill=INK, text_anchor="middle")


def _legend(roles: Collection[str], route: list[Floats], y: float, right: float) -> Iterator[str]:
    x = _MARGIN + 2
    for role, spec in ROLES.items():
        if role in roles and role in svg.SYMBOLS:
            yield svg.symbol(role, spec.color, x, y, 3.6) + svg.text(role.title(), x + 3, y + 1, 3, fill=INK)
            x += 7 + 3 * _LETTER_WIDTH * len(role)
            if x + _LONGEST_LEGEND_ENTRY > right:
                x, y = _MARGIN + 2, y + 5
    if len(route):
        yield svg.element("path", d=svg.path_through(vector([[x - 2, y], [x + 2, y]])), stroke=ROUTE, stroke_width=0.7)
        yield svg.text("Route", x + 4, y + 1, 3, fill=INK)
