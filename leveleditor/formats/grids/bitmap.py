"""Reads pictures of mazes: it crops the margin, finds the lattice, and reads each cell by its main colour."""

from io import BytesIO

import numpy as np
from PIL import Image

from leveleditor.formats.base import Cell, ReadOptions, Source
from leveleditor.formats.grids.lattice import Bands, edges_of, find_lattice, scale_of
from leveleditor.formats.grids.masks import (
    Box,
    beside,
    border_of,
    bounds_of,
    component_sizes,
    first_max,
    openings,
)
from leveleditor.formats.grids.plan import WALLED_BORDER_SHARE, Plan, require_size, with_ends
from leveleditor.formats.grids.segmentation import BLUE, GREEN, RED, Segmentation, pale_threshold, segment
from leveleditor.formats.images import decode_picture
from leveleditor.formats.limits import MAX_IMAGE_BYTES, too_large
from leveleditor.geometry.arrays import Bools, Floats
from leveleditor.model import progress
from leveleditor.model.errors import LevelError

_DECODERS = ("PNG", "GIF", "BMP", "JPEG", "WEBP", "TIFF", "PPM")
# A mark covers at least this share of a cell, and spans at most this many cells. Anything longer is a solution.
_MIN_MARK_SHARE, _MAX_MARK_CELLS = 0.04, 3
# A cell is solid only if more than this share of it is wall. A room is open if marks cover more than the second.
_MIN_WALL_SHARE, _MAX_MARKED_SHARE = 0.2, 0.25
# A picture with more than this share of dark pixels may be a maze of light lines on a dark floor.
_MOSTLY_DARK = 0.65
# A border with less than this share of wall suggests that the colours were read the wrong way round.
_OPEN_BORDER_SHARE = 0.25
# Pale walls must fill more than this share of the inside, or they may be only shading.
_MIN_PALE_WALL_SHARE = 0.1
# These are tried in turn to find the outer wall. Each has the fraction for `bounds_of`, which can crop a caption away,
# and the share of the box's border that must then be wall.
_OUTER_WALL_TRIES = ((0.0, 0.8), (0.5, 0.6), (0.0, 0.5))
# Captions, arrows and specks may darken this share of a margin.
_MAX_MARGIN_DARK_SHARE = 0.2
# At most this many nested frames are cropped away.
_MAX_FRAMES = 3
# A blurred picture with more pixels than this is unlikely to have been drawn at one pixel a cell.
_MAX_PIXEL_CELLS = 64 * 64
# A ring that spans no more cells of the maze's own lattice than this is a wall round a yard, and not a frame.
_MAX_YARD_CELLS = 40
_ONE_PIXEL = "each pixel is a cell"


def picture_of(source: Source) -> Image.Image:
    """Returns the picture on a white background, so that what is transparent is floor."""
    if len(source.data) > MAX_IMAGE_BYTES:
        raise source.error(None, too_large("this picture", MAX_IMAGE_BYTES))
    try:
        picture = decode_picture(BytesIO(source.data), _DECODERS)
    except LevelError as error:
        raise source.error(None, str(error)) from None
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture)
    return paper


def read_plan(source: Source, options: ReadOptions) -> Plan:
    picture = picture_of(source)
    try:
        pixels = segment(picture, options.wall)
    except LevelError as error:
        raise source.error(None, str(error)) from None
    if pixels is None or pixels.wall.all() or not pixels.wall.any():
        cause = (
            "none or all of the picture has the colour of --wall" if options.wall else "the picture is all of one shade"
        )
        raise source.error(None, f"{cause}; a maze needs walls and floor, best dark on light")
    progress.report("Finding the cells")
    plan = _plan(source, pixels)
    if not options.wall and (
        other := _with_pale_walls(source, picture, pixels, plan) or _with_light_walls(source, pixels, plan)
    ):
        return other
    if _has_several_drawings(plan.solid) or _has_several_drawings(plan.solid.T):
        source.warn(None, "the picture seems to hold several drawings, which were read as one; crop it to one maze")
    is_photograph = _ONE_PIXEL in plan.guesses and not pixels.is_crisp and plan.solid.size > _MAX_PIXEL_CELLS
    if is_photograph and options.cell == ReadOptions.cell:
        source.warn(None, f"no regular cells were found, so {_ONE_PIXEL}; if that is right, give a small --cell")
    return plan


