"""Lets a folder stand for the levels or the runs in it."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from leveleditor.formats.disk import files_in, is_folder
from leveleditor.model.errors import LevelError

recursive_option = click.option("--recursive", "-r", is_flag=True, help="Also look in the folders of each folder.")


class Found(NamedTuple):
    # Each file once, with the folder that it has within the one that was named.
    files: dict[Path, Path]
    # Folders that could not be read, or held nothing, each with its message.
    refused: dict[Path, str]


def level_files(paths: Sequence[Path], recursive: bool, output: Path | None = None) -> Found:
    """An `output` folder inside one that is named holds earlier exports, and is passed over."""
    exports = _real(output) if output else None
    is_inside = exports is not None and any(_real(path) in exports.parents for path in paths)

    def is_wanted(file: Path) -> bool:
        return not (is_inside and exports in _real(file).parents) and _is_level_file(file)

    return _found(paths, recursive, is_wanted, ".json levels")


def run_files(paths: Iterable[Path], recursive: bool) -> Found:
    from leveleditor.formats.runs.files import is_run_file  # here, so that other commands do not wait for it

    return _found(paths, recursive, is_run_file, "run files")


def _is_level_file(path: Path) -> bool:
    """By name and not by content, so that a level too damaged to recognise is reported and not passed over."""
    from leveleditor.formats.exports.catalogue import ending_of
    from leveleditor.formats.runs.files import is_run_file

    ending = ending_of(path)
    return bool(ending and ending[0] == ".json") and not is_run_file(path)


def _found(paths: Iterable[Path], recursive: bool, is_wanted: Callable[[Path], bool], what: str) -> Found:
    found = Found({}, {})
    for path in paths:
        if not is_folder(path):
            found.files.setdefault(path, Path())
            continue
        walk = files_in(path, math.inf if recursive else 0, found.refused.__setitem__, _say_link)
        files = list(filter(is_wanted, walk))
        # A pipeline must not pass because it never saw some levels.
        deeper = () if recursive else files_in(path, 1)
        missed = next((file for file in deeper if file.parent != path and is_wanted(file)), None)
        advice = f"add --recursive to read deeper ones, such as {missed}" if missed else "name the files directly"
        if not files:
            found.refused.setdefault(path, f"{path}: this folder has no {what}; {advice}")
        elif missed:
            click.echo(f"{path}: only the {what} directly in it are read; {advice}", err=True)
        for file in files:
            found.files.setdefault(file, file.parent.relative_to(path))
    if not found.files:
        raise LevelError("\n".join(found.refused.values()))
    for message in found.refused.values():
        click.echo(message, err=True)
    return found


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _say_link(link: Path) -> None:
    click.echo(f"{link}: this link to a folder is not followed; name it too", err=True)
