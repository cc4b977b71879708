"""Reads a level file one value at a time: it accepts unambiguous slips, lists every mistake and keeps what is valid."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import msgspec
from msgspec.structs import astuple, replace

from leveleditor.formats.base import DamagedLevel, Source
from leveleditor.formats.json_text import Member, Parser
from leveleditor.formats.level_json.mistakes import converted, mistakes_in, normalised
from leveleditor.formats.level_json.schema import FORMAT_NAME, VERSION, struct_fields
from leveleditor.formats.limits import (
    MAX_LISTED_MISTAKES,
    MAX_OBJECTS,
    MAX_RECOVERY_BYTES,
    MAX_RECOVERY_BYTES_PER_OBJECT,
    MEGABYTE,
    too_many_objects,
)
from leveleditor.model import progress
from leveleditor.model.groups import misnested
from leveleditor.model.level import Level, Settings
from leveleditor.model.shapes import AnyShape, LevelObject
from leveleditor.model.values import quoted
from leveleditor.model.words import counted

_NOT_A_LEVEL = f'this is not a level file: a level is a JSON object with "format": "{FORMAT_NAME}"'
_BAD_VERSION = f'"version" must be a whole number from 1 to {VERSION}'
_OTHER_FORMATS = {
    "leveleditor-run": "this is not a level file but a run; open its level first, or use `replay LEVEL RUN`",
    "leveleditor-baked": "this is not a level file but a baked export; use the level that it was made from",
}
# Repeated ids past this many share one warning.
_MAX_ID_WARNINGS = 20
# A file with more invalid objects than this holds no level worth saving, and reading on would take minutes.
_MAX_INVALID_OBJECTS = 100_000
# This many take some tens of milliseconds, after which the user can cancel.
_OBJECTS_PER_REPORT = 2048
_LOWER_CASE = bytes(range(256)).lower()


def read_with_recovery(source: Source) -> Level:
    progress.report("Reading the file")
    require_recoverable_size(source)
    return _Reader(source).level()


def require_recoverable_size(source: Source) -> None:
    """Refuses too many objects, or too much of anything else, before the text is decoded."""
    # Without zero bytes, ASCII text is the same in every encoding.
    data = source.data.translate(_LOWER_CASE, b"\0")
    # Each object has this key once, and counting it is far faster than parsing a million objects.
    objects = data.count(b'"shape"')
    if objects > MAX_OBJECTS:
        raise source.error(None, too_many_objects(objects))
    if len(data) > MAX_RECOVERY_BYTES + objects * MAX_RECOVERY_BYTES_PER_OBJECT:
        size = f"the file has {len(source.data) / MEGABYTE:,.0f} MB but {counted(objects, 'object')}"
        raise source.error(None, f"{size}; unless it is damaged, save it as UTF-8 with no comments or mistakes")


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source, self._parser = source, Parser(source)
        self._keys: set[str] = set()
        self._settings: dict[str, Any] = {}
        self._objects: list[LevelObject] = []
        self._offsets: list[int] = []
        self._left_out = 0

    def level(self) -> Level:
        source, parser = self._source, self._parser
        opening = parser.position
        if not parser.is_at("{"):
            raise source.errors([(opening, _NOT_A_LEVEL if source.text.strip() else "the file is empty")])
        for key, start in parser.each_key():
            self._read_member(key, start)
        parser.require_end()
        if not parser.skipped:  # Otherwise a missing key may be in the part that could not be parsed.
            self._require_file_keys(opening)
        level = Level.of(Settings(**self._settings), tuple(self._with_unique_ids()))
        if parser.mistakes:
            error = source.errors(parser.mistakes)
            if level.objects:
                raise DamagedLevel(str(error), level, self._left_out + parser.skipped)
            raise error
        if parser.has_comments:
            source.notes.append(source.located(None, 'saving drops comments; keep notes in "properties" instead'))
        return level

    def _require_file_keys(self, opening: int) -> None:
        if "format" not in self._keys:
            # In a file that has objects, the first mistake may be a misspelt "format".
            hint = self._parser.mistakes[:1] if "objects" in self._keys else []
            raise self._source.errors([(opening, _NOT_A_LEVEL), *hint])
        if "version" not in self._keys:
            self._parser.add_mistake(opening, _BAD_VERSION)
        if "objects" not in self._keys:
            self._parser.add_mistake(opening, '"objects" must be there, as a list')

    def _read_member(self, given: str, start: int) -> None:
        parser, key = self._parser, given.lower()
        if key in self._keys and not parser.has_conflicts:
            parser.add_mistake(start, f"the key {quoted(key)} is given twice; keep one")
        self._keys.add(key)
        if key == "objects" and parser.is_at("["):
            self._read_objects()
        elif (member := parser.value(key, start)) is None:
            parser.skip_member(start)
        elif key == "objects":
            parser.add_mistake(start, '"objects" must be there, as a list')
        elif key in ("format", "version"):
            self._check_header(member)
        else:
            record = normalised({key: member.value}, Settings)
            self._repair_groups(record, member)
            if settings := self._checked(member, record, Settings, ""):
                name = struct_fields(Settings)[key].name
                self._keep_setting(name, getattr(settings, name))

    def _keep_setting(self, key: str, value: Any) -> None:
        """The two sides of a merge may both give a setting. The first wins, but a list gains the second's new items."""
        kept = self._settings.setdefault(key, value)
        if isinstance(value, tuple):
            known = set(map(_identity, kept))
            self._settings[key] = (*kept, *(item for item in value if _identity(item) not in known))

    def _check_header(self, member: Member) -> None:
        """Stops at once in a file of another format or a later version, where all other mistakes would be false."""
        value = member.value
        if member.key == "format":
            if not isinstance(value, str) or value.strip().lower() != FORMAT_NAME:
                raise self._source.errors([(member.start, _OTHER_FORMATS.get(str(value), _NOT_A_LEVEL))])
        elif isinstance(value, int | float) and value > VERSION:
            message = f"the file has version {value}, and this release reads up to {VERSION}; update leveleditor"
            raise self._source.errors([(member.start, message)])
        elif value not in range(1, VERSION + 1) or value is True:
            self._parser.add_mistake(member.start, _BAD_VERSION)

    def _repair_groups(self, record: dict[str, Any], member: Member) -> None:
        groups = record.get("groups")
        if isinstance(groups, list) and all(isinstance(g, dict) and isinstance(g.get("id"), str) for g in groups):
            first_by_id = {group["id"]: group for group in reversed(groups)}
            if len(first_by_id) < len(groups):
                record["groups"] = [group for group in groups if first_by_id[group["id"]] is group]
                self._source.warn_at([(member.start, "groups with the same id were merged")])
            parents = {key: group["parent"] for key, group in first_by_id.items() if type(group.get("parent")) is str}
            for key in misnested(parents):
                del first_by_id[key]["parent"]
                message = f"the group {quoted(key)} was inside itself, or nested too deeply, so it is at the top now"
                self._source.warn_at([(member.start, message)])

    def _read_objects(self) -> None:
        parser = self._parser
        for number, member in enumerate(parser.items(), 1):
            if number % _OBJECTS_PER_REPORT == 0:
                progress.report("Checking objects", parser.position / len(parser.text))
            if number > MAX_OBJECTS:
                raise self._source.error(None, too_many_objects(number))
            if self._left_out > _MAX_INVALID_OBJECTS:
                raise self._source.errors(parser.mistakes)
            item = None if member.has_repeated_key else converted(member.value, AnyShape)
            if item is None:
                record = normalised(member.value, AnyShape)
                item = self._checked(member, record, AnyShape, _label(record, int(member.key)))
            if item is not None:
                self._objects.append(item)
                self._offsets.append(member.start)

    def _checked(self, member: Member, record: Any, annotation: Any, label: str) -> Any:
        """Returns the record as the model's value. If it has mistakes, records them and returns None."""
        parser = self._parser
        result = converted(record, annotation)
        if result is not None and not member.has_repeated_key:
            return result
        self._left_out += 1
        if len(parser.mistakes) <= MAX_LISTED_MISTAKES:
            if member.has_repeated_key:
                offset, message = parser.repeated_key(member)
                parser.add_mistake(offset, label + message)
            for path, message in mistakes_in(record, annotation):
                # A setting's path starts with its own key, which is the member itself.
                offset = parser.offset_of(member, path[1:] if annotation is Settings else path)
                parser.add_mistake(offset, label + message)
        return None

    def _with_unique_ids(self) -> Iterator[LevelObject]:
        """A line that was copied, or kept from both sides of a merge, gets a new id that sorts beside the original."""
        taken = {item.id for item in self._objects}
        numbers: dict[str, Iterator[int]] = {}
        seen, renamed = set(), []
        for item, offset in zip(self._objects, self._offsets, strict=True):
            if item.id and item.id in seen:
                candidates = (f"{item.id}-{number}" for number in numbers.setdefault(item.id, count(2)))
                new_id = next(candidate for candidate in candidates if candidate not in taken)
                taken.add(new_id)
                message = f"the id {quoted(item.id)} is used twice, so this one is now {quoted(new_id)}"
                renamed.append((offset, message))
                yield replace(item, id=new_id)
            else:
                seen.add(item.id)
                yield item
        if (surplus := len(renamed) - _MAX_ID_WARNINGS) > 1:
            offset = renamed[_MAX_ID_WARNINGS][0]
            renamed[_MAX_ID_WARNINGS:] = [(offset, f"{surplus:,} more repeated ids were replaced from here on")]
        self._source.warn_at(renamed)


def _identity(item: Any) -> Any:
    """A record in a list, such as a layer or a group, is identified by its first field."""
    return astuple(item)[0] if isinstance(item, msgspec.Struct) else item


def _label(record: Any, index: int) -> str:
    given = (record.get("id") or record.get("name")) if isinstance(record, dict) else None
    return f"object {quoted(given)}: " if isinstance(given, str) else f"object {index + 1}: "
