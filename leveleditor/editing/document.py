"""The open level: its objects, its selection and its history. Every change to it goes through `apply`."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from itertools import chain, compress
from operator import attrgetter, eq
from pathlib import Path

from msgspec.json import encode
from msgspec.structs import force_setattr, replace

from leveleditor.editing.draft import Draft, ObjectsById
from leveleditor.editing.edit import GEOMETRY_FIELDS, LOOKUP_FIELDS, Change, Edit, differing_fields, with_field
from leveleditor.editing.history import History, Step
from leveleditor.editing.linking import follow_groups
from leveleditor.editing.opening_contents import follow_openings
from leveleditor.editing.signal import Signal
from leveleditor.formats.texture_paths import moved_to
from leveleditor.geometry.arrays import Floats, Ints
from leveleditor.geometry.index import SpatialIndex
from leveleditor.geometry.motion import Motions
from leveleditor.geometry.start import Start, start_of
from leveleditor.model import progress
from leveleditor.model.groups import GroupTree
from leveleditor.model.level import Level, Settings, random_id
from leveleditor.model.roles import (
    KEYED_ROLES,
    MARKER_ROLES,
)
from leveleditor.model.settings import Pawn
from leveleditor.model.shapes import LevelObject, Marker
from leveleditor.model.wiring import TARGET_ROLES

# Objects indexed between two reports of progress, which is also where Cancel acts.
_OBJECTS_PER_REPORT = 10_000
_WIRED_ROLES = (*KEYED_ROLES, *TARGET_ROLES, "spring")


class Document:
    def __init__(self, level: Level | None = None) -> None:
        self.changed: Signal[Change] = Signal()
        self.selection_changed: Signal[[]] = Signal()
        # During a transaction: each step that was touched, a copy of it from before, and the objects it replaced.
        self._rollback_log: list[tuple[Step, Step, ObjectsById]] | None = None
        self._groups: tuple[object, GroupTree] = (), GroupTree(())
        self.open(level or Level())

    def open(self, level: Level, index: SpatialIndex | None = None) -> None:
        """Replaces the level and clears the history. `index` may have been built on another thread."""
        self.index = index_of(level.objects, level.pawn) if index is None else index
        self.objects: dict[str, LevelObject] = {item.id: item for item in level.objects}
        self.settings = level.settings
        # Texture paths start from here until another level is opened; saving elsewhere rewrites them in the file.
        self.folder = level.folder or Path.cwd()
        self.history = History()
        self.selection: frozenset[str] = frozenset()
        self._level: Level | None = level.in_folder(self.folder)
        self._rebuild()

    def _rebuild(self) -> None:
        self._selected: list[LevelObject] | None = None
        self._sorted_selection: tuple[frozenset[str], list[str]] = frozenset(), []
        self._movers: tuple[list[str], Motions] | None = None
        self.by_layer: defaultdict[str, set[str]] = defaultdict(set)
        self.by_group: defaultdict[str, set[str]] = defaultdict(set)
        self.by_role: defaultdict[str, set[str]] = defaultdict(set)
        # The ids of the objects that move, or that set or depend on a signal.
        self.dynamic: set[str] = set()
        self._add_to_lookups(self.objects.values())
        self.changed.emit(Change(added=list(self.objects), new=list(self.objects.values()), settings=True, reset=True))
        self.selection_changed.emit()

    @property
    def level(self) -> Level:
        """The level as it is now: the same value until the next change."""
        if self._level is None:
            self._level = Level.of(self.settings, (), self.folder)
            # Here each object is a shape with an id of its own, so the level need not look at them all again.
            force_setattr(self._level, "objects", tuple(sorted(self.objects.values(), key=attrgetter("id"))))
        return self._level

    @property
    def pawn(self) -> Pawn:
        return self.settings.pawn

    @property
    def groups(self) -> GroupTree:
        if self._groups[0] is not self.settings.groups:
            self._groups = self.settings.groups, GroupTree(self.settings.groups)
        return self._groups[1]

    def ids_in(self, group_id: str) -> set[str]:
        """Those of a group's objects, and of the objects of the groups inside it."""
        return set().union(*(self.by_group.get(each, ()) for each in self.groups.subtree(group_id)))

    @property
    def selected_ids(self) -> list[str]:
        """In order. Going through these is several times as quick as going through a large set."""
        if self._sorted_selection[0] is not self.selection:
            # The level is nearly in order already, which a set is not.
            is_large = len(self.selection) > len(self.objects) // 4
            ids = filter(self.selection.__contains__, self.objects) if is_large else self.selection
            self._sorted_selection, self._selected = (self.selection, sorted(ids)), None
        return self._sorted_selection[1]

    @property
    def selected(self) -> list[LevelObject]:
        """In order of id: the same list until the next change."""
        ids = self.selected_ids
        if self._selected is None:
            self._selected = self.get(ids)
        return self._selected

    @property
    def markers(self) -> list[LevelObject]:
        return [item for item in self.with_role(*MARKER_ROLES) if isinstance(item, Marker)]

    @property
    def start(self) -> Start:
        """A start that is a marker needs no look at the other objects."""
        first = self.with_role("start")[:1]
        return start_of(first if first and isinstance(first[0], Marker) else self.level.objects, self.pawn)

    @property
    def wired(self) -> list[LevelObject]:
        """At least all the objects that have keys, signals, targets or motion."""
        return self.get(sorted(self.dynamic.union(*(self.by_role.get(role, ()) for role in _WIRED_ROLES))))

    def offsets_at(self, seconds: float) -> tuple[list[str], Floats]:
        """The ids of the objects that move, and how far each is from its position at this time."""
        return self.movers[0], self.movers[1].offsets_at(seconds)

    @property
    def movers(self) -> tuple[list[str], Motions]:
        if self._movers is None:
            motions = {item.id: item.motion for item in self.get(sorted(self.dynamic)) if item.motion}
            self._movers = list(motions), Motions(list(motions.values()))
        return self._movers

    def get(self, ids: Iterable[str]) -> list[LevelObject]:
        return list(map(self.objects.__getitem__, ids))

    def with_role(self, *roles: str) -> list[LevelObject]:
        return self.get(sorted(object_id for role in roles for object_id in self.by_role.get(role, ())))

    def in_slots(self, slots: Ints) -> list[LevelObject]:
        return self.get(self.index.ids_of(slots))

    def in_box(self, low: Floats, high: Floats) -> list[LevelObject]:
        """The objects whose bounds meet a box, in order of id."""
        return self.get(sorted(self.index.ids_of(self.index.in_box(low, high))))

    def select(self, ids: Iterable[str]) -> None:
        selection = frozenset(filter(self.objects.__contains__, ids))
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def completed(self, edit: Edit) -> Edit:
        """The edit with all that follows from it: doors keep to their openings, and the copies of a part alike."""
        draft = self._draft(edit, exact=False)[0]
        put = [
            item if key in self.objects or item.role in TARGET_ROLES else with_field(item, "id", "")
            for key, item in draft.changes.items()
            if item
        ]
        return Edit(put, [key for key, item in draft.changes.items() if item is None], draft.settings)

    def _draft(self, edit: Edit, exact: bool) -> tuple[Draft, list[LevelObject]]:
        """Also returns the edit's own objects, each with an id."""
        fresh = self._fresh_ids()
        put = [item if item.id else replace(item, id=next(fresh)) for item in edit.put]
        objects: ObjectsById = dict.fromkeys(edit.remove)
        objects.update(zip(map(attrgetter("id"), put), put, strict=True))
        draft = Draft(self, objects, edit.settings)
        if not exact:
            follow_openings(draft)
            count = len(draft.changes)
            follow_groups(draft)
            if len(draft.changes) > count:  # The other copies of a part may have doors of their own.
                follow_openings(draft)
        return draft, put

    def apply(
        self, edit: Edit, label: str, *, select: bool = False, gesture: Hashable | None = None, exact: bool = False
    ) -> bool:
        """Does the edit as one undo step, and with `select` selects what it put. False if it would change nothing.

        The edit is `completed` first, unless it is `exact`: one that brings in a whole level, which is right already.
        """
        draft, put = self._draft(edit, exact)
        objects, settings = draft.changes, draft.settings
        equal = compress(objects, map(eq, objects.values(), map(self.objects.get, objects)))
        if unchanged := {key for key in equal if _same(objects[key], self.objects.get(key))}:
            objects = {key: item for key, item in objects.items() if key not in unchanged}
        settings = None if settings is None or _same(settings, self.settings) else settings
        if not objects and settings is None:
            return False
        after = self.selection  # steps share it for as long as it stays the same
        if select:
            groups = {item.group for item in put} - {""} - self.by_group.keys()
            after = frozenset(item.id for item in chain(put, *map(draft.objects_in, groups)))
        elif not after.isdisjoint(edit.remove):
            after = after.difference(edit.remove)
        step = Step(label, objects, settings, self.selection, after, gesture)
        with self.transaction():
            change = self._swap(step)
            if last := self.history.last_done:
                self._log_for_rollback(last, {})  # the step may be merged into it
            holder = self.history.record(step)
            if holder is not step and self._changes_nothing(holder):
                self.history.drop_last()
            self._notify(change, after)
        return True

    def set_source(self, source: object) -> None:
        """Records what has been written to the level's script. No undo takes that back, so it is no step."""
        old = self.settings.source
        for step in self.history.steps:
            if step.settings is not None and step.settings.source == old:
                step.settings = replace(step.settings, source=source)
        self.settings, self._level = replace(self.settings, source=source), None

    def undo(self) -> None:
        if step := self.history.last_done:
            with self.transaction():
                self.history.position -= 1
                self._notify(self._swap(step), step.selection_before)

    def redo(self) -> None:
        if step := self.history.next_undone:
            with self.transaction():
                self.history.position += 1
                self._notify(self._swap(step), step.selection_after)

    def go_to(self, position: int) -> None:
        """Undoes or redoes until this many steps are done."""
        for _ in range(abs(position - self.history.position)):
            (self.undo if position < self.history.position else self.redo)()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """If an exception leaves the block, the level, the selection and the history are as they were before it."""
        outer = self._rollback_log
        self._rollback_log = log = [] if outer is None else outer
        history, begin = self.history, len(log)
        before = history.steps, history.position, self.settings, self.selection
        try:
            yield
        except Exception:
            if log[begin:] and self.history is history:
                history.steps, history.position, self.settings, self.selection = before
                while log[begin:]:
                    self._roll_back(*log.pop())
                # Whatever follows the level may have stopped half way, so it all starts again.
                self.index, self._level = index_of(list(self.objects.values()), self.pawn), None
                with suppress(Exception):  # the listener that failed may fail again
                    self._rebuild()
            raise
        finally:
            self._rollback_log = outer

    def _log_for_rollback(self, step: Step, outgoing: ObjectsById) -> None:
        assert self._rollback_log is not None
        self._rollback_log.append((step, copy(step), outgoing))

    def _roll_back(self, step: Step, snapshot: Step, outgoing: ObjectsById) -> None:
        vars(step).update(vars(snapshot))
        for key, item in outgoing.items():
            if item is None:
                self.objects.pop(key, None)
            else:
                self.objects[key] = item

    def _fresh_ids(self) -> Iterator[str]:
        given: set[str] = set()
        while True:
            if (candidate := random_id(self.objects)) not in self.objects and candidate not in given:
                given.add(candidate)
                yield candidate

    def _changes_nothing(self, step: Step) -> bool:
        same_settings = step.settings is None or _same(step.settings, self.settings)
        return same_settings and all(_same(item, self.objects.get(key)) for key, item in step.objects.items())

    def _swap(self, step: Step) -> Change:
        incoming, outgoing = step.objects, dict(zip(step.objects, map(self.objects.get, step.objects), strict=True))
        self._log_for_rollback(step, outgoing)
        step.objects = outgoing
        pawn = self.pawn
        if step.settings is not None:
            step.settings, self.settings = self.settings, step.settings
        # A marker is as big as the pawn.
        resized = [item for item in self.markers if item.id not in incoming] if pawn != self.pawn else None
        change = _change(incoming, outgoing, resized, step)
        step.fields = change.fields
        if change.touches(LOOKUP_FIELDS):
            self._remove_from_lookups(change.old)
            self._add_to_lookups(change.new)
        for key in change.removed:
            del self.objects[key]
        self.objects.update(zip(map(attrgetter("id"), change.new), change.new, strict=True))
        if change.touches(GEOMETRY_FIELDS):
            self.index.remove(change.removed)
            self.index.put(change.new, self.pawn)
        if change.touches(["motion"]) and any(item.motion for item in chain(change.old, change.new)):
            self._movers = None
        self._level = self._selected = None
        return change

    def _notify(self, change: Change, selection: frozenset[str]) -> None:
        # Listeners to the change must never find a selected id that is gone.
        before = self.selection
        if selection is not before or not before.isdisjoint(change.removed):
            self.selection = (
                selection if self.objects.keys() >= selection else frozenset(self.objects.keys() & selection)
            )
        self.changed.emit(change)
        if self.selection is not before and self.selection != before:
            self.selection_changed.emit()

    def _add_to_lookups(self, objects: Iterable[LevelObject]) -> None:
        for item in objects:
            self.by_layer[item.layer].add(item.id)
            self.by_group[item.group].add(item.id)
            self.by_role[item.role].add(item.id)
            if item.motion or item.when or item.role == "switch":
                self.dynamic.add(item.id)

    def _remove_from_lookups(self, objects: Iterable[LevelObject]) -> None:
        for item in objects:
            self.dynamic.discard(item.id)
            for table, key in ((self.by_layer, item.layer), (self.by_group, item.group), (self.by_role, item.role)):
                table[key].remove(item.id)
                if not table[key]:
                    del table[key]


