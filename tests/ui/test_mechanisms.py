"""Mechanisms in the real window: building with the mouse, the Wiring panel, and what a player sees."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt

from leveleditor import Box, Marker, load
from leveleditor.locations import TEMPLATES
from leveleditor.model import presets
from leveleditor.ui.widgets.basics import reveal
from tests.levels import count_near, hue_is, wall, yard
from tests.ui.designer import settle, wait_until

AMBER = presets.signal_color("amber")
SWITCH = presets.piece("switch", (0, 0, 4), id="switch", signal="amber", color=AMBER)
GATE = wall("gate", z=-2, length=6, when=["!amber"], color="#0000ff")
LIFT = Box(
    id="lift", position=(5, 0.1, 0), size=(2, 0.2, 2), color="#00ff00", motion={"path": [(0, 0, -6)], "pause": 1}
)


def wiring(designer):
    reveal(designer.window.wiring)
    settle()
    designer.window.wiring.refresh()
    return designer.window.wiring


def click_row(designer, panel, row, x):
    box = panel.list.visualItemRect(panel.list.topLevelItem(row))
    designer.click_on(panel.list.viewport(), QPoint(box.left() + x, box.center().y()))


@pytest.mark.parametrize("in_plan", [False, True])
def test_a_drag_wires_a_switch_and_the_wire_shows_in_its_colour(designer, in_plan):
    designer.open(yard(wall(z=-3)))
    if in_plan:
        designer.use_plan()
    designer.tool("switch")
    designer.drag((-5, 0, 3), (0, 1, -3))
    designer.keys("Q")
    assert (designer["wall"].when, designer.steps) == (("!amber",), ["Place switch"])
    assert [item.role for item in designer.document.selected] == ["switch"]
    with_wire = count_near(designer.picture(), AMBER)
    designer.command("Wires and Paths")
    assert with_wire > count_near(designer.picture(), AMBER) + 60
    designer.command("Wires and Paths")


def test_a_new_gates_switch_can_be_dragged_away_at_once(designer):
    designer.open(yard(wall(z=0, length=8))).use_plan()
    designer.tool("gate")
    designer.click((0, 0, 0))
    gate, switch = designer.new
    designer.keys("W")
    designer.drag(switch.position, (-4, 0, 5))
    assert designer[gate.id] == gate and designer[switch.id].position[::2] == (-4, 5)


def test_the_panel_tells_two_switches_apart_by_their_places(designer):
    designer.open(yard(SWITCH, presets.piece("switch", (3, 0, 4), signal="amber"), GATE))
    rows = wiring(designer).list.topLevelItem(0)
    assert {rows.child(row).text(0) for row in (0, 1)} == {f"On by a switch at ({x}, 0.1, 4)" for x in (0, 3)}
    reveal(designer.window.inspector)


def test_the_panel_previews_a_signal_and_renames_it(designer):
    designer.open(yard(SWITCH, GATE))
    panel = wiring(designer)
    assert [panel.list.topLevelItem(0).child(row).text(0) for row in (0, 1)] == ["On by a switch", "Removes a gate"]
    assert hue_is(designer.color_at((2, 2, -2)), "#0000ff", 0.3)
    click_row(designer, panel, 0, 9)
    assert not hue_is(designer.color_at((2, 2, -2)), "#0000ff", 0.3) and not designer.steps
    designer.command("Reset Clock and Signals")
    assert hue_is(designer.color_at((2, 2, -2)), "#0000ff", 0.3)
    assert panel.list.topLevelItem(0).checkState(0) == Qt.CheckState.Unchecked
    click_row(designer, panel, 0, 70)
    designer.keys("F2")
    designer.type("<b>front")
    designer.keys("Return")
    assert (designer["switch"].signal, designer["gate"].when) == ("<b>front", ("!<b>front",))
    reveal(designer.window.inspector)


def test_the_clock_scrubs_motion_and_changes_nothing(designer):
    designer.open(yard(LIFT, SWITCH))
    slider = wiring(designer).slider
    for _ in range(50):
        slider.triggerAction(slider.SliderAction.SliderPageStepAdd)
    assert designer.window.wiring.time.text() == "4.0 s"
    assert hue_is(designer.color_at((5.5, 0.2, -6)), "#00ff00", 0.4) and not hue_is(
        designer.color_at((5.5, 0.2, 0.5)), "#00ff00", 0.4
    )
    designer.command("Reset Clock and Signals")
    assert hue_is(designer.color_at((5.5, 0.2, 0.5)), "#00ff00", 0.4) and not designer.steps
    reveal(designer.window.inspector)


def test_the_inspector_has_each_roles_own_rows(designer):
    designer.open(yard(SWITCH, GATE)).document.select(["switch"])
    settle()
    designer.fill(designer.field("seconds"), "2.5")
    designer.fill(designer.field("message"), "Run!")
    assert (designer["switch"].seconds, designer["switch"].message) == (2.5, "Run!")
    designer.choose(designer.field("action"), "Toggle")
    assert (designer["switch"].seconds, designer.field("seconds").isVisible()) == (None, False)
    designer.document.select(["gate"])
    settle()
    designer.fill(designer.field("when"), "a, !b")
    designer.choose(designer.field("role"), "Door")
    designer.fill(designer.field("coins"), "All")
    assert (designer["gate"].when, designer["gate"].coins, designer["gate"].key_names) == (("a", "!b"), "all", ())


def test_a_player_sees_the_gate_open_the_timer_run_and_the_message(designer):
    timer = presets.piece("switch", (0, 0, 5), signal="amber", seconds=1.5, message="<i>Run</i>")
    designer.open(yard(timer, GATE))
    game, hud = designer.play(), designer.window.play.hud
    assert count_near(designer.picture(), "#0000c0", 70) > 5000
    designer.hold("W")
    wait_until(lambda: game.signals)
    designer.let_go("W")
    designer.hold("S")
    wait_until(lambda: game.timers["amber"] < 1.4)
    designer.let_go("S")
    assert hud.hint.text() == "<i>Run</i>\nA gate opens" and hud.score_texts[-1].endswith(" s")
    picture = designer.picture()
    assert count_near(picture, "#0000c0", 70) < 100 < count_near(picture, AMBER)
    wait_until(lambda: hud.hint.text().endswith("Time is up: a gate shuts"))
    assert count_near(designer.picture(), "#0000c0", 70) > 3000
    designer.keys("Esc")


def test_a_teleport_turns_the_players_view(designer):
    there = Marker(id="there", role="arrival", position=(5, 0, 0), rotation=(0, 90, 0))
    designer.open(yard(presets.piece("teleporter", (0, 0, 4.5), target="there"), there))
    game = designer.play()
    designer.hold("W")
    wait_until(lambda: game.relocations)
    designer.let_go("W")
    assert (designer.window.play.yaw, round(game.feet[2], 2)) == (90, 0)
    designer.keys("Esc")


def test_the_problems_panel_lists_the_routes_steps(own_window, designer):
    designer.open(load(TEMPLATES / "5_switches_and_gates.json"))
    problems = designer.window.problems
    designer.window.checker.begin()
    reveal(problems)
    wait_until(lambda: problems.steps.count() == 4)
    designer.click_on(problems.steps.viewport(), problems.steps.visualItemRect(problems.steps.item(1)).center())
    assert [item.seconds for item in designer.document.selected] == [3]


def test_the_outliner_names_a_switch_and_a_gate_by_their_signal(designer):
    model = designer.open(yard(SWITCH, GATE)).window.outliner.model
    assert {"Switch: amber", "Gate: amber"} <= {model.index(row, 0).data() for row in range(model.rowCount())}


def test_a_shut_gate_says_what_opens_it(designer):
    designer.open(yard(replace(GATE, position=(0, 1.25, 5)), SWITCH)).play()
    designer.hold("W")
    wait_until(lambda: designer.window.play.hud.hint.text())
    designer.let_go("W")
    assert designer.window.play.hud.hint.text() == "This gate is worked by a switch"
