"""`leveleditor export`, and the output options that other commands share with it."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from leveleditor.cli.reading import read_level, reading_options
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.level_json import LEVEL_FORMAT
from leveleditor.formats.writing import WRITABLE, encoded, write_level
from leveleditor.model.level import Level


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--force", is_flag=True, help="Replace OUT even if it is a script."),
        click.option("--format", "format_name", type=click.Choice(list(WRITABLE)), help="By default, by OUT's ending."),
        click.option("-o", "--output", required=True, metavar="OUT", help="The file to write, or - for stdout."),
    ):
        command = option(command)
    return command


def write_output(level: Level, output: str, format_name: str | None, force: bool) -> None:
    if output == "-":
        sys.stdout.buffer.write(encoded(level, format_name or LEVEL_FORMAT.name))
        sys.stdout.buffer.flush()
    else:
        write_level(level, Path(output), format_name, replace_script=force)


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@output_options
@reading_options
def export(file: Path, output: str, format_name: str | None, force: bool, options: ReadOptions) -> None:
    """Convert FILE, a level or a script map, to another format."""
    write_output(read_level(file, options), output, format_name, force)
