"""Several runs in one file, and the summary of a play-test."""

import json
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from msgspec import structs

from leveleditor import LevelError, load, save, simulate
from leveleditor.cli.main import command_line
from leveleditor.formats.files import open_pack
from leveleditor.formats.runs.bundles import Unreadable, encoded_bundle, holds_runs, open_runs, without_repeats
from leveleditor.formats.runs.files import encoded_run, is_run_file
from leveleditor.formats.runs.summary_page import summary_page
from leveleditor.play.runs.replay import record, replay
from leveleditor.play.runs.run import Note
from leveleditor.play.runs.summary import summaries_of
from tests.analysis.halls import box, hall

HALL = hall(box((3, 0.05, 0), (1, 0.1, 1), role="hazard"), name="Hall <i>")
NOTE = Note(5, (0, 0, 0), (0, 1, 0), 0, 0, "<script>alert(1)</script>")


def played(level, tester, *inputs, notes=()):
    run = record(level, inputs)
    return replace(run, notes=notes, origin=structs.replace(run.origin, tester=tester, time=f"2026-03-01T{tester}"))


@pytest.fixture(scope="module")
def runs():
    ahead, aside = {"ticks": 900, "move": [0, 1]}, {"ticks": 70, "move": [1, 0]}
    return [
        played(HALL, "Ada", ahead),
        played(HALL, "Bo <b>", aside, ahead, notes=(NOTE,)),
        played(HALL, "Cy", ahead | {"run": True}),
        played(HALL, "Di", aside, ahead | {"ticks": 100}),
        played(hall(name="Other"), "Ada", ahead),
    ]


def test_a_bundle_and_a_zip_give_every_run(runs, tmp_path):
    (bundle := tmp_path / "renamed.txt").write_bytes(encoded_bundle(runs[:3]))
    with ZipFile(zipped := tmp_path / "all.zip", "w") as archive:
        archive.write(bundle, "testers/ada.runs.json")
        archive.writestr("z.run.json", encoded_run(runs[3]))
        archive.writestr("__MACOSX/._z.run.json", b"\0")
        archive.writestr("package.json", "{}")
    assert [each.run.origin.tester for each in open_runs(zipped)] == ["Ada", "Bo <b>", "Cy", "Di"]
    assert (holds_runs(bundle), holds_runs(zipped), is_run_file(bundle)) == (True, True, False)


@pytest.mark.parametrize("share", [0.55, 0.999])
def test_a_bundle_that_is_cut_off_gives_the_runs_before_that_whole(runs, tmp_path, share):
    data = encoded_bundle(runs)
    (path := tmp_path / "a.runs.json").write_bytes(data[: int(share * len(data))])
    damage, first, second, *_ = open_runs(path)
    assert isinstance(damage, Unreadable) and "cut short" in damage.message
    assert [(each.run.result, each.warnings) for each in (first, second)] == [(run.result, []) for run in runs[:2]]


def test_the_summary_counts_finishes_deaths_and_where_people_gave_up(runs):
    own, other = summaries_of(runs)
    assert (own.tries, len(own.seconds), own.median, other.tries) == (4, 3, runs[0].seconds, 1)
    assert [(spot.times, spot.position[0]) for spot in own.deaths] == [(2, pytest.approx(2.3, abs=0.2))]
    assert [(spot.times, spot.position[2]) for spot in own.gave_up] == [(1, pytest.approx(-4, abs=0.2))]


def test_replay_takes_a_bundle_and_writes_the_summary_as_text(runs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(HALL, "hall.json")
    for name in ("a.runs.json", "a (1).runs.json"):
        (tmp_path / name).write_bytes(encoded_bundle(runs))
    result = CliRunner().invoke(command_line, ["replay", "hall.json", ".", "--json", "--summary", "sum.html"])
    assert [run["tester"] for run in json.loads(result.stdout)["runs"]] == ["Ada", "Bo <b>", "Cy", "Di"]
    assert result.stderr.count("1 run of other levels left out") == 1
    page = (tmp_path / "sum.html").read_text()
    assert "3 of 4 tries finished" in page and "&lt;script&gt;" in page and ">2 lost<" in page
    assert page.count('class="trail"') == 6  # Each lost life begins another stretch.
    assert "older version" not in page
    save(structs.replace(HALL, objects=[*HALL.objects, box((-3, 0.5, -3), (1, 1, 1))]), "hall.json")
    CliRunner().invoke(command_line, ["replay", "hall.json", ".", "--summary", "sum.html"])
    assert "4 tries played an older version" in (tmp_path / "sum.html").read_text()
    assert not any(markup in page for markup in ("<script", "<b>", "<i>"))


@pytest.mark.parametrize("order", [1, -1])
def test_a_try_that_was_saved_part_way_and_again_later_counts_as_the_later(tmp_path, order):
    for number, ticks in enumerate((100, 900)):
        run = played(HALL, "12:00:00.250", {"ticks": ticks, "move": [0, 1]})
        (tmp_path / f"{number}.runs.json").write_bytes(encoded_bundle([run]))
    found = (each for file in sorted(tmp_path.iterdir())[::order] for each in open_runs(file))
    assert [each.run.result.outcome for each in without_repeats(found)] == ["finished"]


def test_replay_plays_each_level_of_a_pack_and_says_what_a_page_is(runs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(HALL, "1.json")
    save(hall(name="Other"), "2.json")
    (tmp_path / "a.runs.json").write_bytes(encoded_bundle(runs))
    run = lambda *arguments: CliRunner().invoke(command_line, arguments)  # noqa: E731
    assert [run("pack", "1.json", "2.json", "-o", name).exit_code for name in ("game.zip", "game.html")] == [0, 0]
    result = run("replay", "game.zip", "a.runs.json", "--json")
    assert [Path(each["level"]).name for each in json.loads(result.stdout)["runs"]] == [
        *["level-1-hall-i"] * 4,
        "level-2-other",
    ]
    with pytest.raises(LevelError, match="this is a packed page"):
        load("game.html")


def test_a_pack_and_a_bundle_of_the_first_release_still_open():
    data = Path(__file__).parents[2] / "data"
    game, warnings = open_pack(data / "two_levels_v1.zip")
    assert ([each.title for each in game.levels], warnings) == (["Switches and Gates", "Short Hall"], [])
    assert all(simulate(each.level, each.route).outcome == "finished" for each in game.levels)
    (opened,) = open_runs(data / "browser_v1.runs.json")
    assert (opened.run.origin.tester, opened.run.notes[0].text) == ("Tester", "Where is the switch?")
    assert replay(game.levels[0].level, opened.run).parting is None


def test_the_summary_lists_a_level_that_nobody_played(runs):
    page = summary_page(summaries_of(runs), {"<Last>": hall()}).decode()
    assert page.index("<td>&lt;Last&gt;</td><td>0</td>") < page.index("<td>Other</td>")


def test_the_summary_does_not_credit_a_try_with_no_name_to_another_tester(runs):
    page = summary_page(summaries_of([runs[0], played(HALL, "", {"ticks": 9})]), {}).decode()
    assert "Played by Ada; 1 try has no name." in page
