"""The View menu."""

from dataclasses import replace
from typing import Any

from leveleditor.editing.workspace import Workspace
from leveleditor.render.camera import VIEWS
from leveleditor.ui.commands import Action, MenuEntries, section
from leveleditor.ui.views.area import ViewArea

# Two views that share less width than this are cramped.
_NARROW_PIXELS = 700


def view_actions(views: ViewArea, workspace: Workspace) -> MenuEntries:
    def toggle_plan() -> None:
        views.show_plan(not views.shows_plan)
        if views.shows_plan and views.width() < _NARROW_PIXELS:
            workspace.said.emit("For a larger plan, choose Window › Plan Alone (Shift+F3).")

    editing, document, visibility = views.editing, workspace.document, workspace.visibility

    def toggle(name: str) -> None:
        wanted = not getattr(editing.display, name)
        editing.set_display(**{name: wanted})
        if name in ("bounding_boxes", "margin", "volumes_alone") and wanted:
            editing.set_display(volumes=True)
        elif name == "volumes" and not wanted:
            editing.set_display(volumes_alone=False)

    def switch(name: str, title: str, tip: str, keys: str = "", icon: str = "", **options: Any) -> Action:
        """Returns a command that toggles the field of `Display` that has its name."""
        action = Action(name, title, tip, lambda: toggle(name), keys, icon, works_in_play=True)
        return replace(action, checked=lambda: getattr(editing.display, name), **options)

    def look_from(name: str, title: str, keys: str) -> Action:
        def is_current() -> bool:
            camera = editing.camera
            if name == "corner":
                return not camera.orthographic
            return camera.orthographic and (camera.pitch, camera.yaw) == VIEWS[name]

        tip = f"Look straight from the {name}, with no perspective"
        if name == "corner":
            tip = "Go back to the view with depth"
        return Action(f"view_{name}", title, tip, lambda: editing.look_from(name), keys, checked=is_current)

    def isolate() -> None:
        if visibility.concealed:
            visibility.reveal()
        else:
            visibility.isolate(document.selection)

    # fmt: off
    return [
        Action("reload_textures", "Reload Textures", "Read the images again, after changing them",
            views.reload_textures, "Ctrl+R", "refresh", after="level_settings"),
        switch("frame_rate", "Frame Rate", "Show how fast frames are drawn", "F12", after="minimap"),
        Action("plan_alone", "Plan Alone", "Give the plan the 3D view's room too, or give that back",
            lambda: views.show_plan(True, alone=not views.wants_plan_alone), "Shift+F3", "arrow-expand-horizontal",
            checked=lambda: views.wants_plan_alone, after="hide_panels"),
        *section("View",
            Action("frame", "Frame", "Fit the selection, or else the level, into the views",
                lambda: views.frame_ids(document.selection), "F", "fit-to-screen-outline", context=True),
            Action("frame_all", "Frame All", "Fit the level into the views", lambda: views.frame_ids(frozenset()),
                "Home"),
            look_from("corner", "Perspective", "Ctrl+1"),
            look_from("top", "Top", "Ctrl+2"),
            look_from("front", "Front", "Ctrl+3"),
            look_from("side", "Side", "Ctrl+4"),
        ),
        *section("View",
            Action("plan", "Plan", "Show the current storey from above, beside the 3D view",
                toggle_plan, "F3", "map-outline", checked=lambda: views.shows_plan,
                toolbar=True, captioned=True),
            switch("cutaway", "Cut Away Above", "In 3D, hide what is above the current storey", "U",
                "layers-off-outline", works_in_play=False),
            switch("light", "Light and Shadows", "Show the level's own light; off, the light is plain and even", "J",
                "white-balance-sunny", toolbar=True),
            switch("grid", "Grid", "Show the grid and the axes"),
            switch("fog", "Fog", "Show the level's fog while editing"),
            switch("animate", "Animate", "Let waves ripple and movers move while editing", "F4", "motion-play-outline",
                toolbar=True),
            switch("wires", "Wires and Paths", "Show what switches work, where teleporters lead and how things move"),
        ),
        *section("View",
            switch("volumes", "Collision Volumes", "Outline what the pawn hits, and show overlaps in yellow", "V",
                "cube-scan", toolbar=True, captioned=True),
            switch("bounding_boxes", "Bounding Boxes", "With the volumes, show their world-aligned boxes"),
            switch("margin", "Pawn's Margin", "With the volumes, show how near the pawn's middle can come"),
            switch("volumes_alone", "Volumes Alone", "Show the volumes and nothing else", "Ctrl+Shift+B"),
        ),
        *section("View",
            Action("hide", "Hide", "Hide the selection until Show All", lambda: visibility.conceal(document.selection),
                "H", "eye-off-outline", lambda: bool(document.selection), context=True),
            Action("isolate", "Isolate", "Hide all but the selection; again, to show all", isolate, "/",
                enabled=lambda: bool(document.selection or visibility.concealed), context=True),
            Action("show_all", "Show All", "Show what Hide and Isolate have hidden", visibility.reveal, "Shift+H",
                "eye-outline", lambda: bool(visibility.concealed), context=True),
        ),
    ]
    # fmt: on
