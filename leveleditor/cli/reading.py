"""The options shared by every command that reads a level."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from leveleditor.formats.base import ReadOptions
from leveleditor.formats.files import open_level
from leveleditor.model.level import Level


def _roles_by_array(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} must be NAME=ROLE, such as walls=solid")
    return {name: role for name, _, role in (pair.rpartition("=") for pair in pairs)}


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and hands them to the command as one `options` argument."""

    @click.option("--level", type=int, metavar="N", help="Script maps: the level [N] to read; by default the lowest.")
    @click.option(
        "--array",
        multiple=True,
        metavar="NAME=ROLE",
        callback=_roles_by_array,
        help="Script maps: read just the arrays named, in these roles. Repeatable.",
    )
    @click.option("--all-keys", is_flag=True, help="Script maps: the finish needs every key, not any one.")
    @wraps(command)
    def with_options(level: int | None, array: dict[str, str], all_keys: bool, **others: Any) -> None:
        command(options=ReadOptions(level, array, all_keys), **others)

    return with_options


def read_level(path: Path, options: ReadOptions) -> Level:
    opened = open_level(path, options)
    for message in opened.warnings:
        click.echo(message, err=True)
    return opened.level
