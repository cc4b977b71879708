"""Tells which edits broke a level that was proved, and how to take them back."""

import math
from dataclasses import dataclass

from leveleditor.analysis.checks.problems import Fix, Problem
from leveleditor.analysis.findings import place
from leveleditor.analysis.worker.messages import Decided
from leveleditor.editing.document import Document
from leveleditor.editing.history import Step
from leveleditor.model.level import Settings
from leveleditor.model.shapes import LevelObject
from leveleditor.model.words import counted


class BlamedProblem(Problem, frozen=True):
    """Its `fix` takes the edits back. `own_fix` is the one that the check has found, which keeps them."""

    own_fix: Fix | None = None


def fixes_of(problem: Problem) -> list[Fix]:
    return list(filter(None, (problem.fix, problem.own_fix if isinstance(problem, BlamedProblem) else None)))


@dataclass(frozen=True)
class Breakage:
    """`before` has each object that the edits changed as it was in the proved level, or None if it was not there."""

    words: str
    before: dict[str, LevelObject | None]
    # The settings before and after the edits, if they changed those.
    settings: tuple[Settings, Settings] | None
    # The same objects as the edits left them.
    after: dict[str, LevelObject | None]

    def is_over(self, document: Document, harmless: frozenset[str]) -> bool:
        """Whether the edits have been taken back, or changed until they do no harm."""
        has_old_settings = self.settings is None or self.settings[0] == document.settings
        return has_old_settings and all(
            key in harmless or document.objects.get(key) == item for key, item in self.before.items()
        )

    def blamed(self, problem: Problem, decided: Decided, document: Document) -> Problem:
        """Returns the problem with the edits as its cause, and a fix that keeps any later edits to other objects."""
        assert decided.obstacle is not None and decided.broken_at is not None
        ids = tuple(key for key in self.before if key in document.objects)
        verdict, _, rest = problem.message.partition(". ")
        # The search knows no history, and may blame an old wall when a new one is the cause.
        cut = decided.obstacle.cut
        is_elsewhere = cut and (ids or math.dist(cut.start, decided.broken_at) > 2 * document.pawn.height)
        if is_elsewhere and {*ids}.isdisjoint(decided.obstacle.object_ids):
            rest = rest.removeprefix(decided.obstacle.message).lstrip()
        message = f"{verdict} since {self.words}. The last good route breaks at {place(decided.broken_at)}. {rest}"
        put, remove = tuple(filter(None, self.before.values())), tuple(key for key in ids if not self.before[key])
        old, new = self.settings or (None, document.settings)
        since = sum(document.objects.get(key) != item for key, item in self.after.items())
        title = "Take that back" + f", and later changes to {counted(since, 'object')}" * bool(since)
        fix = Fix(title, put, remove, old) if new == document.settings else None
        return BlamedProblem(
            problem.code, message.rstrip(), ids, decided.broken_at, fix, problem.replay, own_fix=problem.fix
        )


@dataclass(frozen=True)
class ProvedState:
    """The last route that finished, and the steps of the history that were done then."""

    decided: Decided
    done: list[Step]

    def breakage(self, document: Document, harmless: frozenset[str]) -> Breakage | None:
        """Compares the history with what it was, but for the steps that changed only `harmless` objects.

        A step holds the values of the side that the level is not on.
        """
        done = document.history.steps[: document.history.position]
        pairs = enumerate(zip(self.done, done, strict=False))
        common = next((count for count, (old, new) in pairs if old is not new), min(len(done), len(self.done)))
        # With no other step, the last one has gone on, as a number does that is scrubbed.
        undone, added = self.done[common:], done[common:] or done[-1:] * (len(self.done) == common)
        added, undone = (
            [step for step in some if step.settings or not harmless.issuperset(step.objects)]
            for some in (added, undone)
        )
        steps = [*reversed(added), *undone]
        before = {key: item for step in steps for key, item in step.objects.items()}
        before = {key: item for key, item in before.items() if document.objects.get(key) != item}
        old = next((step.settings for step in reversed(steps) if step.settings), None)
        old = None if old == document.settings else old
        # A step whose changes have all been taken back is not to blame.
        added, undone = (
            [step for step in some if (old and step.settings) or not before.keys().isdisjoint(step.objects)]
            for some in (added, undone)
        )
        if not (count := len(added) + len(undone)):
            return None
        words = f'"{added[0].label}"' if added else f'"{undone[-1].label}" was undone'
        words += f" and {counted(count - 1, 'more edit')}" if count > 1 else ""
        after = {key: document.objects.get(key) for key in before}
        return Breakage(words, before, (old, document.settings) if old else None, after)
