"""Exports many files into one folder, going on past a bad one."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from leveleditor.formats.disk import is_same_file, make_folder
from leveleditor.formats.exports.catalogue import stem_of
from leveleditor.formats.exports.writer import Writer
from leveleditor.model import progress
from leveleditor.model.errors import LevelError
from leveleditor.model.words import counted


@dataclass(frozen=True)
class Outcome:
    file: Path
    output: Path
    error: str = ""


def export_each(
    files: Mapping[Path, Path], folder: Path, writer: Writer, export: Callable[[Path, Path], object]
) -> Iterator[Outcome]:
    """Calls `export(file, output)` once for each file. The output is named after it, in the subfolder it maps to."""
    make_folder(folder)
    distinct: dict[str, Path] = {}
    for file in files:
        distinct.setdefault(os.path.realpath(file), file)
    # By folded name, since some file systems ignore case.
    written: dict[str, Path] = {}
    for done, file in enumerate(distinct.values()):
        progress.report(file.name, done / len(distinct))
        output = folder / files[file] / (stem_of(file) + writer.suffixes[0])
        try:
            _require_free(output, file, distinct, written)
            make_folder(output.parent)
            # With a progress of its own: one finished file must not make the rest impossible to cancel.
            progress.Progress().run(partial(export, file, output))
        except LevelError as error:
            yield Outcome(file, output, str(error))
        else:
            written[str(output).casefold()] = file
            yield Outcome(file, output)


def _require_free(output: Path, file: Path, files: dict[str, Path], written: dict[str, Path]) -> None:
    """Not even force lets one file of a batch replace another, or another's export."""
    if earlier := written.get(str(output).casefold()):
        raise LevelError(f"{file}: {earlier} has been exported as {output} already; rename one, or export them apart")
    if os.path.realpath(output) in files and not is_same_file(output, file):
        raise LevelError(f"{file}: its export would replace {output}, which is read too; choose another folder")


def summary(outcomes: Sequence[Outcome], folder: Path) -> str:
    failed = [str(outcome.file) for outcome in outcomes if outcome.error]
    count = f"{len(outcomes) - len(failed):,} of {counted(len(outcomes), 'file')}"
    return f"Exported {count} to {folder}" + (f"; {len(failed)} failed: {', '.join(failed)}" if failed else "")
