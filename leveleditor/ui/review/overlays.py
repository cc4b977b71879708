"""Keeps the trails, the pins and the heat map in the views in step with the runs that are chosen."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from leveleditor.editing.workspace import Workspace
from leveleditor.play.runs.dwell import heat_of
from leveleditor.play.runs.film import Film
from leveleditor.play.runs.run import Death, Note
from leveleditor.ui.review.entries import Entry
from leveleditor.ui.review.trails import drawable, parting_marks, pin_marks, trail_marks
from leveleditor.ui.views.area import ViewArea

if TYPE_CHECKING:
    from leveleditor.ui.review.heat_map import HeatMap

# Metres round the level in which time still counts: a run that fell or flew far off must not coarsen the map.
_AROUND_LEVEL = 30


class Showing:
    """Each part is made anew only when what it is made of has changed."""

    def __init__(
        self,
        workspace: Workspace,
        views: ViewArea,
        go_to_note: Callable[[Entry, Note], object],
        go_to_death: Callable[[Entry, Death], object],
    ) -> None:
        self.heat_map: HeatMap | None = None
        self._workspace, self._views, self._go_to = workspace, views, (go_to_note, go_to_death)
        self._made_of: dict[str, object] = {}

    def trails(self, entries: list[Entry], in_plan: bool) -> None:
        overlays, drawn = self._workspace.overlays, drawable(entries)
        if self._is_new("trails", [(entry.run, entry.is_older, in_plan) for entry in drawn]):
            overlays.show("trails", trail_marks(drawn), through_walls=True, in_plan=in_plan)
        if self._is_new("pins", [entry.run for entry in entries]):
            overlays.show("pins", pin_marks(entries, *self._go_to), through_walls=True, order=20)

    def parting(self, film: Film | None) -> None:
        if self._is_new("parting", film):
            self._workspace.overlays.show("parting", parting_marks(film) if film else [], through_walls=True, order=15)

    def heat(self, entries: list[Entry] | None) -> None:
        """None takes the map away."""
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
