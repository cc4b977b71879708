"""Writes a level back into the script that it came from, and keeps backups and a journal beside the script."""

import glob
import hashlib
import json
import re
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from leveleditor.formats.atomic import write_atomically
from leveleditor.formats.base import Source, gc_paused, read_source
from leveleditor.formats.disk import folder_of, is_file, read_if_regular
from leveleditor.formats.limits import MAX_FILE_BYTES
from leveleditor.formats.script.pieces import Warnings, pieces_of, warn_of_settings
from leveleditor.formats.script.record import ScriptRecord
from leveleditor.formats.script.updating.edits import ScriptEditor
from leveleditor.formats.script.updating.merge import Merge
from leveleditor.formats.script.updating.target import ArrayChooser, TargetScript, images_folder
from leveleditor.formats.texture_paths import rebased_objects, texture_for
from leveleditor.model.errors import LevelError
from leveleditor.model.level import Level
from leveleditor.model.shapes import DEFAULT_KEY
from leveleditor.model.words import counted

_NOT_WRITTEN = "nothing was written"
# About a screenful of conflicts is listed.
_MAX_LISTED_CONFLICTS = 20
# A script in which a smaller share of the recorded rows is found is taken for the wrong file.
_MIN_RECOGNISED_SHARE = 0.25
# These keep the folder and the journal from growing with every update.
_MAX_BACKUPS = 10
_MAX_JOURNAL_FINGERPRINTS = 100


class Journal:
    """Holds the `source` that a level file would have if it had been saved after its last update of a script."""

    def __init__(self, script: Path, level_file: Path) -> None:
        self._path = script.with_name(f".{script.name}.updates")
        self._key = texture_for(folder_of(level_file) / level_file.name, folder_of(script))

    def newer_than(self, source: Any) -> Any:
        _, replaces, latest = self._read()
        return latest if _fingerprint(source) in replaces else None

    def save(self, source: Any, in_place_of: Any) -> None:
        entries, replaces, latest = self._read()
        replaced = _fingerprint(in_place_of)
        if replaced not in replaces:
            replaces = [*replaces, replaced] if replaced == _fingerprint(latest) else [replaced]
        del replaces[1:-_MAX_JOURNAL_FINGERPRINTS]
        entries[self._key] = {"replaces": replaces, "source": source}
        write_atomically(self._path, json.dumps(entries, indent=1).encode() + b"\n")

    def _read(self) -> tuple[dict[str, Any], list[str], Any]:
        """Returns all entries, and this level file's fingerprints and `source`. What is damaged counts as missing."""
        entries = None
        with suppress(ValueError, RecursionError):
            entries = json.loads(read_if_regular(self._path, MAX_FILE_BYTES))
        entries = entries if isinstance(entries, dict) else {}
        match entries.get(self._key):
            case {"replaces": [*replaces], **entry} if all(isinstance(each, str) for each in replaces):
                return entries, replaces, entry.get("source")
        return entries, [], None


def _fingerprint(source: Any) -> str:
    return hashlib.sha256(json.dumps(source, sort_keys=True).encode()).hexdigest()[:16]


def _back_up(script: Path, data: bytes) -> Path:
    """Writes `game.js.1.bak` and so on. The first backup is kept for good, and so are the latest few."""
    names = (path.name for path in script.parent.glob(f"{glob.escape(script.name)}.*.bak"))
    numbers = sorted(int(match[1]) for name in names if (match := re.search(r"\.([0-9]+)\.bak$", name)))
    backup = script.with_name(f"{script.name}.{max(numbers, default=0) + 1}.bak")
    write_atomically(backup, data)
    with suppress(OSError):
        shutil.copymode(script, backup)
        for number in numbers[1 : 2 - _MAX_BACKUPS]:
            script.with_name(f"{script.name}.{number}.bak").unlink()
    return backup


@dataclass
class Update:
    """An update that has been worked out and checked. `write` carries it out."""

    before: Source
    after: Source
    changed: int
    added: int
    removed: int
    # This counts the rows that were added, changed or removed elsewhere, which the level does not show.
    foreign: int
    # Losses are what the rows cannot hold. Cautions are other warnings, and do not keep a level marked as modified.
    losses: list[str]
    cautions: list[str]
    # These are the level's `source` before and after the update.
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
                raise self.before.error(None, f"another program has just changed it, so {_NOT_WRITTEN}; try again")
            backup = _back_up(path, self.before.data)
            try:
                write_atomically(path, self.after.data)
            except LevelError:
                with suppress(OSError):
                    backup.unlink()
                raise
            self.backup = backup
        if self.journal and self.new_source != self.old_source:
            try:
                self.journal.save(self.new_source, self.old_source)
            except LevelError as error:
                self.cautions.append(f"import the script again before the next update ({error})")


def update_script(level: Level, path: Path, level_file: Path | None = None) -> Update:
    """`level_file` is where the level was read from, if that file will not be saved with the new `source`."""
    update = plan_update(level, path, level_file)
    update.write()
    return update


