"""Two designers change one level on two branches, and git merges their files."""

import os
import random
import secrets
import subprocess
import sys

import pytest
from msgspec.structs import replace

from leveleditor import Box, Level, Sphere, generate, load, save
from leveleditor.model.level import random_id

BASE = Level(objects=[Box(id=letter, size=(1, 1, 1)) for letter in "bdfhjlnprt"])


def changed(level, *put, remove=""):
    objects = {item.id: item for item in (*level.objects, *put) if item.id not in list(remove)}
    return replace(level, objects=tuple(objects.values()))


def ball(name):
    return Sphere(id=name, radius=1)


@pytest.fixture
def merged(tmp_path):
    """Returns git's exit status, and the file."""
    path = tmp_path / "level.json"
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    environment = {key: value for key, value in environment.items() if key not in ("GIT_DIR", "GIT_INDEX_FILE")}

    def git(*arguments, check=True):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=check).returncode

    def commit(level):
        save(level, path)
        git("add", path.name)
        git("commit", "-m", "Change the level")

    def merge(base, ours, theirs, with_driver=False):
        git("init", "-b", "ours")
        if with_driver:
            (tmp_path / ".gitattributes").write_text("*.json merge=leveleditor\n")
            git("config", "merge.leveleditor.driver", f'"{sys.executable}" -m leveleditor merge %O %A %B -o %A')
        commit(base)
        git("switch", "-c", "theirs")
        commit(theirs)
        git("switch", "ours")
        commit(ours)
        return git("merge", "--no-edit", "theirs", check=False), path

    return merge


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (([ball("a"), ball("f")], ""), ([ball("z"), ball("l")], "")),
        (([ball("y"), ball("z")], "b"), ([ball("k"), ball("p")], "f")),
        (([ball("c")], "t"), ([ball("m"), ball("h")], "")),
    ],
    ids=["at both ends", "after the last", "the last removed"],
)
def test_changes_to_different_objects_merge_into_the_file_that_saving_both_gives(merged, tmp_path, ours, theirs):
    one, other = (changed(BASE, *put, remove=remove) for put, remove in (ours, theirs))
    status, path = merged(BASE, one, replace(other, name="Renamed"))
    save(replace(changed(one, *theirs[0], remove=theirs[1]), name="Renamed"), tmp_path / "both.json")
    assert (status, path.read_bytes()) == (0, (tmp_path / "both.json").read_bytes())


def test_objects_added_by_hand_to_a_generated_maze_merge(merged, monkeypatch):
    chance = random.Random(1)
    monkeypatch.setattr(secrets, "randbelow", chance.randrange)
    monkeypatch.setattr(secrets, "randbits", chance.getrandbits)
    base = generate(24, 24)
    taken = {item.id for item in base.objects}
    ours, theirs = ([ball(random_id(taken)) for _ in range(4)] for _ in range(2))
    status, path = merged(base, changed(base, *ours), changed(base, *theirs))
    assert (status, load(path)) == (0, changed(base, *ours, *theirs))


def test_the_valid_part_has_the_groups_layers_and_storeys_of_both_branches(merged):
    def adding(*names):
        layers = [{"name": name, "exported": name != "bb"} for name in names]
        groups = [{"id": name, "name": name.upper()} for name in names]
        return replace(BASE, layers=layers, groups=groups, storeys=[len(name) for name in names])

    status, path = merged(adding("a"), adding("a", "ccc"), adding("a", "bb"))
    with pytest.raises(ValueError, match="a merge conflict is still marked here") as raised:
        load(path)
    assert (status, raised.value.level) == (1, adding("a", "ccc", "bb"))


def test_neighbours_conflict_and_the_valid_part_has_both(merged):
    status, path = merged(BASE, changed(BASE, ball("y")), changed(BASE, ball("z")))
    with pytest.raises(ValueError, match="a merge conflict is still marked here") as raised:
        load(path)
    assert (status, raised.value.level) == (1, changed(BASE, ball("y"), ball("z")))


def test_the_merge_driver_takes_what_git_alone_cannot(merged):
    def edited(neighbour, field, group, appended):
        added = [
            Box(id="o0000001", size=(appended,) * 3, group=group),
            replace(BASE.objects[3], **field),
            ball(neighbour),
        ]
        return replace(changed(BASE, *added), groups=[{"id": group}], layers=[{"name": group}], storeys=[appended])

    ours, theirs = edited("b", {"color": "red"}, "east", 1), edited("d", {"position": (1, 2, 3)}, "west", 2)
    status, path = merged(BASE, ours, theirs, with_driver=True)
    level = load(path)
    objects = {item.id: item for item in level.objects}
    assert (status, objects["b"], objects["d"]) == (0, ball("b"), ball("d"))
    assert (objects["h"].color, objects["h"].position) == ("#ff0000", (1, 2, 3))
    assert (objects["o0000001"].group, objects["o0000001-2"].group) == ("east", "west")
    assert (level.storeys, len(level.groups), len(level.layers)) == ((1, 2), 2, 2)


def test_a_true_conflict_stops_git_and_keeps_both_sides(merged):
    ours, theirs = (changed(BASE, replace(BASE.objects[1], color=color)) for color in ("red", "blue"))
    status, path = merged(BASE, ours, replace(theirs, name="Theirs"), with_driver=True)
    assert (status, *map(path.read_text().count, ("#ff0000", "#0000ff", "Theirs", "<<<<<<<"))) == (1, 1, 1, 1, 1)
