"""Finds the rows of a record in an array that may have been edited since."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from leveleditor.formats.script.rows import Row

# The parts of a row that are merged as wholes.
PARTS = ("position", "rotation", "size", "look")
_MOST_COMPARISONS = 2_000_000


def parts_of(row: Row) -> tuple[object, ...]:
    return row.numbers[:3], row.numbers[3:6], row.numbers[6:], (row.cells, row.keys)


def differences(first: Row, second: Row) -> set[str]:
    return {name for name, a, b in zip(PARTS, parts_of(first), parts_of(second), strict=True) if a != b}


def with_parts(row: Row, other: Row, names: set[str]) -> Row:
    position, turns, size, look = (other if name in names else row for name in PARTS)
    return Row(position.numbers[:3] + turns.numbers[3:6] + size.numbers[6:], look.cells, look.keys)


def same_rows(old: Sequence[Row], new: Sequence[Row]) -> dict[int, int]:
    """Where each old row still is, unchanged. Twins keep their order, counted from the nearer unchanged end."""
    most = min(len(old), len(new))
    head = next((place for place in range(most) if old[place] != new[place]), most)
    tail = next((back for back in range(most - head) if old[-1 - back] != new[-1 - back]), most - head)
    places = {place: place for place in range(head)}
    places |= {len(old) - 1 - back: len(new) - 1 - back for back in range(tail)}
    if len(old) == len(new):
        places |= {place: place for place in range(head, most - tail) if old[place] == new[place]}
    free: defaultdict[Row, deque[int]] = defaultdict(deque)
    for place in sorted(set(range(len(new))).difference(places.values())):
        free[new[place]].append(place)
    for place, row in enumerate(old):
        if place not in places and free.get(row):
            places[place] = free[row].popleft()
    return places


def edited_rows(old: Sequence[Row], new: Sequence[Row], known: dict[int, int]) -> tuple[dict[int, int], set[int]]:
    """What became of the old rows that are not `known`: those that can be told, and those in doubt.

    Any other was deleted. A row is told by its place between known rows, or by being the one most like it.
    """
    places, doubtful, taken = dict[int, int](), set[int](), set(known.values())
    old_gaps = _gaps(len(old), known)
    new_gaps = _gaps(len(new), {place: place for place in taken})
    for after, olds in old_gaps.items():
        news = new_gaps.get(after, [])
        unlike = [len(differences(old[a], new[b])) for a, b in zip(olds, news, strict=False)]
        at_place = {new[place].numbers[:3]: place for place in news}
        is_shifted = any(at_place.get(old[a].numbers[:3], b) != b for a, b in zip(olds, news, strict=False))
        if len(olds) == len(news) and max(unlike) <= 2 and not is_shifted:
            places.update(zip(olds, news, strict=True))
    lost = [place for olds in old_gaps.values() for place in olds if place not in places]
    free = set(range(len(new))) - taken - set(places.values())
    if len(lost) * len(free) > _MOST_COMPARISONS:
        return places, set(lost)
    gap_of = {place: after for after, olds in old_gaps.items() for place in olds}
    likely = {place: _likeliest(old[place], new, free, new_gaps.get(gap_of[place], [])) for place in lost}
    claims = Counter(candidate for candidates in likely.values() for candidate in candidates)
    for place, candidates in likely.items():
        if len(candidates) == 1 and claims[candidates[0]] == 1:
            places[place] = candidates[0]
        elif candidates or free.intersection(new_gaps.get(gap_of[place], [])):
            doubtful.add(place)
    return places, doubtful


def _gaps(count: int, known: dict[int, int]) -> dict[int, list[int]]:
    """The unknown rows, by the new place of the known row before them."""
    gaps: dict[int, list[int]] = {}
    after = -1
    for place in range(count):
        if place in known:
            after = known[place]
        else:
            gaps.setdefault(after, []).append(place)
    return gaps


def _likeliest(row: Row, new: Sequence[Row], free: set[int], beside: list[int]) -> list[int]:
    """Many walls differ only in position, so a moved one counts only if it has kept its place in the array."""
    changes = {place: differences(row, new[place]) for place in free}
    stayed = [place for place, parts in changes.items() if "position" not in parts and len(parts) <= 2]
    return stayed or [place for place in beside if changes.get(place) == {"position"}]
