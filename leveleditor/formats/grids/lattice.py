"""Finds the rows and the columns of cells in a picture.

Each axis is cut into bands: either equal ones, or walls and passages in turn. A drawing that is exact to the pixel
gives its period by arithmetic. In any other, the edges are counted in each column of pixels, and the peaks of their
Fourier transform are candidate periods. The longest period whose cells are each of one colour wins.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from leveleditor.geometry.arrays import Bools, Floats, Ints

# Edges that keep exactly to a period have a coherence of 1, and random ones of about 0.
_MIN_COHERENCE = 0.72
# The transform is zero-padded by this factor, because a period need not be a whole number of pixels.
_OVERSAMPLING, _MAX_PERIODS_TRIED = 16, 24
# This share of a band is left out on each side, since blur and grid lines lie there.
_RIM = 0.2
# A band that takes less of the period is a thin wall or a grid line.
_MAX_THIN_SHARE = 0.36
# If one axis has thin walls, all shares are scaled by this, so that nearly thin walls on the other count as thin too.
_NEARLY_THIN = 0.8
# In pixels. If the narrower band is under the first, there is one band to a period. Under the second, it is a hairline.
_MIN_BAND_PIXELS, _HAIRLINE_PIXELS = 0.6, 1.5
# This share of the pixels inside the bands may differ from their cell, which allows for specks and arrows.
_MAX_STRAY, _MAX_THIN_STRAY = 0.03, 0.2
# This share of the edges may lie more than these many pixels inside a band.
_MAX_STRAY_EDGES, _EDGE_PIXELS = 0.12, 2
# A crisp cell that is narrower has no room for an arrow, and may hold only specks.
_MIN_DECORATED_PIXELS, _MAX_SPECKS = 6, 0.003
# Beside walls of one pixel, a passage of fewer pixels is taken to be that many cells wide.
_MIN_PASSAGE_PIXELS = 4
# With no more bands than this, unequal ones may as well be a few rooms at one pixel a cell.
_MAX_ROOM_BANDS = 6
# A crisp picture this small has no room for specks.
_MAX_EXACT_PIXELS = 32
_SAMPLED_ROWS = 1024


class Bands(NamedTuple):
    """The rows or the columns of cells. Each covers the pixels from `low` up to `high`, and a share of the period."""

    low: Ints
    high: Ints
    shares: Floats

    @classmethod
    def regular(cls, length: int, width: int) -> "Bands":
        low = np.arange(0, length, width)
        return cls(low, low + width, np.ones(len(low)))

    def only(self, chosen: Bools | slice) -> "Bands":
        return Bands(self.low[chosen], self.high[chosen], self.shares[chosen])

    @property
    def is_thin(self) -> Bools:
        return self.shares < _MAX_THIN_SHARE

    @property
    def is_even(self) -> bool:
        return bool(np.ptp(self.shares) < 0.15)

    @property
    def period(self) -> float:
        """The usual distance from a band to the next but one."""
        return float(np.median(self.low[2:] - self.low[:-2]))

    @property
    def interiors(self) -> "Bands":
        rim = ((self.high - self.low + 1) * _RIM).astype(np.int64)
        return self._replace(low=self.low + rim, high=self.high - rim)

    def sums(self, values: Bools | Ints) -> Ints:
        """Adds up each band of each row."""
        if len(self.low) == values.shape[1]:
            return values.astype(np.int32)
        ends = np.column_stack([self.low, self.high]).ravel()
        return np.add.reduceat(values, ends[:-1] if ends[-1] == values.shape[1] else ends, 1, np.int32)[:, ::2]


def edges_of(dark: Bools) -> list[Ints]:
    """Returns the rows, and the columns, that differ from the one before. Each list ends with the picture's side."""
    return [np.append(np.flatnonzero((each[1:] != each[:-1]).any(axis=1)) + 1, len(each)) for each in (dark, dark.T)]


def scale_of(edges: list[Ints]) -> int:
    return int(np.gcd.reduce(np.concatenate(edges)))


def find_lattice(dark: Bools, is_crisp: bool) -> tuple[Bands, Bands] | None:
    """Returns the rows and the columns. A picture that is exact to the pixel must keep all of its edges."""
    edges = edges_of(dark)
    if found := _exact_lattice(edges):
        return None if edges[0][0] == 1 and max(len(each.low) for each in found) <= _MAX_ROOM_BANDS else found
    found = _from_spectrum(dark, is_crisp)
    is_exact = scale_of(edges) > 1 or (is_crisp and max(dark.shape) <= _MAX_EXACT_PIXELS)
    return found if found and (not is_exact or _fits_every_edge(*found, edges)) else None


