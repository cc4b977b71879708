"""Changes the cells of one row where it is written, or copies its layout for a new row."""

import re
from collections.abc import Callable, Iterator, Sequence

from tree_sitter import Node

from leveleditor.formats.script.folding.values import items_in, parts, text_of
from leveleditor.formats.script.rendition.literals import literal
from leveleditor.formats.script.rows import COLUMNS, Cell, Code, Row, column_of
from leveleditor.formats.script.updating.lists import removals
from leveleditor.formats.script.updating.splice import Splice, spliced_part

# A place in an array row, or a column or another key of an object row.
Slot = int | str
# Whether a cell's text may stand for the same value in a new row.
Keeps = Callable[[Slot, Node], bool]

_PLAIN_NUMBER = re.compile(r"[-+]?[\d.]+")


def slots_of(row: Row) -> dict[Slot, Cell]:
    if row.keys is None:
        return dict(enumerate((*row.numbers, *row.cells)))
    return dict(zip((*COLUMNS[: len(row.numbers)], *row.keys), (*row.numbers, *row.cells), strict=True))


def changed_slots(old: Row, new: Row) -> dict[Slot, Cell]:
    before = slots_of(old)
    return {slot: cell for slot, cell in slots_of(new).items() if slot not in before or before[slot] != cell}


def array_items(node: Node) -> list[Node | None]:
    """The items of an array or of a call's arguments, with None for a hole."""
    return items_in(node.child_by_field_name("arguments") or node)


def _key_of(member: Node) -> str:
    key = text_of(member.child_by_field_name("key") or member).strip("\"'")
    return column_of(key) or key


def nodes_of(node: Node, count: int) -> dict[Slot, Node]:
    """Where a row of `count` cells writes each. Those that come from a spread have no place of their own."""
    if node.type == "object":
        nodes: dict[Slot, Node] = {}
        for member in parts(node):
            if member.type == "spread_element":
                nodes.clear()  # it may override any of them
            else:
                nodes[_key_of(member)] = member.child_by_field_name("value") or member
        return nodes
    items = array_items(node)
    spreads = [place for place, item in enumerate(items) if item and item.type == "spread_element"]
    head, tail = (items[: spreads[0]], items[spreads[-1] + 1 :]) if spreads else (items, [])
    return {slot: item for slot, item in (*enumerate(head), *enumerate(tail, count - len(tail))) if item}


