"""Works on many files at once, with a process for each core."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

import click

from leveleditor.cli.results import unreadable, warn
from leveleditor.formats.disk import is_file
from leveleditor.model.errors import LevelError

Report = dict[str, Any]

jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1, 1024), metavar="N", help="Files to work on at once; by default one a core."
)


def reports_of(work: Callable[[Path], Report], files: Sequence[Path], jobs: int | None) -> Iterator[Report]:
    """Yields the reports, and prints the messages, in the files' order. `work` must be fit to pickle."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Another process cannot read this one's pipes.
    if (count := min(jobs or cores, len(files))) < 2 or not all(map(is_file, files)):
        yield from (_attempted(work, file) for file in files)
        return
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # Windows takes no more workers than this. Ctrl+C ends each without a traceback.
    context, quiet = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_DFL)
    pool = ProcessPoolExecutor(min(count, 61), context, signal.signal, quiet)
    try:
        for report, messages in pool.map(partial(_with_messages, work), files):
            click.echo(messages, err=True, nl=False)
            yield report
    except BrokenProcessPool:
        raise LevelError("leveleditor: a worker was killed, perhaps for lack of memory; try --jobs 1") from None
    except BaseException:
        for child in multiprocessing.active_children():
            child.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _attempted(work: Callable[[Path], Report], file: Path) -> Report:
    try:
        return work(file)
    except LevelError as error:
        warn(str(error))
        return unreadable(file, str(error))


def _with_messages(work: Callable[[Path], Report], file: Path) -> tuple[Report, str]:
    with redirect_stderr(StringIO()) as messages:
        return _attempted(work, file), messages.getvalue()
