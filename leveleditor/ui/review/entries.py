"""Runs as the panel holds them, and how files and folders become them. Nothing here touches a widget."""

import os
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from leveleditor.formats.disk import files_in, is_file, is_folder
from leveleditor.formats.runs.bundles import BUNDLE_ENDING, Unreadable, holds_runs, open_runs
from leveleditor.formats.runs.files import RUN_ENDING
from leveleditor.geometry.arrays import Floats
from leveleditor.geometry.outlines import polyline, simplified_mask
from leveleditor.play.runs.dwell import dwell_of
from leveleditor.play.runs.run import PHYSICS_REVISION, Run, Trail

# A drawn trail strays less than this many metres from the recorded one, and so never into a wall.
_TRAIL_TOLERANCE = 0.08
# A folder of testers' folders is searched; a whole disk dropped by mistake is not.
_MAX_FOLDER_DEPTH = 3
OUTCOMES = {"finished": "Finished", "failed": "Failed", "playing": "Left"}


@dataclass(eq=False)
class RunEntry:
    path: Path
    run: Run
    warnings: list[str] = field(default_factory=list)
    # Of two entries that share this, the later replaces the earlier.
    identity: Hashable = None
    color: str = ""
    is_older: bool = False
    is_of_another_level: bool = False

    def __post_init__(self) -> None:
        # A file of inputs alone has whatever trail they make on the level as it is.
        self.run_as_read, self.has_only_inputs = self.run, not len(self.run.trail)
        self.set_run(self.run)

    def set_run(self, run: Run) -> None:
        self.run, self.segments, self.dwell = run, segments_of(run.trail), dwell_of(run.trail)

    @property
    def file(self) -> Path:
        """That of a run in a bundle is the bundle."""
        return self.path.parent if self.path.parent.suffix.lower() == ".json" else self.path

    @property
    def name(self) -> str:
        name = self.path.name
        if self.file != self.path:
            return f"{self.run.origin.level or self.file.name.removesuffix(BUNDLE_ENDING)} #{name}"
        return name[: -len(RUN_ENDING)] if name.lower().endswith(RUN_ENDING) else self.path.stem

    @property
    def outcome(self) -> str:
        return OUTCOMES[self.run.result.outcome] if self.run.result else "Unknown"

    @property
    def may_diverge(self) -> bool:
        """Whether its inputs could now lead elsewhere than its trail."""
        origin = self.run.origin
        is_as_recorded = origin.fingerprint and origin.physics == PHYSICS_REVISION
        return not self.has_only_inputs and (self.is_older or not is_as_recorded)

    @property
    def played_on(self) -> str:
        """Says which level the run was played on, or is "" if that was the level as it is now."""
        if self.is_of_another_level:
            return f'Played on another level, "{self.run.origin.level[:60]}".'
        return "Played on an older level." if self.is_older else ""

    @property
    def marks(self) -> list[str]:
        marks = {
            "other level" if self.is_of_another_level else "older level": self.is_older,
            "no-clip": self.run.no_clip,
            "damaged": self.warnings,
            "other start": self.run.start,
            "ghost": "ghost" in self.run.origin.aids,
        }
        return [mark for mark, applies in marks.items() if applies]


def segments_of(trail: Trail) -> Floats:
    """Returns the trail as simplified line segments, with a gap at each respawn."""
    kept = np.zeros(len(trail), bool)
    kept[1:] |= ~trail.walked
    kept[:-1] |= ~trail.walked
    rows = np.flatnonzero(simplified_mask(trail.feet, _TRAIL_TOLERANCE, kept))
    return polyline(trail.feet[rows])[trail.walked[rows[:-1]]]


def run_files(paths: Iterable[Path]) -> tuple[list[Path], list[str]]:
    """Returns the given files and the runs in the given folders, and a warning for each folder that has none."""
    found: list[Path] = []
    remarks: list[str] = []

    def refused(folder: Path, message: str) -> None:
        remarks.append(message)

    for path in paths:
        before = len(found)
        inside = files_in(path, _MAX_FOLDER_DEPTH, refused)
        found += filter(holds_runs, inside) if is_folder(path) else [path]
        if len(found) == before:
            remarks.append(f"{path}: there are no run files in this folder")
    return list(dict.fromkeys(Path(os.path.realpath(path)) for path in found)), remarks


def read_entries(path: Path) -> list[RunEntry | str]:
    """Returns an entry for each of a file's runs, or the reason why that cannot be read."""
    if os.path.exists(path) and not is_file(path):  # noqa: PTH110 - a pipe would never end
        return [f"{path}: this is not an ordinary file"]
    return [
        each.message if isinstance(each, Unreadable) else RunEntry(each.path, each.run, each.warnings, each.identity)
        for each in open_runs(path)
    ]
