"""Works the tools in a plan of 40 pixels a metre, with no window."""

import numpy as np

from leveleditor import Box, Level, Marker, Stairs, simulate
from leveleditor.editing.building.storey_edits import storey_added
from leveleditor.editing.document import Document
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.picking import Pointer
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import vector
from leveleditor.geometry.floors import floor_top
from leveleditor.geometry.pieces import plain_pieces
from leveleditor.geometry.projection import Projection
from tests.levels import floor

PLAN = Projection(vector([0, 50, 0]), rotation.matrix((-90, 0, 0)), 1000, 1000, span=25, near=0)


class Plan:
    def __init__(self, *objects, ground=True):
        self.workspace = Workspace(Document(Level(objects=[floor(0, (16, 16))] * ground + list(objects))))
        self.document, self.interaction = self.workspace.document, Interaction(self.workspace)

    def draw(self, tool, start, end, height=0, **held):
        self.workspace.storeys.work_at(height)
        self.interaction.use(tool)
        band = self.workspace.storeys.band
        press, release = (Pointer(PLAN, 500 + 40 * x, 500 + 40 * z, band=band, **held) for x, z in (start, end))
        self.interaction.press(press)
        self.interaction.move(release)
        self.interaction.release(release)

    def add_storey(self, copy):
        self.document.apply(storey_added(self.document, self.workspace.storeys, 2.5, copy), "Add storey")

    def floor_area(self, height):
        floors = [item for item in self.document.objects.values() if (floor_top(item) or [None])[0] == height]
        sides = [
            sorted(piece.size)[-2:] if piece.shape == "box" and not piece.rotation[0] else piece.size
            for item in floors
            for piece in plain_pieces(item)
        ]
        return round(sum(size[0] * size[1] for size in sides), 6)

    @property
    def boxes(self):
        return {item for item in self.document.objects.values() if isinstance(item, Box | Stairs)}

    def height_after_walking(self, start, end):
        yaw = rotation.looking_along(vector([end[0] - start[0], 0, end[1] - start[1]]))[1]
        marker = Marker(position=(start[0], 0, start[1]), rotation=(0, yaw, 0))
        level = Level(objects=[*self.document.objects.values(), marker])
        ticks = round(25 * np.hypot(end[0] - start[0], end[1] - start[1])) + 30
        return simulate(level, [{"ticks": ticks, "move": [0, 1]}, {"ticks": 60}]).positions[-1][1]
