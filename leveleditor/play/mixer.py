"""Mixes the game's sounds and its music into stereo samples."""

from collections import deque
from collections.abc import Generator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import miniaudio
import numpy as np

from leveleditor.core.records import SOUNDS, Records
from leveleditor.geometry.arrays import Floats
from leveleditor.locations import RESOURCES

RATE = 44100
# The music is this loud beside the sounds.
MUSIC_GAIN = 0.4
_FORMAT = miniaudio.SampleFormat.FLOAT32
_MAX_VOICES = 32
# The decoder gives no more frames than this at a time.
_MAX_FRAMES = 8192


def sound_file(name: str) -> Path:
    return RESOURCES / "sounds" / f"{name}.wav"


@cache
def _samples_of(name: str) -> Records:
    return np.array(miniaudio.decode(sound_file(name).read_bytes(), _FORMAT, 1, RATE).samples, np.float32)


def music_stream(data: bytes) -> Generator[Any, int, None]:
    """Raises `miniaudio.DecodeError` for what is not music."""
    return miniaudio.stream_memory(data, _FORMAT, 2, RATE)


@dataclass
class _Voice:
    # What is still to be played.
    samples: Records
    gains: Floats


class Mixer:
    """`read` is called on the audio device's thread."""

    def __init__(self) -> None:
        self.volume = 1.0
        self.plays_music = False
        self._voices: deque[_Voice] = deque(maxlen=_MAX_VOICES)
        self._music: tuple[bytes, Generator[Any, int, None]] | None = None
        self._lock = Lock()

    def start(self, gains: Floats) -> None:
        """Takes the left and the right volume of each of `SOUNDS`."""
        for sound in np.flatnonzero(gains.any(axis=1)).tolist():
            voice = _Voice(_samples_of(SOUNDS[sound]), gains[sound].copy())
            with self._lock:
                self._voices.append(voice)

    def set_music(self, data: bytes) -> None:
        """Loops the music from its beginning. Empty `data` stops it."""
        with self._lock:
            self._music = (data, music_stream(data)) if data else None

    def read(self, frames: int) -> Records:
        mixed = np.zeros((frames, 2), np.float32)
        with self._lock:
            for voice in self._voices:
                part, voice.samples = voice.samples[:frames], voice.samples[frames:]
                mixed[: len(part)] += part[:, None] * voice.gains
            self._voices = deque((voice for voice in self._voices if len(voice.samples)), _MAX_VOICES)
            if self.plays_music:
                self._add_music(mixed)
        return np.clip(mixed * np.float32(self.volume), -1, 1)

    def _add_music(self, rest: Records) -> None:
        has_restarted = False
        while len(rest) and self._music:
            data, stream = self._music
            try:
                part = np.frombuffer(stream.send(min(len(rest), _MAX_FRAMES)), np.float32).reshape(-1, 2)
            except (StopIteration, miniaudio.MiniaudioError):
                # Music that gives nothing even from its beginning is dropped.
                self._music, has_restarted = None if has_restarted else (data, music_stream(data)), True
                continue
            rest[: len(part)] += MUSIC_GAIN * part
            rest, has_restarted = rest[len(part) :], False
