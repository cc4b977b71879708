"""The Play menu."""

from pathlib import Path

from leveleditor.editing.interaction import Interaction
from leveleditor.editing.picking import Pointer, hits
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, as_vec3
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.start import Start
from leveleditor.ui.commands import Action, Commands, MenuEntries, section
from leveleditor.ui.files.files import Files
from leveleditor.ui.play.session import PlaySession
from leveleditor.ui.views.area import ViewArea

# The list of controls in the pause menu includes these commands.
_LISTED_IN_PLAY = ("pause", "volumes", "third_person", "no_clip", "edit_here")


def _start_at_camera(workspace: Workspace, views: ViewArea) -> tuple[Start, float]:
    """Returns a start and a pitch: at the camera if there is a floor under it, or else on the floor that it faces."""
    camera, document = views.editing.camera, workspace.document
    straight_down = Pointer(Projection(camera.eye, rotation.matrix((-90, 0, 0)), 2, 2), 1, 1)
    floor = next((hit for hit in hits(document, straight_down, ()) if hit.item.blocks), None)
    if floor and not camera.orthographic:
        feet = camera.eye - UP * min(document.pawn.eye_height, floor.distance)
        return Start(as_vec3(feet), camera.yaw), camera.pitch
    aim = workspace.footing(views.editing.pointer_at(views.viewport.rect().center().toPointF()))
    return Start(as_vec3(camera.eye if aim is None else aim), camera.yaw), 0.0


def play_actions(
    play: PlaySession, interaction: Interaction, views: ViewArea, files: Files, commands: Commands
) -> MenuEntries:
    workspace = interaction.workspace

    def begin(start: Start | None = None, pitch: float = 0.0) -> None:
        keys = {name: commands.keys_of(name) for name in _LISTED_IN_PLAY}
        play.shortcuts = [(keys[name], commands.records[name].title.capitalize()) for name in keys if keys[name]]
        play.begin(start, pitch, Path(files.name).stem)

    def toggle_play() -> None:
        interaction.cancel()
        if play.is_active:
            play.leave()
            return
        begin()
        if play.is_active and not workspace.document.with_role("start"):
            workspace.said.emit(
                "The level has no start, so play begins on the floor nearest the origin, if there is one."
            )

    def play_from_here() -> None:
        interaction.cancel()
        begin(*_start_at_camera(workspace, views))

    def has_game() -> bool:
        return play.playback is not None

    # fmt: off
    return [
        *section("Play",
            Action("play", "Play", "Walk the level from its start; Esc comes back", toggle_play, "F5", "play",
                checked=lambda: play.is_active, toolbar=True, captioned=True, keeps_icon=True, works_in_play=True),
            Action("play_here", "Play from Here", "Walk the level from the camera", play_from_here, "Shift+F5",
                "play-box-outline", toolbar=True, context=True),
        ),
        *section("Play",
            Action("pause", "Pause", "Stop the clock and free the mouse", play.toggle_pause, "P", "pause",
                lambda: play.is_active, lambda: play.is_paused, works_in_play=True),
            Action("restart", "Restart", "Begin the run again", play.restart, "F6", "restart", lambda: play.is_active,
                works_in_play=True),
            Action("minimap", "Minimap", "Show a map round the player", play.toggle_minimap, "N",
                checked=lambda: play.shows_minimap, works_in_play=True),
            Action("mute", "Mute", "Turn the sound of play off or on · M does so in play; the volume is in Preferences",
                play.toggle_mute, icon="volume-off", checked=lambda: play.player_input.settings.is_muted,
                works_in_play=True),
            Action("note", "Pin a Note",
                "Pause, and pin some words to this spot and view · Its key is in Preferences", play.begin_note,
                icon="note-plus-outline", enabled=has_game, works_in_play=True),
        ),
        *section("Play",
            Action("third_person", "Third Person", "Play from behind the pawn, and see its capsule",
                play.toggle_third_person, "F7", checked=lambda: play.is_third_person, works_in_play=True),
            Action("no_clip", "No-Clip", "Fly through everything, and touch nothing · The run is marked",
                play.toggle_no_clip, "F9", "ghost-outline", has_game, lambda: play.no_clip, works_in_play=True),
            Action("edit_here", "Leave and Edit Here",
                "Go back to the editor with this view · Selects what is aimed at", play.edit_here, "F10", "crosshairs",
                has_game, works_in_play=True),
        ),
    ]
    # fmt: on
