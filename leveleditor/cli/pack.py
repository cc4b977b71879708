"""`leveleditor pack`."""

from pathlib import Path

import click

from leveleditor.cli.reading import PATH, read_level, reading_options
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.exports.guard import is_same_file
from leveleditor.formats.pack import write_pack


@click.command(short_help="Zip a level and its images for testers.")
@click.argument("file", type=PATH)
@click.option("-o", "--output", metavar="OUT.zip", type=PATH, help="By default, FILE's name with .zip, beside it.")
@reading_options
def pack(file: Path, output: Path | None, options: ReadOptions) -> None:
    """Write FILE and its images as one zip for testers, which `leveleditor play` opens."""
    level = read_level(file, options)
    output = output or file.with_suffix(".zip")
    if output.suffix.lower() != ".zip" or is_same_file(output, file):
        raise click.UsageError("OUT must end in .zip, and be another file than FILE")
    for message in write_pack(level, output):
        click.echo(message, err=True)
    click.echo(output)
