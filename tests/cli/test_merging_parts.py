"""One branch edits a part while the other adds, moves or removes its copies."""

import pytest
from msgspec.structs import replace

from leveleditor import Box, Marker
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations import grouping
from leveleditor.editing.operations.copies import copies
from leveleditor.editing.operations.transform import mirrored, moved, shifted
from leveleditor.editing.proposal import Rigid
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, vector
from leveleditor.geometry.parts import broken_links
from leveleditor.versions.merge import merge
from tests.editing.test_parts import copy_at, with_copies

AWAY = Rigid(vector([30, 0, 7]), rotation.about(UP, 33))


def add_copy(document):
    return copies(document, [moved(mirrored(copy_at(document, 0), 0), AWAY)])


def move_copy(document):
    return Edit(moved(copy_at(document, -1), AWAY))


def delete_copy(document):
    return Edit(remove=[item.id for item in copy_at(document, -1)])


def paint(document):
    return Edit([replace(document.objects["knob"], color="red")])


def lift(document):
    return Edit(shifted([document.objects["knob"]], UP))


def add_teleporter(document):
    group = document.objects["base"].group
    pad = Box(id="pad", name="Pad", role="teleporter", size=(1, 1, 1), target="end", group=group)
    return Edit([pad, Marker(id="end", name="End", role="arrival", position=(0, 3, 1), group=group)])


def remove_member(document):
    return Edit(remove=["knob"])


def group_member(document):
    return grouping.grouped(document, [document.objects["knob"]])


def edited(level, *edits):
    document = Document(level)
    for edit in edits:
        document.apply(edit(document), "Edit")
    return document.level


def look(level):
    """All but the ids, to a millimetre."""
    places = {item.id: tuple(round(each, 3) for each in item.position) for item in level.objects}
    return sorted((item.name, places[item.id], item.color, places.get(item.target, ())) for item in level.objects)


def base_level(is_nested=False):
    document = with_copies(2)
    if is_nested:
        document.apply(grouping.made_part(document, document.level.objects), "Make part")
        document.apply(copies(document, [shifted(document.level.objects, vector([50, 0, 0]))]), "Duplicate")
    return document.level


def assert_merges_as_if_done_in_turn(base, ours, theirs):
    sides = edited(base, *ours), edited(base, *theirs)
    for merged in (merge(base, *sides), merge(base, *reversed(sides))):
        assert (merged.conflicts, broken_links(merged.ours.objects, merged.ours.groups)) == ([], {})
        assert look(merged.ours) == look(edited(base, *ours, *theirs))


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("of_copy", [add_copy, move_copy, delete_copy])
@pytest.mark.parametrize("of_part", [paint, lift, add_teleporter, remove_member, group_member])
def test_a_part_and_its_copies_change_on_different_branches(of_part, of_copy, is_nested):
    assert_merges_as_if_done_in_turn(base_level(is_nested), [of_copy], [of_part])


def test_both_branches_edit_the_part_and_add_a_copy():
    assert_merges_as_if_done_in_turn(base_level(), [add_copy, paint], [add_copy, lift])


def test_an_unlinked_copy_keeps_the_old_look():
    def unlink(document):
        return grouping.unlinked(document, [document.groups[copy_at(document, 1)[0].group]])

    assert_merges_as_if_done_in_turn(base_level(), [unlink], [paint, add_teleporter])


def test_the_same_merge_gives_the_same_bytes():
    base = base_level()
    sides = edited(base, add_copy), edited(base, add_teleporter)
    assert merge(base, *sides).encoded() == merge(base, *sides).encoded()


def test_a_clash_inside_the_part_or_with_deleting_it_all_is_still_a_conflict():
    base = base_level()
    blue = edited(base, lambda document: Edit([replace(document.objects["knob"], color="blue")]))
    assert [each.field for each in merge(base, edited(base, add_copy, paint), blue).conflicts] == ["color"] * 2
    assert len(merge(base, edited(base, delete_copy, delete_copy), blue).conflicts) == 2
