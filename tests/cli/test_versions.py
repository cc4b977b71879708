"""`diff` and `merge`."""

import json
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from leveleditor import Box, Level, Marker, Sphere, generate, load, save
from leveleditor.versions.diff import difference
from leveleditor.versions.effects import Play, effects
from leveleditor.versions.merge import merge
from tests.analysis.halls import door, hall, item

BOX = Box(id="a", size=(1, 1, 1))


def test_diff_says_what_changed_and_what_that_does_to_play(leveleditor):
    key, gate = item("key", 3, 0, 1, id="key", key="cyan"), door(-8, "cyan", id="door")
    save(hall(key, gate, coin := item("coin", 0, 0, -3, id="coin")), "old.json")
    aside, added = replace(gate, position=(30, 4, -8)), replace(coin, id="new", name="<b>")
    save(hall(replace(key, color="red"), aside, added, pawn={"gravity": 15}), "new.json")
    done = leveleditor("diff", "old.json", "new.json", "--plan", "a.svg")
    assert done.returncode == 0 and "1 added, 1 removed, 1 moved, 1 changed, 1 setting changed" in done.stdout
    assert re.search(r"Play: route \d+\.\d → 16\.\d m.*; the cyan key is no longer needed", done.stdout)
    assert "was here" in "".join(ElementTree.parse("a.svg").getroot().itertext())
    report = json.loads(leveleditor("diff", "old.json", "new.json", "--json", "--no-route").stdout)
    assert [report[kind][0]["id"] for kind in ("added", "removed", "moved", "changed")] == [
        "new",
        "coin",
        "door",
        "key",
    ]
    assert (report["settings"], report["play"]) == ([{"field": "pawn.gravity", "old": 20, "new": 15}], None)
    assert leveleditor("diff", "old.json", "old.json").stdout == "No changes\n"


def test_renumbering_is_no_change_but_true_for_one_is():
    boxes = [Box(size=(side, 1, 1)) for side in range(1, 6)]
    assert difference(Level(objects=boxes[1:]), Level(objects=boxes)).summary == "1 added"
    old, new = (Level(objects=[replace(BOX, properties={"on": value})]) for value in (1, True))
    assert difference(old, new).objects[0].text.endswith("properties.on 1 → true")


@pytest.mark.parametrize(
    ("ours", "theirs", "words"),
    [
        ([replace(BOX, opacity=0.5)], [replace(BOX, opacity=0.2)], "opacity was not set; ours is 0.5, theirs is 0.2"),
        ([], [replace(BOX, color="red")], "ours removed it, and theirs changed its color"),
        ([replace(BOX, size=(2, 2, 2))], [Sphere(id="a", radius=1)], "size was [1, 1, 1]"),
        (
            [replace(BOX, role="coin", message="Hi")],
            [replace(BOX, holes=[{"size": (0.5, 0.5, 2)}], role="door")],
            "role was",
        ),
    ],
)
def test_each_side_of_a_conflict_is_a_whole_level_with_the_other_changes(leveleditor, ours, theirs, words):
    extra = Marker(id="start")
    for name, objects in (("base", [BOX]), ("ours", ours), ("theirs", [*theirs, extra])):
        save(Level(objects=objects), f"{name}.json")
    done = leveleditor("merge", "base.json", "ours.json", "theirs.json", "-o", "out.json")
    assert done.returncode == 1 and '(id "a")' in done.stderr and words in done.stderr
    for side, objects in ((r"\1", ours), (r"\2", theirs)):
        pattern = r"<<<<<<< ours\n(.*?)=======\n(.*?)>>>>>>> theirs\n"
        Path("side.json").write_text(re.sub(pattern, side, Path("out.json").read_text(), flags=re.DOTALL))
        assert load("side.json") == Level(objects=[*objects, extra])


def test_a_file_that_both_sides_added_conflicts_where_they_differ(leveleditor):
    Path("base.json").touch()
    for name, color in (("ours", "red"), ("theirs", "blue")):
        save(Level(objects=[Box(size=(1, 1, 1), color=color), Marker()]), f"{name}.json")
    done = leveleditor("merge", "base.json", "ours.json", "theirs.json", "-o", "out.json")
    assert done.returncode == 1 and '(id "o0000001"): color' in done.stderr
    assert "o0000001-2" not in Path("out.json").read_text()


