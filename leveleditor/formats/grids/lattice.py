"""Finds where the cells of a picture lie along one axis, from the spectrum of its edges."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from leveleditor.geometry.arrays import Bools, Floats, Ints

# Edges that keep exactly to a period have a coherence of 1, and random ones of about 0.
_MIN_COHERENCE = 0.72
_OVERSAMPLING, _MAX_PERIODS_TRIED = 16, 6
# This share of a band is left out on each side, since blur and grid lines lie there.
_RIM = 0.2
# A band that takes less of the period is a thin wall or a grid line.
_THIN = 0.36
# This share of the cores' pixels may differ from their cell, which allows for specks and arrows.
_MAX_STRAY, _MAX_THIN_STRAY = 0.03, 0.2
# A crisp cell that is narrower has no room for an arrow, and may hold only specks.
_MIN_DECORATED_PIXELS, _MAX_SPECKS = 6, 0.003
# Beside walls of one pixel, a passage of fewer pixels is taken to be that many cells wide.
_MIN_PASSAGE_PIXELS = 4
# With no more bands than this, unequal ones may as well be a few rooms at one pixel a cell.
_MAX_ROOM_BANDS = 6
_SAMPLED_ROWS = 1024


class Bands(NamedTuple):
    """The columns of cells. Each has its first pixel, the one after its last, and its usual share of the period."""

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
        return self.shares < _THIN

    @property
    def cores(self) -> "Bands":
        rim = ((self.high - self.low + 1) * _RIM).astype(np.int64)
        return self._replace(low=self.low + rim, high=self.high - rim)

    def sums(self, values: Bools | Ints) -> Ints:
        """Adds up each band of each row."""
        if len(self.low) == values.shape[1]:
            return values.astype(np.int32)
        ends = np.column_stack([self.low, self.high]).ravel()
        return np.add.reduceat(values, ends[:-1] if ends[-1] == values.shape[1] else ends, 1, np.int32)[:, ::2]


def find_lattice(dark: Bools, is_crisp: bool) -> tuple[Bands, Bands] | None:
    """Returns the rows and the columns. Walls that are thin one way, and nearly so the other, are thin both ways."""
    if not (rows := _find_bands(dark.T, is_crisp)) or not (columns := _find_bands(dark, is_crisp)):
        return None
    if rows.is_thin.any() or columns.is_thin.any():
        rows, columns = (each._replace(shares=each.shares * 0.8) for each in (rows, columns))
    return rows, columns


def _find_bands(dark: Bools, is_crisp: bool) -> Bands | None:
    """Returns the widest bands that explain the picture, or None if it has no regular columns."""
    sample = dark[:: max(1, len(dark) // _SAMPLED_ROWS) | 1]
    sample = sample[sample.any(axis=1) & ~sample.all(axis=1)]
    steps = np.diff(np.pad(sample, ((0, 0), (1, 1))).view(np.int8), axis=1)
    # Walls begin at one period, and end at the same, however thick they are.
    begins, ends = ((steps == sign).sum(axis=0).astype(float) for sign in (1, -1))
    inner = np.pad(np.ones(len(begins) - 2), 1)
    # A dark margin puts the picture's own sides off the lattice, but a tiny maze has few other edges.
    for weights in (inner, np.ones(len(begins))):
        for period, begin, end in _periods(begins * weights, ends * weights):
            bands = _bands(begins * weights, ends * weights, period, begin, end)
            if bands and _explains(bands, sample, is_crisp):
                return bands
    return None


def _periods(begins: Floats, ends: Floats) -> Iterator[tuple[float, float, float]]:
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


def _bands(begins: Floats, ends: Floats, period: float, begin: float, end: float) -> Bands | None:
    length, wall = len(begins) - 1, (end - begin) % period
    narrow, steps = min(wall, period - wall), np.arange(-2, length / period + 2) * period
    if narrow < 0.6:
        cuts, widths = _snapped(begin + steps, begins + ends, period), np.array([period])
    elif narrow < 1.5 and period - narrow < _MIN_PASSAGE_PIXELS - 0.5:
        return None
    else:
        pairs = _snapped(begin + steps, begins, period), _snapped(begin + wall + steps, ends, period)
        cuts, widths = (
            np.column_stack([pairs[0], np.maximum(pairs[1], pairs[0] + 1)]).ravel(),
            np.array([wall, period - wall]),
        )
    cuts, usual = np.clip(cuts, 0, length), np.resize(widths, len(cuts) - 1)
    bands = Bands(cuts[:-1], cuts[1:], usual / period).only(np.diff(cuts) >= np.maximum(usual / 2, 1))
    is_even = narrow < 0.6 or narrow > 0.45 * period
    is_rooms = len(bands.low) <= _MAX_ROOM_BANDS and not is_even and narrow < 1.5
    return None if is_rooms or len(bands.low) < 3 else bands


def _snapped(places: Floats, edges: Floats, period: float) -> Ints:
    """Moves each place to the strongest edge near it, since a picture that was resized has uneven cells."""
    reach = int(min(0.15 * period + 0.4, 3))
    offsets = np.array(sorted(range(-reach, reach + 1), key=abs))
    near = np.rint(places).astype(np.int64)[:, None] + offsets
    strengths = np.where((near >= 0) & (near < len(edges)), edges.take(near, mode="clip"), 0)
    snapped: Ints = near[np.arange(len(near)), np.argmax(strengths * (strengths > 0.02 * edges.max()), axis=1)]
    return snapped


def _explains(bands: Bands, dark: Bools, is_crisp: bool) -> bool:
    def stray(some: Bands) -> float:
        counts, widths = some.sums(dark), some.high - some.low
        return float(np.minimum(counts, widths - counts).sum() / (widths.sum() * len(dark)))

    wide, thin = bands.only(~bands.is_thin), bands.only(bands.is_thin)
    if not len(wide.low) or (len(thin.low) and stray(thin.cores) > _MAX_THIN_STRAY):
        return False
    if is_crisp and np.median(wide.high - wide.low) < _MIN_DECORATED_PIXELS:
        return stray(wide) <= max(_MAX_SPECKS, 4 / dark.size)
    return stray(wide.cores) <= _MAX_STRAY
