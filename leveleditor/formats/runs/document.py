"""The run file's JSON, and its way to and from a `Run`."""

import math
from operator import attrgetter
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from leveleditor.core.records import Records
from leveleditor.geometry.arrays import stacked
from leveleditor.play.inputs import HELD
from leveleditor.play.runs.run import Count, Death, Note, Number, Origin, Place, Result, Run, Trail

FORMAT_NAME = "leveleditor-run"
VERSION = 1

_Flag = bool | Literal[0, 1]


class Input(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    # A float, since many programs write 100 as 100.0.
    ticks: Annotated[float, msgspec.Meta(ge=0, le=1e15, multiple_of=1)]
    move: tuple[Number, Number] = (0.0, 0.0)
    yaw: Number = math.nan
    pitch: Number = math.nan
    jump: _Flag = False
    run: _Flag = False


class Document(msgspec.Struct, kw_only=True):
    """In the order written: a file that is cut off keeps its beginning, so the longest lists come last."""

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
    # As `row_of` does, so that a run and `simulate` agree to the bit.
    held["right"], held["forward"] = moves.T / np.maximum(np.maximum(*np.abs(moves.T)), 1.0)
    pitches = np.concatenate([[0.0], held["pitch"]])
    held["pitch"] = pitches[np.maximum.accumulate(np.arange(len(pitches)) * ~np.isnan(pitches))[1:]]
    return held


def header_of(run: Run) -> dict[str, Any]:
    known = {"origin": run.origin != Origin() and run.origin, "start": run.start}
    return {"format": FORMAT_NAME, "version": VERSION} | {key: value for key, value in known.items() if value}


def body_of(run: Run) -> dict[str, Any]:
    ticks, feet = run.trail.ticks.tolist(), run.trail.feet.tolist()
    parts = {
        "result": run.result,
        "no_clip": run.no_clip,
        "notes": run.notes,
        "deaths": run.deaths,
        "respawns": run.trail.respawns,
        "trail": [(tick, *map(_plain, point)) for tick, point in zip(ticks, feet, strict=True)],
    }
    return {key: value for key, value in parts.items() if value} | {"inputs": input_dicts(run.inputs)}


def input_dicts(inputs: Records) -> list[dict[str, Any]]:
    """As `simulate` takes them, with the defaults left out."""
    dicts, last_pitch = [], None
    for ticks, right, forward, yaw, pitch, jump, run in inputs.tolist():
        held: dict[str, Any] = {"ticks": ticks}
        if right or forward:
            held["move"] = [_plain(right), _plain(forward)]
        if not math.isnan(yaw):
            held["yaw"] = _plain(yaw)
        if pitch != last_pitch:
            held["pitch"] = last_pitch = _plain(pitch)
        dicts.append(held | {name: True for name, is_held in (("jump", jump), ("run", run)) if is_held})
    return dicts


def _plain(number: float) -> float:
    return int(number) if number.is_integer() and abs(number) < 1e15 else number
