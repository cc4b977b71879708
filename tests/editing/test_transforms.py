import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import Box, Level, Marker, Sphere, Torus
from leveleditor.editing.document import Document
from leveleditor.editing.operations import arrange, transform
from leveleditor.formats.writing import encoded
from leveleditor.geometry.arrays import AXES, vector
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.settings import Pawn
from tests.geometry import oracle
from tests.levels import floor, wall


def scatter(seed):
    """Awkward numbers, grid points that make ties, objects in one line, and lone objects."""
    rng = np.random.default_rng(seed)
    objects = [oracle.random_object(rng, kind, 900) for kind in rng.choice(oracle.KINDS, rng.integers(1, 6))]
    if seed % 3:
        keep = [1, 1, seed % 2]
        objects = [replace(item, position=rng.integers(-4, 5, 3) / 2 * keep) for item in objects]
    extras = {
        "role": "coin",
        "motion": {"path": [rng.normal(size=3)]},
        "collider": {"size": (1, 1, 1), "offset": (0.1, 0.2, 0.3)},
    }
    objects[0] = replace(objects[0], rotation=(rng.choice([-90, 90, 12.3]), 33.333333, 0), **extras)
    if seed % 4 == 0:  # upright, and an odd number of microns long
        objects.append(wall("odd", x=9, length=rng.integers(1, 9) + 1e-6, yaw=90 * (seed % 8 == 0)))
    return list(Level(objects=objects).objects)


def as_bytes(objects):
    return encoded(Level(objects=objects))


@pytest.mark.parametrize("grid", [0.05, 1.0, 2.0])
def test_four_quarter_turns_give_back_the_same_bytes(grid):
    for seed in range(120):
        turned = objects = scatter(seed)
        for _ in range(4):
            turned = transform.quarter_turned(turned, 1, grid)
        assert as_bytes(turned) == as_bytes(objects), seed
        assert as_bytes(transform.quarter_turned(transform.quarter_turned(objects, -1, grid), 1, grid)) == as_bytes(
            objects
        )


@pytest.mark.parametrize("axis", range(3))
def test_two_mirrors_give_back_the_same_bytes(axis):
    for seed in range(120):
        objects = scatter(seed)
        assert as_bytes(transform.mirrored(transform.mirrored(objects, axis), axis)) == as_bytes(objects), seed


@pytest.mark.parametrize("axis", range(3))
def test_a_mirror_image_has_mirrored_corners(axis):
    item = Box(
        position=(1, 2, 3), rotation=(20, 30, 40), size=(1, 1, 1), collider={"size": (1, 2, 3), "offset": (1, 2, 3)}
    )
    before, after = (
        volumes_of(each, Pawn()).corners()[0] - item.position for each in ([item], transform.mirrored([item], axis))
    )
    assert np.sort(after, axis=0) == pytest.approx(np.sort(before * (1 - 2 * AXES[axis]), axis=0))


def test_a_mirrored_start_faces_the_mirrored_way():
    assert transform.mirrored([Marker(rotation=(0, 30, 0))], 2)[0].rotation == (0, 150, 0)


def test_a_quarter_turn_keeps_a_room_on_the_grid():
    room = [wall("a", 1.5, 0, 3), wall("b", 1.5, 4, 3), wall("c", 0, 2, 4, 90), wall("d", 3, 2, 4, 90)]
    corners = volumes_of(transform.quarter_turned(room, 1, 1.0), Pawn()).corners()[..., ::2]
    assert corners == pytest.approx(corners.round())


def test_stretching_keeps_the_ends_of_a_slanted_wall_on_the_stretched_points():
    slanted = wall(length=2 * 2**0.5, x=1, z=-1, yaw=45)
    (result,) = transform.stretched([slanted], vector([0, 0, 0]), AXES[0], 3)
    low, high = volumes_of([result], Pawn()).bounds()
    assert [*low[0], *high[0]] == pytest.approx([0, 0, -2, 6, 2.5, 0], abs=1e-5)


def cubes(*places, **more):
    return [Box(id=f"c{number}", position=place, size=(1, 1, 1), **more) for number, place in enumerate(places)]


