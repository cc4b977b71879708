import numpy as np
import pytest

from leveleditor import Box, Cylinder, Level, LevelError, Marker, Rectangle, Sphere
from leveleditor.model.level import random_id
from leveleditor.model.settings import Pawn


def test_objects_take_any_sequence_of_numbers_and_dicts_for_their_parts():
    ball = Sphere(role="coin", position=np.array([1, 2, 3]), radius=1, motion={"path": [[0, 1, 0]]})
    assert (ball.position, ball.motion.path, ball.motion.speed) == ((1, 2, 3), ((0, 1, 0),), 2)
    assert Level(pawn={"radius": 0.5}).pawn == Pawn(radius=0.5)


def test_objects_cannot_be_changed_even_through_their_properties():
    properties = {"tags": ["a"]}
    box = Box(size=(1, 1, 1), properties=properties)
    properties["tags"].append("b")
    assert box.properties == {"tags": ["a"]}
    with pytest.raises(AttributeError):
        box.color = "#ffffff"


@pytest.mark.parametrize(
    ("role", "key", "names"),
    [
        ("key", None, ("key",)),
        ("door", None, ("key",)),
        ("door", ["a", "b"], ("a", "b")),
        ("finish", None, ()),
        ("finish", "key", ("key",)),
        ("coin", "a", ()),
    ],
)
def test_the_keys_that_an_object_gives_or_needs(role, key, names):
    assert Sphere(radius=1, role=role, key=key).key_names == names


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Rectangle(size=(1, 0)), "size must be more than 0"),
        (lambda: Box(size=(1, 1)), "size must be three numbers"),
        (lambda: Cylinder(radius=1, height=1, sides=3), "sides must be from 4"),
        (lambda: Marker(role="coin"), 'role must be "start" or "checkpoint"'),
        (lambda: Sphere(radius=1, role="hazzard"), 'the nearest known role is "hazard"'),
        (lambda: Sphere(radius=1, role="key", key=["a"]), "key may be a list only on a door or a finish"),
        (lambda: Sphere(radius=1, motion={"path": [], "mode": "restart"}), "cannot jump back"),
        (lambda: Sphere(radius=1, collider={"sise": [1, 1, 1]}), 'the nearest known key is "size"'),
        (lambda: Pawn(radius=1), "height must be at least twice the radius"),
        (lambda: Level(objects=[{"shape": "marker"}]), "objects must be shapes"),
        (lambda: Level(objects=[Marker(id="a"), Marker(id="a")]), 'two have the id "a"'),
    ],
)
def test_what_makes_no_sense_is_refused(build, cause):
    with pytest.raises(LevelError, match=cause):
        build()


def test_objects_without_ids_keep_their_order_and_avoid_the_ids_given():
    level = Level(objects=[*(Sphere(radius=n) for n in range(1, 13)), Marker(id="o0000002")])
    assert [item.radius for item in level.objects if item.shape == "sphere"] == list(range(1, 13))
    assert len({item.id for item in level.objects}) == 13


def test_levels_are_equal_whatever_their_folder_and_the_order_given(tmp_path):
    a, b = Marker(id="a"), Marker(id="b")
    assert Level(objects=[a, b], folder=tmp_path) == Level(objects=[b, a])
    assert Level(objects=[a]) != Level(objects=[a], name="other")


def test_random_ids_do_not_repeat():
    assert len({random_id() for _ in range(1000)}) == 1000
