import subprocess
import sys
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import load, simulate, solve
from leveleditor.analysis.checks.catalogue import all_problems, static_problems
from leveleditor.analysis.route.finder import RouteFinder
from leveleditor.formats.files import open_level
from leveleditor.formats.images import builtin_textures
from leveleditor.locations import FIRST_SAMPLE, GAME, SAMPLE_LEVELS
from leveleditor.model.roles import ROLES
from leveleditor.model.shapes import SHAPES, MotionMode

SAMPLES = sorted(SAMPLE_LEVELS.glob("*.json"))
GAME_LEVELS = sorted(GAME.glob("*.json"))


@pytest.fixture(scope="module", params=SAMPLES + GAME_LEVELS, ids=lambda path: path.stem)
def finder(request):
    """The route and the checks share one search of each sample, as they do in the editor."""
    return RouteFinder(load(request.param))


def with_role(level, *roles):
    return [item for item in level.objects if item.role in roles]


def without(level, *roles):
    return replace(level, objects=[item for item in level.objects if item.role not in roles])


def test_the_samples_are_what_their_script_writes(tmp_path):
    subprocess.run([sys.executable, Path(__file__).parents[1] / "scripts" / "make_samples.py", tmp_path], check=True)
    written, kept = (
        {path.relative_to(folder): hash(path.read_bytes()) for path in folder.rglob("*.json")}
        for folder in (tmp_path, SAMPLE_LEVELS)
    )
    assert written == kept


def test_a_sample_is_solved_and_takes_all_its_keys(finder):
    level, solution = finder.level, finder.solve()
    assert solution.verdict == "solved", solution.reason
    played = simulate(level, solution.inputs)
    assert (played.outcome, played.lives) == ("finished", level.rules.lives)
    assert played.keys == {item.key for item in with_role(level, "key")}
    if level.folder == GAME:
        for ring in with_role(level, "checkpoint"):  # No player can miss one.
            assert np.linalg.norm(played.positions - ring.position, axis=1).min() < ring.radius + level.pawn.radius
        assert 60 <= len(played.positions) / 100 <= 240
        assert solution.margin is None or solution.margin >= 0.3
    else:
        assert any(step.text.startswith(("Press", "Ride", "Bounce")) for step in solution.steps)


def test_a_sample_has_no_problems_and_hides_none(finder):
    level = finder.level
    assert [problem.message for problem in all_problems(finder, static_problems(level))] == []
    assert not any(item.ignore for item in level.objects)


@pytest.mark.parametrize("path", SAMPLES + GAME_LEVELS, ids=lambda path: path.stem)
def test_one_can_wait_in_safety_at_the_start_and_at_each_checkpoint(path):
    level = load(path)
    rest = without(level, "start", "checkpoint")
    for marker in (item for item in with_role(level, "start", "checkpoint") if item.shape == "marker"):
        played = simulate(replace(rest, objects=[*rest.objects, replace(marker, role="start")]), [{"ticks": 3000}])
        assert played.lives == level.rules.lives, marker.position
        assert played.positions[-1] == pytest.approx(marker.position, abs=0.05)


def test_each_sample_has_its_own_name_description_and_sky():
    levels = [load(path) for path in SAMPLES]
    descriptions = {level.properties["description"] for level in levels}
    assert FIRST_SAMPLE in SAMPLES
    assert [level.name.lower().replace(" ", "_") for level in levels] == [path.stem for path in SAMPLES]
    assert len(descriptions) == len({level.environment.sky for level in levels}) == len(levels) >= 6
    assert all(0 < len(text) <= 80 for text in descriptions)


def test_the_samples_show_everything():
    objects = [item for path in SAMPLES for item in load(path).objects]
    assert {item.motion.mode for item in objects if item.motion} == set(get_args(MotionMode))
    assert {item.texture for item in objects} - {None} <= set(builtin_textures())
    for field in ("gradient", "effect", "collider", "fragile", "texture_size", "group", "layer"):
        assert any(getattr(item, field) for item in objects)


def test_each_level_of_the_game_has_signs_and_parts_and_brings_a_new_idea():
    known = set()
    for path in GAME_LEVELS:
        opened = open_level(path)
        objects = opened.level.objects
        assert not opened.warnings and any(item.text for item in objects) and any(item.member for item in objects)
        ideas = {item.role for item in objects} | {"timer" for item in objects if item.seconds}
        assert ideas - known, path.name
        known |= ideas
    assert len(GAME_LEVELS) == 6


def test_the_gallery_alone_has_every_shape_and_role():
    objects = load(SAMPLE_LEVELS / "gallery.json").objects
    assert ({item.shape for item in objects}, {item.role for item in objects}) == (set(SHAPES), set(ROLES))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_each_sample_has_a_sign_a_part_and_a_light(path):
    objects = load(path).objects
    assert all(any(getattr(item, field) for item in objects) for field in ("text", "member", "glow"))


def test_the_hazards_hit_one_who_runs_as_if_there_were_none():
    level = load(SAMPLE_LEVELS / "gallery.json")
    assert simulate(level, solve(without(level, "hazard")).inputs).lives < level.rules.lives
