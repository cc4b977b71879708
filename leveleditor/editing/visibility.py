"""Which objects the designer can see and touch: layers, hiding and isolation."""

from collections.abc import Iterable
from itertools import chain

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Change
from leveleditor.editing.signal import Signal
from leveleditor.model.settings import Layer
from leveleditor.model.shapes import LevelObject


def layers_of(document: Document) -> list[Layer]:
    """The default layer, the declared ones, then those that only objects name."""
    declared = {layer.name: layer for layer in document.settings.layers}
    names = dict.fromkeys(["", *declared, *sorted(document.by_layer)])
    return [declared.get(name) or Layer(name=name) for name in names]


class Visibility:
    """Layers are part of the level. Hiding and isolating single objects is a way of looking, and is not."""

    def __init__(self, document: Document) -> None:
        self.changed: Signal[[]] = Signal()
        self.hidden: frozenset[str] = frozenset()
        self.untouchable: frozenset[str] = frozenset()
        self.concealed: frozenset[str] = frozenset()
        self._document = document
        document.changed.connect(self._follow)
        document.selection_changed.connect(self._deselect_untouchable)
        self._refresh()

    def conceal(self, ids: Iterable[str]) -> None:
        self.concealed = self.concealed.union(ids)
        self._refresh()

    def isolate(self, ids: Iterable[str]) -> None:
        self.conceal(self._document.objects.keys() - set(ids))

    def reveal(self) -> None:
        self.concealed = frozenset()
        self._refresh()

    def touchable(self, objects: Iterable[LevelObject]) -> list[LevelObject]:
        return [item for item in objects if item.id not in self.untouchable]

    def _follow(self, change: Change) -> None:
        if change.reset:
            self.concealed = frozenset()
        elif not self.concealed.isdisjoint(change.removed):
            self.concealed = self.concealed.difference(change.removed)
        elif not change.settings and not self._concerns_closed_layer(change):
            return
        self._refresh()

    def _concerns_closed_layer(self, change: Change) -> bool:
        closed = {layer.name for layer in self._document.settings.layers if layer.hidden or layer.locked}
        objects = chain(change.old, change.new) if closed and change.touches(["layer"]) else ()
        return any(item.layer in closed for item in objects)

    def _refresh(self) -> None:
        members, layers = self._document.by_layer, self._document.settings.layers
        hidden = self.concealed.union(*(members.get(layer.name, ()) for layer in layers if layer.hidden))
        untouchable = hidden.union(*(members.get(layer.name, ()) for layer in layers if layer.locked))
        if (hidden, untouchable) != (self.hidden, self.untouchable):
            self.hidden, self.untouchable = hidden, untouchable
            self._deselect_untouchable()
            self.changed.emit()

    def _deselect_untouchable(self) -> None:
        if not self.untouchable.isdisjoint(self._document.selection):
            self._document.select(self._document.selection - self.untouchable)