def _with_pale_walls(source: Source, picture: Image.Image, pixels: Segmentation, plan: Plan) -> Plan | None:
    """Reads the picture again with a lighter threshold, if its dark parts are only marks, axes or grid lines."""
    threshold = 0 if _is_a_maze(plan.solid) else pale_threshold(picture)
    pale = segment(picture, (), threshold) if threshold else None
    if not (pale and pale.wall.any() and _is_a_maze((other := _plan(source, pale)).solid, _MIN_PALE_WALL_SHARE)):
        return None
    wall, dark = pale.colors[0], pixels.colors[0]
    source.warn(None, f"the dark parts make no maze, so {wall} was read as wall; if not, give --wall '{dark}'")
    return other


def _with_light_walls(source: Source, pixels: Segmentation, plan: Plan) -> Plan | None:
    """Reads the picture again with wall and floor swapped, and returns that plan if it is the more plausible."""
    is_mostly_dark, is_doubtful = pixels.wall.mean() > _MOSTLY_DARK, _may_be_inverted(plan.solid)
    if not (is_mostly_dark or is_doubtful):
        return None
    dark, light = pixels.colors
    other = _plan(source, pixels.inverted())
    has_thin_walls = is_mostly_dark and other.solid[::2, ::2].all() and not other.solid[1::2, 1::2].any()
    # A light outer wall with no gap looks like a margin, but only the right reading has its floor in one piece.
    if not _may_be_inverted(other.solid) and (
        has_thin_walls
        or (is_doubtful and openings(other.solid))
        or (is_doubtful and len(component_sizes(~other.solid)) == 1 < len(component_sizes(~plan.solid)))
    ):
        source.warn(None, f"the outer wall is light, so light was read as wall; if not, give --wall '{dark}'")
        return other
    if border_of(plan.solid).mean() < _OPEN_BORDER_SHARE:
        source.warn(None, f"the border is mostly light, but dark was read as wall; if not, give --wall '{light}'")
    return None


def _is_a_maze(solid: Bools, least: float = 0) -> bool:
    """A maze has an outer wall and more than the `least` share of inner ones, and not all of its rooms are sealed."""
    if min(solid.shape) < 5 or border_of(solid).mean() < WALLED_BORDER_SHARE:
        return False
    return bool(solid[1:-1, 1:-1].mean() > least and not (solid[::2].all() and solid[:, ::2].all()))


def _has_several_drawings(solid: Bools) -> bool:
    """Tells whether a strip of floor runs right across, along a closed wall that is not the outermost."""
    counts = solid.sum(axis=0)
    is_blank, is_wall = counts == 0, counts == len(solid)
    is_inner = np.logical_or.accumulate(~is_wall & ~is_blank)
    last = np.flatnonzero(counts).max(initial=0)
    return len(solid) > 4 and bool((is_inner[:-1] & is_wall[:-1] & is_blank[1:])[:last].any())


def _may_be_inverted(solid: Bools) -> bool:
    """Read with the wrong colour, a maze has many gaps in its border, or a corridor all round that two cells cut."""
    if border_of(solid).mean() < WALLED_BORDER_SHARE or len(openings(solid)) > 2:
        return True
    ring = border_of(solid[1:-1, 1:-1]) if min(solid.shape) > 8 else np.zeros(1, bool)
    return bool(border_of(solid).all() and ring.sum() == 2 and solid[2:-2, 2:-2].mean() > 0.4)


