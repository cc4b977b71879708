"""The Check menu."""

from leveleditor.analysis.problems import Problem
from leveleditor.ui.actions.record import Action, Window, section


def _switch(name: str, switch: str, title: str, tip: str, keys: str = "", icon: str = "") -> Action:
    def flip(window: Window) -> None:
        window.proof.switch(switch, not window.proof.switches[switch])

    return Action(name, title, tip, flip, keys, icon, checked=lambda w: w.proof.switches[switch])


def _watch(window: Window) -> None:
    assert window.proof.decided is not None
    window.review.watch(window.proof.decided.inputs, "The route finder's run")


def _chosen(window: Window) -> list[Problem]:
    return [problem] if (problem := window.docks.problems.list.current) else []


def _alike(window: Window) -> list[Problem]:
    return [other for chosen in _chosen(window) for other in window.proof.problems if other.code == chosen.code]


def _has_problems(window: Window) -> bool:
    return bool(window.proof.problems)


# fmt: off
CHECK = [
    *section("Check",
        Action("watch_route", "Watch the Route", "Play the route that was found, in first person; Esc comes back",
            _watch, "Ctrl+F5", "movie-play-outline", lambda w: w.proof.route_seconds is not None),
        _switch("show_route", "route", "Show the Route", "Draw the route to the finish, or how near the pawn comes",
            "Shift+R", "map-marker-path"),
        _switch("show_floor", "floor", "Shade Reachable Floor", "Tint all the floor that the pawn can get to",
            "Ctrl+Shift+R", "texture-box"),
    ),
    *section("Check",
        Action("next_problem", "Next Problem", "Select and frame the next problem",
            lambda w: w.docks.problems.go_to_next(1), ".", "alert-outline", _has_problems),
        Action("previous_problem", "Previous Problem", "Select and frame the problem before",
            lambda w: w.docks.problems.go_to_next(-1), ",", enabled=_has_problems),
        Action("fix", "Fix the Problem", "Do what the chosen problem suggests", lambda w: w.proof.fix(_chosen(w)),
            "Ctrl+.", "wrench", lambda w: any(map(w.proof.can_fix, _chosen(w)))),
        Action("fix_alike", "Fix All Alike", "Fix every problem of the chosen one's kind, in one step",
            lambda w: w.proof.fix(_alike(w)), icon="auto-fix", enabled=lambda w: any(map(w.proof.can_fix, _alike(w)))),
        Action("silence", "Silence the Problem",
            "Stop reporting the chosen problem for its objects. The inspector's Ignores field brings it back",
            lambda w: w.proof.silence(_chosen(w)[0]), icon="bell-off-outline",
            enabled=lambda w: any(problem.object_ids for problem in _chosen(w))),
    ),
    *section("Check",
        Action("check_again", "Check Again", "Study the level now, and look for its images again",
            lambda w: w.proof.check_again(), icon="refresh"),
        _switch("live_check", "live", "Check While Editing", "Look for a route and for problems after every edit"),
    ),
]
