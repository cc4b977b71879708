"""The verdict in a few words, and the button in the status bar that shows them."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from leveleditor.analysis.problems import Severity
from leveleditor.model.words import counted
from leveleditor.ui.checks.checker import Checker
from leveleditor.ui.widgets import theme

_GOOD = "#2fb866"
LOOKS: dict[Severity, tuple[str, str]] = {"error": ("close-circle", "#e5484d"), "warning": ("alert", "#e0a020")}


class Words(NamedTuple):
    icon: str
    color: str | None
    title: str
    detail: str
    # The route's length and time, where there is no room for all the figures.
    measures: str = ""


def words_for(checker: Checker) -> Words:
    decided = checker.decided
    if not checker.is_on:
        return Words("pause-circle-outline", None, "Not checked", "Check While Editing, in the Check menu, is off.")
    if checker.failure:
        return Words(
            *LOOKS["warning"], "Not checked", f"The route finder failed: {checker.failure}. An edit tries again."
        )
    if decided is None or not checker.is_decided:
        return Words("timer-sand", None, "Checking…", "Looking for a route.")
    if decided.obstacle is None:
        detail = "The route was played to the finish, and no life was lost."
        measures = f"{decided.length:,.0f} m, {decided.seconds:,.1f} s"
        return Words("check-circle", _GOOD, "Can be finished", detail, measures)
    if decided.verdict == "undecided":
        return Words("help-circle", LOOKS["warning"][1], "Undecided", decided.obstacle.message)
    if decided.obstacle.nearest is None:
        return Words("flag-outline", None, "No finish", decided.obstacle.message)
    return Words(*LOOKS["error"], "No route", decided.obstacle.message)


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
        words = words_for(self._checker)
        problems = self._checker.problems
        # The verdict has said it already.
        is_said = [problem.code for problem in problems] in (["no-route"], ["no-finish"])
        count = 0 if is_said or self._checker.is_bare else len(problems)
        self.setIcon(theme.icon(words.icon, words.color))
        text = f"{words.title}: {words.measures}" if words.measures else words.title
        self.setText(f"{text} · {counted(count, 'problem')}" if count else text)
        self.setToolTip(theme.plain_tip(f"{words.detail}\nClick for the Problems panel."))
