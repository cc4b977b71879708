"""`leveleditor check`."""

import re
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leveleditor.cli.folders import level_files, recursive_option
from leveleditor.cli.reading import PATH, read_file, reading_options
from leveleditor.cli.results import budget_option, json_option, print_json
from leveleditor.cli.status import BAD_INPUT, FALLS_SHORT, FINE
from leveleditor.cli.watching import watched
from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.model.errors import LevelError
from leveleditor.model.words import counted

if TYPE_CHECKING:
    from leveleditor.analysis.problems import Problem

_ID = re.compile(r'"id"\s*:\s*"([^"\\]*)"')


@click.command(short_help="Report the problems of levels.")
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

    reports: list[dict[str, Any]] = []
    for file in level_files(files, recursive):
        try:
            opened = read_file(file, options)
        except LevelError as error:
            click.echo(str(error), err=True)
            reports.append({"file": str(file), "error": str(error), "warnings": [], "problems": []})
            continue
        problems = watched(str(file), partial(problems_of, opened.level, route=not no_route, budget=budget))
        lines = _lines_of_ids(Source(file, opened.data)) if problems and opened.format is LEVEL_FORMAT else {}
        entries = [_entry(problem, lines, strict) for problem in problems]
        reports.append({"file": str(file), "warnings": opened.warnings, "problems": entries})
        for entry in () if as_json else entries:
            where = f"{file}:{entry['line']}" if entry["line"] else file
            click.echo(f"{where}: {entry['severity']}: {_in_one_line(entry)} [{entry['code']}]")
    counts = Counter(entry["severity"] for report in reports for entry in report["problems"])
    counts["error" if strict else "warning"] += sum(len(report["warnings"]) for report in reports)
    errors, warnings, unread = counts["error"], counts["warning"], sum("error" in each for each in reports)
    if as_json:
        print_json({"files": reports, "error_count": errors, "warning_count": warnings, "unread_count": unread})
    elif unread < len(reports):
        found = f"{counted(errors, 'error')} and {counted(warnings, 'warning')}" if counts.total() else "No problems"
        rest = f"; {unread} could not be read" * bool(unread)
        click.echo(f"{found} in {counted(len(reports) - unread, 'file')}{rest}")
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


def _in_one_line(entry: dict[str, Any]) -> str:
    """Names are the designer's own text, which must not break the line or steer the terminal."""
    text = entry["message"] + (f" {entry['fix']}?" if entry["fix"] else "")
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _lines_of_ids(source: Source) -> dict[str, int]:
    """Where a level file has each object that names its id."""
    lines = enumerate(source.text.split("\n"), 1)
    return {key: number for number, line in reversed(list(lines)) for key in _ID.findall(line)}
