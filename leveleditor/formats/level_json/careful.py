"""Reads a level file piece by piece: mends what has one meaning, lists every mistake, and keeps what is valid."""

from collections.abc import Callable, Iterator
from itertools import count
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from leveleditor.formats.base import DamagedLevel, Source
from leveleditor.formats.json_text import Member, Parser
from leveleditor.formats.level_json.fields import converted, mistakes_in, tidied
from leveleditor.formats.level_json.header import FORMAT_NAME, VERSION
from leveleditor.formats.limits import (
    MAX_OBJECTS,
    MAX_TYPED_BYTES,
    MAX_TYPED_BYTES_AN_OBJECT,
    MEGABYTE,
    MOST_MISTAKES,
    too_many_objects,
)
from leveleditor.model import progress
from leveleditor.model.level import Level, Settings
from leveleditor.model.shapes import AnyShape, LevelObject
from leveleditor.model.values import quoted
from leveleditor.model.words import counted

_NO_LEVEL = f'this is not a level file: a level is a JSON object with "format": "{FORMAT_NAME}"'
_OTHER_KINDS = {
    "leveleditor-run": "this is not a level file but a run; open its level first, or use `replay LEVEL RUN`",
    "leveleditor-baked": "this is not a level file but a baked export; use the level that it was made from",
}
_MOST_ID_WARNINGS = 20
# With more, there is no level to save, and reading on would only take long.
_MOST_LEFT_OUT = 100_000
_BATCH = 2048
_IDENTITIES: dict[str, Callable[[Any], object]] = {
    "groups": attrgetter("id"),
    "layers": attrgetter("name"),
    "storeys": float,
}
_LOWER_CASE = bytes(range(256)).lower()


def read_carefully(source: Source) -> Level:
    progress.report("Reading the file")
    require_readable_size(source)
    return _Reading(source).level()


def require_readable_size(source: Source) -> None:
    """Refuses too many objects, and a mass of anything else, before the text is even decoded."""
    # Without its zero bytes, this is the same in every encoding.
    letters = source.data.translate(_LOWER_CASE, b"\0")
    # Each object has this word once, and counting it is far quicker than parsing a million of them.
    about = letters.count(b'"shape"')
    if about > MAX_OBJECTS:
        raise source.error(None, too_many_objects(about))
    if len(letters) > MAX_TYPED_BYTES + about * MAX_TYPED_BYTES_AN_OBJECT:
        holds = f"the file has {len(source.data) / MEGABYTE:,.0f} MB but {counted(about, 'object')}"
        raise source.error(None, f"{holds}; unless it is damaged, save it as UTF-8 with no comments or mistakes")


