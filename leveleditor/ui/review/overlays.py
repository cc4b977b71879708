"""Shows runs in the views: their trails, their pins and the heat map."""

import textwrap
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from leveleditor.editing.marks import BAD, SELECTION, Dots, Label, Lines, Mark
from leveleditor.editing.overlays import Pins
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import UP, stacked, vector
from leveleditor.play.inputs import TICK
from leveleditor.play.runs.dwell import heat_of
from leveleditor.play.runs.film import Film
from leveleditor.play.runs.run import Death, Note, Trail
from leveleditor.ui.play.hud import clock_text
from leveleditor.ui.review.entries import RunEntry, segments_of
from leveleditor.ui.views.area import ViewArea

NOTE_COLOR = "#ffffff"
DIVERGED_COLOR = SELECTION
_OLDER_ALPHA = "a0"
# More line segments than this are a tangle, and slow every frame; the heat map is the way to see so many.
_MAX_SEGMENTS = 16_000
_MAX_LABELLED = 3
# Wide lines take the plan several times as long to paint.
_MAX_BOLD_SEGMENTS = 3000
# A trail is drawn this many metres up, so that it does not sink into the edge of a step.
_LIFT = UP * 0.06
_NOTE_COLUMNS, _NOTE_LINES = 48, 6
if TYPE_CHECKING:
    from leveleditor.ui.review.heat_map import HeatMap

# The heat map reaches this many metres beyond the level, so that a run that fell far off does not coarsen it.
_AROUND_LEVEL = 30


def time_text(tick: float) -> str:
    return clock_text(round(tick * TICK, 2))


def short_text(text: str) -> str:
    """Wraps a note into a few short lines."""
    return textwrap.fill(
        text[: 2 * _NOTE_COLUMNS * _NOTE_LINES], _NOTE_COLUMNS, max_lines=_NOTE_LINES, placeholder=" …"
    )


def drawable(entries: Sequence[RunEntry]) -> Sequence[RunEntry]:
    """Returns as many of the first entries as can be drawn quickly, and at least one."""
    total = 0
    for count, entry in enumerate(entries):
        total += len(entry.segments)
        if count and total > _MAX_SEGMENTS:
            return entries[:count]
    return entries


def trail_marks(entries: Sequence[RunEntry]) -> list[Mark]:
    width = 2.5 if len(entries) == 1 or sum(len(entry.segments) for entry in entries) <= _MAX_BOLD_SEGMENTS else 1
    marks: list[Mark] = [
        Lines(entry.segments + _LIFT, entry.color + (_OLDER_ALPHA if entry.is_older else ""), width, entry.is_older)
        for entry in entries
    ]
    ended = [entry for entry in entries if len(entry.run.trail)]
    marks += [Dots(entry.run.trail.feet[-1:] + _LIFT, entry.color) for entry in ended]
    if len(entries) <= _MAX_LABELLED:
        marks += [Label(entry.run.trail.feet[-1], entry.marks[0].capitalize()) for entry in ended if entry.is_older]
    return marks


def pin_marks(
    entries: Sequence[RunEntry],
    go_to_note: Callable[[RunEntry, Note], object],
    go_to_death: Callable[[RunEntry, Death], object],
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
    """Marks where a replay of the inputs diverges from the recorded trail, and where it goes from there."""
    if film.parting is None:
        return []
    again = film.replay.run.trail
    since = again.ticks >= film.true_until
    place = vector(film.parting.recorded) + _LIFT
    return [
        Lines(segments_of(Trail(again.ticks[since], again.feet[since], again.respawns)) + _LIFT, DIVERGED_COLOR, 2.5),
        Dots(again.feet[-1:] + _LIFT, DIVERGED_COLOR),
        Dots(place[None], DIVERGED_COLOR, 14),
        Label(place, f"The replay diverges from the trail at {time_text(film.parting.tick)}"),
    ]


def parting_text(entry: RunEntry, film: Film) -> str:
    if film.parting is None:
        return f"{entry.played_on} Its inputs still follow its trail." if entry.is_older else ""
    outcome = film.replay.run.result.outcome if film.replay.run.result else "playing"
    ending = {"finished": "still finish", "failed": "lose every life", "playing": "do not finish"}[outcome]
    time = time_text(film.parting.tick)
    return f"{entry.played_on} Replayed now, its inputs diverge from its trail at {time}, and {ending}.".lstrip()


class RunOverlays:
    """Rebuilds the trails, the pins and the heat map only when their inputs have changed."""

    def __init__(
        self,
        workspace: Workspace,
        views: ViewArea,
        go_to_note: Callable[[RunEntry, Note], object],
        go_to_death: Callable[[RunEntry, Death], object],
    ) -> None:
        self.heat_map: HeatMap | None = None
        self._workspace, self._views, self._go_to = workspace, views, (go_to_note, go_to_death)
        self._made_of: dict[str, object] = {}

    def trails(self, entries: list[RunEntry], in_plan: bool) -> None:
        overlays, drawn = self._workspace.overlays, drawable(entries)
        if self._is_new("trails", [(entry.run, entry.is_older, in_plan) for entry in drawn]):
            overlays.show("trails", trail_marks(drawn), through_walls=True, in_plan=in_plan)
        if self._is_new("pins", [entry.run for entry in entries]):
            overlays.show("pins", pin_marks(entries, *self._go_to), through_walls=True, order=20)

    def parting(self, film: Film | None) -> None:
        if self._is_new("parting", film):
            self._workspace.overlays.show("parting", parting_marks(film) if film else [], through_walls=True, order=15)

    def heat(self, entries: list[RunEntry] | None) -> None:
        """None hides the heat map."""
        plan, span = self._views.plan, self._workspace.storeys.span
        dwells = None if entries is None else [entry.dwell for entry in entries]
        if plan is None or not self._is_new("heat", dwells and (dwells, span)):
            return
        if dwells is not None:
            from leveleditor.ui.review.heat_map import HeatMap

            self.heat_map, extent = self.heat_map or HeatMap(plan), self._workspace.document.index.extent()
            heat = extent and heat_of(dwells, span, (extent[0] - _AROUND_LEVEL, extent[1] + _AROUND_LEVEL))
            self.heat_map.show(heat, len(dwells))
        elif self.heat_map:
            self.heat_map.hide()

    def _is_new(self, part: str, made_of: object) -> bool:
        before, self._made_of[part] = self._made_of.get(part), made_of
        return before != made_of
