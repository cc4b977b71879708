"""The commands that open a window: `leveleditor [FILE]`, which is the editor, and `play`."""

import gc
import sys
from pathlib import Path

import click

from leveleditor.cli.reading import PATH, ReadingCommand, read_level, read_pack, reading_options
from leveleditor.formats.base import ReadOptions, gc_paused
from leveleditor.formats.disk import make_folder
from leveleditor.ui.requirements import has_display, window_libraries


@click.command(cls=ReadingCommand, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file", nargs=-1, metavar="[FILE]", type=PATH)
@reading_options
def edit(file: tuple[Path, ...], options: ReadOptions) -> None:
    """Open the editor on FILE, or on a sample maze."""
    path = file[0] if file else None
    if path and not path.suffix and not path.exists():
        raise click.UsageError(f"'{path}' is neither a command nor a file; `leveleditor --help` lists the commands")
    if len(file) > 1:
        raise click.UsageError("the editor opens one file at a time")
    if path and not has_display():
        read_level(path, options)  # A fault in the file is reported before the missing display.
    with window_libraries(), gc_paused():
        from leveleditor.ui.app import run_editor

        gc.freeze()  # Modules live until exit, so the garbage collector need never scan them.
    sys.exit(run_editor(path, options))


@click.command(cls=ReadingCommand, short_help="Play a level with no editor, and record the runs.")
@click.argument("file", required=False, type=PATH)
@click.option("--fullscreen", is_flag=True, help="Fill the screen. The menu switches while playing.")
@click.option(
    "--runs", metavar="FOLDER", type=PATH, help='Where to record; by default "leveleditor runs" in Documents.'
)
@reading_options
def play(file: Path | None, fullscreen: bool, runs: Path | None, options: ReadOptions) -> None:
    """Play FILE, a level, a pack or a folder of levels, with no editor. With no FILE, it asks for one.

    Each try is recorded, and its file's path printed.
    """
    game = (read_pack(file, options), file) if file else None
    with window_libraries():
        from leveleditor.ui.play.game_window import run_game
    if runs:
        make_folder(runs)
    sys.exit(run_game(game, options, runs, fullscreen))
