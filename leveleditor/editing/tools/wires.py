"""The tools that place switches, teleporters and springs, and the one that wires things together."""

import colorsys
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from msgspec import structs

from leveleditor.editing.edit import Edit
from leveleditor.editing.marks import BAD, GUIDE, Label, Lines, metres
from leveleditor.editing.operations.wires import wired
from leveleditor.editing.picking import Pointer
from leveleditor.editing.proposal import NOTHING, Proposal
from leveleditor.editing.tools.base import Drag, Tool
from leveleditor.editing.tools.opening_handles import thing_at
from leveleditor.editing.tools.placing import standing_point
from leveleditor.editing.wire_marks import arc, link_marks, spring_marks
from leveleditor.editing.workspace import Workspace
from leveleditor.geometry import rotation
from leveleditor.geometry.arrays import UP, Floats, as_vec3, norm, unit, vector
from leveleditor.model import presets
from leveleditor.model.errors import LevelError
from leveleditor.model.level import random_id
from leveleditor.model.roles import ROLES
from leveleditor.model.shapes import LevelObject
from leveleditor.model.wiring import TARGET_ROLES, unused
from leveleditor.model.words import is_flat

_SOURCE_ROLES = ("switch", "teleporter", "key")
# In metres: how far apart a click puts two teleporters, and the least that a drag may.
_USUAL_HOP, _MIN_HOP = 4.0, 1.5
# In metres. A spring that is dragged to a ledge throws the pawn this much higher.
_SPARE_LAUNCH = 1.0


def new_switch(workspace: Workspace, feet: Floats, signal: str | None = None) -> LevelObject:
    """It is of the kind chosen in the options bar, and has a signal that nothing else has unless one is given."""
    kind, signal = workspace.options.switch_kind, signal or next(unused("signal", workspace.document.wired))
    fields = {"seconds": workspace.options.timer_seconds} if kind == "timer" else {"action": kind}
    switch = presets.piece("switch", as_vec3(feet), signal=signal, color=presets.signal_color(signal), **fields)
    return workspace.on_current_layer(switch)


def _heading(start: Floats, end: Floats) -> float:
    return round(rotation.looking_along((end - start) * (1 - UP))[1] / 45) * 45


class WireTool(Tool):
    """Drag from a switch, a key or a teleporter to what it works."""

    def hover(self, pointer: Pointer) -> Proposal:
        source = self._source_at(pointer)
        return Proposal(hovered=frozenset([source.id])) if source else NOTHING

    def click(self, pointer: Pointer) -> Proposal:
        return Proposal(
            finish=lambda: self.workspace.said.emit("Drag from a switch, a key or a teleporter to what it works.")
        )

    def drag(self, press: Pointer) -> Drag | None:
        source = self._source_at(press)
        return None if source is None else partial(self._wire, source)

    def _source_at(self, pointer: Pointer, roles: Sequence[str] = _SOURCE_ROLES) -> LevelObject | None:
        hit = self.workspace.target(pointer)
        return hit.item if hit and hit.item.role in roles else None

    def _wire(self, source: LevelObject, pointer: Pointer) -> Proposal:
        workspace, start = self.workspace, vector(source.position)
        hit = next((each for each in workspace.hits(pointer) if each.item.id != source.id), None)
        hit = thing_at(workspace, pointer, hit)
        end = pointer.on_level(start[1]) if hit is None else hit.point
        loose = Proposal() if end is None else Proposal(marks=[Lines(arc(start, end), GUIDE, 2, dashed=True)])
        if source.role == "teleporter" and not (hit and hit.item.role in TARGET_ROLES):
            feet = standing_point(workspace, pointer)
            return loose if feet is None else _led_to(workspace, source, feet)
        # The ground that a switch lies on is never meant, so a drag that ends there has missed.
        is_ground = hit and hit.item.is_fixed_solid and is_flat(hit.item) and hit.normal[1] > 0
        if hit is None or (is_ground and self._lies_on(source, hit.item)):
            return loose
        others = workspace.with_groups([hit.item]) - {hit.item.id}
        targets = [
            hit.item,
            *self.document.get(sorted(others) if source.id not in others and source.role == "switch" else ()),
        ]
        try:
            edit, words = wired(self.document, source, targets, pointer.shift)
        except LevelError as error:
            return Proposal(marks=[Lines(arc(start, hit.point), BAD, 2, dashed=True), Label(hit.point, str(error))])
        marks = [Lines(arc(start, vector(hit.item.position)), presets.paint_of(source), 3), Label(hit.point, words)]
        return Proposal(f"Wire {source.role}", edit, marks=marks)

    def _lies_on(self, source: LevelObject, floor: LevelObject) -> bool:
        point = vector(source.position)
        return floor in self.document.in_box(point - UP * self.document.pawn.step_height, point)


def _led_to(workspace: Workspace, teleporter: LevelObject, feet: Floats) -> Proposal:
    """The teleporter with a new arrival. One that only it led to is moved there."""
    document, start = workspace.document, vector(teleporter.position)
    old = document.objects.get(teleporter.target)
    users = [item for item in document.with_role("teleporter") if item.target == teleporter.target]
    key = old.id if old and old.role == "arrival" and len(users) == 1 else random_id()
    arrival = presets.arrival(as_vec3(feet), _heading(start, feet), key, teleporter.color)
    put = [structs.replace(teleporter, target=key), workspace.on_current_layer(arrival)]
    return Proposal(
        "Place teleporter" if teleporter.id not in document.objects else "Wire teleporter",
        Edit(put),
        marks=[Lines(arc(start, feet), presets.paint_of(teleporter), 3)],
    )


