import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from leveleditor import LevelError
from leveleditor.formats.base import Source
from leveleditor.formats.limits import MAX_RUN_TICKS
from leveleditor.formats.runs.files import append_to_journal, encoded_run, is_run_file, open_run, read_run
from leveleditor.play.game import Game
from leveleditor.play.inputs import held_of
from leveleditor.play.runs.replay import origin_of, replay
from tests.runs import playground, wander

SAMPLE = Path(__file__).parents[2] / "data" / "playground_v1.run.json"
TEXT = SAMPLE.read_text(encoding="utf-8")


def read(data):
    source = Source(Path("r.json"), data.encode() if isinstance(data, str) else data)
    return read_run(source), source.warnings


def minimal(inputs, **more):
    return json.dumps({"format": "leveleditor-run", "version": 1, "inputs": inputs} | more, indent=1)


def test_a_run_needs_only_its_header_and_inputs():
    inputs = [{"ticks": 100.0, "move": [3, 4], "pitch": 5}, {"ticks": 1, "yaw": 9, "jump": 1, "run": True}]
    run, warnings = read(minimal(inputs, made_by="another program"))
    assert (warnings, run.result, len(run.trail), run.seconds) == ([], None, 0, 1.01)
    assert run.inputs.tobytes() == held_of(inputs).tobytes()
    assert read(minimal([]))[0].ticks == 0


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n\r\n"),
        TEXT.replace("}\n]", "},\n]"),
        json.dumps(json.loads(TEXT), sort_keys=True, indent=4),
        json.dumps(json.loads(TEXT, parse_int=float)),
        "// From Ana\n" + TEXT.replace('"inputs": [\n', '"inputs": [ /* "all" */\n// of them\n') + "// The end",
        re.sub(r'(?<="outcome":)"\w+"|(?<=:)true', lambda match: match[0].upper(), TEXT),
    ],
    ids=[
        "bom",
        "utf-16",
        "utf-16-be",
        "cp1252",
        "crlf",
        "trailing comma",
        "sorted",
        "decimal points",
        "comments",
        "capitals",
    ],
)
def test_a_run_as_people_save_it_reads_like_the_clean_one(data):
    run, warnings = read(data)
    assert (encoded_run(run).decode(), warnings) == (TEXT, [])


def test_cut_off_anywhere_it_gives_a_true_beginning_and_a_warning():
    whole = read(TEXT)[0]
    for end in [*range(0, 900, 7), *range(900, len(TEXT) - 2, 97), len(TEXT) - 3]:
        if end <= TEXT.index('\n"no_clip"') - 2:
            with pytest.raises(LevelError, match=r"^r\.json"):
                read(TEXT[:end])
            continue
        run, (warning,) = read(TEXT[:end])
        assert "the file ends too early" in warning, end
        assert run.result == whole.result
        assert run.inputs.tobytes() == whole.inputs[: len(run.inputs)].tobytes()
        assert run.trail.feet.tobytes() == whole.trail.feet[: len(run.trail)].tobytes()
        assert run.no_clip == whole.no_clip[: len(run.no_clip)]
    assert len(run.inputs) == len(whole.inputs)


def test_damage_to_the_trail_spares_the_inputs_and_names_its_line():
    run, (warning,) = read(TEXT.replace("\n[100,", "\n[100,\0\0"))
    assert warning.startswith(f"r.json:{TEXT[: TEXT.index('[100,')].count(chr(10)) + 1}: this is not valid JSON")
    assert (run.trail.ticks[-1], run.input_ticks) == (90, run.ticks)