def test_an_object_added_by_script_is_not_taken_for_one_that_the_script_deleted():
    base = Level(objects=[Box(size=(1, 1, 1)), Marker()])
    box, marker = base.objects
    ours = Level(objects=[marker, Box(size=(2, 2, 2), role="coin")])
    merged = merge(base, ours, Level(objects=[replace(box, name="Gate"), marker]))
    assert [each.object_id for each in merged.conflicts] == [box.id]
    assert merged.ours == ours


def test_nested_fields_merge_and_renamed_ids_keep_their_links():
    def side(x, **settings):
        pair = (
            Box(id="pad1", role="teleporter", size=(x, 1, 1), target="end1"),
            Marker(id="end1", role="arrival", position=(x, 0, 0)),
        )
        return Level(objects=pair, **settings)

    base = Level(pawn={"gravity": 9}, properties={"a": 1, "b": 1})
    ours, theirs = (
        side(1, properties={"a": 2, "b": 1}),
        side(2, pawn={"gravity": 9, "radius": 0.2}, properties={"a": 1}),
    )
    merged = merge(base, ours, theirs)
    assert (merged.conflicts, merged.ours.properties) == ([], {"a": 2})
    assert (merged.ours.pawn.gravity, merged.ours.pawn.radius) == (20, 0.2)
    assert {each.id: each.target for each in merged.ours.objects if each.target} == {"pad1": "end1", "pad1-2": "end1-2"}


def test_a_damaged_side_leaves_the_output_as_it_was(leveleditor):
    save(Level(objects=[BOX]), "ours.json")
    Path("theirs.json").write_text('{"format": "leveleditor", "version": 1, "objects": [{')
    Path("base").touch()
    before, done = (
        Path("ours.json").read_bytes(),
        leveleditor("merge", "base", "ours.json", "theirs.json", "-o", "ours.json"),
    )
    assert (done.returncode, done.stderr[:12], Path("ours.json").read_bytes()) == (2, "theirs.json:", before)


def test_a_level_that_one_side_lacks_is_one_line(leveleditor):
    save(hall(), "a.json")
    said = [
        leveleditor("diff", *pair, "--no-route").stdout for pair in (("a.json", os.devnull), (os.devnull, "a.json"))
    ]
    assert said == [f"{verb} the level, with its {len(hall().objects)} objects\n" for verb in ("removed", "added")]


@pytest.mark.parametrize("fault", ['"size": [1, 1, 1], "sparkle": 1', '"size": "big"'], ids=["warning", "error"])
def test_merge_never_shows_the_name_of_a_temporary_file(leveleditor, fault):
    save(Level(objects=[BOX]), "base.json")
    Path(".merge_file_x").write_text(Path("base.json").read_text().replace('"size": [1, 1, 1]', fault))
    said = leveleditor(
        "merge", "base.json", "base.json", ".merge_file_x", "-o", "out.json", "--name", "hall.json"
    ).stderr
    assert "hall.json (theirs)" in said and ".merge_file" not in said


def test_merge_warns_of_a_link_that_only_both_changes_together_break(leveleditor):
    key = item("key", 3, 0, 1, id="key", key="cyan")
    for name, objects in {"base": [key], "ours": [], "theirs": [key, door(-8, "cyan", id="door")]}.items():
        save(Level(objects=[BOX, *objects]), f"{name}.json")
    done = leveleditor("merge", "base.json", "ours.json", "theirs.json", "-o", "out.json")
    assert done.returncode == 0 and 'needs the key "cyan", which the level does not have' in done.stderr
    assert leveleditor("merge", "out.json", "out.json", "out.json", "-o", "again.json").stderr == ""


def test_an_object_that_both_sides_generate_under_different_numbers_is_merged_once(leveleditor):
    for name, keys, coins in (("base", 1, 4), ("ours", 2, 4), ("theirs", 1, 8)):
        save(generate(8, 8, seed=3, keys=keys, coins=coins), f"{name}.json")
    assert leveleditor("merge", "base.json", "ours.json", "theirs.json", "-o", "out.json").returncode == 0
    merged, *sides = (
        [each.position for each in load(f"{name}.json").objects if each.role == "coin"]
        for name in ("out", "ours", "theirs")
    )
    assert len(merged) == len(set(merged)) and set(sides[0]) & set(sides[1]) <= set(merged)


