"""Works out a script's constants without running it. Everything else evaluates to `Unknown`."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from leveleditor.formats.base import Source
from leveleditor.formats.limits import MAX_SCRIPT_DEPTH
from leveleditor.formats.script import values as js
from leveleditor.formats.script.expressions import (
    MEMBERS,
    Binding,
    ExpressionEvaluator,
    note_usage,
    variable_name,
    visits,
)
from leveleditor.formats.script.values import Array, Container, Object, Runs, Scope, Unknown, Value, child, text_of

_HOISTED = ("function_declaration", "generator_function_declaration")
_IDENTITY_FUNCTIONS = ("Object.freeze", "Object.seal", "Array.from", "structuredClone")
_ADDING_METHODS = ("push", "unshift")
_REMOVING_METHODS = ("splice", "pop", "shift")
# An assignment such as `a.b.c = 1` creates the missing objects only this many levels up, to bound the recursion.
_MAX_MEMBER_CHAIN = 8
# A start has five cells, so anything shorter is not a row.
_MIN_ROW_CELLS = 5
# Inlining stops after this much code, or functions that each call the next one twice would never end.
_MAX_INLINED_BYTES = 2_000_000
_MIN_BYTES_PER_CALL = 200


class NewExpression(NamedTuple):
    node: Node
    name: str
    constructor: Value
    arguments: Array


def _as_indices(arguments: list[Value]) -> list[int] | None:
    numbers = [int(value) for value in arguments if isinstance(value, float) and value.is_integer()]
    return numbers if len(numbers) == len(arguments) else None


def _new_array(node: Node, arguments: list[Value], scope: Scope) -> Array:
    is_length = len(arguments) == 1 and isinstance(arguments[0], float)
    return Array(node, scope.region, [] if is_length else arguments)


def _mutate(array: Array, method: str, arguments: list[Value], node: Node, scope: Scope) -> None:
    added = arguments if method in _ADDING_METHODS else arguments[2:]
    span = _as_indices(arguments[:2]) if method == "splice" else []
    if array.region is not scope.region and not (method == "push" and all(map(js.holds_containers, added))):
        # Only additions matter here: removing a coin once it is collected says nothing about the map.
        may_add_rows = any(isinstance(each, Container) and len(js.entries(each)) >= _MIN_ROW_CELLS for each in added)
        if added and (array.items or may_add_rows):
            array.unknown_changes += (node,)
    elif span is None:
        array.unknown_changes += (node,)
    elif method == "push":
        array.items += added
    elif method == "unshift":
        array.items[:0] = added
    elif method != "splice":
        del array.items[slice(-1, None) if method == "pop" else slice(1)]
    elif span:
        start = slice(span[0], None).indices(len(array.items))[0]
        array.items[start : start + max(span[1], 0) if span[1:] else None] = added


class ConstantEvaluator(ExpressionEvaluator):
    """Evaluates a whole script. `bindings`, `unnamed`, `sites` and `new_expressions` are the result.

    A function that is not inlined is searched once, after the code around it, with its parameters unknown.
    """

    def __init__(self, source: Source, root: Node) -> None:
        super().__init__(source)
        self.bindings: dict[tuple[js.Name, int], Binding] = {}
        self.new_expressions: list[NewExpression] = []
        self._unsearched: deque[js.Function] = deque()
        self._call_stack: list[Node] = []
        self._inlined_bytes = 0
        self.evaluate(root, Scope())
        while self._unsearched:
            function = self._unsearched.popleft()
            if not function.was_inlined:
                self._search_function(function)
        if self._too_deep_at:
            message = f"what is nested more than {MAX_SCRIPT_DEPTH} deep was not read; if it holds rows, move them out"
            source.warn(js.line_of(self._too_deep_at), message)

    # Statements

    @visits("program", "statement_block", "ERROR")
    def _block(self, node: Node, scope: Scope) -> Value:
        inside = Scope(scope) if node.type == "statement_block" else scope
        return self._search(node, inside, *sorted(js.children(node), key=lambda each: each.type not in _HOISTED))

    @visits("if_statement")
    def _if(self, node: Node, scope: Scope) -> Value:
        holds = js.as_boolean(self.evaluate(child(node, "condition"), scope))
        branches = [child(node, "consequence"), child(node, "alternative")]
        if holds is not None:
            self.evaluate(branches.pop(0 if holds else 1), scope)
        # A branch that is not taken is searched all the same, so that the arrays in it can be named.
        for branch in branches:
            self.evaluate(branch, Scope(scope, Runs.MAYBE if holds is None else Runs.LATER))
        return None

    @visits("for_statement", "for_in_statement", "while_statement", "do_statement")
    def _loop(self, node: Node, scope: Scope) -> Value:
        around = Scope(scope)
        self.evaluate(child(node, "initializer"), around)
        inside = Scope(around, Runs.REPEATEDLY)
        if item := child(node, "left"):
            inside.variables.update(self._destructure(item, Unknown(item), inside))
        self._search(node, inside, *(child(node, part) for part in ("right", "condition", "body", "increment")))
        return None

    @visits("switch_case", "switch_default", "catch_clause")
    def _conditional_block(self, node: Node, scope: Scope) -> Value:
        return self._search(node, Scope(scope, Runs.MAYBE), *js.children(node))

    # Declarations and assignments, which give arrays their names

    @visits("variable_declaration", "lexical_declaration")
    def _declaration(self, node: Node, scope: Scope) -> Value:
        owner = scope.function_scope if node.type == "variable_declaration" else scope
        for declarator in js.children(node):
            pattern = child(declarator, "name")
            if pattern is None:
                self.evaluate(declarator, scope)
                continue
            value = self._assigned_value(declarator, "value", variable_name(pattern), scope)
            for name, part in self._destructure(pattern, value, scope):
                owner.variables.setdefault(name, None)
                if part is not None:
                    self._set_variable(name, part, declarator, scope)
        return None

    @visits("assignment_expression")
    def _assignment(self, node: Node, scope: Scope) -> Value:
        target = child(node, "left") or node
        name = text_of(child(target, "property")) or variable_name(target) or variable_name(child(target, "object"))
        return self._store(target, self._assigned_value(node, "right", name, scope), scope)

    @visits("augmented_assignment_expression")
    def _augmented_assignment(self, node: Node, scope: Scope) -> Value:
        target, operator = child(node, "left"), text_of(child(node, "operator")).removesuffix("=")
        value = self._apply(operator, self.evaluate(target, scope), self.evaluate(child(node, "right"), scope), node)
        return self._store(target or node, value, scope)

    @visits("update_expression")
    def _increment(self, node: Node, scope: Scope) -> Value:
        target = child(node, "argument") or node
        before = self.evaluate(child(node, "argument"), scope)
        after = self._store(target, self._apply(text_of(child(node, "operator"))[:1], before, 1.0, node), scope)
        return before if target.start_byte == node.start_byte else after

    def _assigned_value(self, node: Node, field: str, name: str, scope: Scope) -> Value:
        """Evaluates a right-hand side. In `map = scaled([...])` it is unknown, but the rows are still named `map`."""
        already_unnamed = len(self.unnamed)
        value = self.evaluate(child(node, field), scope)
        if isinstance(value, js.Function) and not value.name:
            value.name = name
        if isinstance(value, Unknown) and name:
            for binding in self.unnamed[already_unnamed:]:
                if node.start_byte <= binding.value.node.start_byte < node.end_byte:
                    binding.name = (name,)
                    if isinstance(binding.value, Array):
                        binding.value.unknown_changes = (node,)
        return value

    def _destructure(self, pattern: Node, value: Value, scope: Scope) -> Iterator[tuple[str, Value]]:
        """Yields the variables that a pattern such as `[width, height = 200]` sets, with their values."""
        pending = [(pattern, value)]
        while pending:
            node, value = pending.pop()
            if node.type in ("identifier", "shorthand_property_identifier_pattern"):
                yield text_of(node), value
            elif left := child(node, "left"):
                pending.append((left, self.evaluate(child(node, "right"), scope) if value is None else value))
            elif node.type in ("array_pattern", "formal_parameters"):
                index = 0
                for part in node.children:
                    index += part.type == ","
                    is_missing = isinstance(value, Array) and index >= len(value.items)
                    pending.append((part, None if is_missing else js.member_of(value, index, part)))
            elif node.type == "object_pattern":
                for part in js.children(node):
                    key = self._key(child(part, "key"), scope)
                    key = text_of(child(part, "left") or part) if key is None else key
                    is_missing = isinstance(value, Object) and key not in value.fields
                    member = None if is_missing else js.member_of(value, key, part)
                    pending.append((child(part, "value") or part, member))
            else:
                pending += [(part, Unknown(part)) for part in js.children(node)]

    def _store(self, target: Node, value: Value, scope: Scope) -> Value:
        if name := variable_name(target):
            self._set_variable(name, value, target, scope)
        elif target.type in MEMBERS:
            self._set_member(target, value, scope)
        else:
            for name, part in self._destructure(target, value, scope):
                self._set_variable(name, part, target, scope)
        return value

    def _set_variable(self, name: str, value: Value, node: Node, scope: Scope) -> None:
        replaced = scope.assign(name, value, node)
        if not isinstance(value, Unknown) or scope.region.parent is None:
            self._bind(name, value)
        old_binding = self.bindings.get(((name,), id(replaced)))
        if old_binding and isinstance(value, Container) and value is not replaced:
            old_binding.was_replaced = True

    def _bind(self, name: str, value: Value) -> None:
        if isinstance(value, Container | Unknown):
            self.bindings.setdefault(((name,), id(value)), Binding((name,), value))

    def _set_member(self, target: Node, value: Value, scope: Scope) -> None:
        owner = self._container(child(target, "object"), scope, Object(target, scope.region))
        key = self._member_key(target, scope)
        before = js.member_of(owner, key, target)
        is_vacant = before is None or isinstance(before, Unknown) or js.is_empty_array(before)
        # A function that fills in a whole level is setting up. One that adds or moves a row is the game being played.
        is_setup = is_vacant and js.holds_containers(value)
        if isinstance(owner, Container) and key is not None and (owner.region is scope.region or is_setup):
            self._put(owner, key, value, target)
        elif js.holds_containers(value):
            self._keep_unnamed(value, key if isinstance(key, str) else variable_name(child(target, "object")))
        elif isinstance(owner, Array) and isinstance(value, Container):
            owner.unknown_changes += (target,)

    def _put(self, owner: Container, key: js.Key, value: Value, node: Node) -> None:
        if isinstance(owner, Object):
            owner.fields[key] = value
        elif isinstance(key, int):
            self._count_copies(max(0, key - len(owner.items)), node)
            owner.items += [None] * (key + 1 - len(owner.items))
            owner.items[key] = value
            if isinstance(value, Container):
                self.sites[value].append(node)
        elif key == "length" and isinstance(value, float) and 0 <= value < len(owner.items):
            del owner.items[int(value) :]

    def _container(self, node: Node | None, scope: Scope, empty: Container, depth: int = 0) -> Value:
        """Evaluates what is being written into. If another script defines it, `empty` stands in for it from here on."""
        if node and (name := variable_name(node)):
            value = scope.get(name, node)
            if value is None or isinstance(value, Unknown):
                value = scope.region.variables[name] = empty
                self._set_variable(name, empty, node, scope)
            return value
        if node is None or node.type not in MEMBERS or depth > _MAX_MEMBER_CHAIN:
            return self.evaluate(node, scope)
        owner = self._container(child(node, "object"), scope, Object(node, scope.region), depth + 1)
        key = self._member_key(node, scope)
        if isinstance(owner, Object) and key is not None:
            return owner.fields.setdefault(key, empty)
        return js.member_of(owner, key, node)

    # Functions and classes

    @visits(*_HOISTED, "function_expression", "generator_function", "arrow_function", "method_definition")
    def _function(self, node: Node, scope: Scope) -> Value:
        function = js.Function(node, scope, text_of(child(node, "name")))
        self._unsearched.append(function)
        if node.type in _HOISTED:
            scope.variables[function.name] = function
        return function

    @visits("class", "class_declaration")
    def _class(self, node: Node, scope: Scope) -> Value:
        """A class evaluates to its constructor."""
        inside = Scope(scope)
        inside.variables["this"] = instance = Object(node, scope.region)
        constructor: Value = Unknown(node)
        for member in js.children(child(node, "body")):
            value = self.evaluate(member, inside)
            if isinstance(value, js.Function) and value.name == "constructor":
                constructor = value
        self._bind("this", instance)
        if node.type == "class_declaration":
            scope.variables[text_of(child(node, "name"))] = constructor
        return constructor

    @visits("field_definition")
    def _class_field(self, node: Node, scope: Scope) -> Value:
        name = str(self._key(child(node, "property"), scope))
        value = self._assigned_value(node, "value", name, scope)
        if isinstance(instance := scope.variables.get("this"), Object):
            instance.fields[name] = value
        self._bind(name, value)
        return None

    def _function_scope(self, function: js.Function, arguments: Array | Unknown, runs: Runs) -> Scope:
        scope = Scope(function.scope, runs, function.name)
        if parameters := child(function.node, "parameters"):
            scope.variables.update(self._destructure(parameters, arguments, scope))
        elif name := text_of(child(function.node, "parameter")):
            scope.variables[name] = next(iter(arguments.items), None) if isinstance(arguments, Array) else arguments
        return scope

    def _search_function(self, function: js.Function) -> None:
        scope = self._function_scope(function, Unknown(function.node), Runs.LATER)
        if function.node.type == "method_definition" and isinstance(this := scope.get("this", function.node), Object):
            this.region = scope
        self._search(function.node, scope, child(function.node, "body"))

    def _inline(self, function: js.Function, arguments: list[Value], call: Node, scope: Scope) -> Value:
        """Evaluates a call, if the function is one expression or is called right where it is written."""
        body = child(function.node, "body")
        if body is None or function.node in self._call_stack:
            return Unknown(call)
        statements = js.children(body) if body.type == "statement_block" else []
        only_returns = [each.type for each in statements] == ["return_statement"]
        if not js.encloses(call, function.node):
            if (body.type == "statement_block" and not only_returns) or self._inlined_bytes > _MAX_INLINED_BYTES:
                return Unknown(call)
            self._inlined_bytes += max(body.end_byte - body.start_byte, _MIN_BYTES_PER_CALL)
        inside = self._function_scope(function, Array(call, scope.region, arguments), Runs.ONCE)
        inside.region = scope.region
        function.was_inlined = True
        self._call_stack.append(function.node)
        value = self._last_child(statements[0], inside) if only_returns else self.evaluate(body, inside)
        self._call_stack.pop()
        return Unknown(call) if isinstance(value, Unknown) else value

    # Calls

    @visits("call_expression")
    def _call(self, node: Node, scope: Scope) -> Value:
        callee = child(node, "function")
        owner_node, method = child(callee, "object"), text_of(child(callee, "property"))
        # `target` is the object that a method is called on, or else the function itself.
        if method in _ADDING_METHODS:
            target = self._container(owner_node, scope, Array(node, scope.region, []))
        else:
            target = self.evaluate(owner_node if method else callee, scope)
        name = f"{variable_name(owner_node)}.{method}" if method else variable_name(callee)
        arguments = self._items(child(node, "arguments"), scope)
        if name == "Array":
            return _new_array(node, arguments, scope)
        if name in js.FUNCTIONS:
            return js.compute(js.FUNCTIONS[name], arguments, node)
        if name in _IDENTITY_FUNCTIONS and len(arguments) == 1:
            return arguments[0]
        value = self._array_method(target, method, arguments, node, scope) if method else None
        if value is not None:
            return value
        self._pass_arguments(arguments, method or name)
        function = js.member_of(target, method, node) if method else target
        return self._inline(function, arguments, node, scope) if isinstance(function, js.Function) else Unknown(node)

    def _array_method(self, array: Value, method: str, arguments: list[Value], node: Node, scope: Scope) -> Value:
        """Returns None if this is not an array, or the method cannot be evaluated."""
        if not isinstance(array, Array):
            return None
        if method in _ADDING_METHODS + _REMOVING_METHODS:
            _mutate(array, method, arguments, node, scope)
            return Unknown(node)
        if method == "slice" and (span := _as_indices(arguments[:2])) is not None:
            self._count_copies(len(array.items), node)
            start, end = [*span, None, None][:2]
            return Array(node, scope.region, array.items[start:end], array.unknown_changes)
        if method == "concat" or (method == "flat" and not arguments):
            items: list[Value] = []
            for part in [array, *arguments] if method == "concat" else self._copy_items(array, node):
                items += self._copy_items(part, node) if isinstance(part, Array) else [part]
            return Array(node, scope.region, items)
        self._keep_unnamed(array, scope.function)
        for callback in arguments:
            note_usage(array, callback.name if isinstance(callback, js.Function) else "")
        return None

    @visits("new_expression")
    def _new(self, node: Node, scope: Scope) -> Value:
        callee = child(node, "constructor")
        name = variable_name(callee) or text_of(child(callee, "property")) or "new"
        constructor, arguments = self.evaluate(callee, scope), self._items(child(node, "arguments"), scope)
        if name == "Array":
            return _new_array(node, arguments, scope)
        self.new_expressions.append(NewExpression(node, name, constructor, Array(node, scope.region, arguments)))
        self._pass_arguments(arguments, name)
        return Unknown(node)

    def _pass_arguments(self, arguments: list[Value], function: str) -> None:
        for value in arguments:
            self._keep_unnamed(note_usage(value, function), function)
