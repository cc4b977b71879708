"""Turns changed, removed and added rows into splices of the script's text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from tree_sitter import Node, Query, QueryCursor

from leveleditor.formats.script.arrays import Rows
from leveleditor.formats.script.rows import COLUMNS, Cell, Code, Row, column_of
from leveleditor.formats.script.syntax import JAVASCRIPT
from leveleditor.formats.script.updating.merge import Merge
from leveleditor.formats.script.updating.splices import (
    Splice,
    edit_list,
    insert_statements,
    remove_nodes,
    splice_file,
    splice_node,
)
from leveleditor.formats.script.updating.target import TargetScript
from leveleditor.formats.script.values import (
    Container,
    child,
    children,
    encloses,
    entries,
    line_of,
    list_items,
    parameter_names,
    text_of,
)
from leveleditor.formats.script.writer import literal, row_literal

# A slot is an index in an array row, or a column or another key in an object row.
Slot = int | str

_BLOCKS = ("program", "statement_block")
_FUNCTIONS = ("arrow_function", "function_declaration", "function_expression", "method_definition")
_PLAIN_NUMBER = re.compile(r"[-+]?[\d.]+")


class ScriptEditor:
    """Collects the splices for a script. A row's site is the node that puts it into its array."""

    def __init__(self, script: TargetScript) -> None:
        self._script, self._text, self._error = script, script.text, script.source.error
        # Only a file that already has non-ASCII characters shows that its page will decode them correctly.
        is_unicode = script.source.encoding.startswith("utf") and not script.source.data.isascii()
        self._cells = _CellEditor(script.text, ascii_only=not is_unicode)
        self._splices: list[Splice] = []
        self._removed_from: defaultdict[Node, list[Node]] = defaultdict(list)
        self._added_to: defaultdict[Node, list[str]] = defaultdict(list)

    def apply(self, name: str, rows: Rows, merge: Merge) -> None:
        for index, row in merge.changed.items():
            self._splices += self._change(rows, index, row)
        last_kept = max(set(range(len(rows.rows))) - merge.removed, default=-1)
        for index in merge.removed:
            self._remove(name, rows, index, leaves_gap=index < last_kept)
        if merge.added:
            self._add(name, rows, merge)

    def new_file(self) -> bytes:
        splices = list(self._splices)
        for node in dict.fromkeys([*self._removed_from, *self._added_to]):
            splices += edit_list(self._text, node, self._removed_from[node], self._added_to[node])
        return splice_file(self._script.source, self._text, self._script.tree.prefix, splices)

    @cached_property
    def _shared(self) -> set[Container]:
        """These rows are used by another level too, or are among several that one piece of code makes."""
        values = {row for array in self._script.arrays for row in array.items if isinstance(row, Container)}
        uses = Counter(value.node.id for value in values)
        unrelated = {id(row) for array in self._script.unrelated_arrays() for row in array.items}
        return {value for value in values if uses[value.node.id] > 1 or id(value) in unrelated}

    def _site(self, rows: Rows, value: Container) -> Node | None:
        """Returns None unless the row has exactly one site."""
        sites = [site for site in self._script.evaluator.sites.get(value, ()) if _is_item(site) or _is_indexed(site)]
        if len(sites) > 1 and rows.array:
            sites = [site for site in sites if encloses(rows.array.value.node, site)]
        return sites[0] if len(sites) == 1 else None

    def _change(self, rows: Rows, index: int, row: Row) -> list[Splice]:
        value, old = rows.values[index], rows.rows[index]
        if rows.columns:
            arguments = dict(zip(rows.columns, _items(value.node), strict=False))
            changed = _changed_slots(old, row).items()
            return [self._cells.replace(node, cell) for slot, cell in changed if (node := arguments.get(str(slot)))]
        site = self._site(rows, value)
        if site and _is_indexed(site):
            site = child(site.parent, "right")
        if not site or encloses(site, value.node) or (site.type != "call_expression" and value not in self._shared):
            return list(self._cells.write(value, row, _changed_slots(old, row)))
        if splices := self._change_arguments(site, value, _changed_slots(old, row)):
            return splices
        if any(isinstance(cell, Code) for cell in row.cells):
            raise self._error(line_of(site), "this row is made by code; write it out as numbers")
        return [Splice(site.start_byte, site.end_byte, self._cells.copy(value, old, row, in_scope=False))]

    def _change_arguments(self, call: Node, value: Container, changed: dict[Slot, Cell]) -> list[Splice]:
        """Edits a call such as `wall(100, 200)`, if each changed cell is a parameter that is used for nothing else."""
        function = _ancestor(value.node, _FUNCTIONS)
        name, body = function and (child(function, "name") or child(function.parent, "name")), child(function, "body")
        if not function or not name or not body or text_of(name) != text_of(child(call, "function")):
            return []
        items = _items(call)
        if _spreads(items):
            return []
        parameters = parameter_names(function) or [text_of(child(function, "parameter"))]
        arguments, nodes = dict(zip(parameters, items, strict=False)), _cell_nodes(value)
        variables = QueryCursor(_variables_query()).captures(body)
        uses = Counter(map(text_of, variables.get("name", ())))
        splices = []
        for slot, cell in changed.items():
            parameter = text_of(nodes.get(slot))
            if uses[parameter] != 1 or not (argument := arguments.get(parameter)):
                return []
            splices.append(self._cells.replace(argument, cell))
        return splices

    def _remove(self, name: str, rows: Rows, index: int, *, leaves_gap: bool) -> None:
        site = self._site(rows, rows.values[index]) if rows.is_list else None
        if site and _is_indexed(site) and leaves_gap:
            reason = f"the rows of {name} are numbered, and deleting this one would leave a gap; use push for them"
            raise self._error(line_of(site), reason)
        if site and (statement := _own_statement(site)):
            self._splices += remove_nodes(self._text, [statement])
        elif site and site.parent and not _is_indexed(site):
            self._removed_from[site.parent].append(site)
        else:
            reason = f"this row cannot be taken out of {name}, since it is not one item of one list; delete it by hand"
            raise self._error(rows.line(index), reason)

    def _add(self, name: str, rows: Rows, merge: Merge) -> None:
        """New rows go at the array's end, so that the other rows keep their indices."""
        assert rows.array is not None
        values = [value for value in reversed(rows.array.items) if isinstance(value, Container)]
        last = self._site(rows, values[0]) if values and values[0] not in self._shared else None
        if last and (statement := _own_statement(last)):
            texts = [self._new_row(rows, row, template, statement) for row, template in merge.added]
            numbered = enumerate(texts, len(rows.array.items) - len(merge.removed))
            new = [self._statement_like(statement, last, text, index) for index, text in numbered]
            self._splices.append(insert_statements(self._text, statement, new))
            return
        own = child(rows.array.value.node, "arguments") or rows.array.value.node
        is_literal = own.type == "array" or (own.type == "arguments" and _callee(own) == "Array")
        sites = (self._site(rows, value) for value in values if value not in self._shared)
        lists = (site.parent for site in sites if site and not _is_indexed(site))
        target = own if is_literal and not (last and _callee(last.parent) == "push") else next(lists, None)
        if target is None:
            raise self._error(rows.line(), f"{name} has no list of its own to add rows to; give it one")
        self._added_to[target] += [self._new_row(rows, row, template, target) for row, template in merge.added]

    def _statement_like(self, statement: Node, site: Node, row: str, index: int) -> str:
        ending = ";" if text_of(statement).endswith(";") else ""
        if _is_indexed(site):
            return f"{text_of(child(site, 'object') or site)}[{index}] = {row}{ending}"
        callee = self._text[statement.start_byte : (site.parent or site).start_byte].decode()
        return f"{callee}({row}){ending}"

    def _new_row(self, rows: Rows, row: Row, template: int | None, beside: Node) -> str:
        if template is None:
            return self._cells.plain(row)
        value = rows.values[template]
        block = _ancestor(value.node, (*_BLOCKS, *_FUNCTIONS))
        in_scope = block is not None and encloses(block, beside) and value.node.start_byte < beside.end_byte
        if not in_scope and any(isinstance(cell, Code) for cell in row.cells):
            reason = "a new row would need this one's code, which may not work at the array's end; add it by hand"
            raise self._error(line_of(value.node), reason)
        return self._cells.copy(value, rows.rows[template], row, in_scope=in_scope)


