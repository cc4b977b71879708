import os

from leveleditor.editing.safety import versions
from leveleditor.editing.safety.versions import keep_version, versions_of


def keep(path, *contents):
    for data in contents:
        path.write_bytes(data)
        keep_version(path, data)


def kept(path):
    return [each.read_bytes() for each in versions_of(path)]


def test_the_newest_are_kept_once_each_and_away_from_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "MAX_VERSIONS", 3)
    path = tmp_path / "level.json"
    keep(path, b"1", b"2", b"3", b"4", b"4")
    assert kept(path) == [b"4", b"3", b"2"]
    assert list(tmp_path.iterdir()) == [path]
    assert versions_of(path)[0].is_relative_to(os.environ["LEVELEDITOR_CONFIG"])


def test_a_link_shares_its_targets_versions_and_a_namesake_does_not(tmp_path):
    keep(tmp_path / "level.json", b"1")
    (tmp_path / "link.json").symlink_to("level.json")
    assert kept(tmp_path / "link.json") == [b"1"]
    assert kept(tmp_path / "other" / "level.json") == []


def test_when_room_runs_out_each_file_keeps_its_last_version_longest(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "MAX_BYTES", 6)
    keep(tmp_path / "a.json", b"a1", b"a2")
    keep(tmp_path / "b.json", b"b1", b"b2", b"b3")
    assert (kept(tmp_path / "a.json"), kept(tmp_path / "b.json")) == ([b"a2"], [b"b3", b"b2"])