class Speller:
    """Spells cells for one script."""

    def __init__(self, text: bytes, ascii_only: bool) -> None:
        self._text, self._ascii_only = text, ascii_only
        self._quote = "'" if text.count(b"'") > text.count(b'"') else '"'

    def plain(self, row: Row) -> str:
        return f"[{', '.join(self._spelt(cell, self._quote) for cell in (*row.numbers, *row.cells))}]"

    def over(self, node: Node, cell: Cell, quote: str = "") -> Splice:
        """The cell in place of a node, in the node's own quotes."""
        old = text_of(node)
        if node.type in ("string", "template_string"):
            new = self._spelt(literal(cell) if isinstance(cell, float) else cell, old[0])
        else:
            new = self._spelt(cell, quote or self._quote)
        is_shorthand = node.type == "shorthand_property_identifier"
        return Splice(node.start_byte, node.end_byte, f"{old}: {new}" if is_shorthand else new)

    def changes(self, node: Node, old: Row, new: Row, count: int, keeps: Keeps | None = None) -> Iterator[Splice]:
        """For the row of `count` cells that `node` writes. With `keeps`, unchanged cells are written too."""
        nodes, cells, wanted = nodes_of(node, count), slots_of(new), changed_slots(old, new)
        quote = next((text_of(each)[0] for each in nodes.values() if each.type == "string"), self._quote)
        if keeps:
            wanted |= {slot: cells[slot] for slot, each in nodes.items() if slot in cells and not keeps(slot, each)}
        yield from (self.over(nodes[slot], cell, quote) for slot, cell in wanted.items() if slot in nodes)
        if missing := [slot for slot in wanted if slot not in nodes]:
            spelt = {slot: self._spelt(cell, quote) for slot, cell in cells.items()}
            if node.type == "object":
                yield self._appended(node, [f"{_key_like(str(slot), node)}{spelt[slot]}" for slot in missing])
            else:
                yield from self._unplaced(node, sorted(map(int, missing)), [*spelt.values()], count)

    def copy(self, node: Node, old: Row, new: Row, count: int, *, keeps_names: bool) -> str:
        """A new row in the layout of an old one. `keeps_names` lets it use the same constants for its look."""
        cells = slots_of(old)
        numbers = list(cells)[: len(old.numbers)]

        def keeps(slot: Slot, cell: Node) -> bool:
            is_plain = cell.type == "string" or _PLAIN_NUMBER.fullmatch(text_of(cell))
            return bool(is_plain) or (slot not in numbers and (keeps_names or isinstance(cells.get(slot), Code)))

        if node.type != "object" and len(nodes_of(node, count)) < count:
            return self.plain(new)
        splices = [self._aligned(splice) for splice in self.changes(node, old, new, count, keeps)]
        splices += removals(self._text, [child for child in node.children if child.type == "comment"])
        return spliced_part(self._text, node.start_byte, node.end_byte, splices)

    def _spelt(self, cell: Cell, quote: str) -> str:
        return literal(cell, quote, ascii_only=self._ascii_only)

    def _aligned(self, splice: Splice) -> Splice:
        """Where spaces keep numbers in columns, the new one ends where the old one did."""
        start, end, text = splice
        padding = re.search(rb"(?<=[\[,]) {2,}$", self._text[max(start - 12, 0) : start])
        if not padding or start == end or not _PLAIN_NUMBER.fullmatch(text):
            return splice
        start -= len(padding[0])
        return Splice(start, end, (text if self._text[start - 1 : start] == b"[" else f" {text}").rjust(end - start))

    def _unplaced(self, node: Node, slots: Sequence[int], spelt: list[str], count: int) -> Iterator[Splice]:
        """Cells that come from a spread, which is then written out, or that lie past the row's end."""
        items = array_items(node)
        spreads = [(place, item) for place, item in enumerate(items) if item and item.type == "spread_element"]
        if spreads and slots[0] < count:
            (first, opening), (last, closing) = spreads[0], spreads[-1]
            yield Splice(opening.start_byte, closing.end_byte, ", ".join(spelt[first : count - len(items) + last + 1]))
        if slots[-1] >= count:
            yield self._appended(node.child_by_field_name("arguments") or node, spelt[count : slots[-1] + 1])

    def _appended(self, node: Node, texts: list[str]) -> Splice:
        *_, previous, last = [node, *parts(node)]
        gap = self._text[previous.end_byte : last.start_byte].decode()
        gap = gap if re.fullmatch(r",\s*", gap) else ", "
        return Splice(last.end_byte, last.end_byte, "".join(gap + text for text in texts))


def _key_like(key: str, node: Node) -> str:
    """A key and its colon, as the object writes its others: `rotX: ` beside `rotY: `."""
    pairs = [member for member in parts(node) if member.type == "pair"]
    heads = {_key_of(pair): match[0] for pair in pairs if (match := re.match(r"[^:]*:\s?", text_of(pair)))}
    turns = ("rx", "ry", "rz")
    for turn in (each for each in turns if key in turns and each in heads):
        head = heads[turn].replace(turn[1], key[1]).replace(turn[1].upper(), key[1].upper())
        if column_of(head.strip("\"': ")) == key:
            return head
    head = next(iter(heads.values()), "x: ")
    quote = head[0] if head[0] in "\"'" else "" if key.isascii() and key.isidentifier() else '"'
    return (literal(key, quote) if quote else key) + head[head.index(":") :]
