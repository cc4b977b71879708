"""Random sequences of every edit, with undo and redo: everything that follows the level must agree with it."""

import random
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from PySide6.QtCore import QPointF

from leveleditor import LevelError, generate, load
from leveleditor.editing.building.storey_edits import storey_added
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.operations import appearance, arrange, organise
from leveleditor.editing.overlaps import Overlaps
from leveleditor.editing.storeys import Storeys
from leveleditor.editing.tools.catalogue import TOOLS
from leveleditor.editing.visibility import Visibility
from leveleditor.geometry.arrays import vector
from leveleditor.locations import RESOURCES, SAMPLE_LEVELS
from leveleditor.model.roles import ROLES
from leveleditor.model.settings import Layer
from leveleditor.render.picture import drawn
from leveleditor.render.renderer import Renderer
from leveleditor.ui.lettering import lettering
from tests.levels import saved
from tests.ui.designer import settle

# These only open a dialog or a text field; `other_edit` makes their edits.
ASKING = ("choose_color", "find", "rename_layer", "add_layer", "array_line", "array_circle")


def gesture(rng, designer):
    interaction, view = designer.window.interaction, designer.window.views.editing

    def pointer(point=None):
        spot = point if point is not None else vector([rng.uniform(-8, 8), 0, rng.uniform(-12, 12)])
        at = view.pointer_at(QPointF(*view.projection.project(spot)))
        return replace(at, shift=rng.random() < 0.1, ctrl=rng.random() < 0.1)

    interaction.use(rng.choice([*TOOLS, *["move", "rotate", "resize", "path"] * 3]))
    handles = (
        interaction.tool.handles(view.projection) if interaction.tool.selects and designer.document.selection else []
    )
    handles = [handle for handle in handles if len(handle.segments)]
    press = pointer(rng.choice(handles).segments[0, 1] if handles and rng.random() < 0.8 else None)
    end = press if rng.random() < 0.3 else pointer()
    interaction.press(press)
    interaction.move(end)
    if rng.random() < 0.3:
        designer.prepare_frame()
    interaction.release(end)


def command(rng, designer):
    commands = designer.window.commands
    menus = ("Edit", "Select", "Arrange")
    names = [name for name, record in commands.records.items() if record.menu.startswith(menus) and name not in ASKING]
    name = rng.choice(
        [*names, *["undo"] * 8, *["redo"] * 4, "storey_up", "storey_down", "remove_storey", "hide", "show_all"]
    )
    if len(designer.document.objects) < 300 or not name.startswith(("duplicate", "paste")):
        commands[name].trigger()


def other_edit(rng, designer):
    document, storeys = designer.document, designer.workspace.storeys
    some = document.get(rng.sample(list(document.objects), min(3, len(document.objects))))
    document.select(item.id for item in some)
    layer = Layer(name=rng.choice(["Exhibits", "Other"]), hidden=rng.random() < 0.2, locked=rng.random() < 0.2)
    edits = [
        lambda: Edit(appearance.painted(some, "#123456")),
        lambda: Edit([appearance.with_role(item, rng.choice(list(ROLES))) for item in some]),
        lambda: Edit([appearance.with_texture(item, rng.choice([None, "builtin:brick", "a.png"])) for item in some]),
        lambda: Edit([structs.replace(item, opacity=0.5, name="Wall", properties={"n": 1}) for item in some]),
        lambda: Edit(
            [structs.replace(item, collider=appearance.fitted_collider(item, document.pawn)) for item in some]
        ),
        lambda: Edit(settings=structs.replace(document.settings, pawn={"radius": rng.uniform(0.1, 0.8)})),
        lambda: arrange.line_array(document, some, 3, vector([1, 0, 0])),
        lambda: arrange.circle_array(document, some, 3, vector([0, 0, 0]), 360, 0.2, True) if some else Edit(),
        lambda: organise.layer_set(document, layer),
        lambda: organise.layer_renamed(document, layer, "Renamed"),
        lambda: storey_added(document, storeys, storeys.height + 3, "floors"),
        lambda: organise.merged_in(document, storeys, generate(3, 2, storeys=1, keys=1)),
        lambda: organise.replaced_by_level(document, generate(5, 5, rng.randrange(9), storeys=2, coins=2)),
    ]
    try:
        document.apply(rng.choice(edits)(), "Edit", gesture=rng.choice([None, None, "held"]))
    except LevelError as refusal:
        assert "already" in str(refusal) or "name of its own" in str(refusal)


