"""How a replay went, as JSON data and in words."""

import json
from typing import Any

import msgspec

from leveleditor.formats.runs.files import OpenedRun
from leveleditor.model.words import counted
from leveleditor.play.inputs import TICK
from leveleditor.play.runs.run import PHYSICS_REVISION, Replay

_ENDINGS = {"finished": "finished in", "failed": "lost its last life after", "playing": "stopped unfinished after"}


def report_of(opened: OpenedRun, replay: Replay, level_name: str, fingerprint: str) -> dict[str, Any]:
    run, parting, warnings = opened.run, replay.parting, list(opened.warnings)
    if run.is_of_another_level(level_name, fingerprint):
        warnings.append(f"{opened.path}: it was played on {_quoted(run.origin.level)}, not on {_quoted(level_name)}")
    if run.origin.physics not in (0, PHYSICS_REVISION) and (parting or not len(run.trail)):
        cause = f"with revision {run.origin.physics} of the physics, and this is {PHYSICS_REVISION}"
        warnings.append(f"{opened.path}: it was recorded {cause}, so it may go otherwise")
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
        "notes": msgspec.to_builtins(run.notes),
        "warnings": warnings,
    }


def differences(report: dict[str, Any]) -> dict[str, Any]:
    """What the run's file says otherwise than its replay. Coins that were added elsewhere are no matter."""
    recorded = report["recorded"] or {}
    return {key: value for key, value in recorded.items() if key != "coin_total" and report[key] != value}


def summary(report: dict[str, Any]) -> str:
    lost, recorded, parting = report["lives_lost"], report["recorded"], report["parting"]
    parts = [
        f"{_ENDINGS[report['outcome']]} {report['seconds']:.2f} s",
        f"{counted(lost, 'life', 'lives')} lost",
    ]
    parts += [f"{report['coins']} of {report['coin_total']} coins"] * bool(report["coin_total"])
    parts += ["with no-clip"] * report["no_clip"] + ["not from the start"] * report["own_start"]
    details = ["it was played on a level that differs from this one"] * report["level_differs"]
    if parting:
        places = f"at {_point(parting['replayed'])} and not {_point(parting['recorded'])}"
        details.append(f"it parts from its trail after {parting['seconds']:.2f} s, {places}")
    if recorded and (recorded["outcome"], recorded["ticks"]) != (report["outcome"], report["ticks"]):
        details.append(f"as recorded, it {_ENDINGS[recorded['outcome']]} {recorded['ticks'] * TICK:.2f} s")
    elif others := differences(report):
        details.append(f"as recorded, it had {_quoted(others)}")
    for note in report["notes"]:
        details.append(f"note at {note['tick'] * TICK:.2f} s, {_point(note['position'])}: {_quoted(note['text'])}")
    return "\n  ".join([f"{report['file']}: {', '.join(parts)}", *details])


def _point(point: list[float]) -> str:
    return f"({', '.join(f'{round(value, 2) + 0.0:.2f}' for value in point)})"


def _quoted(text: object) -> str:
    """A stranger's words must not steer the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in json.dumps(text, ensure_ascii=False))
