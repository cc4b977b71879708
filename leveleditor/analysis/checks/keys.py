"""Whether each lock's key is in the level."""

from collections.abc import Iterator

from leveleditor.analysis.naming import key_words, named
from leveleditor.analysis.problems import Fix, Problem, replacing
from leveleditor.geometry.start import start_of
from leveleditor.model import presets
from leveleditor.model.level import Level
from leveleditor.model.shapes import LOCKED_ROLES, LevelObject


def missing_keys(level: Level) -> Iterator[Problem]:
    locks = [item for item in level.objects if item.role in LOCKED_ROLES]
    given = {item.key_names[0] for item in level.objects if item.role == "key"}
    spare = sorted(given.difference(*(lock.key_names for lock in locks)))
    lacking = [(lock, names) for lock in locks if (names := [name for name in lock.key_names if name not in given])]
    feet = start_of(level.objects, level.pawn).position if lacking else None
    for lock, names in lacking:
        assert feet is not None
        if len(spare) == len(names) == 1:
            fix = _rekeyed(lock, names[0], spare[0])
        else:
            fix = replacing(f"Add {key_words(names)} at the start", *(presets.key(feet, name) for name in names))
        message = f"{named(lock, 'The')} needs {key_words(names)}, which the level does not have."
        yield Problem("missing-key", message, (lock.id,), fix=fix)


def _rekeyed(lock: LevelObject, old: str, new: str) -> Fix:
    names = [new if name == old else name for name in lock.key_names]
    return replacing(f'Give it the spare key "{new}"', presets.with_keys(lock, names))
