"""The `render` command, which draws a picture of a level without a display."""

import io
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from leveleditor.cli.output import STDOUT, names_folder_for_one, outputs_for, parse_size
from leveleditor.cli.reading import (
    PATH,
    ReadingCommand,
    are_many,
    level_files,
    read_level,
    reading_options,
    recursive_option,
)
from leveleditor.cli.results import exit_status, printable, warn
from leveleditor.cli.workers import Report, reports_of
from leveleditor.formats.atomic import require_destination, write_atomically
from leveleditor.formats.base import ReadOptions
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.ui.requirements import opengl_advice

if TYPE_CHECKING:
    from PIL.Image import Image

_IMAGE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
# In pixels, this is the largest framebuffer that common graphics cards can make.
_MAX_SIDE = 8192


def _size(context: click.Context, option: click.Parameter, text: str) -> tuple[int, int]:
    form = f"WIDTHxHEIGHT, such as 1280x720, and at most {_MAX_SIDE} a side"
    size = parse_size(text, form)
    if not all(1 <= side <= _MAX_SIDE for side in size):
        raise click.BadParameter(f"{text!r} must be {form}")
    return size


def _context() -> AbstractContextManager[None]:
    if sys.platform in ("win32", "darwin"):  # These have no EGL, but Qt can always open a hidden surface.
        from leveleditor.ui.graphics import offscreen_context

        return offscreen_context()
    from leveleditor.render.headless import headless_context

    return headless_context()


def _lettering(text: str, size: tuple[int, int]) -> "Image":
    """Qt is loaded only for a level that has a sign."""
    from leveleditor.ui.lettering import lettering

    return lettering(text, size)


@click.command(cls=ReadingCommand, short_help="Draw pictures of levels.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="OUT",
    help="The picture: .png, .jpg or .webp, or - for stdout. For many, a folder.",
)
@click.option("--size", default="1280x720", callback=_size, metavar="WxH", show_default=True, help="In pixels.")
@click.option(
    "--view",
    type=click.Choice(["corner", "top", "front", "side", "start"]),
    default="corner",
    show_default=True,
    help="The whole level from this side, or what the player sees at the start.",
)
@click.option("--volumes", is_flag=True, help="Show the collision volumes, and overlaps in yellow.")
@click.option("--plain", is_flag=True, help="Use a plain, even light, and not the level's own.")
@recursive_option
@reading_options
def render(
    files: tuple[Path, ...],
    output: str,
    size: tuple[int, int],
    view: str,
    volumes: bool,
    plain: bool,
    recursive: bool,
    options: ReadOptions,
) -> None:
    """Draw a picture of each FILE. Needs no display. A folder stands for the .json levels in it."""
    with ExitStack() as stack:

        @cache
        def drawing(name: str) -> Callable[..., "Image"]:
            try:
                stack.enter_context(_context())
            except Exception as error:  # A missing library raises anything from ImportError to AttributeError.
                raise LevelError(f"{name}: cannot draw without OpenGL 3.3 ({error}); {opengl_advice()}") from None
            from leveleditor.render.picture import picture

            return picture

        def draw(level: Level) -> "Image":
            return drawing(str(files[0]))(level, size, view, volumes, not plain, _lettering)

        if not are_many(files) and not names_folder_for_one(output):
            _render_file(files[0], Path(output), options, draw)
            return
        inputs = level_files(files, recursive)
        outputs, has_failed = outputs_for(inputs, output, ".png"), bool(inputs.refused)
        for report in reports_of(lambda file: _render_file(file, outputs[file], options, draw), list(outputs), 1):
            has_failed |= not report["ok"]
            if report["ok"]:
                click.echo(f"{report['file']} -> {report['output']}")
    sys.exit(exit_status(not has_failed, has_failed))


def _render_file(file: Path, output: Path, options: ReadOptions, draw: Callable[[Level], "Image"]) -> Report:
    is_piped = str(output) == STDOUT
    if (image_format := "PNG" if is_piped else _IMAGE_FORMATS.get(output.suffix.lower())) is None:
        raise LevelError(f"{output}: no picture is written under this ending; use .png, .jpg or .webp")
    if not is_piped:
        require_destination(output)
    level, data = read_level(file, options), io.BytesIO()
    from leveleditor.analysis.checks.surfaces import missing_textures

    for problem in missing_textures(level):
        warn(f"{file}: {printable(problem.message)} It is drawn as a tint.")
    draw(level).save(data, image_format)
    if is_piped:
        sys.stdout.buffer.write(data.getvalue())
    else:
        write_atomically(output, data.getvalue())
    return {"ok": True, "file": str(file), "output": str(output)}
