"""Runs as marks for the views."""

import textwrap
from collections.abc import Callable, Sequence

from leveleditor.editing.marks import BAD, SELECTION, Dots, Label, Lines, Mark
from leveleditor.editing.overlays import Pins
from leveleditor.geometry.arrays import UP, stacked, vector
from leveleditor.play.inputs import TICK
from leveleditor.play.runs.film import Film
from leveleditor.play.runs.run import Death, Note, Trail
from leveleditor.ui.play.hud import clock_text
from leveleditor.ui.review.entries import Entry, segments_of

NOTE_COLOR = "#ffffff"
ASTRAY_COLOR = SELECTION
_OLDER_ALPHA = "a0"
# More trails than this are a tangle, and slow every frame; the heat map is the way to see so many.
_MOST_SEGMENTS = 16_000
_MOST_LABELLED = 3
# Wide lines take the plan several times as long to paint.
_MOST_BOLD_SEGMENTS = 3000
# Over the floor, so that a trail does not sink into the edge of a step.
_LIFT = UP * 0.06
_NOTE_COLUMNS, _NOTE_LINES = 48, 6


def time_text(tick: float) -> str:
    return clock_text(round(tick * TICK, 2))


def short_text(text: str) -> str:
    """A note in a few short lines."""
    return textwrap.fill(
        text[: 2 * _NOTE_COLUMNS * _NOTE_LINES], _NOTE_COLUMNS, max_lines=_NOTE_LINES, placeholder=" …"
    )


def drawable(entries: Sequence[Entry]) -> Sequence[Entry]:
    """The first of these, for as many as there is room; always one."""
    total = 0
    for count, entry in enumerate(entries):
        total += len(entry.segments)
        if count and total > _MOST_SEGMENTS:
            return entries[:count]
    return entries


def trail_marks(entries: Sequence[Entry]) -> list[Mark]:
    width = 2.5 if len(entries) == 1 or sum(len(entry.segments) for entry in entries) <= _MOST_BOLD_SEGMENTS else 1
    marks: list[Mark] = [
        Lines(entry.segments + _LIFT, entry.color + _OLDER_ALPHA * entry.is_older, width, entry.is_older)
        for entry in entries
    ]
    ended = [entry for entry in entries if len(entry.run.trail)]
    marks += [Dots(entry.run.trail.feet[-1:] + _LIFT, entry.color) for entry in ended]
    if len(entries) <= _MOST_LABELLED:
        marks += [Label(entry.run.trail.feet[-1], entry.marks[0].capitalize()) for entry in ended if entry.is_older]
    return marks


def pin_marks(
    entries: Sequence[Entry], go_to_note: Callable[[Entry, Note], object], go_to_death: Callable[[Entry, Death], object]
) -> list[Mark]:
    deaths = [(entry, death) for entry in entries for death in entry.run.deaths]
    notes = [(entry, note) for entry in entries for note in entry.run.notes]
    pins = (
        Pins(
            stacked([death.position for _, death in deaths], 3) + _LIFT,
            BAD,
            14,
            "cross",
            [f"{entry.name}, {time_text(death.tick)}\n{death_text(death)}" for entry, death in deaths],
            lambda row: go_to_death(*deaths[row]),
        ),
        Pins(
            stacked([note.position for _, note in notes], 3) + _LIFT,
            NOTE_COLOR,
            18,
            "text",
            [f"{entry.name}, {time_text(note.tick)}\n{short_text(note.text)}" for entry, note in notes],
            lambda row: go_to_note(*notes[row]),
        ),
    )
    return [each for each in pins if len(each.points)]


def death_text(death: Death) -> str:
    return "Fell from here" if death.fell else "Lost a life"


def parting_marks(film: Film) -> list[Mark]:
    """Where the inputs leave the trail, and where they go from there."""
    if film.parting is None:
        return []
    again = film.replay.run.trail
    since = again.ticks >= film.true_until
    place = vector(film.parting.recorded) + _LIFT
    return [
        Lines(segments_of(Trail(again.ticks[since], again.feet[since], again.respawns)) + _LIFT, ASTRAY_COLOR, 2.5),
        Dots(again.feet[-1:] + _LIFT, ASTRAY_COLOR),
        Dots(place[None], ASTRAY_COLOR, 14),
        Label(place, f"The replay parts from the trail at {time_text(film.parting.tick)}"),
    ]


def parting_text(entry: Entry, film: Film) -> str:
    if film.parting is None:
        return f"{entry.played_on} Its inputs still follow its trail." if entry.is_older else ""
    outcome = film.replay.run.result.outcome if film.replay.run.result else "playing"
    ending = {"finished": "still finish", "failed": "lose every life", "playing": "do not finish"}[outcome]
    time = time_text(film.parting.tick)
    return f"{entry.played_on} Replayed now, its inputs part from its trail at {time}, and {ending}.".lstrip()
