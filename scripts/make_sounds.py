"""Writes resources/sounds. The sounds are short and have 8 bits, because every web page carries them."""

import wave
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).resolve().parents[1] / "resources" / "sounds"
RATE = 11025


def envelope(count, decay):
    """It starts and ends at 0, so that nothing clicks."""
    share = np.linspace(0, 1, count)
    return np.minimum(np.arange(count) / (0.003 * RATE), 1) * np.exp(-decay * share) * (1 - share**4)


def tone(seconds, hertz, to=None, decay=3.0, brightness=0.0):
    """A note that glides to another pitch. `brightness` is the share of overtones."""
    count = round(seconds * RATE)
    phase = 2 * np.pi * np.cumsum(np.geomspace(hertz, to or hertz, count)) / RATE
    wave_ = np.sin(phase) + brightness * (np.sin(2 * phase) / 2 + np.sin(3 * phase) / 3)
    return wave_ * envelope(count, decay)


def thud(seconds, smoothing, decay=5.0):
    """Noise, with its high pitches taken out."""
    count = round(seconds * RATE)
    noise = np.convolve(np.random.default_rng(smoothing).uniform(-1, 1, count), np.hanning(smoothing), "same")
    return noise / np.abs(noise).max() * envelope(count, decay)


def together(*parts, gap=0.0):
    """Each part starts `gap` seconds after the one before."""
    step = round(gap * RATE)
    total = np.zeros(max(place * step + len(part) for place, part in enumerate(parts)))
    for place, part in enumerate(parts):
        total[place * step : place * step + len(part)] += part
    return total


def hum():
    """Copies that start half its length apart add up to a steady tone."""
    seconds = np.arange(round(0.3 * RATE)) / RATE
    return (np.sin(2 * np.pi * 80 * seconds) + 0.5 * np.sin(2 * np.pi * 160 * seconds)) * np.hanning(len(seconds))


# Each sound has its samples and its peak.
SOUNDS = {
    "step": (together(thud(0.07, 13), 0.6 * tone(0.06, 130, 80)), 0.22),
    "jump": (tone(0.12, 220, 420, 2), 0.25),
    "land": (together(thud(0.13, 21), tone(0.12, 110, 55)), 0.55),
    "coin": (together(tone(0.07, 988, decay=1), tone(0.2, 1319), gap=0.06), 0.35),
    "key": (together(*(tone(0.16, hertz, brightness=0.3) for hertz in (659, 831, 1109)), gap=0.07), 0.4),
    "door": (together(0.7 * thud(0.32, 35, 0.7), tone(0.32, 70, 95, 0.8, 0.9)), 0.5),
    "switch": (together(thud(0.025, 5), tone(0.08, 520, 700, brightness=0.4), gap=0.03), 0.45),
    "timer": (tone(0.04, 1200, decay=4), 0.25),
    "lift": (hum(), 0.2),
    "spring": (tone(0.28, 140, 620, 1.5, 0.5), 0.4),
    "teleport": (together(tone(0.22, 1300, 260, 1), tone(0.2, 320, 1100, 1.5), gap=0.08), 0.3),
    "checkpoint": (together(tone(0.14, 523), tone(0.2, 784), gap=0.09), 0.35),
    "harm": (together(tone(0.28, 260, 70, 2, 1), 0.6 * thud(0.12, 7)), 0.6),
    "finish": (together(*(tone(0.26, hertz, brightness=0.3) for hertz in (523, 659, 784, 1047)), gap=0.11), 0.45),
}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, (samples, peak) in SOUNDS.items():
        with wave.open(str(FOLDER / f"{name}.wav"), "wb") as file:
            file.setparams((1, 1, RATE, 0, "NONE", ""))
            file.writeframes((128 + np.round(127 * peak * samples / np.abs(samples).max())).astype(np.uint8).tobytes())