@cache
def _variables_query() -> Query:
    return Query(JAVASCRIPT, "[(identifier) (shorthand_property_identifier)] @name")


def _ancestor(node: Node, types: tuple[str, ...]) -> Node | None:
    parent = node.parent
    while parent and parent.type not in types:
        parent = parent.parent
    return parent


def _callee(arguments: Node | None) -> str:
    call = arguments and arguments.parent
    callee = child(call, "function") or child(call, "constructor")
    return text_of(child(callee, "property") or callee)


def _is_indexed(site: Node) -> bool:
    """This is true of `map[3]` in `map[3] = [...]`."""
    return child(site.parent, "left") == site


def _is_item(site: Node) -> bool:
    parent = site.parent
    return parent is not None and (parent.type == "array" or _callee(parent) in ("push", "unshift", "splice", "Array"))


def _own_statement(site: Node) -> Node | None:
    """Returns the statement that does nothing but put this one row at the end of its array, if there is one."""
    expression = parent = site.parent
    if parent and parent.type == "arguments" and len(children(parent)) == 1 and _callee(parent) == "push":
        expression = parent.parent
    elif not _is_indexed(site):
        return None
    statement = expression and expression.parent
    block = statement.parent if statement and statement.type == "expression_statement" else None
    return statement if block and block.type in _BLOCKS else None


