"""Groups that nest, and parts whose copies follow each other."""

from contextlib import suppress

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import Box, Cylinder, Level, LevelError, Sphere, check, load, save
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations import grouping
from leveleditor.editing.operations.arrange import circle_array, line_array
from leveleditor.editing.operations.copies import clipboard_text, copies, from_clipboard
from leveleditor.editing.operations.transform import mirrored, moved, quarter_turned, shifted
from leveleditor.editing.part_library import SHIPPED_PARTS, part_level, read_part
from leveleditor.editing.proposal import Rigid
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, vector
from leveleditor.geometry.parts import broken_links
from leveleditor.model import presets
from leveleditor.model.groups import Group
from scripts import make_parts
from tests.levels import saved

BASE = Box(id="base", name="Base", position=(0, 0.25, 0), size=(1, 0.5, 1))
KNOB = Sphere(id="knob", name="Knob", position=(1, 1, 0.5), radius=0.2)


def with_copies(count=3, objects=(BASE, KNOB)):
    document = Document(Level(objects=objects))
    document.apply(grouping.made_part(document, document.level.objects), "Make part")
    document.apply(line_array(document, document.level.objects, count, vector([10, 0, 0])), "Array")
    return document


def named(document, name):
    return sorted((item for item in document.objects.values() if item.name == name), key=lambda item: item.position)


def copy_at(document, place):
    groups = sorted(
        (each for each in document.settings.groups if each.part and not each.parent), key=lambda each: each.position
    )
    return grouping.objects_of(document, groups[place])


def is_linked(document):
    return not broken_links(document.objects.values(), document.settings.groups)


def test_groups_nest_and_get_names_of_their_own():
    document = Document(Level(objects=[BASE, KNOB]))
    document.apply(grouping.grouped(document, [BASE]), "Group")
    document.apply(grouping.grouped(document, document.level.objects), "Group")
    document.apply(copies(document, [document.level.objects]), "Duplicate")
    groups = sorted(document.settings.groups, key=lambda group: group.name)
    assert [group.name for group in groups] == ["Group 1", "Group 2", "Group 3", "Group 4"]
    assert sorted(len(document.ids_in(group.id)) for group in groups) == [1, 1, 2, 2]
    document.apply(grouping.ungrouped(document, document.level.objects), "Ungroup")
    assert [(group.parent, len(document.ids_in(group.id))) for group in document.settings.groups] == [("", 1)] * 2
    document.apply(Edit(remove=list(document.objects)), "Delete")
    assert not document.settings.groups


def test_a_level_whose_groups_only_move_stays_at_version_1():
    document = Document(Level(objects=[BASE, KNOB]))
    document.apply(grouping.grouped(document, document.level.objects), "Group")
    document.apply(Edit(shifted(document.level.objects, UP)), "Move")
    assert b'"version": 1' in saved(document)
    document.apply(Edit(quarter_turned(document.level.objects, 1, 1)), "Turn")
    assert document.settings.groups[0].rotation == (0, 90, 0)


def test_adding_removing_moving_and_painting_a_member_reach_every_copy_in_one_step():
    document = with_copies()
    before = saved(document)
    knob = named(document, "Knob")[1]
    document.apply(Edit([replace(knob, position=(11, 2, 0), color="red")]), "Change")
    assert [(item.position, item.color) for item in named(document, "Knob")] == [
        ((x, 2, 0), "#ff0000") for x in (1, 11, 21)
    ]
    document.apply(Edit([Box(name="Cap", position=(10, 3, 0), size=(1, 1, 1), group=knob.group)]), "Add")
    assert [item.position[0] for item in named(document, "Cap")] == [0, 10, 20]
    document.apply(Edit(remove=[knob.id]), "Delete")
    assert not named(document, "Knob")
    assert is_linked(document)
    document.go_to(document.history.position - 3)
    assert saved(document) == before


@pytest.mark.parametrize(
    "place",
    [
        lambda objects: shifted(objects, vector([0, 3, 5])),
        lambda objects: moved(objects, Rigid.about(vector([10, 0, 0]), rotation.matrix((20, 37, -50)))),
        *(lambda objects, axis=axis: mirrored(objects, axis) for axis in range(3)),
    ],
)
def test_a_whole_copy_moves_alone_and_later_edits_go_through_its_frame(place):
    document = with_copies()
    others = copy_at(document, 0) + copy_at(document, 2)
    document.apply(Edit(place(copy_at(document, 1))), "Place")
    assert copy_at(document, 0) + copy_at(document, 2) == others
    document.apply(Edit([replace(document.objects["knob"], position=(0, 2.25, 0))]), "Move")
    gaps = [np.linalg.norm(np.subtract(a.position, b.position)) for a, b in (copy_at(document, n) for n in range(3))]
    assert gaps == pytest.approx([2, 2, 2], abs=1e-5)
    assert is_linked(document)


