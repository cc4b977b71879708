"""Tools that put a lamp or a sign on a wall, or over a floor."""

from leveleditor.editing.edit import Edit
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Tool
from leveleditor.editing.tools.placing import standing_point
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Floats, as_vec3
from leveleditor.model.shapes import Glow, LevelObject, Rectangle, Sphere

_LAMP_COLOR, _SIGN_COLOR = "#ffc98a", "#2b3a55"
# In metres: how far each stands out from a wall.
_LAMP_GAP, _SIGN_GAP = 0.2, 0.02
# A surface whose normal has more Y than this is a floor.
_FLOOR = 0.7


class _FittingTool(Tool):
    def hover(self, pointer: Pointer) -> Proposal:
        hit, workspace = self.workspace.surface(pointer), self.workspace
        if hit and hit.normal[1] < _FLOOR:
            item = self._on_wall(hit.point, hit.normal)
        elif (feet := standing_point(workspace, pointer)) is not None:
            ahead = pointer.view.forward + pointer.view.axes[:, 1]  # defined even when looking straight down
            item = self._over_floor(feet, round(rotation.looking_along(ahead)[1] / 90) * 90)
        else:
            return NOTHING
        return Proposal(f"Place {item.name.lower()}", Edit([workspace.on_current_layer(item)]), select_result=True)

    def _on_wall(self, point: Floats, normal: Floats) -> LevelObject:
        raise NotImplementedError

    def _over_floor(self, feet: Floats, yaw: float) -> LevelObject:
        raise NotImplementedError


class LampTool(_FittingTool):
    def _on_wall(self, point: Floats, normal: Floats) -> LevelObject:
        position = as_vec3((point + _LAMP_GAP * normal).round(2))
        return Sphere(name="Lamp", role="decor", position=position, radius=0.12, color=_LAMP_COLOR, glow=Glow(range=7))

    def _over_floor(self, feet: Floats, yaw: float) -> LevelObject:
        return self._on_wall(feet + UP * self.document.pawn.height, UP)


class SignTool(_FittingTool):
    def _on_wall(self, point: Floats, normal: Floats) -> LevelObject:
        position, turn = as_vec3((point + _SIGN_GAP * normal).round(3)), rotation.looking_along(-normal)
        return Rectangle(
            name="Sign", role="decor", position=position, rotation=turn, size=(1.6, 0.6), color=_SIGN_COLOR, text="Text"
        )

    def _over_floor(self, feet: Floats, yaw: float) -> LevelObject:
        return self._on_wall(feet + UP * self.document.pawn.eye_height, rotation.matrix((0, yaw, 0))[:, 2])
