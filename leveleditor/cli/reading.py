"""How commands read: the reading options, and folders that stand for the levels or runs in them."""

import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from leveleditor.cli.results import warn
from leveleditor.formats.base import Cell, ReadOptions, Source
from leveleditor.formats.disk import files_in, is_file, is_folder
from leveleditor.formats.exports.catalogue import ending_of
from leveleditor.formats.files import OpenedLevel, open_level, open_pack
from leveleditor.formats.pack import Pack, listed_titles
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level

# click does not check the file, so that the reader reports any fault in the same form as every other message.
PATH = click.Path(path_type=Path, readable=False)
# The levels of a pack are named as if it were a folder: game.zip/level-2-the-moat.
_IN_PACK = re.compile(r"level-(\d{1,9})(-[\w-]*)?")
recursive_option = click.option("--recursive", "-r", is_flag=True, help="Also look in the folders of each folder.")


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


# There is one option for each field of `ReadOptions`.
_OPTIONS = (
    click.option(
        "--level", type=int, metavar="N", help="Script maps and packs: the level to read; by default the first."
    ),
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
    click.option(
        "--wall", default="", metavar="LIST", help="Grid mazes: the letters, numbers or colours that are walls."
    ),
    click.option(
        "--layer", default="", metavar="NAME", help="Grid mazes: which layer or maze to read, also by number."
    ),
)


class ReadingCommand(click.Command):
    """Its help lists the reading options separately, since they would bury its own."""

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


def read_file(path: Path, options: ReadOptions) -> OpenedLevel:
    """Opens a level, and prints its warnings."""
    if (inside := _IN_PACK.fullmatch(path.name)) and is_file(path.parent):
        path, options = path.parent, replace(options, level=int(inside[1]))
    opened = open_level(path, options)
    for message in (*opened.warnings, *opened.remarks):
        warn(message)
    return opened


def read_level(path: Path, options: ReadOptions) -> Level:
    return read_file(path, options).level


def read_pack(path: Path, options: ReadOptions) -> Pack:
    """A folder is one game, with its levels in the order of their names."""
    if is_folder(path):
        levels = [level for file in level_files([path], False).files for level in read_pack(file, options).levels]
        return Pack(levels, title_of_folder(path))
    pack, warnings = open_pack(path, options)
    for message in warnings:
        warn(message)
    return pack


def title_of_folder(path: Path) -> str:
    title = Source(_real(path), b"").title.replace("_", " ")
    return title[:1].upper() + title[1:]


class Inputs(NamedTuple):
    # This maps each file to its subfolder within the folder that was named.
    files: dict[Path, Path]
    # This maps each folder that could not be read, or held nothing, to its message.
    refused: dict[Path, str]


def are_many(paths: Sequence[Path]) -> bool:
    return len(paths) > 1 or is_folder(paths[0])


def level_files(paths: Sequence[Path], recursive: bool, output: Path | None = None) -> Inputs:
    """An `output` folder inside one that is named holds earlier exports, and is skipped."""
    exports = _real(output) if output else None
    is_inside = exports is not None and any(_real(path) in exports.parents for path in paths)

    def is_wanted(file: Path) -> bool:
        return not (is_inside and exports in _real(file).parents) and _is_level_file(file)

    return _expand_folders(paths, recursive, is_wanted, ".json levels", "name the files directly")


def every_level(paths: Sequence[Path], recursive: bool, options: ReadOptions) -> Inputs:
    """Like `level_files`, but a pack of several levels stands for them all, unless `--level` chooses one."""
    inputs = level_files(paths, recursive)
    files: dict[Path, Path] = {}
    for file, folder in inputs.files.items():
        titles = listed_titles(file) if options.level is None and file in paths else []
        names = ["-".join(re.findall(r"\w+", f"level {n} {title[:40].lower()}")) for n, title in enumerate(titles, 1)]
        files |= {file / name: folder for name in names} if len(names) > 1 else {file: folder}
    return Inputs(files, inputs.refused)


def run_files(paths: Sequence[Path], recursive: bool) -> Inputs:
    return _expand_folders(
        paths, recursive, _is_run_file, "run files", "`leveleditor solve LEVELS -o FOLDER` writes some"
    )


def _is_level_file(path: Path) -> bool:
    """Goes by the name, so that a level that is too damaged to recognise is reported and not skipped."""
    ending = ending_of(path)
    is_json = bool(ending and ending[0] == ".json")
    return is_json and not path.name.lower().endswith(".schema.json") and not _is_run_file(path)


def _is_run_file(path: Path) -> bool:
    from leveleditor.formats.runs.bundles import holds_runs

    return holds_runs(path)


def _expand_folders(
    paths: Sequence[Path], recursive: bool, is_wanted: Callable[[Path], bool], what: str, if_none: str
) -> Inputs:
    found = Inputs({}, {})
    for path in paths:
        if not is_folder(path):
            found.files.setdefault(path, Path())
            continue
        walk = files_in(path, math.inf if recursive else 0, found.refused.__setitem__, _warn_of_link)
        files = list(filter(is_wanted, walk))
        # A pipeline must not pass because it never saw some levels.
        deeper = () if recursive else files_in(path, 1)
        missed = next((file for file in deeper if {file, file.parent}.isdisjoint(paths) and is_wanted(file)), None)
        advice = f"add --recursive to read deeper ones, such as {missed}" if missed else if_none
        if not files:
            found.refused.setdefault(path, f"{path}: this folder has no {what}; {advice}")
        elif missed:
            warn(f"{path}: only the {what} directly in it are read; {advice}")
        for file in files:
            found.files.setdefault(file, file.parent.relative_to(path))
    if not found.files:
        raise LevelError("\n".join(found.refused.values()))
    for message in found.refused.values():
        warn(message)
    return found


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _warn_of_link(link: Path) -> None:
    warn(f"{link}: this link to a folder is not followed; name it too")