class _Reading:
    def __init__(self, source: Source) -> None:
        self._source, self._json = source, Parser(source)
        self._keys: set[str] = set()
        self._settings: dict[str, Any] = {}
        self._objects: list[LevelObject] = []
        self._offsets: list[int] = []
        self._left_out = 0

    def level(self) -> Level:
        source, json = self._source, self._json
        opening = json.position
        if not json.is_at("{"):
            raise source.errors([(opening, _NO_LEVEL if source.text.strip() else "the file is empty")])
        for key, start in json.each_key():
            self._read_member(key, start)
        json.require_end()
        if "format" not in self._keys and not json.skipped:
            # Only of something like a level is the first mistake of any use: it may be a misspelt "format".
            raise source.errors([(opening, _NO_LEVEL), *json.mistakes[: "objects" in self._keys]])
        for key, message in (("version", f"must be the number {VERSION}"), ("objects", "must be there, as a list")):
            if key not in self._keys and not json.skipped:
                json.note(opening, f'"{key}" {message}')
        level = Level.of(Settings(**self._settings), tuple(self._with_unique_ids()))
        if json.mistakes:
            error = source.errors(json.mistakes)
            raise DamagedLevel(str(error), level, self._left_out + json.skipped) if level.objects else error
        if json.has_comments:
            source.notes.append(source.located(None, 'saving drops comments; keep notes in "properties" instead'))
        return level

    def _read_member(self, given: str, start: int) -> None:
        json, key = self._json, given.lower()
        if key in self._keys and not json.is_conflicted:
            json.note(start, f"the key {quoted(key)} is given twice; keep one")
        self._keys.add(key)
        if key == "objects" and json.is_at("["):
            self._read_objects()
        elif (member := json.value(key, start)) is None:
            json.pass_over(start)
        elif key == "objects":
            json.note(start, '"objects" must be there, as a list')
        elif key in ("format", "version"):
            self._check_header(member)
        else:
            record = tidied({key: member.value})
            self._merge_groups(record, member)
            if settings := self._checked(member, record, Settings, ""):
                self._keep_setting(key, getattr(settings, key))

    def _keep_setting(self, key: str, value: Any) -> None:
        """Given twice, as by the two sides of a merge, the first counts; but a list gains what only the second has."""
        kept = self._settings.setdefault(key, value)
        if identity := _IDENTITIES.get(key):
            known = set(map(identity, kept))
            self._settings[key] = (*kept, *(each for each in value if identity(each) not in known))

    def _check_header(self, member: Member) -> None:
        """In a file of another kind or a later version, all else would be false alarms."""
        value = member.value
        if member.key == "format":
            if not isinstance(value, str) or value.strip().lower() != FORMAT_NAME:
                raise self._source.errors([(member.start, _OTHER_KINDS.get(str(value), _NO_LEVEL))])
        elif isinstance(value, int | float) and value > VERSION:
            message = f"the file has version {value}, and this release reads up to {VERSION}; update leveleditor"
            raise self._source.errors([(member.start, message)])
        elif value != VERSION or value is True:
            self._json.note(member.start, f'"version" must be the number {VERSION}')

    def _merge_groups(self, record: dict[str, Any], member: Member) -> None:
        groups = record.get("groups")
        if isinstance(groups, list) and all(isinstance(g, dict) and isinstance(g.get("id"), str) for g in groups):
            by_id = {group["id"]: group for group in reversed(groups)}
            if len(by_id) < len(groups):
                record["groups"] = [group for group in groups if by_id[group["id"]] is group]
                self._source.warn_at([(member.start, "groups with the same id were made one")])

    def _read_objects(self) -> None:
        json = self._json
        for number, member in enumerate(json.items(), 1):
            if number % _BATCH == 0:
                progress.report("Checking objects", json.position / len(json.text))
            if number > MAX_OBJECTS:
                raise self._source.error(None, too_many_objects(number))
            if self._left_out > _MOST_LEFT_OUT:
                raise self._source.errors(json.mistakes)
            item = None if member.has_repeats else converted(member.value, AnyShape)
            if item is None:
                record = tidied(member.value)
                item = self._checked(member, record, AnyShape, _label(record, int(member.key)))
            if item is not None:
                self._objects.append(item)
                self._offsets.append(member.start)

    def _checked(self, member: Member, record: Any, kind: Any, label: str) -> Any:
        """The record as a `kind`; or None, and its mistakes are noted."""
        json = self._json
        result = converted(record, kind)
        if result is not None and not member.has_repeats:
            return result
        self._left_out += 1
        if len(json.mistakes) <= MOST_MISTAKES:
            if member.has_repeats:
                offset, message = json.repeated_key(member)
                json.note(offset, label + message)
            for path, message in mistakes_in(record, kind):
                json.note(json.offset_of(member, path[1:] if kind is Settings else path), label + message)
        return None

    def _with_unique_ids(self) -> Iterator[LevelObject]:
        """A line that was copied, or kept from both sides of a merge, stays, under an id that sorts beside its twin."""
        taken = {item.id for item in self._objects}
        numbers: dict[str, Iterator[int]] = {}
        seen, renamed = set(), []
        for item, offset in zip(self._objects, self._offsets, strict=True):
            if item.id and item.id in seen:
                candidates = (f"{item.id}-{number}" for number in numbers.setdefault(item.id, count(2)))
                fresh = next(candidate for candidate in candidates if candidate not in taken)
                taken.add(fresh)
                renamed.append((offset, f"the id {quoted(item.id)} is used twice, so this one is now {quoted(fresh)}"))
                yield replace(item, id=fresh)
            else:
                seen.add(item.id)
                yield item
        if (surplus := len(renamed) - _MOST_ID_WARNINGS) > 1:
            renamed[_MOST_ID_WARNINGS:] = [
                (renamed[-surplus][0], f"{surplus:,} more repeated ids were mended from here")
            ]
        self._source.warn_at(renamed)


def _label(record: Any, index: int) -> str:
    given = (record.get("id") or record.get("name")) if isinstance(record, dict) else None
    return f"object {quoted(given)}: " if isinstance(given, str) else f"object {index + 1}: "
