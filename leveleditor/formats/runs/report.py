"""Reports how a replay went: as JSON data, in words, and as a CSV table with a row for each tick."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from leveleditor.formats.runs.files import OpenedRun
from leveleditor.model.words import counted
from leveleditor.play.inputs import TICK
from leveleditor.play.runs.run import PHYSICS_REVISION, Replay

CSV_HEADER = b"run,tick,seconds,x,y,z,yaw,pitch,on_ground,lives,coins,note\r\n"

_OUTCOMES = {"finished": "finished in", "failed": "lost its last life after", "playing": "stopped unfinished after"}
_FORMULA_SIGNS = ("=", "+", "-", "@")
# A long run is converted in pieces, since Python's floats take far more memory than numpy's.
_ROWS_PER_CHUNK = 10_000


def report_of(opened: OpenedRun, replay: Replay, level_name: str, fingerprint: str) -> dict[str, Any]:
    run, parting, warnings = opened.run, replay.parting, list(opened.warnings)
    if run.is_of_another_level(level_name, fingerprint):
        warnings.append(f"{opened.path}: it was played on {_quoted(run.origin.level)}, not on {_quoted(level_name)}")
    if run.origin.physics not in (0, PHYSICS_REVISION) and (parting or not len(run.trail)):
        cause = f"with revision {run.origin.physics} of the physics, and this is {PHYSICS_REVISION}"
        warnings.append(f"{opened.path}: it was recorded {cause}, so it may replay differently")
    return {
        "file": str(opened.path),
        **msgspec.to_builtins(replay.run.result),
        "seconds": replay.run.seconds,
        "position": replay.feet[-1].tolist(),
        "recorded": msgspec.to_builtins(run.result),
        "level_differs": run.is_older_than(fingerprint),
        "parting": parting and msgspec.to_builtins(parting) | {"seconds": round(parting.tick * TICK, 2)},
        "no_clip": bool(run.no_clip),
        "own_start": run.start is not None,
        "damaged": bool(opened.warnings),
        "tester": run.origin.tester,
        "aids": list(run.origin.aids),
        "notes": msgspec.to_builtins(run.notes),
        "warnings": warnings,
    }


def differences(report: dict[str, Any]) -> dict[str, Any]:
    """Returns the recorded results that the replay contradicts. Coins added to the level since then do not count."""
    recorded = report["recorded"] or {}
    return {key: value for key, value in recorded.items() if key != "coin_total" and report[key] != value}


def passes(report: dict[str, Any], strict: bool, as_recorded: bool) -> bool:
    if strict and (report["parting"] or report["no_clip"] or report["damaged"]):
        return False
    if as_recorded and report["recorded"]:
        return not report["parting"] and not differences(report)
    return report["outcome"] == "finished"


def summary(report: dict[str, Any], has_passed: bool) -> str:
    lost, recorded, parting = report["lives_lost"], report["recorded"], report["parting"]
    parts = [
        f"{_OUTCOMES[report['outcome']]} {report['seconds']:.2f} s",
        f"{counted(lost, 'life', 'lives')} lost",
    ]
    if report["coin_total"]:
        parts.append(f"{report['coins']} of {report['coin_total']} coins")
    if "level" in report:
        parts.append(f"on {report['level']}")
    if report["tester"]:
        parts.append(f"by {_quoted(report['tester'])}")
    if report["no_clip"]:
        parts.append("with no-clip")
    if report["own_start"]:
        parts.append("not from the start")
    details = []
    if report["level_differs"]:
        details.append("it was recorded on another version of this level")
    if parting:
        places = f"at {_point(parting['replayed'])}; the trail is at {_point(parting['recorded'])}"
        details.append(f"it diverges from its trail after {parting['seconds']:.2f} s, {places}")
    if recorded and (recorded["outcome"], recorded["ticks"]) != (report["outcome"], report["ticks"]):
        details.append(f"as recorded, it {_OUTCOMES[recorded['outcome']]} {recorded['ticks'] * TICK:.2f} s")
    elif others := differences(report):
        details.append(f"as recorded, it had {_quoted(others)}")
    for note in report["notes"]:
        details.append(f"note at {note['tick'] * TICK:.2f} s, {_point(note['position'])}: {_quoted(note['text'])}")
    return "\n  ".join([f"{report['file']}: {', '.join(parts)}" + " [does not pass]" * (not has_passed), *details])


def _point(point: list[float]) -> str:
    return f"({', '.join(f'{round(value, 2) + 0.0:.2f}' for value in point)})"


def _quoted(text: object) -> str:
    """Escapes control characters, since a tester's text must not send commands to the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in json.dumps(text, ensure_ascii=False))


def csv_rows(name: str, replay: Replay) -> Iterator[bytes]:
    notes: dict[int, list[str]] = {}
    for note in replay.run.notes:
        notes.setdefault(min(note.tick, len(replay.feet) - 1), []).append(note.text)
    for begin in range(0, len(replay.feet), _ROWS_PER_CHUNK):
        rows = slice(begin, begin + _ROWS_PER_CHUNK)
        table = np.column_stack([replay.feet[rows], replay.yaw[rows], replay.pitch[rows]]).round(6) + 0.0
        text = io.StringIO()
        write = csv.writer(text).writerow
        for tick, numbers in enumerate(table.tolist(), begin):
            score, note_text = replay.score_at(tick), "\n".join(notes.get(tick, ()))
            state = int(replay.on_ground[tick]), score.lives, score.coins
            write([_csv_text(name), tick, f"{tick * TICK:.2f}", *numbers, *state, _csv_text(note_text)])
        yield text.getvalue().encode(errors="replace")


def _csv_text(text: str) -> str:
    """A spreadsheet would evaluate a cell that begins like a formula. After an apostrophe, it is only text."""
    return "'" + text if text.lstrip().startswith(_FORMULA_SIGNS) or text.startswith(("\t", "\r")) else text
