"""The `leveleditor` command. A new command is a click command in this package, and an entry in `COMMANDS`."""

import glob
import io
import os
import sys
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NoReturn

import click

from leveleditor import __version__
from leveleditor.cli.check import check
from leveleditor.cli.export import export, generate, schema
from leveleditor.cli.launch import edit, play
from leveleditor.cli.pack import pack
from leveleditor.cli.render import render
from leveleditor.cli.replay import replay
from leveleditor.cli.results import EXIT_BAD_INPUT, EXIT_INTERRUPTED, warn
from leveleditor.cli.solve import solve
from leveleditor.cli.versions import diff, merge
from leveleditor.model.errors import LevelError

COMMANDS: tuple[click.Command, ...] = (check, diff, export, generate, merge, pack, play, render, replay, schema, solve)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click would exit with 1, which means that the level has failed.
            warn("leveleditor: interrupted")
            sys.exit(EXIT_INTERRUPTED)


@click.group(cls=_Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def command_line() -> None:
    """A desktop editor for 3D maze levels.

    With no command, `leveleditor [FILE]` opens the editor. It takes the reading options of `export`.
    """


def _expanded(arguments: list[str]) -> Iterator[str]:
    """Expands variables and wildcards, which Windows's shells do not.

    click's own expansion would also match outputs against existing files, and take brackets in a name for a pattern.
    """
    options = [each for command in (*COMMANDS, edit) for each in command.params if isinstance(each, click.Option)]
    take_values = {name for option in options if not option.is_flag for name in option.opts}
    for before, typed in pairwise(["", *arguments]):
        argument = os.path.expandvars(os.path.expanduser(typed))  # noqa: PTH111
        is_pattern = before not in take_values and not argument.startswith("-") and {"*", "?"} & set(argument)
        matches = glob.glob(argument.replace("[", "[[]"), recursive=True) if is_pattern else []  # noqa: PTH207
        yield from sorted(matches) or [argument]


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may have characters that the terminal cannot show.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = list(_expanded(sys.argv[1:])) if sys.platform == "win32" else sys.argv[1:]
        first = next(iter(arguments), "")
        is_command = first in command_line.commands or first in ("-h", "--help", "--version")
        command = command_line if is_command else edit
        command(arguments, "leveleditor", windows_expand_args=False)
    except LevelError as error:
        warn(str(error))
    except Exception as error:
        if os.environ.get("LEVELEDITOR_DEBUG"):
            raise
        warn(f"leveleditor: failed unexpectedly: {error!r}; set LEVELEDITOR_DEBUG=1 to see where")
    sys.exit(EXIT_BAD_INPUT)
