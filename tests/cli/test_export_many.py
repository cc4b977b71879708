import json
import os
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from leveleditor import LevelError, export, load, save
from leveleditor.cli.main import command_line
from leveleditor.formats.exports.catalogue import WRITERS
from leveleditor.model import presets
from tests.formats.exports.reading import EVERY_FIELD, routes_in
from tests.levels import wall, yard


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(yard(wall(layer="notes"), layers=[{"name": "notes", "exported": False}]), "a.json")
    save(yard(presets.finish((0, 0, -5))), "b.json")
    return lambda *words: CliRunner().invoke(command_line, words, catch_exceptions=False)


def test_a_batch_goes_on_past_a_bad_file_and_sums_up(run, tmp_path):
    (tmp_path / "bad.json").write_text("{")
    done = run("export", "a.json", "bad.json", "b.json", "./a.json", "-o", "build/levels", "--format", "baked")
    assert (done.exit_code, done.stderr.startswith("bad.json:1:")) == (2, True)
    assert done.stdout.splitlines()[-1].endswith("levels; 1 failed: bad.json")
    assert "Exported 2 of 3 files" in done.stdout
    assert sorted(path.name for path in tmp_path.glob("build/levels/*")) == ["a.baked.json", "b.baked.json"]
    assert run("export", "a.json", "-o", "one/", "--format", "glb").exit_code == 0
    assert (tmp_path / "one" / "a.glb").is_file()


def test_a_recursive_export_keeps_the_folders_and_skips_its_own_output(run, tmp_path):
    (tmp_path / "more").mkdir()
    save(yard(name="other"), "more/a.json")
    for _ in range(2):
        assert run("export", ".", "-r", "-o", "out").stdout.endswith("Exported 3 of 3 files to out\n")
    assert sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("out/**/*.json")) == [
        "out/a.json",
        "out/b.json",
        "out/more/a.json",
    ]
    assert load("out/more/a.json").name == "other"


def test_save_refuses_another_formats_ending_and_the_api_names_its_own_switch(run):
    with pytest.raises(LevelError, match=r"use export for \.glb"):
        save(yard(), "a.glb")
    with pytest.raises(LevelError, match="pass force=True"):
        export(yard(), "a.json", "baked")


def test_a_pack_can_be_piped(run, tmp_path):
    assert run("pack", "b.json").exit_code == 0
    assert run("pack", "b.json", "-o", "-").stdout_bytes == (tmp_path / "b.zip").read_bytes()


def test_no_file_of_a_batch_replaces_another_or_its_export(run, tmp_path):
    (tmp_path / "more").mkdir()
    save(yard(name="other"), "more/a.json")
    assert "exported as" in run("export", "a.json", "more/a.json", "-o", "out", "--force").stderr
    assert load("out/a.json").name == ""
    assert "is read too" in run("export", "a.json", "more/a.json", "-o", "more", "--force").stderr
    assert load("more/a.json").name == "other"


def test_the_input_is_replaced_only_by_force_and_then_loses_no_layer(run, tmp_path):
    before = (tmp_path / "a.json").read_bytes()
    (tmp_path / "link.json").symlink_to("a.json")
    for output in ("a.json", "link.json"):
        with pytest.raises(LevelError, match="the file that was read"):
            run("export", "a.json", "-o", output)
    assert run("export", "a.json", "b.json", "-o", ".").exit_code == 2
    assert run("export", "a.json", "-o", "a.json", "--force").exit_code == 0
    assert (tmp_path / "a.json").read_bytes() == before


