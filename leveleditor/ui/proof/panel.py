"""The Problems panel: the verdict, the maze's figures, and what is wrong."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QToolButton, QWidget

from leveleditor.analysis.findings import figure_lines
from leveleditor.analysis.problems import Problem
from leveleditor.geometry.arrays import vector
from leveleditor.model.words import counted
from leveleditor.ui import theme
from leveleditor.ui.actions.record import Window
from leveleditor.ui.proof.problem_list import ProblemList
from leveleditor.ui.proof.verdict import words_for
from leveleditor.ui.widgets.basics import button_for, column, label, row

# In the pawn's heights: how much is framed round the place of a problem.
_SURROUNDINGS = 2


def _captioned(actions: Mapping[str, QAction], **captions: str) -> list[QToolButton]:
    return [button_for(actions[name], caption) for name, caption in captions.items()]


class ProblemsPanel(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._proof = window, window.proof
        self.list, self._icon, self.verdict = ProblemList(), QLabel(), label(wraps=True)
        self._names, self.figures, self.heading = label(style="faint"), label(), label(style="heading")
        self.verdict.setStyleSheet("font-weight: bold")
        title = row(self._icon, self.verdict)
        title.setStretch(1, 1)
        self.setLayout(
            column(
                title,
                row(self._names, self.figures, None, spacing=10),
                row(*_captioned(window.commands, watch_route="Watch", show_route="Route", show_floor="Reach"), None),
                self.heading,
                self.list,
                row(*_captioned(window.commands, fix_alike="Fix All Alike", silence="Silence"), None),
                margin=6,
            )
        )
        self.list.chosen.connect(self.go_to)
        self.list.fix_clicked.connect(lambda problem: self._proof.fix([problem]))
        self._proof.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        proof, words = self._proof, words_for(self._proof)
        self._icon.setPixmap(theme.icon(words.icon, words.color).pixmap(20))
        self.verdict.setText(words.title)
        self.verdict.setToolTip(theme.plain_tip(words.detail))
        lines = figure_lines(proof.figures)
        self._names.setText("\n".join(name for name, _ in lines))
        self.figures.setText("\n".join(value for _, value in lines))
        self.figures.setEnabled(proof.is_surveyed)
        count = len(proof.problems)
        nothing = "No problems" if proof.is_surveyed else "Problems"
        self.heading.setText(counted(count, "problem") if count else nothing)
        self.list.show_problems(proof.problems)

    def go_to_next(self, step: int) -> None:
        self._window.docks.reveal("problems")
        current = self.list.currentRow()
        self.list.setCurrentRow((max(current, 0 if step < 0 else -1) + step) % self.list.count())
        self.go_to(self.list.problems[self.list.currentRow()])

    def go_to(self, problem: Problem) -> None:
        window, document = self._window, self._window.document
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
            window.views.frame_ids(frozenset())
        else:
            height = problem.position[1] if problem.position else box[0][1]
            obstacle = self._proof.decided and self._proof.decided.obstacle
            if is_blocked and obstacle and obstacle.cut:  # a ledge, or a floor overhead, must not be cut away
                height = max(height, obstacle.cut.end[1])
            window.go_to_storey(window.workspace.storeys.storey_at(height))
            window.views.frame_box(box, room)  # a key that fills the view says nothing of where it is
        window.commands.refresh()
