import os
import random
from pathlib import Path

import pytest

from leveleditor import LevelError, load
from leveleditor.editing.safety.journal import Header, Journal, read_header, recover
from leveleditor.formats.writing import encoded
from leveleditor.model.level import Settings
from tests.levels import wall

DATA = Path(__file__).parents[2] / "data"
HEADER = Header(name="Ярд", folder="/art", origin="/levels/\udce9.json")


def read(path):
    return recover(path, read_header(path))


@pytest.fixture
def journal(tmp_path):
    return Journal(tmp_path / "a.recovery")


def write(journal, changes, settings=Settings()):  # noqa: B008
    journal.take(changes)
    journal.write(HEADER, settings)


def test_every_field_comes_back_as_it_would_be_saved(journal):
    level = load(DATA / "every_field_v1.json")
    write(journal, {item.id: item for item in level.objects}, level.settings)
    assert read_header(journal.path) == HEADER
    assert encoded(read(journal.path).level) == encoded(level)


def test_a_file_of_the_first_version_is_read():
    level = read(DATA / "yard_v1.recovery").level
    assert (level.name, level.objects) == ("Yard", (wall("b", x=3),))


def test_cut_off_anywhere_it_gives_a_state_that_the_level_was_in(journal, tmp_path):
    states = {}
    for turn, changes in enumerate([{"a": wall("a")}, {"b": wall("b"), "c": wall("c")}, {"a": None, "b": None}]):
        write(journal, changes, Settings(name=str(turn)))
        states[journal.path.stat().st_size] = read(journal.path).level
    assert [[item.id for item in level.objects] for level in states.values()] == [["a"], ["a", "b", "c"], ["c"]]
    data, cut = journal.path.read_bytes(), tmp_path / "cut"
    for size in range(0, len(data), 3):
        cut.write_bytes(data[:size])
        if size < min(states):
            with pytest.raises(LevelError, match="damaged"):
                recover(cut, HEADER)
        else:
            found = read(cut)
            assert found.level == states[max(end for end in states if end <= size)]
            assert found.is_whole == (size in states)


def test_damage_anywhere_never_gives_a_wrong_level(journal, tmp_path):
    write(journal, {"a": wall("a")})
    first = read(journal.path).level
    write(journal, {"b": wall("b")})
    last, data, dice = read(journal.path).level, journal.path.read_bytes(), random.Random(1)
    for _ in range(200):
        damaged = bytearray(data)
        damaged[dice.randrange(len(data))] = dice.randrange(256)
        journal.path.write_bytes(damaged)
        try:
            assert read_header(journal.path) is None or read(journal.path).level in (first, last)
        except LevelError as error:
            assert "damaged" in str(error)


def test_a_change_costs_what_it_changed_and_the_file_stays_bounded(journal, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    write(journal, {str(number): wall(str(number), x=number) for number in range(3000)})
    whole = journal.path.stat().st_size
    write(journal, {"7": None})
    assert journal.path.stat().st_size - whole < 500
    for turn in range(30):
        write(journal, {str(number): wall(str(number), x=number, z=turn) for number in range(1500)})
        assert journal.path.stat().st_size < 3 * whole + 300_000
    assert read(journal.path).level.objects[0].position[2] == 29


def test_after_a_failure_or_a_deletion_nothing_is_missing(journal, monkeypatch):
    write(journal, {"a": wall("a")})
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: os.close(-1))
        with pytest.raises(OSError, match="descriptor"):
            write(journal, {"b": wall("b")})
    write(journal, {"c": wall("c")})
    journal.path.unlink()
    write(journal, {"d": wall("d")})
    assert [item.id for item in read(journal.path).level.objects] == ["a", "b", "c", "d"]