class SwitchTool(WireTool):
    """A click places a switch. A drag also wires it, or wires the switch that it begins on."""

    draws_on_floor = True

    def hover(self, pointer: Pointer) -> Proposal:
        if self._source_at(pointer, ["switch"]):
            return super().hover(pointer)
        feet = standing_point(self.workspace, pointer)
        if feet is None:
            return NOTHING
        return Proposal("Place switch", Edit([new_switch(self.workspace, feet)]), select_result=True)

    def click(self, pointer: Pointer) -> Proposal:
        return super().click(pointer) if self._source_at(pointer, ["switch"]) else self.hover(pointer)

    def drag(self, press: Pointer) -> Drag | None:
        if source := self._source_at(press, ["switch"]):
            return partial(self._wire, source)
        if (feet := standing_point(self.workspace, press)) is None:
            return None
        switch = new_switch(self.workspace, feet)

        def select() -> None:
            self.document.select(item.id for item in self.document.selected if item.role == "switch")

        def follow(pointer: Pointer) -> Proposal:
            hit = self.workspace.target(pointer)
            if hit and hit.item.role == "switch":  # The new one joins the old one's signal.
                joined = new_switch(self.workspace, feet, hit.item.signal)
                marks = [Lines(arc(feet, hit.point), joined.color, 3), Label(hit.point, "Acts on the same signal")]
                return Proposal("Place switch", Edit([joined]), select_result=True, marks=marks)
            wire = self._wire(switch, pointer)
            return replace(
                wire, label="Place switch", edit=Edit([switch]) + wire.edit, select_result=True, finish=select
            )

        return follow


class TeleporterTool(Tool):
    draws_on_floor = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._ids = random_id(), random_id()

    def hover(self, pointer: Pointer) -> Proposal:
        if (feet := standing_point(self.workspace, pointer)) is None:
            return NOTHING
        ahead = unit((pointer.view.forward + pointer.view.axes[:, 1]) * (1 - UP))
        return self._placed(feet, feet + (ahead * _USUAL_HOP).round(), pointer.shift)

    def drag(self, press: Pointer) -> Drag | None:
        if (start := standing_point(self.workspace, press)) is None:
            return None

        def follow(pointer: Pointer) -> Proposal:
            end = standing_point(self.workspace, pointer)
            return (
                self.hover(press)
                if end is None or norm(end - start) < _MIN_HOP
                else self._placed(start, end, pointer.shift)
            )

        return follow

    def _placed(self, start: Floats, end: Floats, one_way: bool) -> Proposal:
        if not self.document.objects.keys().isdisjoint(self._ids):
            self._ids = random_id(), random_id()
        (one, other), color = self._ids, self._next_color()

        def teleporter(key: str, target: str, feet: Floats, yaw: float) -> LevelObject:
            return presets.piece("teleporter", as_vec3(feet), id=key, target=target, rotation=(0, yaw, 0), color=color)

        yaw = _heading(start, end)
        far = presets.arrival(as_vec3(end), yaw, other, color) if one_way else teleporter(other, one, end, yaw)
        pair = list(map(self.workspace.on_current_layer, [teleporter(one, other, start, yaw + 180), far]))
        marks = link_marks(pair, {item.id: item for item in pair})
        return Proposal("Place teleporter" + "s" * (not one_way), Edit(pair), select_result=True, marks=marks)

    def _next_color(self) -> str:
        """Each pair is a golden angle further round the colour wheel, so players can tell which leads where."""
        count = len({item.color for item in self.document.with_role("teleporter")})
        hue, saturation, value = colorsys.rgb_to_hsv(
            *(each / 255 for each in bytes.fromhex(ROLES["teleporter"].color[1:]))
        )
        turned = colorsys.hsv_to_rgb((hue + count * (3 - math.sqrt(5)) / 2) % 1, saturation, value)
        return "#" + bytes(round(255 * each) for each in turned).hex()


class SpringTool(Tool):
    draws_on_floor = True

    def hover(self, pointer: Pointer) -> Proposal:
        feet = standing_point(self.workspace, pointer)
        return NOTHING if feet is None else self._placed(feet, None)

    def drag(self, press: Pointer) -> Drag | None:
        feet = standing_point(self.workspace, press)
        return None if feet is None else lambda pointer: self._placed(feet, self.workspace.footing(pointer))

    def _placed(self, feet: Floats, ledge: Floats | None) -> Proposal:
        spring, pawn = self.workspace.on_current_layer(presets.piece("spring", as_vec3(feet))), self.document.pawn
        if ledge is not None and (rise := float(ledge[1] - feet[1])) > pawn.step_height:
            # It must also stay up for long enough to get across.
            seconds = float(norm((ledge - feet)[::2])) / max(pawn.walk_speed, pawn.run_speed, 1.0)
            speed = rise / max(seconds, 1e-3) + pawn.gravity * seconds / 2
            needed = speed * speed / (2 * pawn.gravity) if speed < pawn.gravity * seconds else rise
            spring = structs.replace(spring, launch=math.ceil(2 * (needed + _SPARE_LAUNCH)) / 2)
        marks = [*spring_marks(spring, pawn, True), Label(feet + UP * spring.launch, metres(spring.launch))]
        return Proposal("Place spring", Edit([spring]), select_result=True, marks=marks)