def _exact_lattice(edges: list[Ints]) -> tuple[Bands, Bands] | None:
    """Finds the lattice of thin walls that are exact to the pixel. Unlike the spectrum, this needs only a few walls."""
    wall, every = int(edges[0][0]), np.concatenate(edges)
    whole = int(np.gcd(edges[0][-1] - wall, edges[1][-1] - wall))
    periods = (each for each in range(whole, wall * _MIN_PASSAGE_PIXELS, -1) if whole % each == 0)
    period = next((each for each in periods if np.isin(every % each, (0, wall)).all()), 0)
    if not period or every.max() < 2 * period:
        return None
    cuts = (np.add.outer(np.arange(0, at[-1], period), (0, wall)).ravel() for at in edges)
    rows, columns = (Bands(at[:-1], at[1:], np.diff(at) / period) for at in cuts)
    return rows, columns


def _fits_every_edge(rows: Bands, columns: Bands, edges: list[Ints]) -> bool:
    """A few walls in a hall fit some lattice by chance. The true one fits every edge, and is alike on both axes."""
    for bands, at in zip((rows, columns), edges, strict=True):
        # What is near a side may be a sliver of margin.
        inner = at[np.minimum(at, at[-1] - at) > (bands.high - bands.low).min() // 3]
        if not np.isin(inner, [bands.low, bands.high]).all() or (bands.low % scale_of(edges)).any():
            return False
    fewest, most = sorted((len(rows.low), len(columns.low)))
    is_alike = rows.is_even == columns.is_even
    return bool(is_alike and (fewest > _MAX_ROOM_BANDS or (most > 4 and abs(rows.period - columns.period) < 1)))


def _from_spectrum(dark: Bools, is_crisp: bool) -> tuple[Bands, Bands] | None:
    """Finds the bands of each axis alone, and then lets each axis correct the other."""
    rows, columns = _find_bands(dark.T, is_crisp), _find_bands(dark, is_crisp)
    # A small maze has too few edges to show its period both ways, but its cells are usually square.
    rows, columns = _with_thin_walls(columns, rows, dark.T, is_crisp), _with_thin_walls(rows, columns, dark, is_crisp)
    rows, columns = (
        _with_square_cells(columns, rows, dark.T, is_crisp),
        _with_square_cells(rows, columns, dark, is_crisp),
    )
    if not rows or not columns:
        return None
    if rows.is_thin.any() or columns.is_thin.any():
        rows, columns = (each._replace(shares=each.shares * _NEARLY_THIN) for each in (rows, columns))
    return rows, columns


def _with_square_cells(other: Bands | None, own: Bands | None, dark: Bools, is_crisp: bool) -> Bands | None:
    """Returns equal bands in place of `own`, if that is missing or has unequal ones that the other axis lacks."""
    if not other or (own and (own.is_even or (not other.is_even and abs(own.period / other.period - 1) < 0.1))):
        return own
    widths = other.high - other.low
    width = widths.mean() if other.is_even else widths[[0, -1]].mean()
    if not other.is_even and width < _MIN_DECORATED_PIXELS:
        return own
    return _find_bands(dark, is_crisp, [(dark.shape[1] / max(round(dark.shape[1] / width), 1), 0, 0)]) or own


def _with_thin_walls(other: Bands | None, own: Bands | None, dark: Bools, is_crisp: bool) -> Bands | None:
    """Returns bands with the thin walls of the other axis, if these explain the picture with fewer cells."""
    if not other or not other.is_thin[0] or len(other.low) < 5 or (own and own.period > 0.8 * other.period):
        return own
    return _find_bands(dark, is_crisp, [(other.period, other.low[0], other.high[0])]) or own


def _find_bands(dark: Bools, is_crisp: bool, periods: Sequence[tuple[float, float, float]] = ()) -> Bands | None:
    """Returns the widest bands that explain the picture, or None if it has no regular columns."""
    sample = dark[:: max(1, len(dark) // _SAMPLED_ROWS) | 1]
    sample = sample[sample.any(axis=1) & ~sample.all(axis=1)]
    if not len(sample):
        return None
    steps = np.diff(np.pad(sample, ((0, 0), (1, 1))).view(np.int8), axis=1)
    # Walls begin at one period, and end at the same, however thick they are.
    begins, ends = ((steps == sign).sum(axis=0).astype(float) for sign in (1, -1))
    inner = np.pad(np.ones(len(begins) - 2), 1)
    # In a hall, the two faces of the outer wall would drown the few edges between them.
    if most := np.sort((begins + ends) * inner)[-3:][0]:
        begins, ends = np.minimum(begins, most), np.minimum(ends, most)
    # A dark margin puts the picture's own sides off the lattice, but a tiny maze has few other edges.
    for weights in (inner, np.ones(len(begins))):
        for period, begin, end in periods or _candidate_periods(begins * weights, ends * weights):
            bands = _bands_at(begins * (weights + 0.1), ends * (weights + 0.1), period, begin, end)
            if (
                bands
                and _edges_lie_between(bands, (begins + ends) * inner)
                and _has_uniform_cells(bands, sample, is_crisp)
            ):
                return bands
    return None


def _candidate_periods(begins: Floats, ends: Floats) -> Iterator[tuple[float, float, float]]:
    """Yields a period, the longest first, with the offsets at which walls begin and end."""
    if not begins.any() or not ends.any():
        return
    size = 1 << (_OVERSAMPLING * len(begins)).bit_length()
    spectra = [np.fft.rfft(edges, size) / edges.sum() for edges in (begins, ends)]
    coherence = np.pad((np.abs(spectra[0]) + np.abs(spectra[1])) / 2, (0, 1))
    is_peak = (
        (coherence[1:-1] > coherence[:-2]) & (coherence[1:-1] >= coherence[2:]) & (coherence[1:-1] > _MIN_COHERENCE)
    )
    # Edges seem to keep to any period that is longer than their span.
    strong = np.flatnonzero(begins + ends > 0.1 * (begins + ends).max())
    is_peak[: int(size / max(strong[-1] - strong[0], 1))] = False
    for peak in (np.flatnonzero(is_peak)[:_MAX_PERIODS_TRIED] + 1).tolist():
        begin, end = (-np.angle(spectrum[peak]) / (2 * np.pi) % 1 * size / peak for spectrum in spectra)
        yield size / peak, begin, end


def _bands_at(begins: Floats, ends: Floats, period: float, begin: float, end: float) -> Bands | None:
    length, wall = len(begins) - 1, (end - begin) % period
    narrow, steps = min(wall, period - wall), np.arange(-2, length / period + 2) * period
    if narrow < _MIN_BAND_PIXELS:
        cuts, widths = _snapped(begin + steps, begins + ends, period), np.array([period])
    elif narrow < _HAIRLINE_PIXELS and period - narrow < _MIN_PASSAGE_PIXELS - 0.5:
        return None
    else:
        pairs = _snapped(begin + steps, begins, period), _snapped(begin + wall + steps, ends, period)
        cuts, widths = (
            np.column_stack([pairs[0], np.maximum(pairs[1], pairs[0] + 1)]).ravel(),
            np.array([wall, period - wall]),
        )
    cuts, usual = np.clip(cuts, 0, length), np.resize(widths, len(cuts) - 1)
    # The picture's side may cut a band to a sliver, which is no cell.
    is_inner = (cuts[:-1] > period / 2) & (cuts[1:] < length - period / 2)
    bands = Bands(cuts[:-1], cuts[1:], usual / period).only(np.diff(cuts) >= np.maximum(usual / 2 * ~is_inner, 1))
    is_even = narrow < _MIN_BAND_PIXELS or narrow > 0.45 * period
    may_be_rooms = len(bands.low) <= _MAX_ROOM_BANDS and not is_even and narrow < _HAIRLINE_PIXELS
    return None if may_be_rooms or len(bands.low) < 3 else bands


def _snapped(places: Floats, edges: Floats, period: float) -> Ints:
    """Moves each place to the strongest edge near it, since a picture that was resized has uneven cells."""
    reach = int(min(0.15 * period + 0.4, 3))
    offsets = np.array(sorted(range(-reach, reach + 1), key=abs))
    near = np.rint(places).astype(np.int64)[:, None] + offsets
    strengths = np.where((near >= 0) & (near < len(edges)), edges.take(near, mode="clip"), 0)
    snapped: Ints = near[np.arange(len(near)), np.argmax(strengths * (strengths > 0.02 * edges.max()), axis=1)]
    return snapped


def _edges_lie_between(bands: Bands, edges: Floats) -> bool:
    """Tells whether the edges lie between the bands. In a hall, few pixels would show that they do not."""
    low, high = bands.low + _EDGE_PIXELS + 1, bands.high - _EDGE_PIXELS
    before = np.append(0, np.cumsum(edges))
    return bool((before[high[low < high]] - before[low[low < high]]).sum() <= _MAX_STRAY_EDGES * edges.sum())


def _has_uniform_cells(bands: Bands, dark: Bools, is_crisp: bool) -> bool:
    """Tells whether each band is nearly all wall or all floor in each row of pixels."""

    def stray(some: Bands) -> float:
        counts, widths = some.sums(dark), some.high - some.low
        return float(np.minimum(counts, widths - counts).sum() / (widths.sum() * len(dark)))

    wide, thin = bands.only(~bands.is_thin), bands.only(bands.is_thin)
    if not len(wide.low) or (len(thin.low) and stray(thin.interiors) > _MAX_THIN_STRAY):
        return False
    if is_crisp and np.median(wide.high - wide.low) < _MIN_DECORATED_PIXELS:
        return stray(wide) <= max(_MAX_SPECKS, 4 / dark.size)
    return stray(wide.interiors) <= _MAX_STRAY
