"""The options shared by every command that reads a level."""

import re
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from leveleditor.formats.base import Cell, ReadOptions
from leveleditor.formats.files import Opened, open_level
from leveleditor.model.level import Level

# What is wrong with a file is for its reader to say, in the form of every other message.
PATH = click.Path(path_type=Path, readable=False)


def _roles_by_array(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} must be NAME=ROLE, such as walls=solid")
    return {name: role for name, _, role in (pair.rpartition("=") for pair in pairs)}


def _cell(context: click.Context, option: click.Parameter, text: str | None) -> Cell | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", text)):
        raise click.BadParameter(f"{text!r} must be COL,ROW, counted from 0, such as 3,0")
    return int(match[1]), int(match[2])


# One for each field of `ReadOptions`.
_OPTIONS = (
    click.option("--level", type=int, metavar="N", help="Script maps: the level [N] to read; by default the lowest."),
    click.option(
        "--array",
        multiple=True,
        metavar="NAME=ROLE",
        callback=_roles_by_array,
        help="Script maps: read just the arrays named, in these roles. Repeatable.",
    ),
    click.option("--all-keys", is_flag=True, help="Script maps: the finish needs every key, not any one."),
    click.option("--swap-size", is_flag=True, help="Script maps: rows give the height before the width."),
    click.option("--negate", default="", metavar="AXES", help="Script maps: the axes that the game negates, as in xz."),
    click.option("--opacity-cell", is_flag=True, help="Script maps: a row's tenth cell is its opacity."),
    click.option("--cell", default=ReadOptions.cell, metavar="METRES", help="Grid mazes: a cell's width (2)."),
    click.option(
        "--wall-height", default=ReadOptions.wall_height, metavar="METRES", help="Grid mazes: the walls' height (2.5)."
    ),
    click.option("--start", metavar="COL,ROW", callback=_cell, help="Grid mazes: the start's cell, counted from 0."),
    click.option("--finish", metavar="COL,ROW", callback=_cell, help="Grid mazes: the finish's cell, counted from 0."),
)


class ReadingCommand(click.Command):
    """Its help lists the reading options apart, since they would bury its own."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        names = {field.name for field in fields(ReadOptions)}
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        for title, reads in (("Options", False), ("Options for reading script maps and grid mazes", True)):
            rows = [each.get_help_record(ctx) for each in options if (each.name in names) == reads]
            with formatter.section(title):
                formatter.write_dl(list(filter(None, rows)))


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and hands them to the command as one `options` argument."""

    @wraps(command)
    def with_options(**given: Any) -> None:
        options = ReadOptions(**{field.name: given.pop(field.name) for field in fields(ReadOptions)})
        command(options=options, **given)

    for option in reversed(_OPTIONS):
        with_options = option(with_options)
    return with_options


def read_file(path: Path, options: ReadOptions) -> Opened:
    """Says the warnings."""
    opened = open_level(path, options)
    for message in opened.warnings:
        click.echo(message, err=True)
    return opened


def read_level(path: Path, options: ReadOptions) -> Level:
    return read_file(path, options).level