class _CellEditor:
    """Changes the cells of a row where it is written, or copies its layout for a new row."""

    def __init__(self, text: bytes, ascii_only: bool) -> None:
        self._text, self._ascii_only = text, ascii_only
        self._quote = "'" if text.count(b"'") > text.count(b'"') else '"'

    def plain(self, row: Row) -> str:
        return row_literal(row, self._quote, ascii_only=self._ascii_only)

    def replace(self, node: Node, cell: Cell, quote: str = "") -> Splice:
        """Writes a cell in place of a node. A string keeps its quotes, even around a number."""
        old = text_of(node)
        if node.type in ("string", "template_string"):
            cell, quote = literal(cell) if isinstance(cell, float) else cell, old[0]
        new = literal(cell, quote or self._quote, ascii_only=self._ascii_only)
        is_shorthand = node.type == "shorthand_property_identifier"
        return Splice(node.start_byte, node.end_byte, f"{old}: {new}" if is_shorthand else new)

    def write(self, value: Container, row: Row, changed: dict[Slot, Cell]) -> Iterator[Splice]:
        """Writes the changed cells of `row` into the code that made `value`."""
        node, nodes = value.node, _cell_nodes(value)
        quote = next((text_of(each)[0] for each in nodes.values() if each.type == "string"), self._quote)
        yield from (self.replace(nodes[slot], cell, quote) for slot, cell in changed.items() if slot in nodes)
        if not (unwritten := [slot for slot in changed if slot not in nodes]):
            return
        texts = {slot: literal(cell, quote, ascii_only=self._ascii_only) for slot, cell in _slots(row).items()}
        if node.type == "object":
            yield self._append(node, [_key_like(str(slot), node) + texts[slot] for slot in unwritten])
            return
        # These cells come from a spread, which is then written out, or they lie past the row's end.
        cells, indices = list(texts.values()), sorted(map(int, unwritten))
        items, count = _items(node), len(entries(value))
        if (spreads := _spreads(items)) and indices[0] < count:
            (first, opening), (last, closing) = spreads[0], spreads[-1]
            yield Splice(opening.start_byte, closing.end_byte, ", ".join(cells[first : count - len(items) + last + 1]))
        if indices[-1] >= count:
            yield self._append(child(node, "arguments") or node, cells[count : indices[-1] + 1])

    def copy(self, value: Container, old: Row, new: Row, *, in_scope: bool) -> str:
        """Writes a new row in the layout of an old one. If `in_scope`, its look may use the same constants."""
        node, nodes, old_cells, new_cells = value.node, _cell_nodes(value), _slots(old), _slots(new)
        if node.type != "object" and len(nodes) < len(entries(value)):
            return self.plain(new)
        changed, number_slots = _changed_slots(old, new), list(old_cells)[: len(old.numbers)]
        for slot, cell in nodes.items():
            is_plain = cell.type == "string" or _PLAIN_NUMBER.fullmatch(text_of(cell))
            keeps_code = slot not in number_slots and (in_scope or isinstance(old_cells.get(slot), Code))
            if slot in new_cells and not is_plain and not keeps_code:
                changed[slot] = new_cells[slot]
        splices = [self._align(splice) for splice in self.write(value, new, changed)]
        splices += remove_nodes(self._text, [each for each in node.children if each.type == "comment"])
        return splice_node(self._text, node, splices)

    def _align(self, splice: Splice) -> Splice:
        """Where spaces keep numbers in columns, the new number ends where the old one did."""
        start, end, text = splice
        padding = re.search(rb"(?<=[\[,]) {2,}$", self._text[max(start - 12, 0) : start])
        if not padding or start == end or not _PLAIN_NUMBER.fullmatch(text):
            return splice
        start -= len(padding[0])
        return Splice(start, end, (text if self._text[start - 1 : start] == b"[" else f" {text}").rjust(end - start))

    def _append(self, node: Node, texts: list[str]) -> Splice:
        *_, previous, last = [node, *children(node)]
        gap = self._text[previous.end_byte : last.start_byte].decode()
        gap = gap if re.fullmatch(r",\s*", gap) else ", "
        return Splice.insert(last.end_byte, "".join(gap + text for text in texts))


