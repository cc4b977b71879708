"""The `replay` command, which plays recorded runs on a level."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leveleditor.cli.reading import (
    PATH,
    ReadingCommand,
    every_level,
    read_file,
    reading_options,
    recursive_option,
    run_files,
)
from leveleditor.cli.results import exit_status, json_option, print_json, printable, unreadable, warn, with_progress
from leveleditor.cli.workers import Report, reports_of
from leveleditor.formats.atomic import require_destination, write_atomically
from leveleditor.formats.base import PAGE, ReadOptions
from leveleditor.formats.disk import is_folder, is_same_file
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.words import counted, listed

if TYPE_CHECKING:
    from leveleditor.formats.runs.bundles import Unreadable
    from leveleditor.formats.runs.files import OpenedRun
    from leveleditor.play.runs.run import Replay, Run


@click.command(cls=ReadingCommand, short_help="Play recorded runs, and report how each ends.")
@click.argument("file", type=PATH)
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=PATH)
@json_option
@click.option("--csv", "trace", metavar="OUT.csv", type=PATH, help="Write a row for each tick; - is stdout.")
@click.option("--strict", is_flag=True, help="Also fail a run that diverges, used no-clip or is damaged.")
@click.option("--as-recorded", is_flag=True, help="Pass a run that ends as it did when recorded, finished or not.")
@click.option("--every-level", "needs_all", is_flag=True, help="Also fail if a level of FILE has no run.")
@click.option("--summary", "page", metavar="OUT.html", type=PATH, help="Write a page that sums up each level's runs.")
@recursive_option
@reading_options
def replay(
    file: Path,
    runs: tuple[Path, ...],
    as_json: bool,
    trace: Path | None,
    strict: bool,
    as_recorded: bool,
    needs_all: bool,
    page: Path | None,
    recursive: bool,
    options: ReadOptions,
) -> None:
    """Play each RUN on the level FILE, and report how it ends. A RUN is a file, a zip or a folder of runs.

    If FILE is a folder or a pack of levels, each run is played on its own level, and one that has none fails. A try
    that is in two files counts once. The exit status is 0 if all pass, by finishing; 1 if one does not; and 2 if one
    cannot be read.
    """
    from leveleditor.formats.runs.bundles import open_runs, without_repeats
    from leveleditor.formats.runs.report import CSV_HEADER, csv_rows, passes, summary

    is_piped = str(trace) == "-"
    if is_piped and as_json:
        raise click.UsageError("--json and --csv - would share stdout; give --csv a file")
    if trace and (trace.suffix.lower() == ".json" or any(is_same_file(trace, each) for each in (file, *runs))):
        raise click.UsageError(f"--csv would write over {trace}; give it a name such as trace.csv")
    if trace and not is_piped:
        require_destination(trace)
    if page and page.suffix.lower() not in PAGE.suffixes:
        raise click.UsageError("--summary writes a page; give it a name such as summary.html")
    if page:
        require_destination(page)
    levels, warnings, reports = _levels_in(file, recursive, options)
    table, inputs, bad_levels = [CSV_HEADER], run_files(runs, recursive), len(reports)
    reports += [unreadable(folder, message) for folder, message in inputs.refused.items()]
    found = without_repeats(each for path in inputs.files for each in open_runs(path))
    advice = "remove it, record it again, or restore its level" + "; --recursive looks deeper" * (
        is_folder(file) and not recursive
    )
    advice = "first mend the levels that could not be read" if bad_levels else advice
    replays = _replays(levels[file], found) if file in levels else _matched_replays(levels, found, advice)
    for report, replayed in replays:
        if replayed is None:
            warn(report.get("error") or report["unmatched"])
            reports.append(report)
            continue
        for message in report["warnings"]:
            warn(message)
        has_passed = passes(report, strict, as_recorded)
        if not as_json:
            click.echo(summary(report, has_passed), err=is_piped)
        if trace:
            table += csv_rows(report["file"], replayed)
        reports.append({"ok": has_passed, **report})
    folder = runs[0] if is_folder(runs[0]) else "FOLDER/"
    recording = f"`leveleditor solve {file}{' -r' * recursive} -o {folder}`"
    played = {report.get("level") for report in reports}
    if unplayed := [str(each) for each in levels if each != file and str(each) not in played]:
        warn(f"{file}: no run was played on {listed(unplayed, 3)}" + f"; {recording} records one" * needs_all)
    # A run with a warning may be of another level, which no edit is to blame for.
    outdated = [each for each in reports if not each["ok"] and each.get("level_differs")]
    outdated = [each for each in outdated if not (each["tester"] or each["warnings"])]
    current = {each["level"] for each in reports if each.get("level_differs") is False and "level" in each}
    if left_over := [each["file"] for each in outdated if each.get("level") in current]:
        warn(f"{listed(left_over, 3)}: the level has a newer run too, so remove this if it is only left over")
    if len(left_over) < len(outdated):
        warn(f"{file}: if `check` passes, the edits have only outdated these runs, and {recording} records new ones")
    if is_piped:
        sys.stdout.buffer.writelines(table)
    elif trace:
        write_atomically(trace, b"".join(table))
    if page:
        write_atomically(page, _summary_of(levels, found))
        if not as_json:
            click.echo(printable(f"Wrote {page}"), err=True)
    passed = sum(report["ok"] for report in reports)
    is_ok = passed == len(reports) and not (needs_all and unplayed)
    if as_json:
        print_json({"ok": is_ok, "file": str(file), "warnings": warnings, "runs": reports, "unplayed": unplayed})
    elif len(reports) > 1 or (needs_all and unplayed):
        finished = sum(report.get("outcome") == "finished" for report in reports)
        tally = f"{finished} of {len(reports) - bad_levels} runs finish"
        tally += f"; {passed} pass" * (passed != finished)
        tally += f"; {counted(bad_levels, 'level')} could not be read" * bool(bad_levels)
        tally += f"; {counted(len(unplayed), 'level has', 'levels have')} no run" * bool(needs_all and unplayed)
        click.echo(tally, err=is_piped)
    sys.exit(exit_status(is_ok, any("error" in report for report in reports)))


def _levels_in(path: Path, recursive: bool, options: ReadOptions) -> tuple[dict[Path, Level], list[str], list[Report]]:
    """Also returns the warnings, and the report of each file that cannot be read."""
    levels: dict[Path, Level] = {}
    warnings: list[str] = []

    def read(file: Path) -> Report:
        opened = read_file(file, options)
        levels[file] = opened.level
        warnings.extend(opened.warnings)
        return {}

    if path in (inputs := every_level([path], recursive, options)).files:
        read(path)
        return levels, warnings, []
    failed = list(filter(None, reports_of(read, list(inputs.files), 1)))
    return levels, warnings, [*starmap(unreadable, inputs.refused.items()), *failed]


def _matched_replays(
    levels: dict[Path, Level], found: "list[OpenedRun | Unreadable]", if_unmatched: str
) -> Iterator[tuple[Report, "Replay | None"]]:
    from leveleditor.formats.runs.matching import Candidate, levels_of
    from leveleditor.play.runs.replay import fingerprint

    candidates = [Candidate(file, level.name, fingerprint(level)) for file, level in levels.items()]
    by_level: defaultdict[Path, list[OpenedRun | Unreadable]] = defaultdict(list)
    for opened in found:
        if isinstance(opened, tuple):
            yield unreadable(*opened), None
        elif len(matches := levels_of(opened, candidates)) == 1:
            by_level[matches[0].file].append(replace(opened, is_bundled=False))
        else:
            names = " or ".join(str(each.file) for each in matches) or "none of the levels"
            named = f" (it names {opened.run.origin.level!r:.80})" * bool(opened.run.origin.level)
            advice = "give those levels different names" if matches else if_unmatched
            message = f"{opened.path}: it belongs to {names}{named}; {advice}"
            yield {"ok": False, "file": str(opened.path), "level": None, "unmatched": message, "warnings": []}, None
    for file, some in by_level.items():
        for report, replayed in _replays(levels[file], some):
            yield report | {"level": str(file)}, replayed


def _summary_of(levels: dict[Path, Level], found: "list[OpenedRun | Unreadable]") -> bytes:
    from leveleditor.formats.runs.summary_page import summary_page
    from leveleditor.play.runs.replay import fingerprint
    from leveleditor.play.runs.run import level_name_in
    from leveleditor.play.runs.summary import summaries_of

    runs = [each.run for each in found if not isinstance(each, tuple)]
    by_name: defaultdict[str, list[Level]] = defaultdict(list)
    for level in levels.values():
        by_name[level_name_in(runs, level.name, fingerprint(level))].append(level)
    order = {name: place for place, name in enumerate(by_name)}
    summaries = sorted(summaries_of(runs), key=lambda each: order.get(each.level, len(order)))
    # The runs of levels with one name are summed up together, so no one plan suits them.
    return summary_page(summaries, {name: some[0] for name, some in by_name.items() if len(some) == 1})


def _replays(level: Level, found: "list[OpenedRun | Unreadable]") -> Iterator[tuple[dict[str, Any], "Replay | None"]]:
    """Yields each run's report with its replay, which is None if the run cannot be read."""
    from leveleditor.formats.runs.files import OpenedRun
    from leveleditor.formats.runs.report import report_of
    from leveleditor.play.game import Game
    from leveleditor.play.runs.replay import fingerprint
    from leveleditor.play.runs.replay import replay as replay_run
    from leveleditor.play.runs.run import level_name_in

    # Building the world is slow, so all runs share one game, which is made when the first needs it.
    @cache
    def game() -> Game:
        progress.report("Preparing the level")
        return Game(level)

    def play(run: "Run") -> "Replay":
        prepared = game()
        progress.report("Playing")
        return replay_run(level, run, prepared)

    level_fingerprint = fingerprint(level)
    readable = [each for each in found if isinstance(each, OpenedRun)]
    name = level_name_in((each.run for each in readable), level.name, level_fingerprint)
    # A tester's file has the runs of every level of a game.
    others = {
        each.path for each in readable if each.is_bundled and each.run.is_of_another_level(name, level_fingerprint)
    }
    if others and len(others) == len(found):
        raise LevelError(f"{min(others).parent}: all its runs were played on other levels")
    for file, count in sorted(Counter(path.parent for path in others).items()):
        warn(f"{file}: {counted(count, 'run')} of other levels left out")
    for opened in (each for each in found if each.path not in others):
        if isinstance(opened, OpenedRun):
            replayed = with_progress(str(opened.path), partial(play, opened.run))
            yield report_of(opened, replayed, level.name, level_fingerprint), replayed
        else:
            yield unreadable(*opened), None
