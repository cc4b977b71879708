"""The stairs and ramp tools."""

import numpy as np

from leveleditor.editing.building import stairs
from leveleditor.editing.building.stairs import Flight
from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import BAD, GUIDE, Label, Lines, degrees, metres
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag, Tool, cursor_marks
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import UP, Floats, norm, unit
from leveleditor.geometry.floors import SLACK
from leveleditor.geometry.outlines import polyline
from leveleditor.geometry.rays import Ray, cast
from leveleditor.geometry.volumes import volumes_of

# In metres. A shorter drag is a slip of the hand.
_MIN_RUN = 0.1


class FlightTool(Tool):
    """Joins the surface pressed on to the one released on; on one level, it climbs to the next storey."""

    uses_color = draws_on_floor = True

    def __init__(self, workspace: Workspace, stepped: bool) -> None:
        super().__init__(workspace)
        self._stepped = stepped

    def hover(self, pointer: Pointer) -> Proposal:
        point = self._point(pointer)
        return NOTHING if point is None else Proposal(local_marks=cursor_marks(pointer, point))

    def drag(self, press: Pointer) -> Drag | None:
        start = self._point(press)
        return None if start is None else lambda pointer: self._flight(start, pointer)

    def _point(self, pointer: Pointer) -> Floats | None:
        footing = self.workspace.footing(pointer)
        return None if footing is None else self.workspace.on_grid(pointer, float(footing[1]))

    def _next_height(self, height: float, downward: bool) -> float:
        storeys = self.workspace.storeys
        sign = -1 if downward else 1
        beyond = [other for other in storeys.heights if (other - height) * sign > SLACK]
        return min(beyond, key=lambda other: abs(other - height), default=height + sign * storeys.storey_height)

    def _at_edge(self, foot: Floats, head: Floats) -> Floats:
        """A flight to the middle of a block ends at the block's edge, or its last part would be buried."""
        start = foot + UP * (head[1] - foot[1] - SLACK)
        ray = Ray(start, unit((head - start) * (1 - UP)))
        blocks = [item for item in self.document.in_box(head - UP * SLACK, head) if item.role == "solid"]
        volumes = volumes_of(blocks, self.document.pawn)
        bottom, top = (corner[:, 1] for corner in volumes.bounds())
        # A slab overhead gets a stairwell instead.
        in_the_way = volumes[(top < head[1] + SLACK) & (bottom < foot[1] + self.document.pawn.height)]
        distance = cast(ray, in_the_way)[0].min(initial=np.inf)
        return ray.at(distance) + UP * SLACK if distance < norm(head - start) else head

    def _flight(self, start: Floats, pointer: Pointer) -> Proposal:
        workspace, pawn = self.workspace, self.document.pawn
        end = self._point(pointer)
        if end is None:
            return NOTHING
        if abs(end[1] - start[1]) <= SLACK:
            end = end + UP * (self._next_height(start[1], pointer.shift) - end[1])
        foot, head = (start, end) if end[1] > start[1] else (end, start)
        flight = Flight(foot, self._at_edge(foot, head), workspace.options.stair_width)
        if flight.run < _MIN_RUN:
            return NOTHING
        build = stairs.steps if self._stepped else stairs.ramp
        edit = Edit([workspace.finished(build(flight, pawn))])
        well = stairs.well(workspace.editable_in_box(*stairs.well_bounds(flight, pawn)), flight, pawn)
        too_steep = not self._stepped and flight.slope > pawn.max_slope
        text = f"{metres(flight.run)} long, {metres(flight.rise)} high, {degrees(flight.slope)}"
        corners = flight.footprint(0, flight.run, start[1])
        marks = [
            Lines(polyline(np.vstack([corners, corners[0]])), BAD if too_steep else GUIDE, 2),
            Label(end, text + ": too steep to walk" * too_steep),
        ]
        return Proposal("Draw stairs" if self._stepped else "Draw ramp", edit + well, marks=marks)
