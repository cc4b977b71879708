"""Draws the built-in textures into resources/textures. They are grey, so that an object's colour tints them."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

FOLDER = Path(__file__).resolve().parents[1] / "resources" / "textures"
SIZE = 256
Y, X = np.mgrid[:SIZE, :SIZE] / SIZE
INK, PAPER, SHADE = 45, 255, 190


def noise(seed, grain_x, grain_y=None):
    """Smooth noise that tiles, with features about this many pixels across, from about -1 to 1."""
    waves = np.fft.fftfreq(SIZE)
    keep = np.exp(-((waves * grain_x) ** 2) - (waves[:, None] * (grain_y or grain_x)) ** 2)
    field = np.fft.ifft2(np.fft.fft2(np.random.default_rng(seed).normal(size=(SIZE, SIZE))) * keep).real
    return (field - field.mean()) / (2.5 * field.std())


def courses(columns, rows, stagger, joint, seed):
    """For blocks in rows: 1 on a block and 0 in a joint, and a shade for each block."""
    row = (Y * rows).astype(int)
    along = (X * columns + row * stagger) % columns
    margin = np.minimum((0.5 - abs(along % 1 - 0.5)) / columns, (0.5 - abs(Y * rows % 1 - 0.5)) / rows)
    shades = np.random.default_rng(seed).uniform(-1, 1, (rows, columns))
    return np.clip((margin * SIZE - joint) / 1.5 + 0.5, 0, 1), shades[row, along.astype(int)]


def brick():
    face, shade = courses(4, 8, 0.5, 1.5, 1)
    return face * (0.88 + 0.08 * shade + 0.05 * noise(2, 5)) + (1 - face) * 0.55


def tiles():
    face, shade = courses(4, 4, 0, 1, 3)
    return face * (0.94 + 0.04 * shade + 0.02 * noise(4, 30)) + (1 - face) * 0.66


def planks():
    face, shade = courses(1, 6, 0.37, 0.8, 5)
    return face * (0.85 + 0.07 * shade + 0.09 * noise(6, 120, 4)) + (1 - face) * 0.42


def stone():
    rng = np.random.default_rng(7)
    seeds = (np.mgrid[:5, :5].reshape(2, -1).T + rng.uniform(0.1, 0.9, (25, 2))) / 5
    gaps = (np.stack([X, Y], axis=-1)[:, :, None] - seeds + 0.5) % 1 - 0.5
    distances = np.hypot(gaps[..., 0], gaps[..., 1])
    nearest, second = np.sort(distances)[..., :2].transpose(2, 0, 1)
    face = np.clip((second - nearest) * 55 - 0.2, 0, 1)
    return face * (rng.uniform(0.8, 0.96, 25)[distances.argmin(axis=-1)] + 0.05 * noise(8, 8)) + (1 - face) * 0.5


def hedge():
    return 0.74 + 0.24 * np.tanh(2 * noise(9, 12)) + 0.08 * noise(10, 50)


def grass():
    return 0.9 + 0.05 * noise(13, 4) + 0.05 * noise(14, 70)


def rock():
    strata = noise(15, 260, 14) + 0.25 * noise(16, 22)
    return 0.85 + 0.09 * np.tanh(4 * strata) + 0.03 * noise(17, 5)


def water():
    crests = np.exp(-((noise(18, 60) / 0.09) ** 2))
    return 0.76 + 0.2 * crests + 0.06 * noise(19, 90)


def metal():
    face, shade = courses(2, 2, 0, 1, 11)
    rivet = np.hypot(abs(X * 2 % 1 - 0.5) - 0.42, abs(Y * 2 % 1 - 0.5) - 0.42)
    return (
        face * (0.9 + 0.03 * shade + 0.04 * noise(12, 90, 2) - 0.3 * np.clip(3 - rivet * 128, 0, 1)) + (1 - face) * 0.5
    )


def checker():
    return 1 - 0.22 * (((X * 2).astype(int) + (Y * 2).astype(int)) % 2)


def disc(pen):
    pen.ellipse((30, 30, 970, 970), fill=INK)
    pen.ellipse((70, 70, 930, 930), fill=PAPER)


def coin(pen):
    pen.ellipse((30, 30, 970, 970), fill=120)
    pen.ellipse((70, 70, 930, 930), fill=PAPER)
    pen.ellipse((170, 170, 830, 830), fill=SHADE)
    turns, reach = np.arange(10) * np.pi / 5, np.tile([290, 120], 5)
    pen.polygon(list(zip(500 + reach * np.sin(turns), 510 - reach * np.cos(turns), strict=True)), fill=PAPER)


def key(pen):
    for grow, fill in ((32, INK), (0, PAPER)):
        pen.ellipse((300 - grow, 50 - grow, 700 + grow, 450 + grow), fill=fill)
        for left, top, right, bottom in ((445, 420, 555, 950), (500, 690, 700, 770), (500, 850, 740, 930)):
            pen.rounded_rectangle((left - grow, top - grow, right + grow, bottom + grow), 25 + grow, fill=fill)
    pen.ellipse((400, 150, 600, 350), fill=INK)
    pen.ellipse((432, 182, 568, 318), fill=0)


def start(pen):
    disc(pen)
    pen.polygon([(380, 260), (380, 740), (770, 500)], fill=INK)


def checkpoint(pen):
    disc(pen)
    pen.line([(280, 520), (440, 680), (730, 340)], fill=INK, width=120, joint="curve")


def finish(pen):
    disc(pen)
    pen.rectangle((270, 250, 320, 790), fill=INK)
    pen.rectangle((300, 250, 760, 600), outline=INK, width=20)
    for column in range(4):
        for row in range(column % 2, 3, 2):
            pen.rectangle((320 + column * 105, 270 + row * 104, 425 + column * 105, 374 + row * 104), fill=INK)


def switch(pen):
    disc(pen)
    pen.polygon([(560, 200), (320, 550), (480, 550), (440, 800), (680, 440), (520, 440)], fill=INK)


def teleporter(pen):
    disc(pen)
    for inset in (240, 390):
        pen.ellipse((inset, inset, 1000 - inset, 1000 - inset), outline=INK, width=70)


def arrival(pen):
    disc(pen)
    pen.polygon([(420, 220), (580, 220), (580, 480), (730, 480), (500, 780), (270, 480), (420, 480)], fill=INK)


def spring(pen):
    disc(pen)
    for top in (270, 490):
        pen.line([(290, top + 210), (500, top), (710, top + 210)], fill=INK, width=100, joint="curve")


def main():
    for surface in (brick, tiles, planks, stone, hedge, grass, rock, water, metal, checker):
        grey = (np.clip(surface(), 0, 1) * 255).round().astype(np.uint8)
        Image.fromarray(grey).save(FOLDER / f"{surface.__name__}.png", optimize=True)
    for icon in (coin, key, start, checkpoint, finish, switch, teleporter, arrival, spring):
        grey = Image.new("L", (1000, 1000))
        icon(ImageDraw.Draw(grey))
        alpha = grey.point(lambda value: 255 * (value > 0)).filter(ImageFilter.SMOOTH)
        image = Image.merge("LA", (grey, alpha)).resize((128, 128), Image.Resampling.LANCZOS)
        image.save(FOLDER / f"{icon.__name__}.png", optimize=True)


if __name__ == "__main__":
    main()
