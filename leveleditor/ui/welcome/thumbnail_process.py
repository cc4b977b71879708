"""The process that draws thumbnails. For each level on its command line it prints a line: a PNG in base64, or none."""

import base64
import io
import sys
from contextlib import suppress
from pathlib import Path

from PIL import Image, ImageFilter, ImageOps

from leveleditor.formats.files import open_level
from leveleditor.model.errors import LevelError
from leveleditor.render.picture import picture
from leveleditor.ui.graphics import offscreen_context

# This many pixels are enough for a screen at 200%.
_SIZE = (320, 180)
_DRAWN_SIZE = (560, 315)
# An edge must be stronger than this, out of 255, so that the sky's gradient does not count.
_SHARP_EDGE = 40
# This share of the level's outline is shown, so its corners may be cut off.
_SHARE_SHOWN = 0.96


def main() -> None:
    with offscreen_context():
        for name in sys.argv[2:]:
            data = io.BytesIO()
            with suppress(LevelError):
                _close_up(picture(open_level(Path(name)).level, _DRAWN_SIZE, "corner", False)).save(data, "PNG")
            print(base64.b64encode(data.getvalue()).decode(), flush=True)


def _close_up(whole: Image.Image) -> Image.Image:
    """Crops the picture to the level. The camera frames a level's bounding box, most of which may be sky."""
    edges = ImageOps.crop(whole.convert("L").filter(ImageFilter.FIND_EDGES), 1)
    left, top, right, bottom = edges.point(lambda value: value > _SHARP_EDGE).getbbox() or (0, 0, *whole.size)
    share = max((right - left) / whole.width, (bottom - top) / whole.height) * _SHARE_SHOWN
    width, height = whole.width * share, whole.height * share
    x = min(max((left + right - width) / 2, 0), whole.width - width)
    y = min(max((top + bottom - height) / 2, 0), whole.height - height)
    return whole.resize(_SIZE, Image.Resampling.LANCZOS, (x, y, x + width, y + height))
