import pytest
from msgspec.structs import replace

from leveleditor import Box, Cylinder, Level, LevelError, Marker, generate
from leveleditor.editing.building.storey_edits import storey_added
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations import organise
from leveleditor.editing.operations.copies import clipboard_text, copies, from_clipboard
from leveleditor.editing.workspace import Workspace
from leveleditor.model.settings import Layer
from tests.levels import floor, saved, wall, yard


def moved_to(document, x):
    return Edit([replace(document.objects["wall"], position=(x, 0, 0))])


def test_undo_restores_the_selection_but_selecting_is_no_step():
    document = Document(yard(wall()))
    document.select(["wall"])
    assert not document.history.steps
    document.apply(Edit(remove=["wall"]), "Delete")
    document.select(["floor"])
    document.undo()
    assert document.selection == {"wall"}
    document.redo()
    assert document.selection == set()


def test_a_gesture_is_one_step_and_none_if_it_ends_where_it_began():
    document, gesture = Document(yard(wall())), object()
    first = Edit([document.objects["wall"]])
    for x in (1, 2, 3):
        document.apply(moved_to(document, x), "Move", gesture=gesture)
    assert len(document.history.steps) == 1
    document.apply(first, "Move", gesture=gesture)
    assert not document.history.steps
    assert document.history.is_saved


def test_the_modified_mark_follows_undo_past_a_save():
    document, gesture = Document(yard(wall())), object()
    document.apply(moved_to(document, 1), "Move", gesture=gesture)
    document.history.mark_saved()
    document.apply(moved_to(document, 2), "Move", gesture=gesture)
    assert not document.history.is_saved
    document.undo()
    assert document.history.is_saved
    document.undo()
    document.apply(moved_to(document, 5), "Move")
    assert not document.history.is_saved


def test_an_edit_that_changes_nothing_is_no_step_but_one_to_the_spelling_of_properties_is():
    document = Document(yard(wall(properties={"n": 1})))
    assert not document.apply(Edit([document.objects["wall"]], settings=document.settings), "Nothing")
    assert document.apply(Edit([replace(document.objects["wall"], properties={"n": True})]), "Properties")


def test_hidden_and_locked_layers_cannot_be_selected_or_drawn_on():
    workspace = Workspace(Document(yard(wall(layer="upstairs"))))
    document = workspace.document
    workspace.set_options(layer="upstairs")
    document.select(document.objects)
    document.apply(organise.layer_set(document, Layer(name="upstairs", locked=True)), "Lock")
    assert document.selection == {"floor", "start"}
    assert workspace.options.layer == ""
    assert not workspace.visibility.hidden
    with pytest.raises(LevelError, match="name of its own"):
        organise.layer_renamed(document, Layer(name="upstairs"), "")


def test_copies_get_groups_of_their_own_and_no_source():
    document = Document(yard(wall(group="g", source={"row": 1}), groups=[{"id": "g", "name": "Gate"}]))
    document.apply(copies(document, [[document.objects["wall"]]]), "Duplicate", select=True)
    (copy,) = document.selected
    assert copy.source is None
    assert copy.id != "wall"
    assert {group.id: group.name for group in document.settings.groups} == {"g": "Gate", copy.group: "Gate 1"}


def test_pasted_textures_name_the_same_image_from_the_other_levels_folder(tmp_path):
    document = Document(yard(wall(texture="art/brick.png"), folder=tmp_path / "a"))
    text = clipboard_text(document, [document.objects["wall"]])
    assert from_clipboard(text, tmp_path / "b").objects[0].texture == "../a/art/brick.png"


def test_lines_copied_from_a_level_file_can_be_pasted(tmp_path):
    lines = "\n".join(line for line in saved(Document(yard(wall()))).decode().splitlines() if "rectangle" in line)
    assert [item.id for item in from_clipboard(lines + ",", tmp_path).objects] == ["floor", "wall"]


def test_storeys_are_inferred_from_floors_and_not_from_steps_or_tables():
    table = Box(id="table", position=(0, 0.9, 0), size=(4, 0.1, 4))
    workspace = Workspace(Document(yard(floor(3, id="upper"), floor(6, (1, 1), id="shelf"), table)))
    assert workspace.storeys.heights == (0, 3)
    workspace.document.apply(Edit(remove=["upper"]), "Delete")
    assert workspace.storeys.heights == (0,)


def test_a_disc_is_a_floor_however_it_is_turned_but_a_ring_or_a_pillar_is_not():
    objects = [
        Cylinder(position=(0, -0.4, 0), radius=9, height=0.8),
        Cylinder(position=(0, 2.8, 0), rotation=(180, 0, 0), radius=9, height=0.4),
        Cylinder(position=(0, 6, 0), radius=9, height=1, open=True),
        Cylinder(position=(0, 6, 0), radius=4, height=9),
        Box(position=(0, 20, 0), size=(3, 0.3, 1)),
    ]
    assert Workspace(Document(Level(objects=objects))).storeys.heights == (0, 3)


