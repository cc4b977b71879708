"""How commands report: their exit statuses, their JSON, their messages and their progress."""

import json
import shutil
import sys
import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec

from leveleditor.analysis.graph.budget import DEFAULT_TICKS
from leveleditor.model.errors import CoreError, LevelError, enough_memory
from leveleditor.model.progress import Progress

EXIT_OK = 0
# Errors were found, the level is not solved, or a run does not finish.
EXIT_FAILED = 1
# The command was misused, or a file cannot be read.
EXIT_BAD_INPUT = 2
# This is what a shell reports for a program that Ctrl+C has ended.
EXIT_INTERRUPTED = 130

# Work that ends sooner shows no progress, and does not wait for tqdm to be imported.
_PROGRESS_DELAY_SECONDS = 0.5
_PROGRESS_INTERVAL_SECONDS = 0.2

T = TypeVar("T")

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


def exit_status(passed: bool, has_unreadable_file: bool = False) -> int:
    if has_unreadable_file:
        return EXIT_BAD_INPUT
    return EXIT_OK if passed else EXIT_FAILED


def warn(message: str) -> None:
    click.echo(message, err=True)


def print_json(result: object) -> None:
    click.echo(json.dumps(msgspec.to_builtins(result), indent=2))


def printable(text: str) -> str:
    """Names are the designer's own text, which must not break the line or send commands to the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def unreadable(file: Path, message: str) -> dict[str, Any]:
    """Returns the JSON report for a file that cannot be read."""
    return {"ok": False, "file": str(file), "error": message, "warnings": []}


def with_progress(file: str, work: Callable[[], T]) -> T:
    """Does slow work on a file, and shows its progress if stderr is a terminal."""
    progress, done = Progress(), threading.Event()
    display = threading.Thread(target=_show_progress, args=(file, progress, done), daemon=True)
    display.start()
    try:
        with enough_memory():
            return progress.run(work)
    except CoreError as error:
        raise CoreError(f"{file}: {error}") from error
    finally:
        done.set()
        display.join()


def _show_progress(file: str, progress: Progress, done: threading.Event) -> None:
    if not sys.stderr.isatty() or done.wait(_PROGRESS_DELAY_SECONDS):
        return
    from tqdm import tqdm

    # Left to itself, tqdm shows nothing on a terminal that reports no size, as in some containers.
    columns, rows = shutil.get_terminal_size()
    # The file comes last, since tqdm cuts a long line at its end.
    form = "{desc} [{elapsed}]{postfix}"
    with tqdm(desc="Starting", bar_format=form, postfix=file, leave=False, ncols=columns - 1, nrows=rows) as line:
        while not done.is_set():
            used = f", {progress.share:.0%} of the budget" if progress.share else ""
            line.set_description_str((progress.stage or "Starting") + used)
            done.wait(_PROGRESS_INTERVAL_SECONDS)
