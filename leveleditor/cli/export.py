"""`leveleditor export`."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import click

from leveleditor.cli.folders import Found, level_files, recursive_option
from leveleditor.cli.output import STDOUT, Output, output_options, warn
from leveleditor.cli.reading import PATH, ReadingCommand, read_level, reading_options
from leveleditor.cli.status import BAD_INPUT
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.disk import is_folder
from leveleditor.formats.exports.batch import export_each, summary
from leveleditor.formats.exports.catalogue import ending_of, writer_for
from leveleditor.formats.exports.layers import exported_part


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
    from leveleditor.formats.script.update import update_script  # here, since only this needs it

    if len(files) > 1 or output.target == STDOUT or _names_a_folder(output.target):
        raise click.UsageError("--update takes one FILE, and as OUT the script that it came from")
    if output.options.format not in (None, "js", "rows") or output.options.copy_textures or output.wants_route:
        raise click.UsageError("--update keeps the script's own form; leave out --format, --copy-textures and --route")
    level = read_level(files[0], options)
    report = update_script(level if output.options.all_layers else exported_part(level), Path(output.target), files[0])
    for message in report.warnings:
        warn(message)
    click.echo(report.summary)


def _export_into_folder(found: Found, output: Output, options: ReadOptions) -> None:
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
        sys.exit(BAD_INPUT)