@pytest.mark.parametrize("base", [0, 3])
@pytest.mark.parametrize(("offset", "size"), [(0.02, (30, 30)), (-0.01, (30, 30)), (0.02, (1, 1))])
def test_floors_a_hair_apart_are_one_storey_at_the_roundest_height_and_work_begins_there(base, offset, size):
    objects = [floor(base), floor(base + offset, size, id="paving"), Marker(position=(0, base + 0.02, 0))]
    storeys = Workspace(Document(Level(objects=objects))).storeys
    assert (storeys.heights, storeys.height) == ((base,), base)


def test_a_new_storey_takes_the_place_of_an_inferred_one_a_hair_away():
    workspace = Workspace(Document(yard(floor(2.51, id="ceiling"))))
    assert storey_added(workspace.document, workspace.storeys, 2.5, "nothing").settings.storeys == (0, 2.5)


def test_work_begins_on_the_floor_under_the_start_as_high_as_its_walls():
    level = yard(
        floor(-4, (30, 30), id="cellar"), wall("a", height=2), wall("b", z=2, height=2), wall("c", z=4, height=9)
    )
    storeys = Workspace(Document(level)).storeys
    assert (storeys.height, storeys.wall_height, storeys.wall_paint.color) == (0, 2, "#cdbfa6")


@pytest.mark.parametrize(("copy", "added"), [("all", 3), ("solids", 2), ("floors", 1), ("nothing", 0)])
def test_a_new_storey_copies_what_is_asked_and_never_the_start(copy, added):
    workspace = Workspace(Document(yard(wall(), wall("gate", z=2, role="door"))))
    document = workspace.document
    document.apply(storey_added(document, workspace.storeys, 2.5, copy), "Add storey")
    assert document.settings.storeys == (0, 2.5)
    assert len(document.objects) == 4 + added


def test_a_ceiling_serves_as_the_new_storeys_floor():
    workspace = Workspace(Document(yard(floor(2.5, id="ceiling"))))
    assert not storey_added(workspace.document, workspace.storeys, 2.5, "all").put


def test_a_cancelled_gesture_leaves_redo_as_it_was():
    document, gesture = Document(yard(wall())), object()
    first = Edit([document.objects["wall"]])
    document.apply(moved_to(document, 5), "Move")
    document.undo()
    for edit in (moved_to(document, 1), first):
        document.apply(edit, "Scrub", gesture=gesture)
    document.redo()
    assert document.objects["wall"].position[0] == 5


def test_a_maze_added_to_a_level_keeps_its_storeys_and_its_start():
    workspace = Workspace(Document(yard(floor(3, id="upper"))))
    document = workspace.document
    document.apply(organise.merged_in(document, workspace.storeys, generate(3, 3)), "Generate")
    assert document.settings.storeys == (0, 3)
    assert [item.id for item in document.with_role("start")] == ["start"]


def test_the_current_layer_never_names_one_that_is_gone():
    workspace = Workspace(Document(yard(wall(layer="undeclared"))))
    workspace.set_options(layer="undeclared")
    workspace.document.apply(Edit(remove=["wall"]), "Delete")
    assert workspace.options.layer == ""


def test_new_objects_that_draw_the_same_id_are_all_kept(monkeypatch):
    draws = iter(["a", "floor", "a", "b"])
    monkeypatch.setattr("leveleditor.editing.document.random_id", lambda _: next(draws))
    document = Document(yard())
    document.apply(Edit([wall(""), wall("", x=9)]), "Add")
    assert document.objects.keys() == {"a", "b", "floor", "start"}


def test_a_marker_grows_with_the_pawn_even_if_the_same_edit_only_renames_it():
    document = Document(yard())
    renamed, taller = replace(document.objects["start"], name="Gate"), replace(document.settings, pawn={"height": 3})
    document.apply(Edit([renamed], settings=taller), "Reload")
    assert document.index.extent(["start"])[1][1] == 3
    document.undo()
    assert document.index.extent(["start"])[1][1] == pytest.approx(1.8)


def test_a_gesture_that_comes_to_nothing_brings_back_only_the_steps_that_it_displaced():
    document = Document(yard(wall()))
    document.apply(moved_to(document, 1), "First")
    document.apply(moved_to(document, 2), "Second", gesture="held")
    document.go_to(0)
    for edit in (moved_to(document, 7), Edit([wall()])):
        document.apply(edit, "Scrub", gesture="scrub")
    document.go_to(2)
    document.apply(moved_to(document, 1), "Second", gesture="held")
    assert [step.label for step in document.history.steps] == ["First"]