def test_coins_that_nothing_needs_do_not_change_the_route(leveleditor):
    for coins in (5, 9):
        save(generate(8, 8, seed=3, keys=2, coins=coins), f"{coins}.json")
    assert re.search(r"Play: the route is still [\d.]+ m$", leveleditor("diff", "5.json", "9.json").stdout)


def test_a_change_in_time_of_under_a_second_is_told():
    old, new = (Play("solved", "", 20.0, seconds) for seconds in (4.2, 4.6))
    assert "time 4.2 → 4.6 s" in effects(old, new)


def _scripted(*extra, at=2, **last):
    """As a script makes a level: with no ids, so that all after the `extra` objects are renumbered."""
    objects = [Box(position=(x, 0, 0), size=(1, 1, 1)) for x in range(5)] + [Box(size=(2, 2, 2), role="finish", **last)]
    return Level(objects=[*objects[:at], *extra, *objects[at:]])


def _contents(level):
    return sorted(repr(replace(each, id="x")) for each in level.objects)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("at", [0, 2, 5])
@pytest.mark.parametrize("also", [{}, {"position": (0, 9, 0)}])
def test_an_edit_follows_an_object_that_the_other_side_has_renumbered(order, at, also):
    coin = Sphere(role="coin", radius=1)
    merged = merge(_scripted(), *(_scripted(coin, at=at, **also), _scripted(color="red"))[::order])
    assert not merged.conflicts and merged.ours == _scripted(coin, at=at, color="red", **also)
    assert difference(_scripted(), _scripted(coin, at=at, **also)).summary == "1 added" + ", 1 moved" * bool(also)


def test_both_sides_may_renumber_and_a_teleporter_keeps_its_target():
    def linked(*extra, at=1):
        level = _scripted(*extra, Marker(role="arrival"), at=at)
        target = next(each.id for each in level.objects if each.role == "arrival")
        return replace(level, objects=[*level.objects, Sphere(id="way", radius=1, role="teleporter", target=target)])

    coin, key = Sphere(role="coin", radius=1), Sphere(role="key", radius=1)
    merged = merge(linked(), linked(coin, replace(coin, radius=2)), linked(key))
    roles = {each.id: each.role for each in merged.ours.objects}
    assert not merged.conflicts and len(roles) == len(linked().objects) + 3
    assert [roles[each.target] for each in merged.ours.objects if each.target] == ["arrival"]


def test_a_maze_that_is_generated_again_on_both_sides_merges():
    base, ours, theirs = (generate(8, 8, seed=1, **more) for more in ({}, {"coins": 3}, {"keys": 1}))
    merged = merge(base, ours, theirs)
    assert [each.object_id for each in merged.conflicts] == []
    assert set(_contents(merged.ours)) == {*_contents(ours), *_contents(theirs)}


def test_deleting_a_renumbered_object_that_the_other_side_has_changed_is_a_conflict():
    objects = [replace(each, id="") for each in _scripted().objects]
    painted = Level(objects=[replace(each, color="red") if row == 1 else each for row, each in enumerate(objects)])
    (conflict,) = merge(_scripted(), Level(objects=objects[:1] + objects[2:]), painted).conflicts
    assert "the box at (1, 0, 0)" in conflict.message and "ours removed it" in conflict.message


@pytest.mark.parametrize(
    ("margins", "words"),
    [
        ((2.07, 0), "2.07 s → 0.00 s"),
        ((0.1, None), "0.10 s → none"),
        ((5, 3), "5.00 s → 3.00 s"),
        ((None, 3), ""),
        ((0.3, 0.32), ""),
    ],
)
def test_diff_tells_of_a_margin_that_has_become_tight_or_easy(margins, words):
    old, new = (Play("solved", "", 20.0, 4.0, margin=margin) for margin in margins)
    assert effects(old, new)[1:] == [f"tightest margin {words}"] * bool(words)


def test_an_object_that_was_changed_is_told_from_a_new_one_that_has_taken_its_number():
    first, last, new = (Box(position=(x, 0, 0), size=(side, 1, 1)) for x, side in ((0, 1), (1, 1), (9, 2)))
    ours, theirs = [first, new, replace(last, color="red")], [first, replace(last, opacity=0.5)]
    merged = merge(*(Level(objects=each) for each in ([first, last], ours, theirs)))
    assert merged.ours == Level(objects=[first, new, replace(last, color="red", opacity=0.5)])