def plan_update(level: Level, path: Path, level_file: Path | None = None) -> Update:
    """Writes nothing. Raises `LevelError` for a conflict, the wrong script, or rows that cannot be edited safely."""
    if not is_file(path):
        raise LevelError(f"{path}: there is no such script to update; name the one that the level came from")
    source = read_source(path)
    try:
        record = ScriptRecord.of(level.source)
    except LevelError as error:
        raise source.error(None, str(error)) from None
    journal, losses = Journal(path, level_file) if level_file else None, Warnings()
    with gc_paused():
        script = TargetScript(source, record)
        record = _merge_base(script, record, journal and journal.newer_than(level.source))
        merges = _merge(level, script, record, losses)
        changed = sum(len(merge.changed) for merge in merges.values())
        added = sum(len(merge.added) for merge in merges.values())
        removed = sum(len(merge.removed) for merge in merges.values())
        after = _rewrite(script, record, merges) if changed or added or removed else source
    cautions = [line for merge in merges.values() for line in merge.cautions.lines()]
    if foreign := sum(merge.foreign for merge in merges.values()):
        cautions.append(f"edits made elsewhere, to {counted(foreign, 'row')}, stay; import it again to see them")
    record.links = {name: merge.links for name, merge in merges.items()}
    new_source = record.as_source()
    return Update(
        source, after, changed, added, removed, foreign, losses.lines(), cautions, level.source, new_source, journal
    )


def _merge_base(script: TargetScript, record: ScriptRecord, journal_source: Any) -> ScriptRecord:
    """Picks the journal's newer record, unless the script has been put back to how the level knows it."""
    try:
        newer = ScriptRecord.of(journal_source)
    except LevelError:
        return record
    now = Counter((name, row) for name in newer.links for row in script.rows(name, newer.role_of(name)).rows)

    def distance(candidate: ScriptRecord) -> int:
        recorded = Counter((name, row) for name, links in candidate.links.items() for _, row in links)
        return (recorded - now).total() + (now - recorded).total()

    return min(newer, record, key=distance)


def _merge(level: Level, script: TargetScript, record: ScriptRecord, losses: Warnings) -> dict[str, Merge]:
    source = script.source
    for name, links in record.links.items():
        rows = script.rows(name, record.role_of(name))
        if links and not rows.array and not rows.call:
            reason = f"the level was read from `{name}` in {record.file}, and this script has no such rows"
            raise source.error(None, f"{reason}, so {_NOT_WRITTEN}; import it again")
    folder = images_folder(level, record, folder_of(source.path))
    level = replace(level, objects=rebased_objects(level.objects, level.folder, folder))
    numbered = [name for item in level.objects if record.all_keys for name in item.key_names if name[3:].isdigit()]
    pieces = pieces_of(level, losses, (DEFAULT_KEY, *numbered))
    warn_of_settings(level, losses)
    merges, conflicts, row_count = {}, [], 0
    for name, own in ArrayChooser(script, record, losses).pieces_by_array(pieces).items():
        rows = script.rows(name, record.role_of(name))
        merges[name] = Merge(name, record, rows.rows, own, losses)
        conflicts += [source.located(rows.line(index), reason) for index, reason in merges[name].conflicts]
        row_count += len(rows.rows)
    if conflicts:
        advice = f"{_NOT_WRITTEN}; undo one side of each conflict, or import the script again"
        raise LevelError("\n".join([*conflicts[:_MAX_LISTED_CONFLICTS], source.located(None, advice)]))
    expected = min(sum(map(len, record.links.values())), row_count)
    if sum(merge.recognised for merge in merges.values()) < _MIN_RECOGNISED_SHARE * expected:
        reason = f"hardly any of its rows are those that the level was read from, in {record.file}"
        raise source.error(None, f"{reason}, so {_NOT_WRITTEN}; name the right script, or import this one")
    return merges


def _rewrite(script: TargetScript, record: ScriptRecord, merges: dict[str, Merge]) -> Source:
    """Returns the new file, after reading it back to check that it has the intended rows and no other changes."""
    source, editor = script.source, ScriptEditor(script)
    for name, merge in merges.items():
        editor.apply(name, script.rows(name, record.role_of(name)), merge)
    after = Source(source.path, editor.new_file())
    try:
        result = TargetScript(after, record)
    except LevelError as error:
        raise LevelError(f"{error}\n{source.located(None, f'that is how it would be, so {_NOT_WRITTEN}')}") from None
    if result.tree.root.has_error and not script.tree.root.has_error:
        raise source.error(None, f"the new rows would not be valid JavaScript in their place, so {_NOT_WRITTEN}")
    for name, merge in merges.items():
        read_back = Counter(result.rows(name, record.role_of(name)).rows)
        if Counter(merge.result()) != read_back:
            wrong = [index for index, row in merge.changed.items() if row not in read_back]
            culprit = next(iter([*wrong, *merge.changed, *merge.removed]), None)
            line = script.rows(name, record.role_of(name)).line(culprit)
            reason = f"code makes several rows of {name} from this, or alters it later, and the result would be wrong"
            raise source.error(line, f"{reason}, so {_NOT_WRITTEN}; write these rows out as numbers")
    unrelated = {array.label: array for array in script.unrelated_arrays()}
    old_rows, new_rows = script.contents(unrelated), result.contents(unrelated)
    for name, array in unrelated.items():
        if name not in merges and old_rows[name] != new_rows[name]:
            reason = f"{name} shares rows with this level, and would change with it"
            raise source.error(array.line, f"{reason}, so {_NOT_WRITTEN}; give each array rows of its own")
    return after