def test_deleting_or_unlinking_a_copy_leaves_the_others():
    document = with_copies()
    document.apply(Edit(remove=[item.id for item in copy_at(document, 2)]), "Delete")
    document.apply(grouping.unlinked(document, [document.groups[copy_at(document, 1)[0].group]]), "Unlink")
    document.apply(Edit([replace(document.objects["knob"], radius=1)]), "Resize")
    assert [(item.radius, bool(item.member)) for item in named(document, "Knob")] == [(1, True), (0.2, False)]


def test_edits_to_two_copies_at_once_agree():
    document = with_copies()
    knobs, bases = named(document, "Knob"), named(document, "Base")
    document.apply(Edit([*shifted(knobs[:2], UP), replace(bases[2], color="red")]), "Change")
    assert {item.position[1] for item in named(document, "Knob")} == {2}
    assert {item.color for item in named(document, "Base")} == {"#ff0000"}


def test_parts_nest_but_never_in_themselves():
    document = with_copies(2)
    document.apply(copies(document, [shifted(copy_at(document, 0), vector([0, 0, 50]))]), "Duplicate")
    near = [item for item in document.level.objects if item.position[2] < 20]
    document.apply(Edit([Box(id="beam", size=(9, 1, 1))]), "Add")
    document.apply(grouping.made_part(document, [*near, document.objects["beam"]]), "Make part")
    outer = [item for item in document.level.objects if item.position[2] < 20]
    document.apply(circle_array(document, outer, 3, vector([0, 0, -30]), 360, 0, True), "Array")
    document.apply(Edit([replace(document.objects["knob"], radius=0.7)]), "Resize")
    assert [item.radius for item in named(document, "Knob")] == [0.7] * 7
    assert is_linked(document)
    first, second = (
        document.groups[key] for key in document.groups.copies[document.groups[document.objects["beam"].group].part][:2]
    )
    with pytest.raises(LevelError, match="cannot hold a copy of itself"):
        document.apply(Edit(settings=grouping.with_groups(document, [replace(second, parent=first.id)])), "Nest")


def test_a_pasted_copy_becomes_what_the_part_is_now():
    document = with_copies(1)
    pasted = from_clipboard(clipboard_text(document, document.level.objects), document.folder)
    document.apply(Edit([Box(name="Cap", size=(1, 1, 1), group=document.objects["base"].group)], ["knob"]), "Change")
    document.apply(copies(document, [shifted(pasted.objects, UP * 9)], source=pasted), "Paste", select=True)
    assert sorted(item.name for item in document.selected) == ["Base", "Cap"]
    assert is_linked(document)


def test_a_copy_has_key_names_of_its_own():
    lock = [
        replace(presets.key((0, 0, 2), "red"), name="Key"),
        replace(presets.door((0, 1, 0), (0, 0, 0), (1, 2), "red"), name="Door"),
    ]
    document = with_copies(2, lock)
    second = document.groups[copy_at(document, 1)[0].group]
    document.apply(grouping.with_own_names(document, [second]), "Own keys")
    document.apply(Edit(shifted(named(document, "Key")[:1], UP)), "Move")
    assert [(item.key, item.color, item.position[1]) for item in named(document, "Key")] == [
        (name, presets.key_color(name), 1.9) for name in ("red", "blue")
    ]
    document.apply(Edit([presets.with_keys(named(document, "Key")[1], ["gold"])]), "Rename")
    assert [item.key for item in named(document, "Door")] == ["red", "gold"]
    assert is_linked(document)


def test_look_alikes_are_linked_wherever_they_stand():
    def pillar(name, x, yaw, radius=0.2):
        members = moved([BASE, replace(KNOB, radius=radius)], Rigid(vector([x, 0, 0]), rotation.about(UP, yaw)))
        return [replace(item, id=f"{name}{item.id}", group=name) for item in members]

    objects = [*pillar("a", 0, 0), *pillar("b", 5, 33), *pillar("c", 9, 0, radius=0.3)]
    document = Document(Level(objects=objects, groups=[Group(id=key, name="Group 1") for key in "abc"]))
    edit, count = grouping.linked_to_look_alikes(document, document.groups["a"])
    document.apply(edit, "Link")
    assert (count, [bool(group.part) for group in document.settings.groups]) == (1, [True, True, False])
    assert [replace(item, member="") for item in document.level.objects] == objects
    assert document.groups["a"].name != document.groups["b"].name


