"""Turns the changes to arrays into changes to the script's text."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from leveleditor.formats.script.folding.values import Container, entries, line_of, parts, text_of
from leveleditor.formats.script.rows import Code, Row
from leveleditor.formats.script.updating.cells import Speller, array_items, changed_slots, nodes_of
from leveleditor.formats.script.updating.lists import list_splices, removals, statements_after
from leveleditor.formats.script.updating.merge import Changes
from leveleditor.formats.script.updating.script import Rows, Script
from leveleditor.formats.script.updating.splice import Splice

_BLOCKS = ("program", "statement_block")
_FUNCTIONS = ("arrow_function", "function_declaration", "function_expression", "method_definition")
_MAKES_LISTS = ("push", "unshift", "splice", "Array")


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def _around(node: Node, types: tuple[str, ...]) -> Node | None:
    parent = node.parent
    while parent and parent.type not in types:
        parent = parent.parent
    return parent


def _callee(arguments: Node) -> str:
    call = arguments.parent
    callee = call and (call.child_by_field_name("function") or call.child_by_field_name("constructor"))
    return text_of(callee.child_by_field_name("property") or callee) if callee else ""


def _is_indexed(site: Node) -> bool:
    """As `map[3]` is in `map[3] = [...]`."""
    return site.parent is not None and site.parent.child_by_field_name("left") == site


def _is_listed(site: Node) -> bool:
    holder = site.parent
    return holder is not None and (holder.type == "array" or _callee(holder) in _MAKES_LISTS)


def _statement(site: Node) -> Node | None:
    """The statement that does nothing but put this one row at the end of its array."""
    holder = site.parent
    is_pushed = holder and holder.type == "arguments" and len(parts(holder)) == 1 and _callee(holder) == "push"
    expression = holder.parent if holder and is_pushed else holder if _is_indexed(site) else None
    statement = expression and expression.parent
    is_alone = statement and statement.type == "expression_statement" and statement.parent
    return statement if statement and is_alone and is_alone.type in _BLOCKS else None


class Editor:
    def __init__(self, script: Script) -> None:
        self._script, self._text = script, script.text
        # Only a file that has such characters already shows that its page will read them right.
        is_unicode = script.source.encoding.startswith("utf") and not script.source.data.isascii()
        self._speller = Speller(self._text, ascii_only=not is_unicode)
        self._splices: list[Splice] = []
        self._gone: defaultdict[Node, list[Node]] = defaultdict(list)
        self._new: defaultdict[Node, list[str]] = defaultdict(list)

    def splices(self) -> Iterator[Splice]:
        yield from self._splices
        for holder in dict.fromkeys([*self._gone, *self._new]):
            yield from list_splices(self._text, holder, self._gone[holder], self._new[holder])

    def edit(self, name: str, rows: Rows, changes: Changes) -> None:
        for place, row in changes.changed.items():
            self._splices += self._change(rows, place, row)
        staying = [value for place, value in enumerate(rows.values) if place not in changes.removed]
        for place in changes.removed:
            self._remove(name, rows, place, staying[-1] if staying else None)
        if changes.added:
            self._add(name, rows, changes)

    @cached_property
    def _shared(self) -> set[Container]:
        """Rows that another level uses too, or that one piece of code makes more than once."""
        values = {row for found in self._script.arrays for row in found.rows if isinstance(row, Container)}
        uses = Counter(value.node.id for value in values)
        foreign = {id(row) for found in self._script.strangers() for row in found.rows}
        return {value for value in values if uses[value.node.id] > 1 or id(value) in foreign}

    def _site(self, rows: Rows, value: Container) -> Node | None:
        """Where a row is put into its array, if there is just one such place."""
        sites = self._script.parsed.folder.sites.get(value, [])
        if sites == [value.node] and _is_listed(value.node):
            return value.node
        sites = [site for site in sites if _is_listed(site) or _is_indexed(site)]
        if len(sites) > 1 and rows.found:
            sites = [site for site in sites if _holds(rows.found.value.node, site)]
        return sites[0] if len(sites) == 1 else None

    def _change(self, rows: Rows, place: int, row: Row) -> list[Splice]:
        value, old = rows.values[place], rows.rows[place]
        if rows.columns:
            arguments = dict(zip(rows.columns, array_items(value.node), strict=False))
            changed = changed_slots(old, row).items()
            return [self._speller.over(node, cell) for slot, cell in changed if (node := arguments.get(str(slot)))]
        site, count = self._site(rows, value), len(entries(value))
        if site and _is_indexed(site) and site.parent:
            site = site.parent.child_by_field_name("right")
        is_elsewhere = site and not _holds(site, value.node)
        if not site or not is_elsewhere or (site.type != "call_expression" and value not in self._shared):
            return list(self._speller.changes(value.node, old, row, count))
        if arguments_changed := self._through_arguments(site, value, old, row):
            return arguments_changed
        if any(isinstance(cell, Code) for cell in row.cells):
            raise self._script.source.error(line_of(site), "this row is made by code; write it out as numbers")
        text = self._speller.copy(value.node, old, row, count, keeps_names=False)
        return [Splice(site.start_byte, site.end_byte, text)]

    def _through_arguments(self, call: Node, value: Container, old: Row, row: Row) -> list[Splice]:
        """For `wall(100, 200)`, if each changed cell is a parameter that the function uses for nothing else."""
        function = _around(value.node, _FUNCTIONS)
        body = function and function.child_by_field_name("body")
        if call.type != "call_expression" or not function or not body or self._calls_another(call, function):
            return []
        parameters = function.child_by_field_name("parameters")
        declared = parts(parameters) if parameters else [function.child_by_field_name("parameter") or function]
        names = [text_of(each.child_by_field_name("left") or each) for each in declared]
        items = array_items(call)
        if any(item and item.type == "spread_element" for item in items):
            return []
        arguments, nodes = dict(zip(names, items, strict=False)), nodes_of(value.node, len(entries(value)))
        uses = Counter(_words(body))
        splices = []
        for slot, cell in changed_slots(old, row).items():
            name = text_of(nodes[slot]) if slot in nodes else ""
            if uses[name] != 1 or not (argument := arguments.get(name)):
                return []
            splices.append(self._speller.over(argument, cell))
        return splices

    @staticmethod
    def _calls_another(call: Node, function: Node) -> bool:
        named = function.child_by_field_name("name") or (
            function.parent and function.parent.child_by_field_name("name")
        )
        return not named or text_of(named) != text_of(call.child_by_field_name("function") or call)

    def _remove(self, name: str, rows: Rows, place: int, last_staying: Container | None) -> None:
        site = self._site(rows, rows.values[place]) if rows.takes_rows else None
        if site and _is_indexed(site) and last_staying and rows.values.index(last_staying) > place:
            reason = f"the rows of {name} are numbered, and deleting this one would leave a gap; use push for them"
            raise self._script.source.error(line_of(site), reason)
        if site and (statement := _statement(site)):
            self._splices += removals(self._text, [statement])
        elif site and site.parent and not _is_indexed(site):
            self._gone[site.parent].append(site)
        else:
            reason = f"this row cannot be taken out of {name}, since it is not one item of one list; delete it by hand"
            raise self._script.source.error(rows.line(place), reason)

    def _add(self, name: str, rows: Rows, changes: Changes) -> None:
        """At the array's end, so that the other rows keep their numbers."""
        assert rows.found is not None
        own = rows.found.value.node
        values = [value for value in reversed(rows.found.rows) if isinstance(value, Container)]
        site = self._site(rows, values[0]) if values and values[0] not in self._shared else None
        if site and (statement := _statement(site)):
            count = len(rows.found.rows) - len(changes.removed)
            texts = [self._row_text(rows, row, model, statement) for row, model in changes.added]
            new = [self._statement_like(statement, site, text, index) for index, text in enumerate(texts, count)]
            self._splices.append(statements_after(self._text, statement, new))
            return
        arguments = own.child_by_field_name("arguments")
        is_own_list = own.type == "array" or (arguments and _callee(arguments) == "Array")
        sites = (self._site(rows, value) for value in values if value not in self._shared)
        holders = (each.parent for each in sites if each and not _is_indexed(each))
        is_pushed_last = site and site.parent and _callee(site.parent) == "push"
        holder = (arguments or own) if is_own_list and not is_pushed_last else next(holders, None)
        if holder is None:
            raise self._script.source.error(rows.line(), f"{name} has no list of its own to add rows to; give it one")
        self._new[holder] += [self._row_text(rows, row, model, holder) for row, model in changes.added]

    def _statement_like(self, statement: Node, site: Node, row: str, index: int) -> str:
        ending = ";" if text_of(statement).endswith(";") else ""
        if _is_indexed(site):
            return f"{text_of(site.child_by_field_name('object') or site)}[{index}] = {row}{ending}"
        arguments = site.parent or site
        return f"{self._text[statement.start_byte : arguments.start_byte].decode()}({row}){ending}"

    def _row_text(self, rows: Rows, row: Row, model: int | None, beside: Node) -> str:
        if model is None:
            return self._speller.plain(row)
        node = rows.values[model].node
        block = _around(node, (*_BLOCKS, *_FUNCTIONS))
        in_scope = block is not None and _holds(block, beside) and node.start_byte < beside.end_byte
        if not in_scope and any(isinstance(cell, Code) for cell in row.cells):
            reason = "a new row would need this one's code, which may not work at the array's end; add it by hand"
            raise self._script.source.error(line_of(node), reason)
        return self._speller.copy(node, rows.rows[model], row, len(entries(rows.values[model])), keeps_names=in_scope)


def _words(node: Node) -> Iterator[str]:
    pending = [node]
    while pending:
        each = pending.pop()
        pending += each.children
        if each.type in ("identifier", "shorthand_property_identifier"):
            yield text_of(each)
