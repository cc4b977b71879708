from copy import deepcopy

import pytest
from msgspec.structs import replace

from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.geometry.arrays import vector
from tests.levels import saved, wall, yard


@pytest.fixture
def document():
    """With a gesture that may go on, or be undone."""
    document = Document(yard(wall()))
    document.apply(Edit([wall(x=1)]), "First")
    document.apply(Edit([wall(x=2)]), "Nudge", select=True, gesture="held")
    return document


def state_of(document):
    found = document.in_box(vector([-99] * 3), vector([99] * 3))
    bounds = [each.tolist() for each in document.index.bounds(document.index.slots_of(item.id for item in found))]
    now = saved(document), document.selection, found, bounds, deepcopy(document.by_role), document.history.is_saved
    position, past = document.history.position, []
    for step in (*range(len(document.history.steps) + 1), position):
        document.go_to(step)
        past.append(saved(document))
    return now, past


ACTS = {
    "edit": lambda d: d.apply(Edit([wall("new")], ["start"], replace(d.settings, name="N")), "Edit", select=True),
    "merged edit": lambda d: d.apply(Edit([wall(x=3), wall("new")]), "Nudge", gesture="held"),
    "edit that comes to nothing": lambda d: d.apply(Edit([wall(x=1)]), "Nudge", gesture="held"),
    "undo": Document.undo,
}


def fail_once(monkeypatch, document, where):
    def fail(*_):
        monkeypatch.undo()
        raise ZeroDivisionError

    owner, name = (document.index, "put") if where == "index" else (document.changed, "emit")
    monkeypatch.setattr(owner, name, fail)


@pytest.mark.parametrize("where", ["index", "listener"])
@pytest.mark.parametrize("undone", [0, 1])
@pytest.mark.parametrize("act", ACTS)
def test_a_change_that_fails_half_way_leaves_no_trace(document, act, undone, where):
    if undone:
        document.apply(Edit([wall("later")]), "Later")
        document.undo()
    before, heard = state_of(document), []
    document.changed.connect(heard.append)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(ZeroDivisionError):
        fail_once(patch, document, where)
        ACTS[act](document)
    assert heard[-1].reset
    assert state_of(document) == before


def test_a_transaction_takes_back_all_its_steps_but_an_inner_one_only_its_own(document):
    before = state_of(document)
    with pytest.raises(KeyError), document.transaction():
        ACTS["merged edit"](document)
        merged = saved(document)
        with pytest.raises(IndexError), document.transaction():
            ACTS["edit"](document)
            raise IndexError
        assert saved(document) == merged
        document.go_to(0)
        raise KeyError
    assert state_of(document) == before