def test_layers_are_left_out_unless_all_are_asked_for(run):
    outputs = [run("export", "a.json", "-o", "-", *flags).stdout for flags in ([], ["--all-layers"])]
    assert [len(json.loads(text)["objects"]) for text in outputs] == [2, 3]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("a.json b.json -o -", "need a folder"),
        ("a.json b.json -o out.glb", "need a folder"),
        ("a.json -o out.glb --route", "--route is for svg"),
        ("a.json -o - --copy-textures", "needs a file"),
        ("a.json b.json -o game.js --update", "takes one FILE"),
    ],
)
def test_what_makes_no_sense_is_refused_before_anything_is_written(run, tmp_path, words, cause):
    done = run("export", *words.split())
    assert (done.exit_code, cause in done.stderr, len(list(tmp_path.iterdir()))) == (2, True, 2)


def test_a_plan_shows_the_route_or_says_why_not(run, tmp_path):
    done = run("export", "a.json", "b.json", "-o", "plans", "--format", "svg", "--route")
    assert (done.exit_code, done.stderr.startswith("a.json: the plan has no route")) == (0, True)
    assert [len(routes_in(tmp_path / "plans" / name)) for name in ("a.svg", "b.svg")] == [0, 1]


def test_update_writes_a_moved_wall_back_into_its_script(run, tmp_path):
    script = 'var map = [\n  [0, 0, 0, 0, 0, 0, 200, 100, "red"], // mine\n];\nplay(map);\n'
    (tmp_path / "game.js").write_text(script)
    run("export", "game.js", "-o", "game.json")
    level = json.loads((tmp_path / "game.json").read_bytes())
    level["objects"][0]["position"] = [3, 0, 0]
    (tmp_path / "game.json").write_text(json.dumps(level))
    assert run("export", "game.json", "-o", "game.js", "--update").exit_code == 0
    assert (tmp_path / "game.js").read_text() == script.replace("[0,", "[300,")


def test_the_schemas_are_printed(run):
    titles = [json.loads(run("schema", *flags).stdout)["title"] for flags in ([], ["--format", "baked"])]
    assert titles == ["leveleditor level", "leveleditor baked level"]


def test_every_format_gives_the_same_bytes_in_another_process_without_qt_or_the_core(tmp_path):
    code = f"""if True:
        import sys
        from leveleditor.cli.main import command_line
        for name in {list(WRITERS)}:
            command_line(["export", sys.argv[1], "-o", name + "/", "--format", name], standalone_mode=False)
        assert not {{"PySide6", "OpenGL", "wasmtime"}} & set(sys.modules)
    """
    for seed in "12":
        (tmp_path / seed).mkdir()
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-c", code, EVERY_FIELD], cwd=tmp_path / seed, env=environment, check=True)
    first, second = ([path.read_bytes() for path in sorted((tmp_path / seed).glob("*/*.*"))] for seed in "12")
    assert len(first) >= len(WRITERS)
    assert first == second


def test_a_folder_stands_for_its_levels_even_an_unrecognisable_one(run, tmp_path):
    assert run("export", "a.json", "-o", "a.baked.json").exit_code == 0
    (tmp_path / "proof.json").write_text('{"format": "leveleditor-run", "version": 1, "inputs": []}')
    (tmp_path / "._a.json").write_bytes(b"\0\5")
    assert run("export", ".", "-o", "build", "--format", "glb").exit_code == 0
    assert sorted(path.name for path in tmp_path.glob("build/*")) == ["a.glb", "b.glb"]
    (tmp_path / "C.JSON").touch()
    done = run("check", ".", "--no-route", "--json")
    files = [(each["file"], "error" in each) for each in json.loads(done.stdout)["files"]]
    assert (done.exit_code, files) == (2, [("C.JSON", True), ("a.json", False), ("b.json", False)])
    with pytest.raises(LevelError, match=r"^build: this folder has no \.json levels"):
        run("check", "build")


def test_ctrl_c_is_not_mistaken_for_a_level_that_fails(run, monkeypatch):
    monkeypatch.setattr("leveleditor.cli.export.read_file", lambda *_: signal.default_int_handler(2, None))
    done = run("export", "a.json", "-o", "a.glb")
    assert (done.exit_code, done.stderr) == (130, "leveleditor: interrupted\n")
