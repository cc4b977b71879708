"""Saves and exports levels, without replacing what somebody made. The formats are in `exports/catalogue.py`."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.base import Source, gc_paused
from leveleditor.formats.disk import folder_of, is_file, is_folder, is_same_file, make_folder, read_head
from leveleditor.formats.exports.catalogue import LEVEL_WRITER, ending_of, writer_for
from leveleditor.formats.exports.writer import Job, Writer, exported_part
from leveleditor.formats.files import is_script
from leveleditor.formats.level_json import FORMAT_NAME
from leveleditor.formats.texture_paths import rebased_names, unreachable_from, with_music_from
from leveleditor.model import progress, values
from leveleditor.model.errors import LevelError, LevelWarning
from leveleditor.model.level import Level
from leveleditor.model.values import Vec3

_LEVEL_MARK = re.compile(rf'"format"\s*:\s*"{FORMAT_NAME}"', re.IGNORECASE)
_LEFT_OUT_MARK = re.compile(r'"exported"\s*:\s*false', re.IGNORECASE)
# A level file has its format and its layers before its objects.
_BYTES_LOOKED_AT = 1 << 20


class WouldReplace(LevelError):
    """The output is a file that is replaced only on purpose. `what` says which kind, as in "a script"."""

    def __init__(self, path: Path, what: str, advice: str = "choose another name, or use --force") -> None:
        super().__init__(f"{path}: this is {what}, and writing would replace it; {advice}")
        self.path, self.what = path, what


def require_replaceable(path: Path, writer: Writer, origin: Path | None = None) -> None:
    """Raises `WouldReplace` for the file that was read, a script, or a level that would become something else."""
    start = read_head(path, _BYTES_LOOKED_AT)
    if not start:
        return
    if not (writer.signature and start.startswith(writer.signature)):
        if is_script(path):
            raise WouldReplace(path, "a script")
        if writer is not LEVEL_WRITER and _LEVEL_MARK.search(Source(path, start).text):
            raise WouldReplace(path, "a level file")
    if is_same_file(path, origin):
        raise WouldReplace(path, "the file that was read")


def require_no_lost_layers(path: Path) -> None:
    """An export has no layers that are left out, so a file with some is where they are kept."""
    start = read_head(path, _BYTES_LOOKED_AT)
    if start and _LEFT_OUT_MARK.search(Source(path, start).text):
        raise WouldReplace(path, "a level with layers that exports leave out")


@dataclass(frozen=True)
class WriteOptions:
    """How to export. A format uses those that apply to it."""

    format: str | None = None
    copy_textures: bool = False
    all_layers: bool = False
    route: Sequence[Sequence[Vec3]] = ()
    force: bool = False


def save(level: Level, path: str | PathLike[str]) -> None:
    """Writes a level file, atomically. Texture paths are rewritten to name the same images from there."""
    if not isinstance(level, Level):
        raise LevelError(f"only a Level can be written, not {type(level).__name__}; give the Level first")
    if (ending := ending_of(Path(path))) and not ending[0].endswith(".json") and not is_script(Path(path)):
        raise LevelError(f"{path}: save writes level files, which end in .json; use export for {ending[0]}")
    _export_or_warn(level, Path(path), WriteOptions(LEVEL_WRITER.name, all_layers=True), "choose another name")
    if any(group.part for group in level.groups):
        from leveleditor.geometry.parts import broken_links  # Most levels need no numpy to save.

        for key, why in broken_links(level.objects, level.groups).items():
            warnings.warn(f"{path}: the copy {key!r} {why}, so it will open unlinked", LevelWarning, stacklevel=2)


def export(
    level: Level,
    path: str | PathLike[str],
    format: str | None = None,
    *,
    copy_textures: bool = False,
    all_layers: bool = False,
    route: Iterable[Sequence[float]] | None = None,
    force: bool = False,
) -> None:
    """Writes a level in the named format, or else in the one that the path's extension stands for.

    A plan draws `route`, such as the `positions` of `simulate`. What a format cannot hold is a `LevelWarning`.
    """
    points = [values.vec3(point, "route") for point in values.items(() if route is None else route, "route")]
    options = WriteOptions(format, copy_textures, all_layers, [points] if points else (), force)
    _export_or_warn(level, Path(path), options, "choose another name, or pass force=True")


def _export_or_warn(level: Level, path: Path, options: WriteOptions, if_refused: str) -> None:
    try:
        messages = export_level(level, path, options)
    except WouldReplace as error:
        raise WouldReplace(error.path, error.what, if_refused) from None
    for message in messages:
        warnings.warn(message, LevelWarning, stacklevel=3)


def export_level(level: Level, path: Path, options: WriteOptions, origin: Path | None = None) -> list[str]:
    """Writes a level that was read from `origin`, and returns the warnings. If encoding fails, nothing is written."""
    if not isinstance(level, Level):
        raise LevelError(f"{path}: only a Level can be written, not {type(level).__name__}")
    writer, folder = writer_for(path, options.format), folder_of(path)
    if writer.is_project:
        return _export_project(level if options.all_layers else exported_part(level), path, writer, options.force)
    if not options.force:
        require_replaceable(path, writer, origin)
    # Over its own file, a level is being saved, and must lose nothing.
    if not options.all_layers and not (writer is LEVEL_WRITER and is_same_file(path, origin)):
        whole, level = level, exported_part(level)
        if level is not whole and writer is LEVEL_WRITER and not options.force:
            require_no_lost_layers(path)
    messages: list[str] = []
    names = rebased_names(level.objects, level.folder, folder) if writer.links != "none" else {}
    images: dict[Path, bytes] = {}
    if options.copy_textures and writer.links != "none":
        from leveleditor.formats.exports.copies import copies_for  # Saving must not wait for Pillow.

        copies = copies_for(level, folder, writer.links, messages.append)
        level, names, images = copies.level, names | copies.names, copies.files
    elif level.folder is None and writer.links != "none":
        for texture in unreachable_from(level.objects, folder):
            advice = 'give the Level folder="." to have it relinked'
            messages.append(f'the image "{texture}" is not found from here; {advice}')
    for name in names.values():
        values.text(name, f"{path}: the path to an image")
    level = with_music_from(level, folder)
    data = encoded_job(Job(level, names, options.route, messages.append), writer)
    # The images go first, so that the export never names one that is not there yet.
    if is_folder(folder):
        for file, content in images.items():
            progress.commit()
            make_folder(file.parent)
            write_atomically(file, content)
    write_atomically(path, data)
    return [f"{path}: {message}" for message in messages]


def _export_project(level: Level, path: Path, writer: Writer, force: bool) -> list[str]:
    from leveleditor.formats.exports import godot

    folder, messages = path.parent if path.name.lower() == godot.PROJECT_FILE else path, list[str]()
    if is_file(folder):
        raise LevelError(f"{path}: a Godot project is a folder, and this is a file; choose another name")
    if is_file(folder / godot.LEVEL_FILE) and not is_file(folder / godot.RECORD_FILE) and not force:
        raise WouldReplace(folder / godot.LEVEL_FILE, "no export of a Godot project")
    job = Job(level, warn=messages.append)
    godot.write_project(folder, encoded_job(job, writer), job)
    return [f"{path}: {message}" for message in messages]


def encoded_job(job: Job, writer: Writer) -> bytes:
    with gc_paused():
        return writer.write(job)


def encoded(level: Level, format_name: str | None = None) -> bytes:
    """Encodes the whole level, with its texture paths as they are."""
    return encoded_job(Job(level), writer_for(None, format_name))
