"""Lists and runs the checks. A new check is one more entry in `STATIC_CHECKS` or `REACH_CHECKS`."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import groupby

from msgspec.structs import replace

from leveleditor.analysis.checks.building import steep_stairs, stray_holes
from leveleditor.analysis.checks.goals import (
    farthest_finish,
    no_route,
    out_of_reach,
    tight_margins,
    unreachable_mechanisms,
    unsurveyed,
)
from leveleditor.analysis.checks.intent import needless_keys, skipped_objects
from leveleditor.analysis.checks.leaks import buried_pickups, leaks
from leveleditor.analysis.checks.locks import missing_keys, skipped_doors
from leveleditor.analysis.checks.mechanisms import (
    buried_targets,
    loose_signals,
    loose_teleporters,
    movers_through_markers,
)
from leveleditor.analysis.checks.near_misses import near_misses, slopes_and_jumps
from leveleditor.analysis.checks.problems import SEVERITIES, Problem
from leveleditor.analysis.checks.start import spawns_in_hazards, start_problems
from leveleditor.analysis.checks.surfaces import (
    duplicates,
    flicker,
    left_out_of_exports,
    missing_music,
    missing_textures,
)
from leveleditor.analysis.checks.traps import falls, traps
from leveleditor.analysis.findings import named
from leveleditor.analysis.graph.budget import DEFAULT_TICKS, BudgetExhausted
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.analysis.route.reach import Reach
from leveleditor.model import progress
from leveleditor.model.errors import LevelError, enough_memory
from leveleditor.model.level import Level
from leveleditor.model.words import counted

# These checks need only the level.
STATIC_CHECKS: tuple[Callable[[Level], Iterable[Problem]], ...] = (
    start_problems,
    spawns_in_hazards,
    movers_through_markers,
    missing_keys,
    loose_signals,
    loose_teleporters,
    buried_targets,
    steep_stairs,
    stray_holes,
    duplicates,
    flicker,
    missing_textures,
    missing_music,
    left_out_of_exports,
)
# These checks need to know where the pawn can go.
REACH_CHECKS: tuple[Callable[[Reach], Iterable[Problem]], ...] = (
    no_route,
    unsurveyed,
    out_of_reach,
    unreachable_mechanisms,
    skipped_doors,
    leaks,
    buried_pickups,
    tight_margins,
    falls,
    near_misses,
    slopes_and_jumps,
    needless_keys,
    skipped_objects,
)
_NO_FINISH = Problem("no-finish", "The level has no finish.")
_UNREACHABLE = "unreachable-"
# Past this many of one code, the rest are reported as one.
_MAX_PER_CODE = 100


def check(level: Level, *, route: bool = True, budget: int = DEFAULT_TICKS) -> list[Problem]:
    """Returns the level's problems, errors first. Without `route`, it finds only those that need no playing."""
    if not isinstance(level, Level):
        raise LevelError(f"check takes a Level, such as load() gives, not {type(level).__name__}")
    return checked(level, route, budget)[1]


@enough_memory()
def checked(level: Level, route: bool, budget: int) -> tuple[RouteFinder | None, list[Problem]]:
    static = static_problems(level)
    if not route:
        return None, reported(level, static)
    finder = RouteFinder(level, budget)
    finder.solve()
    return finder, all_problems(finder, static)


def all_problems(finder: RouteFinder, static: list[Problem]) -> list[Problem]:
    """Runs the checks that need the reach, and reports their problems together with the static ones."""
    found, is_cut_short = list[Problem](), False
    for run_check in (None, *REACH_CHECKS):
        try:
            found += run_check(finder.reach()) if run_check else traps(finder)
        except BudgetExhausted:
            is_cut_short = True
    reach = finder.reach()
    found += [replace(each, fix=farthest_finish(reach)) if each is _NO_FINISH else each for each in static]
    if is_cut_short and not any(each.code == "undecided" for each in found):
        found.append(Problem("undecided", "Keys and signals combine in too many ways to check them all for traps."))
    return _folded(reach.level, reported(reach.level, found))


def _folded(level: Level, problems: list[Problem]) -> list[Problem]:
    """Gives each problem its `cause`. What cuts the finish off usually cuts pickups off too, and then counts them."""
    skipped = {key for each in problems if each.code == "door-skipped" for key in each.object_ids}
    blocked = next((each for each in problems if each.code == "no-route"), None)

    def cause_of(problem: Problem) -> str | None:
        ids = set(problem.object_ids)
        # A key that the route lacks is no consequence, and keeps its own fix.
        if blocked and problem.code.startswith(_UNREACHABLE) and ids.isdisjoint(blocked.object_ids):
            return blocked.code
        return "door-skipped" if problem.code == "needless-key" and ids & skipped else None

    problems = [replace(each, cause=cause_of(each)) for each in problems]
    keys = (item for item in level.objects if item.role == "key") if blocked else ()
    told = {item.id for item in keys if blocked and named(item) in blocked.message}
    lost = Counter(each.code for each in problems if each.cause == "no-route" for _ in {*each.object_ids} - told)
    also = ", ".join(counted(count, code.removeprefix(_UNREACHABLE)) for code, count in lost.items())
    return [
        replace(each, message=f"{each.message} Also out of reach: {also}.") if also and each == blocked else each
        for each in problems
    ]


def static_problems(level: Level) -> list[Problem]:
    found = [] if any(item.role == "finish" for item in level.objects) else [_NO_FINISH]
    for run_check in STATIC_CHECKS:
        progress.report("Checking the objects")
        found += run_check(level)
    return found


def reported(level: Level, problems: Iterable[Problem]) -> list[Problem]:
    """Sorts problems by code, and leaves out any that one of its objects ignores."""
    silenced = {(item.id, code) for item in level.objects for code in item.ignore}
    kept = (each for each in problems if silenced.isdisjoint((key, each.code) for key in each.object_ids))
    ranks, listed = list(SEVERITIES), []
    for code, group in groupby(sorted(kept, key=lambda each: ranks.index(each.code)), lambda each: each.code):
        some = list(group)
        listed += some[:_MAX_PER_CODE]
        if rest := some[_MAX_PER_CODE:]:
            ids = tuple(dict.fromkeys(key for each in rest for key in each.object_ids))
            listed.append(Problem(code, f"And {len(rest):,} more like these.", ids))
    return listed
