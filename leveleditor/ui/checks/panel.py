"""The Problems panel, and the button in the status bar that shows the route finder's verdict."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QWidget

from leveleditor.analysis.checks.problems import Problem
from leveleditor.analysis.findings import figure_lines
from leveleditor.analysis.worker.messages import Decided
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import vector
from leveleditor.model.words import counted
from leveleditor.ui.checks.checker import Checker
from leveleditor.ui.checks.marks import problem_marks
from leveleditor.ui.checks.place_list import Place, PlaceList
from leveleditor.ui.checks.problem_list import SEVERITY_ICONS, ProblemList
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import button_for, column, label, reveal, row

_GOOD = "#2fb866"

# This many pawn heights are framed around a problem.
_SURROUNDINGS = 2


class VerdictText(NamedTuple):
    icon: str
    color: str | None
    title: str
    detail: str
    # This is the route's length and time, for where there is no room for all the figures.
    measures: str = ""


def verdict_text(checker: Checker) -> VerdictText:
    decided = checker.decided
    if not checker.is_on:
        return VerdictText(
            "pause-circle-outline", None, "Not checked", "Check While Editing, in the Check menu, is off."
        )
    if checker.failure:
        return VerdictText(
            *SEVERITY_ICONS["warning"],
            "Not checked",
            f"The route finder failed: {checker.failure}. An edit tries again.",
        )
    if decided is None or not checker.is_decided:
        return VerdictText("timer-sand", None, "Checking…", "Looking for a route.")
    if decided.obstacle is None:
        detail = "The route was played to the finish, and no life was lost."
        measures = f"{decided.length:,.0f} m, {decided.seconds:,.1f} s"
        return VerdictText("check-circle", _GOOD, "Can be finished", detail, measures)
    if decided.verdict == "undecided":
        return VerdictText("help-circle", SEVERITY_ICONS["warning"][1], "Undecided", decided.obstacle.message)
    if decided.obstacle.nearest is None:
        return VerdictText("flag-outline", None, "No finish", decided.obstacle.message)
    return VerdictText(*SEVERITY_ICONS["error"], "No route", decided.obstacle.message)


def _steps_of(decided: Decided) -> list[Place]:
    return [
        Place(f"{number}. {step.text}", f"{step.text}, after {step.seconds:.1f} s", step.position, step.object_id)
        for number, step in enumerate(decided.steps, 1)
    ]


class VerdictButton(QToolButton):
    def __init__(self, checker: Checker) -> None:
        super().__init__()
        self._checker = checker
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet("padding: 0 4px")
        checker.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        words = verdict_text(self._checker)
        problems = self._checker.problems
        # The verdict already reports these problems.
        is_said = [problem.code for problem in problems] in (["no-route"], ["costs-a-life"], ["no-finish"])
        count = 0 if is_said or self._checker.is_new_level else len(problems)
        self.setIcon(theme.icon(words.icon, words.color))
        text = f"{words.title}: {words.measures}" if words.measures else words.title
        self.setText(f"{text} · {counted(count, 'problem')}" if count else text)
        self.setToolTip(theme.plain_tip(f"{words.detail}\nClick for the Problems panel."))


class ProblemsPanel(QWidget):
    went_to_problem = Signal()

    def __init__(self, checker: Checker, workspace: Workspace, views: ViewArea) -> None:
        super().__init__()
        self._checker, self._workspace, self._views = checker, workspace, views
        self.list, self._icon, self.verdict = ProblemList(), QLabel(), label(wraps=True)
        self._names, self.figures, self.heading = label(style="faint"), label(), label(style="heading")
        self.verdict.setStyleSheet("font-weight: bold")
        title = row(self._icon, self.verdict)
        title.setStretch(1, 1)
        self._route_buttons, self._fix_buttons = row(), row()
        figures = row(self._names, self.figures, None, spacing=10)
        self.steps = PlaceList("What the route does, in order. Click a step to go there", self._go_to_place)
        self.stages = PlaceList(
            "The floor, in the order in which it opens. Click a stage to go there", self._go_to_place
        )
        route = title, figures, self._route_buttons, self.steps, self.stages
        self.setLayout(layout := column(*route, self.heading, self.list, self._fix_buttons, margin=6))
        layout.setStretchFactor(self.list, 1)
        # The list takes what room is left, so that the buttons under it stay in sight.
        self.list.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.list.setMinimumHeight(4 * self.fontMetrics().height())
        self.list.currentRowChanged.connect(self._mark_problem)
        self.list.chosen.connect(self.go_to)
        self.list.fix_clicked.connect(self._checker.choose_fix)
        self._checker.changed.connect(self.refresh)
        self.refresh()

    def add_buttons(self, commands: Mapping[str, QAction]) -> None:
        for layout, captions in (
            (self._route_buttons, {"watch_route": "Watch", "show_route": "Route", "show_floor": "Reach"}),
            (self._fix_buttons, {"watch_problem": "Show", "fix_alike": "Fix All Alike", "silence": "Silence"}),
        ):
            for name, caption in captions.items():
                layout.addWidget(button_for(commands[name], caption))
            layout.addStretch()

    def refresh(self) -> None:
        checker, words = self._checker, verdict_text(self._checker)
        self._icon.setPixmap(theme.icon(words.icon, words.color).pixmap(20))
        self.verdict.setText(words.title)
        self.verdict.setToolTip(theme.plain_tip(words.detail))
        lines = figure_lines(checker.figures)
        self._names.setText("\n".join(name for name, _ in lines))
        self.figures.setText("\n".join(value for _, value in lines))
        self.figures.setToolTip(theme.plain_tip(checker.tightest.details) if checker.tightest else "")
        self.figures.setEnabled(checker.is_surveyed)
        self.steps.show_places(_steps_of(checker.decided) if checker.decided else [])
        self.stages.show_places(
            [Place(each.title, each.title, each.middle, each.object_id, color) for each, color in checker.shaded_stages]
        )
        count = len(checker.problems)
        nothing = "No problems" if checker.is_surveyed else "Problems"
        self.heading.setText(counted(count, "problem") if count else nothing)
        self.list.show_problems(checker.problems)

    def _mark_problem(self, *_: int) -> None:
        self._workspace.overlays.show("problem", problem_marks(self.list.current), through_walls=True, order=11)

    def _go_to_place(self, place: Place) -> None:
        document = self._workspace.document
        point, room = vector(place.position), _SURROUNDINGS * document.pawn.height
        document.select([place.object_id or ""])
        self._views.go_to_storey(self._workspace.storeys.storey_at(point[1]))
        self._views.frame_box((point - room, point + room), room)

    def go_to_tightest(self) -> None:
        if margin := self._checker.tightest:
            self._go_to_place(Place(margin.text, margin.details, margin.position, margin.object_id))

    def go_to_next(self, step: int) -> None:
        reveal(self)
        current = self.list.currentRow()
        self.list.setCurrentRow((max(current, 0 if step < 0 else -1) + step) % self.list.count())
        self.go_to(self.list.problems[self.list.currentRow()])

    def go_to(self, problem: Problem) -> None:
        views, document = self._views, self._workspace.document
        ids = frozenset(document.objects.keys() & problem.object_ids)
        # The problem names the finish along with the obstacle, but Delete should remove only the obstacle.
        is_blocked = problem.code == "no-route"
        beside = document.by_role.get("finish", ()) if is_blocked else ()
        if problem.code == "trap":  # Likewise, a drag should move the gate or the teleporter, and not the floor.
            beside = {item.id for item in document.get(ids) if item.is_fixed_solid}
        document.select(ids.difference(beside) or ids)
        box = document.index.extent(ids) if ids else None
        room = _SURROUNDINGS * document.pawn.height
        if problem.position is not None:
            point = vector(problem.position)
            low, high = point - room, point + room
            # The end of a blocked route is framed together with its goal.
            box = (low.clip(max=box[0]), high.clip(min=box[1])) if box is not None and is_blocked else (low, high)
        if box is None:
            views.frame_ids(frozenset())
        else:
            height = problem.position[1] if problem.position else box[0][1]
            obstacle = self._checker.decided and self._checker.decided.obstacle
            if is_blocked and obstacle and obstacle.cut:  # A ledge or a floor overhead must not be cut away.
                height = max(height, obstacle.cut.end[1])
            views.go_to_storey(self._workspace.storeys.storey_at(height))
            views.frame_box(box, room)  # A key that filled the view would not show where it is.
        self.went_to_problem.emit()
