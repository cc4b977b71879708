"""Random heaps of every shape, and random ways through them."""

from leveleditor import Box, Cylinder, Rectangle, Sphere, Sprite, Torus, TorusKnot
from tests.play.scenes import floor, wall

PEN = 5.0


def random_shape(rng, **more):
    def size(count=None):
        return rng.uniform(0.05, 1.6, count) ** 2 + 0.02

    tumbled = rng.uniform(-180, 180, 3)
    common = {"rotation": tumbled if rng.random() < 0.6 else (rng.choice([0, 90]), tumbled[1], 0), **more}
    ring = {"radius": rng.uniform(0.4, 1.6), "tube": rng.uniform(0.03, 0.3)}
    return [
        lambda: Rectangle(size=size(2) * 2, **common),
        lambda: Box(size=size(3), **common),
        lambda: Sphere(radius=size() / 2, **common),
        lambda: Sprite(size=size(2), **common),
        lambda: Cylinder(radius=size() / 2, height=size(), sides=rng.integers(4, 33), **common),
        lambda: Cylinder(radius=size(), height=size(), sides=rng.integers(3, 33), open=True, **common),
        lambda: Torus(**ring, **common),
        lambda: TorusKnot(**ring, **common),
        lambda: Sphere(radius=3, collider={"size": size(3), "offset": rng.uniform(-1, 1, 3)}, **common),
    ][rng.integers(9)]()


def heap(rng, count):
    """Rubble in a pen of sheets, 30 m high."""
    corners = [(-PEN, -PEN), (PEN, -PEN), (PEN, PEN), (-PEN, PEN)]
    pen = [floor(size=(2 * PEN, 2 * PEN)), *(wall(corners[i - 1], corners[i], 30) for i in range(4))]
    places = rng.uniform((-PEN, -0.4, -PEN), (PEN, 1.6, PEN), (count, 3))
    return pen + [random_shape(rng, position=place) for place in places]


def wander(rng, count):
    return [
        {
            "ticks": int(rng.integers(1, 60)),
            "move": rng.uniform(-1.5, 1.5, 2).tolist(),
            "yaw": rng.uniform(-180, 180),
            "jump": rng.random() < 0.3,
            "run": rng.random() < 0.5,
        }
        for _ in range(count)
    ]
