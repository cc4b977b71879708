"""Finds which of several levels a run belongs to."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from leveleditor.formats.runs.files import RUN_ENDING, OpenedRun


class Candidate(NamedTuple):
    file: Path
    name: str
    fingerprint: str


def levels_of(opened: OpenedRun, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Returns the best matches. It goes by the level's content, then by its name, then by the names of the files.

    A level whose name and file both agree comes first, since a copy that was edited had the content of its original.
    """
    origin, path = opened.run.origin, opened.path

    def evidence(level: Candidate) -> tuple[bool, bool, bool, bool, bool, int]:
        stem = level.file.stem
        is_named = bool(origin.level) and origin.level == (level.name or stem)
        is_filed = bool(re.match(rf"{re.escape(stem)}(\.|-\d{{8}}-)", path.name)) or stem in path.parent.parts
        # A run that names another level does not belong to this one, wherever it lies.
        is_filed &= not (origin.level and level.name) or is_named or origin.fingerprint == level.fingerprint
        # The name that `solve` gives a run counts even then, as the weakest evidence: the level may have been renamed.
        is_its_proof = path.name == stem + RUN_ENDING
        is_same = origin.fingerprint == level.fingerprint
        shared_folders = len(set(level.file.parent.parts) & set(path.parent.parts))
        return is_named and is_filed, is_same, is_named, is_filed, is_its_proof, shared_folders

    found = [(evidence(level), level) for level in candidates]
    best = max((each for each, _ in found if any(each[:-1])), default=None)
    return [level for each, level in found if each == best]
