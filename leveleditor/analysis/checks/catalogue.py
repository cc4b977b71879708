"""The checks that need only look at a level, and how any check's problems are reported."""

from collections.abc import Callable, Iterable
from itertools import groupby

from leveleditor.analysis.budget import DEFAULT_TICKS
from leveleditor.analysis.checks.keys import missing_keys
from leveleditor.analysis.checks.layers import left_out_of_exports
from leveleditor.analysis.checks.start import spawns_in_hazards, start_problems
from leveleditor.analysis.checks.surfaces import duplicates, flicker, missing_textures
from leveleditor.analysis.problems import SEVERITIES, Problem
from leveleditor.model import progress
from leveleditor.model.errors import LevelError, enough_memory
from leveleditor.model.level import Level

BY_SIGHT: tuple[Callable[[Level], Iterable[Problem]], ...] = (
    start_problems,
    spawns_in_hazards,
    missing_keys,
    duplicates,
    flicker,
    missing_textures,
    left_out_of_exports,
)
NO_FINISH = Problem("no-finish", "The level has no finish.")
# Past this many of one code, the rest are reported as one.
_MOST_OF_A_CODE = 100


@enough_memory()
def check(level: Level, *, route: bool = True, budget: int = DEFAULT_TICKS) -> list[Problem]:
    """The level's problems, errors first. Without `route`, only those that show without playing it."""
    if not isinstance(level, Level):
        raise LevelError(f"check takes a Level, such as load() gives, not {type(level).__name__}")
    if not route:
        return reported(level, problems_by_sight(level))
    from leveleditor.analysis.study import Study  # here, so that the quick checks do not load the route finder

    return Study(level, budget).problems()


def problems_by_sight(level: Level) -> list[Problem]:
    found = [] if any(item.role == "finish" for item in level.objects) else [NO_FINISH]
    for look in BY_SIGHT:
        progress.report("Checking the objects")
        found += look(level)
    return found


def reported(level: Level, problems: Iterable[Problem]) -> list[Problem]:
    """In order, and without those that one of their objects ignores."""
    silenced = {(item.id, code) for item in level.objects for code in item.ignore}
    heard = (each for each in problems if silenced.isdisjoint((key, each.code) for key in each.object_ids))
    ranks, listed = list(SEVERITIES), []
    for code, group in groupby(sorted(heard, key=lambda each: ranks.index(each.code)), lambda each: each.code):
        some = list(group)
        listed += some[:_MOST_OF_A_CODE]
        if rest := some[_MOST_OF_A_CODE:]:
            ids = tuple(dict.fromkeys(key for each in rest for key in each.object_ids))
            listed.append(Problem(code, f"And {len(rest):,} more like these.", ids))
    return listed
