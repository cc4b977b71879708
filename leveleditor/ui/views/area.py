"""The middle of the window: the 3D view, and the plan beside it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from leveleditor.editing.interaction import Interaction
from leveleditor.editing.picking import Pointer
from leveleditor.formats.images import forget_images
from leveleditor.geometry.arrays import Bounds
from leveleditor.geometry.projection import Projection
from leveleditor.render.frame import Display
from leveleditor.ui.views.editing_view import EditingView
from leveleditor.ui.views.mouse_input import MouseInput, View
from leveleditor.ui.views.viewport import Viewport

if TYPE_CHECKING:
    from leveleditor.ui.views.plan import Plan


# The plan's share of the width, until the designer drags the splitter.
PLAN_SHARE = 0.45


class ViewArea(QSplitter):
    context_menu = Signal(QPoint)
    # It carries the camera move under way, or "".
    camera_move_changed = Signal(str)
    # The first view has another size, or is another view.
    resized = Signal()

    def __init__(self, interaction: Interaction, display: Display) -> None:
        super().__init__()
        self._interaction = interaction
        self.viewport = Viewport(interaction.workspace.document)
        self.editing = EditingView(self.viewport, interaction, display)
        self.plan: Plan | None = None
        # The plan marks this camera. A replay puts its own here.
        self.eye: Callable[[], Projection] = lambda: self.editing.projection
        # Qt forgets the width of a hidden widget, so the designer's choice is kept here.
        self.plan_share = PLAN_SHARE
        self.wants_plan = self.wants_plan_alone = False
        self._plan_limit = 1.0
        self.splitterMoved.connect(self._keep_share)
        self.addWidget(self.viewport)
        self.viewport.resized.connect(self.resized)
        self.setChildrenCollapsible(False)
        self._listen_to(self.editing.mouse_input)

    @property
    def is_editing(self) -> bool:
        """False while a game or a replay has the 3D view."""
        return self.viewport.controller is self.editing

    @property
    def shows_plan(self) -> bool:
        return self.plan is not None and not self.plan.isHidden()

    @property
    def first_view(self) -> QWidget:
        """The 3D view, unless the plan is shown alone."""
        return self.plan if self.plan is not None and self.viewport.isHidden() else self.viewport

    @property
    def focused_view(self) -> Projection:
        """Returns the view that keys such as the arrows act in."""
        return self.plan.projection if self.plan is not None and self.plan.hasFocus() else self.editing.projection

    def pointer_at(self, place: QPointF) -> Pointer | None:
        """The pointer for a place on the screen, if that is over a view."""
        views: list[tuple[QWidget, View]] = [(self.viewport, self.editing)] * self.is_editing
        views += [(self.plan.viewport(), self.plan)] if self.plan is not None and self.shows_plan else []
        for widget, view in views:
            if widget.isVisible() and widget.rect().contains((spot := widget.mapFromGlobal(place)).toPoint()):
                return view.pointer_at(spot)
        return None

    def show_plan(self, shown: bool, alone: bool = False) -> None:
        if shown and self.plan is None:
            from leveleditor.ui.views.plan import Plan

            self.plan = Plan(self._interaction, lambda: self.editing.display, lambda: self.eye())
            self.addWidget(self.plan)
            self.plan.getViewBox().sigResized.connect(lambda *_: self.resized.emit())
            self._listen_to(self.plan.mouse_input)
            self.editing.display_changed.connect(self.plan.refresh)
            self.editing.camera_moved.connect(self.plan.refresh)
        self.wants_plan, self.wants_plan_alone = shown, shown and alone
        self.limit_plan(self._plan_limit or PLAN_SHARE)
        self.viewport.setFocus()

    def limit_plan(self, share: float) -> None:
        """Keeps the plan to this share of the width, while a game or a replay needs the 3D view. At 0 it is hidden."""
        self._plan_limit = share
        if self.plan is not None:
            share = min(share, 1 if self.wants_plan_alone else self.plan_share) * self.wants_plan
            had_focus = self.viewport.hasFocus()
            self.plan.setVisible(share > 0)
            self.viewport.setVisible(share < 1)
            # Whatever gives the keyboard back to the views gives it to the 3D view, which must then pass it on.
            self.viewport.setFocusProxy(self.plan if share == 1 else None)  # type: ignore[arg-type]
            self.setSizes([round(10_000 * (1 - share)), round(10_000 * share)])
            if had_focus:
                self.viewport.setFocus()
            self.resized.emit()

    def show_new_level(self) -> None:
        self.editing.set_display(cutaway=self._interaction.workspace.storeys.is_under_roof)
        if not self.editing.camera.orthographic:  # From a player's angle, a whole level is a thin strip.
            self.editing.look_from("corner")
        self.frame_ids(frozenset())
        self.viewport.setFocus()

    def go_to_storey(self, height: float) -> None:
        """Also cuts away the storey above, which would hide this one."""
        storeys = self._interaction.workspace.storeys
        storeys.work_at(height)
        if storeys.above is not None:
            self.editing.set_display(cutaway=True)

    def frame_ids(self, ids: frozenset[str]) -> None:
        """Frames these objects in both views; with none, the whole level."""
        if ids:
            self.editing.frame_ids(ids)
        else:
            self.editing.frame_all()
        if self.plan is not None:
            self.plan.frame_ids(ids or None)

    def frame_box(self, bounds: Bounds, around: float = 0.0) -> None:
        self.editing.frame_box(bounds, around)
        if self.plan is not None:
            middle = (bounds[0] + bounds[1]) / 2
            self.plan.frame_box((bounds[0].clip(max=middle - around), bounds[1].clip(min=middle + around)))

    def reload_textures(self) -> None:
        forget_images()
        if self.viewport.renderer:
            self.viewport.renderer.scene.reload()
        self.viewport.refresh()

    def _keep_share(self, *_: int) -> None:
        self.plan_share = self.sizes()[1] / sum(self.sizes())

    def _listen_to(self, mouse_input: MouseInput) -> None:
        mouse_input.context_menu.connect(self.context_menu)
        mouse_input.hint_changed.connect(self.camera_move_changed)
