"""The `solve` command, which proves that a level can be finished."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from leveleditor.cli.reading import PATH, ReadingCommand, read_file, reading_options
from leveleditor.cli.results import budget_option, exit_status, json_option, print_json, with_progress
from leveleditor.formats.atomic import require_destination
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.disk import regular_file_size
from leveleditor.model.level import Level

if TYPE_CHECKING:
    from leveleditor.analysis.findings import Figures, Solution

_OBSTACLE_KEYS = ("message", "object_ids", "nearest", "distance")


@click.command(cls=ReadingCommand, short_help="Prove that a level can be finished.")
@click.argument("file", type=PATH)
@click.option("-o", "--output", metavar="RUN", type=PATH, help="Write the route as a run file; - is stdout.")
@json_option
@budget_option
@reading_options
def solve(file: Path, output: Path | None, as_json: bool, budget: int, options: ReadOptions) -> None:
    """Find a way to finish the level FILE without losing a life, and prove it by playing it.

    The exit status is 0 if it is solved, and 1 if there is no route or the budget ran out.
    """
    from leveleditor.analysis.findings import figure_lines
    from leveleditor.formats.runs.files import encoded_run, is_run_file, write_run

    is_piped = str(output) == "-"
    if is_piped and as_json:
        raise click.UsageError("--json and -o - would share stdout; give -o a file")
    if output and not is_piped:
        require_destination(output)
        if regular_file_size(output) and not is_run_file(output):
            raise click.UsageError(f"-o would write over {output}, which is not a run file; choose another name")
    opened = read_file(file, options)
    level = opened.level
    solution, figures = with_progress(str(file), lambda: _solved(level, budget))
    if output and solution:
        from leveleditor.play.runs.replay import record

        run = record(level, solution.inputs)
        if is_piped:
            sys.stdout.buffer.write(encoded_run(run))
        else:
            write_run(run, output)
    if as_json:
        obstacle = solution.obstacle and {key: getattr(solution.obstacle, key) for key in _OBSTACLE_KEYS}
        route = {"steps": solution.steps, "margins": solution.margins}
        result = {"verdict": solution.verdict, "obstacle": obstacle, "figures": figures, **route}
        print_json({"ok": bool(solution), "file": str(file), "warnings": opened.warnings, **result})
    else:
        verdict = f"{solution.verdict}. {solution.reason}" if solution.reason else solution.verdict
        click.echo(f"{file}: {verdict}", err=is_piped)
        for name, value in figure_lines(figures):
            click.echo(f"  {name}: {value}", err=is_piped)
        for margin in solution.margins[:1]:
            click.echo(f"  {margin.details}", err=is_piped)
        for number, step in enumerate(solution.steps if len(solution.steps) > 1 else (), 1):
            click.echo(f"  {number}. {step.text}", err=is_piped)
    sys.exit(exit_status(bool(solution)))


def _solved(level: Level, budget: int) -> tuple["Solution", "Figures"]:
    from leveleditor.analysis.checks.figures import figures_of
    from leveleditor.analysis.route.finder import RouteFinder

    finder = RouteFinder(level, budget)
    return finder.solve(), figures_of(finder.reach())
