"""The commands that write files for other programs and people: `export`, `generate` and `schema`."""

import sys
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any

import click

from leveleditor.cli.output import STDOUT, Output, names_folder, output_options, parse_size
from leveleditor.cli.reading import (
    PATH,
    Inputs,
    ReadingCommand,
    are_many,
    level_files,
    read_file,
    reading_options,
    recursive_option,
)
from leveleditor.cli.results import exit_status, json_option, print_json, unreadable, warn
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.exports.batch import export_each, summary
from leveleditor.formats.exports.catalogue import ending_of, writer_for
from leveleditor.formats.exports.writer import exported_part
from leveleditor.mazes.algorithms import ALGORITHMS


@click.command(cls=ReadingCommand, short_help="Convert levels to another format.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@output_options
@click.option("--all-layers", is_flag=True, help="Include the layers that the level leaves out of exports.")
@click.option("--update", is_flag=True, help="Write the rows back into OUT, the script that the level came from.")
@json_option
@recursive_option
@reading_options
def export(
    files: tuple[Path, ...],
    output: Output,
    all_layers: bool,
    update: bool,
    as_json: bool,
    recursive: bool,
    options: ReadOptions,
) -> None:
    """Convert each FILE, a level, a script map or a grid maze, to another format.

    A folder stands for the .json levels in it. OUT is a folder if FILE is one or there are several, if it is one
    already, or if it ends in a slash.
    """
    output = replace(output, options=replace(output.options, all_layers=all_layers))
    if as_json and output.target == STDOUT:
        raise click.UsageError("--json and -o - would share stdout; give -o a file")
    if update:
        reports = [_update(files, output, options, as_json)]
    elif are_many(files) or (names_folder(output.target) and not _is_project(output)):
        found = level_files(files, recursive, output=Path(output.target))
        reports = [*starmap(unreadable, found.refused.items()), *_export_into_folder(found, output, options, as_json)]
    else:
        output.check()
        reports = [_export_file(files[0], output, options)]
    is_ok = all(report["ok"] for report in reports)
    if as_json:
        print_json({"ok": is_ok, "files": reports})
    if not is_ok:
        sys.exit(exit_status(False, True))


def _export_file(file: Path, output: Output, options: ReadOptions) -> dict[str, Any]:
    opened = read_file(file, options)
    messages = {"warnings": [*opened.warnings, *output.write(opened.level, file)], "remarks": opened.remarks}
    return {"ok": True, "file": str(file), "output": output.target, "format": output.writer.name, **messages}


def _is_project(output: Output) -> bool:
    ending = ending_of(Path(output.target))
    return (output.options.format is not None or ending is not None) and output.writer.is_project


def _update(files: tuple[Path, ...], output: Output, options: ReadOptions, as_json: bool) -> dict[str, Any]:
    from leveleditor.formats.script.update import update_script

    if len(files) > 1 or output.target == STDOUT or names_folder(output.target):
        raise click.UsageError("--update takes one FILE, and as OUT the script that it came from")
    if output.options.format not in (None, "js", "rows") or output.options.copy_textures or output.wants_route:
        raise click.UsageError("--update keeps the script's own form; leave out --format, --copy-textures and --route")
    level = (opened := read_file(files[0], options)).level
    report = update_script(level if output.options.all_layers else exported_part(level), Path(output.target), files[0])
    for message in report.warnings:
        warn(message)
    click.echo(report.summary, err=as_json)
    messages = {"warnings": [*opened.warnings, *report.warnings], "remarks": opened.remarks}
    return {"ok": True, "file": str(files[0]), "output": output.target, "format": "js", **messages}


def _export_into_folder(found: Inputs, output: Output, options: ReadOptions, as_json: bool) -> list[dict[str, Any]]:
    folder, writer = Path(output.target), writer_for(None, output.options.format)
    if output.target == STDOUT or (ending_of(folder) and not names_folder(output.target)):
        raise click.UsageError("several files need a folder as OUT, and --format to choose their format")
    output = replace(output, options=replace(output.options, format=writer.name))
    output.check()

    outcomes, reports = [], []

    def export_one(file: Path, path: Path) -> None:
        reports.append(_export_file(file, replace(output, target=str(path)), options))

    for outcome in export_each(found.files, folder, writer, export_one):
        if outcome.error:
            warn(outcome.error)
            reports.append(unreadable(outcome.file, outcome.error))
        elif not as_json:
            click.echo(f"{outcome.file} -> {outcome.output}")
        outcomes.append(outcome)
    if not as_json:
        click.echo(summary(outcomes, folder))
    return reports


def _maze_size(context: click.Context, option: click.Parameter, text: str) -> tuple[int, int]:
    return parse_size(text, "COLUMNSxROWS, such as 16x16")


@click.command(
    context_settings={"show_default": True},
    epilog="\n\n".join(f"{name}: {algorithm.description}" for name, algorithm in ALGORITHMS.items()),
)
@click.option("--size", default="16x16", metavar="WxH", callback=_maze_size, help="Columns and rows of cells.")
@click.option("--seed", default=0, help="The same seed gives the same maze.")
@click.option("--algorithm", default="backtracker", type=click.Choice(list(ALGORITHMS)))
@click.option("--loops", default=0.0, metavar="SHARE", help="The share of dead ends to open, from 0 to 1.")
@click.option("--storeys", default=1, help="Storeys, joined by stairs.")
@click.option("--coins", default=0, help="Coins, in dead ends first.")
@click.option("--keys", default=0, help="Keys, each with a door on the way to the finish.")
@click.option("--cell", default=2.0, metavar="METRES", help="The side of a cell.")
@click.option("--wall-height", default=2.5, metavar="METRES", help="The height of the walls, and of a storey.")
@output_options
def generate(size: tuple[int, int], output: Output, **options: Any) -> None:
    """Generate a maze."""
    from leveleditor.mazes.generate import generate as generate_maze

    output.check()
    output.write(generate_maze(*size, **options))


@click.command()
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["level", "baked", "run"]),
    default="level",
    show_default=True,
    help="The kind of file to describe.",
)
def schema(format_name: str) -> None:
    """Print the JSON Schema of the level file, of baked JSON, or of run files."""
    from leveleditor.formats.schemas import SCHEMAS

    print_json(SCHEMAS[format_name]())
