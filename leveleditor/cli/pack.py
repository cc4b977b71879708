"""The `pack` command, which makes one file of some levels for testers."""

import sys
from pathlib import Path

import click

from leveleditor.cli.output import STDOUT
from leveleditor.cli.reading import (
    PATH,
    ReadingCommand,
    level_files,
    read_pack,
    reading_options,
    recursive_option,
    title_of_folder,
)
from leveleditor.cli.results import printable, warn, with_progress
from leveleditor.formats.atomic import require_destination, write_atomically
from leveleditor.formats.base import PAGE, ReadOptions, Source
from leveleditor.formats.disk import is_folder, is_same_file
from leveleditor.formats.pack import Pack
from leveleditor.model.errors import LevelError
from leveleditor.web.sharing import Sharing, encoded


@click.command(cls=ReadingCommand, short_help="Pack levels for testers, as a web page or a zip.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", metavar="OUT", type=PATH, help="A .html or a .zip; by default the first FILE's .zip.")
@click.option("--title", default="", help="The game's name; by default the FILE's, or with several, OUT's.")
@click.option("--no-minimap", is_flag=True, help="Give players no minimap.")
@click.option("--ghost", is_flag=True, help="Let players race the proved route.")
@click.option("--no-route", is_flag=True, help="Do not warn of levels that cannot be finished, which is quicker.")
@click.option("--strict", is_flag=True, help="After a warning about a level, write nothing and exit with 1.")
@recursive_option
@reading_options
def pack(
    files: tuple[Path, ...],
    output: Path | None,
    title: str,
    no_minimap: bool,
    ghost: bool,
    no_route: bool,
    strict: bool,
    recursive: bool,
    options: ReadOptions,
) -> None:
    """Write the levels and their images as one game, which plays them in order. A folder stands for its levels.

    A .html plays in a browser, offline. A .zip is for `leveleditor play`, and `-o -` writes one to stdout.
    """
    first = files[0] if files[0].name not in ("", "..") else files[0].resolve()
    if (inputs := level_files(files, recursive)).refused:
        raise LevelError("Nothing was packed, since levels would be missing.")
    packs, output = [read_pack(file, options) for file in inputs.files], output or first.with_suffix(".zip")
    is_piped = str(output) == STDOUT
    if is_piped and sys.stdout.isatty():
        raise click.UsageError("a zip is not text; name a file, or pipe it into a program")
    if ghost and no_route:
        raise click.UsageError("--ghost shows the route, so it cannot go with --no-route")
    if not is_piped:
        if output.suffix.lower() not in (".zip", *PAGE.suffixes) or any(is_same_file(output, each) for each in files):
            raise click.UsageError("OUT must end in .zip or .html, and must not be a FILE itself")
        require_destination(output)
    path = first.with_suffix(".zip") if is_piped else output
    own_title = title_of_folder(first) if is_folder(first) else packs[0].title
    name = title.encode(errors="replace").decode() or (Source(path, b"").title if len(files) > 1 else own_title)
    game = Pack([level for each in packs for level in each.levels], name, not no_minimap)
    data, warnings = with_progress(str(path), lambda: encoded(game, path, Sharing(ghost, not no_route)))
    for message in warnings:
        warn(printable(message))
    if strict and warnings:
        warn(f"{path}: nothing was packed")
        sys.exit(1)
    if is_piped:
        sys.stdout.buffer.write(data)
    else:
        write_atomically(output, data)
        click.echo(output)
