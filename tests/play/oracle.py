"""Distances to the true shapes, from their definitions and by brute force. It shares no code with the product."""

import numpy as np

from leveleditor import Box, Cylinder, Rectangle, Sphere, Sprite, Torus


def turn(rotation):
    pitch, yaw, roll = np.radians(rotation)

    def about(angle, a, b):
        matrix = np.eye(3)
        matrix[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        return matrix

    return about(yaw, 2, 0) @ about(pitch, 1, 2) @ about(roll, 0, 1)


def _to_box(points, size):
    return np.linalg.norm(np.maximum(np.abs(points) - np.divide(size, 2), 0), axis=-1)


def _to_prism(points, item):
    # Fold each point into the sector of one side, where that side is the nearest.
    half_sector = np.pi / item.sides
    angle = np.arctan2(points[..., 0], points[..., 2]) % (2 * half_sector) - half_sector
    reach = np.hypot(points[..., 0], points[..., 2])
    out = reach * np.cos(angle) - item.radius * np.cos(half_sector)
    beside = np.maximum(np.abs(reach * np.sin(angle)) - item.radius * np.sin(half_sector), 0)
    above = np.maximum(np.abs(points[..., 1]) - item.height / 2, 0)
    return np.sqrt((out if item.open else np.maximum(out, 0)) ** 2 + beside**2 + above**2)


def _to_knot(points, item):
    u = np.linspace(0, 2 * np.pi * item.p, 600)
    wound = item.q / item.p * u
    reach = item.radius * (2 + np.cos(wound)) / 2
    curve = np.stack([reach * np.cos(u), reach * np.sin(u), item.radius * np.sin(wound) / 2], axis=1)
    squares = (points**2).sum(axis=-1)[..., None] - 2 * points @ curve.T + (curve**2).sum(axis=1)
    return np.sqrt(np.maximum(squares.min(axis=-1), 0)) - item.tube


def distances(item, points):
    local = (points - item.position) @ turn(item.rotation)
    if item.collider:
        return _to_box(local - item.collider.offset, item.collider.size)
    match item:
        case Rectangle():
            return _to_box(local, (*item.size, 0))
        case Box():
            return _to_box(local, item.size)
        case Sphere():
            return np.linalg.norm(local, axis=-1) - item.radius
        case Sprite():
            return np.linalg.norm(local, axis=-1) - max(item.size) / 2
        case Cylinder():
            return _to_prism(local, item)
        case Torus():
            return np.hypot(np.hypot(local[..., 0], local[..., 1]) - item.radius, local[..., 2]) - item.tube
    return _to_knot(local, item)


def gaps(item, pawn, feet, samples=25):
    """Between an object and the pawn at each of (n, 3) places, its spine taken as so many points."""
    spine = np.outer(np.linspace(pawn.radius, pawn.height - pawn.radius, samples), (0, 1, 0))
    return distances(item, feet[:, None] + spine).min(axis=1) - pawn.radius


def tolerance(item):
    """Tori and knots are played as chains of capsules, which may stray by 1% of their size. The rest is exact."""
    return 0.01 * item.radius if hasattr(item, "tube") and not item.collider else 1e-4
