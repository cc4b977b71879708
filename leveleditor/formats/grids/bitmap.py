"""Reads pictures of mazes. Dark pixels are walls, and a cell may be several pixels wide."""

from bisect import bisect, insort
from io import BytesIO
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from leveleditor.formats.base import Source
from leveleditor.formats.grids.plan import Plan, openings, require_size
from leveleditor.formats.images import decode_picture
from leveleditor.formats.limits import MAX_GRID_SIDE, MAX_IMAGE_BYTES, too_large
from leveleditor.geometry.arrays import Bools, Ints
from leveleditor.model import progress
from leveleditor.model.errors import LevelError

_DECODERS = ("PNG", "GIF", "BMP", "JPEG", "WEBP", "TIFF", "PPM")
# Shades run from 0 to 255. Mid-grey normally separates walls from floor.
_MID_GREY = 128
# Shades that are closer than this differ only by noise.
_MIN_CONTRAST = 32
# A picture with more shades was smoothed or compressed, so its edges are not exact to the pixel.
_MAX_CRISP_SHADES = 8
# This many rows of pixels are enough to find the usual width of walls and passages.
_SAMPLED_ROWS = 256
# Beside walls of one pixel, a passage of fewer pixels is taken to be that many cells wide.
_MIN_PASSAGE_PIXELS = 4
# With no more cell boundaries than this along a side, the picture may as well be a few rooms at one pixel a cell.
_MAX_ROOM_BOUNDARIES = 7
# This fraction of the pixels may differ from their cell, which allows for blurred corners, specks and arrows.
_MAX_STRAY_FRACTION = 0.06
# A cell narrower than this many pixels has no room for an arrow, so in a crisp picture all its pixels must agree.
_MIN_DECORATED_PIXELS = 6


def read_plan(source: Source) -> Plan:
    shades = _shades(source)
    used = np.flatnonzero(shades.histogram())
    darkest, lightest = int(used[0]), int(used[-1])
    if not darkest < _MID_GREY <= lightest and lightest - darkest < _MIN_CONTRAST:
        raise source.error(None, "the picture is all of one shade; draw dark walls on a light floor")
    pixels: NDArray[np.uint8] = np.asarray(shades)
    dark = pixels < _threshold(pixels, darkest, lightest)
    progress.report("Finding the cells")
    solid = _cells(dark, is_crisp=len(used) <= _MAX_CRISP_SHADES)
    require_size(source, *solid.shape[::-1])
    if _border_fraction(solid) < 0.25:
        source.warn(None, "the picture's border is mostly light; dark pixels are walls, so it may need inverting")
    gaps = openings(solid)
    return Plan(solid, start=gaps[0] if gaps else None, finishes=gaps[1:][-1:])


def _shades(source: Source) -> Image.Image:
    """Returns the picture in greyscale on a white background, so that what is transparent is floor."""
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
    """Returns mid-grey, unless the picture is so pale or so dim that one side of mid-grey holds only noise."""
    fraction = np.count_nonzero(pixels < _MID_GREY) / pixels.size
    is_split = darkest < _MID_GREY - _MIN_CONTRAST and lightest >= _MID_GREY + _MIN_CONTRAST
    return _MID_GREY if is_split or 0.1 < fraction < 0.9 else (darkest + lightest + 1) // 2


def _border_fraction(dark: Bools) -> float:
    return float(np.concatenate([dark[0], dark[-1], dark[:, 0], dark[:, -1]]).mean())


def _cells(dark: Bools, is_crisp: bool) -> Bools:
    """White outside an outer wall is a margin, which may hold a caption or arrows. With no such wall, it is floor."""
    drawn = _cropped(dark, 0)
    if _border_fraction(drawn) > 0.5 and not drawn.all():
        return _downsampled(drawn, is_crisp)
    framed = _cropped(dark, 0.5)
    if _border_fraction(framed) > 0.8 and dark.sum() - framed.sum() < 0.2 * (dark.size - framed.size):
        cells = _downsampled(framed, is_crisp)
        if cells.size < framed.size and not cells.all():
            return cells
    return _downsampled(dark, is_crisp)


