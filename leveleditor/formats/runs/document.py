"""The run file's JSON, and its conversion to and from a `Run`."""

import math
from operator import attrgetter
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
import numpy as np

from leveleditor.core.records import Records
from leveleditor.geometry.arrays import stacked
from leveleditor.play.inputs import HELD
from leveleditor.play.runs.run import Count, Death, Note, Number, Origin, Place, Result, Run, Trail

FORMAT_NAME = "leveleditor-run"
# A bundle is one file of several runs.
BUNDLE_FORMAT_NAME = "leveleditor-runs"
VERSION = 1

_Flag = bool | Literal[0, 1]


class Input(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    # This is a float, since many programs write 100 as 100.0.
    ticks: Annotated[float, msgspec.Meta(ge=0, le=1e15, multiple_of=1)]
    move: tuple[Number, Number] = (0.0, 0.0)
    yaw: Number = math.nan
    pitch: Number = math.nan
    jump: _Flag = False
    run: _Flag = False


class Document(msgspec.Struct, kw_only=True):
    """The fields are in the order written. A file that is cut off keeps its start, so the longest lists come last."""

    format: Any = None
    version: Any = None
    unclosed: bool = False
    origin: Origin = msgspec.field(default_factory=Origin)
    start: Place | None = None
    result: Result | None = None
    no_clip: list[Count] = []
    notes: list[Note] = []
    deaths: list[Death] = []
    respawns: list[Count] = []
    trail: list[tuple[Count, Number, Number, Number]] = []
    inputs: list[Input] | None = None


# A journal adds to these fields line by line. This maps each to the type of its items.
LIST_FIELDS = {
    field.name: get_args(field.type)[0] for field in msgspec.structs.fields(Document) if get_origin(field.type) is list
} | {"inputs": Input}


def joined(lines: list[Document]) -> Document:
    """Joins the lines of a journal: each adds to the lists, and replaces the other fields that it gives."""
    whole, empty = Document(), Document()
    for line in lines:
        for name, value in msgspec.structs.asdict(line).items():
            if name in LIST_FIELDS and getattr(whole, name):
                getattr(whole, name).extend(value or ())
            elif value != getattr(empty, name):
                setattr(whole, name, value)
    return whole


def run_of(document: Document) -> Run:
    points = stacked(document.trail, 4)
    # A point out of order is damage, and would turn time back.
    points = points[np.diff(np.maximum.accumulate(points[:, 0]), prepend=-1) > 0]
    trail = Trail(points[:, 0].astype(np.int64), points[:, 1:].copy(), tuple(document.respawns))
    return Run(
        _held(document.inputs or []),
        trail,
        tuple(document.deaths),
        tuple(document.notes),
        document.result,
        document.origin,
        document.start,
        tuple(sorted(document.no_clip)),
    )


def _held(inputs: list[Input]) -> Records:
    held = np.zeros(len(inputs), HELD)
    for name in ("ticks", "yaw", "pitch", "jump", "run"):
        held[name] = np.fromiter(map(attrgetter(name), inputs), HELD[name], len(inputs))
    moves = stacked([each.move for each in inputs], 2)
    # This clamps as `row_of` does, so that a run and `simulate` agree to the bit.
    held["right"], held["forward"] = moves.T / np.maximum(np.maximum(*np.abs(moves.T)), 1.0)
    # An input with no pitch keeps the last one that was given.
    pitches = np.concatenate([[0.0], held["pitch"]])
    held["pitch"] = pitches[np.maximum.accumulate(np.arange(len(pitches)) * ~np.isnan(pitches))[1:]]
    return held


def header_of(run: Run) -> dict[str, Any]:
    header: dict[str, Any] = {"format": FORMAT_NAME, "version": VERSION}
    if run.origin != Origin():
        header["origin"] = run.origin
    if run.start:
        header["start"] = run.start
    return header


def body_of(run: Run) -> dict[str, Any]:
    ticks, feet = run.trail.ticks.tolist(), run.trail.feet.tolist()
    parts = {
        "result": run.result,
        "no_clip": run.no_clip,
        "notes": run.notes,
        "deaths": run.deaths,
        "respawns": run.trail.respawns,
        "trail": [(tick, *map(int_if_whole, point)) for tick, point in zip(ticks, feet, strict=True)],
    }
    return {key: value for key, value in parts.items() if value} | {"inputs": input_dicts(run.inputs)}


def input_dicts(inputs: Records) -> list[dict[str, Any]]:
    """Returns the inputs as `simulate` takes them, with the defaults left out."""
    dicts, last_pitch = [], None
    for ticks, right, forward, yaw, pitch, jump, run in inputs.tolist():
        held: dict[str, Any] = {"ticks": ticks}
        if right or forward:
            held["move"] = [int_if_whole(right), int_if_whole(forward)]
        if not math.isnan(yaw):
            held["yaw"] = int_if_whole(yaw)
        if pitch != last_pitch:
            held["pitch"] = last_pitch = int_if_whole(pitch)
        dicts.append(held | {name: True for name, is_held in (("jump", jump), ("run", run)) if is_held})
    return dicts


def int_if_whole(number: float) -> float:
    """Turns 8.0 into 8. Past 1e15, a float no longer holds every whole number."""
    return int(number) if number.is_integer() and abs(number) < 1e15 else number
