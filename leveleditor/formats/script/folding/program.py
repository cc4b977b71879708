"""Statements, and a whole script."""

from tree_sitter import Node

from leveleditor.formats.base import Source
from leveleditor.formats.limits import MAX_SCRIPT_DEPTH
from leveleditor.formats.script.folding import assignments, calls, functions, literals, operators, references
from leveleditor.formats.script.folding.folder import Folder, Rule, search
from leveleditor.formats.script.folding.scope import Runs, Scope
from leveleditor.formats.script.folding.values import Unknown, Value, line_of, parts, truth


def _block(folder: Folder, node: Node, scope: Scope) -> Value:
    inside = Scope(scope) if node.type == "statement_block" else scope
    # A function can be called above its declaration.
    for child in sorted(parts(node), key=lambda child: child.type not in functions.DECLARATIONS):
        folder.keep_unnamed(folder.fold(child, inside), scope.function)
    return Unknown(node)


def _if(folder: Folder, node: Node, scope: Scope) -> Value:
    holds = truth(folder.fold_field(node, "condition", scope))
    branches = ["consequence", "alternative"]
    if holds is not None:
        folder.fold_field(node, branches.pop(0 if holds else 1), scope)
    # A branch that is not taken is searched all the same, so that the arrays in it can be named.
    for branch in branches:
        folder.fold_field(node, branch, Scope(scope, Runs.MAYBE if holds is None else Runs.LATER))
    return None


def _loop(folder: Folder, node: Node, scope: Scope) -> Value:
    around = Scope(scope)
    folder.fold_field(node, "initializer", around)
    inside = Scope(around, Runs.REPEATEDLY)
    if item := node.child_by_field_name("left"):
        inside.variables.update(assignments.unpacked(folder, item, Unknown(item), inside))
    for field in ("right", "condition", "body", "increment"):
        folder.keep_unnamed(folder.fold_field(node, field, inside), scope.function)
    return None


def _maybe(folder: Folder, node: Node, scope: Scope) -> Value:
    return search(folder, node, Scope(scope, Runs.MAYBE))


_RULES: dict[str, Rule] = {
    **literals.RULES,
    **operators.RULES,
    **references.RULES,
    **assignments.RULES,
    **functions.RULES,
    **calls.RULES,
    **dict.fromkeys(("program", "statement_block", "ERROR"), _block),
    **dict.fromkeys(("for_statement", "for_in_statement", "while_statement", "do_statement"), _loop),
    **dict.fromkeys(("switch_case", "switch_default", "catch_clause"), _maybe),
    "if_statement": _if,
}


def fold_program(source: Source, root: Node) -> Folder:
    folder = Folder(source, _RULES)
    folder.fold(root, Scope())
    while folder.waiting:
        function = folder.waiting.popleft()
        if not function.was_inlined:
            functions.search_body(folder, function)
    if folder.too_deep_at:
        message = f"what is nested more than {MAX_SCRIPT_DEPTH} deep was not read; if it holds rows, move them out"
        source.warn(line_of(folder.too_deep_at), message)
    return folder
