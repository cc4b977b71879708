"""The bar over the views: the storey, snapping, and the active tool's own settings."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolBar

from leveleditor.editing.building.site import MAX_THICKNESS
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.marks import degrees, metres
from leveleditor.editing.snapping import GRID_SIZES
from leveleditor.editing.tools.catalogue import TOOLS
from leveleditor.model import values
from leveleditor.model.errors import LevelError
from leveleditor.model.presets import KEY_COLORS
from leveleditor.model.roles import KEYED_ROLES
from leveleditor.ui.widgets.basics import debounced, label, row, widget_with
from leveleditor.ui.widgets.editors import ChoiceEditor, Editor, FlagEditor, TextEditor, ValuesBeforeGesture
from leveleditor.ui.widgets.number_editor import NumberEditor

# These are the angles to snap to, in degrees, and the range of the tools' lengths, in metres.
_ANGLES = (1.0, 5.0, 10.0, 15.0, 22.5, 30.0, 45.0, 90.0)
_SECONDS = (0.1, 3600.0)
_SWITCH_KINDS = [("Turns on", "on"), ("Toggles", "toggle"), ("Timer", "timer"), ("Turns off", "off")]
_LENGTHS = (0.05, 1000)


class OptionsBar(QToolBar):
    done = Signal()

    def __init__(
        self, interaction: Interaction, actions: Mapping[str, QAction], go_to_storey: Callable[[float], None]
    ) -> None:
        super().__init__("Options", movable=False)
        self.setObjectName("options")
        self.setIconSize(QSize(18, 18))
        self._interaction = interaction
        self._workspace = workspace = interaction.workspace
        self.editors: dict[str, Editor] = {}
        self._readers: dict[str, Callable[[], Any]] = {}
        self._slots: dict[str, QAction] = {}
        storeys = workspace.storeys

        def set_snap(**changes: float) -> None:
            workspace.set_options(snap=replace(workspace.options.snap, **changes))  # type: ignore[arg-type]

        def option(name: str, check: Callable[[Any], Any] = lambda value: value) -> tuple[Any, Any]:
            return lambda: getattr(workspace.options, name), lambda value: workspace.set_options(**{name: check(value)})

        def length(value: float) -> float:
            return values.number(value, "This", *_LENGTHS)

        def thickness(value: float) -> float:
            return values.number(value, "This", 0, MAX_THICKNESS)

        # fmt: off
        self._add("storey", "Storey", "The storey to work on: the grid lies at its height",
            ChoiceEditor(self._storeys), lambda: storeys.height, go_to_storey, 96)
        self._add("height", "Work at", "The working height, in metres. Type any, to draw between storeys",
            NumberEditor(0.05),
            lambda: storeys.height, lambda value: storeys.work_at(values.number(value, "The height")))
        self.addActions([actions["add_storey"], actions["cutaway"]])
        self.addSeparator()
        self._add("grid", "Grid", "The grid's step; [ and ] change it",
            ChoiceEditor(lambda: [(metres(size), size) for size in GRID_SIZES]),
            lambda: workspace.options.snap.grid, lambda value: set_snap(grid=value), 76)
        self._add("angle", "", "The step that turns snap to",
            ChoiceEditor(lambda: [(degrees(angle), angle) for angle in _ANGLES]),
            lambda: workspace.options.snap.angle, lambda value: set_snap(angle=value), 64)
        self.addActions([actions["snap_to_grid"], actions["snap_to_objects"], actions["local_axes"]])
        self.addSeparator()
        self._always = set(self._slots)
        self._add("wall_height", "Height", "Of new walls, in metres; at first, that of the storey's other walls",
            NumberEditor(0.05, _LENGTHS), lambda: storeys.wall_height, lambda v: storeys.set_wall_height(length(v)))
        self._add("block_height", "Height", "Of new boxes, cylinders and upright rectangles, in metres",
            NumberEditor(0.05, _LENGTHS), lambda: workspace.block_height, option("block_height", length)[1])
        self._add("wall_thickness", "Thick", "The thickness of new walls, in metres; 0 for plain rectangles",
            NumberEditor(0.05, (0, MAX_THICKNESS)), *option("wall_thickness", thickness), 46)
        self._add("floor_thickness", "Slab", "The thickness of new floors, in metres; 0 for plain rectangles",
            NumberEditor(0.05, (0, MAX_THICKNESS)), *option("floor_thickness", thickness), 46)
        self._add("upright", "", "Stand the rectangle on the point pressed", FlagEditor("Upright"),
            *option("upright"), 0)
        self._add("both_sides", "", "Paint a wall whole, whichever side is clicked", FlagEditor("Both sides"),
            *option("both_sides"), 0)
        self._add("ceiling", "", "Roof the room over", FlagEditor("Ceiling"), *option("ceiling"), 0)
        self._add("stair_width", "Width", "In metres", NumberEditor(0.05, _LENGTHS), *option("stair_width", length))
        self._add("key_name", "Key", "Keys open the doors of their name. Type other names in the inspector",
            ChoiceEditor(self._key_names), *option("key_name"), 90)
        self._add("switch_kind", "Switch", "What a touch of a new switch does to its signal",
            ChoiceEditor(lambda: _SWITCH_KINDS), *option("switch_kind"), 100)
        self._add("timer_seconds", "Seconds", "How long a new timer stays on after the last touch",
            NumberEditor(0.5, _SECONDS),
            *option("timer_seconds", lambda value: values.number(value, "Seconds", *_SECONDS)))
        # fmt: on
        later = debounced(self, self._refresh)
        for signal in (workspace.options_changed, storeys.changed, interaction.tool_changed):
            signal.connect(later)
        self._refresh()

    def _add(
        self,
        name: str,
        title: str,
        tip: str,
        editor: Editor,
        read: Callable[[], Any],
        write: Callable[[Any], None],
        width: int = 52,
    ) -> None:
        self.editors[name], self._readers[name] = editor, read
        originals: ValuesBeforeGesture[Any] = ValuesBeforeGesture()

        def edited(update: Callable[[Any], Any], gesture: object) -> None:
            try:
                write(update(originals.of(gesture, read)))
            except LevelError as error:
                self._workspace.said.emit(str(error))
                editor.show_value(read())

        editor.edited.connect(edited)
        editor.setToolTip(tip)
        if width:
            editor.setFixedWidth(width)
        if isinstance(editor, TextEditor):
            editor.done.connect(self.done)
        slot = widget_with(row(*([label(f" {title}")] if title else []), editor))
        slot.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._slots[name] = self.addWidget(slot)

    def _storeys(self) -> list[tuple[str, float]]:
        storeys = self._workspace.storeys
        found = [(f"{number}:  {metres(height)}", height) for number, height in enumerate(storeys.heights, 1)]
        return [
            *reversed(found),
            *([] if storeys.height in storeys.heights else [(f"–   {metres(storeys.height)}", storeys.height)]),
        ]

    def _key_names(self) -> list[tuple[str, str]]:
        used = {name for item in self._workspace.document.with_role(*KEYED_ROLES) for name in item.key_names}
        return [(name, name) for name in dict.fromkeys([*KEY_COLORS, *sorted(used)])]

    def _refresh(self) -> None:
        wanted = self._always.union(TOOLS[self._interaction.tool_name].options)
        wanted -= {"timer_seconds"} if self._workspace.options.switch_kind != "timer" else set()
        for name, editor in self.editors.items():
            self._slots[name].setVisible(name in wanted)
            if name in wanted:
                editor.show_value(self._readers[name]())
