"""Holds the latest results of the route finder and the checks, shows them in the views, and applies fixes."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from leveleditor.analysis.checks.problems import NO_ROUTE_CODES, SEVERITIES, STATIC_CODES, Fix, Problem, verdict_problem
from leveleditor.analysis.findings import Figures, Margin, Stage
from leveleditor.analysis.worker.messages import AnyAnswer, Decided, StaticChecked, Surveyed
from leveleditor.editing.edit import Change, Edit
from leveleditor.editing.history import Step
from leveleditor.editing.marks import Mark
from leveleditor.editing.workspace import Workspace
from leveleditor.ui.checks.breakage import Breakage, ProvedState
from leveleditor.ui.checks.client import CheckerClient
from leveleditor.ui.checks.marks import broken_route_marks, route_marks, stage_colors, stage_marks
from leveleditor.ui.preferences import Preferences


class Checker(QObject):
    changed = Signal()
    problems: list[Problem]

    def __init__(self, parent: QObject, workspace: Workspace, preferences: Preferences) -> None:
        super().__init__(parent)
        self._workspace, self._document, self._preferences = workspace, workspace.document, preferences
        self.switches = {"live": True, "route": True, "floor": False}
        for name, default in self.switches.items():
            self.switches[name] = preferences.get(f"proof_{name}", default)
        self.client = CheckerClient(self, self._document)
        self._has_begun = False
        self._forget()
        self.client.answered.connect(self._receive)
        self._document.changed.connect(self._follow)

    def begin(self) -> None:
        """Starts to follow the edits, unless that is switched off."""
        self._has_begun = True
        if self.switches["live"]:
            self.client.start()
        else:
            self.client.stop()
        self._forget()
        self._show()

    def check_again(self) -> None:
        """Runs the checks with no edit, because images may have been added to the folder."""
        if not self.client.process.is_running:
            self.switch("live", True)
        else:
            self._follow(Change())

    def switch(self, name: str, on: bool) -> None:
        self.switches[name] = on
        self._preferences.set(f"proof_{name}", on)
        if name == "live":
            self.begin()
        else:
            self._show()

    @property
    def is_on(self) -> bool:
        return self._has_begun and self.switches["live"]

    @property
    def is_new_level(self) -> bool:
        """Whether the level is only a floor and a start. Its warnings are then not worth counting."""
        return len(self._document.objects) <= 2 and all(each.severity == "warning" for each in self.problems)

    @property
    def route_seconds(self) -> float | None:
        return self.decided.seconds if self.decided and self.is_decided and self.decided.verdict == "solved" else None

    @property
    def tightest(self) -> Margin | None:
        return next(iter(self.decided.margins), None) if self.decided and self.is_decided else None

    def can_fix(self, problem: Problem) -> bool:
        """A fix holds whole objects, so it would undo any edit made to them since it was worked out."""
        return problem.fix is not None and self._edited.isdisjoint(problem.object_ids) and problem in self.problems

    def fix(self, problems: Sequence[Problem]) -> None:
        edit, fixed = Edit(), []
        for problem in filter(self.can_fix, problems):
            assert problem.fix is not None
            step = Edit(problem.fix.put, problem.fix.remove, problem.fix.settings)
            if edit.displaced.isdisjoint(step.displaced) and not any(item in edit.put for item in step.put):
                edit += step
                fixed.append(problem)
        if fixed:
            self.problems = [problem for problem in self.problems if problem not in fixed]
            label = f"Fix {fixed[0].code.replace('-', ' ')}"
            if len(fixed) > 1:
                label += f" ({len(fixed)})"
            self._document.apply(edit, label, select=bool(edit.put))

    def choose_fix(self, problem: Problem, fix: Fix) -> None:
        """Applies one of a problem's fixes, which may change other objects than those that it names."""
        if problem in self.problems and self._edited.isdisjoint(item.id for item in fix.put):
            chosen = replace(problem, fix=fix)
            self.problems = [chosen if each == problem else each for each in self.problems]
            self.fix([chosen])

    def silence(self, problem: Problem) -> None:
        objects = self._document.get(key for key in problem.object_ids if key in self._document.objects)
        put = [
            replace(item, ignore=(*item.ignore, problem.code)) for item in objects if problem.code not in item.ignore
        ]
        self.problems = [other for other in self.problems if other != problem]
        self._document.apply(Edit(put), f"Silence {problem.code}")

    def _forget(self) -> None:
        # After an edit, the last results stay in view until new ones arrive, so that nothing blinks.
        self.decided: Decided | None = None
        self.figures, self.stages = Figures(), list[Stage]()
        self.problems = []
        self.failure = ""
        self.is_decided = self.is_surveyed = False
        self._edited: set[str] = set()
        self._proved: ProvedState | None = None
        self._breakage: Breakage | None = None
        # The step at which the level was last broken, and why. Undoing what mended it brings that blame back.
        self._last_broken: tuple[Step | None, Breakage] | None = None

    def _follow(self, change: Change) -> None:
        if not self.is_on:
            return
        was_settled = self.is_decided or bool(self.failure)
        self.is_decided, self.is_surveyed, self.failure = False, False, ""
        if not self.client.process.is_running:
            self.client.start()
        self.client.follow(change)
        if change.reset:
            self._forget()
            self._show()
            return
        self._edited.update(change.changed, change.removed)
        if was_settled:
            self.changed.emit()

    def _receive(self, answer: AnyAnswer) -> None:
        if isinstance(answer, StaticChecked):
            kept = [each for each in self.problems if each.code not in STATIC_CODES]
            kept = [each for each in kept if self._edited.isdisjoint(each.object_ids)]
            # The fix for "no-finish" arrives later, with the survey. Keeping the old one stops the list from jumping.
            last = {each.code: each for each in self.problems if each.code == "no-finish"}
            seen = [last.get(each.code, each) for each in answer.problems]
            self.problems = sorted([*seen, *kept], key=lambda each: list(SEVERITIES).index(each.code))
            self._edited.clear()
        elif isinstance(answer, Decided):
            self.decided, self.is_decided = answer, True
            self._find_breakage(answer)
            self.problems = [each for each in self.problems if each.code not in NO_ROUTE_CODES]
            if answer.verdict == "no-route" and answer.obstacle and answer.obstacle.nearest:
                # The other checks take seconds more, and the cause should not wait for them.
                self.problems.insert(0, self._with_breakage(verdict_problem(answer.verdict, answer.obstacle)))
            self._show_route()
        elif isinstance(answer, Surveyed):
            self.problems = [self._with_breakage(each) for each in answer.problems if each.cause is None]
            self.figures, self.stages = answer.figures, answer.stages
            self.is_surveyed = True
            self._show_floor()
        else:
            self.failure = answer.cause
        self.changed.emit()

    def _find_breakage(self, answer: Decided) -> None:
        document, history = self._document, self._document.history
        if answer.verdict == "solved":
            self._proved, self._breakage = ProvedState(answer, history.steps[: history.position]), None
        elif self._last_broken and self._last_broken[0] is history.last_done and not self._breakage:
            self._breakage = self._last_broken[1]
        elif self._proved and (not self._breakage or self._breakage.is_over(document, answer.harmless)):
            self._breakage = self._proved.breakage(document, answer.harmless)
        if self._breakage:
            self._last_broken = history.last_done, self._breakage

    def _with_breakage(self, problem: Problem) -> Problem:
        decided = self.decided
        if not (self._breakage and decided and decided.broken_at and decided.obstacle):
            return problem
        # Other checks can be undecided too.
        is_verdict = problem.message.startswith(verdict_problem(decided.verdict, decided.obstacle).message)
        return self._breakage.blamed(problem, decided, self._document) if is_verdict else problem

    def _show_route(self) -> None:
        decided, marks = self.decided if self.switches["route"] else None, list[Mark]()
        if decided and decided.broken_at and self._breakage and self._proved:
            marks = broken_route_marks(self._proved.decided, decided.broken_at)
        elif decided:
            marks = route_marks(decided)
        self._workspace.overlays.show("route", marks, through_walls=True, order=10)

    @property
    def shaded_stages(self) -> list[tuple[Stage, str]]:
        """The stages whose floor is shown, each with its colour."""
        stages = self.stages if self.switches["floor"] else []
        return list(zip(stages, stage_colors(stages, self._document.objects), strict=True))

    def _show_floor(self) -> None:
        self._workspace.overlays.show("reachable floor", stage_marks(self.shaded_stages), order=-10)

    def _show(self) -> None:
        self._show_route()
        self._show_floor()
        self.changed.emit()
