"""The Arrange menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from leveleditor.editing.edit import Edit
from leveleditor.editing.operations import arrange, transform
from leveleditor.model.kinds import described
from leveleditor.model.shapes import LevelObject
from leveleditor.ui.actions.record import Action, ListMenu, Window, has_selection, section
from leveleditor.ui.dialogs.arrays import ArrayDialog

FINE_NUDGE = 0.05
_NUDGES = {
    "Left": ("Left", 0, -1),
    "Right": ("Right", 0, 1),
    "Away": ("Up", 2, 1),
    "Closer": ("Down", 2, -1),
    "Up": ("PgUp", 1, 1),
    "Down": ("PgDown", 1, -1),
}
_SIDES = (("Least", 0.0), ("Middle", 0.5), ("Greatest", 1.0))


def _changing(verb: str, change: Callable[[Window, list[LevelObject]], list[LevelObject]]) -> Callable[[Window], None]:
    def run(window: Window) -> None:
        selected = window.document.selected
        if not window.document.apply(Edit(change(window, selected)), f"{verb} {described(selected)}"):
            window.status.say(f"{verb}: nothing had to move.")

    return run


def _nudge(axis: int, sign: int, fine: bool, window: Window) -> None:
    document, direction = window.document, transform.nudge_axes(window.views.focused_view)[axis] * sign
    objects = transform.shifted(
        document.selected, direction * (FINE_NUDGE if fine else window.workspace.options.snap.grid)
    )
    document.apply(Edit(objects), f"Nudge {described(objects)}", gesture=window.key_presses.current)


def _nudges(fine: bool) -> list[Action | ListMenu]:
    return section(
        "Arrange/Nudge",
        *(
            Action(
                f"nudge_{way.lower()}" + "_fine" * fine,
                f"Nudge {way}" + " a Little" * fine,
                f"Move the selection by {f'{FINE_NUDGE} m' if fine else 'a grid step'}",
                partial(_nudge, axis, sign, fine),
                "Shift+" * fine + key,
                enabled=has_selection,
                family="Fine nudge" if fine else "Nudge",
                views_only=True,
                repeats=True,
            )
            for way, (key, axis, sign) in _NUDGES.items()
        ),
    )


def _turn(quarters: int) -> Callable[[Window], None]:
    return _changing(
        "Turn", lambda w, objects: transform.quarter_turned(objects, quarters, w.workspace.options.snap.grid)
    )


def _mirror(axis: int) -> Action:
    name = "XYZ"[axis]
    run = _changing("Mirror", lambda _, objects: transform.mirrored(objects, axis))
    icon = "flip-vertical" if axis == 1 else "flip-horizontal"
    return Action(
        f"mirror_{name.lower()}",
        f"Mirror along {name}",
        f"Flip the selection along {name}, about its middle",
        run,
        f"Shift+{name}",
        icon,
        has_selection,
    )


def _aligning(axis: int) -> list[Action | ListMenu]:
    name = "XYZ"[axis]

    def align(side: str, share: float) -> Action:
        run = _changing("Align", lambda w, objects: arrange.aligned(w.document, objects, axis, share))
        tip = f"Line the selected objects and groups up by their {side.lower()} {name}"
        return Action(
            f"align_{name.lower()}_{side.lower()}",
            f"Align {side} {name}",
            tip,
            run,
            enabled=lambda w: len(w.document.selection) > 1,
        )

    distribute = Action(
        f"distribute_{name.lower()}",
        f"Distribute along {name}",
        "Make the gaps between the selected objects and groups equal",
        _changing("Distribute", lambda w, objects: arrange.distributed(w.document, objects, axis)),
        enabled=lambda w: len(w.document.selection) > 2,
    )
    return section("Arrange/Align and Distribute", *(align(side, share) for side, share in _SIDES), distribute)


def _set_snap(window: Window, switch: str) -> None:
    snap = window.workspace.options.snap
    window.workspace.set_options(snap=replace(snap, **{switch: not getattr(snap, switch)}))


def _step_grid(window: Window, steps: int) -> None:
    window.workspace.set_options(snap=window.workspace.options.snap.with_grid_moved(steps))


# fmt: off
ARRANGE = [
    *section("Arrange",
        Action("turn_left", "Quarter Turn Left", "Turn the selection 90° about the vertical", _turn(1), "Shift+T",
            "rotate-left", has_selection, context=True),
        Action("turn_right", "Quarter Turn Right", "Turn the selection 90° about the vertical", _turn(-1), "T",
            "rotate-right", has_selection, context=True),
        *map(_mirror, range(3)),
        Action("drop", "Drop", "Let the selection fall until it rests on what is below",
            _changing("Drop", lambda w, objects: arrange.dropped(w.document, objects, w.workspace.visibility.hidden)),
            "End", "arrow-collapse-down", has_selection, context=True),
    ),
    *_nudges(fine=False),
    *_nudges(fine=True),
    *(entry for axis in range(3) for entry in _aligning(axis)),
    *section("Arrange",
        Action("array_line", "Array in a Line…", "Repeat the selection at even steps",
            lambda w: ArrayDialog(w, w.interaction, in_circle=False).open(), "Shift+A", "dots-horizontal",
            has_selection),
        Action("array_circle", "Array in a Circle…", "Repeat the selection round a centre, or up a spiral",
            lambda w: ArrayDialog(w, w.interaction, in_circle=True).open(), "", "dots-circle", has_selection),
    ),
    *section("Arrange",
        Action("snap_to_grid", "Snap to Grid and Angle", "Holding Ctrl inverts snapping",
            lambda w: _set_snap(w, "to_grid"), "", "grid", checked=lambda w: w.workspace.options.snap.to_grid),
        Action("snap_to_objects", "Snap to Objects", "Snap to other objects' corners, edges and faces",
            lambda w: _set_snap(w, "to_objects"), "", "magnet", checked=lambda w: w.workspace.options.snap.to_objects),
        Action("local_axes", "Local Axes", "Move and turn along the object's own axes, not the world's",
            lambda w: w.workspace.set_options(local_axes=not w.workspace.options.local_axes), "L", "axis-arrow",
            checked=lambda w: w.workspace.options.local_axes),
        Action("grid_finer", "Finer Grid", "Make the grid's step smaller", lambda w: _step_grid(w, -1), "["),
        Action("grid_coarser", "Coarser Grid", "Make the grid's step larger", lambda w: _step_grid(w, 1), "]"),
    ),
]
