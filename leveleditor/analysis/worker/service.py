"""The process that analyses the editor's level. It reads `Update`s from stdin, and exits when stdin closes."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import NoReturn

import msgspec
import numpy as np
from msgspec.structs import replace

from leveleditor.analysis.checks.catalogue import all_problems, reported, static_problems
from leveleditor.analysis.checks.figures import figures_of
from leveleditor.analysis.checks.goals import found_only_before
from leveleditor.analysis.checks.stages import stages_of
from leveleditor.analysis.findings import Solution
from leveleditor.analysis.graph.survey import Survey
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.analysis.route.proof import Proof
from leveleditor.analysis.route.repair import repaired
from leveleditor.analysis.worker.edits import EditsSinceProof
from leveleditor.analysis.worker.messages import Answer, Decided, Failed, StaticChecked, Surveyed, Update, line_of
from leveleditor.geometry.arrays import as_vec3
from leveleditor.geometry.outlines import simplified_mask
from leveleditor.model.errors import LevelError, enough_memory
from leveleditor.model.level import Level, Settings
from leveleditor.model.progress import Cancelled, Progress
from leveleditor.model.shapes import LevelObject
from leveleditor.model.values import Vec3

# This priority is low enough to give way to the window, but does not starve on a busy machine.
_NICENESS = 10
_WINDOWS_BELOW_NORMAL = 0x4000
# In metres. The route that is drawn stays this close to the route that was played.
_ROUTE_TOLERANCE = 0.02


class Service:
    def __init__(self) -> None:
        self._objects: dict[str, LevelObject] = {}
        self._settings, self._folder = Settings(), Path()
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._progress = Progress()
        self._lock = threading.Lock()
        # These are of the last level that was proved.
        self._proof: Proof | None = None
        self._survey: Survey | None = None
        self._edits = EditsSinceProof(self._settings)

    def serve(self) -> NoReturn:
        threading.Thread(target=self._listen, daemon=True).start()
        decoder = msgspec.json.Decoder(Update)
        while True:
            update = decoder.decode(self._lines.get())
            self._apply(update)
            with self._lock:
                self._progress, is_last = Progress(), self._lines.empty()
            if update.number is not None and is_last:
                with suppress(Cancelled):
                    self._progress.run(partial(self._answer, update.number))

    def _listen(self) -> None:
        for line in sys.stdin.buffer:
            with self._lock:  # Without the lock, a line could cancel the analysis that it starts.
                self._lines.put(line)
                self._progress.cancel()
        os._exit(0)

    def _apply(self, update: Update) -> None:
        if update.afresh:
            self._objects.clear()
            self._proof = self._survey = None
        if self._proof:
            self._edits.note(
                {key: self._objects.get(key) for key in (*update.remove, *(item.id for item in update.put))}
            )
        for key in update.remove:
            self._objects.pop(key, None)
        self._objects.update((item.id, item) for item in update.put)
        if update.settings is not None:
            self._settings, self._folder = update.settings, Path(os.fsdecode(update.folder))

    def _answer(self, number: int) -> None:
        try:
            with enough_memory():
                level = Level.of(self._settings, tuple(self._objects.values()), self._folder)
                for answer in self._answers(number, level):
                    _send(answer)
        except Exception as error:
            _send(Failed(number, str(error) if isinstance(error, LevelError) else repr(error)))

    def _last_route_in(self, level: Level) -> tuple[Solution | None, Vec3 | None]:
        """Returns the last route, mended if need be, or else the point at which it breaks."""
        if self._proof is None:
            return None, None
        if isinstance(played := self._proof.play(level), Solution):
            return played, None
        if isinstance(mended := repaired(self._proof, level, played), tuple):
            self._proof, solution = mended
            return solution, None
        return None, as_vec3(mended.round(3))

    def _answers(self, number: int, level: Level) -> Iterator[Answer]:
        known, broken_at = self._last_route_in(level)
        if known:
            self._edits = EditsSinceProof(level.settings)
            yield _decided(number, known)
        static = static_problems(level)
        yield StaticChecked(number, reported(level, static))
        finder = RouteFinder(level, earlier=self._survey)
        found = finder.solve()
        doubt = found.obstacle if known else None
        if known and not found:
            finder.accept(found := known)
        if found:
            self._proof, self._edits = Proof(found.inputs, found.positions), EditsSinceProof(level.settings)
            yield _decided(number, found)
        else:
            harmless = self._edits.harmless(self._proof, self._objects, self._folder) if self._proof else frozenset()
            yield replace(_decided(number, found), broken_at=broken_at, harmless=harmless)
        problems, reach = all_problems(finder, static), finder.reach()
        if doubt:
            problems = [found_only_before(reach, doubt), *(each for each in problems if each.code != "undecided")]
        self._survey = finder.survey if found and reach.is_complete else self._survey
        yield Surveyed(number, problems, figures_of(reach), stages_of(reach))


def _decided(number: int, found: Solution) -> Decided:
    route = [
        part[simplified_mask(part, _ROUTE_TOLERANCE, np.zeros(len(part), bool))].tobytes() for part in found.stretches
    ]
    figures = found.steps, found.margins, found.length, found.seconds
    return Decided(number, found.verdict, found.obstacle, found.inputs, route, *figures)


def _send(answer: Answer) -> None:
    sys.stdout.buffer.write(line_of(answer))
    sys.stdout.buffer.flush()


def lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _WINDOWS_BELOW_NORMAL)
    else:
        os.nice(_NICENESS)


def main() -> NoReturn:
    lower_priority()
    Service().serve()
