"""`leveleditor play`."""

import sys
from pathlib import Path

import click

from leveleditor.cli.reading import PATH, ReadingCommand, read_level, reading_options
from leveleditor.formats.base import ReadOptions
from leveleditor.formats.writing import make_folder
from leveleditor.ui.requirements import window_libraries


@click.command(cls=ReadingCommand, short_help="Play a level with no editor, and record the runs.")
@click.argument("file", type=PATH)
@click.option("--fullscreen", is_flag=True, help="Fill the screen. The menu switches while playing.")
@click.option(
    "--runs", metavar="FOLDER", type=PATH, help='Where to record; by default "leveleditor runs" in Documents.'
)
@reading_options
def play(file: Path, fullscreen: bool, runs: Path | None, options: ReadOptions) -> None:
    """Play FILE, a level or a pack, with no editor. Each try is recorded, and its file's path printed."""
    level = read_level(file, options)
    with window_libraries():
        from leveleditor.ui.play.game_window import run_game
    if runs:
        make_folder(runs)
    sys.exit(run_game(level, file, runs, fullscreen))
