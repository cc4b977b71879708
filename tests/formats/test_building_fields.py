"""Holes, backs, stairs and parts, in the level file and in every export."""

import json
import struct
import warnings
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import (
    Box,
    Level,
    LevelError,
    LevelWarning,
    Marker,
    Sphere,
    Stairs,
    export,
    load,
    save,
    simulate,
)
from leveleditor.editing.safety import journal
from leveleditor.formats.base import DamagedLevel
from leveleditor.formats.script.update import update_script
from leveleditor.formats.writing import encoded
from leveleditor.geometry.pieces import plain_pieces
from leveleditor.model.holes import Hole, cells_of
from leveleditor.play.runs.replay import fingerprint
from tests.levels import floor, wall

DATA = Path(__file__).parents[1] / "data"
DOORWAY = {"size": (1, 2, 1), "offset": (0, -0.25, 0)}
STAIRS = Stairs(id="stairs", position=(0, 1, -4), size=(2, 2, 4), steps=8)


def written(tmp_path, objects, **top):
    lines = ",\n".join(map(json.dumps, objects))
    head = json.dumps({"format": "leveleditor", "version": 2, **top})[:-1]
    (tmp_path / "level.json").write_text(f'{head},\n"objects": [\n{lines}]}}')
    return tmp_path / "level.json"


def exported(level, path, **options):
    with warnings.catch_warnings(action="ignore"):
        export(level, path, **options)
    return path


@pytest.mark.parametrize(
    ("level", "version"),
    [
        (Level(objects=[wall(group="a")], groups=[{"id": "a", "name": "A"}]), 1),
        (Level(objects=[wall(holes=[DOORWAY])]), 2),
        (Level(objects=[wall(back={})]), 2),
        (Level(objects=[STAIRS]), 2),
        (Level(groups=[{"id": "a", "parent": "b"}, {"id": "b"}]), 2),
        (Level(schema="level.schema.json"), 2),
    ],
)
def test_a_level_is_saved_with_the_lowest_version_that_holds_it(level, version, tmp_path):
    save(level, tmp_path / "level.json")
    assert json.loads((tmp_path / "level.json").read_text())["version"] == version
    assert load(tmp_path / "level.json") == level


@pytest.mark.parametrize("seed", range(20))
def test_the_blocks_are_exactly_what_the_holes_leave(seed):
    rng = np.random.default_rng(seed)
    holes = tuple(Hole(size=rng.uniform(0, 3, 3).round(1), offset=rng.uniform(-2, 2, 3).round(1)) for _ in range(6))
    points, corners = rng.uniform(-2, 2, (2000, 3)), np.array(cells_of((4, 4, 4), holes).corners())
    covers = ((points[:, None] > corners[..., 0]) & (points[:, None] < corners[..., 1])).all(axis=2).sum(axis=1)
    is_cut = np.any([(np.abs(points - hole.offset) < np.array(hole.size) / 2).all(axis=1) for hole in holes], axis=0)
    assert (covers == ~is_cut).all()


@pytest.mark.parametrize("collider", [None, {"size": (6, 2.5, 0.5)}])
def test_the_pawn_goes_through_a_hole_and_up_stairs_as_it_does_with_their_pieces(collider):
    objects = [floor(), wall(length=6, holes=[DOORWAY], collider=collider), STAIRS, Marker(position=(0, 0, 2))]
    pieces = [replace(piece, id="") for item in objects for piece in plain_pieces(item)]
    whole, loose = (
        simulate(Level(objects=each), [{"ticks": 195, "move": [0, 1]}]).positions for each in (objects, pieces)
    )
    assert whole[-1, 1] == pytest.approx(2, abs=0.02)
    assert np.allclose(whole, loose, atol=1e-4)
    assert (
        simulate(Level(objects=objects), [{"ticks": 30, "move": [1, 0]}, {"ticks": 99, "move": [0, 1]}]).positions[
            -1, 2
        ]
        > 0
    )


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        ({"shape": "sphere", "radius": 1, "holes": [DOORWAY]}, "holes may be only on a rectangle or a box"),
        ({"shape": "stairs", "size": [1, 1, 1], "steps": 2, "back": {}}, "back may be only on"),
        ({"shape": "rectangle", "size": [1, 1], "holes": [DOORWAY]}, "holes leave nothing"),
        ({"shape": "rectangle", "size": [9, 9], "holes": [{"size": [1, 1]}]}, "holes.size: expected 3 numbers"),
        ({"shape": "rectangle", "size": [9, 9], "holes": [{"size": [1, -1, 1]}]}, "size must be from 0"),
        (
            {
                "shape": "box",
                "size": [9, 9, 9],
                "holes": [{"size": [0.1] * 3, "offset": [n / 30] * 3} for n in range(99)],
            },
            "too many",
        ),
        ({"shape": "rectangle", "size": [1, 1], "back": {"colour": "red"}}, 'nearest known key is "color"'),
        ({"shape": "stairs", "size": [1, 1, 1]}, '"steps" is missing'),
    ],
)
def test_a_bad_field_is_refused_with_its_line(tmp_path, item, cause):
    with pytest.raises(LevelError, match=f"level.json:3: .*{cause}"):
        load(written(tmp_path, [item]))


