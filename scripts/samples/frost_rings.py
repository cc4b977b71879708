"""A round labyrinth of ice. Wisps drift along its rings and through its walls, each ring's the other way."""

from leveleditor import Box
from leveleditor.model import presets
from samples.parts import (
    Thing,
    arc,
    ball,
    circle,
    crate,
    drum,
    flame,
    gateway,
    level,
    panel,
    polar,
    surface,
    travelling,
)

STEP, WALL = 15, 0.5
# Each round wall from the outside in: its radius, its height, and its openings by angle, with their keys.
RINGS = (
    (16, 2.2, {}),
    (12.8, 2.2, {75: None, 135: None, 210: None, 315: None}),
    (9.6, 2.4, {270: "purple"}),
    (6.4, 2.6, {67.5: None, 157.5: None, 202.5: None, 337.5: None}),
    (3.4, 3, {0: "green"}),
)
# Walls across the passage that lies inside each ring, by angle.
BARS = ((120, 330), (30, 195, 285), (45, 180, 300), (135, 290))
COLORS = (
    ("#c4ecff", "#4f9bf0"),
    ("#b5fbff", "#2fb4e6"),
    ("#c9dcff", "#5f7ff5"),
    ("#e3d0ff", "#8f6ff5"),
    ("#c8fff0", "#2fd6c0"),
)


def middle(passage):
    return (RINGS[passage][0] + RINGS[passage + 1][0]) / 2


def ice(number):
    top, foot = COLORS[number]
    return {"gradient": foot, **surface("brick", top, 4.4)}


def ring(number):
    radius, height, openings = RINGS[number]
    step = STEP if radius > 8 else 1.5 * STEP if radius > 5 else 3 * STEP
    pieces = []
    for piece in range(round(360 / step)):
        angle = piece * step
        if angle not in openings:
            ys = (0, height + 0.15 * (piece % 2))
            pieces.append(arc("Ice", radius, (angle - step / 2, angle + step / 2), ys, WALL, **ice(number)))
        elif key := openings[angle]:
            yield gateway(polar(radius, angle), angle, (2, 2.9), key, color="#f4fbff")
    yield Thing("Ring", pieces)


def passage(number):
    outer, inner = RINGS[number][0], RINGS[number + 1][0]
    for angle in BARS[number]:
        yield crate("Ice", polar(middle(number), angle), (WALL, 2.1, outer - inner), angle, **ice(number))
    if number < 3:
        track = circle(middle(number) + 0.5, 1, corners=36)[:: 1 if number % 2 else -1]
        for n in range(4 - number):
            wisp = ball("Wisp", (0, 0, 0), 0.45, role="hazard", fragile=True, **surface("water", "#ff5fc8", 1))
            yield travelling(wisp, track, 24, n / (4 - number) + 0.12)


def fir(feet, height):
    x, y, z = feet
    boughs = [
        drum(
            "Boughs",
            (x, y + height * (0.12 + 0.2 * n), z),
            round(height * (0.3 - 0.07 * n), 2),
            height * 0.2,
            7,
            role="decor",
            color="#9fe0cf",
            gradient="#14705f",
        )
        for n in range(4)
    ]
    return Thing("Fir", [drum("Trunk", feet, 0.2, height * 0.12, 5, role="decor", color="#5a4636"), *boughs])


def build():
    trail = (
        (0, (25, 50, 100, 150, 200, 270, 315)),
        (1, (45, 105, 180, 235, 255, 300, 345)),
        (2, (90, 135, 225, 250, 315, 355)),
        (3, (100, 180, 270, 315)),
    )
    return level(
        "Frost Rings",
        "A round labyrinth of ice under the northern lights, haunted by wisps.",
        presets.start(polar(middle(0) - 0.5, 345), -100),
        presets.finish((0, 0, 0)),
        presets.checkpoint(polar(middle(2) - 0.7, 270), 0),
        presets.key(polar(middle(1) - 0.5, 15), "purple"),
        presets.key(polar(middle(2) - 0.5, 25), "green"),
        drum("Snow", (0, 0, 0), 19.5, -0.8, 24, **surface("grass", "#e2f1ff", 5)),
        (ring(number) for number in range(len(RINGS))),
        (passage(number) for number in range(len(BARS))),
        (presets.coin(polar(middle(number) - 0.5, angle)) for number, angles in trail for angle in angles),
        (fir(polar(18, angle), 4 + angle * 7 % 3) for angle in (70, 95, 112, 140, 161, 190, 214, 235, 262, 290)),
        Box(
            name="Crystal",
            role="decor",
            position=(0, 5, 0),
            rotation=(35, 0, 45),
            size=(1.8, 1.8, 1.8),
            color="#b8fff0",
            gradient="#35c8e0",
        ),
        flame((0, 2.2, 0), "#7dffd8", 0.8, 2),
        (
            panel("Aurora", polar(19, angle, 9), (13.8, 7), angle, role="decor", effect="wave", color=color)
            for angle, color in ((160, "#3dffa8"), (200, "#3de0ff"), (240, "#b06bff"))
        ),
        environment={"sky": "#071433", "horizon": "#2f7f96", "sun": "#a8c8ff", "sun_height": 35, "ambient": "#8fa4c8"},
    )
