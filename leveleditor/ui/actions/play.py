"""The Play menu."""

from leveleditor.editing.picking import hits
from leveleditor.editing.pointer import Pointer
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, as_vec3
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.start import Start
from leveleditor.ui.actions.record import Action, Window, section


def _play(window: Window) -> None:
    window.interaction.cancel()
    window.play.leave() if window.play.is_active else window.play.begin()
    if window.play.is_active and not window.document.with_role("start"):
        window.workspace.said.emit(
            "The level has no start, so play begins on the floor nearest the origin, if there is one."
        )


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


# fmt: off
PLAY = [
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
]
