"""The Problems panel: the verdict, the maze's figures, and what is wrong."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QWidget

from leveleditor.analysis.findings import figure_lines
from leveleditor.analysis.problems import Problem
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry.arrays import vector
from leveleditor.model.words import counted
from leveleditor.ui.checks.checker import Checker
from leveleditor.ui.checks.problem_list import ProblemList
from leveleditor.ui.checks.verdict import words_for
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.widgets import theme
from leveleditor.ui.widgets.basics import button_for, column, label, reveal, row

# In the pawn's heights: how much is framed round the place of a problem.
_SURROUNDINGS = 2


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
        self.setLayout(
            column(title, figures, self._route_buttons, self.heading, self.list, self._fix_buttons, margin=6)
        )
        self.list.chosen.connect(self.go_to)
        self.list.fix_clicked.connect(lambda problem: self._checker.fix([problem]))
        self._checker.changed.connect(self.refresh)
        self.refresh()

    def add_buttons(self, commands: Mapping[str, QAction]) -> None:
        for layout, captions in (
            (self._route_buttons, {"watch_route": "Watch", "show_route": "Route", "show_floor": "Reach"}),
            (self._fix_buttons, {"fix_alike": "Fix All Alike", "silence": "Silence"}),
        ):
            for name, caption in captions.items():
                layout.addWidget(button_for(commands[name], caption))
            layout.addStretch()

    def refresh(self) -> None:
        checker, words = self._checker, words_for(self._checker)
        self._icon.setPixmap(theme.icon(words.icon, words.color).pixmap(20))
        self.verdict.setText(words.title)
        self.verdict.setToolTip(theme.plain_tip(words.detail))
        lines = figure_lines(checker.figures)
        self._names.setText("\n".join(name for name, _ in lines))
        self.figures.setText("\n".join(value for _, value in lines))
        self.figures.setEnabled(checker.is_surveyed)
        count = len(checker.problems)
        nothing = "No problems" if checker.is_surveyed else "Problems"
        self.heading.setText(counted(count, "problem") if count else nothing)
        self.list.show_problems(checker.problems)

    def go_to_next(self, step: int) -> None:
        reveal(self)
        current = self.list.currentRow()
        self.list.setCurrentRow((max(current, 0 if step < 0 else -1) + step) % self.list.count())
        self.go_to(self.list.problems[self.list.currentRow()])

    def go_to(self, problem: Problem) -> None:
        views, document = self._views, self._workspace.document
        ids = frozenset(document.objects.keys() & problem.object_ids)
        # The finish is named with whatever keeps the pawn from it, but Delete must not take it too.
        is_blocked = problem.code == "no-route"
        document.select((is_blocked and ids.difference(document.by_role.get("finish", ()))) or ids)
        box = document.index.extent(ids) if ids else None
        room = _SURROUNDINGS * document.pawn.height
        if problem.position is not None:
            point = vector(problem.position)
            low, high = point - room, point + room
            # Where no route leads is shown together with what it should lead to.
            box = (low.clip(max=box[0]), high.clip(min=box[1])) if box is not None and is_blocked else (low, high)
        if box is None:
            views.frame_ids(frozenset())
        else:
            height = problem.position[1] if problem.position else box[0][1]
            obstacle = self._checker.decided and self._checker.decided.obstacle
            if is_blocked and obstacle and obstacle.cut:  # a ledge, or a floor overhead, must not be cut away
                height = max(height, obstacle.cut.end[1])
            views.go_to_storey(self._workspace.storeys.storey_at(height))
            views.frame_box(box, room)  # a key that fills the view says nothing of where it is
        self.went_to_problem.emit()
