"""The process that draws thumbnails. For each level on its command line it prints a line: a PNG in base64, or none."""

import base64
import io
import sys
from contextlib import suppress
from pathlib import Path

from leveleditor.formats.files import open_level
from leveleditor.model.errors import LevelError
from leveleditor.render.picture import picture
from leveleditor.ui.graphics import offscreen_context

# Enough for a screen at 200%.
_SIZE = (352, 198)
# The whole level is framed with room to spare, which a small picture cannot afford.
_MARGIN = (24, 14)


def main() -> None:
    (width, height), (side, top) = _SIZE, _MARGIN
    with offscreen_context():
        for name in sys.argv[2:]:
            data = io.BytesIO()
            with suppress(LevelError):
                whole = picture(open_level(Path(name)).level, (width + 2 * side, height + 2 * top), "corner", False)
                whole.crop((side, top, side + width, top + height)).save(data, "PNG")
            print(base64.b64encode(data.getvalue()).decode(), flush=True)
