"""Pictures of mazes: dark pixels are walls."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from leveleditor.formats.base import Source
from leveleditor.formats.grids.plan import Plan, openings, require_size
from leveleditor.formats.grids.reduction import reduced
from leveleditor.formats.limits import MAX_IMAGE_BYTES, too_large
from leveleditor.formats.pictures import decode_picture
from leveleditor.mazes.grid import Flags
from leveleditor.model import progress
from leveleditor.model.errors import LevelError

_DECODERS = ("PNG", "GIF", "BMP", "JPEG", "WEBP", "TIFF", "PPM")
_DARKEST_FLOOR = 128
_LEAST_CONTRAST = 32
# With more shades than this, a picture was smoothed or compressed, and its edges cannot be taken to the pixel.
_MOST_CRISP_SHADES = 8


def read_plan(source: Source) -> Plan:
    shades = _shades(source)
    used = np.flatnonzero(shades.histogram())
    darkest, lightest = int(used[0]), int(used[-1])
    if not darkest < _DARKEST_FLOOR <= lightest and lightest - darkest < _LEAST_CONTRAST:
        raise source.error(None, "the picture is all of one shade; draw dark walls on a light floor")
    pixels: NDArray[np.uint8] = np.asarray(shades)
    dark = pixels < _threshold(pixels, darkest, lightest)
    progress.report("Finding the cells")
    solid = reduced(_without_margin(dark), is_crisp=len(used) <= _MOST_CRISP_SHADES)
    require_size(source, *solid.shape[::-1])
    if _border_share(solid) < 0.25:
        source.warn(None, "the picture's border is mostly light; dark pixels are walls, so it may need inverting")
    gaps = openings(solid)
    return Plan(solid, start=gaps[0] if gaps else None, finishes=gaps[1:][-1:])


def _shades(source: Source) -> Image.Image:
    """As on white paper, so that what is transparent is floor."""
    if len(source.data) > MAX_IMAGE_BYTES:
        raise source.error(None, too_large("this picture", MAX_IMAGE_BYTES))
    try:
        picture = decode_picture(BytesIO(source.data), _DECODERS)
    except LevelError as error:
        raise source.error(None, str(error)) from None
    paper = Image.new("L", picture.size, 255)
    paper.paste(picture.convert("L"), mask=picture.getchannel("A"))
    return paper


def _threshold(pixels: NDArray[np.uint8], darkest: int, lightest: int) -> int:
    """Mid-grey, unless the picture is so pale or so dim that one side of that holds only noise."""
    share = np.count_nonzero(pixels < _DARKEST_FLOOR) / pixels.size
    is_split = darkest < _DARKEST_FLOOR - _LEAST_CONTRAST and lightest >= _DARKEST_FLOOR + _LEAST_CONTRAST
    return _DARKEST_FLOOR if is_split or 0.1 < share < 0.9 else (darkest + lightest + 1) // 2


def _border_share(dark: Flags) -> float:
    return float(np.concatenate([dark[0], dark[-1], dark[:, 0], dark[:, -1]]).mean())


def _without_margin(dark: Flags) -> Flags:
    """Paper round an outer wall is a margin. Without such a wall, it is floor."""
    rows, columns = np.flatnonzero(dark.any(axis=1)), np.flatnonzero(dark.any(axis=0))
    drawn = dark[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return drawn if _border_share(drawn) > 0.5 and not drawn.all() else dark
