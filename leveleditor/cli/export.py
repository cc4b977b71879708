"""The commands that write files for other programs and people: `export`, `generate` and `schema`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from leveleditor.cli.output import STDOUT, Output, output_options, parse_size
from leveleditor.cli.reading import (
    PATH,
    Inputs,
    ReadingCommand,
    level_files,
    read_level,
    reading_options,
    recursive_option,
)
from leveleditor.cli.results import EXIT_BAD_INPUT, print_json, warn
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.disk import is_folder
from leveleditor.formats.exports.batch import export_each, summary
from leveleditor.formats.exports.catalogue import ending_of, writer_for
from leveleditor.formats.exports.writer import exported_part
from leveleditor.mazes.algorithms import ALGORITHMS


@click.command(cls=ReadingCommand, short_help="Convert levels to another format.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@output_options
@click.option("--all-layers", is_flag=True, help="Include the layers that the level leaves out of exports.")
@click.option("--update", is_flag=True, help="Write the rows back into OUT, the script that the level came from.")
@recursive_option
@reading_options
def export(
    files: tuple[Path, ...], output: Output, all_layers: bool, update: bool, recursive: bool, options: ReadOptions
) -> None:
    """Convert each FILE, a level, a script map or a grid maze, to another format.

    A folder stands for the .json levels in it. OUT is a folder if FILE is one or there are several, if it is one
    already, or if it ends in a slash.
    """
    output = replace(output, options=replace(output.options, all_layers=all_layers))
    if update:
        _update(files, output, options)
    elif len(files) > 1 or is_folder(files[0]) or _names_a_folder(output.target):
        _export_into_folder(level_files(files, recursive, output=Path(output.target)), output, options)
    else:
        output.check()
        output.write(read_level(files[0], options), files[0])


def _names_a_folder(target: str) -> bool:
    return target != STDOUT and (target.endswith(("/", os.sep)) or is_folder(target))


def _update(files: tuple[Path, ...], output: Output, options: ReadOptions) -> None:
    from leveleditor.formats.script.update import update_script

    if len(files) > 1 or output.target == STDOUT or _names_a_folder(output.target):
        raise click.UsageError("--update takes one FILE, and as OUT the script that it came from")
    if output.options.format not in (None, "js", "rows") or output.options.copy_textures or output.wants_route:
        raise click.UsageError("--update keeps the script's own form; leave out --format, --copy-textures and --route")
    level = read_level(files[0], options)
    report = update_script(level if output.options.all_layers else exported_part(level), Path(output.target), files[0])
    for message in report.warnings:
        warn(message)
    click.echo(report.summary)


def _export_into_folder(found: Inputs, output: Output, options: ReadOptions) -> None:
    folder, writer = Path(output.target), writer_for(None, output.options.format)
    if output.target == STDOUT or (ending_of(folder) and not _names_a_folder(output.target)):
        raise click.UsageError("several files need a folder as OUT, and --format to choose their format")
    output = replace(output, options=replace(output.options, format=writer.name))
    output.check()

    def export_one(file: Path, path: Path) -> None:
        replace(output, target=str(path)).write(read_level(file, options), file)

    outcomes = []
    for outcome in export_each(found.files, folder, writer, export_one):
        click.echo(outcome.error or f"{outcome.file} -> {outcome.output}", err=bool(outcome.error))
        outcomes.append(outcome)
    click.echo(summary(outcomes, folder))
    if found.refused or any(outcome.error for outcome in outcomes):
        sys.exit(EXIT_BAD_INPUT)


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
    type=click.Choice(["level", "baked"]),
    default="level",
    show_default=True,
    help="The kind of file to describe.",
)
def schema(format_name: str) -> None:
    """Print the JSON Schema of the level file, or of baked JSON."""
    from leveleditor.formats.exports.schemas import SCHEMAS

    print_json(SCHEMAS[format_name]())
