"""Placing, wiring and copying mechanisms, in the plan."""

import numpy as np
import pytest
from msgspec.structs import replace

from leveleditor import Box, Level, LevelError, Marker, check, load, save, solve
from leveleditor.editing.document import Document
from leveleditor.editing.edit import Edit
from leveleditor.editing.openings import openings_of
from leveleditor.editing.operations import grouping
from leveleditor.editing.operations.appearance import with_role
from leveleditor.editing.operations.arrange import line_array
from leveleditor.editing.operations.copies import clipboard_text, copies, from_clipboard
from leveleditor.editing.operations.transform import shifted
from leveleditor.editing.operations.wires import renamed
from leveleditor.editing.part_library import part_level
from leveleditor.geometry.arrays import vector
from leveleditor.geometry.parts import broken_links
from leveleditor.geometry.proximity import least_distance
from leveleditor.geometry.volumes import volumes_of
from leveleditor.model import presets
from leveleditor.model.wiring import wires_of
from leveleditor.model.words import kind_of
from tests.editing.plan import Plan
from tests.levels import floor, saved, wall

START = Marker(id="start", position=(0, 0, 6))


def one(plan, kind):
    (item,) = (each for each in plan.document.objects.values() if kind_of(each) == kind)
    return item


def steps_to(plan, *finish):
    solution = solve(Level(objects=[*plan.document.objects.values(), START, presets.finish(finish)]))
    return [step.text.split()[0] for step in solution.steps]


def test_one_click_makes_a_gate_that_works_and_follows_its_doorway():
    plan = Plan(wall(length=16))
    plan.draw("gate", (2, 0), (2, 0))
    gate, switch = one(plan, "gate"), one(plan, "switch")
    assert (gate.when, gate.color, len(plan.document.history.steps)) == ((f"!{switch.signal}",), switch.color, 1)
    plan.document.apply(Edit([openings_of(plan.document.objects["wall"])[0].slid(vector([-3, 0, 0])).owner]), "Slide")
    assert one(plan, "gate").position[0] == -1


def test_a_gate_takes_a_switch_that_works_nothing_yet():
    plan = Plan(wall(length=16))
    plan.workspace.set_options(switch_kind="timer", timer_seconds=3)
    plan.draw("switch", (-5, 4), (-5, 4))
    plan.draw("gate", (2, 0), (2, 0))
    assert (one(plan, "switch").seconds, one(plan, "gate").when) == (3, ("!amber",))


@pytest.mark.parametrize("yaw", [0, 30])
def test_a_lift_is_fitted_to_the_ledge_that_it_is_dragged_to(yaw):
    plan = Plan(Box(id="ledge", position=(0, 1, -4), rotation=(0, yaw, 0), size=(6, 2, 6)))
    plan.draw("lift", (1, 3), (0, -4))
    lift = one(plan, "lift")
    assert (lift.motion.path, lift.rotation[1]) == (((0, 2, 0),), yaw)
    assert (
        0
        < least_distance(*(volumes_of([each], plan.document.pawn) for each in (lift, plan.document.objects["ledge"])))
        < 0.03
    )
    assert steps_to(plan, 0, 2, -4) == ["Ride", "Reach"]


def test_a_lift_to_the_next_storey_cuts_its_own_hole():
    plan = Plan(floor(2.5, id="upper"))
    plan.draw("lift", (2, 2), (2, 2))
    assert len(plan.document.objects["upper"].holes) == 1
    assert steps_to(plan, -4, 2.5, -4) == ["Ride", "Reach"]


def test_a_ferry_goes_from_edge_to_edge():
    plan = Plan(floor(0, (8, 4), z=6), floor(0, (8, 4), z=-8, id="far"), ground=False)
    plan.draw("ferry", (1, 7), (1, -9))
    ferry = one(plan, "ferry")
    assert (ferry.position[2], ferry.position[2] + ferry.motion.path[0][2]) == pytest.approx((2.98, -4.98), abs=2e-3)
    assert steps_to(plan, 0, 0, -8) == ["Ride", "Reach"]


@pytest.mark.parametrize("shift", [False, True])
def test_a_drag_makes_a_pair_of_teleporters_or_a_one_way_trip(shift):
    plan = Plan(wall(length=16), floor(0, (30, 30), id="wide"), ground=False)
    plan.draw("teleporter", (3, 5), (3, -5), shift=shift)
    near, far = sorted(plan.document.selected, key=lambda item: -item.position[2])
    assert (near.target, far.target, far.role) == (
        (far.id, "", "arrival") if shift else (far.id, near.id, "teleporter")
    )
    assert steps_to(plan, 0, 0, -6) == ["Go", "Reach"]


