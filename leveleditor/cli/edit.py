"""`leveleditor [FILE]`: opens the editor."""

import gc
import sys
from pathlib import Path

import click

from leveleditor.cli.reading import ReadingCommand, read_level, reading_options
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.files import collector_paused
from leveleditor.ui.requirements import has_display, window_libraries


@click.command(cls=ReadingCommand, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file", nargs=-1, metavar="[FILE]", type=click.Path(path_type=Path, readable=False))
@reading_options
def edit(file: tuple[Path, ...], options: ReadOptions) -> None:
    """Open the editor on FILE, or on a sample maze."""
    path = file[0] if file else None
    if path and not path.suffix and not path.exists():
        raise click.UsageError(f"'{path}' is neither a command nor a file; `leveleditor --help` lists the commands")
    if len(file) > 1:
        raise click.UsageError("the editor opens one file at a time")
    if path and not has_display():
        read_level(path, options)  # what is wrong with the file comes first
    with window_libraries(), collector_paused():
        from leveleditor.ui.app import run_editor

        gc.freeze()  # modules stay for good, so the collector need never look them over
    sys.exit(run_editor(path, options))
