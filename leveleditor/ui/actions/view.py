"""The View menu."""

from leveleditor.render.camera import VIEWS
from leveleditor.ui.actions.record import Action, Window, has_selection, section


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
        _switch("cutaway", "Cut Away Above", "In 3D, hide what is above the current storey", "U", "layers-off-outline"),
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
]
