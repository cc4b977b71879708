import numpy as np
import pytest

from leveleditor import load, save, simulate
from leveleditor.formats.images import builtin_textures
from leveleditor.locations import SAMPLE_LEVELS
from leveleditor.model.shapes import MOTION_MODES, ROLES, SHAPES

SAMPLES = sorted(SAMPLE_LEVELS.glob("*.json"))


def walking(level, *corners):
    """Inputs that walk from the start through each (x, z)."""
    inputs = []
    for corner in corners:
        dx, dz = np.subtract(corner, simulate(level, inputs).positions[-1, ::2])
        inputs += [
            {"ticks": round(np.hypot(dx, dz) * 25), "move": [0, 1], "yaw": np.degrees(np.arctan2(-dx, -dz))},
            {"ticks": 10},
        ]
    return inputs


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_is_canonical_and_starts_on_safe_ground(path, tmp_path):
    level = load(path)
    save(level, tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == path.read_bytes()
    played = simulate(level, [{"ticks": 3000}])
    assert (played.on_ground[-1], played.lives) == (True, level.rules.lives)


def test_the_samples_show_everything():
    objects = [item for path in SAMPLES for item in load(path).objects]
    assert {item.shape for item in objects} == set(SHAPES)
    assert {item.role for item in objects} == set(ROLES)
    assert {item.motion.mode for item in objects if item.motion} == set(MOTION_MODES)
    assert {item.texture for item in objects} - {None} <= set(builtin_textures())
    for field in ("gradient", "effect", "collider", "fragile", "texture_size"):
        assert any(getattr(item, field) for item in objects)


def test_the_courtyard_is_finished_with_its_key_and_not_without():
    level = load(SAMPLE_LEVELS / "courtyard.json")
    there, key = [(0, 5), (-5, 5), (-5, -5)], [(-7, -5), (-7, -7), (-3, -7), (-7, -7), (-7, -5)]
    onward = [(3, -5), (3, -7), (7, -7), (7, -5), (9, -5)]
    assert simulate(level, walking(level, *there, *key, *onward)).outcome == "finished"
    assert simulate(level, walking(level, *there, *onward)).outcome == "playing"


def test_stones_hit_one_who_runs_blindly_and_can_be_got_past():
    level = load(SAMPLE_LEVELS / "stone_run.json")
    runs = [
        simulate(
            level,
            [{"ticks": abs(ticks) + 1, "move": [np.sign(ticks), 0]}, {"ticks": 1500, "move": [0, 1], "run": True}],
        )
        for ticks in range(-90, 91, 15)
    ]
    assert any(played.lives < level.rules.lives - 1 for played in runs)
    assert any(played.outcome == "finished" for played in runs)