def _cropped(dark: Bools, fraction: float) -> Bools:
    """Crops to the rows and columns that have more dark pixels than this fraction of the darkest one has."""
    rows, columns = (np.flatnonzero(sums > fraction * sums.max()) for sums in (dark.sum(axis=1), dark.sum(axis=0)))
    return dark[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def _downsampled(dark: Bools, is_crisp: bool) -> Bools:
    """Returns one flag for each cell. Thin walls and wide passages each become one cell wide."""
    scale = int(np.gcd.reduce([*dark.shape, *(np.gcd.reduce(np.flatnonzero(_edges(each))) for each in (dark, dark.T))]))
    if scale > 1:
        dark, is_crisp = dark[::scale, ::scale], True
    columns, rows = _boundaries(dark), _boundaries(dark.T)
    if columns is None or rows is None or max(len(columns), len(rows)) <= _MAX_ROOM_BOUNDARIES:
        return dark
    widths, heights = np.diff(columns), np.diff(rows)
    counts = np.array([np.add.reduceat(dark[top:end].sum(axis=0), columns[:-1]) for top, end in pairwise(rows)])
    areas = np.outer(heights, widths)
    stray = np.minimum(counts, areas - counts).sum() / dark.size
    must_be_exact = is_crisp and np.sqrt(areas.max()) < _MIN_DECORATED_PIXELS
    return 2 * counts > areas if stray <= (0 if must_be_exact else _MAX_STRAY_FRACTION) else dark


def _edges(dark: Bools) -> Ints:
    """Counts, for each column, the rows in which it differs from the column before."""
    return np.pad(np.count_nonzero(dark[:, 1:] != dark[:, :-1], axis=0), (1, 0))


def _boundaries(dark: Bools) -> Ints | None:
    """Returns where each column of cells begins and the last one ends, or None if there are no regular columns."""
    wall, passage = _commonest_run(dark), _commonest_run(~dark)
    if not wall or not passage or (min(wall, passage) == 1 and max(wall, passage) < _MIN_PASSAGE_PIXELS):
        return None
    edges = _strong_edges(_edges(dark), min(wall, passage))
    if edges is None:
        return None
    least = min(wall, passage)
    return _fitted(edges, wall, passage) if passage > wall + 1 else _fitted(edges, least, least)


def _commonest_run(flags: Bools) -> int:
    """Returns the commonest length of a run of set flags along the rows, or 0 if there is none."""
    sample = flags[:: max(1, len(flags) // _SAMPLED_ROWS) | 1, : 8 * MAX_GRID_SIDE]
    steps = np.flatnonzero(np.diff(np.pad(sample, ((0, 0), (1, 1))).ravel()))
    return int(np.argmax(np.bincount(steps[1::2] - steps[::2], minlength=1)))


def _strong_edges(strengths: Ints, thinnest: int) -> list[int] | None:
    """Returns the picture's sides and its strongest edges. Specks, and the ringing beside an edge, are left out."""
    candidates = np.flatnonzero(strengths >= 0.6 * thinnest)
    if len(candidates) > 4 * MAX_GRID_SIDE:
        return None
    edges = [0, len(strengths)]
    for at in candidates[np.argsort(-strengths[candidates], kind="stable")].tolist():
        after = bisect(edges, at)
        if min(at - edges[after - 1], edges[after] - at) >= max(0.6 * thinnest, min(thinnest, 2)):
            insort(edges, at)
    return edges


def _fitted(edges: list[int], wall: float, passage: float) -> Ints | None:
    """Cuts each band between two edges into walls and passages in turn. Returns None if one does not fit."""
    bands = np.diff(edges)
    # A picture resized by a fraction has widths between whole pixels.
    wall, passage = (
        float(near.mean()) if len(near := bands[np.abs(bands - usual) <= (usual > 1)]) else usual
        for usual in (wall, passage)
    )
    cuts = [0]
    for begin, end in pairwise(edges):
        first, second = (wall, passage) if len(cuts) % 2 else (passage, wall)
        counts = np.arange(1, 2 * (end - begin) / (wall + passage) + 3)
        ends = (counts + 1) // 2 * first + counts // 2 * second
        best = int(np.argmin(np.abs(ends - (end - begin))))
        if abs(ends[best] - (end - begin)) > max(0.25 * min(wall, passage), 1.0 if ends[best] > 1 else 0.0):
            return None
        cuts += np.rint(begin + ends[: best + 1] * (end - begin) / ends[best]).astype(int).tolist()
    return np.array(cuts) if np.all(np.diff(cuts) > 0) else None
