"""Every tool. One record here gives it its menu entry, its button, its key and its line in the manual."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from leveleditor.editing.tools import blocks
from leveleditor.editing.tools.base import Tool
from leveleditor.editing.tools.blocks import BlockTool
from leveleditor.editing.tools.fittings import LampTool, SignTool
from leveleditor.editing.tools.flights import FlightTool
from leveleditor.editing.tools.measure import Ghost, Ruler
from leveleditor.editing.tools.move import MoveTool
from leveleditor.editing.tools.openings import OpeningTool
from leveleditor.editing.tools.paint import Eyedropper, PaintBrush
from leveleditor.editing.tools.path import PathTool
from leveleditor.editing.tools.placing import PartTool, PieceTool, ShapeTool
from leveleditor.editing.tools.platforms import FerryTool, LiftTool
from leveleditor.editing.tools.push import PushTool
from leveleditor.editing.tools.rectangle import RectangleTool
from leveleditor.editing.tools.resize import ResizeTool
from leveleditor.editing.tools.rotate import RotateTool
from leveleditor.editing.tools.select import SelectTool
from leveleditor.editing.tools.walls import WallBrush, WallPen
from leveleditor.editing.tools.wires import SpringTool, SwitchTool, TeleporterTool, WireTool
from leveleditor.editing.workspace import Workspace
from leveleditor.model.roles import ROLES, RoleSpec
from leveleditor.model.shapes import SHAPES, LevelObject, ShapePreset
from leveleditor.model.words import kind_of


@dataclass(frozen=True)
class ToolEntry:
    title: str
    section: str
    icon: str
    key: str
    make: Callable[[Workspace], Tool]
    # What the mouse and the modifiers do.
    hint: str
    # The settings that it uses, which the window shows while it is active.
    options: tuple[str, ...] = ()
    # What else people call it, for the command palette.
    aliases: str = ""


_SELECTING = "Click: select · Shift: add · Ctrl: toggle · Alt+click: what is behind"
_FREE = "Ctrl: no snap"
_SIZING = "Click: place · drag: set the radius"
_FLIGHT = "Drag from the foot to the head: to the surface there, or else up a storey · Shift: down a storey"
_WALLS, _HEIGHT = ("wall_height", "wall_thickness"), ("block_height",)
# Roles whose objects are not simply stood on a floor.
_ROLE_TOOLS: dict[str, Callable[[Workspace], Tool]] = {
    "door": partial(OpeningTool, filling="door"),
    "switch": SwitchTool,
    "teleporter": TeleporterTool,
    "spring": SpringTool,
}
_MECHANISMS, _SWITCH_OPTIONS = ("switch", "teleporter", "spring"), ("switch_kind", "timer_seconds")


_ALIASES = {
    "sphere": "ball orb",
    "cylinder": "pillar column prism disc",
    "ring": "tube pipe tower",
    "torus": "doughnut donut hoop",
    "sprite": "billboard picture image",
    "start": "spawn player",
    "checkpoint": "respawn save point",
    "coin": "pickup collectible gem",
    "door": "lock",
    "switch": "button lever trigger plate toggle timer",
    "teleporter": "portal warp arrival",
    "spring": "jump pad bounce launcher trampoline",
    "hazard": "lava trap enemy spikes kill",
    "finish": "goal exit end",
}


def _shape_tool(kind: type[LevelObject], preset: ShapePreset) -> ToolEntry:
    make = partial(ShapeTool, kind=kind, preset=preset)
    return ToolEntry(
        preset.title,
        "Shapes",
        preset.icon,
        "",
        make,
        _SIZING,
        _HEIGHT if preset.uses_height else (),
        _ALIASES.get(preset.name, ""),
    )


def _role_tool(spec: RoleSpec) -> ToolEntry:
    make = _ROLE_TOOLS.get(spec.name) or partial(PieceTool, role=spec.name)
    options = ("key_name",) if spec.key in ("gives", "needs") else _SWITCH_OPTIONS * (spec.name == "switch")
    section = "Mechanisms" if spec.name in _MECHANISMS else "Game"
    return ToolEntry(
        spec.name.capitalize(), section, spec.icon, spec.shortcut, make, spec.hint, options, _ALIASES.get(spec.name, "")
    )


# fmt: off
TOOLS: dict[str, ToolEntry] = {
    "select": ToolEntry("Select", "Edit", "cursor-default", "Q", SelectTool,
        f"{_SELECTING} · drag right: all inside · drag left: all touched · double-click: into a group, or a room"),
    "move": ToolEntry("Move", "Edit", "cursor-move", "W", MoveTool,
        f"{_SELECTING} · drag an arrow, a tile, the selection or an opening: move · {_FREE}",
        aliases="translate grab"),
    "rotate": ToolEntry("Rotate", "Edit", "rotate-orbit", "E", RotateTool,
        f"{_SELECTING} · drag a ring: turn · {_FREE}", aliases="turn spin"),
    "resize": ToolEntry("Resize", "Edit", "resize", "R", ResizeTool,
        f"Click: select · drag a dot: move that side · Shift: both sides · {_FREE}", aliases="scale size stretch"),
    "push": ToolEntry("Push Wall", "Edit", "arrow-expand-horizontal", "D", PushTool,
        f"Drag a wall or a corner: the room's walls, floor and ceiling follow · {_FREE}",
        aliases="pull extrude stretch extend enlarge room corner vertex"),
    "rectangle": ToolEntry("Rectangle", "Build", "rectangle-outline", "0", RectangleTool,
        f"Drag from corner to corner, on any surface · Shift: upright · {_FREE}", ("upright", *_HEIGHT),
        "plane quad square panel sheet face decal"),
    "wall": ToolEntry("Wall Pen", "Build", "wall", "1", WallPen,
        f"Drag: one wall · clicks: a chain, until double-click or Esc · Shift: snap the angle · {_FREE}", _WALLS,
        "line rectangle"),
    "wall_brush": ToolEntry("Wall Brush", "Build", "draw", "2", WallBrush,
        "Drag along the grid's lines: paint walls · Shift: erase · [ and ]: grid size", _WALLS),
    "wall_eraser": ToolEntry("Wall Eraser", "Build", "eraser", "3", partial(WallBrush, erases=True),
        "Drag along the grid's lines: erase walls · Shift: paint · [ and ]: grid size"),
    "floor": ToolEntry("Floor", "Build", "floor-plan", "4", partial(BlockTool, noun="floor", build=blocks.floor),
        f"Drag from corner to corner · click: one cell · {_FREE}", ("floor_thickness",),
        "rectangle ground ceiling roof slab platform plane"),
    "room": ToolEntry("Room", "Build", "home-outline", "5", partial(BlockTool, noun="room", build=blocks.room),
        f"Drag from corner to corner: a floor and four walls · {_FREE}", (*_WALLS, "floor_thickness", "ceiling")),
    "box": ToolEntry("Box", "Build", "cube-outline", "6", partial(BlockTool, noun="box", build=blocks.box),
        f"Drag from corner to corner · click: one cell · {_FREE}", _HEIGHT, "cube block cuboid crate brush"),
    "hole": ToolEntry("Hole", "Build", "window-open-variant", "7", OpeningTool,
        f"Click a wall: a doorway · click a floor: a pit · drag on either: any opening · {_FREE}",
        aliases="window doorway opening cut carve subtract pit stairwell csg"),
    "stairs": ToolEntry("Stairs", "Build", "stairs", "8", partial(FlightTool, stepped=True),
        _FLIGHT, ("stair_width",), "steps staircase flight"),
    "ramp": ToolEntry("Ramp", "Build", "slope-uphill", "9", partial(FlightTool, stepped=False),
        _FLIGHT, ("stair_width",), "slope wedge incline"),
    **{preset.name: _shape_tool(kind, preset) for kind in SHAPES.values() for preset in kind.presets},
    "part": ToolEntry("Part", "Shapes", "puzzle-outline", "", PartTool,
        "Click: place the part that is chosen in the Parts panel · drag: turn it",
        aliases="prefab instance asset prop"),
    "lamp": ToolEntry("Lamp", "Shapes", "lightbulb-on-outline", "", LampTool,
        "Click a wall or a ceiling: a lamp on it · click a floor: one over it", aliases="light glow torch lantern"),
    "sign": ToolEntry("Sign", "Shapes", "sign-text", "", SignTool,
        "Click a wall or a floor: a sign · type its text in the inspector", aliases="text label notice words"),
    **{name: _role_tool(spec) for name, spec in ROLES.items() if spec.hint},
    "gate": ToolEntry("Gate", "Mechanisms", "gate", "Shift+O", partial(OpeningTool, filling="gate"),
        "Click a wall or a doorway: a gate, and a switch that opens it · drag: set its width", _SWITCH_OPTIONS,
        "portcullis barrier door"),
    "lift": ToolEntry("Lift", "Mechanisms", "elevator", "Shift+L", LiftTool,
        "Drag from a floor to a ledge: a lift beside it · click: a lift up to the next storey", ("stair_width",),
        "elevator moving platform"),
    "ferry": ToolEntry("Ferry", "Mechanisms", "ferry", "Shift+J", FerryTool,
        "Drag across a gap, from one side to the other", ("stair_width",), "moving platform raft shuttle"),
    "wire": ToolEntry("Wire", "Mechanisms", "transit-connection-variant", "Y", WireTool,
        "Drag from a switch, a key or a teleporter to what it works · again: disconnect · Shift: the other way round",
        aliases="connect link signal bridge logic"),
    "path": ToolEntry("Motion Path", "Mechanisms", "vector-polyline", "", PathTool,
        "Click a thing or a group, then each point of its path · drag a point: move it · Shift: up and down"
        " · double-click a point: remove it"),
    "paint": ToolEntry("Paint Brush", "Aids", "brush", "B", PaintBrush,
        "Click or drag: paint that side · Shift+click: the room's inside · Ctrl+click: pick a look up",
        ("both_sides",), "color fill bucket texture material"),
    "eyedropper": ToolEntry("Eyedropper", "Aids", "eyedropper-variant", "I", Eyedropper,
        "Click: make a surface's colour and texture the current ones",
        aliases="pipette picker sample color"),
    "ruler": ToolEntry("Ruler", "Aids", "ruler", "M", Ruler,
        f"Drag between two points: the measure stays until Esc · {_FREE}", aliases="measure distance tape"),
    "ghost": ToolEntry("Pawn Ghost", "Aids", "ghost-outline", "G", Ghost,
        "Point: see whether the pawn fits · click: leave it there, until Esc · drag: aim its jump"),
}
# fmt: on
DEFAULT_TOOL = "move"
# The tools for the kinds of object that have none of their own name.
_MADE_BY = {"slope": "ramp", "arrival": "teleporter", "bridge": "wire", "crusher": "path", "pusher": "path"}


def icon_of(item: LevelObject) -> str:
    """That of the tool which makes such objects."""
    kind = kind_of(item)
    kind = _MADE_BY.get(kind, kind)
    return TOOLS[kind].icon if kind in TOOLS else item.presets[0].icon
