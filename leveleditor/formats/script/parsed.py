"""A script's file, parsed and folded."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from leveleditor.formats.base import Source
from leveleditor.formats.limits import MAX_SCRIPT_BYTES, too_large
from leveleditor.formats.script import syntax
from leveleditor.formats.script.folding.folder import Folder
from leveleditor.formats.script.folding.program import fold_program
from leveleditor.formats.script.page import Page
from leveleditor.model import progress

# Comes along when a map is pasted from a chat or a README.
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE | re.ASCII)


@dataclass(frozen=True)
class Parsed:
    source: Source
    root: Node
    folder: Folder
    # The scripts that a page only links to.
    linked: list[str]
    # Put before the file's text. The nodes' bytes are those of the two together, in UTF-8.
    prefix: str


def parse(source: Source) -> Parsed:
    if len(source.data) > MAX_SCRIPT_BYTES:
        raise source.error(None, f"{too_large('the script', MAX_SCRIPT_BYTES)}; split it, a level to a file")
    source.refuse_conflicts()
    progress.report("Reading the script")
    text, linked, prefix = source.text, [], ""
    if re.match(r"\s*<(?!<)", text) or (source.path.suffix.lower().startswith(".htm") and "<script" in text.lower()):
        page = Page(text)
        code, linked = page.code, page.linked
    else:
        code = _CODE_FENCE.sub(lambda fence: " " * len(fence[0]), text)
        if re.match(r'\s*\{\s*"', code):  # at the start of a script, a brace would open a block
            prefix, code = "(", f"({code}\n)"
    root = syntax.parse(source, code)
    return Parsed(source, root, fold_program(source, root), linked, prefix)
