"""Follows objects whose ids have shifted.

A script, the generator or an importer numbers its objects in order, so one more wall renumbers all that follow it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from leveleditor.model.level import is_ordered_id
from leveleditor.model.shapes import LevelObject

_Key = TypeVar("_Key", int, str)


def renumbering(gone: Mapping[str, LevelObject], come: Mapping[str, LevelObject]) -> dict[str, str]:
    """Maps old ids to new ones, where they differ. It takes only the objects that differ between two versions.

    Objects are matched by content. One that has also changed is matched to one of its kind that has shifted as far as
    a neighbour has, the most alike first.
    """
    old, new = ({int(key[1:]): item for key, item in side.items() if is_ordered_id(key)} for side in (gone, come))
    pairs = twins(old, new)
    free = new.keys() - pairs.values()
    shifts = _shifts(old, pairs, max(new, default=0) - max(old, default=0))
    candidates = dict.fromkeys((number, number + shift) for number, shift in shifts if number + shift in free)
    # Where nothing has shifted, there is nothing to choose, and a large edit need not be compared field by field.
    if any(first != second for first, second in candidates):
        for first, second in sorted(candidates, key=lambda pair: _changed_fields(old[pair[0]], new[pair[1]])):
            if first not in pairs and second in free and _kind(old[first]) == _kind(new[second]):
                pairs[first] = second
                free.remove(second)
    return {old[first].id: new[second].id for first, second in pairs.items() if first != second}


def twins(old: Mapping[_Key, LevelObject], new: Mapping[_Key, LevelObject]) -> dict[_Key, _Key]:
    """Pairs the objects that differ only in their ids."""
    by_content: defaultdict[bytes, list[_Key]] = defaultdict(list)
    for key in sorted(new, reverse=True):
        by_content[_content(new[key])].append(key)
    return {key: same.pop() for key in sorted(old) if (same := by_content.get(_content(old[key])))}


def is_numbered(key: str) -> bool:
    """Whether it is a number in order, or one that `free_id` has made of such."""
    return is_ordered_id(key.partition("-")[0])


def renumbered(item: LevelObject, ids: Mapping[str, str]) -> LevelObject:
    changes = {name: ids[key] for name in ("id", "target") if (key := getattr(item, name)) in ids}
    return replace(item, **changes) if changes else item


def free_id(wanted: str, taken: set[str]) -> str:
    found = next(each for each in (f"{wanted}-{n}" if n > 1 else wanted for n in count(1)) if each not in taken)
    taken.add(found)
    return found


def _shifts(old: Mapping[int, LevelObject], pairs: Mapping[int, int], last_shift: int) -> Iterator[tuple[int, int]]:
    """Yields each unmatched number with the shift of the object before it, and then with that of the one after it."""
    for step in (1, -1):
        # Nothing follows the last, but the highest number shows how far it may have shifted.
        shift = last_shift if step < 0 else 0
        for place, number in enumerate(sorted(old)[::step]):
            if place and number - step not in old:
                shift = 0
            if number in pairs:
                shift = pairs[number] - number
            else:
                yield number, shift


def _content(item: LevelObject) -> bytes:
    return msgspec.json.encode(item).replace(item.id.encode(), b"", 1)


def _changed_fields(old: LevelObject, new: LevelObject) -> int:
    return sum(getattr(old, name) != getattr(new, name, None) for name in old.__struct_fields__ if name != "id")


def _kind(item: LevelObject) -> tuple[str, str, str]:
    return item.shape, item.role, item.name
