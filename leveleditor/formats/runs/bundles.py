"""Reads and writes several runs as one file: a bundle, which a tester's game saves, or a zip of run files."""

import re
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import msgspec

from leveleditor.formats.archive import Archive, is_zip
from leveleditor.formats.base import Source
from leveleditor.formats.disk import is_file
from leveleditor.formats.limits import MAX_BUNDLED_RUNS, MAX_RUN_BYTES
from leveleditor.formats.runs.document import BUNDLE_FORMAT_NAME, FORMAT_NAME, VERSION, body_of, header_of
from leveleditor.formats.runs.files import RUN_ENDING, OpenedRun, format_in, head_of, read_run, run_source
from leveleditor.model.errors import LevelError
from leveleditor.play.runs.run import Run

BUNDLE_ENDING = ".runs.json"
_RUN_START = re.compile(rf'\{{\s*"format"\s*:\s*"{FORMAT_NAME}"')
_BETWEEN_RUNS = re.compile(r"(,|\]\s*\})\s*\Z")


class Unreadable(NamedTuple):
    path: Path
    message: str


class _Bundle(msgspec.Struct):
    runs: list[msgspec.Raw]
    version: Any = VERSION


def holds_runs(path: Path) -> bool:
    """Looks only at the name, the first lines or a zip's index, so that a folder can be filtered quickly."""
    if path.name.lower().endswith((RUN_ENDING, BUNDLE_ENDING)):
        return is_file(path)
    if not is_zip((head := head_of(path)).data):
        return format_in(head) is not None
    try:
        with ZipFile(path) as archive:
            names = [name.lower() for name in archive.namelist()]
    except (BadZipFile, OSError, ValueError, NotImplementedError):
        return False
    return "level.json" not in names and any(name.endswith((RUN_ENDING, BUNDLE_ENDING)) for name in names)


def open_runs(path: Path) -> list[OpenedRun | Unreadable]:
    """Returns each run of a run file, a bundle or a zip. One that cannot be read does not stop the others."""
    try:
        source = run_source(path)
        found = list(_in_zip(source) if is_zip(source.data) else _runs_in(source, is_bundled=False))
    except LevelError as error:
        return [Unreadable(path, str(error))]
    return found or [Unreadable(path, f"{path}: there are no runs in this file")]


def without_repeats(found: Iterable[OpenedRun | Unreadable]) -> list[OpenedRun | Unreadable]:
    """Of a try that was saved more than once, keeps the latest save."""
    kept: dict[Hashable, OpenedRun | Unreadable] = {}
    for each in found:
        known = kept.get(key := each if isinstance(each, Unreadable) else each.identity)
        if not (isinstance(known, OpenedRun) and isinstance(each, OpenedRun) and known.run.goes_beyond(each.run)):
            kept[key] = each
    return list(kept.values())


def _in_zip(source: Source) -> Iterator[OpenedRun | Unreadable]:
    archive = Archive(source)
    # macOS adds a hidden twin of each file.
    for name in sorted(each for each in archive.members if each.lower().endswith(".json") and "/._" not in f"/{each}"):
        try:
            inner = archive.source_of(name, MAX_RUN_BYTES)
            if format_in(inner) or name.lower().endswith((RUN_ENDING, BUNDLE_ENDING)):
                yield from _runs_in(inner, is_bundled=True)
        except LevelError as error:
            yield Unreadable(Path(f"{source.path}/{name}"), str(error))


def _runs_in(source: Source, is_bundled: bool) -> Iterator[OpenedRun | Unreadable]:
    if format_in(source) != BUNDLE_FORMAT_NAME:
        yield OpenedRun(source.path, read_run(source), source.warnings, is_bundled)
        return
    parts, damage = _parts_of(source)
    if len(parts) > MAX_BUNDLED_RUNS:
        raise source.error(None, f"the file has more than {MAX_BUNDLED_RUNS:,} runs, the most that leveleditor reads")
    if damage:
        yield Unreadable(source.path, damage)
    for number, part in enumerate(parts, 1):
        inner = Source(Path(f"{source.path}/{number}"), part)
        try:
            yield OpenedRun(inner.path, read_run(inner), inner.warnings, is_bundled=True)
        except LevelError as error:
            yield Unreadable(inner.path, str(error))


def _parts_of(source: Source) -> tuple[list[bytes], str]:
    """Returns the JSON of each run, and what is wrong with the file. A damaged one is cut where each run begins."""
    try:
        bundle = msgspec.json.decode(source.text, type=_Bundle)
    except (msgspec.DecodeError, RecursionError) as error:
        starts = [match.start() for match in _RUN_START.finditer(source.text)]
        parts = [source.text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]
        # The last run's own "]}" is followed by the bundle's.
        parts = [_BETWEEN_RUNS.sub("", part) if part.rstrip().endswith((",", "\n]}")) else part for part in parts]
        cause = f"the file is damaged or was cut short ({error}); every run that could be found was read"
        return [part.encode() for part in parts], source.located(None, cause)
    if bundle.version != VERSION:
        raise source.error(
            None, f"the file has version {bundle.version!r:.20}, and this release reads {VERSION}; update leveleditor"
        )
    return list(map(bytes, bundle.runs)), ""


def encoded_bundle(runs: Iterable[Run]) -> bytes:
    lines = b",\n".join(msgspec.json.encode(header_of(run) | body_of(run)) for run in runs)
    return b'{"format": "%s", "version": %d, "runs": [\n%s\n]}\n' % (BUNDLE_FORMAT_NAME.encode(), VERSION, lines)
