"""Tools driven with no window."""

import pytest

from leveleditor import Level, Rectangle, Sphere
from leveleditor.editing.document import Document
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.marks import metres
from leveleditor.editing.picking import Pointer
from leveleditor.editing.tools.catalogue import TOOLS
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import vector
from leveleditor.geometry.projection import Projection


def from_above(x=0.0):
    """40 pixels a metre, with (x, 0) at pixel (400, 400)."""
    return Projection(vector([x, 50, 0]), rotation.matrix((-90, 0, 0)), 800, 800, span=20, near=0)


def with_tool(name, *objects):
    interaction = Interaction(Workspace(Document(Level(objects=objects))))
    interaction.use(name)
    interaction.workspace.document.select(item.id for item in objects)
    return interaction


def drag(interaction, press, release):
    interaction.press(press)
    interaction.move(release)
    interaction.release(release)


@pytest.mark.parametrize("name", TOOLS)
def test_a_drag_beyond_the_reach_of_a_level_does_nothing(name):
    interaction, view = with_tool(name), from_above(2e6)
    drag(interaction, Pointer(view, 400, 400), Pointer(view, 520, 520))
    assert not interaction.workspace.document.objects


def test_a_shape_wider_than_any_box_has_resize_handles():
    assert len(with_tool("resize", Sphere(id="world", radius=9e5)).tool.handles(from_above())) == 4


@pytest.mark.parametrize(("shift", "depth", "offset"), [(False, 1, 0.5), (True, 2, 0)])
def test_a_flat_collider_grows_on_one_side_or_on_both(shift, depth, offset):
    sheet = Rectangle(id="sheet", size=(4, 2), collider={"size": (4, 2, 0)})
    interaction, view = with_tool("resize", sheet), from_above()
    drag(interaction, Pointer(view, 400, 448), Pointer(view, 400, 488, shift=shift))
    collider = interaction.workspace.document.objects["sheet"].collider
    assert (collider.size, collider.offset) == ((4, 2, depth), (0, 0, offset))


def test_long_lengths_are_told_to_the_millimetre():
    assert [metres(length) for length in (1234.5678, 1e6, -1e-9)] == ["1234.568 m", "1000000 m", "0 m"]
