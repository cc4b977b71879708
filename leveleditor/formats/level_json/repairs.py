"""Repairs what a merge or a script can break in a valid level file: the links of groups, and where holes lie."""

from itertools import islice
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from leveleditor.formats.base import Source
from leveleditor.model.holes import cells_of
from leveleditor.model.level import Level
from leveleditor.model.values import quoted

# Of each kind. More would hide the others.
_MAX_WARNINGS = 20


def repaired(level: Level, source: Source) -> Level:
    """No object is changed, so the level looks and plays as the file says."""

    def warn(about: dict[str, str]) -> None:
        for key, message in islice(about.items(), _MAX_WARNINGS):
            offset = source.text.find(f'"id": {quoted(key)}')
            source.warn_at([(offset, message)]) if offset >= 0 else source.warn(None, message)

    holed: list[Any] = list(filter(attrgetter("holes"), level.objects))
    strays = {item.id: stray[0] + 1 for item in holed if (stray := cells_of(item.size, item.holes).stray)}
    advice = "lies outside it, and cuts nothing; its offset is measured from the object's centre"
    warn({key: f"object {quoted(key)}: hole {number} {advice}" for key, number in strays.items()})

    groups = {group.id: group for group in level.groups}
    orphans = [group for group in level.groups if group.parent and group.parent not in groups]
    warn(
        {
            g.id: f"the group {quoted(g.title)} is in {quoted(g.parent)}, which is missing, so it is at the top now"
            for g in orphans
        }
    )
    groups |= {group.id: replace(group, parent="") for group in orphans}

    broken = {}
    if any(group.part for group in level.groups):
        from leveleditor.geometry.parts import broken_links  # Most levels need no numpy to load.

        broken = broken_links(level.objects, list(groups.values()))
    warn({key: f"the copy {quoted(groups[key].title)} {why}, so it was unlinked" for key, why in broken.items()})
    groups |= {key: groups[key].unlinked() for key in broken}
    return replace(level, groups=tuple(groups.values())) if orphans or broken else level
