"""Functions and classes. A body is searched once, after the code around it, with its parameters unknown."""

from tree_sitter import Node

from leveleditor.formats.script.folding.assignments import unpacked
from leveleditor.formats.script.folding.folder import Folder, Rule
from leveleditor.formats.script.folding.literals import last_of
from leveleditor.formats.script.folding.scope import Runs, Scope
from leveleditor.formats.script.folding.values import Array, Function, Table, Unknown, Value, parts, text_of

DECLARATIONS = ("function_declaration", "generator_function_declaration")

# Functions that each call the next one twice would otherwise take for ever.
_MAX_INLINED_BYTES = 2_000_000
_LEAST_BYTES_A_CALL = 200


def _name_of(node: Node) -> str:
    name = node.child_by_field_name("name")
    return text_of(name) if name else ""


def _function(folder: Folder, node: Node, scope: Scope) -> Value:
    function = Function(node, scope, _name_of(node))
    folder.waiting.append(function)
    if node.type in DECLARATIONS:
        scope.variables[function.name] = function
    return function


def _class(folder: Folder, node: Node, scope: Scope) -> Value:
    """A class stands for its constructor."""
    inside = Scope(scope)
    inside.variables["this"] = instance = Table(node, scope.region)
    constructor: Value = Unknown(node)
    body = node.child_by_field_name("body")
    for member in parts(body) if body else []:
        value = folder.fold(member, inside)
        if isinstance(value, Function) and value.name == "constructor":
            constructor = value
    folder.bind(("this",), instance)
    if node.type == "class_declaration":
        scope.variables[_name_of(node)] = constructor
    return constructor


def _entered(folder: Folder, function: Function, arguments: Array | Unknown, runs: Runs) -> Scope:
    scope = Scope(function.scope, runs, function.name)
    if parameters := function.node.child_by_field_name("parameters"):
        scope.variables.update(unpacked(folder, parameters, arguments, scope))
    elif only := function.node.child_by_field_name("parameter"):
        scope.variables[text_of(only)] = (
            next(iter(arguments.items), None) if isinstance(arguments, Array) else arguments
        )
    return scope


def search_body(folder: Folder, function: Function) -> None:
    scope = _entered(folder, function, Unknown(function.node), Runs.LATER)
    if function.node.type == "method_definition" and isinstance(this := scope.get("this", function.node), Table):
        this.region = scope
    folder.keep_unnamed(folder.fold_field(function.node, "body", scope), scope.function)


def inlined(folder: Folder, function: Function, arguments: list[Value], call: Node, scope: Scope) -> Value:
    """The value of a call, if the function is one expression or is called right where it is written."""
    body = function.node.child_by_field_name("body")
    if body is None or function.node in folder.inlining:
        return Unknown(call)
    only = parts(body)[0] if body.type == "statement_block" and len(parts(body)) == 1 else body
    if function.node.start_byte < call.start_byte or function.node.end_byte > call.end_byte:
        is_expression = body.type != "statement_block" or only.type == "return_statement"
        if not is_expression or folder.inlined_bytes > _MAX_INLINED_BYTES:
            return Unknown(call)
        folder.inlined_bytes += max(body.end_byte - body.start_byte, _LEAST_BYTES_A_CALL)
    inside = _entered(folder, function, Array(call, scope.region, arguments), Runs.ONCE)
    inside.region = scope.region
    function.was_inlined = True
    folder.inlining.append(function.node)
    value = last_of(folder, only, inside) if only.type == "return_statement" else folder.fold(body, inside)
    folder.inlining.pop()
    return Unknown(call) if isinstance(value, Unknown) else value


RULES: dict[str, Rule] = {
    **dict.fromkeys((*DECLARATIONS, "function_expression", "generator_function"), _function),
    **dict.fromkeys(("arrow_function", "method_definition"), _function),
    **dict.fromkeys(("class", "class_declaration"), _class),
}
