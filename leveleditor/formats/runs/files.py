"""Reads and writes run files."""

import os
import re
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.base import Source
from leveleditor.formats.disk import cannot, is_file, is_folder, read_head, read_named
from leveleditor.formats.limits import MAX_RUN_BYTES, MAX_RUN_TICKS
from leveleditor.formats.runs.document import (
    BUNDLE_FORMAT_NAME,
    FORMAT_NAME,
    VERSION,
    Document,
    body_of,
    header_of,
    joined,
    run_of,
)
from leveleditor.formats.runs.salvage import salvage
from leveleditor.model.errors import LevelError
from leveleditor.play.inputs import TICK
from leveleditor.play.runs.run import Run

RUN_ENDING = ".run.json"

_DECODER = msgspec.json.Decoder(Document)
_ONE_ITEM_PER_LINE = ("notes", "deaths", "trail", "inputs")
_FORMAT_KEY = re.compile(rf'"format"\s*:\s*"({FORMAT_NAME}|{BUNDLE_FORMAT_NAME})"', re.IGNORECASE)
# The "format" key is written first, so this much of a file is enough to recognise a run.
_HEAD_BYTES = 4096
_TOO_LONG = f"the run is longer than {MAX_RUN_TICKS * TICK / 3600:g} hours, the most that leveleditor reads"


@dataclass(frozen=True)
class OpenedRun:
    path: Path
    run: Run
    warnings: list[str]
    # Whether it is one of several in a file, which may be of other levels too.
    is_bundled: bool = False

    @property
    def identity(self) -> Hashable:
        """A tester who saves twice sends the earlier tries again, perhaps longer or under another name."""
        origin = self.run.origin
        if not (self.is_bundled and origin.time):
            return self.path
        # Two testers may begin in the same second, but not in the same millisecond.
        return origin.time, origin.fingerprint, "." in origin.time or self.run.inputs.tobytes()


def open_run(path: Path) -> OpenedRun:
    """Returns what can be read of a damaged file, with a warning. Raises `LevelError` if that is nothing."""
    source = run_source(path)
    return OpenedRun(path, read_run(source), source.warnings)


def run_source(path: Path) -> Source:
    if is_folder(path):
        raise LevelError(f"{path}: this is a folder, not a run file")
    return Source(path, read_named(path, MAX_RUN_BYTES, "the run"))


def is_run_file(path: Path) -> bool:
    """Looks only at the name or the first lines, so that a folder can be filtered quickly."""
    return is_file(path) if path.name.lower().endswith(RUN_ENDING) else format_in(head_of(path)) == FORMAT_NAME


def head_of(path: Path) -> Source:
    return Source(path, read_head(path, _HEAD_BYTES))


def format_in(source: Source) -> str | None:
    """Returns the name of the format that a file begins with, if that is a run's or a bundle's."""
    found = _FORMAT_KEY.search(source.head)
    return found[1].lower() if found else None


def read_run(source: Source) -> Run:
    if not source.text.strip():
        raise source.error(None, "the file is empty")
    # Values are counted before they take up memory. The longest recording has about two thirds as many.
    if source.text.count("{") + source.text.count("[") > MAX_RUN_TICKS or source.text.count(",") > 3 * MAX_RUN_TICKS:
        raise source.error(None, _TOO_LONG)
    try:
        # A finished run is one JSON document, and a journal has one on each line.
        document, damage = joined(_DECODER.decode_lines(source.text)), None
    except (msgspec.DecodeError, RecursionError):
        if conflicts := source.conflicts():
            advice = "a merge conflict is still marked here; record the run again"
            raise source.errors([(conflicts[0][0], advice)]) from None
        document, damage = salvage(source)
    _check_header(source, document, damage)
    if sum(each.ticks for each in document.inputs or ()) > MAX_RUN_TICKS:
        raise source.error(None, _TOO_LONG)
    run = run_of(document)
    if max(run.ticks, run.trail.ticks.max(initial=0)) > MAX_RUN_TICKS:
        raise source.error(None, _TOO_LONG)
    if damage and not (len(run.inputs) or len(run.trail) or run.notes or run.result):
        raise LevelError(f"{damage}; nothing of the run can be read")
    kept = f"the first {run.input_ticks * TICK:.2f} s can be replayed"
    if damage:
        source.warnings.append(f"{damage}; the rest was read, and {kept}")
    elif document.unclosed:
        source.warn(None, f"the recording was never closed, so the game crashed or is still running; {kept}")
    elif run.input_ticks < run.ticks:
        source.warn(None, f"the run lasted {run.seconds:.2f} s, but inputs are missing; {kept}")
    return run


def write_run(run: Run, path: Path) -> None:
    write_atomically(path, encoded_run(run))


def encoded_run(run: Run) -> bytes:
    members = []
    for key, value in (header_of(run) | body_of(run)).items():
        if key in _ONE_ITEM_PER_LINE and value:
            members.append(b'"%s": [\n%s\n]' % (key.encode(), b",\n".join(map(msgspec.json.encode, value))))
        else:
            members.append(b'"%s": %s' % (key.encode(), msgspec.json.encode(value)))
    return b"{\n%s\n}\n" % b",\n".join(members)


def _check_header(source: Source, document: Document, damage: str | None) -> None:
    if str(document.format).lower() != FORMAT_NAME:
        if document.format == "leveleditor":
            raise source.error(None, "this is a level, not a run")
        if damage and FORMAT_NAME in source.text:
            raise LevelError(f"{damage}; nothing of the run can be read")
        raise source.error(None, f'this is not a run file: a run is a JSON object with "format": "{FORMAT_NAME}"')
    version = VERSION if damage and document.version is None else document.version
    if isinstance(version, int | float) and version > VERSION:
        message = f"the run has version {version}, and this release reads up to {VERSION}; update leveleditor"
        raise source.error(None, message)
    if version != VERSION or version is True:
        raise source.error(None, f'"version" must be the number {VERSION}')
    if document.inputs is None and not damage:
        raise source.error(None, '"inputs" must be there, as a list')


def append_to_journal(path: Path, piece: Run, *, is_first: bool) -> None:
    """While a run is played, its file is JSON Lines and grows a line at a time, so a crash loses only the last moment.

    `piece` is what has happened since the last one. `write_run` replaces the journal when the run is over.
    """
    lines = [body_of(piece)]
    try:
        if is_first:
            lines.insert(0, header_of(piece) | {"unclosed": True})
            path.parent.mkdir(parents=True, exist_ok=True)
        # Mode "ab" would recreate a journal that has been deleted, without its header.
        with path.open("wb" if is_first else "r+b") as file:
            file.seek(0, os.SEEK_END)
            file.write(msgspec.json.Encoder().encode_lines(lines))
    except OSError as error:
        raise cannot("write it", path, error) from None