def test_a_spring_throws_as_high_as_the_ledge_that_it_is_dragged_to():
    plan = Plan(Box(position=(0, 1, -4), size=(6, 2, 6)))
    plan.draw("spring", (0, 1), (0, -2))
    assert one(plan, "spring").launch == 3
    assert steps_to(plan, 0, 2, -4) == ["Bounce", "Reach"]


def test_a_wire_removes_an_obstacle_brings_a_bridge_and_comes_off_again():
    plan = Plan(wall(), Box(id="plank", position=(5, 0.5, 0), size=(2, 0.2, 4)))
    plan.draw("switch", (-3, 4), (0, 0))
    plan.draw("wire", (-3, 4), (5, 0))
    assert (plan.document.objects["wall"].when, plan.document.objects["plank"].when) == (("!amber",), ("amber",))
    plan.draw("wire", (-3, 4), (0, 0), shift=True)
    plan.draw("wire", (-3, 4), (5, 0))
    assert (plan.document.objects["wall"].when, plan.document.objects["plank"].when) == (("amber",), ())


@pytest.mark.parametrize("thickness", [0, 0.3])
def test_in_the_plan_a_wire_goes_to_the_door_and_not_to_the_wall_over_it(thickness):
    plan = Plan(presets.key((3, 0, 4), "blue"))
    plan.workspace.set_options(wall_thickness=thickness)
    plan.draw("wall", (-5, 0), (5, 0))
    plan.draw("door", (-0.5, 0), (0.5, 0))
    plan.draw("wire", (3, 4), (0, 0))
    assert one(plan, "door").key_names == ("blue",)


def test_a_drag_that_ends_on_the_ground_wires_nothing():
    plan = Plan()
    plan.draw("switch", (-3, 4), (3, 4))
    plan.draw("wire", (-3, 4), (0, -4))
    assert (plan.document.objects["floor"].when, len(plan.document.history.steps)) == ((), 1)


def test_a_key_is_wired_to_a_door_and_a_teleporter_to_a_floor():
    plan = Plan(wall(role="door"), presets.key((3, 0, 4), "blue"), presets.piece("teleporter", (-4, 0, 4)))
    plan.draw("wire", (3, 4), (0, 0))
    for z in (-4, -6):
        plan.draw("wire", (-4, 4.55), (-4, z))
    assert plan.document.objects["wall"].key_names == ("blue",)
    assert (one(plan, "teleporter").target, one(plan, "arrival").position) == (one(plan, "arrival").id, (-4, 0, -6))


def test_a_wire_may_end_in_the_middle_of_a_finish():
    plan = Plan(presets.finish((0, 0, 0)), presets.key((3, 0, 4), "blue"))
    plan.draw("wire", (3, 4), (0, 0))
    assert one(plan, "finish").key_names == ("blue",)


def test_a_whole_group_is_given_one_motion():
    plan = Plan(Box(position=(0, 0.1, 0), size=(2, 0.2, 2)), wall(z=1, length=2, height=1))
    plan.document.apply(
        grouping.grouped(plan.document, [each for each in plan.document.level.objects if each.id != "floor"]), "Group"
    )
    plan.draw("path", (0, 0), (0, 0))
    plan.draw("path", (5, 0), (5, 0))
    assert [item.motion.path for item in plan.document.selected] == [((5, 0, 0),)] * 2


WIRED = (
    presets.piece("switch", (0, 0, 2), id="switch", signal="amber", color=presets.signal_color("amber")),
    wall("gate", when=["!amber", "power"]),
    presets.piece("teleporter", (2, 0, 2), id="one", target="two"),
    presets.piece("teleporter", (2, 0, -2), id="two", target="one"),
)


def assert_each_set_is_its_own(document, count):
    signals = [wire for wire in wires_of(document.wired) if wire.name != "power"]
    assert len(signals) == count
    for wire in signals:
        assert [item.position[0] for item in wire.sources] == [item.position[0] for item in wire.users]
        assert wire.sources[0].color == wire.color
    for item in document.with_role("teleporter"):
        assert (document.objects[item.target].position[0], document.objects[item.target].target) == (
            item.position[0],
            item.id,
        )
    assert not broken_links(document.objects.values(), document.settings.groups)


