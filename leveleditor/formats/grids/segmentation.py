"""Sorts the pixels of a maze picture into wall, floor and coloured marks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from leveleditor.geometry.arrays import Bools, Floats, norm
from leveleditor.model import values

RED, GREEN, BLUE, OTHER_COLOR = range(1, 5)
# Shades run from 0 to 255. Mid-grey normally separates walls from floor.
_MID_GREY = 128
# Shades that are closer than this differ only by noise.
_MIN_CONTRAST = 32
# A picture with more shades was smoothed or compressed, so its edges are not exact to the pixel.
_MAX_CRISP_SHADES = 12
# A mark's colour is at least this far from grey, and from any blend of the wall's colour and the floor's.
_MIN_CHROMA = 46
# A colour is red, green or blue if its middle channel lies below this share of its range. Yellow and cyan do not.
_MAX_MIDDLE_CHANNEL = 0.72
# Colours are sorted through a table with five bits of each channel.
_PALETTE: Floats = np.indices((32, 32, 32)).reshape(3, -1).T * 8.0 + 4


class Segmentation(NamedTuple):
    """`hues` holds RED, GREEN, BLUE or OTHER_COLOR for a mark's pixels, and 0 elsewhere.

    `colors` are those of the walls and of the floor. A crisp picture has no anti-aliasing and no compression noise.
    """

    wall: Bools
    hues: NDArray[np.uint8]
    colors: tuple[str, str]
    is_crisp: bool

    def inverted(self) -> "Segmentation":
        """Makes the commonest other colour the wall. That may have been taken for a mark, as blue on black is."""
        wall = ~self.wall & (self.hues == np.argmax(np.bincount(self.hues[~self.wall])))
        return self._replace(wall=wall, hues=self.hues * ~wall, colors=self.colors[::-1])


def segment(picture: Image.Image, walls: Sequence[str], threshold: int = 0) -> Segmentation | None:
    """Walls are dark, unless their colours are given. Returns None for a picture of one shade."""
    shades = picture.convert("L")
    used = np.flatnonzero(shades.histogram())
    if used[-1] < _MIN_CONTRAST:  # Pure blue is nearly as dark as black.
        shades = picture.getchannel("B")
        used = np.flatnonzero(shades.histogram())
    index = np.zeros(picture.size[::-1], np.uint16)
    for band in picture.split():
        index <<= 5
        index |= np.asarray(band) >> 3
    if walls:
        wanted = np.array([ImageColor.getrgb(values.color(name, "wall")) for name in walls])
        wall = (norm(_PALETTE[:, None] - wanted).min(axis=1) < 2 * _MIN_CHROMA)[index]
    elif not used[0] < _MID_GREY <= used[-1] and used[-1] - used[0] < _MIN_CONTRAST:
        return None
    else:
        wall = np.asarray(shades) < (threshold or _threshold(np.asarray(shades), int(used[0]), int(used[-1])))
    # The main colours are sampled in the middle, because a margin may have any colour.
    middle = tuple(slice(side // 5, side - side // 5, side // 1024 | 1) for side in wall.shape)
    dark, light = (_main_color(index[middle][flags[middle]], index, flags) for flags in (wall, ~wall))
    hues = _mark_hues(dark, light)[index]
    if not walls:
        wall &= hues == 0
    hues[wall] = 0
    first, second = ("#" + bytes(np.rint((color - 4) * 255 / 248).astype(np.uint8)).hex() for color in (dark, light))
    return Segmentation(wall, hues, (first, second), len(used) <= _MAX_CRISP_SHADES)


def pale_threshold(picture: Image.Image) -> int:
    """Returns a shade between the two light tones of a picture, or 0 if it has no two."""
    counts = np.array(picture.convert("L").histogram()[_MID_GREY:])
    tones = np.flatnonzero(np.convolve(counts, np.ones(5), "same") > 0.1 * picture.width * picture.height)
    return int(_MID_GREY + (tones[0] + tones[-1]) // 2) if len(tones) and np.ptp(tones) > _MIN_CONTRAST else 0


def _threshold(pixels: NDArray[np.uint8], darkest: int, lightest: int) -> int:
    """Returns mid-grey, unless the picture is so pale or so dim that one side of mid-grey holds only noise."""
    fraction = np.count_nonzero(pixels < _MID_GREY) / pixels.size
    is_split = darkest < _MID_GREY - _MIN_CONTRAST and lightest >= _MID_GREY + _MIN_CONTRAST
    return _MID_GREY if is_split or 0.1 < fraction < 0.9 else (darkest + lightest + 1) // 2


def _main_color(sample: NDArray[np.uint16], index: NDArray[np.uint16], flags: Bools) -> Floats:
    """Dull colours count several times, since a wide, bright solution may have more pixels than thin walls."""
    counts = np.bincount(sample if len(sample) else index[flags][: 1 << 20], minlength=len(_PALETTE))
    coarse = (_PALETTE // 64 @ [16, 4, 1]).astype(np.int64)
    chroma = np.ptp(_PALETTE, axis=1)
    weights = counts * np.select([chroma < _MIN_CHROMA / 2, chroma < 160], [8, 5], 1)
    # Noise spreads one colour over many entries, so the commonest coarse bin is chosen first, and then its entry.
    color: Floats = _PALETTE[np.argmax(counts * (coarse == np.argmax(np.bincount(coarse, weights))))]
    return color


def _mark_hues(dark: Floats, light: Floats) -> NDArray[np.uint8]:
    """Returns the hue of each entry of the palette, or 0 if it is no mark. Smoothed edges blend wall and floor."""
    along = light - dark
    blend = np.clip((_PALETTE - dark) @ along / (along @ along + 1), -0.3, 1.3)[:, None] * along + dark
    is_mark = (norm(_PALETTE - blend) > _MIN_CHROMA) & (np.ptp(_PALETTE, axis=1) > _MIN_CHROMA)
    is_mark &= np.minimum(norm(_PALETTE - dark), norm(_PALETTE - light)) > 1.5 * _MIN_CHROMA
    low, middle, high = np.sort(_PALETTE, axis=1).T
    hue = np.where(middle - low < _MAX_MIDDLE_CHANNEL * (high - low), np.argmax(_PALETTE, axis=1) + RED, OTHER_COLOR)
    return (hue * is_mark).astype(np.uint8)