def _change(incoming: ObjectsById, outgoing: ObjectsById, resized: list[LevelObject] | None, step: Step) -> Change:
    """Both have the same keys, in the same order. `resized` are the other markers, if the pawn has changed."""
    new, old = ([*filter(None, objects.values()), *(resized or ())] for objects in (incoming, outgoing))
    settings = step.settings is not None
    if len(new) == len(old) == len(incoming) and resized is None:
        return Change((), list(incoming), (), old, new, step.fields or differing_fields(old, new), settings)
    added = [key for key, item in outgoing.items() if item is None and incoming[key]]
    removed = [key for key, item in incoming.items() if item is None and outgoing[key]]
    changed = [item.id for item in new if outgoing.get(item.id, item)]
    return Change(added, changed, removed, old, new, None, settings)


def index_of(objects: Sequence[LevelObject], pawn: Pawn) -> SpatialIndex:
    index = SpatialIndex()
    for begin in range(0, len(objects), _OBJECTS_PER_REPORT):
        progress.report("Placing the objects", begin / len(objects))
        index.put(objects[begin : begin + _OBJECTS_PER_REPORT], pawn)
    return index


def edit_towards(objects: dict[str, LevelObject], folder: Path, level: Level) -> Edit:
    """The least edit that makes this level of a document's objects and folder."""
    level = moved_to(level, folder)
    put = [item for item in level.objects if not _same(item, objects.get(item.id))]
    return Edit(put, objects.keys() - {item.id for item in level.objects}, level.settings)


def _same(a: LevelObject | Settings | None, b: LevelObject | Settings | None) -> bool:
    """Equal as saved: in the user's JSON, 1, 1.0 and true differ, and so does the order of keys."""
    return a == b and (a is None or b is None or a.properties is None or encode(a.properties) == encode(b.properties))