def assert_all_agree(designer, compare_pictures):
    settle()
    document, viewport = designer.document, designer.viewport
    fresh = Document(document.level)
    assert document.index.slots.keys() == document.objects.keys() >= document.selection
    for index in (document.index, fresh.index):
        assert sorted(index.ids_of(index.in_box(vector([-1e9] * 3), vector([1e9] * 3)))) == sorted(document.objects)
    assert np.allclose(*(each.index.bounds(each.index.slots_of(document.objects)) for each in (document, fresh)))
    assert (document.by_group, document.by_layer, document.by_role) == (fresh.by_group, fresh.by_layer, fresh.by_role)
    assert document.selected == [item for item in document.level.objects if item.id in document.selection]
    assert sorted(document.offsets_at(1)[0]) == sorted(fresh.offsets_at(1)[0])
    seen, anew = designer.workspace.visibility, Visibility(fresh)
    anew.conceal(seen.concealed)
    assert (seen.hidden, seen.untouchable) == (anew.hidden, anew.untouchable)
    assert designer.workspace.storeys.heights == Storeys(fresh).heights

    model = designer.window.outliner.model
    listed = [each for entry in model.entries for each in model.ids_in([entry])]
    assert [model.rows_of({entry}) for entry in model.entries] == [[row] for row in range(model.rowCount())]
    assert not model.rows_of(document.objects.keys() - set(model.entries))
    followed = list(model.entries)
    model.search("wall" * model.is_searching)
    assert model.entries == followed
    wanted = [item.id for item in document.level.objects if not model.is_searching or "Wall" in item.name]
    assert set(wanted) <= set(listed) <= document.objects.keys()
    assert len(listed) == len(set(listed))
    assert all(model.index(row).data() for row in range(model.rowCount()))

    designer.prepare_frame()
    regions = viewport.renderer.scene.regions
    assert sorted(each for region in regions for each in region.ids) == sorted(document.objects)
    assert all(region.chunk is None or region.chunk.objects == document.get(sorted(region.ids)) for region in regions)
    if compare_pictures:
        assert sorted(map(sorted, designer.workspace.overlaps.pairs)) == sorted(map(sorted, Overlaps(fresh).pairs))
        frame, renderer = designer.window.views.editing.frame(), Renderer(fresh, lettering)
        kept, anew = (np.asarray(drawn(each, frame), int) for each in (viewport.renderer, renderer))
        renderer.release()
        assert np.array_equal(kept, anew)


@pytest.mark.parametrize("seed", range(4))
def test_undoing_all_gives_the_first_bytes_and_redoing_all_the_last(designer, seed):
    rng, document = random.Random(seed), designer.document
    designer.open(load((SAMPLE_LEVELS / "gallery.json", RESOURCES / "templates" / "3_two_storeys.json")[seed > 0]))
    designer.window.outliner.model.search("wall" * (seed == 3))
    first = saved(document)
    for turn in range(120):
        rng.choice([gesture, gesture, command, command, other_edit])(rng, designer)
        if turn % 3 == 2:
            assert_all_agree(designer, compare_pictures=turn % 30 == 29)
    steps = len(document.history.steps)
    assert steps > 15
    document.go_to(steps)
    last = saved(document)
    for position, expected in ((0, first), (steps, last)):
        document.go_to(position)
        assert saved(document) == expected
        assert_all_agree(designer, compare_pictures=True)