def test_inputs_stop_at_a_bad_one():
    run, (warning,) = read(minimal([{"ticks": 5}, {"ticks": 1, "jmup": True}, {"ticks": 7}]))
    assert run.ticks == 5
    assert warning.startswith('r.json:8: inputs[1]: unknown key "jmup"; the nearest known key is "jump"')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("[1, 2]", "not a run file"),
        ('{"format": "leveleditor", "version": 1, "objects": []}', "a level, not a run"),
        ('{"format": "leveleditor-run", "version": 1}', '"inputs" must be there'),
        (minimal([], version=2), "has version 2"),
        (minimal({"ticks": 1}), '"inputs" must be a list'),
        (minimal([{"ticks": -1}]), "ticks must be from 0"),
        (minimal([{"ticks": 1, "yaw": float("nan")}]), "yaw must be a finite number"),
        (minimal([{"ticks": MAX_RUN_TICKS}, {"ticks": 1}]), "longer than 10 hours"),
        (minimal([], trail=[[10**9, 0, 0, 0]]), "longer than 10 hours"),
        (minimal(None)[:-6] + "[" * 100_000, "nothing of the run can be read"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_cannot_be_used_is_refused_with_its_cause(text, cause):
    with pytest.raises(LevelError, match=cause):
        read(text)


def test_a_journal_reads_as_the_run_so_far_and_stops_at_a_gap(tmp_path):
    level, path, written = playground(), tmp_path / "new" / "a.run.json", [0, 0]
    origin = origin_of(level)

    def write_now_and_then(recording):
        if recording.game.ticks % 250 == 0:
            recording.pin('"inputs": [', recording.game.feet, 1, 2)
        if recording.game.ticks % 25 == 0:
            append_to_journal(path, recording.since(*written, origin), is_first=not written[0])
            written[:] = recording.game.ticks, len(recording.notes)

    recording, _ = wander(Game(level), 1000, flies=True, each_tick=write_now_and_then)
    opened, whole = open_run(path), recording.run(origin)
    assert "never closed" in opened.warnings[0]
    assert replay(level, opened.run).feet.tobytes() == replay(level, whole).feet.tobytes()
    assert encoded_run(opened.run).partition(b'"inputs": [\n')[0] == encoded_run(whole).partition(b'"inputs": [\n')[0]
    lines = path.read_text().splitlines()
    lines[5] = "\0" * 50
    run, _ = read("\n".join(lines))
    assert (run.input_ticks, run.trail.ticks[-1]) == (100, 1000)


def test_runs_are_told_from_other_files_and_read_without_the_core(tmp_path):
    (tmp_path / "renamed.txt").write_bytes(TEXT.encode("utf-16"))
    assert [is_run_file(path) for path in (tmp_path / "renamed.txt", SAMPLE.with_name("playground_v1.json"))] == [1, 0]
    code = f"import sys, pathlib, leveleditor.formats.runs.files as f; f.open_run(pathlib.Path({str(SAMPLE)!r}))"
    assert subprocess.run([sys.executable, "-c", code + "; sys.exit('wasmtime' in sys.modules)"]).returncode == 0


def test_fuzzing_gives_only_a_run_that_replays_or_a_level_error():
    rng, level = random.Random(os.environ.get("FUZZ_SEED", "1")), playground()
    game = Game(level)
    tokens = [
        "null",
        "true",
        "-1",
        "1e999",
        "1e12",
        "NaN",
        "0",
        "7.5",
        '"\\ud800"',
        "{}",
        "[]",
        "9" * 5000,
        *'{}[],:"\\',
    ]
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", "150"))):
        text = TEXT
        for _ in range(rng.randint(1, 4)):
            place = rng.randrange(rng.choice((900, len(text))))
            piece = rng.choice([rng.choice(tokens), text[(start := rng.randrange(len(text))) : start + 60]])
            text = text[:place] + piece + text[place + rng.choice((0, 1, 3, 40)) :]
        try:
            run, warnings = read(text)
        except LevelError as error:
            warnings = [str(error)]
        else:
            assert len(replay(level, run, game).feet) <= run.input_ticks + 1
            assert len(run.trail.speeds) == max(len(run.trail) - 1, 0)
            encoded_run(run)
        assert all(line.encode().startswith(b"r.json") for line in warnings)