def _plan(source: Source, pixels: Segmentation) -> Plan:
    box = _maze_box(pixels.wall)
    wall, hues = pixels.wall[box], pixels.hues[box]
    rows, columns, guess = _lattice(wall, pixels.is_crisp)
    require_size(source, int(sum(~columns.is_thin)), int(sum(~rows.is_thin)))

    def shares(flags: Bools, rows: Bands, columns: Bands) -> Floats:
        return rows.sums(columns.sums(flags).T).T / np.outer(rows.high - rows.low, columns.high - columns.low)

    # A mark that is drawn over a wall does not open it.
    dark, marked = (shares(flags, rows.interiors, columns.interiors) for flags in (wall, hues > 0))
    is_room = ~rows.is_thin[:, None] & ~columns.is_thin
    solid = (dark >= (1 - marked) / 2) & (dark > _MIN_WALL_SHARE) & ~(is_room & (marked > _MAX_MARKED_SHARE))
    if _has_grid_lines(solid, rows, columns):
        solid, rows, columns = (
            solid[~rows.is_thin][:, ~columns.is_thin],
            rows.only(~rows.is_thin),
            columns.only(~columns.is_thin),
        )
    # Where the wide cells are all wall, the thin bands are the passages.
    if _has_thin_passages(solid, rows, columns):
        rows, columns = (each._replace(shares=np.ones(len(each.low))) for each in (rows, columns))
    # Thin walls meet at a post, though they may stop short of it.
    solid |= rows.is_thin[:, None] & columns.is_thin & beside(solid)
    kept = _without_margin(solid, is_padded=_is_off_the_lattice(rows, columns, wall))
    solid, rows, columns = solid[kept], rows.only(kept[0]), columns.only(kept[1])
    require_size(source, *solid.shape[::-1])
    # Inside the border, a mark lies in a room and not on a thin band.
    floor = ~solid
    floor[1:-1, 1:-1] &= ~(rows.is_thin[1:-1, None] | columns.is_thin[1:-1])
    green, red, blue = (
        _marks(shares(hues == hue, rows, columns) * floor) if hue in hues else [] for hue in (GREEN, RED, BLUE)
    )
    marks = [*green, *blue, *red]
    start = marks[0] if green or blue or len(marks) > 1 else None
    finishes = [cell for cell in marks[-1:] if cell != start]
    return with_ends(
        Plan(solid, None, start, finishes, [guess], pixels.colors[:1], (~solid).view(np.int8), pixels.colors)
    )


def _has_thin_passages(solid: Bools, rows: Bands, columns: Bands) -> bool:
    crossings = solid[rows.is_thin][:, columns.is_thin]
    return bool(crossings.size and crossings.mean() < 0.1 and solid[~rows.is_thin][:, ~columns.is_thin].mean() > 0.9)


def _has_grid_lines(solid: Bools, rows: Bands, columns: Bands) -> bool:
    """Thin bands are walls if the wide cells between them are rooms. If those hold the maze, they are only lines."""
    if solid.all():
        return False
    down, across = bounds_of(~solid)
    inside, thin_rows, thin_columns = solid[down, across], rows.is_thin[down], columns.is_thin[across]
    rooms, lines = inside[~thin_rows][:, ~thin_columns], inside[thin_rows[:, None] != thin_columns]
    if not rooms.size or not lines.size or rooms.all():
        return False
    is_walled = border_of(solid[~rows.is_thin][:, ~columns.is_thin]).mean() > 0.5
    return bool(rooms.mean() > 0.25 or (is_walled and not 0.1 < lines.mean() < 0.9))


def _lattice(wall: Bools, is_crisp: bool) -> tuple[Bands, Bands, str]:
    if found := find_lattice(wall, is_crisp):
        rows, columns = found
        width = np.median((columns.high - columns.low)[~columns.is_thin])
        return rows, columns, f"a cell is {width:.0f} pixels wide"
    scale = scale_of(edges_of(wall))
    rows, columns = (Bands.regular(side, scale) for side in wall.shape)
    return rows, columns, f"a cell is {scale} pixels wide" if scale > 1 else _ONE_PIXEL


