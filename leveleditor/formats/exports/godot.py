"""Writes `godot`: a folder that Godot 4 opens and plays. Files that the user has changed are left as they are."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePath

import msgspec

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.disk import is_file, make_folder, read_if_regular
from leveleditor.formats.exports.writer import Job
from leveleditor.formats.limits import MAX_FILE_BYTES
from leveleditor.formats.music import music_of
from leveleditor.locations import RESOURCES

PROJECT_FILE, LEVEL_FILE = "project.godot", "level.glb"
# It has the hash of each file as it was last written. Godot ignores a name that begins with a dot.
RECORD_FILE = ".leveleditor.json"


def write_project(folder: Path, glb: bytes, job: Job) -> None:
    files = {file.name: file.read_bytes() for file in sorted((RESOURCES / "godot").iterdir())}
    name = msgspec.json.encode(" ".join(job.level.name.split()) or "Level")
    files[PROJECT_FILE] = files[PROJECT_FILE].replace(b'"Level"', name)
    music, problem = music_of(job.level)
    if problem:
        job.warn(problem)
    elif music:
        files[f"music{PurePath(job.level.music).suffix.lower()}"] = music
    record: dict[str, str] = {}
    with suppress(msgspec.DecodeError):
        record = msgspec.json.decode(read_if_regular(folder / RECORD_FILE, MAX_FILE_BYTES), type=dict[str, str])
    make_folder(folder)
    # The level goes first: it is the largest file, so a full disk most likely stops the export before any change.
    write_atomically(folder / LEVEL_FILE, glb)
    try:
        for file, data in files.items():
            _write_unless_changed(folder / file, data, record, job.warn)
    finally:
        write_atomically(folder / RECORD_FILE, msgspec.json.format(msgspec.json.encode(record)) + b"\n")


def _write_unless_changed(path: Path, data: bytes, record: dict[str, str], warn: Callable[[str], None]) -> None:
    there, wanted = _digest(read_if_regular(path, MAX_FILE_BYTES)) if is_file(path) else None, _digest(data)
    if there in (None, record.get(path.name)) and there != wanted:
        write_atomically(path, data)
    elif wanted not in (there, record.get(path.name)):
        warn(f"{path.name} is your own, so it is kept; delete it to get this export's")
        return
    record[path.name] = wanted


def _digest(data: bytes) -> str:
    """git may have changed the line endings."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
