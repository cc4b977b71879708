import json
import os
import pty
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from leveleditor import save
from leveleditor.cli import main as cli
from leveleditor.cli.main import command_line, main
from leveleditor.formats.runs.files import write_run
from leveleditor.model.errors import LevelError
from leveleditor.play.runs.replay import record
from leveleditor.play.runs.run import Origin
from tests.analysis.halls import barrier, door, hall, item
from tests.play.scenes import floor, level_of


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(hall(), "good.json")
    save(hall(finish=None), "endless.json")
    save(hall(door(-9, "red", id="gate", name="Two\nlines")), "locked.json")
    return lambda *arguments: CliRunner().invoke(command_line, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "status", "summary"),
    [
        (["good.json", "--strict"], 0, "No problems in 1 file"),
        (["endless.json"], 0, "0 errors and 1 warning in 1 file"),
        (["endless.json", "--strict"], 1, "1 error and 0 warnings in 1 file"),
        (["good.json", "locked.json"], 1, "1 error and 1 warning in 2 files"),
        (["locked.json", "--no-route"], 0, "0 errors and 1 warning in 1 file"),
        (["gone.json", "locked.json"], 2, "1 file could not be read. 1 error and 1 warning in 1 other file"),
    ],
)
def test_check_sums_up_and_sets_its_status(run, arguments, status, summary):
    result = run("check", *arguments)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (status, summary)


def test_check_names_the_line_of_the_object(run, tmp_path):
    (report,) = json.loads(run("check", "locked.json", "--json").stdout)["files"]
    problem = report["problems"][0]
    assert set(problem) == {"code", "severity", "message", "object_ids", "line", "position", "fix", "cause"}
    assert report["verdict"] == "no-route"
    assert (problem["code"], problem["severity"], problem["object_ids"]) == ("no-route", "error", ["gate", "finish"])
    assert '"gate"' in (tmp_path / "locked.json").read_text().splitlines()[problem["line"] - 1]
    lines = run("check", "locked.json").stdout.splitlines()
    assert len(lines) == 3
    assert lines[0].startswith(f'locked.json:{problem["line"]}: error: No route. The door "Two lines" needs the key')


def test_what_a_reader_warns_of_counts_and_is_in_the_json(run, tmp_path):
    text = (tmp_path / "good.json").read_text().replace('"version": 1', '"version": 1, "name": "Café"')
    (tmp_path / "old.json").write_bytes(text.encode("cp1252"))
    done = run("check", "old.json")
    assert (done.exit_code, done.stdout) == (0, "0 errors and 1 warning in 1 file\n")
    assert run("check", "old.json", "--strict").exit_code == 1
    report = json.loads(run("check", "old.json", "gone.json", "endless.json", "--json").stdout)
    assert (report["error_count"], report["warning_count"], report["unreadable_count"]) == (0, 2, 1)
    assert (report["ok"], [each["ok"] for each in report["files"]]) == (False, [True, False, True])
    assert [each["warnings"] for each in report["files"]] == [done.stderr.splitlines(), [], []]
    assert run("solve", "old.json", "-o", "proof.json").exit_code == 0
    for arguments in (["solve", "old.json"], ["replay", "old.json", "proof.json"]):
        assert json.loads(run(*arguments, "--json").stdout)["warnings"] == done.stderr.splitlines()


@pytest.mark.parametrize("arguments", [["solve", "gone.json"], ["replay", "gone.json", "any.json"], ["check", "empty"]])
def test_json_is_printed_even_if_nothing_can_be_read(leveleditor, arguments, tmp_path):
    (tmp_path / "empty").mkdir()
    done = leveleditor(*arguments, "--json")
    assert (done.returncode, json.loads(done.stdout)) == (2, {"ok": False, "error": done.stderr.strip()})


def test_a_problem_that_follows_from_another_names_that_and_offers_no_fix(run):
    save(hall(barrier(-9), item("coin", 0, 0, -12)), "cut.json")
    assert run("check", "cut.json").stdout.splitlines()[1].endswith("It follows from no-route. [unreachable-coin]")


def test_check_takes_a_budget(run):
    assert "[undecided]" in run("check", "good.json", "--budget", "100").stdout


