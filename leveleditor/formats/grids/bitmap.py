"""Reads pictures of mazes: it crops the margin, finds the lattice, and reads each cell by its main colour."""

from io import BytesIO

import numpy as np
from PIL import Image

from leveleditor.formats.base import Cell, ReadOptions, Source
from leveleditor.formats.grids.inks import BLUE, GREEN, RED, Inks, inks_of, pale_threshold
from leveleditor.formats.grids.lattice import Bands, edges_of, find_lattice, scale_of
from leveleditor.formats.grids.plan import Plan, border_of, openings, parts_of, require_size, with_ends
from leveleditor.formats.images import decode_picture
from leveleditor.formats.limits import MAX_IMAGE_BYTES, too_large
from leveleditor.geometry.arrays import Bools, Floats
from leveleditor.model import progress
from leveleditor.model.errors import LevelError

_DECODERS = ("PNG", "GIF", "BMP", "JPEG", "WEBP", "TIFF", "PPM")
# A mark covers at least this share of a cell, and spans at most this many cells. Anything longer is a solution.
_MIN_MARK_SHARE, _MAX_MARK_CELLS = 0.04, 3
_MAX_FRAMES = 3
# A blurred picture with more pixels was hardly drawn at one a cell.
_MAX_PIXEL_CELLS = 64 * 64
# A ring that is one of no more cells than this is a wall round a yard.
_MAX_YARD_CELLS = 40
_ONE_PIXEL = "each pixel is a cell"

Box = tuple[slice, slice]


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
        inks = inks_of(picture, options.wall)
    except LevelError as error:
        raise source.error(None, str(error)) from None
    if inks is None or inks.wall.all() or not inks.wall.any():
        cause = (
            "none or all of the picture has the colour of --wall" if options.wall else "the picture is all of one shade"
        )
        raise source.error(None, f"{cause}; a maze needs walls and floor, best dark on light")
    progress.report("Finding the cells")
    plan = _plan(source, inks)
    # What is dark may be only marks, axes or the lines between cells.
    threshold = 0 if options.wall or _is_a_maze(plan.solid) else pale_threshold(picture)
    pale = inks_of(picture, (), threshold) if threshold else None
    if pale and pale.wall.any() and _is_a_maze((other := _plan(source, pale)).solid, least=0.1):
        wall, dark = pale.colors[0], inks.colors[0]
        source.warn(None, f"the dark parts make no maze, so {wall} was read as wall; if not, give --wall '{dark}'")
        return other
    is_mostly_dark = inks.wall.mean() > 0.65
    if not options.wall and (is_mostly_dark or _may_be_inverted(plan.solid)):
        dark, light = inks.colors
        other = _plan(source, inks.inverted())
        has_thin_walls = is_mostly_dark and other.solid[::2, ::2].all() and not other.solid[1::2, 1::2].any()
        # A light outer wall with no gap looks like a margin, but only the right reading has its floor in one piece.
        if not _may_be_inverted(other.solid) and (
            has_thin_walls
            or (_may_be_inverted(plan.solid) and openings(other.solid))
            or (_may_be_inverted(plan.solid) and len(parts_of(~other.solid)) == 1 < len(parts_of(~plan.solid)))
        ):
            source.warn(None, f"the outer wall is light, so light was read as wall; if not, give --wall '{dark}'")
            return other
        if border_of(plan.solid).mean() < 0.25:
            source.warn(None, f"the border is mostly light, but dark was read as wall; if not, give --wall '{light}'")
    if _lies_apart(plan.solid) or _lies_apart(plan.solid.T):
        source.warn(None, "the picture seems to hold several drawings, which were read as one; crop it to one maze")
    is_photograph = _ONE_PIXEL in plan.guesses and not inks.is_crisp and plan.solid.size > _MAX_PIXEL_CELLS
    if is_photograph and options.cell == ReadOptions.cell:
        source.warn(None, f"no regular cells were found, so {_ONE_PIXEL}; if that is right, give a small --cell")
    return plan


def _is_a_maze(solid: Bools, least: float = 0) -> bool:
    """A maze has an outer wall and more than the `least` share of inner ones, and not all of its rooms are sealed."""
    if min(solid.shape) < 5 or border_of(solid).mean() < 0.75:
        return False
    return bool(solid[1:-1, 1:-1].mean() > least and not (solid[::2].all() and solid[:, ::2].all()))


def _lies_apart(solid: Bools) -> bool:
    """Tells whether a strip of floor runs right across, along a closed wall that is not the outermost."""
    counts = solid.sum(axis=0)
    is_blank, is_wall = counts == 0, counts == len(solid)
    is_inner = np.logical_or.accumulate(~is_wall & ~is_blank)
    last = np.flatnonzero(counts).max(initial=0)
    return len(solid) > 4 and bool((is_inner[:-1] & is_wall[:-1] & is_blank[1:])[:last].any())


def _may_be_inverted(solid: Bools) -> bool:
    """Read with the wrong colour, a maze has many gaps in its border, or a corridor all round that two cells cut."""
    if border_of(solid).mean() < 0.75 or len(openings(solid)) > 2:
        return True
    ring = border_of(solid[1:-1, 1:-1]) if min(solid.shape) > 8 else np.zeros(1, bool)
    return bool(border_of(solid).all() and ring.sum() == 2 and solid[2:-2, 2:-2].mean() > 0.4)


