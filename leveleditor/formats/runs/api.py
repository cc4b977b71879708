"""Reads and writes run files for scripts."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from leveleditor.formats.disk import regular_file_size
from leveleditor.formats.runs.bundles import Unreadable, open_runs
from leveleditor.formats.runs.document import input_dicts
from leveleditor.formats.runs.files import is_run_file, write_run
from leveleditor.model.errors import LevelError, LevelWarning
from leveleditor.model.level import Level
from leveleditor.play.inputs import Outcome
from leveleditor.play.runs.run import Death, Note


@dataclass(frozen=True)
class RecordedRun:
    """`outcome` is None if the file does not say."""

    inputs: list[dict[str, Any]] = field(repr=False)
    level_name: str
    tester: str
    outcome: Outcome | None
    seconds: float
    notes: tuple[Note, ...]
    deaths: tuple[Death, ...]


def load_runs(path: str | PathLike[str]) -> list[RecordedRun]:
    """Returns the run of a run file, or those of a tester's bundle or a zip. Damage gives a `LevelWarning`."""
    found, runs = open_runs(Path(path)), []
    if all(isinstance(each, Unreadable) for each in found):
        raise LevelError("\n".join(each.message for each in found if isinstance(each, Unreadable)))
    for each in found:
        messages = [each.message] if isinstance(each, Unreadable) else list(each.warnings)
        if not isinstance(each, Unreadable):
            run, origin = each.run, each.run.origin
            result = run.result.outcome if run.result else None, run.seconds, tuple(run.notes), tuple(run.deaths)
            runs.append(RecordedRun(input_dicts(run.inputs), origin.level, origin.tester, *result))
            if run.start or run.no_clip:
                messages.append(f"{each.path}: it used no-clip or another start, so simulate will not repeat it")
        for message in messages:
            warnings.warn(message, LevelWarning, stacklevel=2)
    return runs


def save_run(level: Level, inputs: Iterable[Mapping[str, Any]], path: str | PathLike[str]) -> None:
    """Plays the inputs, and writes them with their trail and their result. It replaces only another run file."""
    from leveleditor.play.runs.replay import record  # Reading runs does not load the core.

    if not isinstance(level, Level):
        raise LevelError(f"save_run takes a Level first, such as load() gives, not {type(level).__name__}")
    if not isinstance(inputs, Iterable):
        raise LevelError("save_run takes a list of inputs after the level, such as solve(level).inputs")
    if regular_file_size(file := Path(path)) and not is_run_file(file):
        raise LevelError(f"{file}: this is not a run file, and writing would replace it; choose another name")
    write_run(record(level, inputs), file)
