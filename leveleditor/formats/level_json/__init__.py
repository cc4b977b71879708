"""The level file. msgspec decodes it into the model's own types, so the model is its only definition.

`strict.py` decodes a valid file in one pass. Any other file goes to `recovery.py`, which finds the objects in the text
and decodes them one at a time, so that it can list every mistake and keep what is valid.
"""

import re

from leveleditor.formats.base import UTF_8, WINDOWS_1252, DamagedLevel, Format, ReadOptions, Source
from leveleditor.formats.level_json.recovery import read_with_recovery, require_recoverable_size
from leveleditor.formats.level_json.repairs import repaired
from leveleditor.formats.level_json.schema import FORMAT_NAME, VERSION
from leveleditor.formats.level_json.strict import read_strictly
from leveleditor.formats.level_json.writer import plain, write
from leveleditor.model.level import Level

__all__ = ["FORMAT_NAME", "LEVEL_FORMAT", "VERSION", "plain", "read", "write"]

# Comments, a Markdown fence or a conflict marker may come before the opening brace.
_OPENING = re.compile(r"(?:\s++|//.*+|/\*(?s:.*?)\*/|```\w*+|<{7}.*+)*+\{")


def read(source: Source, options: ReadOptions) -> Level:
    """A file with mistakes raises `DamagedLevel` if some of its objects are valid, and `LevelError` if none is."""
    if source.encoding != UTF_8:  # Converting it to UTF-8 takes several copies, so the lower limit applies.
        require_recoverable_size(source)
    if source.encoding == WINDOWS_1252:
        source.warn(None, "the file is not UTF-8, so it was read as Windows-1252; check names and save it as UTF-8")
    try:
        return repaired(read_strictly(source) or read_with_recovery(source), source)
    except DamagedLevel as error:
        error.level = repaired(error.level, source)  # An object that was left out may be a member of a part.
        raise


def _recognises(source: Source) -> bool:
    name = f'"{FORMAT_NAME}"'
    return bool(_OPENING.match(source.head)) and (name in source.head.lower() or name in source.text)


LEVEL_FORMAT = Format(name="level", title="Level", suffixes=(".json",), recognises=_recognises, read=read)
