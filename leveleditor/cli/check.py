"""The `check` command, which lists the problems of levels."""

import re
import sys
from collections import Counter
from functools import partial
from itertools import chain, starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leveleditor.cli.reading import PATH, ReadingCommand, every_level, read_file, reading_options, recursive_option
from leveleditor.cli.results import (
    budget_option,
    exit_status,
    json_option,
    print_json,
    printable,
    unreadable,
    with_progress,
)
from leveleditor.cli.workers import jobs_option, reports_of
from leveleditor.formats.base import ReadOptions, Source
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.model.words import counted

if TYPE_CHECKING:
    from leveleditor.analysis.checks.problems import Problem

# GitHub's escapes, which keep a level's text from ending a command or starting another.
_IN_MESSAGES = {ord(letter): f"%{ord(letter):02X}" for letter in "%\r\n"}
_IN_DETAILS = _IN_MESSAGES | {ord(letter): f"%{ord(letter):02X}" for letter in ":,"}
_ID = re.compile(r'"id"\s*:\s*"([^"\\]*)"')


@click.command(cls=ReadingCommand, short_help="Report the problems of levels.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@json_option
@click.option("--strict", is_flag=True, help="Count warnings as errors, also those about reading a file.")
@click.option("--no-route", is_flag=True, help="Only the quick checks, which need not play the level.")
@click.option("--github", is_flag=True, help="Print the problems as annotations for GitHub Actions.")
@jobs_option
@budget_option
@recursive_option
@reading_options
def check(
    files: tuple[Path, ...],
    as_json: bool,
    strict: bool,
    no_route: bool,
    github: bool,
    jobs: int | None,
    budget: int,
    recursive: bool,
    options: ReadOptions,
) -> None:
    """Report the problems of each FILE, such as a finish that cannot be reached.

    A folder or a pack stands for the levels in it. The exit status is 0 if there are at most warnings, 1 if there are
    errors, and 2 if a file cannot be read.
    """
    if github and as_json:
        raise click.UsageError("--json and --github would share stdout; choose one")
    inputs = every_level(files, recursive, options)
    work = partial(_check_file, options=options, route=not no_route, budget=budget, strict=strict, measures=as_json)
    # Starting a process takes longer than the quick checks of most levels.
    found = reports_of(work, list(inputs.files), jobs or (1 if no_route else None))
    reports: list[dict[str, Any]] = []
    for each in chain(starmap(unreadable, inputs.refused.items()), found):
        reports.append(report := {"verdict": None, "figures": None, "problems": (), **each})
        if github:
            _print_annotations(report, strict)
        elif not as_json:
            _print_problems(report, strict)
    counts = Counter(entry["severity"] for report in reports for entry in report["problems"])
    counts["error" if strict else "warning"] += sum(len(report["warnings"]) for report in reports)
    errors, warnings, unread = counts["error"], counts["warning"], sum("error" in report for report in reports)
    if as_json:
        totals = {"error_count": errors, "warning_count": warnings, "unreadable_count": unread}
        print_json({"ok": not errors and not unread, **totals, "files": reports})
    elif unread < len(reports):
        click.echo(_summary(errors, warnings, len(reports) - unread, unread))
    sys.exit(exit_status(not errors, unread > 0))


def _check_file(
    file: Path, options: ReadOptions, route: bool, budget: int, strict: bool, measures: bool
) -> dict[str, Any]:
    from leveleditor.analysis.checks.catalogue import checked
    from leveleditor.analysis.checks.figures import figures_of

    opened = read_file(file, options)
    finder, problems = with_progress(str(file), partial(checked, opened.level, route, budget))
    figures = figures_of(finder.reach()) if finder and measures else None
    lines = _lines_of_ids(Source(file, opened.data)) if problems and opened.format is LEVEL_FORMAT else {}
    entries = [_entry(problem, lines, strict) for problem in problems]
    fails = any(entry["severity"] == "error" for entry in entries) or (strict and opened.warnings)
    result = {"verdict": finder and finder.solve().verdict, "figures": figures, "problems": entries}
    return {"ok": not fails, "file": str(file), "warnings": opened.warnings, "remarks": opened.remarks, **result}


def _print_problems(report: dict[str, Any], strict: bool) -> None:
    file = report["file"]
    for entry in report["problems"]:
        where = f"{file}:{entry['line']}" if entry["line"] else file
        click.echo(f"{where}: {entry['severity']}: {_with_fix(entry)} [{entry['code']}]")
    if strict and report["warnings"]:
        click.echo(f"{file}: error: --strict counts {counted(len(report['warnings']), 'warning')} about reading it")


def _with_fix(entry: dict[str, Any]) -> str:
    if entry["cause"]:  # Its own fix would hide the cause, and not mend it.
        return printable(f"{entry['message']} It follows from {entry['cause']}.")
    return printable(f"{entry['message']} {entry['fix']}?" if entry["fix"] else entry["message"])


def _print_annotations(report: dict[str, Any], strict: bool) -> None:
    def annotate(severity: str, message: str, line: object, title: str) -> None:
        details = {"file": Path(report["file"]).as_posix(), "line": line, "title": title}
        named = ",".join(f"{key}={str(value).translate(_IN_DETAILS)}" for key, value in details.items() if value)
        click.echo(f"::{severity} {named}::{message.translate(_IN_MESSAGES)}")

    about_reading = [("error" if strict else "warning", each) for each in report["warnings"]]
    for severity, text in (*(("error", each) for each in report.get("error", "").splitlines()), *about_reading):
        line = re.match(r":(\d+):", text.removeprefix(report["file"]))
        annotate(severity, text, line and line[1], "reading")
    for entry in report["problems"]:
        annotate(entry["severity"], _with_fix(entry), entry["line"], entry["code"])


def _summary(errors: int, warnings: int, read: int, unread: int) -> str:
    tally = f"{counted(errors, 'error')} and {counted(warnings, 'warning')}" if errors or warnings else "No problems"
    if unread:
        return f"{counted(unread, 'file')} could not be read. {tally} in {counted(read, 'other file')}"
    return f"{tally} in {counted(read, 'file')}"


def _entry(problem: "Problem", lines: dict[str, int], strict: bool) -> dict[str, Any]:
    return {
        "code": problem.code,
        "severity": "error" if strict else problem.severity,
        "message": problem.message,
        "object_ids": problem.object_ids,
        "line": next((lines[key] for key in problem.object_ids if key in lines), None),
        "position": problem.position,
        "fix": problem.fix.title if problem.fix else None,
        "cause": problem.cause,
    }


def _lines_of_ids(source: Source) -> dict[str, int]:
    """Maps each id in a level file to the first line that has it."""
    lines = enumerate(source.text.split("\n"), 1)
    return {key: number for number, line in reversed(list(lines)) for key in _ID.findall(line)}
