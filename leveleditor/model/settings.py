"""The parts of a level that are not objects."""

from typing import Annotated

from leveleditor.model import values
from leveleditor.model.errors import LevelError
from leveleditor.model.fields import SHARE, Limits, Record, about, count, fields_of

# In metres. With no `kill_height`, it lies this far under the lowest object.
KILL_DEPTH = 20.0

_BODY_LENGTH = Limits(0, 1000, "m", 0.01)
_SPEED = Limits(0, 1000, "m/s", 0.1)


class Pawn(Record, frozen=True, kw_only=True):
    """The player's body, an upright capsule, and how it moves."""

    radius: Annotated[float, about("Of the pawn's capsule, in metres.", Limits(0.01, 100, "m", 0.01))] = 0.3
    height: Annotated[float, about("Of the pawn's capsule, in metres.", Limits(0.02, 1000, "m", 0.01))] = 1.8
    eye_height: Annotated[float, about("Above the feet, in metres.", _BODY_LENGTH)] = 1.65
    walk_speed: Annotated[float, about("Metres a second.", _SPEED)] = 4.0
    run_speed: Annotated[float, about("Metres a second, with Shift held.", _SPEED)] = 7.0
    jump_height: Annotated[float, about("How far a jump lifts the feet, in metres.", _BODY_LENGTH)] = 1.1
    gravity: Annotated[float, about("Metres a second, each second.", Limits(0.01, 1000, "m/s²", 0.1))] = 20.0
    step_height: Annotated[float, about("The highest step that needs no jump, in metres.", _BODY_LENGTH)] = 0.35
    max_slope: Annotated[float, about("The steepest slope that can be walked, in degrees.", Limits(0, 89, "°", 1))] = (
        45.0
    )

    def _check_together(self) -> None:
        if self.height < 2 * self.radius:
            raise LevelError(f"height must be at least twice the radius ({self.radius:g}), not {self.height:g}")


PAWN_LIMITS = {name: field.limits[:2] for name, field in fields_of(Pawn).items() if field.limits}


class Rules(Record, frozen=True, kw_only=True):
    """What a run may cost."""

    lives: Annotated[int, about("At 0 the run has failed.", count(1, 1_000_000))] = 3
    grace: Annotated[float, about("Seconds without harm after a lost life.", Limits(0, unit="s", step=0.1))] = 1.0
    kill_height: Annotated[
        float | None,
        about(
            f"Below this Y a life is lost. By default it is {KILL_DEPTH:g} m under the lowest object.",
            Limits(step=1),
            unset="automatic",
        ),
    ] = None


class Environment(Record, frozen=True, kw_only=True):
    """The sky, the fog and the light."""

    sky: Annotated[str, about("The colour overhead.", check=values.color)] = "#4a78b5"
    horizon: Annotated[str, about("The colour at the horizon, and of the fog.", check=values.color)] = "#c3d2e2"
    fog: Annotated[float, about("How far one sees, in metres; 0 for no fog.", Limits(0, step=1))] = 150.0
    # fmt: off
    sun: Annotated[str, about("The colour of sunlight; black for none.", check=values.color, since=2)] = "#fff4e0"
    sun_yaw: Annotated[float, about(
        "The heading in which the sun stands. 0 is towards -Z, and 90 towards -X.", Limits(-180, 180, "°", 5), since=2,
    )] = 150.0
    sun_height: Annotated[float, about("Degrees above the horizon.", Limits(5, 90, "°", 1), since=2)] = 55.0
    ambient: Annotated[str, about("The light in the shade, under open sky.", check=values.color, since=2)] = "#c9cdd6"
    indoors: Annotated[float, about("The share of the ambient light that covered places get.", SHARE, since=2)] = 0.85
    # fmt: on


ENVIRONMENT_PRESETS = {
    "default": Environment(),
    "noon": Environment(sky="#3d86dc", horizon="#d3e8f5", sun="#fffaf0", sun_height=68, ambient="#b9c3d4", indoors=0.6),
    "dusk": Environment(
        sky="#3b3a7c", horizon="#ffa46b", fog=120, sun="#ffb066", sun_yaw=120, sun_height=18, ambient="#9a90b4",
        indoors=0.6,
    ),
    "night": Environment(
        sky="#050a1e", horizon="#1c2c52", fog=80, sun="#5f74b0", sun_yaw=-140, sun_height=45, ambient="#4c5880",
        indoors=0.6,
    ),
    "cellar": Environment(sky="#060505", horizon="#0e0b09", fog=40, sun="#000000", ambient="#4d453f", indoors=1),
}  # fmt: skip


class Layer(Record, frozen=True, kw_only=True):
    """A layer's settings. The layer with no name holds the objects that name none."""

    name: Annotated[str, about("What its objects give as their layer.")]
    hidden: Annotated[bool, about("Not shown in the editor.")] = False
    locked: Annotated[bool, about("Cannot be selected in the editor.")] = False
    exported: Annotated[bool, about("False leaves the layer's objects out of exports.")] = True

    @property
    def title(self) -> str:
        return self.name or "Default"
