"""The `replay` command, which plays recorded runs on a level."""

import sys
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leveleditor.cli.reading import PATH, ReadingCommand, read_file, reading_options, recursive_option, run_files
from leveleditor.cli.results import exit_status, json_option, print_json, unreadable, warn, with_progress
from leveleditor.formats.atomic import require_destination, write_atomically
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.disk import is_same_file
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level

if TYPE_CHECKING:
    from leveleditor.play.runs.run import Replay, Run


@click.command(cls=ReadingCommand, short_help="Play recorded runs, and report how each ends.")
@click.argument("file", type=PATH)
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=PATH)
@json_option
@click.option("--csv", "trace", metavar="OUT.csv", type=PATH, help="Write a row for each tick; - is stdout.")
@click.option("--strict", is_flag=True, help="Also fail a run that diverges, used no-clip or is damaged.")
@click.option("--as-recorded", is_flag=True, help="Pass a run that ends as it did when recorded, finished or not.")
@recursive_option
@reading_options
def replay(
    file: Path,
    runs: tuple[Path, ...],
    as_json: bool,
    trace: Path | None,
    strict: bool,
    as_recorded: bool,
    recursive: bool,
    options: ReadOptions,
) -> None:
    """Play each RUN, a run file or a folder of them, on the level FILE, and report how it ends.

    The exit status is 0 if all pass, by finishing; 1 if one does not; and 2 if one cannot be read.
    """
    from leveleditor.formats.runs.report import CSV_HEADER, csv_rows, passes, summary

    is_piped = str(trace) == "-"
    if is_piped and as_json:
        raise click.UsageError("--json and --csv - would share stdout; give --csv a file")
    if trace and (trace.suffix.lower() == ".json" or any(is_same_file(trace, each) for each in (file, *runs))):
        raise click.UsageError(f"--csv would write over {trace}; give it a name such as trace.csv")
    if trace and not is_piped:
        require_destination(trace)
    opened, table, inputs = read_file(file, options), [CSV_HEADER], run_files(runs, recursive)
    reports = [unreadable(folder, message) for folder, message in inputs.refused.items()]
    for report, replayed in _replays(opened.level, list(inputs.files)):
        if replayed is None:
            warn(report["error"])
            reports.append(report)
            continue
        for message in report["warnings"]:
            warn(message)
        if not as_json:
            click.echo(summary(report), err=is_piped)
        if trace:
            table += csv_rows(report["file"], replayed)
        reports.append({"ok": passes(report, strict, as_recorded), **report})
    if is_piped:
        sys.stdout.buffer.writelines(table)
    elif trace:
        write_atomically(trace, b"".join(table))
    passed = sum(report["ok"] for report in reports)
    if as_json:
        print_json({"ok": passed == len(reports), "file": str(file), "warnings": opened.warnings, "runs": reports})
    elif len(reports) > 1:
        finished = sum(report.get("outcome") == "finished" for report in reports)
        tally = f"{finished} of {len(reports)} runs finish"
        click.echo(tally if passed == finished else f"{tally}; {passed} pass", err=is_piped)
    sys.exit(exit_status(passed == len(reports), any("error" in report for report in reports)))


def _replays(level: Level, paths: list[Path]) -> Iterator[tuple[dict[str, Any], "Replay | None"]]:
    """Yields each run's report with its replay, which is None if the run cannot be read."""
    from leveleditor.formats.runs.files import open_run
    from leveleditor.formats.runs.report import report_of
    from leveleditor.play.game import Game
    from leveleditor.play.runs.replay import fingerprint
    from leveleditor.play.runs.replay import replay as replay_run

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
    for path in paths:
        try:
            opened = open_run(path)
        except LevelError as error:
            yield unreadable(path, str(error)), None
            continue
        replayed = with_progress(str(path), partial(play, opened.run))
        yield report_of(opened, replayed, level.name, level_fingerprint), replayed
