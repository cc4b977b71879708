"""The Play menu."""

import re
from pathlib import Path

from leveleditor.editing.picking import hits
from leveleditor.editing.pointer import Pointer
from leveleditor.formats.pack import PACK_FORMAT, write_pack
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, as_vec3
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.start import Start
from leveleditor.ui.actions.record import Action, Window, section
from leveleditor.ui.tasks import run_task

# The commands that the card of controls lists.
_ON_THE_CARD = ("pause", "volumes", "third_person", "no_clip", "edit_here")


def _begin(window: Window, start: Start | None = None, pitch: float = 0.0) -> None:
    commands = window.commands
    keys = {name: commands.keys_of(name) for name in _ON_THE_CARD}
    window.play.shortcuts = [(keys[name], commands.records[name].title.capitalize()) for name in keys if keys[name]]
    window.play.begin(start, pitch, Path(window.files.name).stem)


def _play(window: Window) -> None:
    window.interaction.cancel()
    window.play.leave() if window.play.is_active else _begin(window)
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
        _begin(window, Start(as_vec3(feet), camera.yaw), camera.pitch)
        return
    aim = window.workspace.footing(window.views.editing.pointer_at(viewport.rect().center().toPointF()))
    _begin(window, Start(as_vec3(camera.eye if aim is None else aim), camera.yaw))


def _pack(window: Window) -> None:
    level, path = window.document.level, window.files.ask_where("Pack for Testers", [PACK_FORMAT])
    if path is not None:
        warnings = run_task(window, f"Packing {path.name}", lambda: write_pack(level, path))
        decided = window.proof.decided if window.proof.is_decided else None
        if decided and decided.verdict == "no-route":
            warnings = ["The level is packed, but it has no route to a finish.", *warnings]
        window.alerts.warn([line.removeprefix(f"{path}: ") for line in warnings])
        # Double quotes are the ones that every shell knows.
        name = path.name if re.fullmatch(r"[\w.-]+", path.name) else f'"{path.name}"'
        window.workspace.said.emit(f"Packed {path}. A tester plays it with: leveleditor play {name}")


def _is_playing(window: Window) -> bool:
    return window.play.playback is not None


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
        Action("note", "Pin a Note", "Pause, and pin some words to this spot and view · Its key is in Play Settings",
            lambda w: w.play.begin_note(), icon="note-plus-outline", enabled=_is_playing, works_in_play=True),
    ),
    *section("Play",
        Action("third_person", "Third Person", "Play from behind the pawn, and see its capsule",
            lambda w: w.play.toggle_third_person(), "F7", checked=lambda w: w.play.is_third_person, works_in_play=True),
        Action("no_clip", "No-Clip", "Fly through everything, and touch nothing · The run is marked",
            lambda w: w.play.toggle_no_clip(), "F9", "ghost-outline", _is_playing, lambda w: w.play.no_clip,
            works_in_play=True),
        Action("edit_here", "Leave and Edit Here", "Go back to the editor with this view · Selects what is aimed at",
            lambda w: w.play.edit_here(), "F10", "crosshairs", _is_playing, works_in_play=True),
    ),
    *section("Play",
        Action("play_settings", "Play Settings…", "Your preferences for the mouse, field of view and keys",
            lambda w: w.play.edit_settings(), icon="tune", works_in_play=True),
        Action("pack", "Pack for Testers…", "Write one zip of the level and its images, for leveleditor play", _pack,
            icon="folder-zip-outline"),
    ),
]
