"""Keeps the edits since the last proof, to tell those that broke it from those that were made meanwhile."""

from collections.abc import Mapping
from copy import copy
from pathlib import Path

from leveleditor.analysis.findings import Solution
from leveleditor.analysis.route.proof import Proof
from leveleditor.model.level import Level, Settings
from leveleditor.model.shapes import LevelObject

# Each edit costs one play of the proof. Any before the last so many are tried together.
_MAX_TRIED = 12


class EditsSinceProof:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._before: dict[str, LevelObject | None] = {}
        self._edits: list[set[str]] = []

    def note(self, before: Mapping[str, LevelObject | None]) -> None:
        """Takes the objects that one edit is about to change, with None for those that it adds."""
        if before and before.keys() not in self._edits:
            self._edits.append(set(before))
            self._before = {**before, **self._before}

    def harmless(self, proof: Proof, objects: Mapping[str, LevelObject], folder: Path) -> frozenset[str]:
        """Returns edited objects that can all stay as they are now, if the others are put back."""
        edits = [set[str]().union(*self._edits[:-_MAX_TRIED]), *self._edits[-_MAX_TRIED:]]
        kept = frozenset[str]()
        for edit in filter(None, edits) if len(self._edits) > 1 else ():
            tried = {**objects, **{key: item for key, item in self._before.items() if key not in kept | edit}}
            level = Level.of(self._settings, tuple(filter(None, tried.values())), folder)
            if isinstance(copy(proof).play(level), Solution):
                kept |= edit
        return kept