def _slots(row: Row) -> dict[Slot, Cell]:
    if row.keys is None:
        return dict(enumerate((*row.numbers, *row.cells)))
    return dict(zip((*COLUMNS[: len(row.numbers)], *row.keys), (*row.numbers, *row.cells), strict=True))


def _changed_slots(old: Row, new: Row) -> dict[Slot, Cell]:
    before = _slots(old)
    return {slot: cell for slot, cell in _slots(new).items() if slot not in before or before[slot] != cell}


def _items(array_or_call: Node) -> list[Node | None]:
    return list_items(child(array_or_call, "arguments") or array_or_call)


def _spreads(items: list[Node | None]) -> list[tuple[int, Node]]:
    return [(index, item) for index, item in enumerate(items) if item and item.type == "spread_element"]


def _slot_of(member: Node) -> str:
    key = text_of(child(member, "key") or member).strip("\"'")
    return column_of(key) or key


def _cell_nodes(row: Container) -> dict[Slot, Node]:
    """Finds where each cell is written. A cell that comes from a spread has no node of its own."""
    items = _items(row.node)
    spreads = _spreads(items)
    head, tail = (items[: spreads[0][0]], items[spreads[-1][0] + 1 :]) if spreads else (items, [])
    if row.node.type == "object":  # A spread may override any member before it.
        return {_slot_of(member): child(member, "value") or member for member in (tail if spreads else head) if member}
    return {slot: item for slot, item in (*enumerate(head), *enumerate(tail, len(entries(row)) - len(tail))) if item}


def _key_like(key: str, node: Node) -> str:
    """Writes a key and its colon as the object writes its others, such as `rotX: ` beside `rotY: `."""
    pairs = [member for member in children(node) if member.type == "pair"]
    heads = {_slot_of(pair): match[0] for pair in pairs if (match := re.match(r"[^:]*:\s?", text_of(pair)))}
    angles = COLUMNS[3:6]
    for angle in (each for each in angles if key in angles and each in heads):
        head = heads[angle].replace(angle[1], key[1]).replace(angle[1].upper(), key[1].upper())
        if column_of(head.strip("\"': ")) == key:
            return head
    head = next(iter(heads.values()), "x: ")
    quote = head[0] if head[0] in "\"'" else "" if key.isascii() and key.isidentifier() else '"'
    return (literal(key, quote) if quote else key) + head[head.index(":") :]
