import pickle
import re
from pathlib import Path

import pytest

from leveleditor import LevelError, LevelWarning, load
from leveleditor.formats.base import DamagedLevel
from leveleditor.formats.files import open_level

EVERY_FIELD = Path(__file__).parents[1] / "data" / "every_field_v1.json"
CLEAN = EVERY_FIELD.read_text("utf-8")


def level_text(*objects, top=""):
    """The objects start on line 5."""
    lines = ",\n".join(f"    {item}" for item in objects)
    return f'{{\n  "format": "leveleditor", "version": 1,\n  {top}\n  "objects": [\n{lines}\n  ]\n}}\n'


def ball(name, rest=""):
    return f'{{"id": "{name}", "shape": "sphere", "radius": 1{rest}}}'


@pytest.fixture
def written(tmp_path):
    def write(text, name="level.json"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def damage(written):
    """Returns the mistakes, without the file's name, and the ids that were saved."""

    def read(text):
        with pytest.raises(DamagedLevel) as raised:
            load(written(text))
        mistakes = [line.partition("level.json:")[2] for line in str(raised.value).splitlines()]
        return mistakes, [item.id for item in raised.value.level.objects]

    return read


def in_capitals(match):
    return match[0].upper()


SPELLINGS = {
    "comments": lambda text: "// Mine\n/* two\n lines */" + text.replace(",\n", ', // "a": [1,\n') + "// end",
    "trailing commas": lambda text: text.replace("}\n  ]", "},\n  ], /* */").replace("]}", "],}"),
    "decimal points": lambda text: re.sub(r'("(version|sides|p|q|lives)": \d+)', r"\1.0", text),
    "keywords": lambda text: re.sub(
        r'"(shape|role|mode|effect)": "\w+"|leveleditor|\b(true|false)\b', in_capitals, text
    ),
    "keys": lambda text: re.sub(r'"(position|objects|pawn|gravity|speed|layers|hidden)":', in_capitals, text),
    "built-in textures": lambda text: re.sub(r"builtin:\w+", in_capitals, text),
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n"),
    "pasted from a page": lambda text: "```json\n" + text.replace("\n  ", "\n\u00a0\u00a0") + "```\n",
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["LEVEL.JSON", "уровень 迷路.txt"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_file_as_people_type_it_is_the_clean_level(written, spelling, name):
    assert SPELLINGS[spelling](CLEAN) != CLEAN
    assert load(written(SPELLINGS[spelling](CLEAN), name)) == load(EVERY_FIELD)


def test_text_that_looks_like_a_comment_or_a_keyword_stays(written):
    rest = r', "name": "a // b /* c */ ,] True \" //", "properties": {"Role": "BIG", "sides": 2.0},'
    (item,) = load(written(level_text(ball("A", rest)))).objects
    assert (item.id, item.name) == ("A", 'a // b /* c */ ,] True " //')
    assert repr(item.properties) == "{'Role': 'BIG', 'sides': 2.0}"


def test_the_editor_is_told_that_saving_drops_comments(written):
    assert "drops comments" in open_level(written("// note\n" + CLEAN)).notes[0]
    assert open_level(written(SPELLINGS["keys"](CLEAN))).notes == []


def test_css_colours_are_read(written):
    text = level_text(
        ball("a", ', "color": "Tomato", "gradient": "rgb(0 128 255)"'), top='"environment": {"sky": "navy"},'
    )
    level = load(written(text))
    assert (level.objects[0].color, level.objects[0].gradient, level.environment.sky) == (
        "#ff6347",
        "#0080ff",
        "#000080",
    )


def test_repeated_ids_are_replaced_with_a_warning(written):
    groups = '"groups": [{"id": "g", "name": "first"}, {"id": "g"}],'
    path = written(level_text(ball("a"), ball("a", ', "name": "copy"'), ball("a-2"), ball("a"), top=groups))
    with pytest.warns(LevelWarning) as caught:
        level = load(path)
    assert [(item.id, item.name) for item in level.objects] == [("a", ""), ("a-2", ""), ("a-3", "copy"), ("a-4", "")]
    assert [group.name for group in level.groups] == ["first"]
    assert str(caught[1].message) == f'{path}:6: the id "a" is used twice, so this one is now "a-3"'


def test_every_mistake_is_listed_with_its_line_object_and_field(damage):
    mistakes, kept = damage(
        level_text(
            '{"id": "a", "shape": "box", "position": [0, NaN, 0], "size": [1, -1, 1], "colour": "red", "opacity": 2}',
            ball("b"),
            '{"id": "c" "shape": "marker"}',
            '{"shape": "torus"}',
            ball("e", ',\n "role": "hazzard",\n "motion": {"path": []},\n "collider": {"size": [1, 1]}'),
            ball("f"),
            top='"pawn": {"radius": 1, "height": 1, "gravity": "low"}, "name": "Kept",',
        )
    )
    expected = [
        "3: pawn: height must be at least twice the radius",
        "3: pawn.gravity: expected a number",
        '5: object "a": position must be a finite number, not NaN',
        '5: object "a": size must be more than 0',
        '5: object "a": unknown key "colour"',
        '5: object "a": opacity must be from 0 to 1',
        "7: this is not valid JSON at column 16",
        '8: object 4: "radius" is missing',
        '8: object 4: "tube" is missing',
        '10: object "e": unknown role "hazzard"',
        '12: object "e": collider.size: expected 3 numbers',
    ]
    assert len(mistakes) == len(expected) and all(map(str.startswith, mistakes, expected)), "\n".join(mistakes)
    assert kept == ["b", "f"]


def test_the_valid_part_keeps_its_settings_and_folder_and_counts_what_it_lacks(written):
    path = written(level_text(ball("a"), "{oops}", "{}", top='"name": "Kept", "rules": {"lives": 0},'))
    with pytest.raises(DamagedLevel) as raised:
        load(path)
    damaged = pickle.loads(pickle.dumps(raised.value))
    assert (damaged.level.name, damaged.level.folder, damaged.left_out) == ("Kept", path.parent.resolve(), 3)


def test_a_file_cut_off_anywhere_gives_one_mistake_and_the_whole_objects(damage):
    text = level_text(ball("a"), ball("b", ', "name": "long", "fragile": true, "opacity": 0.5'))
    for end in range(text.index("}") + 1, len(text) - 1):
        mistakes, kept = damage(text[:end])
        assert len(mistakes) == 1 and "ends too early" in mistakes[0], text[:end]
        assert kept == ["a", "b"][: text[:end].count("}")]


def test_each_merge_conflict_is_named_and_both_sides_are_kept(damage):
    conflict = (
        f"<<<<<<< HEAD\n    {ball('b')}\n||||||| base\n    {ball('old')}\n=======\n    {ball('c')}\n>>>>>>> theirs\n"
    )
    text = level_text(ball("a"), "@", ball("d"), "@").replace("    @,\n", conflict).replace("    @\n", conflict)
    mistakes, kept = damage(text)
    assert mistakes == [f"{line}: a merge conflict is still marked here; resolve it" for line in (6, 14)]
    assert kept == ["a", "b", "b-2", "c", "c-2", "d"]


def test_what_only_follows_from_another_mistake_is_not_listed(damage):
    mover = ball("b", ', "role": "dor", "key": ["red"], "motion": {"path": []}, "opacity": 2')
    mistakes, _ = damage(level_text(ball("a"), mover, top='"pawn": {"radius": 1, "height": "tall"},'))
    assert [mistake.split(";")[0].split(",")[0] for mistake in mistakes] == [
        "3: pawn.height: expected a number",
        '6: object "b": unknown role "dor"',
        '6: object "b": opacity must be from 0 to 1',
    ]


def test_a_missing_comma_loses_nothing(damage):
    assert damage(level_text(ball("a") + "\n    " + ball("b"))) == (
        ["6: a comma is missing before this; add it"],
        ["a", "b"],
    )


def test_a_later_version_is_not_picked_apart(written):
    with pytest.raises(LevelError) as raised:
        load(written(level_text(ball("a"), '{"shape": "cone"}').replace('"version": 1', '"version": 3')))
    assert type(raised.value) is LevelError
    assert str(raised.value).endswith(":2: the file has version 3, and this release reads up to 2; update leveleditor")


def test_a_flood_of_mistakes_is_cut_short(damage):
    mistakes, kept = damage(level_text(*['{"shape": "box"}'] * 1200, ball("a")))
    assert (len(mistakes), mistakes[-1], kept) == (1001, " only the first 1,000 mistakes are listed", ["a"])


def test_messages_hold_no_terminal_commands_and_stay_short(damage):
    (mistake,), _ = damage(level_text(ball("a"), ball("\\u009b2J", ', "color": "' + "x" * 9000 + '"')))
    assert mistake.isprintable() and len(mistake) < 1100
