"""`leveleditor check`."""

import re
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leveleditor.cli.folders import level_files, recursive_option
from leveleditor.cli.reading import PATH, ReadingCommand, read_file, reading_options
from leveleditor.cli.results import budget_option, json_option, print_json, printable, unreadable
from leveleditor.cli.status import BAD_INPUT, FALLS_SHORT, FINE
from leveleditor.cli.watching import watched
from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.model.errors import LevelError
from leveleditor.model.words import counted

if TYPE_CHECKING:
    from leveleditor.analysis.problems import Problem

_ID = re.compile(r'"id"\s*:\s*"([^"\\]*)"')


@click.command(cls=ReadingCommand, short_help="Report the problems of levels.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@json_option
@click.option("--strict", is_flag=True, help="Count warnings as errors, also those about reading a file.")
@click.option("--no-route", is_flag=True, help="Only the quick checks, which need not play the level.")
@budget_option
@recursive_option
@reading_options
def check(
    files: tuple[Path, ...],
    as_json: bool,
    strict: bool,
    no_route: bool,
    budget: int,
    recursive: bool,
    options: ReadOptions,
) -> None:
    """Report the problems of each FILE, such as a finish that cannot be reached.

    A folder stands for the .json levels in it. The exit status is 0 if there are at most warnings, 1 if there are
    errors, and 2 if a file cannot be read.
    """
    from leveleditor.analysis.checks.catalogue import check as problems_of

    found = level_files(files, recursive)
    reports: list[dict[str, Any]] = [unreadable(*refusal) | {"problems": []} for refusal in found.refused.items()]
    for file in found.files:
        try:
            opened = read_file(file, options)
            problems = watched(str(file), partial(problems_of, opened.level, route=not no_route, budget=budget))
        except LevelError as error:
            click.echo(str(error), err=True)
            reports.append(unreadable(file, str(error)) | {"problems": []})
            continue
        lines = _lines_of_ids(Source(file, opened.data)) if problems and opened.format is LEVEL_FORMAT else {}
        entries = [_entry(problem, lines, strict) for problem in problems]
        fails = any(entry["severity"] == "error" for entry in entries) or (strict and opened.warnings)
        reports.append({"ok": not fails, "file": str(file), "warnings": opened.warnings, "problems": entries})
        for entry in () if as_json else entries:
            where = f"{file}:{entry['line']}" if entry["line"] else file
            words = printable(entry["message"] + (f" {entry['fix']}?" if entry["fix"] else ""))
            click.echo(f"{where}: {entry['severity']}: {words} [{entry['code']}]")
        if strict and opened.warnings and not as_json:
            click.echo(f"{file}: error: --strict counts {counted(len(opened.warnings), 'warning')} about reading it")
    counts = Counter(entry["severity"] for report in reports for entry in report["problems"])
    counts["error" if strict else "warning"] += sum(len(report["warnings"]) for report in reports)
    errors, warnings, unread = counts["error"], counts["warning"], sum("error" in each for each in reports)
    if as_json:
        totals = {"error_count": errors, "warning_count": warnings, "unreadable_count": unread}
        print_json({"ok": not errors and not unread, **totals, "files": reports})
    elif unread < len(reports):
        tally = f"{counted(errors, 'error')} and {counted(warnings, 'warning')}" if counts.total() else "No problems"
        summary = f"{tally} in {counted(len(reports) - unread, 'other file' if unread else 'file')}"
        click.echo(f"{counted(unread, 'file')} could not be read. " * bool(unread) + summary)
    sys.exit(BAD_INPUT if unread else FALLS_SHORT if errors else FINE)


def _entry(problem: "Problem", lines: dict[str, int], strict: bool) -> dict[str, Any]:
    return {
        "code": problem.code,
        "severity": "error" if strict else problem.severity,
        "message": problem.message,
        "object_ids": problem.object_ids,
        "line": next((lines[key] for key in problem.object_ids if key in lines), None),
        "position": problem.position,
        "fix": problem.fix.title if problem.fix else None,
    }


def _lines_of_ids(source: Source) -> dict[str, int]:
    """Where a level file has each object that names its id."""
    lines = enumerate(source.text.split("\n"), 1)
    return {key: number for number, line in reversed(list(lines)) for key in _ID.findall(line)}
