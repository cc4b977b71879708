"""Sends a game's sound to the system's audio device. Without one, or with bad music, play goes on."""

import atexit
import ctypes
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import cache
from typing import Any

import miniaudio

from leveleditor.formats.music import music_of
from leveleditor.model.level import Level
from leveleditor.play.mixer import RATE, Mixer
from leveleditor.ui.background import Task

NO_DEVICE = "There is no sound: no audio device was found."
# Longer is safer while a frame holds Python, and shorter is more prompt.
_BUFFER_MILLISECONDS = 30


class Speaker:
    def __init__(self, opened: Callable[[], None]) -> None:
        """`opened` is called once `problems` is known."""
        self.mixer = Mixer()
        self.problems: list[str] = []
        self._announce, self._told = opened, set[str]()
        self._device: miniaudio.PlaybackDevice | None = None
        self._opening: Task[Any] | None = None

    def begin(self, level: Level) -> None:
        self.end()
        self._opening = Task(lambda: (music_of(level), _new_device()), self._opened)

    def end(self) -> None:
        if self._opening:
            self._opening.cancel()
        if self._device:
            atexit.unregister(self._device.close)
            self._device.close()
        self._device = None
        self.mixer.set_music(b"")

    def take_news(self) -> list[str]:
        """Returns each problem once."""
        news = [each for each in self.problems if each not in self._told]
        self._told.update(news)
        return news

    def _opened(self, found: tuple[tuple[bytes, str], miniaudio.PlaybackDevice | None]) -> None:
        (music, problem), self._device = found
        self.mixer.set_music(music)
        if self._device:
            next(samples := self._samples())
            # Its thread must not call into a Python that is shutting down.
            atexit.register(self._device.close)
            try:
                self._device.start(samples)
            except miniaudio.MiniaudioError:
                self.end()
        self.problems = [each for each in (problem, "" if self._device else NO_DEVICE) if each]
        self._announce()

    def _samples(self) -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            frames = yield self.mixer.read(frames).tobytes()


@cache
def backends() -> list[miniaudio.Backend]:
    """miniaudio would otherwise fall back on a silent device, and say nothing."""
    silent = miniaudio.Backend.NULL, miniaudio.Backend.CUSTOM
    return sorted(miniaudio.get_enabled_backends().difference(silent), key=lambda each: each.value)


@cache
def _silence_alsa() -> object:
    """With no sound card, ALSA would print dozens of lines. The cache keeps the handler alive."""
    handler = ctypes.CFUNCTYPE(None)(lambda: None)
    with suppress(OSError):
        ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(handler)
    return handler


def _new_device() -> miniaudio.PlaybackDevice | None:
    _silence_alsa()
    try:
        return miniaudio.PlaybackDevice(
            miniaudio.SampleFormat.FLOAT32, 2, RATE, _BUFFER_MILLISECONDS, backends=backends(), app_name="leveleditor"
        )
    except miniaudio.MiniaudioError:
        return None