def _plan(source: Source, inks: Inks) -> Plan:
    box = _maze_box(inks.wall)
    wall, tints = inks.wall[box], inks.tints[box]
    rows, columns, guess = _lattice(wall, inks.is_crisp)
    require_size(source, int(sum(~columns.is_thin)), int(sum(~rows.is_thin)))

    def shares(flags: Bools, rows: Bands, columns: Bands) -> Floats:
        return rows.sums(columns.sums(flags).T).T / np.outer(rows.high - rows.low, columns.high - columns.low)

    # A mark that is drawn over a wall does not open it.
    dark, tinted = (shares(flags, rows.cores, columns.cores) for flags in (wall, tints > 0))
    is_room = ~rows.is_thin[:, None] & ~columns.is_thin
    solid = (dark >= (1 - tinted) / 2) & (dark > 0.2) & ~(is_room & (tinted > 0.25))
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
    near = np.pad(solid, 1)
    solid |= (
        rows.is_thin[:, None] & columns.is_thin & (near[:-2, 1:-1] | near[2:, 1:-1] | near[1:-1, :-2] | near[1:-1, 2:])
    )
    kept = _without_margin(solid, is_padded=_is_off_the_lattice(rows, columns, wall))
    solid, rows, columns = solid[kept], rows.only(kept[0]), columns.only(kept[1])
    require_size(source, *solid.shape[::-1])
    # Inside the border, a mark lies in a room and not on a thin band.
    floor = ~solid
    floor[1:-1, 1:-1] &= ~(rows.is_thin[1:-1, None] | columns.is_thin[1:-1])
    green, red, blue = (
        _marks(shares(tints == hue, rows, columns) * floor) if hue in tints else [] for hue in (GREEN, RED, BLUE)
    )
    marks = [*green, *blue, *red]
    start = marks[0] if green or blue or len(marks) > 1 else None
    finishes = [cell for cell in marks[-1:] if cell != start]
    return with_ends(Plan(solid, None, start, finishes, [guess], inks.colors[:1], (~solid).view(np.int8), inks.colors))


def _has_thin_passages(solid: Bools, rows: Bands, columns: Bands) -> bool:
    crossings = solid[rows.is_thin][:, columns.is_thin]
    return bool(crossings.size and crossings.mean() < 0.1 and solid[~rows.is_thin][:, ~columns.is_thin].mean() > 0.9)


def _has_grid_lines(solid: Bools, rows: Bands, columns: Bands) -> bool:
    """Thin bands are walls if the wide cells between them are rooms. If those hold the maze, they are only lines."""
    if solid.all():
        return False
    down, across = _bounds(~solid)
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


def _bounds(flags: Bools, fraction: float = 0) -> Box:
    """Spans the rows and columns that have more flags than this fraction of the fullest one has."""
    rows, columns = (np.flatnonzero(sums > fraction * sums.max()) for sums in (flags.sum(axis=1), flags.sum(axis=0)))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _within(outer: Box, inner: Box) -> Box:
    rows, columns = (slice(a.start + b.start, a.start + b.stop) for a, b in zip(outer, inner, strict=True))
    return rows, columns


def _walled_box(wall: Bools) -> Box | None:
    """Floor outside an outer wall is a margin, which may hold a caption, arrows or specks."""
    if not wall.any():
        return None
    for fraction, least in ((0.0, 0.8), (0.5, 0.6), (0.0, 0.5)):
        inside = wall[box := _bounds(wall, fraction)]
        if (
            border_of(inside).mean() > least
            and not inside.all()
            and wall.sum() - inside.sum() <= 0.2 * (wall.size - inside.size)
        ):
            return box
    return None


def _maze_box(wall: Bools) -> Box:
    """A closed ring with nothing but floor between it and another outer wall is a frame."""
    box = _walled_box(wall) or (slice(0, wall.shape[0]), slice(0, wall.shape[1]))
    for _ in range(_MAX_FRAMES):
        if wall[box].all() or not wall[box].any():
            break
        hollow = _within(box, _bounds(~wall[box], 0.05))
        inner = _walled_box(wall[hollow]) if border_of(wall[hollow]).mean() < 0.02 else None
        if (
            not inner
            or border_of(wall[box]).mean() < 0.98
            or 4 * wall[hollow][inner].size < wall[hollow].size
            or (~wall[hollow][inner]).mean() < 0.2
            or max(wall[box].shape) <= _MAX_YARD_CELLS * scale_of(edges_of(wall[box]))
        ):
            break
        box = _within(hollow, inner)
    return box


def _is_off_the_lattice(rows: Bands, columns: Bands, wall: Bools) -> bool:
    return any(
        bands.is_thin.any() or abs(np.median(bands.high - bands.low) * len(bands.low) - side) > 1
        for bands, side in zip((rows, columns), wall.shape, strict=True)
    )


def _without_margin(solid: Bools, is_padded: bool) -> Box:
    """A dark margin shows itself by closing the two gaps of the outer wall, or by not being of whole cells."""
    box = _walled_box(solid) or (slice(0, solid.shape[0]), slice(0, solid.shape[1]))
    if (cells := solid[box]).all():
        return box
    floor = _bounds(~cells)
    sides = cells[floor][0], cells[floor][-1], cells[floor][:, 0], cells[floor][:, -1]
    lacks_gap = [not (len(side) >= 5 and np.count_nonzero(~side) <= 2 and side.mean() >= 0.75) for side in sides]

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
        row, col = divmod(int(np.argmax(shares)), shares.shape[1])
        reach = _MAX_MARK_CELLS // 2
        shares[max(row - reach, 0) : row + reach + 1, max(col - reach, 0) : col + reach + 1] = 0
        found.append((row, col))
    return [(col, row) for row, col in sorted(found)] if len(found) <= 2 else []
