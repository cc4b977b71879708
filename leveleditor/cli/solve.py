"""The `solve` command, which proves that a level can be finished."""

import sys
from contextlib import suppress
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from leveleditor.cli.output import STDOUT, names_folder_for_one, outputs_for
from leveleditor.cli.reading import (
    PATH,
    ReadingCommand,
    are_many,
    every_level,
    read_file,
    reading_options,
    recursive_option,
)
from leveleditor.cli.results import (
    budget_option,
    exit_status,
    json_option,
    print_json,
    printable,
    unreadable,
    with_progress,
)
from leveleditor.cli.workers import Report, jobs_option, reports_of
from leveleditor.formats.atomic import require_destination, write_atomically
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.disk import read_head, regular_file_size
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.words import counted, listed

if TYPE_CHECKING:
    from leveleditor.analysis.findings import Figures, Solution

_OBSTACLE_KEYS = ("message", "object_ids", "nearest", "distance")


@click.command(cls=ReadingCommand, short_help="Prove that levels can be finished.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", metavar="RUN", help="Write the route as a run file; - is stdout. For many, a folder.")
@json_option
@jobs_option
@budget_option
@recursive_option
@reading_options
def solve(
    files: tuple[Path, ...],
    output: str | None,
    as_json: bool,
    jobs: int | None,
    budget: int,
    recursive: bool,
    options: ReadOptions,
) -> None:
    """Find a way to finish each level FILE without losing a life, and prove it by playing it.

    A folder or a pack stands for the levels in it. The exit status is 0 if all are solved, 1 if one has no route or the
    budget ran out, and 2 if one cannot be read.
    """
    from leveleditor.formats.runs.files import RUN_ENDING

    if output == STDOUT and as_json:
        raise click.UsageError("--json and -o - would share stdout; give -o a file")
    inputs = every_level(files, recursive, options)
    if are_many(files) or len(inputs.files) > 1:
        outputs = outputs_for(inputs, output, RUN_ENDING) if output else {}
        work = partial(_solve_file, outputs=outputs, options=options, budget=budget, keeps_tries=True)
        reports = [*starmap(unreadable, inputs.refused.items())]
        for report in reports_of(work, list(inputs.files), jobs):
            reports.append(_said(report, as_json, False))
        passed = sum(report["ok"] for report in reports)
        if as_json:
            print_json({"ok": passed == len(reports), "files": reports})
        else:
            if failed := [report["file"] for report in reports if not report["ok"]]:
                click.echo(printable(f"Not solved: {listed(failed, 3)}"))
            click.echo(f"{passed:,} of {counted(len(reports), 'level')} solved")
        sys.exit(exit_status(passed == len(reports), any("error" in report for report in reports)))
    outputs, is_folder = ({files[0]: Path(output)}, names_folder_for_one(output)) if output else ({}, False)
    if output and is_folder:
        outputs = outputs_for(inputs, output, RUN_ENDING)
    report = _said(_solve_file(files[0], outputs, options, budget, is_folder), as_json, output == STDOUT)
    if as_json:
        print_json(report)
    sys.exit(exit_status(report["ok"]))


def _said(report: Report, as_json: bool, is_piped: bool) -> Report:
    for line in report.pop("lines", ()):
        if not as_json:
            click.echo(printable(line), err=is_piped)
    return report


def _solve_file(file: Path, outputs: dict[Path, Path], options: ReadOptions, budget: int, keeps_tries: bool) -> Report:
    from leveleditor.analysis.findings import figure_lines
    from leveleditor.formats.runs.files import encoded_run, is_run_file
    from leveleditor.play.runs.replay import record

    if (output := outputs.get(file)) and str(output) != STDOUT:
        require_destination(output)
        if regular_file_size(output) and not is_run_file(output):
            raise LevelError(f"-o would write over {output}, which is not a run file; choose another name")
    opened = read_file(file, options)
    solution, figures = with_progress(str(file), lambda: _solved(opened.level, budget))
    written = []
    if solution and str(output) == STDOUT:
        sys.stdout.buffer.write(encoded_run(record(opened.level, solution.inputs)))
    elif solution and output and keeps_tries and _is_a_testers(output):
        written = [f"  Kept {output}, which has a tester's name or notes; rename it to make room for the route"]
    elif solution and output:
        data = encoded_run(record(opened.level, solution.inputs))
        before = read_head(output, len(data) + 1) if regular_file_size(output) else None
        written = [f"  {'Kept' if data == before else 'Replaced' if before else 'Wrote'} {output}"]
        write_atomically(output, data)
    steps = enumerate(solution.steps if len(solution.steps) > 1 else (), 1)
    lines = [
        f"{file}: {solution.verdict}. {solution.reason}" if solution.reason else f"{file}: {solution.verdict}",
        *(f"  {name}: {value}" for name, value in figure_lines(figures)),
        *(f"  {margin.details}" for margin in solution.margins[:1]),
        *(f"  {number}. {step.text}" for number, step in steps),
        *written,
    ]
    obstacle = solution.obstacle and {key: getattr(solution.obstacle, key) for key in _OBSTACLE_KEYS}
    route = {"steps": solution.steps, "margins": solution.margins, "lines": lines}
    result = {"verdict": solution.verdict, "obstacle": obstacle, "figures": figures, **route}
    return {"ok": bool(solution), "file": str(file), "warnings": opened.warnings, "remarks": opened.remarks, **result}


def _is_a_testers(path: Path) -> bool:
    """In a folder, the user has not chosen the name, so a person's run must not be written over."""
    from leveleditor.formats.runs.files import open_run

    with suppress(LevelError):  # There is none, or it is damaged.
        run = open_run(path).run
        return bool(run.origin.tester or run.notes)
    return False


def _solved(level: Level, budget: int) -> tuple["Solution", "Figures"]:
    from leveleditor.analysis.checks.figures import figures_of
    from leveleditor.analysis.route.finder import RouteFinder

    finder = RouteFinder(level, budget)
    return finder.solve(), figures_of(finder.reach())