@pytest.mark.parametrize("seed", range(12))
def test_copies_stay_alike_through_any_edits_and_in_the_file(seed, tmp_path):
    document, rng = (
        with_copies(3, (BASE, KNOB, Cylinder(position=(0, 2, 1), radius=0.3, height=1))),
        np.random.default_rng(seed),
    )
    first = saved(document)
    edits = [
        lambda some: Edit(shifted(some, rng.uniform(-3, 3, 3))),
        lambda some: Edit(moved(some, Rigid.about(rng.uniform(-3, 3, 3), rotation.matrix(rng.uniform(-90, 90, 3))))),
        lambda some: Edit(mirrored(some, int(rng.integers(3)))),
        lambda some: Edit([replace(item, opacity=rng.random()) for item in some]),
        lambda some: Edit(remove=[some[0].id]),
        lambda some: copies(document, [shifted(some, UP)], stay_in_groups=True),
        lambda some: grouping.grouped(document, some),
        lambda some: grouping.ungrouped(document, some),
        lambda some: grouping.made_part(document, some),
        lambda some: grouping.added_to_group(document, some),
    ]
    for _ in range(40):
        if not 0 < len(document.objects) < 150:
            break
        items = rng.choice(document.level.objects, rng.integers(1, 3))
        ids = [
            document.ids_in(key) if (key := rng.choice(["", *document.groups.chain(item.group)])) else {item.id}
            for item in items
        ]
        with suppress(LevelError):
            document.apply(rng.choice(edits)(document.get(sorted(set().union(*ids)))), "Edit")
        assert broken_links(document.objects.values(), document.settings.groups) == {}
        assert document.groups.in_use(document.by_group) == document.groups.by_id.keys()
    save(document.level, tmp_path / "level.json")
    assert load(tmp_path / "level.json") == document.level
    document.go_to(2)
    assert saved(document) == first


def test_the_parts_that_ship_are_as_their_script_makes_them_and_have_no_problems(tmp_path):
    make_parts.main(tmp_path)
    assert {file.name: file.read_bytes() for file in SHIPPED_PARTS.iterdir()} == {
        file.name: file.read_bytes() for file in tmp_path.iterdir()
    }
    assert len(make_parts.PARTS) >= 12
    for file in SHIPPED_PARTS.iterdir():
        assert {problem.code for problem in check(read_part(file, tmp_path), route=False)} <= {
            "no-start",
            "no-finish",
            "start-over-nothing",
        }, file


def test_a_part_is_kept_unturned_at_the_origin_and_any_level_will_do_as_one(tmp_path):
    document = with_copies(2)
    document.apply(Edit(quarter_turned(copy_at(document, 1), 1, 1)), "Turn")
    levels = [part_level(document, group) for group in document.settings.groups]
    assert len({tuple(sorted(item.position for item in level.objects)) for level in levels}) == 1
    save(Level(objects=[BASE, KNOB]), tmp_path / "shed.json")
    for _ in range(2):
        part = read_part(tmp_path / "shed.json", tmp_path)
        document.apply(copies(document, [part.objects], source=part), "Place")
    assert [document.groups[key].stem for key in document.groups.copies["shed"]] == ["shed", "shed"]
    assert is_linked(document)


def test_a_member_is_not_ungrouped_out_of_every_copy():
    document = with_copies()
    with pytest.raises(LevelError, match="Unlink this copy first"):
        document.apply(grouping.ungrouped(document, named(document, "Knob")[:1]), "Ungroup")
    assert len(named(document, "Knob")) == 3


def test_a_name_that_is_one_copys_own_is_not_given_to_another_member():
    document = with_copies(2, (BASE, replace(presets.key((0, 0, 0), "gold"), name="Key")))
    (copy,) = grouping.units_of(document, copy_at(document, 1)).groups
    document.apply(grouping.with_own_names(document, [copy]), "Own names")
    with pytest.raises(LevelError, match='"red"'):
        document.apply(Edit([replace(named(document, "Base")[0], role="key", key="red")]), "Change")
    assert is_linked(document)
