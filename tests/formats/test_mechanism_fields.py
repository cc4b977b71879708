"""Mechanisms in the level file and in the exports."""

import json

import numpy as np
import pytest

from leveleditor import Box, Level, LevelError, LevelWarning, export, load, save, solve
from leveleditor.analysis.route.line import route_through
from leveleditor.formats.writing import WriteOptions, export_level
from leveleditor.locations import TEMPLATES
from tests.formats.exports.reading import routes_in

SWITCHES, LIFTS = (load(TEMPLATES / name) for name in ("5_switches_and_gates.json", "6_lifts_and_leaps.json"))


@pytest.mark.parametrize(
    ("fields", "version"),
    [
        ({"role": "hazard", "motion": {"path": [(1, 0, 0)]}}, 1),
        ({"role": "hazard", "motion": {"path": [(1, 0, 0)], "phase": 1}}, 2),
        ({"motion": {"path": [(1, 0, 0)]}}, 2),
        ({"role": "spring"}, 2),
        ({"role": "door", "coins": 0}, 2),
        ({"required": True}, 2),
    ],
)
def test_only_a_level_with_mechanisms_is_of_version_2(fields, version, tmp_path):
    level = Level(objects=[Box(size=(1, 1, 1), **fields)])
    save(level, tmp_path / "level.json")
    assert (json.loads((tmp_path / "level.json").read_text())["version"], load(tmp_path / "level.json")) == (
        version,
        level,
    )


def test_a_door_with_coins_keeps_a_key_that_is_named_key(tmp_path):
    save(Level(objects=[Box(size=(1, 1, 1), role="door", coins=1, key="key")]), tmp_path / "level.json")
    assert load(tmp_path / "level.json").objects[0].key_names == ("key",)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ('"signal": "a"', 'signal may be only on a switch, and this is a "solid"'),
        ('"role": "switch", "signal": "!a"', 'signal must be a name that does not begin with "!"'),
        ('"role": "switch", "action": "flip"', "unknown action"),
        ('"role": "switch", "action": "toggle", "seconds": 2', 'seconds is for the action "on"'),
        ('"role": "switch", "seconds": 0', "seconds must be from 0.01"),
        ('"when": "a"', "when: expected a list"),
        ('"when": ["!"]', "when must list signals"),
        ('"role": "spring", "launch": -1', "launch must be from 0.01"),
        ('"role": "door", "coins": "most"', "coins"),
        ('"role": "door", "coins": 1.5', "coins"),
        ('"role": "coin", "coins": 2', "coins may be only on a door or a finish"),
        ('"role": "arrival"', "may be only on a marker"),
        ('"message": "Ouch"', "message may be only on what does not block"),
        ('"motion": {"path": [[1, 0, 0]], "mode": "restart"}', "cannot jump back"),
        ('"motion": {"path": [[1, 0, 0]], "pause": -1}', "pause must be from 0"),
    ],
)
def test_a_wrong_field_is_an_error_with_its_line(fields, words, tmp_path):
    path = tmp_path / "level.json"
    path.write_text(
        f'{{"format": "leveleditor", "version": 2, "objects": [\n{{"shape": "sphere", "radius": 1,\n{fields}}}]}}'
    )
    with pytest.raises(LevelError, match=f"level.json:3: .*{words}"):
        load(path)


def test_baked_json_carries_mechanisms(tmp_path):
    export(LIFTS, tmp_path / "out.json", "baked")
    objects = json.loads((tmp_path / "out.json").read_text())["objects"]
    assert {each["target"] for each in objects if each["role"] == "teleporter"} == {"up", "across"}
    assert sorted((each["motion"]["pause"], each["motion"]["seconds"]) for each in objects if each["motion"]) == [
        (1.5, 7),
        (1.5, 8.6),
    ]
    assert [each["coins"] for each in objects if each["role"] == "finish"] == ["all"]


def test_gltf_has_each_roles_own_fields_and_no_others(tmp_path):
    export(SWITCHES, tmp_path / "out.glb")
    data = (tmp_path / "out.glb").read_bytes()
    extras = [
        node.get("extras", {}) for node in json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])["nodes"]
    ]
    switches = [(each["signal"], each["action"], each.get("seconds")) for each in extras if "signal" in each]
    assert switches == [("amber", "on", None), ("teal", "on", 3), ("violet", "toggle", None)]
    assert [each["when"] for each in extras if "when" in each] == [["!amber"], ["!teal"], ["violet"]]


def test_the_printed_plan_captions_mechanisms(tmp_path):
    for level, captions in (
        (SWITCHES, ["teal 3 s", "unless teal", "violet toggle"]),
        (LIFTS, ["ferry", "lift", "1, to 2", "all coins"]),
    ):
        export(level, tmp_path / "plan.svg")
        assert [each for each in captions if f">{each}<" not in (tmp_path / "plan.svg").read_text()] == []


def test_a_teleport_breaks_the_route_on_the_plan(tmp_path):
    stretches = route_through(LIFTS, pytest.fail)
    export_level(LIFTS, tmp_path / "plan.svg", WriteOptions(route=stretches))
    assert len(routes_in(tmp_path / "plan.svg")) >= len(stretches) == 2
    assert solve(LIFTS).length == pytest.approx(
        sum(np.linalg.norm(np.diff(part, axis=0)[:, ::2], axis=1).sum() for part in stretches)
    )


@pytest.mark.parametrize("name", ["js", "rows"])
def test_script_maps_say_what_they_lose(name, tmp_path):
    with pytest.warns(LevelWarning) as said:
        export(SWITCHES, tmp_path / "out.js", name)
    text = " ".join(str(each.message) for each in said)
    assert all(words in text for words in ("conditions of gates", "signals", "timers", "messages"))
