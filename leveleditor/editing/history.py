"""Undo history. A step holds the values that the document does not: doing and undoing are the same swap."""

from collections.abc import Hashable
from dataclasses import dataclass

from leveleditor.model.level import Settings
from leveleditor.model.shapes import LevelObject


@dataclass(eq=False)
class Step:
    label: str
    objects: dict[str, LevelObject | None]
    settings: Settings | None
    selection_before: frozenset[str]
    selection_after: frozenset[str]
    # Edits in a row with one gesture, such as a held key or a scrubbed number, make one step.
    gesture: Hashable | None = None
    # The fields that its last swap changed, if that is known: the next changes the same.
    fields: frozenset[str] | None = None


# Stands for a saved state that no undo or redo leads to.
_UNREACHABLE = Step("", {}, None, frozenset(), frozenset())


class History:
    """`steps[:position]` are done, and the rest undone. The list is replaced, never changed: a rollback keeps it."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.position = 0
        self._saved: Step | None = None
        # The step last recorded, and the undone ones that it took the place of.
        self._displaced: tuple[Step, list[Step]] = _UNREACHABLE, []
        # The file that held the saved state is gone or broken.
        self.lost_file = False

    @property
    def last_done(self) -> Step | None:
        return self.steps[self.position - 1] if self.position else None

    @property
    def next_undone(self) -> Step | None:
        return self.steps[self.position] if self.position < len(self.steps) else None

    @property
    def has_edits(self) -> bool:
        return self.last_done is not self._saved

    @property
    def is_saved(self) -> bool:
        return not self.has_edits and not self.lost_file

    def mark_saved(self) -> None:
        self._saved, self.lost_file = self.last_done, False

    def mark_unsaved(self) -> None:
        self._saved = _UNREACHABLE

    def record(self, step: Step) -> Step:
        """Adds a step that has just been done, and returns the one that now holds it."""
        last = self.last_done
        continues = step.gesture is not None and self.next_undone is None and self.has_edits
        if last is not None and continues and last.gesture == step.gesture:
            last.objects, last.fields = step.objects | last.objects, None
            last.settings = last.settings or step.settings
            last.selection_after = step.selection_after
            return last
        self._displaced = step, self.steps[self.position :]
        self.steps = [*self.steps[: self.position], step]
        self.position += 1
        return step

    def drop_last(self) -> None:
        """Forgets a gesture that came to nothing, and brings back the undone steps that it displaced."""
        by, displaced = self._displaced
        self.steps = self.steps[: self.position - 1] + (displaced if by is self.last_done else [])
        self.position -= 1
