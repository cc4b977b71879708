"""Each quick way through a large level gives what the plain way does."""

import random

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import Box, Level, LevelError, load
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit, differing_fields
from leveleditor.editing.operations.appearance import painted
from leveleditor.editing.operations.transform import shifted
from leveleditor.editing.overlaps import Overlaps
from leveleditor.editing.proposal import Proposal, Rigid
from leveleditor.geometry.arrays import vector
from leveleditor.geometry.boxes import joined
from leveleditor.geometry.volumes import volumes_of
from leveleditor.locations import SAMPLE_LEVELS
from leveleditor.model.settings import Pawn
from tests.levels import wall, yard

GALLERY = load(SAMPLE_LEVELS / "gallery.json").objects
VALUES = {"color": "#123456", "name": "x", "position": (9, 8, 7), "layer": "up", "opacity": 0.25, "radius": 7.5}


@pytest.mark.parametrize("seed", range(20))
def test_the_differing_fields_are_those_of_any_pair(seed):
    dice, new, expected = random.Random(seed), [], set()
    for item in GALLERY:
        fields = {name: value for name, value in VALUES.items() if hasattr(item, name) and dice.random() < 0.03}
        new.append(replace(item, **fields))
        expected |= {name for name in fields if getattr(new[-1], name) != getattr(item, name)}
    assert differing_fields(GALLERY, new) == expected


def test_a_change_touches_its_own_fields_or_all_if_objects_come_go_or_change_shape():
    document, heard = Document(yard(wall())), []
    document.changed.connect(heard.append)
    document.apply(Edit(painted(document.level.objects, "red")), "Paint")
    document.undo()
    assert [change.fields for change in heard] == [{"color"}] * 2
    assert list(heard[1].new) == list(heard[0].old)
    assert not heard[0].touches(["position"])
    taller = replace(document.settings, pawn={"height": 2.2})
    for edit in (Edit([Box(id="wall", size=(1, 1, 1))]), Edit(remove=["wall"]), Edit([wall()]), Edit(settings=taller)):
        document.apply(edit, "Edit")
        assert heard[-1].touches(["position"])


def test_painting_and_shifting_check_their_values_as_the_model_does():
    plain = [item for item in GALLERY if not item.texture]
    assert painted(plain, "TAN") == [replace(item, color="TAN") for item in plain]
    shift = vector([0.1234567891, -1 / 3, 1e-9])
    assert shifted(GALLERY, shift) == [replace(item, position=item.position + shift) for item in GALLERY]
    with pytest.raises(LevelError, match="color"):
        painted(plain, "nocolour")
    with pytest.raises(LevelError, match="position"):
        shifted(plain, vector([2e6, 0, 0]))


@pytest.mark.parametrize("seed", range(5))
def test_a_drag_shows_the_overlaps_that_dropping_it_would_leave(seed):
    rng = np.random.default_rng(seed)
    document = Document(Level(objects=[Box(position=rng.uniform(0, 6, 3), size=(1, 1, 1)) for _ in range(60)]))
    overlaps = Overlaps(document)
    document.select(rng.choice(list(document.objects), 15).tolist())
    for shift in rng.uniform(-2, 2, (3, 3)):
        shown, before = overlaps.find(Proposal(move=Rigid(shift)), everywhere=True).ids, overlaps.pairs
        document.apply(Edit(shifted(document.selected, shift)), "Move")
        assert sorted(map(sorted, overlaps.pairs)) == sorted(map(sorted, Overlaps(document).pairs)) != before
        assert shown == {key for pair in overlaps.pairs if len(document.selection & set(pair)) == 1 for key in pair}


def test_a_step_holds_only_what_it_changed_and_shares_the_selection():
    document = Document(Level(objects=GALLERY))
    document.select(document.objects)
    for item in GALLERY[:3]:
        document.apply(Edit([replace(item, name="Renamed"), *GALLERY[3:]]), "Rename")
    document.undo()
    for step in document.history.steps:
        assert len(step.objects) == 1
        assert step.selection_before is step.selection_after is document.selection


@pytest.mark.parametrize("colliders", [True, False])
def test_many_objects_have_the_volumes_that_each_has_alone(colliders):
    boxed = [replace(item, collider={"size": (1, 2, 3), "offset": (0, 1, 0)}) for item in GALLERY[::3]]
    turned = [replace(item, rotation=(10, 20, 30)) for item in GALLERY]
    objects = [each for n in range(3) for each in shifted([*GALLERY, *boxed, *turned], vector([n / 3, 1, -n]))]
    together = volumes_of(objects, Pawn(), colliders=colliders)
    alone = [volumes_of([item], Pawn(), colliders=colliders) for item in objects]
    expected = joined(alone, [np.full(len(each), row) for row, each in enumerate(alone)])
    assert len(objects) > 200
    for name, array in vars(expected).items():
        assert np.array_equal(getattr(together, name), array), name


def test_undoing_a_gesture_touches_the_fields_of_all_its_edits():
    document, heard = Document(yard(wall())), []
    document.changed.connect(heard.append)
    for fields in ({"color": "red"}, {"position": (5, 0, 0)}):
        document.apply(Edit([replace(document.objects["wall"], **fields)]), "Edit", gesture="held")
    document.undo()
    document.redo()
    assert [change.fields for change in heard[2:]] == [{"color", "position"}] * 2
