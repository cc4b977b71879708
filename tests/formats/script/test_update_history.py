"""Updates over time: after saving, after earlier updates, and after edits made elsewhere."""

import json
import random
import shutil

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

import leveleditor
from leveleditor import LevelError
from leveleditor.cli.export import export
from leveleditor.formats.script.update import plan_update, update_script
from leveleditor.model.shapes import Box, Marker, Motion, Sphere

THREE = "map = [ROW(1), ROW(2), ROW(3)]"
PICTURED = "map = [[%s, 0, 0, 0, 0, 0, 200, 200, './img/a.png'], [200, 0, 0, 0, 0, 0, 200, 200, '%s']]"


@pytest.mark.parametrize("copied_to", [".", "copy"])
def test_a_level_saved_in_another_folder_names_images_as_the_script_does(game, tmp_path, copied_to):
    game = game(PICTURED % (100, "img/a.png"))
    (tmp_path / "levels").mkdir()
    leveleditor.save(game.level, tmp_path / "levels/one.json")
    game.level = leveleditor.load(tmp_path / "levels/one.json")
    if copied_to != ".":
        (tmp_path / copied_to).mkdir()
        game.path = shutil.copy(game.path, tmp_path / copied_to / "game.js")
    assert not game.update().changes_script
    game.move(1, 7).change(2, texture="../img/b.png").update()
    assert game.holds(PICTURED % (700, "img/b.png"))


def test_updates_follow_one_another_and_an_undo(game):
    game = game("map = [ROW(1), [200, 0, 0, 0, 0, 0, 200, 200, 'pink'], ROW(3)]")
    first = game.level.objects
    game.move(1, 7).delete(2).add(9).update()
    game.move(7, 8).move(9, 6).update()
    assert game.holds("map = [ROW(8), ROW(3), ROW(6)]")
    game.level = replace(game.level, objects=first)
    game.update()
    assert game.holds("map = [ROW(1), ROW(3), ROW(2)]")


def test_the_command_remembers_its_updates_and_leaves_the_level_file_alone(game, tmp_path):
    game, file = game(THREE), tmp_path / "level.json"

    def update():
        leveleditor.save(game.level, file)
        saved = file.read_bytes()
        result = CliRunner().invoke(export, [str(file), "-o", str(game.path), "--update"])
        assert result.exit_code == 0 and file.read_bytes() == saved
        return result.stdout

    game.move(1, 7).add(9)
    assert "1 row changed, 1 row added; the version before is game.js.1.bak" in update()
    assert "no row has changed" in update()
    game.move(7, 1).move(9, 6)
    update()
    assert game.holds("map = [ROW(1), ROW(2), ROW(3), ROW(6)]")
    game.write(THREE)  # as from a backup
    update()
    assert game.holds("map = [ROW(1), ROW(2), ROW(3), ROW(6)]")


def test_an_update_that_was_not_remembered_is_not_made_twice(game):
    game = game("map = [ROW(1), ROW(3), ROW(2)]").move(1, 7).delete(2).add(9)
    update_script(game.level, game.path)
    assert not update_script(game.level, game.path).changes_script


RED_1, RED_7 = (f'[{x}, 0, 0, 0, 0, 0, 200, 200, "red"]' for x in (100, 700))


@pytest.mark.parametrize(
    ("theirs", "merged"),
    [
        ("// new\nmap = [ROW(5), ROW(1), ROW(2), ROW(3)]", "// new\nmap = [ROW(5), ROW(7), ROW(3), ROW(9)]"),
        ("map = [ROW(1), ROW(2), ROW(4)]", "map = [ROW(7), ROW(4), ROW(9)]"),
        ("map = [ROW(1), ROW(2)]", "map = [ROW(7), ROW(9)]"),
        ("map = [ROW(1), ROW(3)]", "map = [ROW(7), ROW(3), ROW(9)]"),
        ("map = [ROW(3), ROW(2), ROW(1)]", "map = [ROW(3), ROW(7), ROW(9)]"),
        ("map = [ROW(7), ROW(2), ROW(3)]", "map = [ROW(7), ROW(3), ROW(9)]"),
        (f"map = [{RED_1}, ROW(2), ROW(3)]", f"map = [{RED_7}, ROW(3), ROW(9)]"),
        (f"map = [ROW(5), {RED_1}, ROW(2), ROW(3)]", f"map = [ROW(5), {RED_7}, ROW(3), ROW(9)]"),
    ],
)
def test_edits_made_elsewhere_stay(game, theirs, merged):
    game = game(THREE).move(1, 7).delete(2).add(9)
    game.write(theirs)
    game.update()
    assert game.holds(merged)
    assert not game.update().changes_script
    game.move(7, 8).update()
    assert game.holds(merged.replace("ROW(7)", "ROW(8)").replace("700", "800"))


