"""Replays as one CSV table, with a row for each tick."""

import csv
import io
from collections.abc import Iterator

import numpy as np

from leveleditor.play.inputs import TICK
from leveleditor.play.runs.run import Replay

HEADING = b"run,tick,seconds,x,y,z,yaw,pitch,on_ground,lives,coins,note\r\n"
_FORMULA_SIGNS = ("=", "+", "-", "@")
_ROWS_AT_ONCE = 10_000


def trace_rows(name: str, replay: Replay) -> Iterator[bytes]:
    notes: dict[int, list[str]] = {}
    for note in replay.run.notes:
        notes.setdefault(min(note.tick, len(replay.feet) - 1), []).append(note.text)
    for begin in range(0, len(replay.feet), _ROWS_AT_ONCE):
        rows = slice(begin, begin + _ROWS_AT_ONCE)
        table = np.column_stack([replay.feet[rows], replay.yaw[rows], replay.pitch[rows]]).round(6) + 0.0
        text = io.StringIO()
        write = csv.writer(text).writerow
        for tick, numbers in enumerate(table.tolist(), begin):
            score, words = replay.score_at(tick), "\n".join(notes.get(tick, ()))
            state = int(replay.on_ground[tick]), score.lives, score.coins
            write([_as_text(name), tick, f"{tick * TICK:.2f}", *numbers, *state, _as_text(words)])
        yield text.getvalue().encode(errors="replace")


def _as_text(words: str) -> str:
    """A spreadsheet would run a cell that begins as a formula does; after an apostrophe it is only text."""
    return "'" + words if words.lstrip().startswith(_FORMULA_SIGNS) or words.startswith(("\t", "\r")) else words
