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
from leveleditor.geometry.arrays import Bools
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
    solid = _cells(dark, is_crisp=len(used) <= _MOST_CRISP_SHADES)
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


def _border_share(dark: Bools) -> float:
    return float(np.concatenate([dark[0], dark[-1], dark[:, 0], dark[:, -1]]).mean())


def _cells(dark: Bools, is_crisp: bool) -> Bools:
    """Paper round an outer wall is a margin, which may hold a caption or arrows. Without such a wall, it is floor."""
    drawn = _cropped(dark, 0)
    if _border_share(drawn) > 0.5 and not drawn.all():
        return reduced(drawn, is_crisp)
    framed = _cropped(dark, 0.5)
    if _border_share(framed) > 0.8 and dark.sum() - framed.sum() < 0.2 * (dark.size - framed.size):
        cells = reduced(framed, is_crisp)
        if cells.size < framed.size and not cells.all():
            return cells
    return reduced(dark, is_crisp)


def _cropped(dark: Bools, share: float) -> Bools:
    """From the first to the last row and column that are darker than this share of the darkest."""
    rows, columns = (np.flatnonzero(sums > share * sums.max()) for sums in (dark.sum(axis=1), dark.sum(axis=0)))
    return dark[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
