"""Writes the summary of a play-test as one HTML page, with no scripts and no requests."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape

import numpy as np

from leveleditor.formats.exports import svg
from leveleditor.formats.exports.writer import Job, Pin
from leveleditor.model.level import Level
from leveleditor.model.words import counted
from leveleditor.play.inputs import TICK
from leveleditor.play.runs.replay import fingerprint
from leveleditor.play.runs.summary import Summary, spot_lines

_DEATH_COLOR, _LEFT_COLOR, _NOTE_COLOR = "#d62429", "#b06a00", "#2563c9"
# More would hide the plan, and make the page large.
_MAX_TRAILS = 30
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Play-test summary</title>
<style>
body { max-width: 860px; margin: 32px auto; padding: 0 16px; font: 16px / 1.5 system-ui, sans-serif; color: #1c2028 }
.table { overflow-x: auto }
table { border-collapse: collapse; width: 100% }
th, td { padding: 6px 10px; border-bottom: 1px solid #d5d9df; text-align: right }
:is(th, td):first-child { text-align: left }
td + td { white-space: nowrap }
h2 { margin: 36px 0 4px }
h3 { margin: 16px 0 4px; font-size: 16px }
p, ul, ol { margin: 4px 0 }
body { overflow-wrap: break-word }
li { white-space: pre-line }
svg { width: 100%; height: auto }
@media (max-width: 600px) { table { font-size: 12px } th, td { padding: 6px 3px; font-weight: normal } }
.faint { color: #6b7280 }
</style>
<h1>Play-test summary</h1>
"""


def summary_page(summaries: Sequence[Summary], levels: Mapping[str, Level]) -> bytes:
    """Each summary gets a plan if `levels` has its name. A level that nobody played is only listed."""
    headings = "Level", "Tries", "Finished", "Median time", "Best time", "Lives lost", "Failed", "Gave up", "Notes"
    parts = [_HEAD, '<div class="table"><table>', _row("th", headings)]
    rows: dict[str, list[object]] = {name: [0, *"–" * (len(headings) - 2)] for name in levels}
    for each in summaries:
        times = [f"{seconds:.1f} s" if seconds else "–" for seconds in (each.median, min(each.seconds, default=0))]
        counts = each.lives_lost, each.failed, each.left, len(each.notes)
        rows[each.level] = [each.tries, len(each.seconds), *times, *counts]
    parts += [_row("td", [name or "Level", *cells]) for name, cells in rows.items()]
    parts.append("</table></div>")
    for each in summaries:
        parts += _section(each, levels.get(each.level))
    return "\n".join(parts).encode(errors="replace") + b"\n"


def _row(tag: str, cells: Sequence[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"


def _section(summary: Summary, level: Level | None) -> Iterator[str]:
    yield f"<h2>{escape(summary.level or 'Level')}</h2>"
    unnamed = sum(not run.origin.tester for run in summary.runs)
    others = f"; {counted(unnamed, 'try has', 'tries have')} no name" * bool(unnamed)
    played_by = f" Played by {', '.join(summary.testers)}{others}." if summary.testers else ""
    yield f"<p>{escape(summary.headline + '.' + played_by)}</p>"
    current = fingerprint(level) if level else ""
    if older := sum(run.origin.fingerprint not in ("", current) for run in summary.runs if current):
        words = f"{counted(older, 'try', 'tries')} played an older version of this level than the plan shows."
        yield f"<p><b>{words}</b></p>"
    if lines := spot_lines(summary):
        yield f"<h3>Where it went wrong</h3><ul>{''.join(f'<li>{escape(text)}</li>' for text, _ in lines)}</ul>"
    if summary.notes:
        yield "<h3>Notes</h3><ol>"
        for tester, note in summary.notes:
            who = escape(f"{tester or 'A tester'}, after {note.tick * TICK:.0f} s")
            yield f'<li>{escape(note.text)} <span class="faint">({who})</span></li>'
        yield "</ol>"
    if level:
        pins = [Pin(spot.position, _DEATH_COLOR, f"{spot.times} lost") for spot in summary.deaths]
        pins += [Pin(spot.position, _LEFT_COLOR, f"{spot.times} gave up") for spot in summary.gave_up]
        pins += [Pin(note.position, _NOTE_COLOR, f"note {number}") for number, (_, note) in enumerate(summary.notes, 1)]
        trails = [
            part
            for run in summary.runs[:_MAX_TRAILS]
            for part in np.split(run.trail.feet, np.flatnonzero(~run.trail.walked) + 1)
        ]
        yield svg.write(Job(level, pins=pins, trails=trails)).decode()
        which = f"the first {_MAX_TRAILS} tries" if summary.tries > _MAX_TRAILS else "the tries"
        yield f'<p class="faint">The purple lines are {which}. One that was saved unfinished counts as given up.</p>'
