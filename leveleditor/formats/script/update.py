"""Writes a level back into the script that it came from."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.base import Source
from leveleditor.formats.disk import is_file
from leveleditor.formats.files import collector_paused, folder_of, read_source
from leveleditor.formats.script.arrays import label
from leveleditor.formats.script.record import Record
from leveleditor.formats.script.rendition.pieces import Losses, note_settings, pieces_of
from leveleditor.formats.script.updating.edits import Editor
from leveleditor.formats.script.updating.images import images_folder
from leveleditor.formats.script.updating.keeping import Journal, back_up
from leveleditor.formats.script.updating.merge import Changes, Merge
from leveleditor.formats.script.updating.script import Rows, Script
from leveleditor.formats.script.updating.sorting import Sorter
from leveleditor.formats.script.updating.splice import spliced_file
from leveleditor.formats.texture_paths import rebased_objects
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.shapes import DEFAULT_KEY
from leveleditor.model.words import counted

_MOST_CONFLICTS = 20
_UNTOUCHED = "nothing was written"


@dataclass
class Update:
    """An update that has been worked out and checked. `write` carries it out."""

    before: Source
    after: Source
    changed: int
    added: int
    removed: int
    # Rows that were added, changed or removed elsewhere, which the level does not show.
    foreign: int
    # What the rows cannot hold, and what else is worth knowing.
    losses: list[str]
    cautions: list[str]
    # The level's `source` as it was, and from now on.
    old_source: Any
    new_source: dict[str, Any]
    journal: Journal | None
    backup: Path | None = None

    @property
    def changes_script(self) -> bool:
        return self.after.data != self.before.data

    @property
    def counts(self) -> str:
        counts = {"changed": self.changed, "added": self.added, "removed": self.removed}
        return ", ".join(f"{counted(count, 'row')} {what}" for what, count in counts.items() if count)

    @property
    def summary(self) -> str:
        kept = f"; the version before is {self.backup.name}" if self.backup else ""
        return self.before.located(None, self.counts + kept if self.changes_script else "no row has changed")

    @property
    def warnings(self) -> list[str]:
        return [self.before.located(None, line) for line in (*self.losses, *self.cautions)]

    def write(self) -> None:
        path = self.before.path
        if self.changes_script:
            if read_source(path).data != self.before.data:
                raise self.before.error(None, f"another program has just changed it, so {_UNTOUCHED}; try again")
            backup = back_up(path, self.before.data)
            try:
                write_atomically(path, self.after.data)
            except LevelError:
                with suppress(OSError):
                    backup.unlink()
                raise
            self.backup = backup
        if self.journal and self.new_source != self.old_source:
            try:
                self.journal.keep(self.new_source, self.old_source)
            except LevelError as error:
                self.cautions.append(f"import the script again before the next update ({error})")


def update_script(level: Level, path: Path, level_file: Path | None = None) -> Update:
    """`level_file` is where the level was read from, if that file will not be saved with the new `source`."""
    update = plan_update(level, path, level_file)
    update.write()
    return update


def plan_update(level: Level, path: Path, level_file: Path | None = None) -> Update:
    """Writes nothing. Raises `LevelError`, with the reason, unless the result is sure."""
    if not is_file(path):
        raise LevelError(f"{path}: there is no such script to update; name the one that the level came from")
    source = read_source(path)
    try:
        record = Record.of(level.source)
    except LevelError as error:
        raise source.error(None, str(error)) from None
    journal = Journal(path, level_file) if level_file else None
    with collector_paused():
        script = Script(source, record)
        record = _nearest(script, record, journal and journal.newer_than(level.source))
        losses = Losses()
        arrays = {name: _rows_of(script, record, name) for name in record.links}
        changes = _merged(level, script, record, arrays, losses)
        after = _rewritten(script, record, arrays, changes) if any(changes.values()) else source
    if foreign := sum(each.foreign for each in changes.values()):
        losses.caution(f"edits made elsewhere, to {counted(foreign, 'row')}, stay; import it again to see them")
    record.links = {name: each.links for name, each in changes.items()}
    counts = (sum(len(getattr(each, what)) for each in changes.values()) for what in ("changed", "added", "removed"))
    changed, added, removed = counts
    lost, cautions = losses.lines(), losses.cautions()
    return Update(
        source, after, changed, added, removed, foreign, lost, cautions, level.source, record.as_source(), journal
    )


def _nearest(script: Script, record: Record, newer_source: Any) -> Record:
    """The newer record, unless the script has been put back to how the level knows it."""

    def distance(candidate: Record) -> int:
        rows = Counter((name, row) for name, links in candidate.links.items() for _, row in links)
        for name in newer.links:
            found = script.rows(name, newer.role_of(name))
            rows.subtract((name, row) for row in (found.rows if found else ()))
        return sum(map(abs, rows.values()))

    try:
        newer = Record.of(newer_source)
    except LevelError:
        return record
    return min(newer, record, key=distance)


def _rows_of(script: Script, record: Record, name: str) -> Rows:
    rows = script.rows(name, record.role_of(name))
    if rows is None and record.links[name]:
        reason = f"the level was read from `{name}` in {record.file}, and this script has no such rows"
        raise script.source.error(None, f"{reason}, so {_UNTOUCHED}; import it again")
    return rows or Rows(None)


def _merged(
    level: Level, script: Script, record: Record, arrays: dict[str, Rows], losses: Losses
) -> dict[str, Changes]:
    folder = images_folder(level, record, folder_of(script.source.path))
    level = replace(level, objects=rebased_objects(level.objects, level.folder, folder))
    numbered = [name for item in level.objects if record.all_keys for name in item.key_names if name[3:].isdigit()]
    pieces = pieces_of(level, losses, (DEFAULT_KEY, *numbered))
    note_settings(level, losses)
    changes = {
        name: Merge(name, record.links[name], arrays[name].rows, record.dialect, losses).of(own)
        for name, own in Sorter(script, record, arrays, losses).sort(pieces).items()
    }
    source = script.source
    if conflicts := [(arrays[name].line(at), why) for name, each in changes.items() for at, why in each.conflicts]:
        lines = [source.located(line, why) for line, why in conflicts[:_MOST_CONFLICTS]]
        advice = f"{_UNTOUCHED}; undo one side of each conflict, or import the script again"
        raise LevelError("\n".join([*lines, source.located(None, advice)]))
    expected = min(sum(map(len, record.links.values())), sum(len(rows.rows) for rows in arrays.values()))
    if 4 * sum(each.recognised for each in changes.values()) < expected:
        reason = f"hardly any of its rows are those that the level was read from, in {record.file}"
        raise source.error(None, f"{reason}, so {_UNTOUCHED}; name the right script, or import this one")
    return changes


def _rewritten(script: Script, record: Record, arrays: dict[str, Rows], changes: dict[str, Changes]) -> Source:
    """The new file, once reading it back has given the rows that were meant, and has changed no others."""
    source, editor = script.source, Editor(script)
    for name, each in changes.items():
        editor.edit(name, arrays[name], each)
    after = Source(source.path, spliced_file(script.parsed, script.text, editor.splices()))
    try:
        result = Script(after, record)
    except LevelError as error:
        raise LevelError(f"{error}\n{source.located(None, f'that is how it would be, so {_UNTOUCHED}')}") from None
    if result.parsed.root.has_error and not script.parsed.root.has_error:
        raise source.error(None, f"the new rows would not be valid JavaScript in their place, so {_UNTOUCHED}")
    for name, each in changes.items():
        rows, read_back = arrays[name], result.rows(name, record.role_of(name))
        meant, got = each.applied_to(rows.rows), Counter(read_back.rows if read_back else ())
        if Counter(meant) != got:
            place = next((place for place, row in each.changed.items() if row not in got), None)
            place = place if place is not None else next(iter([*each.changed, *each.removed]), None)
            reason = f"code makes several rows of {name} from this, or alters it later, and the result would be wrong"
            raise source.error(rows.line(place), f"{reason}, so {_UNTOUCHED}; write these rows out as numbers")
    strangers = {label(found.name): found for found in script.strangers()}
    then, now = (each.contents(set(strangers)) for each in (script, result))
    for name, found in strangers.items():
        if name not in changes and then[name] != now[name]:
            reason = f"{name} shares rows with this level, and would change with it"
            raise source.error(found.line, f"{reason}, so {_UNTOUCHED}; give each array rows of its own")
    return after