@pytest.mark.parametrize("as_part", [False, True])
def test_each_copy_of_a_wired_set_has_its_own_signals_and_targets(as_part, tmp_path):
    document = Document(Level(objects=WIRED))
    if as_part:
        document.apply(grouping.made_part(document, document.level.objects), "Make part")
    first = document.level.objects
    document.apply(line_array(document, first, 3, vector([10, 0, 0])), "Array")
    pasted = from_clipboard(clipboard_text(document, first), document.folder)
    document.apply(copies(document, [shifted(pasted.objects, vector([50, 0, 0]))], source=pasted), "Paste")
    assert_each_set_is_its_own(document, 4)
    document.apply(
        Edit([replace(document.objects["switch"], seconds=2), replace(document.objects["one"], name="In")]), "Change"
    )
    assert_each_set_is_its_own(document, 4)
    assert sum(item.seconds == 2 for item in document.objects.values()) == (4 if as_part else 1)
    save(document.level, tmp_path / "level.json")
    assert load(tmp_path / "level.json") == document.level


def test_a_copy_of_one_end_keeps_its_signal():
    document = Document(Level(objects=WIRED))
    document.apply(copies(document, [[document.objects["gate"]]]), "Duplicate", select=True)
    assert document.selected[0].when == ("!amber", "power")


def test_wiring_that_is_added_to_a_part_is_each_copys_own():
    document = Document(Level(objects=[floor(0, (4, 6))]))
    document.apply(grouping.made_part(document, document.level.objects), "Make part")
    document.apply(line_array(document, document.level.objects, 3, vector([10, 0, 0])), "Array")
    document.apply(Edit([replace(item, group=document.objects["floor"].group) for item in WIRED]), "Add")
    assert_each_set_is_its_own(document, 3)
    part = part_level(document, max(document.settings.groups, key=lambda group: group.position))
    document.apply(copies(document, [shifted(part.objects, vector([50, 0, 0]))], source=part), "Place")
    assert_each_set_is_its_own(document, 4)


def test_renaming_a_signal_reaches_all_its_objects_and_keeps_parts_linked():
    document = Document(Level(objects=WIRED))
    document.apply(grouping.made_part(document, document.level.objects), "Make part")
    document.apply(line_array(document, document.level.objects, 2, vector([10, 0, 0])), "Array")
    for old, new in (("amber", "front"), ("teal", "back")):
        document.apply(renamed(document, "signal", old, new), "Rename", exact=True)
    assert_each_set_is_its_own(document, 2)
    assert document.objects["gate"].when == ("!front", "power")
    before = saved(document)
    for name in ("back", "", "!no"):
        with pytest.raises(LevelError):
            document.apply(renamed(document, "signal", "front", name), "Rename", exact=True)
    assert saved(document) == before


@pytest.mark.parametrize(
    ("gone", "code"), [("switch", "unset-signal"), ("gate", "unused-signal"), ("two", "no-target")]
)
def test_deleting_one_end_leaves_a_problem_with_a_fix(gone, code):
    objects = [replace(each, when=each.when[:1]) for each in WIRED if each.id != gone]
    level = Level(objects=[floor(), START, presets.finish((5, 0, 5)), *objects])
    (problem,) = check(level, route=False)
    assert (problem.code, check(problem.fix(level), route=False)) == (code, [])


def test_another_role_drops_the_fields_that_it_cannot_have():
    timer = replace(WIRED[0], seconds=2, message="Run", motion={"path": [(1, 0, 0)], "mode": "restart"})
    solid = with_role(timer, "solid")
    assert (solid.signal, solid.seconds, solid.message, solid.motion.mode) == ("switch", None, "", "loop")


def test_a_ferry_floats_across_a_hazard():
    plan = Plan()
    plan.draw("hazard", (-8, 3), (8, -4))
    plan.draw("ferry", (1, 7), (1, -7))
    assert one(plan, "ferry").position[2] == pytest.approx(1.98, abs=2e-3)
    assert steps_to(plan, 0, 0, -7) == ["Ride", "Reach"]


@pytest.mark.parametrize("side", [-1, 1])
def test_in_the_plan_a_gates_switch_goes_on_the_side_of_the_start(side):
    plan = Plan(wall(length=16), Marker(position=(0, 0, 6 * side)))
    plan.draw("gate", (2, 0), (2, 0))
    assert one(plan, "switch").position[2] == 2 * side


def pit_with_ferry(*objects):
    plan = Plan(*objects)
    plan.draw("hole", (-8, -3), (8, 3))
    plan.draw("ferry", (0, 5), (0, -5))
    return plan


