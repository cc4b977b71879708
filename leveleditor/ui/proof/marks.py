"""Draws the route, or how near the pawn comes, and the floor that it can reach."""

import numpy as np

from leveleditor.analysis.messages import Decided, points_in
from leveleditor.analysis.naming import metres
from leveleditor.editing.marks import BAD, GOOD, Dots, Fill, Label, Lines, Mark
from leveleditor.editing.overlays import Overlays
from leveleditor.geometry.arrays import UP, Floats, vector
from leveleditor.geometry.outlines import polyline

# In metres: the line runs at ankle height, clear of the floor and of the edges of steps.
_LIFT = 0.12
_REACHED = "#3d9bf558"


def show_route(overlays: Overlays, decided: Decided | None) -> None:
    marks: list[Mark] = []
    if decided and len(points := points_in(decided.route) + _LIFT * UP) > 1:
        marks = [Lines(polyline(points), GOOD, 3), Dots(points[[0, -1]], GOOD, 8)]
        marks.append(Label(points[-1], f"{decided.length:,.0f} m · {decided.seconds:,.1f} s", below=True))
    elif decided and decided.obstacle and (cut := decided.obstacle.cut):
        ends = np.array([cut.start, cut.end]) + _LIFT * UP
        marks = [Lines(ends[None], BAD, 3, dashed=True), Dots(ends[:1], BAD, 11), Label(ends[0], cut.label, below=True)]
    elif decided and (obstacle := decided.obstacle) and obstacle.nearest and obstacle.distance:
        point = vector(obstacle.nearest) + _LIFT * UP
        marks = [Dots(np.array([point]), BAD, 11), Label(point, f"Nearest: {metres(obstacle.distance, 1)} short")]
    overlays.show("route", marks, through_walls=True, order=10)


def show_floor(overlays: Overlays, corners: Floats | None) -> None:
    marks = [Fill(corners.reshape(-1, 3, 3), _REACHED)] if corners is not None and len(corners) else []
    overlays.show("reachable floor", marks, order=-10)
