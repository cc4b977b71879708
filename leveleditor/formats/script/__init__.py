"""Script maps: the JavaScript arrays of CSS-3D games. This module only tells one from other files."""

import re

from leveleditor.formats.base import Format, ReadOptions, Source
from leveleditor.model.level import Level

_CELL = r"\s*+[-+]?[\d.]++\s*+"
# A grid maze in JSON has single digits, or longer rows.
_BARE_ROW = rf"\[(?:{_CELL},){{6}}(?=[^]]{{0,80}}?(?:\d\d|\.)){_CELL}(?:,{_CELL}){{1,5}}+(?:]|,\s*+[^\s\d-])"
_ROW = re.compile(
    r"""\[(?:\s*+[^][,"'`\n]{1,60}+,){8,9}\s*+["'`]"""  # A row has a background,
    rf"|\[(?:{_CELL},){{6}}(?:\s*+\d{{3,}}+,{_CELL}|{_CELL},\s*+\d{{3,}}+\s*+)]"  # or ends in a size in pixels,
    rf"|\A\s*+\[\s*+{_BARE_ROW}"  # unless the file is only rows,
    r'|\[\s*+\{[^{}]*?"(?:z|posZ)"\s*+:'  # or the rows are JSON objects.
)
_PACKED_PAGE = re.compile(r'<script id="game" type="application/json">')
_LEVEL_KEY = re.compile(r'"objects"\s*:')


def _recognises(source: Source) -> bool:
    return bool(_ROW.search(source.text)) and not _LEVEL_KEY.search(source.text)


def _read(source: Source, options: ReadOptions) -> Level:
    if _PACKED_PAGE.search(source.text) and "leveleditor" in source.text:
        raise source.error(None, "this is a packed page, which only plays; give the levels that it was packed from")
    from leveleditor.formats.script.reader import read  # This keeps the JavaScript parser off the start-up path.

    return read(source, options)


SCRIPT_FORMAT = Format(
    name="script",
    title="Script map",
    suffixes=(".js", ".mjs", ".cjs", ".html", ".htm"),
    recognises=_recognises,
    read=_read,
    options=("level", "array", "all_keys", "swap_size", "negate", "opacity_cell"),
)
