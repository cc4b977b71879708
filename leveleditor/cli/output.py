"""How commands write a level: the output options, and where the result goes."""

import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from leveleditor.analysis.route.line import route_through
from leveleditor.cli.reading import Inputs
from leveleditor.cli.results import warn, with_progress
from leveleditor.formats.atomic import require_destination
from leveleditor.formats.disk import is_folder, make_folder
from leveleditor.formats.exports.catalogue import WRITERS, stem_of, writer_for
from leveleditor.formats.exports.writer import Job, Writer, exported_part
from leveleditor.formats.writing import WriteOptions, encoded_job, export_level
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level

STDOUT = "-"

_OPTIONS = (
    click.option("-o", "--output", required=True, metavar="OUT", help="The file to write, or - for stdout."),
    click.option("--format", type=click.Choice(list(WRITERS)), help="By default, by OUT's extension."),
    click.option("--copy-textures", is_flag=True, help="Copy the images into a folder, textures, beside OUT."),
    click.option("--route", is_flag=True, help="svg: find a route to the finish, and draw it."),
    click.option("--force", is_flag=True, help="Also replace a script, the file read, or a level by another format."),
)


@dataclass(frozen=True)
class Output:
    """Where and how to write. `target` is kept as it was typed, since a trailing slash means a folder."""

    target: str
    options: WriteOptions
    wants_route: bool

    @property
    def writer(self) -> Writer:
        return writer_for(None if self.target == STDOUT else Path(self.target), self.options.format)

    def check(self) -> None:
        """Refuses what makes no sense, before any work is done."""
        writer = self.writer
        if self.wants_route and not writer.draws_route:
            raise click.UsageError(f"--route is for svg, and {writer.name} has no place for a route")
        if self.target == STDOUT and writer.is_project:
            raise click.UsageError("a Godot project is a folder, which cannot go to stdout")
        if self.target == STDOUT and self.options.copy_textures:
            raise click.UsageError("--copy-textures needs a file to copy them beside, not stdout")
        if self.target == STDOUT and writer.name == "glb" and sys.stdout.isatty():
            raise click.UsageError("glb is not text; name a file, or pipe it into a program")

    def write(self, level: Level, origin: Path | None = None) -> list[str]:
        """Prints the warnings, and returns them."""
        messages: list[str] = []

        def warn_of_level(message: str) -> None:
            messages.append(f"{origin or self.target}: {message}")

        if self.target != STDOUT and not self.writer.is_project:
            require_destination(Path(self.target))
        part = level if self.options.all_layers else exported_part(level)
        route = []
        if self.wants_route:
            route = with_progress(str(origin or self.target), lambda: route_through(part, warn_of_level))
        if self.target == STDOUT:
            sys.stdout.buffer.write(encoded_job(Job(part, route=route, warn=warn_of_level), self.writer))
            sys.stdout.buffer.flush()
        else:
            messages += export_level(level, Path(self.target), replace(self.options, route=route), origin)
        for message in messages:
            warn(message)
        return messages


def names_folder(output: str) -> bool:
    return output != STDOUT and (output.endswith(("/", os.sep)) or is_folder(output))


def names_folder_for_one(output: str) -> bool:
    """For one input, a folder that is named like a file, and has no slash, is more likely in that file's way."""
    return names_folder(output) and (output.endswith(("/", os.sep)) or not Path(output).suffix)


def outputs_for(inputs: Inputs, folder: str, ending: str) -> dict[Path, Path]:
    """Names an output in the folder for each of several files, and makes the folders."""
    if folder == STDOUT or (Path(folder).suffix and not names_folder(folder)):
        raise click.UsageError("several files need a folder as OUT; end its name with a slash")
    outputs = {file: Path(folder) / inner / (stem_of(file) + ending) for file, inner in inputs.files.items()}
    # Some file systems ignore case.
    owners = {str(file).casefold(): file for file in inputs.files}
    for file, output in outputs.items():
        if str(output).casefold() in owners:
            other = owners[str(output).casefold()]
            raise LevelError(f"{file}: {output} is taken by {other}; rename one, or choose another folder")
        owners[str(output).casefold()] = file
    for parent in {output.parent for output in outputs.values()}:
        make_folder(parent)
    return outputs


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and hands them to the command as one `output` argument."""

    @wraps(command)
    def with_output(
        output: str, format: str | None, copy_textures: bool, route: bool, force: bool, **rest: Any
    ) -> None:
        command(output=Output(output, WriteOptions(format, copy_textures, force=force), route), **rest)

    for option in reversed(_OPTIONS):
        with_output = option(with_output)
    return with_output


def parse_size(text: str, form: str) -> tuple[int, int]:
    """Parses a `--size`, in which one number stands for both. `form` says in words what is expected."""
    if match := re.fullmatch(r"\s*(\d{1,9})\s*(?:[x×*,]\s*(\d{1,9})\s*)?", text, re.IGNORECASE):
        return int(match[1]), int(match[2] or match[1])
    raise click.BadParameter(f"{text!r} must be {form}")
