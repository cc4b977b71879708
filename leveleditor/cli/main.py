"""The `leveleditor` command. A new command is a module here and one line in `COMMANDS`."""

import glob
import io
import os
import sys
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NoReturn

import click

from leveleditor.cli.check import check
from leveleditor.cli.edit import edit
from leveleditor.cli.export import export
from leveleditor.cli.generate import generate
from leveleditor.cli.pack import pack
from leveleditor.cli.play import play
from leveleditor.cli.render import render
from leveleditor.cli.replay import replay
from leveleditor.cli.schema import schema
from leveleditor.cli.solve import solve
from leveleditor.cli.status import BAD_INPUT, INTERRUPTED
from leveleditor.model.errors import LevelError

COMMANDS: tuple[click.Command, ...] = (check, export, generate, pack, play, render, replay, schema, solve)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click would exit with 1, which says that the level falls short
            click.echo("leveleditor: interrupted", err=True)
            sys.exit(INTERRUPTED)


@click.group(cls=_Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="leveleditor")
def command_line() -> None:
    """A desktop editor for 3D maze levels.

    With no command, `leveleditor [FILE]` opens the editor. It takes the reading options of `export`.
    """


def _expanded(arguments: list[str]) -> Iterator[str]:
    """Does what Windows's shells leave undone. Only inputs are patterns, and brackets are part of a name there."""
    options = [each for command in (*COMMANDS, edit) for each in command.params if isinstance(each, click.Option)]
    take_values = {name for option in options if not option.is_flag for name in option.opts}
    for before, typed in pairwise(["", *arguments]):
        argument = os.path.expandvars(os.path.expanduser(typed))  # noqa: PTH111
        is_pattern = before not in take_values and not argument.startswith("-") and {"*", "?"} & set(argument)
        matches = glob.glob(argument.replace("[", "[[]"), recursive=True) if is_pattern else []  # noqa: PTH207
        yield from sorted(matches) or [argument]


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name or a note may have letters that the terminal lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = list(_expanded(sys.argv[1:])) if sys.platform == "win32" else sys.argv[1:]
        first = next(iter(arguments), "")
        is_command = first in command_line.commands or first in ("-h", "--help", "--version")
        (command_line if is_command else edit)(arguments, "leveleditor", windows_expand_args=False)
    except LevelError as error:
        click.echo(str(error), err=True)
    except Exception as error:
        if os.environ.get("LEVELEDITOR_DEBUG"):
            raise
        click.echo(f"leveleditor: failed unexpectedly: {error!r}; set LEVELEDITOR_DEBUG=1 to see where", err=True)
    sys.exit(BAD_INPUT)
