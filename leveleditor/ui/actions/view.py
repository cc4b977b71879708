"""The View, Play, Window and Help menus."""

from importlib.metadata import version

from PySide6.QtWidgets import QMessageBox

from leveleditor.editing.picking import hits
from leveleditor.editing.pointer import Pointer
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, as_vec3
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.start import Start
from leveleditor.render.camera import VIEWS
from leveleditor.ui.actions.record import Action, Window, has_selection, section
from leveleditor.ui.dialogs.palette import CommandPalette
from leveleditor.ui.dialogs.shortcuts import ShortcutEditor
from leveleditor.ui.docks import PANELS
from leveleditor.ui.theme import THEMES
from leveleditor.ui.widgets.basics import message_box

_MOUSE_HELP = """Fly: right button, with W A S D, and Q E for down and up
Orbit: middle button, or Alt and the left button
Pan: the same with Shift, or Shift and scroll
Zoom to the pointer: scroll or pinch
Fly, on a trackpad: Ctrl, Alt and the left button

In the plan, any of these drags pans.
The status bar tells what the left button does with each tool."""


def _switch(name: str, title: str, tip: str, keys: str = "", icon: str = "", toolbar: bool = False) -> Action:
    def is_on(window: Window) -> bool:
        return getattr(window.views.editing.display, name)

    def toggle(window: Window) -> None:
        editing, wanted = window.views.editing, not is_on(window)
        editing.set_display(**{name: wanted})
        if name in ("bounding_boxes", "margin") and wanted:
            editing.set_display(volumes=True)
        elif name == "volumes" and not wanted:
            editing.set_display(volumes_alone=False)
        elif name == "volumes_alone" and wanted:
            editing.set_display(volumes=True)

    return Action(name, title, tip, toggle, keys, icon, checked=is_on, toolbar=toolbar, works_in_play=name != "cutaway")


def _look_from(name: str, title: str, keys: str) -> Action:
    def is_current(window: Window) -> bool:
        camera = window.views.editing.camera
        return (
            not camera.orthographic
            if name == "corner"
            else camera.orthographic and (camera.pitch, camera.yaw) == VIEWS[name]
        )

    tip = (
        "Go back to the view with depth" if name == "corner" else f"Look straight from the {name}, with no perspective"
    )
    return Action(f"view_{name}", title, tip, lambda w: w.views.editing.look_from(name), keys, checked=is_current)


def _isolate(window: Window) -> None:
    visibility = window.workspace.visibility
    visibility.reveal() if visibility.concealed else visibility.isolate(window.document.selection)


def _play(window: Window) -> None:
    window.interaction.cancel()
    window.play.leave() if window.play.is_active else window.play.begin()


def _play_from_here(window: Window) -> None:
    """From the camera, if it has a floor to land on; otherwise from the floor that it looks at."""
    window.interaction.cancel()
    camera, document, viewport = window.views.editing.camera, window.document, window.views.viewport
    plumb = Pointer(Projection(camera.eye, rotation.matrix((-90, 0, 0)), 2, 2), 1, 1)
    floor = next((hit for hit in hits(document, plumb, ()) if hit.item.blocks), None)
    if floor and not camera.orthographic:
        feet = camera.eye - UP * min(document.pawn.eye_height, floor.distance)
        window.play.begin(Start(as_vec3(feet), camera.yaw), camera.pitch)
        return
    aim = window.workspace.footing(window.views.editing.pointer_at(viewport.rect().center().toPointF()))
    window.play.begin(Start(as_vec3(camera.eye if aim is None else aim), camera.yaw))


def _toggle_minimap(window: Window) -> None:
    window.play.shows_minimap = not window.play.shows_minimap


def _panel(name: str) -> Action:
    return Action(
        f"panel_{name}",
        PANELS[name],
        f"Show or hide the {PANELS[name].lower()} panel",
        lambda w: w.docks.reveal(name) if w.docks[name].isHidden() else w.docks[name].hide(),
        checked=lambda w: not w.docks[name].isHidden(),
    )


def _theme(name: str) -> Action:
    title, tip = f"{name.capitalize()} Theme", f"Give the window {name} colours"
    return Action(f"theme_{name}", title, tip, lambda w: w.set_theme(name), checked=lambda w: w.theme_name == name)


def _tell(window: Window, text: str) -> None:
    message_box(window, QMessageBox.Icon.NoIcon, text).open()


