"""A house of two rooms, and measures of it."""

import pytest

from leveleditor import Level, check
from leveleditor.editing.building.rooms import Room
from leveleditor.geometry.arrays import vector
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.words import kind_of
from tests.editing.plan import Plan

THICKNESSES = pytest.mark.parametrize("thickness", [0, 0.3])


def house(thickness=0, ceiling=True):
    """Two rooms side by side: x from -6 to 0 and from 0 to 6, and z from -3 to 3."""
    plan = Plan(ground=False)
    plan.workspace.set_options(wall_thickness=thickness, floor_thickness=thickness, ceiling=ceiling)
    plan.draw("room", (-6, -3), (0, 3))
    plan.draw("room", (0, -3), (6, 3))
    return plan


def of_kind(plan, kind):
    return [item for item in plan.document.level.objects if kind_of(item) == kind]


def area_of(plan, x, z):
    room = Room.around(plan.workspace.site_around(0), complex(x, z))
    return room and round(sum((side.start.conjugate() * side.end).imag for side in room.sides) / 2, 4)


def is_solid(objects, *points):
    volumes = volumes_of(list(objects), Level().pawn)
    return (volumes.distances(vector(points)) < 1e-6).any(axis=0).tolist()


def flaws(plan):
    return [
        each.message
        for each in check(plan.document.level, route=False)
        if each.code in ("flicker", "duplicate", "stray-hole")
    ]
