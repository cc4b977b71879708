"""Brute-force geometry that shares no code with the product: shapes as clouds of points, and inside tests."""

from itertools import pairwise

import numpy as np

from leveleditor import Box, Cylinder, Rectangle, Sphere, Sprite, Torus, TorusKnot

KINDS = ("rectangle", "box", "sphere", "sprite", "cylinder", "ring", "torus", "knot")


def random_object(rng, kind, spread=1.0):
    def size(count=None):
        return rng.uniform(0.4, 1.6, count)

    common = {"position": rng.uniform(-spread, spread, 3), "rotation": rng.uniform(-180, 180, 3)}
    sides = int(rng.integers(4, 12))
    return {
        "rectangle": lambda: Rectangle(size=size(2), **common),
        "box": lambda: Box(size=size(3), **common),
        "sphere": lambda: Sphere(radius=size() / 2, **common),
        "sprite": lambda: Sprite(size=size(2), **common),
        "cylinder": lambda: Cylinder(radius=size() / 2, height=size(), sides=sides, **common),
        "ring": lambda: Cylinder(radius=size() / 2, height=size(), sides=sides, open=True, **common),
        "torus": lambda: Torus(radius=size() / 2 + 0.2, tube=size() / 8, **common),
        "knot": lambda: TorusKnot(radius=size() / 2, tube=size() / 10, **common),
    }[kind]()


def turn(item):
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians(item.rotation)), np.sin(np.radians(item.rotation))
    yaw = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    return yaw @ np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]]) @ np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])


def _grid(step, *sides):
    axes = [np.linspace(-side / 2, side / 2, int(side / step) + 2) if side else [0.0] for side in sides]
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(sides))


def _corners(item):
    angles = np.arange(item.sides + 1) * 2 * np.pi / item.sides
    return np.stack([np.sin(angles), 0 * angles, np.cos(angles)], axis=1) * item.radius


def _line(item):
    t = np.linspace(0, 2 * np.pi, 500)
    if isinstance(item, Torus):
        return np.stack([np.cos(t), np.sin(t), 0 * t], axis=1) * item.radius
    u = t * item.p
    swell = item.radius * (2 + np.cos(item.q / item.p * u)) / 2
    return np.stack([swell * np.cos(u), swell * np.sin(u), item.radius * np.sin(item.q / item.p * u) / 2], axis=1)


def skeleton(item, step=0.03):
    """World points, and a radius: the shape's surface is that far from them."""
    radius = 0.0
    if isinstance(item, Sphere | Sprite):
        points, radius = np.zeros((1, 3)), item.radius if isinstance(item, Sphere) else max(item.size) / 2
    elif isinstance(item, Torus | TorusKnot):
        points, radius = _line(item), item.tube
    elif isinstance(item, Cylinder):
        corners = _corners(item)
        rim = np.concatenate([np.linspace(a, b, 40) for a, b in pairwise(corners)])
        points = (rim + _grid(step, 0, item.height, 0)[:, None]).reshape(-1, 3)
        if not item.open:
            disc = (rim * np.linspace(0, 1, 25)[:, None, None]).reshape(-1, 3)
            points = np.concatenate([points, *(disc + np.array([0, y * item.height / 2, 0]) for y in (-1, 1))])
    else:
        size = np.array([*item.size, 0][:3])
        flats = [(_grid(step, *(size * (1 - axis))), size * axis / 2) for axis in np.eye(3)]
        points = np.concatenate([flat + side * out for flat, out in flats for side in (-1, 1)])
    return points @ turn(item).T + item.position, radius


def signed_distance(item, points):
    """From world points to the shape: negative inside it."""
    p = (points - item.position) @ turn(item)
    if isinstance(item, Sphere | Sprite):
        return np.linalg.norm(p, axis=1) - skeleton(item)[1]
    if isinstance(item, Torus | TorusKnot):
        line = _line(item)
        squared = (p**2).sum(1)[:, None] - 2 * p @ line.T + (line**2).sum(1)
        return np.sqrt(np.maximum(squared.min(axis=1), 0)) - item.tube
    if isinstance(item, Cylinder):
        corners, flat = _corners(item), p * [1, 0, 1]
        start, side = corners[:-1], np.diff(corners, axis=0)
        share = np.clip(((flat[:, None] - start) * side).sum(2) / (side**2).sum(1), 0, 1)
        to_rim = np.linalg.norm(flat[:, None] - start - share[..., None] * side, axis=2).min(axis=1)
        within = np.all(((flat[:, None] - start) * (start + side / 2)).sum(2) < 0, axis=1) & (not item.open)
        out = np.stack([np.where(within, -to_rim, to_rim), np.abs(p[:, 1]) - item.height / 2], axis=1)
    else:
        out = np.abs(p) - np.array([*item.size, 0][:3]) / 2
    return np.linalg.norm(np.maximum(out, 0), axis=1) + np.minimum(out.max(axis=1), 0)


def gap(first, second):
    """The distance between two shapes, negative if one reaches into the other. Too large by up to a grid step."""
    (a, a_radius), (b, b_radius) = skeleton(first), skeleton(second)
    return min(signed_distance(second, a).min() - a_radius, signed_distance(first, b).min() - b_radius)