def test_a_hole_outside_its_object_is_kept_with_a_warning(tmp_path):
    item = {"id": "w", "shape": "rectangle", "size": [4, 3], "holes": [DOORWAY, DOORWAY | {"offset": [9, 0, 0]}]}
    with pytest.warns(LevelWarning, match='level.json:3: object "w": hole 2 lies outside'):
        assert len(load(written(tmp_path, [item])).objects[0].holes) == 2


def copy(key, x, **more):
    return {"id": key, "part": "p", "position": [x, 0, 0], **more}


def ball(key, x, **more):
    return {
        "id": f"{key}-ball",
        "shape": "sphere",
        "radius": 1,
        "position": [x, 1, 0],
        "group": key,
        "member": "m",
        **more,
    }


@pytest.mark.parametrize(
    ("groups", "objects", "warning", "linked"),
    [
        ([{"id": "a", "parent": "a"}], [ball("a", 0)], "inside itself", ""),
        ([{"id": "a", "parent": "b"}, {"id": "b", "parent": "a"}], [ball("a", 0)], "inside itself", ""),
        ([{"id": f"g{n}", "parent": f"g{n + 1}" * (n < 99)} for n in range(100)], [ball("g0", 0)], "too deeply", ""),
        ([{"id": "a", "parent": "gone"}], [ball("a", 0)], '"gone", which is missing', ""),
        ([copy("a", 0), copy("b", 5), copy("c", 9)], [ball("a", 1), ball("b", 5), ball("c", 9)], '"a" differs', "bc"),
        ([copy("a", 0), copy("b", 5)], [ball("a", 0), ball("b", 5, color="red")], '"b" differs', "a"),
        ([copy("a", 0), copy("b", 5)], [ball("a", 0)], "holds no objects", "a"),
        ([copy("a", 0), copy("b", 5)], [ball("a", 0), ball("b", 5, member="")], 'no "member"', "a"),
        ([copy("a", 0), copy("b", 5, parent="a", member="g")], [ball("a", 0), ball("b", 5)], "its own part", "a"),
    ],
)
def test_a_broken_group_or_link_is_repaired_with_a_warning_and_no_object_changes(
    tmp_path, groups, objects, warning, linked
):
    with pytest.warns(LevelWarning, match=warning):
        level = load(written(tmp_path, objects, groups=groups))
    assert (
        level.objects
        == Level(objects=[Sphere(**{k: v for k, v in item.items() if k != "shape"}) for item in objects]).objects
    )
    assert ("".join(group.id for group in level.groups if group.part), len(level.groups)) == (linked, len(groups))
    save(level, tmp_path / "again.json")
    with warnings.catch_warnings(action="error"):
        assert load(tmp_path / "again.json") == level


def test_saving_a_copy_that_differs_from_its_part_warns(tmp_path):
    level = load(written(tmp_path, [ball("a", 0), ball("b", 5)], groups=[copy("a", 0), copy("b", 5)]))
    with pytest.warns(LevelWarning, match="'b' differs .* will open unlinked"):
        save(replace(level, objects=[level.objects[0], replace(level.objects[1], radius=2)]), tmp_path / "b.json")


