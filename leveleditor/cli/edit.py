"""`leveleditor [FILE]`: opens the editor."""

import os
import sys
from pathlib import Path

import click

from leveleditor.cli.reading import reading_options
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.files import open_level
from leveleditor.model.errors import LevelError

_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY")


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file", nargs=-1, metavar="[FILE]", type=click.Path(path_type=Path, readable=False))
@reading_options
def edit(file: tuple[Path, ...], options: ReadOptions) -> None:
    """Open the editor on FILE, or on a sample maze."""
    path = file[0] if file else None
    if path and not path.suffix and not path.exists():
        raise click.UsageError(f"'{path}' is neither a command nor a file; `leveleditor --help` lists the commands")
    if len(file) > 1:
        raise click.UsageError("the editor opens one file at a time")
    opened = open_level(path, options) if path else None
    for message in opened.warnings if opened else ():
        click.echo(message, err=True)
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, _DISPLAY_VARIABLES)):
        raise LevelError("leveleditor: there is no display to open the editor on; `export` and `render` need none")
    try:
        from leveleditor.ui.app import run_editor
    except ImportError as error:
        raise LevelError(f"leveleditor: the editor needs a system library that is missing: {error}") from None
    sys.exit(run_editor(path, opened))