def test_a_constant_changed_elsewhere_stays(game):
    script = "H = %s; map = [[%s, 0, 0, 0, 0, 0, 200, H, 'red'], [200, 0, 0, 0, 0, 0, 200, H, 'red']]"
    game = game(script % (200, 100)).move(1, 7)
    game.write(script % (300, 100))
    assert "edits made elsewhere, to 2 rows, stay" in game.update().warnings[0]
    assert game.holds(script % (300, 700))


@pytest.mark.parametrize(
    ("theirs", "reason"),
    [
        ("map = [\nROW(5), ROW(2), ROW(3)]", ":2: the position of the row of o0000001 in map changed both here and"),
        ("map = [ROW(2), ROW(3)]", "o0000001 in map was changed in the level, and was deleted here"),
        ("map = [ROW(1), ROW(5), ROW(3)]", "o0000002 in map was changed here, and deleted in the level"),
        ("map = [ROW(4), ROW(5), ROW(2), ROW(3)]", "cannot be told from the others"),
        ("walls = [ROW(1), ROW(2), ROW(3)]", "read from `map` in game.js, and this script has no such rows"),
        ("map = [ROW(1) ROW(2)]", "a comma is missing"),
    ],
)
def test_a_conflict_is_refused_with_its_reason(game, theirs, reason):
    game = game(THREE).move(1, 7).delete(2)
    game.write(theirs)
    with pytest.raises(LevelError, match=reason):
        game.update()
    assert game.holds(theirs)


def test_another_script_or_another_level_is_refused(game):
    game = game(THREE).add(9)
    with pytest.raises(LevelError, match="no such script"):
        update_script(game.level, game.path.with_name("other.js"))
    with pytest.raises(LevelError, match="did not come from a script"):
        update_script(leveleditor.Level(), game.path)
    for rows in (None, {}, {"map": 3}, {"map": '[["a", [1], []]]'}):
        with pytest.raises(LevelError, match="import the script again"):
            update_script(replace(game.level, source={**game.level.source, "rows": rows}), game.path)
    game.write("map = [[0, 5, 0, 90, 0, 0, 70, 70, 'red']]")
    with pytest.raises(LevelError, match="hardly any of its rows"):
        game.update()


def test_a_change_between_planning_and_writing_is_not_overwritten(game):
    game = game(THREE).add(9)
    update = plan_update(game.level, game.path)
    game.write("// mine\n" + THREE)
    with pytest.raises(LevelError, match="has just changed it"):
        update.write()
    assert game.holds("// mine\n" + THREE)


def test_the_first_backup_and_the_latest_are_kept(game):
    game = game(THREE)
    original = game.path.read_bytes()
    for x in range(10, 22):
        before = game.path.read_bytes()
        assert game.add(x).update().backup.read_bytes() == before
    assert len(list(game.path.parent.glob("*.bak"))) == 10
    assert game.path.with_name("game.js.1.bak").read_bytes() == original


def test_a_copy_is_a_new_row_and_a_cut_and_paste_is_none(game):
    game = game(THREE)
    game.put(replace(game.at(1), id="copy", position=(9, 0, 0))).change(2, id="pasted", source=None).update()
    assert game.holds("map = [ROW(1), ROW(2), ROW(3), ROW(9)]")


