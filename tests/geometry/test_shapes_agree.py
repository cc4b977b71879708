"""Meshes, volumes, outlines and rays all describe the same shape as the oracle."""

import numpy as np
import pytest

from leveleditor import Box, Rectangle
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import unit, vector
from leveleditor.geometry.coplanar import FRONT, FaceRanks
from leveleditor.geometry.meshes import mesh_for
from leveleditor.geometry.outlines import outlines
from leveleditor.geometry.projection import Projection
from leveleditor.geometry.rays import Ray, cast
from leveleditor.geometry.shapes import mesh_and_scale
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model.settings import Pawn
from tests.geometry import oracle


@pytest.mark.parametrize("kind", [kind for kind in oracle.KINDS if kind != "sprite"])
def test_a_mesh_lies_on_its_shape_and_faces_outward(kind):
    item = oracle.random_object(np.random.default_rng(1), kind)
    key, scale = mesh_and_scale(item, Pawn())
    mesh = mesh_for(key)
    points = (mesh.vertices["position"] * scale) @ oracle.turn(item).T + item.position
    assert np.abs(oracle.signed_distance(item, points)).max() < 0.005
    a, b, c = mesh.vertices["position"][mesh.triangles].transpose(1, 0, 2)
    assert (np.cross(b - a, c - a) * mesh.vertices["normal"][mesh.triangles[:, 0]]).sum(axis=1).min() > -1e-6


@pytest.mark.parametrize("kind", oracle.KINDS)
def test_a_ray_stops_at_the_first_surface(kind):
    rng = np.random.default_rng(2)
    item = oracle.random_object(rng, kind)
    volumes, hits = volumes_of([item], Pawn()), 0
    for _ in range(60):
        origin = unit(rng.normal(size=3)) * 6
        ray = Ray(origin, unit(item.position + rng.uniform(-0.5, 0.5, 3) * rng.random() - origin))
        distances, normals = cast(ray, volumes)
        reach = min(distances.min(), 12)
        assert oracle.signed_distance(item, origin + np.outer(np.linspace(0, reach, 200), ray.direction)).min() > -0.01
        if reach < 12:
            hits += 1
            assert abs(oracle.signed_distance(item, ray.at(reach)[None])[0]) < 0.01
            assert normals[distances.argmin()] @ ray.direction < 0
    assert hits > 3


@pytest.mark.parametrize("kind", ["rectangle", "box", "sphere"])
@pytest.mark.parametrize("margin", [0, 0.3])
def test_an_outline_keeps_its_margin(kind, margin):
    item = oracle.random_object(np.random.default_rng(4), kind)
    segments, _ = outlines(volumes_of([item], Pawn()), margin)
    assert oracle.signed_distance(item, segments.reshape(-1, 3)) == pytest.approx(margin, abs=1e-6)
    assert margin or len(segments) == {"rectangle": 4, "box": 12, "sphere": 72}[kind]


def test_angles_undo_matrix():
    turns = rotation.matrix([*np.random.default_rng(5).uniform(-180, 180, (50, 3)), (90, 20, 30), (-90, 20, 30)])
    assert rotation.matrix(rotation.angles(turns)) == pytest.approx(turns)


@pytest.mark.parametrize("span", [None, 12.0])
def test_a_pixels_ray_projects_back_to_it(span):
    view = Projection(vector([3, 4, 5]), rotation.matrix((-30, 40, 0)), 800, 600, span=span)
    point = view.ray(120, 450).at(9)
    assert view.project(point) == pytest.approx([120, 450])
    clip = view.clip_matrix() @ [*(point - view.eye), 1]
    assert clip[:2] / clip[3] == pytest.approx([120 / 400 - 1, 1 - 450 / 300])
    assert np.all(view.side_planes(100, 400, 140, 470) @ [*point, 1] > 0)
    assert not np.all(view.side_planes(130, 400, 140, 470) @ [*point, 1] > 0)


def test_smaller_faces_rank_above_larger_ones_and_equal_ones_differ():
    wall, poster = Rectangle(id="wall", size=(8, 3)), Rectangle(id="poster", size=(2, 2), rotation=(0, 180, 0))
    twin = Rectangle(id="twin", size=(2, 2), position=(1, 0, 0))
    beam = Box(id="beam", size=(0.5, 0.5, 9), position=(-0.5, 0, -4.5))
    beside = Rectangle(id="beside", size=(2, 3), position=(5, 0, 0))
    stack = FaceRanks()
    stack.update([], [wall, poster, twin, beam, beside], [])
    assert stack.ranks == {("wall", FRONT): 0, ("poster", FRONT): 1, ("twin", FRONT): 2, ("beam", FRONT): 2}
    stack.update(["poster"], [], [])
    assert stack.ranks == {("wall", FRONT): 0, ("twin", FRONT): 1, ("beam", FRONT): 1}