def _within(outer: Box, inner: Box) -> Box:
    rows, columns = (slice(a.start + b.start, a.start + b.stop) for a, b in zip(outer, inner, strict=True))
    return rows, columns


def _walled_box(wall: Bools) -> Box | None:
    """Returns the box of the outer wall, if there is one. The floor outside it is a margin."""
    if not wall.any():
        return None
    for fraction, least in _OUTER_WALL_TRIES:
        inside = wall[box := bounds_of(wall, fraction)]
        if (
            border_of(inside).mean() > least
            and not inside.all()
            and wall.sum() - inside.sum() <= _MAX_MARGIN_DARK_SHARE * (wall.size - inside.size)
        ):
            return box
    return None


def _maze_box(wall: Bools) -> Box:
    """Crops the margin and any frames. A frame is a closed ring with only floor between it and another outer wall."""
    box = _walled_box(wall) or (slice(0, wall.shape[0]), slice(0, wall.shape[1]))
    for _ in range(_MAX_FRAMES):
        if wall[box].all() or not wall[box].any():
            break
        hollow = _within(box, bounds_of(~wall[box], 0.05))
        inner = _walled_box(wall[hollow]) if border_of(wall[hollow]).mean() < 0.02 else None
        if not inner:
            break
        is_closed, maze = border_of(wall[box]).mean() >= 0.98, wall[hollow][inner]
        # Something small or nearly solid inside the ring is a pillar in a hall.
        is_pillar = 4 * maze.size < wall[hollow].size or (~maze).mean() < 0.2
        if not is_closed or is_pillar or max(wall[box].shape) <= _MAX_YARD_CELLS * scale_of(edges_of(wall[box])):
            break
        box = _within(hollow, inner)
    return box


def _is_off_the_lattice(rows: Bands, columns: Bands, wall: Bools) -> bool:
    return any(
        bands.is_thin.any() or abs(np.median(bands.high - bands.low) * len(bands.low) - side) > 1
        for bands, side in zip((rows, columns), wall.shape, strict=True)
    )


def _without_margin(solid: Bools, is_padded: bool) -> Box:
    """Crops a dark margin. It differs from a thick wall by closing the two entrances, or by not being whole cells."""
    box = _walled_box(solid) or (slice(0, solid.shape[0]), slice(0, solid.shape[1]))
    if (cells := solid[box]).all():
        return box
    floor = bounds_of(~cells)
    sides = cells[floor][0], cells[floor][-1], cells[floor][:, 0], cells[floor][:, -1]
    lacks_gap = [
        not (len(side) >= 5 and np.count_nonzero(~side) <= 2 and side.mean() >= WALLED_BORDER_SHARE) for side in sides
    ]

    def grown(top: int, bottom: int, left: int, right: int) -> Box:
        rows, columns = (
            slice(max(span.start - before, 0), min(span.stop + after, size))
            for span, before, after, size in zip(floor, (top, left), (bottom, right), cells.shape, strict=True)
        )
        return rows, columns

    opened = grown(*lacks_gap)
    if len(openings(cells[opened])) == 2:
        is_all_round = all(span.start > 0 and span.stop < size for span, size in zip(opened, cells.shape, strict=True))
        return _within(box, opened) if (len(openings(cells)) < 2 and is_all_round) or is_padded else box
    return _within(box, grown(1, 1, 1, 1)) if is_padded else box


def _marks(shares: Floats) -> list[Cell]:
    """Returns the cells of one or two small marks, in reading order, and nothing for a drawn solution."""
    shares = np.where(shares >= max(_MIN_MARK_SHARE, shares.max() / 8), shares, 0)
    found: list[tuple[int, int]] = []
    while shares.any() and len(found) <= 2:
        col, row = first_max(shares)
        reach = _MAX_MARK_CELLS // 2
        shares[max(row - reach, 0) : row + reach + 1, max(col - reach, 0) : col + reach + 1] = 0
        found.append((row, col))
    return [(col, row) for row, col in sorted(found)] if len(found) <= 2 else []