# fmt: off
VIEW = [
    *section("View",
        Action("frame", "Frame", "Fit the selection, or else the level, into the views",
            lambda w: w.views.frame_ids(w.document.selection), "F", "fit-to-screen-outline", context=True),
        Action("frame_all", "Frame All", "Fit the level into the views",
            lambda w: w.views.frame_ids(frozenset()), "Home"),
        _look_from("corner", "Perspective", "Ctrl+1"),
        _look_from("top", "Top", "Ctrl+2"),
        _look_from("front", "Front", "Ctrl+3"),
        _look_from("side", "Side", "Ctrl+4"),
    ),
    *section("View",
        Action("plan", "Plan", "Show the current storey from above, beside the 3D view",
            lambda w: w.views.show_plan(not w.views.shows_plan), "F3", "map-outline",
            checked=lambda w: w.views.shows_plan, toolbar=True),
        _switch("cutaway", "Cut Away Above", "In 3D, hide what is above the current storey", "U", "box-cutter"),
        _switch("grid", "Grid", "Show the grid and the axes"),
        _switch("fog", "Fog", "Show the level's fog while editing"),
        _switch("animate", "Animate", "Let waves ripple and movers move while editing", "F4",
            "motion-play-outline", toolbar=True),
        _switch("frame_rate", "Frame Rate", "Show how fast frames are drawn", "F12"),
    ),
    *section("View",
        _switch("volumes", "Collision Volumes", "Outline what the pawn hits, and show overlaps in yellow", "V",
            "cube-scan", toolbar=True),
        _switch("bounding_boxes", "Bounding Boxes", "With the volumes, show their world-aligned boxes"),
        _switch("margin", "Pawn's Margin", "With the volumes, show how near the pawn's middle can come"),
        _switch("volumes_alone", "Volumes Alone", "Show the volumes and nothing else", "Ctrl+Shift+B"),
    ),
    *section("View",
        Action("hide", "Hide", "Hide the selection until Show All",
            lambda w: w.workspace.visibility.conceal(w.document.selection), "H", "eye-off-outline", has_selection,
            context=True),
        Action("isolate", "Isolate", "Hide all but the selection; again, to show all", _isolate, "/", "",
            lambda w: has_selection(w) or bool(w.workspace.visibility.concealed), context=True),
        Action("show_all", "Show All", "Show what Hide and Isolate have hidden",
            lambda w: w.workspace.visibility.reveal(), "Shift+H", "eye-outline",
            lambda w: bool(w.workspace.visibility.concealed), context=True),
    ),
    *section("Play",
        Action("play", "Play", "Walk the level from its start; Esc comes back", _play, "F5", "play",
            checked=lambda w: w.play.is_active, toolbar=True, works_in_play=True),
        Action("play_here", "Play from Here", "Walk the level from the camera", _play_from_here, "Shift+F5",
            "play-box-outline", toolbar=True, context=True),
    ),
    *section("Play",
        Action("pause", "Pause", "Stop the clock and free the mouse", lambda w: w.play.toggle_pause(), "P", "pause",
            lambda w: w.play.is_active, lambda w: w.play.is_paused, works_in_play=True),
        Action("restart", "Restart", "Begin the run again", lambda w: w.play.restart(), "F6", "restart",
            lambda w: w.play.is_active, works_in_play=True),
        Action("minimap", "Minimap", "Show a map round the player", _toggle_minimap, "N",
            checked=lambda w: w.play.shows_minimap, works_in_play=True),
    ),
    *section("Window",
        *map(_panel, PANELS),
        Action("reset_layout", "Reset Layout", "Put the panels back where they began", lambda w: w.docks.reset()),
    ),
    *section("Window", *map(_theme, THEMES)),
    *section("Help",
        Action("palette", "Command Palette…", "Find any command by name",
            lambda w: CommandPalette(w, w.commands).show(), "Ctrl+Shift+P", "console-line"),
        Action("shortcuts", "Keyboard Shortcuts…", "See every command's keys, and change them",
            lambda w: ShortcutEditor(w, w.commands).open(), "F1", "keyboard-outline"),
        Action("mouse_help", "Mouse and Trackpad", "How to move the camera", lambda w: _tell(w, _MOUSE_HELP),
            icon="mouse"),
        Action("about", "About", "Which version this is",
            lambda w: _tell(w, f"leveleditor {version('leveleditor')}\nA desktop editor for 3D maze levels.")),
    ),
]
