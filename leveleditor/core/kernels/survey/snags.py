"""Notes what the pawn only just fails to get past. Whether it matters is judged later, on the whole survey."""

from leveleditor.core.kernels.play.footing import LEVEL
from leveleditor.core.kernels.play.vectors import Vector, at_height, get, length, put, scale
from leveleditor.core.kernels.survey.looking import base_of, is_upright, nearest_on
from leveleditor.core.kernels.survey.steering import across
from leveleditor.core.records import NONE, Record, World
from leveleditor.core.survey_records import (
    HIGH_LEDGE,
    HIGH_STEP,
    LOW_CEILING,
    NARROW_GAP,
    NEARLY_CLIMBS,
    NEARLY_FITS,
    Tables,
)


def _note(
    tables: Tables, kind: int, row: int, box: int, other: int, point: Vector, heading: Vector, size: float
) -> None:
    if tables.head.snags < len(tables.snags):
        snag = tables.snags[tables.head.snags]
        snag.kind, snag.place, snag.box, snag.other, snag.size = kind, row, box, other, size
        put(snag.point, point)
        put(snag.heading, heading)
        tables.head.snags += 1


def note_gap(
    world: World, tables: Tables, row: int, box: int, other: int, middle: Vector, through: Vector, width: float
) -> None:
    if width >= NEARLY_FITS * 2 * world.pawn.radius:
        _note(tables, NARROW_GAP, row, box, other, middle, through, width)


def note_heights(world: World, tables: Tables, row: int, seen: Record) -> None:
    pawn, place, box, jump = world.pawn, tables.places[row], world.boxes[seen.box], tables.head.jump_height
    feet = get(place.feet)
    rise, headroom = box.crown - place.ground_height, base_of(box) - feet[1]
    if NEARLY_FITS * pawn.height <= headroom < pawn.height - LEVEL:
        kind, size = LOW_CEILING, headroom
    elif pawn.step_height + LEVEL < rise <= NEARLY_CLIMBS * pawn.step_height:
        kind, size = HIGH_STEP, rise
    elif max(jump, pawn.step_height) + LEVEL < rise <= NEARLY_CLIMBS * jump:
        kind, size = HIGH_LEDGE, rise
    else:
        return
    point = at_height(nearest_on(box, feet), feet[1])
    distance = length(across(feet, point))
    if box.actor == NONE and is_upright(box) and 0 < distance < pawn.radius + tables.head.cell / 2:
        _note(tables, kind, row, seen.box, NONE, point, scale(across(feet, point), 1 / distance), size)
