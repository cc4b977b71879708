"""`leveleditor pack`."""

import sys
from pathlib import Path

import click

from leveleditor.cli.reading import PATH, ReadingCommand, read_level, reading_options
from leveleditor.formats.atomic import require_destination, write_atomically
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.disk import is_same_file
from leveleditor.formats.pack import encoded_pack


@click.command(cls=ReadingCommand, short_help="Zip a level and its images for testers.")
@click.argument("file", type=PATH)
@click.option("-o", "--output", metavar="OUT.zip", type=PATH, help="By default FILE's name with .zip; - is stdout.")
@reading_options
def pack(file: Path, output: Path | None, options: ReadOptions) -> None:
    """Write FILE and its images as one zip for testers, which `leveleditor play` opens."""
    level, output = read_level(file, options), output or file.with_suffix(".zip")
    is_piped = str(output) == "-"
    if is_piped and sys.stdout.isatty():
        raise click.UsageError("a zip is not text; name a file, or pipe it into a program")
    if not is_piped and (output.suffix.lower() != ".zip" or is_same_file(output, file)):
        raise click.UsageError("OUT must end in .zip, and be another file than FILE")
    if not is_piped:
        require_destination(output)
    data, warnings = encoded_pack(level, file if is_piped else output)
    for message in warnings:
        click.echo(message, err=True)
    if is_piped:
        sys.stdout.buffer.write(data)
    else:
        write_atomically(output, data)
        click.echo(output)