def test_levels_in_deeper_folders_are_checked_on_request_and_never_missed_in_silence(run, tmp_path):
    for name in ("levels/b.json", "levels/one/a.json", "levels/one/deep/c.json", "levels/.hidden/d.json"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        save(hall(), name)
    (tmp_path / "levels" / "one" / "loop").symlink_to(tmp_path / "levels")
    done = run("check", "levels", "--no-route")
    assert (done.stdout, "--recursive" in done.stderr) == ("No problems in 1 file\n", True)
    done = run("check", "levels", "levels/b.json", "-r", "--no-route", "--json")
    files = [each["file"] for each in json.loads(done.stdout)["files"]]
    assert files == ["levels/b.json", "levels/one/a.json", "levels/one/deep/c.json"]
    assert done.stderr.startswith("levels/one/loop: this link to a folder is not followed")


def test_solve_gives_the_margins(run):
    save(hall(gap=4), "gap.json")
    report = json.loads(run("solve", "gap.json", "--json").stdout)
    assert report["figures"]["margin"] == report["margins"][0]["seconds"] == pytest.approx(0.17, abs=0.03)
    assert "may be 0.17 s earlier or 0.00 s later" in run("solve", "gap.json").stdout


def test_the_run_that_solve_writes_replays_to_the_finish(run):
    result = run("solve", "good.json", "-o", "proof.json", "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["verdict"], report["obstacle"]) == (0, "solved", None)
    assert report["figures"]["route_length"] == pytest.approx(16.5, abs=0.3)
    assert run("replay", "good.json", "proof.json", "--strict").exit_code == 0
    assert run("solve", "good.json", "-o", "proof.json").exit_code == 0
    assert json.loads(run("solve", "good.json", "-o", "-").stdout)["format"] == "leveleditor-run"


def test_solve_keeps_a_testers_run_in_a_folder_and_replay_marks_the_run_that_fails(run, tmp_path):
    (path := tmp_path / "runs" / "good.run.json").parent.mkdir()
    write_run(replace(record(hall(), [{"ticks": 9}]), origin=Origin(tester="T")), path)
    before = path.read_bytes()
    assert "which has a tester's name" in run("solve", "good.json", "-o", "runs/").stdout
    assert path.read_bytes() == before
    assert run("replay", "good.json", "runs").stdout.splitlines()[0].endswith("[does not pass]")
    assert "Replaced" in run("solve", "good.json", "-o", "runs/good.run.json").stdout
    assert "[does not pass]" not in run("replay", "good.json", "runs").stdout


def test_solve_writes_no_run_without_a_route_and_never_over_a_level(run, tmp_path):
    save(hall(barrier(-9)), "sealed.json")
    result = run("solve", "sealed.json", "-o", "proof.json")
    assert result.exit_code == 1
    assert result.stdout.startswith("sealed.json: no-route. The pawn gets within 7.7 m")
    assert not (tmp_path / "proof.json").exists()
    assert json.loads(run("solve", "good.json", "--budget", "100", "--json").stdout)["verdict"] == "undecided"
    before = (tmp_path / "endless.json").read_bytes()
    with pytest.raises(LevelError, match="which is not a run file"):
        run("solve", "good.json", "-o", "endless.json")
    assert (tmp_path / "endless.json").read_bytes() == before


@pytest.mark.parametrize("command", ["check", "solve"])
def test_long_work_shows_progress_on_a_terminal_and_stops_on_ctrl_c(command, tmp_path):
    save(level_of(floor(size=(9e4, 9e4)), item("finish", 0, 50, 0)), tmp_path / "vast.json")
    ours, theirs = pty.openpty()
    arguments = [sys.executable, "-m", "leveleditor", command, str(tmp_path / "vast.json")]
    # A shell starts background jobs, as these tests may be, with the signal ignored.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process, shown = subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=theirs, preexec_fn=listen), b""
    os.close(theirs)
    while b"Exploring the level" not in shown:
        shown += os.read(ours, 4096)
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[0], process.returncode) == (b"", 130)
    while b"interrupted" not in shown:
        shown += os.read(ours, 4096)
    os.close(ours)
    assert b"Traceback" not in shown


def test_the_quick_checks_do_not_load_the_core(run):
    program = (
        "import sys, leveleditor as le; le.check(le.load('locked.json'), route=False); print('wasmtime' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"


def test_strict_names_the_file_whose_reading_it_counts_as_an_error(run, tmp_path):
    save(hall(name="Café"), "ansi.json")
    (tmp_path / "ansi.json").write_bytes((tmp_path / "ansi.json").read_text("utf-8").encode("cp1252"))
    assert run("check", "ansi.json", "--strict").stdout.splitlines() == [
        "ansi.json: error: --strict counts 1 warning about reading it",
        "1 error and 0 warnings in 1 file",
    ]


def test_on_windows_only_inputs_are_patterns_and_brackets_are_part_of_a_name(run, tmp_path, monkeypatch, capsys):
    def on_windows(*arguments):
        windows = SimpleNamespace(platform="win32", argv=["", *arguments], stdout=None, exit=sys.exit)
        monkeypatch.setattr(cli, "sys", windows)
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code

    (tmp_path / "maze1.json").write_text("not to be touched")
    assert on_windows("export", "good.json", "-o", "maze[1].json") == 0
    assert (tmp_path / "maze1.json").read_text() == "not to be touched"
    assert on_windows("check", "maze[1].json", "go*.json", "--no-route") == 0
    assert "No problems in 2 files" in capsys.readouterr().out
    assert on_windows("export", "good.json", "-o", "maze?.json") == 0
    assert (tmp_path / "maze1.json").read_text() == "not to be touched"
