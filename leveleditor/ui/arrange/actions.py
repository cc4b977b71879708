"""The Arrange menu."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from leveleditor.editing.edit import Edit
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.operations import arrange, transform
from leveleditor.editing.workspace import Workspace
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import described
from leveleditor.ui.arrange.array_dialog import ArrayDialog
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.widgets.keyboard import KeyPresses

_FINE_NUDGE_METRES = 0.05
# Each direction has its key, its axis in the view, and its sign.
_NUDGES = {
    "Left": ("Left", 0, -1),
    "Right": ("Right", 0, 1),
    "Away": ("Up", 2, 1),
    "Closer": ("Down", 2, -1),
    "Up": ("PgUp", 1, 1),
    "Down": ("PgDown", 1, -1),
}
_SIDES = (("Least", 0.0), ("Middle", 0.5), ("Greatest", 1.0))


def arrange_actions(parent: QWidget, interaction: Interaction, views: ViewArea) -> MenuEntries:
    workspace = interaction.workspace
    return [
        *_transform_actions(workspace),
        *_nudge_actions(workspace, views),
        *(entry for axis in range(3) for entry in _align_actions(workspace, axis)),
        *_array_actions(parent, interaction),
        *_snap_actions(workspace),
    ]


def _changing(
    workspace: Workspace, verb: str, change: Callable[[list[LevelObject]], list[LevelObject]]
) -> Callable[[], None]:
    """Returns a command that replaces the selected objects with `change` of them."""

    def run() -> None:
        selected = workspace.document.selected
        if not workspace.document.apply(Edit(change(selected)), f"{verb} {described(selected)}"):
            workspace.said.emit(f"{verb}: nothing had to move.")

    return run


def _transform_actions(workspace: Workspace) -> MenuEntries:
    document = workspace.document

    def has_selection() -> bool:
        return bool(document.selection)

    def turn(quarters: int) -> Callable[[], None]:
        return _changing(
            workspace, "Turn", lambda objects: transform.quarter_turned(objects, quarters, workspace.options.snap.grid)
        )

    def mirror(axis: int) -> Action:
        name = "XYZ"[axis]
        return Action(
            f"mirror_{name.lower()}",
            f"Mirror along {name}",
            f"Flip the selection along {name}, about its middle",
            _changing(workspace, "Mirror", lambda objects: transform.mirrored(objects, axis)),
            f"Shift+{name}",
            "flip-vertical" if axis == 1 else "flip-horizontal",
            has_selection,
            aliases="flip reflect",
        )

    drop = _changing(workspace, "Drop", lambda objects: arrange.dropped(document, objects, workspace.visibility.hidden))
    # fmt: off
    return section("Arrange",
        Action("turn_left", "Quarter Turn Left", "Turn the selection 90° about the vertical", turn(1), "Shift+T",
            "rotate-left", has_selection, context=True),
        Action("turn_right", "Quarter Turn Right", "Turn the selection 90° about the vertical", turn(-1), "T",
            "rotate-right", has_selection, context=True),
        *map(mirror, range(3)),
        Action("drop", "Drop", "Let the selection fall until it rests on what is below", drop, "End",
            "arrow-collapse-down", has_selection, context=True, aliases="snap to floor ground"),
    )
    # fmt: on


def _nudge_actions(workspace: Workspace, views: ViewArea) -> MenuEntries:
    document, presses = workspace.document, KeyPresses(views)

    def nudge(axis: int, sign: int, metres: float | None) -> None:
        direction = transform.nudge_axes(views.focused_view)[axis] * sign
        if opening := workspace.opening:
            # Either pair of arrows slides it, whichever way its wall runs.
            way = direction if axis == 1 or not opening.is_upright else opening.direction(0)
            way = way * (np.sign(way @ direction) or sign)
            moved = opening.slid(way * (metres or workspace.options.snap.on_walls.grid))
            document.apply(Edit([moved.owner]), f"Nudge {opening.kind}", gesture=presses.current)
            return
        objects = transform.shifted(document.selected, direction * (metres or workspace.options.snap.grid))
        document.apply(Edit(objects), f"Nudge {described(objects)}", gesture=presses.current)

    def by_grid(way: str) -> Action:
        key, axis, sign = _NUDGES[way]
        return Action(
            f"nudge_{way.lower()}",
            f"Nudge {way}",
            "Move the selection by a grid step",
            lambda: nudge(axis, sign, None),
            key,
            enabled=lambda: bool(document.selection),
            family="Nudge",
            views_only=True,
            repeats=True,
        )

    def fine(way: str) -> Action:
        key, axis, sign = _NUDGES[way]
        return replace(
            by_grid(way),
            name=f"nudge_{way.lower()}_fine",
            title=f"Nudge {way} a Little",
            tip=f"Move the selection by {_FINE_NUDGE_METRES} m",
            run=lambda: nudge(axis, sign, _FINE_NUDGE_METRES),
            keys=f"Shift+{key}",
            family="Fine nudge",
        )

    return [*section("Arrange/Nudge", *map(by_grid, _NUDGES)), *section("Arrange/Nudge", *map(fine, _NUDGES))]


def _align_actions(workspace: Workspace, axis: int) -> MenuEntries:
    document, name = workspace.document, "XYZ"[axis]

    def align(side: str, share: float) -> Action:
        return Action(
            f"align_{name.lower()}_{side.lower()}",
            f"Align {side} {name}",
            f"Line the selected objects and groups up by their {side.lower()} {name}",
            _changing(workspace, "Align", lambda objects: arrange.aligned(document, objects, axis, share)),
            enabled=lambda: len(document.selection) > 1,
        )

    distribute = Action(
        f"distribute_{name.lower()}",
        f"Distribute along {name}",
        "Make the gaps between the selected objects and groups equal",
        _changing(workspace, "Distribute", lambda objects: arrange.distributed(document, objects, axis)),
        enabled=lambda: len(document.selection) > 2,
    )
    return section("Arrange/Align and Distribute", *(align(side, share) for side, share in _SIDES), distribute)


def _array_actions(parent: QWidget, interaction: Interaction) -> MenuEntries:
    def has_selection() -> bool:
        return bool(interaction.workspace.document.selection)

    # fmt: off
    return section("Arrange",
        Action("array_line", "Array in a Line…", "Repeat the selection at even steps",
            lambda: ArrayDialog(parent, interaction, in_circle=False).open(), "Shift+A", "dots-horizontal",
            has_selection, aliases="repeat row copies"),
        Action("array_circle", "Array in a Circle…", "Repeat the selection round a centre, or up a spiral",
            lambda: ArrayDialog(parent, interaction, in_circle=True).open(), "", "dots-circle", has_selection),
    )
    # fmt: on


def _snap_actions(workspace: Workspace) -> MenuEntries:
    def toggle(switch: str) -> None:
        snap = workspace.options.snap
        workspace.set_options(snap=replace(snap, **{switch: not getattr(snap, switch)}))

    def step_grid(steps: int) -> None:
        workspace.set_options(snap=workspace.options.snap.with_grid_moved(steps))

    # fmt: off
    return section("Arrange",
        Action("snap_to_grid", "Snap to Grid and Angle", "Holding Ctrl inverts snapping", lambda: toggle("to_grid"),
            icon="grid", checked=lambda: workspace.options.snap.to_grid),
        Action("snap_to_objects", "Snap to Objects", "Snap to other objects' corners, edges and faces",
            lambda: toggle("to_objects"), icon="magnet", checked=lambda: workspace.options.snap.to_objects),
        Action("local_axes", "Local Axes", "Move and turn along the object's own axes, not the world's",
            lambda: workspace.set_options(local_axes=not workspace.options.local_axes), "L", "axis-arrow",
            checked=lambda: workspace.options.local_axes),
        Action("grid_finer", "Finer Grid", "Make the grid's step smaller", lambda: step_grid(-1), "["),
        Action("grid_coarser", "Coarser Grid", "Make the grid's step larger", lambda: step_grid(1), "]"),
    )
    # fmt: on
