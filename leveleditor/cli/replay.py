"""`leveleditor replay`."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leveleditor.cli.folders import recursive_option, run_files
from leveleditor.cli.reading import PATH, ReadingCommand, read_file, reading_options
from leveleditor.cli.results import json_option, print_json, unreadable
from leveleditor.cli.status import BAD_INPUT, FALLS_SHORT, FINE
from leveleditor.cli.watching import watched
from leveleditor.formats.atomic import require_destination, write_atomically
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.disk import is_same_file
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level

if TYPE_CHECKING:
    from leveleditor.play.game import Game
    from leveleditor.play.runs.run import Replay, Run


@click.command(cls=ReadingCommand, short_help="Play recorded runs, and report how each ends.")
@click.argument("file", type=PATH)
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=PATH)
@json_option
@click.option("--csv", "trace", metavar="OUT.csv", type=PATH, help="Write a row for each tick; - is stdout.")
@click.option("--strict", is_flag=True, help="Also fail a run that parts from its trail, used no-clip or is damaged.")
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

    The exit status is 0 if all pass, which is to finish; 1 if one does not; and 2 if one cannot be read.
    """
    from leveleditor.formats.runs.report import summary
    from leveleditor.formats.runs.trace import HEADING, trace_rows

    is_piped = str(trace) == "-"
    if is_piped and as_json:
        raise click.UsageError("--json and --csv - would share stdout; give --csv a file")
    if trace and (trace.suffix.lower() == ".json" or any(is_same_file(trace, each) for each in (file, *runs))):
        raise click.UsageError(f"--csv would write over {trace}; give it a name such as trace.csv")
    if trace and not is_piped:
        require_destination(trace)
    opened, table, found = read_file(file, options), [HEADING], run_files(runs, recursive)
    reports = [unreadable(folder, message) for folder, message in found.refused.items()]
    for report, replayed in _replays(opened.level, list(found.files)):
        for message in [report["error"]] if replayed is None else report["warnings"]:
            click.echo(message, err=True)
        if replayed and not as_json:
            click.echo(summary(report), err=is_piped)
        if replayed and trace:
            table += trace_rows(report["file"], replayed)
        reports.append({"ok": replayed is not None and _passes(report, strict, as_recorded), **report})
    if is_piped:
        sys.stdout.buffer.writelines(table)
    elif trace:
        write_atomically(trace, b"".join(table))
    passed = sum(report["ok"] for report in reports)
    if as_json:
        print_json({"ok": passed == len(reports), "file": str(file), "warnings": opened.warnings, "runs": reports})
    elif len(reports) > 1:
        finished = sum(report.get("outcome") == "finished" for report in reports)
        click.echo(
            f"{finished} of {len(reports)} runs finish" + f"; {passed} pass" * (passed != finished), err=is_piped
        )
    is_unread = any("error" in report for report in reports)
    sys.exit(BAD_INPUT if is_unread else FINE if passed == len(reports) else FALLS_SHORT)


def _replays(level: Level, paths: list[Path]) -> Iterator[tuple[dict[str, Any], "Replay | None"]]:
    from leveleditor.formats.runs.files import open_run
    from leveleditor.formats.runs.report import report_of
    from leveleditor.play.runs.fingerprint import fingerprint

    version, game = fingerprint(level), None
    for path in paths:
        try:
            opened = open_run(path)
        except LevelError as error:
            yield unreadable(path, str(error)), None
            continue
        game = game or watched(str(path), partial(_game, level))
        replayed = watched(str(path), partial(_replayed, level, opened.run, game))
        yield report_of(opened, replayed, level.name, version), replayed


def _game(level: Level) -> "Game":
    from leveleditor.play.game import Game

    progress.report("Preparing the level")
    return Game(level)


def _replayed(level: Level, run: "Run", game: "Game") -> "Replay":
    from leveleditor.play.runs.replay import replay as play_again

    progress.report("Playing")
    return play_again(level, run, game)


def _passes(report: dict[str, Any], strict: bool, as_recorded: bool) -> bool:
    from leveleditor.formats.runs.report import differences

    if strict and (report["parting"] or report["no_clip"] or report["damaged"]):
        return False
    if as_recorded and report["recorded"]:
        return not report["parting"] and not differences(report)
    return report["outcome"] == "finished"