def test_a_new_role_moves_the_row_to_its_array(game):
    game = game("map = [ROW(1), ROW(2), ROW(3)];\ncoins = [[0, 0, 0, 0, 0, 0, 9, 9, 'gold', 50]];\nkeys = [];")
    report = game.change(1, role="coin").change(2, role="key").change(3, role="hazard").update()
    coins = "[0, 0, 0, 0, 0, 0, 9, 9, 'gold', 50], [100, 0, 0, 0, 0, 0, 200, 200, 'pink', 50]"
    key = '[200, 0, 0, 0, 0, 0, 200, 200, "pink"]'
    assert game.holds(f"map = [ROW(3)];\ncoins = [{coins}];\nkeys = [\n  {key}\n];")
    assert report.losses == ["the script has no array for the role hazard, so these stay in map: o0000003"]
    game.delete(2).update()
    assert game.holds(f"map = [ROW(3)];\ncoins = [{coins}];\nkeys = [\n];")


def test_a_new_object_joins_the_array_with_rows_like_it(game):
    script = "floors = [[0, 0, 0, 90, 0, 0, 9, 9, 'tan']]; walls = [ROW(1)%s]"
    game = game(script % "", array={"floors": "solid", "walls": "solid"})
    game.add(9).update()
    assert game.holds(script % ", ROW(9)")


def test_a_box_is_six_rows_that_move_and_go_together(game):
    game = game(THREE).put(Box(id="box", position=(9, 0, 0), size=(1, 2, 3)))
    assert game.update().added == 6
    assert game.move(9, 8).update().changed == 6
    game.delete(8).update()
    assert game.holds(THREE)


def test_what_rows_cannot_hold_is_listed(game):
    game = game("map = [ROW(1)]; coins = [ROW(2)]; new player(400, 0, 0)")
    game.put(Sphere(id="ball", radius=1), Marker(id="flag", role="checkpoint")).add(9, role="door")
    game.change(2, motion=Motion(path=((1, 0, 0),))).change(4, rotation=(0, 90, 0))
    game.level = replace(game.level, rules={"lives": 1})
    report = game.update()
    assert not report.changes_script
    for words in ("ball", "flag", "new9", "motion", "heading", "rules"):
        assert sum(words in line for line in report.losses) == 1


def test_text_from_a_level_never_becomes_code(game):
    game = game(THREE)
    game.add(9, source={"array": "map", "cells": [{"js": "steal()"}]}, texture='a"); steal(); ("\n.png').update()
    assert game.reread().objects[-1].texture == 'a"); steal(); ("\n.png'
    assert len(json.loads(game.path.read_text().removeprefix("map = "))) == 4


@pytest.mark.parametrize("seed", range(8))
def test_after_any_edits_the_script_reads_as_the_level(game, seed):
    dice = random.Random(seed)
    game = game(
        "const a = [ROW(1), /* , */ ROW(2)\n], w = x => [x, 0, 0, 0, 0, 0, 50, 50, 'a.png', 1];\nmap = [\n w(300),\n"
        " ...a, {x: 400, y: 0, z: 0, w: 9, h: 9}, // c\n ROW(5)\n]\nmap.push(ROW(6))\ncoins = [ROW(7)]"
    )
    looks = [{"color": "#102030", "texture": None}, {"texture": "b c.png"}, {"role": "coin"}, {"role": "solid"}]
    for step in range(10, 40):
        x = dice.choice(game.level.objects).position[0]
        if (choice := dice.random()) < 0.3 or len(game.level.objects) < 4:
            game.add(step)
        elif choice < 0.5:
            game.delete(x)
        else:
            turn = [dice.choice([0, 90, -90, 180, 33.3]) for _ in "xyz"]
            game.change(x, position=(step, dice.random(), 0), rotation=turn, **dice.choice(looks))
        if dice.random() < 0.5:
            game.update()
            assert shown(game.reread()) == shown(game.level)


def shown(level):
    def rounded(numbers):
        return [round(number, 3) % 360 for number in numbers]

    return sorted((o.position, rounded(o.rotation), o.size, o.role, o.texture or o.color) for o in level.objects)
