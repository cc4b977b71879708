"""Every format that can be written. A new one is one more entry in `WRITERS`."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from leveleditor.formats import level_json
from leveleditor.formats.exports.writer import Job, Writer
from leveleditor.model import values
from leveleditor.model.errors import LevelError


def _lazy(module: str, function: str = "write") -> Callable[..., Any]:
    """A function whose module is imported when it is called, so that saving a level loads no numpy."""
    return lambda *arguments: getattr(import_module(f"leveleditor.formats.{module}"), function)(*arguments)


def _as_rows(function: str) -> Callable[[Job], bytes]:
    return lambda job: _lazy("script.writer", function)(job.relinked, job.warn)


# fmt: off
LEVEL_WRITER = Writer("level", "Level", "A level file, as Save writes it.",
    (".json",), lambda job: level_json.write(job.relinked), links="images")
WRITERS = {writer.name: writer for writer in (
    LEVEL_WRITER,
    Writer("baked", "Baked JSON", "For a game that wants no maths: matrices, corners, bounds and collision volumes.",
        (".baked.json",), _lazy("exports.baked"), links="all", signature=b'{\n  "format": "leveleditor-baked"'),
    Writer("rows", "Script rows", "The rows of a script map as bare JSON, in pixels with Y down.",
        (".rows.json",), _as_rows("rows_json"), links="tinted"),
    Writer("js", "Script map", "A new JavaScript file of rows, for a game that draws with CSS transforms.",
        (".js",), _as_rows("new_script"), links="tinted"),
    Writer("glb", "glTF", "Meshes with their images in one file, for Godot, Blender, three.js and other engines.",
        (".glb",), _lazy("exports.glb"), signature=b"glTF"),
    Writer("godot", "Godot project", "A folder that Godot 4 opens and plays. Scripts that you change there are kept.",
        ("-godot", "project.godot"), _lazy("exports.glb"), is_project=True),
    Writer("svg", "Plan", "Every storey from above, on one A4 page.",
        (".svg",), _lazy("exports.svg"), draws_route=True, signature=b"<!-- A plan from leveleditor"),
)}
# fmt: on


def ending_of(path: Path) -> tuple[str, Writer] | None:
    """The longest ending that stands for a format, and that format."""
    name = path.name.lower()
    found = [(suffix, writer) for writer in WRITERS.values() for suffix in writer.suffixes if name.endswith(suffix)]
    return max(found, key=lambda pair: len(pair[0]), default=None)


def stem_of(path: Path) -> str:
    ending = ending_of(path)
    return (path.name[: -len(ending[0])] if ending else "") or path.stem


def writer_for(path: Path | None, format_name: str | None) -> Writer:
    """The named format, or else the one that the ending stands for. With no path either, a level."""
    if format_name is not None:
        return WRITERS[values.one_of(format_name, "format", WRITERS)]
    if path is None:
        return LEVEL_WRITER
    if ending := ending_of(path):
        return ending[1]
    if command := {".zip": "pack", ".html": "pack", ".png": "render", ".jpg": "render"}.get(path.suffix.lower()):
        raise LevelError(f"{path}: no format is written under this ending; `leveleditor {command}` makes such a file")
    endings = ", ".join(writer.suffixes[0] for writer in WRITERS.values() if not writer.is_project)
    raise LevelError(f"{path}: no format is written under this ending; use one of {endings}, or name a format")
