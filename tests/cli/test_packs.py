"""A pack of several levels, as the input and the output of commands."""

import json
from pathlib import Path

import pytest

from leveleditor import LevelError, load, save, save_run, solve
from tests.analysis.halls import barrier, hall


@pytest.fixture
def packed(leveleditor):
    """The second level, which lies in a subfolder, cannot be finished."""
    Path("levels/more").mkdir(parents=True)
    save(hall(name="Open"), "levels/a.json")
    save(hall(barrier(-9), name="Shut"), "levels/more/b.json")
    assert leveleditor("pack", "levels", "-r", "-o", "game.zip", "--no-route").stderr == ""
    return leveleditor


@pytest.mark.parametrize("command", ["check", "solve"])
def test_every_level_of_a_pack_is_judged_unless_one_is_chosen(packed, command):
    done = packed(command, "game.zip", "--json")
    found = [(Path(each["file"]).name, each["verdict"], each["warnings"]) for each in json.loads(done.stdout)["files"]]
    assert (done.returncode, found) == (1, [("level-1-open", "solved", []), ("level-2-shut", "no-route", [])])
    assert [packed(command, "game.zip", "--level", number).returncode for number in "0123"] == [2, 0, 1, 2]


def test_a_subfolder_that_is_named_too_is_not_reported_as_left_out(packed):
    assert packed("pack", "levels", "levels/more", "-o", "same.zip", "--no-route").stderr == ""
    assert load("same.zip", level=2).name == "Shut"


def test_an_output_that_ends_in_a_slash_is_a_folder_for_one_level_too(packed):
    assert json.loads(packed("solve", "levels/a.json", "-o", "runs/", "--json").stdout)["verdict"] == "solved"
    assert packed("replay", "game.zip", "runs/a.run.json").returncode == 0


def test_usual_mix_ups_are_answered_with_what_to_do(packed):
    assert "`leveleditor pack` makes" in packed("export", "levels/a.json", "-o", "a.zip").stderr
    with pytest.raises(LevelError, match="Level first"):
        save("a.json", hall())
    with pytest.raises(LevelError, match=r"solve\(level\).inputs"):
        save_run(hall(), solve(hall()), "a.run.json")


def test_replay_names_levels_with_no_run_and_spares_the_run_of_a_damaged_level(packed):
    Path("runs").mkdir()
    assert "solve LEVELS -o FOLDER" in packed("replay", "levels", "runs", "-r").stderr
    packed("solve", "levels/a.json", "-o", "runs/")
    done = packed("replay", "levels", "runs", "-r")
    assert done.returncode == 0 and f"no run was played on {Path('levels/more/b.json')}" in done.stderr
    Path("levels/a.json").write_text("{")
    said = packed("replay", "levels", "runs", "-r").stderr
    assert "first mend the levels" in said and "remove it" not in said


def test_the_run_of_a_copy_that_was_edited_is_played_on_the_copy(leveleditor):
    Path("levels").mkdir()
    for name in "ab":
        save(hall(name=name.upper()), f"levels/{name}.json")
    Path("levels/level.schema.json").write_text("{}")
    assert leveleditor("solve", "levels", "-o", "runs").returncode == 0
    save(hall(name="B", finish=(3, 0, -17)), "levels/b.json")
    done = leveleditor("replay", "levels", "runs")
    assert done.returncode == 1 and "`leveleditor solve levels -o runs` records new ones" in done.stderr
    leveleditor("solve", "levels", "-o", "runs")
    Path("levels/b.json").unlink()
    save(hall(name="B", finish=(-3, 0, -17)), "levels/c.json")
    leveleditor("solve", "levels", "-o", "runs")
    said = leveleditor("replay", "levels", "runs").stderr
    assert "b.run.json: the level has a newer run too" in said and "records new ones" not in said


def test_a_level_with_no_run_can_fail_a_replay(packed):
    packed("solve", "levels/a.json", "-o", "runs/")
    done = packed("replay", "levels", "runs", "-r", "--every-level", "--json")
    assert (done.returncode, json.loads(done.stdout)["unplayed"]) == (1, [str(Path("levels/more/b.json"))])


def test_a_run_with_a_merge_conflict_is_said_to_have_one(packed):
    packed("solve", "levels/a.json", "-o", "a.run.json")
    Path("a.run.json").write_text(Path("a.run.json").read_text().replace('"origin"', '<<<<<<< HEAD\n"origin"'))
    done = packed("replay", "levels/a.json", "a.run.json")
    assert done.returncode == 2 and "a.run.json:4: a merge conflict" in done.stderr


def test_an_annotation_has_the_fix_and_a_misspelt_built_in_image_is_corrected(leveleditor):
    save(hall(barrier(-19, texture="builtin:stoen")), "a.json")
    assert 'Use "builtin:stone"?' in leveleditor("check", "a.json", "--no-route", "--github").stdout


def test_a_strict_pack_is_not_written_if_a_level_has_no_route(packed):
    done = packed("pack", "levels", "-r", "-o", "b.zip", "--strict")
    assert (done.returncode, '"Shut" has no route' in done.stderr, Path("b.zip").exists()) == (1, True, False)
    assert packed("pack", "levels/a.json", "-o", "b.zip", "--strict").returncode == 0


def test_a_level_that_was_renamed_and_edited_keeps_the_run_that_is_named_after_its_file(packed):
    assert [packed("solve", "levels/a.json", "-o", "runs/").stdout.split()[-2] for _ in range(2)] == [
        "Wrote",
        "Kept",
    ]
    save(hall(barrier(-19), name="The Open"), "levels/a.json")
    assert packed("replay", "levels", "runs", "-r", "--as-recorded").returncode == 0


def test_the_runs_of_other_levels_are_not_called_left_over(packed):
    save(hall(name="Other", finish=(3, 0, -19)), "levels/c.json")
    packed("solve", "levels", "-o", "runs")
    said = packed("replay", "levels/a.json", "runs").stderr
    assert 'played on "Other"' in said and "remove" not in said and "outdated" not in said


def test_a_merge_with_a_side_that_cannot_be_read_says_that_nothing_was_merged(packed):
    Path("bad.json").write_text("{")
    done = packed("merge", "levels/a.json", "levels/a.json", "bad.json", "-o", "out.json", "--name", "a.json")
    assert done.returncode == 2 and "nothing was merged" in done.stderr