@pytest.mark.parametrize(("bottom", "base"), [(None, -0.65), (-0.6, -0.6), (-1.5, -0.65)])
@pytest.mark.parametrize("corner", [(8, 3.5), (7, 3.5)])
def test_a_hazard_that_is_dragged_over_a_pit_lies_in_it_under_the_ferry(bottom, base, corner):
    plan = pit_with_ferry(*([] if bottom is None else [floor(bottom, (16, 6), id="bottom")]))
    plan.draw("hazard", (-corner[0], -corner[1]), corner)
    assert one(plan, "hazard").position[1] == pytest.approx(base + 0.105)
    assert steps_to(plan, 0, 0, -6) == ["Ride", "Reach"]


@pytest.mark.parametrize("ground", [True, False])
def test_a_hazard_on_a_floor_or_far_from_any_is_not_sunk(ground):
    plan = Plan(ground=ground)
    plan.draw("hazard", (-3, -3), (3, 3))
    assert one(plan, "hazard").position[1] == pytest.approx(0.105)


def test_a_hazard_that_covers_a_ferry_is_said_to():
    lid = Box(role="hazard", position=(0, 0.1, 0), size=(16, 0.2, 6))
    solution = solve(
        Level(objects=[*pit_with_ferry().document.objects.values(), lid, START, presets.finish((0, 0, -6))])
    )
    assert "It covers the ferry at (0, 0.1, 2), so the pawn cannot ride that." in solution.reason


@pytest.mark.parametrize(("copy", "count"), [("floors", 1), ("solids", 1), ("all", 2)])
def test_a_new_storey_gets_the_mechanisms_only_with_everything_else(copy, count):
    plan = pit_with_ferry(wall(z=6, length=16))
    plan.draw("gate", (2, 6), (2, 6))
    plan.add_storey(copy)
    kinds = list(map(kind_of, plan.document.objects.values()))
    assert kinds.count("ferry") == kinds.count("gate") == count


def test_the_switch_tool_wires_to_a_floor_that_bridges_a_pit_but_not_to_its_own():
    plan = Plan()
    plan.draw("hole", (-8, -3), (8, 3))
    plan.draw("floor", (-1, -3), (1, 3))
    plan.draw("switch", (-4, 5), (4, 5))
    plan.draw("switch", (4, 6), (0, 0))
    assert one(plan, "bridge").size == (2, 6)


def test_a_switch_can_be_dragged_straight_after_a_doorway():
    plan = Plan(wall(length=16), presets.piece("switch", (4, 0, 4)))
    plan.draw("hole", (2, 0), (2, 0))
    plan.draw("move", (2, 0), (-2, 0))
    assert plan.workspace.opening
    plan.draw("move", (4, 4), (6, 5))
    assert one(plan, "switch").position[::2] == (6, 5)


@pytest.mark.parametrize("tool", ["move", "select"])
def test_a_gate_that_is_dragged_is_selected_in_place_of_an_earlier_doorway(tool):
    plan = Plan(wall(length=16))
    plan.draw("gate", (2, 0), (2, 0))
    plan.draw("hole", (-4, 0), (-4, 0))
    plan.draw(tool, (-4, 0), (-4, 0))
    plan.draw(tool, (2, 0), (5, 0))
    gate = one(plan, "gate")
    assert (gate.position[0], plan.document.selection, plan.workspace.opening) == (5, {gate.id}, None)


def test_a_hazard_that_fills_a_pit_follows_it_and_a_smaller_one_stays():
    plan = Plan(Box(id="spike", role="hazard", position=(0, -0.5, 0), size=(1, 0.2, 1)))
    plan.draw("hole", (-3, -2), (3, 2))
    plan.draw("hazard", (-3, -2), (3, 2))
    (pit,) = openings_of(plan.document.objects["floor"])
    plan.document.apply(Edit([pit.reshaped(np.add(pit.bounds, [[0, 0, 0], [2, 0, 0]])).owner]), "Resize")
    found = sorted((item.size, item.position[0]) for item in plan.document.with_role("hazard"))
    assert found == [((1, 0.2, 1), 0), ((8, 0.15, 4), 1)]


def test_a_new_gate_is_shut_and_its_switch_opens_it_even_if_the_bar_says_off():
    plan = Plan(wall(length=16))
    plan.workspace.set_options(switch_kind="off")
    plan.draw("gate", (2, 0), (2, 0))
    assert (one(plan, "switch").action, one(plan, "gate").when) == ("on", ("!amber",))
