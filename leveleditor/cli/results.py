"""What the commands that judge a level share: their JSON, and the route finder's budget."""

import json
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
import msgspec

from leveleditor.analysis.budget import DEFAULT_TICKS
from leveleditor.model.errors import LevelError

budget_option = click.option(
    "--budget",
    type=click.IntRange(1, 10**15),
    default=DEFAULT_TICKS,
    metavar="TICKS",
    help=f"How many ticks the search may play; by default {DEFAULT_TICKS:,}.",
)


def json_option(command: Callable[..., None]) -> Callable[..., None]:
    """A command that was asked for JSON prints some even if it cannot do its work."""

    @wraps(command)
    def with_json(as_json: bool, **rest: Any) -> None:
        try:
            command(as_json=as_json, **rest)
        except (LevelError, click.UsageError) as error:
            if as_json:
                print_json({"ok": False, "error": str(error)})
            raise

    return click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")(with_json)


def print_json(result: object) -> None:
    click.echo(json.dumps(msgspec.to_builtins(result), indent=2))


def printable(text: str) -> str:
    """Names are the designer's own text, which must not break the line or steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def unreadable(file: Path, message: str) -> dict[str, Any]:
    return {"ok": False, "file": str(file), "error": message, "warnings": []}
