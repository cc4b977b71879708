import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from leveleditor import Sphere, save, simulate
from leveleditor.cli.main import command_line
from leveleditor.formats.runs.files import write_run
from leveleditor.play.runs.replay import record
from leveleditor.play.runs.run import Note
from tests.levels import wall
from tests.runs import TO_THE_FINISH, corridor

WORDS = '=1+1,"ü"\n\x1b[2J'


def command(*arguments):
    return CliRunner().invoke(command_line, arguments, catch_exceptions=False)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(corridor(), "level.json")
    (tmp_path / "runs").mkdir()
    run = replace(record(corridor(), TO_THE_FINISH), notes=(Note(20, (0, 0, 5), (0, 1, 5), 0, 0, WORDS),))
    write_run(run, tmp_path / "runs" / "good.run.json")
    (tmp_path / "short.json").write_text('{"format": "leveleditor-run", "version": 1, "inputs": [{"ticks": 9}]}')


def test_the_status_tells_the_worst_and_a_bad_run_stops_no_other():
    assert command("replay", "level.json", "runs").exit_code == 0
    assert command("replay", "level.json", "runs", "short.json").exit_code == 1
    done = command("replay", "level.json", "nothing.json", "level.json", "short.json", "runs/good.run.json")
    assert done.exit_code == 2
    assert [line.split(":")[0] for line in done.stderr.splitlines()] == ["nothing.json", "level.json"]
    assert "short.json: stopped unfinished after 0.09 s, 0 lives lost, 0 of 1 coins" in done.stdout
    assert "good.run.json: finished in" in done.stdout
    assert "\x1b" not in done.stdout


def test_a_run_that_was_left_passes_as_recorded_until_the_level_changes_its_way(tmp_path):
    write_run(record(corridor(), [{"ticks": 120, "move": [0, 1]}]), tmp_path / "runs" / "left.run.json")
    report = json.loads(command("replay", "level.json", "runs", "--json").stdout)
    assert (report["ok"], [run["ok"] for run in report["runs"]]) == (False, [True, False])
    done = command("replay", "level.json", "runs", "--as-recorded")
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (0, "1 of 2 runs finish; 2 pass")
    save(corridor(wall(z=3)), "level.json")
    assert command("replay", "level.json", "runs/left.run.json", "--as-recorded").exit_code == 1


def test_a_run_of_another_level_is_named_as_such(tmp_path):
    write_run(record(corridor(wall(z=3), name="Cellar"), TO_THE_FINISH), tmp_path / "cellar.run.json")
    save(corridor(name="Hall"), "level.json")
    assert 'played on "Cellar", not on "Hall"' in command("replay", "level.json", "cellar.run.json").stderr


def test_an_empty_folder_stops_no_other_run(tmp_path):
    (tmp_path / "empty").mkdir()
    done = command("replay", "level.json", "empty", "runs", "--json")
    assert (done.exit_code, [run["ok"] for run in json.loads(done.stdout)["runs"]]) == (2, [False, True])


def test_with_a_folder_of_levels_each_run_names_its_own(tmp_path):
    (tmp_path / "levels").mkdir()
    save(corridor(), "levels/first.json")
    assert f", on {Path('levels/first.json')}" in command("replay", "levels", "runs").stdout


def test_as_recorded_counts_the_coins_taken_and_not_those_added_elsewhere():
    far, near = (Sphere(role="coin", position=(0, y, 2), radius=0.2) for y in (30, 1))
    save(corridor(far), "level.json")
    assert command("replay", "level.json", "runs", "--as-recorded").exit_code == 0
    save(corridor(near), "level.json")
    done = command("replay", "level.json", "runs", "--as-recorded")
    assert (done.exit_code, 'as recorded, it had {"coins": 1}' in done.stdout) == (1, True)


def test_runs_in_deeper_folders_are_played_on_request(tmp_path):
    (tmp_path / "runs" / "anna").mkdir()
    (tmp_path / "short.json").rename(tmp_path / "runs" / "anna" / "short.json")
    done = command("replay", "level.json", "runs")
    assert (done.exit_code, "--recursive" in done.stderr) == (0, True)
    assert command("replay", "level.json", "runs", "-r").stdout.endswith("1 of 2 runs finish\n")


def test_json_tells_where_a_run_diverges_on_a_changed_level():
    save(corridor(wall()), "level.json")
    done = command("replay", "level.json", "runs", "nothing.json", "--json")
    assert json.loads(done.stdout)["file"] == "level.json"
    run, bad = json.loads(done.stdout)["runs"]
    assert (run["outcome"], run["recorded"]["outcome"], run["level_differs"]) == ("playing", "finished", True)
    assert (run["parting"]["seconds"], run["notes"][0]["text"], set(bad)) == (
        1.5,
        WORDS,
        {"ok", "file", "error", "warnings"},
    )
    said = command("replay", "level.json", "runs").stdout
    assert "diverges from its trail after 1.50 s, at (0.00, 0.00, 0.30)" in said


def test_strict_fails_a_run_that_finishes_another_way():
    save(corridor(pawn={"walk_speed": 5}), "level.json")
    assert [command("replay", "level.json", "runs", *flag).exit_code for flag in ([], ["--strict"])] == [0, 1]


def test_the_trace_has_every_tick_and_keeps_words_as_text(tmp_path):
    assert command("replay", "level.json", "runs", "--csv", "trace.csv").exit_code == 0
    data = (tmp_path / "trace.csv").read_bytes()
    assert command("replay", "level.json", "runs", "--csv", "-").stdout_bytes == data
    rows = list(csv.DictReader(io.StringIO(data.decode(), newline="")))
    assert [float(row["z"]) for row in rows] == pytest.approx(
        simulate(corridor(), TO_THE_FINISH).positions[:, 2], abs=1e-6
    )
    assert (rows[20]["note"], rows[-1]["coins"]) == ("'" + WORDS, "1")
    assert command("replay", "level.json", "runs", "--csv", "level.json").exit_code == 2


def test_a_run_replays_on_the_pack_as_on_its_level():
    assert command("pack", "level.json").stdout == "level.zip\n"
    (run,) = json.loads(command("replay", "level.zip", "runs", "--json").stdout)["runs"]
    assert (run["outcome"], run["level_differs"], run["parting"]) == ("finished", False, None)
    assert command("pack", "level.json", "-o", "level.json").exit_code == 2