def test_a_copy_that_has_lost_a_member_to_a_mistake_is_unlinked_in_what_is_left(tmp_path):
    objects = [ball("a", 0), ball("b", 5), ball("b", 5, id="bad", member="bad", radius="?")]
    with pytest.raises(DamagedLevel) as caught:
        load(written(tmp_path, [*objects, ball("a", 0, id="good", member="bad")], groups=[copy("a", 0), copy("b", 5)]))
    assert [bool(group.part) for group in caught.value.level.groups].count(True) == 1


def test_baked_gives_plain_pieces_that_name_their_object():
    level = Level(objects=[STAIRS, floor(), wall(holes=[DOORWAY], back={"color": "red", "texture": "builtin:brick"})])
    baked = json.loads(encoded(level, "baked"))
    pieces = [(item["shape"], item["part_of"]) for item in baked["objects"]]
    assert pieces == [("rectangle", None), *[("box", "stairs")] * 8, *[("rectangle", "wall")] * 3]
    assert len({item["id"] for item in baked["objects"]}) == 12
    assert [item["size"][1] for item in baked["objects"][1:9]] == [0.25 * n for n in range(1, 9)]
    assert (baked["objects"][-1]["back"]["tint"], list(baked["images"])) == ("#ff0000", ["builtin:brick"])


def test_gltf_has_a_primitive_for_each_side_and_nests_its_groups():
    groups = [{"id": "inner", "name": "In", "parent": "outer"}, {"id": "outer", "name": "Out"}]
    data = encoded(
        Level(objects=[wall(holes=[DOORWAY], back={"color": "red"}, group="inner"), STAIRS], groups=groups), "glb"
    )
    file = json.loads(data[20 : 20 + struct.unpack("<I", data[12:16])[0]])
    nodes = file["nodes"]
    outer = next(nodes[index] for index in file["scenes"][0]["nodes"] if nodes[index]["name"] == "Out")
    inner = nodes[outer["children"][0]]
    sides = file["meshes"][nodes[inner["children"][0]]["mesh"]]["primitives"]
    assert (outer["name"], inner["name"]) == ("Out", "In")
    assert [file["materials"][each["material"]]["doubleSided"] for each in sides] == [False, False]
    assert [file["accessors"][each["indices"]]["count"] for each in sides] == [30, 30]


def test_a_script_gets_the_pieces_and_follows_an_opening_that_moves(tmp_path):
    script = exported(Level(objects=[floor(), wall(length=6)]), tmp_path / "map.js")
    level = load(script)
    ground, side = sorted(level.objects, key=lambda item: item.position[1])
    for x, widths in ((0, [1, 2.5, 2.5]), (1, [1, 1.5, 3.5])):
        level = replace(level, objects=[ground, replace(side, holes=[DOORWAY | {"offset": (x, -0.25, 0)}])])
        level = replace(level, source=update_script(level, script).new_source)
        assert sorted(item.size[0] for item in load(script).objects if item.position[1]) == widths
    box = Box(size=(4, 3, 0.2), color="blue", back={"color": "red"})
    faces = load(exported(Level(objects=[box, STAIRS]), tmp_path / "new.js")).objects
    assert (len(faces), [item.position[2] for item in faces if item.color == "#ff0000"]) == (54, [-0.1])


def test_the_image_of_a_back_goes_with_the_level(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "tile.png").write_bytes((DATA.parents[1] / "resources/textures/brick.png").read_bytes())
    level = Level(objects=[wall(back={"texture": "tile.png"})], folder=tmp_path)
    assert load(exported(level, tmp_path / "a/level.json")).objects[0].back.texture == "../tile.png"
    copied = load(exported(level, tmp_path / "a/copy.json", copy_textures=True)).objects[0].back.texture
    assert (tmp_path / "a" / copied).is_file()
    assert copied.startswith("textures/")


def test_holes_and_backs_make_runs_out_of_date():
    assert len({fingerprint(Level(objects=[wall(**each)])) for each in ({}, {"holes": [DOORWAY]}, {"back": {}})}) == 3


def test_a_recovery_file_of_version_2_gives_the_whole_level():
    path = DATA / "every_field_v2.recovery"
    assert journal.recover(path, journal.read_header(path)).level == load(DATA / "every_field_v2.json")