def test_align_and_distribute_go_by_sides_and_move_a_group_as_one():
    pair = [replace(item, id="g" + item.id, group="g") for item in cubes((3, 0, 0), (4, 0, 0))]
    objects = [*cubes((0, 0, 0), (12, 0, 0)), *pair]
    document = Document(Level(objects=objects))
    assert sorted(item.position[0] for item in arrange.aligned(document, objects, 0, 1)) == [11, 12, 12, 12]
    assert sorted(item.position[0] for item in arrange.distributed(document, objects, 0)) == [0, 5.5, 6.5, 12]


def test_arrays_go_in_a_line_and_up_a_spiral():
    document = Document(Level(objects=cubes((2, 0, 0))))
    objects = list(document.objects.values())
    assert [o.position for o in arrange.line_array(document, objects, 3, vector([0, 0, 2])).put] == [
        (2, 0, 2),
        (2, 0, 4),
    ]
    ring = arrange.circle_array(document, objects, 4, vector([0, 0, 0]), 360, 0.5, turn=True).put
    assert [(o.position, o.rotation[1]) for o in ring] == [((0, 0.5, -2), 90), ((-2, 1, 0), 180), ((0, 1.5, 2), -90)]


def heights_after_drop(ground, falling):
    document = Document(Level(objects=[*ground, *falling]))
    return {item.id: item.position[1] for item in arrange.dropped(document, falling, ())}


def test_dropped_objects_stack_lowest_first():
    assert heights_after_drop([floor()], cubes((0, 9, 0), (0.4, 3, 0), (0, 6, 0.3))) == {
        "c1": 0.5,
        "c2": 1.5,
        "c0": 2.5,
    }


def test_a_drop_goes_through_a_torus_and_past_pickups_and_stays_put_over_nothing():
    ground = [
        floor(),
        Torus(position=(0, 2, 0), rotation=(90, 0, 0), radius=1, tube=0.2),
        Sphere(role="coin", radius=1),
    ]
    falling = [Sphere(id="small", position=(0, 5, 0), radius=0.5), Sphere(id="outside", position=(40, 5, 0), radius=1)]
    assert heights_after_drop(ground, falling) == {"small": 0.5, "outside": 5}
    resting = heights_after_drop(ground, [Sphere(id="large", position=(0, 5, 0), radius=1)])["large"]
    assert resting == pytest.approx(2 + (1.2**2 - 1) ** 0.5, abs=0.01)


def test_a_drop_lands_on_a_collider_and_a_marker_lands_on_its_feet():
    post = Sphere(radius=0.1, collider={"size": (2, 2, 2)})
    assert heights_after_drop([post], [Marker(id="start", position=(0.5, 7, 0))]) == {"start": 1}


def test_a_wall_lands_on_a_seam_or_a_rim_but_not_on_the_walls_that_end_at_it():
    upper = [floor(3, (4, 4), z=z, id=f"piece{z}") for z in (-2, 2)]
    assert heights_after_drop([floor(), *upper], [wall(base=5), wall("rim", z=4, base=5)]) == {
        "wall": 4.25,
        "rim": 4.25,
    }
    assert heights_after_drop([floor(), wall("abutting", z=2, yaw=90)], [wall(base=5)]) == {"wall": 1.25}


def test_what_has_sunk_into_its_floor_does_not_fall_through():
    falling = [*cubes((0, 3.49, 0)), Sphere(id="ball", position=(3, 3.4, 0), radius=0.5)]
    assert heights_after_drop([floor(), floor(3, id="upper")], falling) == {"c0": 3.49, "ball": 3.4}


def test_a_furnished_room_is_mirrored_and_turned_in_place():
    room = [floor(0, (20, 14)), *cubes((-3, 0.5, 2))]
    assert [item.position for item in transform.mirrored(room, 0)] == [(0, 0, 0), (3, 0.5, 2)]
    assert [item.position for item in transform.quarter_turned(room, 1, 1.0)] == [(0, 0, 0), (2, 0.5, 3)]


def test_a_path_stretches_with_a_scene_but_not_with_its_own_object():
    stone = Sphere(role="hazard", radius=1, motion={"path": [(3, 0, 2)]})
    for objects, path in (([stone], (3, 0, 2)), ([stone, floor()], (6, 0, 2))):
        assert transform.stretched(objects, vector([0, 0, 0]), AXES[0], 2)[0].motion.path == (path,)
