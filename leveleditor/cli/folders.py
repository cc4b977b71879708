"""Lets a folder stand for the levels or the runs in it."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NoReturn

import click

from leveleditor.formats.disk import files_in, is_folder
from leveleditor.model.errors import LevelError

recursive_option = click.option("--recursive", "-r", is_flag=True, help="Also look in the folders of each folder.")


def level_files(paths: Sequence[Path], recursive: bool, output: Path | None = None) -> dict[Path, Path]:
    """Each file once, with the folder that it has within the one that was named.

    An `output` folder inside one that is named holds earlier exports, and is passed over.
    """
    exports = _real(output) if output else None
    if exports is None or not any(_real(path) in exports.parents for path in paths):
        return _found(paths, recursive, _is_level_file, ".json levels")
    return _found(
        paths, recursive, lambda file: exports not in _real(file).parents and _is_level_file(file), ".json levels"
    )


def run_files(paths: Iterable[Path], recursive: bool) -> list[Path]:
    from leveleditor.formats.runs.files import is_run_file  # here, so that other commands do not wait for it

    return list(_found(paths, recursive, is_run_file, "run files"))


def _is_level_file(path: Path) -> bool:
    """By name and not by content, so that a level too damaged to recognise is reported and not passed over."""
    from leveleditor.formats.exports.catalogue import ending_of
    from leveleditor.formats.runs.files import is_run_file

    ending = ending_of(path)
    return bool(ending and ending[0] == ".json") and not is_run_file(path)


def _found(paths: Iterable[Path], recursive: bool, is_wanted: Callable[[Path], bool], what: str) -> dict[Path, Path]:
    found: dict[Path, Path] = {}
    for path in paths:
        if not is_folder(path):
            found.setdefault(path, Path())
            continue
        files = list(filter(is_wanted, files_in(path, math.inf if recursive else 0, _refuse)))
        # A pipeline must not pass because it never saw some levels.
        deeper = () if recursive else files_in(path, 1, lambda _: None)
        missed = next((file for file in deeper if file.parent != path and is_wanted(file)), None)
        advice = f"add --recursive to read deeper ones, such as {missed}" if missed else "name the files directly"
        if not files:
            raise LevelError(f"{path}: this folder has no {what}; {advice}")
        if missed:
            click.echo(f"{path}: only the {what} directly in it are read; {advice}", err=True)
        for file in files:
            found.setdefault(file, file.parent.relative_to(path))
    return found


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _refuse(message: str) -> NoReturn:
    raise LevelError(message)
