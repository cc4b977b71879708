"""Rooms, mazes and doorways on a grid of cells. A cell is (col, row), and a side is one of "nsew"."""

from itertools import groupby, pairwise

import numpy as np

from leveleditor import Box
from leveleditor.mazes.algorithms import StableRandom
from leveleditor.mazes.grid import blocks_of
from leveleditor.model import presets
from samples.parts import Thing, block, crate, panel, tidy

CELL, THICKNESS, DEPTH = 4, 0.5, 1.5
DOORWAY, WINDOW, SILL = (2.4, 2.6), (2.6, 1.4), 1
STEPS = {"n": (0, -1), "s": (0, 1), "e": (1, 0), "w": (-1, 0)}
# The yaw of one who looks at that side.
YAWS = {"n": 0, "w": 90, "s": 180, "e": -90}
# It is slower than the default, since these levels are for looking about.
PAWN = {"run_speed": 5}


def at(cell, east=0.0, south=0.0, y=0.0):
    """A point on the floor, measured from the middle of a cell."""
    return tidy(((cell[0] + 0.5) * CELL + east, y, (cell[1] + 0.5) * CELL + south))


def beside(cell, side):
    return cell[0] + STEPS[side][0], cell[1] + STEPS[side][1]


def on_side(cell, side, y, inset=0.0):
    return at(cell, *np.multiply(STEPS[side], CELL / 2 - inset), y)


def side_towards(cell, other):
    return next(side for side in STEPS if beside(cell, side) == other)


class Site:
    """Cells with one letter are one room, but each `#` is a room by itself. A dot is outside."""

    def __init__(self, plan, height=3.6):
        rows = plan.split()
        self.rooms = {(c, r): name for r, row in enumerate(rows) for c, name in enumerate(row) if name != "."}
        self.height, self.floorless, self._shape = height, set(), (len(rows), len(rows[0]))
        # Each wall lies between two cells. Its value is the size and the sill of its opening, if it has one.
        self._walls = {
            frozenset((cell, other)): None
            for cell, name in self.rooms.items()
            for other in (beside(cell, side) for side in STEPS)
            if name == "#" or self.rooms.get(other) != name
        }

    def cells(self, names):
        return [cell for cell, name in self.rooms.items() if name in names]

    def join(self, path):
        for pair in pairwise(path):
            self._walls.pop(frozenset(pair), None)

    def maze(self, name, entry, seed):
        """Fills a room with a maze. Returns its dead ends, the farthest from the entry first."""
        cells, chance = self.cells(name), StableRandom(seed)
        inner = {
            frozenset((cell, beside(cell, side))) for cell in cells for side in "se" if beside(cell, side) in cells
        }
        self._walls |= dict.fromkeys(inner)
        path, depths, passed = [entry], {entry: 0}, set()
        while path:
            ways = [beside(path[-1], side) for side in STEPS]
            if ways := [cell for cell in ways if cell in cells and cell not in depths]:
                passed.add(path[-1])
                path.append(chance.pick(ways))
                depths[path[-1]] = len(path)
                self.join(path[-2:])
            else:
                path.pop()
        return sorted(set(cells) - passed, key=lambda cell: (-depths[cell], cell))

    def doorway(self, cell, side):
        self._walls[frozenset((cell, beside(cell, side)))] = DOORWAY, 0
        return on_side(cell, side, DOORWAY[1] / 2)

    def door(self, cell, side, key):
        return presets.door(self.doorway(cell, side), (0, YAWS[side], 0), DOORWAY, key)

    def gate(self, cell, side, signal, opens_when_on=True):
        return Box(
            name=f"{signal.capitalize()} gate",
            position=self.doorway(cell, side),
            rotation=(0, YAWS[side], 0),
            size=(*DOORWAY, 0.12),
            color=presets.signal_color(signal),
            opacity=0.7,
            when=["!" * opens_when_on + signal],
        )

    def window(self, cell, side):
        self._walls[frozenset((cell, beside(cell, side)))] = WINDOW, SILL
        centre = on_side(cell, side, SILL + WINDOW[1] / 2)
        return panel("Pane", centre, WINDOW, YAWS[side], color="#cfe6f5", opacity=0.15)

    def sign(self, cell, side, text, color="#2b3a55"):
        """It hangs on the wall, or over its opening."""
        is_over = self._walls[frozenset((cell, beside(cell, side)))] is not None
        y, size = (DOORWAY[1] + 0.5, (3, 0.75)) if is_over else (1.9, (2.8, 1.1))
        centre = on_side(cell, side, y, THICKNESS / 2 + 0.03)
        return panel("Sign", centre, size, YAWS[side], role="decor", text=text, color=color)

    def slabs(self, name, cells, ys, **look):
        covered = np.zeros(self._shape, bool)
        for col, row in cells:
            covered[row, col] = True
        for left, top, right, bottom in (blocks_of(covered) * CELL).tolist():
            yield block(name, (left, right), ys, (top, bottom), **look)

    def floor(self, names, **look):
        return self.slabs("Floor", set(self.cells(names)) - self.floorless, (-DEPTH, 0), **look)

    def walls(self, look, pier_look):
        """Straight runs are one box each, and a pier stands wherever one ends. Call it last."""
        ends, spans = set(), []
        for pair, opening in self._walls.items():
            first, (col, row) = sorted(pair)
            spans.append((first[0] == col, *((row, col) if first[0] == col else (col, row)), opening))
        spans.sort(key=lambda span: span[:3])
        for _, run in groupby(enumerate(spans), lambda each: (*each[1][:2], each[1][2] - each[0], each[1][3] and each)):
            run = [span for _, span in run]
            along_x, line, first, opening = run[0]
            places = [(along, line) if along_x else (line, along) for along in (first, first + len(run))]
            ends.update(places)
            yield self._wall(np.mean(places, axis=0) * CELL, len(run) * CELL, 90 * (not along_x), opening, look)
        for col, row in sorted(ends):
            x, z, top = col * CELL, row * CELL, self.height + 0.2
            shaft = crate("Shaft", (x, -DEPTH - 0.1, z), (0.8, top + DEPTH + 0.1, 0.8), **pier_look)
            yield Thing("Pier", [shaft, crate("Cap", (x, top, z), (1, 0.2, 1), **pier_look)], (x, 0, z))

    def _wall(self, middle, length, yaw, opening, look):
        size, holes = (length, self.height + DEPTH - 0.1, THICKNESS), []
        if opening:
            (width, height), sill = opening
            # A doorway's sill lies a little under the floor, so that the two do not flicker.
            low, high = sill - 0.05 * (not sill), sill + height
            offset = (0, (low + high) / 2 - (self.height - DEPTH + 0.1) / 2, 0)
            holes = [{"size": tidy((width, high - low, 1)), "offset": tidy(offset)}]
        return crate("Wall", (middle[0], 0.1 - DEPTH, middle[1]), size, yaw, holes=holes, **look)
