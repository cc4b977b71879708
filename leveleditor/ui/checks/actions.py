"""The Check menu."""

from collections.abc import Callable
from typing import Any

from leveleditor.analysis.checks.problems import Problem
from leveleditor.ui.checks.checker import Checker
from leveleditor.ui.checks.panel import ProblemsPanel
from leveleditor.ui.commands import Action, MenuEntries, section


def check_actions(
    checker: Checker, panel: ProblemsPanel, watch: Callable[[list[dict[str, Any]], str], None]
) -> MenuEntries:
    """`watch` replays inputs under a title."""

    def switch(name: str, key: str, title: str, tip: str, keys: str = "", icon: str = "") -> Action:
        def toggle() -> None:
            checker.switch(key, not checker.switches[key])

        return Action(name, title, tip, toggle, keys, icon, checked=lambda: checker.switches[key])

    def watch_route() -> None:
        assert checker.decided is not None
        watch(checker.decided.inputs, "The route finder's run")

    def watch_problem() -> None:
        (problem,) = chosen()
        assert problem.replay is not None
        watch(problem.replay.inputs, problem.message)

    def chosen() -> list[Problem]:
        return [problem] if (problem := panel.list.current) else []

    def alike() -> list[Problem]:
        return [other for problem in chosen() for other in checker.problems if other.code == problem.code]

    def has_problems() -> bool:
        return bool(checker.problems)

    # fmt: off
    return [
        *section("Check",
            Action("watch_route", "Watch the Route", "Play the route that was found, in first person; Esc comes back",
                watch_route, "Ctrl+F5", "movie-play-outline", lambda: checker.route_seconds is not None),
            switch("show_route", "route", "Show the Route", "Draw the route to the finish, or how near the pawn comes",
                "Shift+R", "map-marker-path"),
            switch("show_floor", "floor", "Shade Reachable Floor",
                "Tint the floor that the pawn can get to, in one colour for each key or switch that opens more",
                "Ctrl+Shift+R", "texture-box"),
            Action("tightest", "Go to the Tightest Move", "Frame the jump or the timer that leaves the least margin",
                panel.go_to_tightest, icon="timer-alert-outline", enabled=lambda: checker.tightest is not None),
        ),
        *section("Check",
            Action("next_problem", "Next Problem", "Select and frame the next problem", lambda: panel.go_to_next(1),
                ".", "alert-outline", has_problems),
            Action("previous_problem", "Previous Problem", "Select and frame the problem before",
                lambda: panel.go_to_next(-1), ",", enabled=has_problems),
            Action("watch_problem", "Watch the Problem", "Play a run that shows the chosen problem; Esc comes back",
                watch_problem, icon="movie-play-outline",
                enabled=lambda: checker.is_surveyed and any(problem.replay for problem in chosen())),
            Action("fix", "Fix the Problem", "Do what the chosen problem suggests", lambda: checker.fix(chosen()),
                "Ctrl+.", "wrench", lambda: any(map(checker.can_fix, chosen()))),
            Action("fix_alike", "Fix All Alike", "Fix every problem of the chosen one's kind, in one step",
                lambda: checker.fix(alike()), icon="auto-fix", enabled=lambda: any(map(checker.can_fix, alike()))),
            Action("silence", "Silence the Problem",
                "Stop reporting the chosen problem for its objects. The inspector's Ignores field brings it back",
                lambda: checker.silence(chosen()[0]), icon="bell-off-outline",
                enabled=lambda: any(problem.object_ids for problem in chosen())),
        ),
        *section("Check",
            Action("check_again", "Check Again", "Check the level now, and look for its images again",
                checker.check_again, icon="refresh"),
            switch("live_check", "live", "Check While Editing", "Look for a route and for problems after every edit"),
        ),
    ]
    # fmt: on
