"""The main window. It puts the parts together, and does nothing that one of them could."""

from PySide6.QtCore import QByteArray, QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from leveleditor.editing.document import Document
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.snapping import Snap
from leveleditor.editing.workspace import Workspace
from leveleditor.formats.images import is_missing
from leveleditor.render.frame import Display
from leveleditor.ui.actions.registry import Registry
from leveleditor.ui.actions.table import TABLE
from leveleditor.ui.dialogs.generator import Recipe
from leveleditor.ui.docks import Docks
from leveleditor.ui.exporting import Exporting
from leveleditor.ui.file_names import without_folder
from leveleditor.ui.files import Files
from leveleditor.ui.key_presses import KeyPresses
from leveleditor.ui.panels.bars import StatusBar, tool_box
from leveleditor.ui.panels.options_bar import OptionsBar
from leveleditor.ui.play.session import PlaySession
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.proof.proof import Proof
from leveleditor.ui.proof.verdict import VerdictButton
from leveleditor.ui.review.dropping import dropped_files
from leveleditor.ui.review.review import Review
from leveleditor.ui.safety.guard import Guard
from leveleditor.ui.scripts.scripts import Scripts
from leveleditor.ui.theme import apply_theme
from leveleditor.ui.views.area import ViewArea
from leveleditor.ui.welcome.guide import Guide
from leveleditor.ui.welcome.welcome import Welcome
from leveleditor.ui.widgets.alerts import Alerts
from leveleditor.ui.widgets.basics import column, holding

_LARGEST_FIRST_SIZE = (1600, 950)


class MainWindow(QMainWindow):
    # The parts that commands reach for.
    workspace: Workspace
    document: Document
    interaction: Interaction
    files: Files
    exporting: Exporting
    alerts: Alerts
    guard: Guard
    scripts: Scripts
    views: ViewArea
    play: PlaySession
    commands: Registry
    docks: Docks
    review: Review
    proof: Proof
    welcome: Welcome
    guide: Guide

    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences()
        self.theme_name = self.preferences.get("theme", "dark")
        apply_theme(self.theme_name)
        self.workspace = Workspace()
        self.workspace.set_options(snap=self.preferences.get_record("snap", Snap()))
        self.document = self.workspace.document
        self.interaction = Interaction(self.workspace)
        self.last_recipe: Recipe | None = None
        self.files = Files(self, self.document, self.preferences)
        self.exporting = Exporting(self, self.document, self.files, self.preferences)
        self.alerts = Alerts()
        self.guard = Guard(self)
        self.scripts = Scripts(self)
        self.views = ViewArea(self.interaction, self.preferences.get_record("display", Display()))
        self.key_presses = KeyPresses(self.views)
        self.play = PlaySession(self.views, self.document)
        self.proof = Proof(self, self.workspace, self.preferences)
        self.commands = Registry(self, TABLE)
        self.review = Review(self)
        self.status = StatusBar(self.interaction)
        self.verdict = VerdictButton(self.proof)
        self.status.addPermanentWidget(self.verdict)
        self.options_bar = OptionsBar(self.interaction, self.commands, self.go_to_storey)
        self.setCentralWidget(holding(column(self.alerts, self.views, self.review.bar, spacing=0)))
        self.setStatusBar(self.status)
        self.addToolBar(self.commands.toolbar())
        self.addToolBarBreak()
        self.addToolBar(self.options_bar)
        self.tool_box = tool_box(self.commands, self.screen().availableGeometry().height())
        self.addToolBar(Qt.ToolBarArea.LeftToolBarArea, self.tool_box)
        self._put_away: tuple[list[QWidget], QByteArray, list[int]] | None = None
        self.docks = Docks(self)
        self.welcome, self.guide = Welcome(self), Guide(self)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAcceptDrops(True)
        # A click on anything that takes no keys ends typing, and gives the keys back to the view.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.views.viewport)
        self._connect()
        self._restore_layout()
        self.document.open(self.document.level)

    def present(self) -> None:
        self.show()
        self.activateWindow()
        self.views.viewport.setFocus()

    def go_to_storey(self, height: float) -> None:
        """A storey under another cannot be worked on without cutting that one away."""
        self.workspace.storeys.work_at(height)
        if self.workspace.storeys.above is not None:
            self.views.editing.set_display(cutaway=True)

    def set_theme(self, name: str) -> None:
        self.theme_name = name
        self.preferences.set("theme", name)
        apply_theme(name)
        self.commands.repaint_icons()
        self.docks.layers.refresh()
        self.proof.changed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := dropped_files(event.mimeData()):
            event.acceptProposedAction()
            # Later, so that a question about saving does not hold up the program that was dragged from.
            QTimer.singleShot(0, self, lambda: self.files.open_any(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.play.leave()
        self.views.viewport.setFocus()  # so that half-typed text counts as a change
        if not self.files.may_discard():
            event.ignore()
            return
        self.welcome.shut_down()
        self.proof.link.stop()
        self.review.shut_down()
        self.guard.close()
        self.views.viewport.shut_down()
        layout = {"window": self.saveGeometry(), "docks": self.saveState(), "views": self.views.saveState()}
        self.preferences.set_states("layout", {name: bytes(state.data()) for name, state in layout.items()})
        self.preferences.set("plan", self.views.shows_plan)
        self.preferences.set("minimap", self.play.shows_minimap)
        self.preferences.set_record("display", self.views.editing.display)
        self.preferences.set_record("snap", self.workspace.options.snap)

    def _connect(self) -> None:
        workspace, views, docks, commands = self.workspace, self.views, self.docks, self.commands
        views.addActions([commands[name] for name, record in commands.records.items() if record.views_only])
        for signal in (
            self.document.selection_changed,
            workspace.options_changed,
            workspace.storeys.changed,
            workspace.visibility.changed,
            self.interaction.tool_changed,
            views.editing.display_changed,
            self.review.changed,
        ):
            signal.connect(commands.refresh)
        for menu in commands.menus.values():
            menu.aboutToShow.connect(commands.refresh)
        self.document.changed.connect(lambda _: self._show_state())
        self.files.changed.connect(self._file_changed)
        self.files.opened.connect(self._opened)
        self.files.runs_chosen.connect(self.review.load)
        self.files.said.connect(self.status.say)
        self.exporting.said.connect(self.status.say)
        self.files.warned.connect(self.alerts.warn)
        self.exporting.warned.connect(self.alerts.warn)
        workspace.said.connect(self.status.say)
        views.camera_move_changed.connect(self.status.show_camera_move)
        views.context_menu.connect(self._show_context_menu)
        docks.outliner.view.customContextMenuRequested.connect(
            lambda place: self._show_context_menu(docks.outliner.view.viewport().mapToGlobal(place))
        )
        docks.outliner.frame_requested.connect(commands["frame"].trigger)
        for editor in (docks.inspector.form, docks.level.form, docks.colors.editor, self.options_bar):
            editor.done.connect(views.viewport.setFocus)
        self.proof.changed.connect(commands.refresh)
        self.proof.changed.connect(lambda: self.review.show_route_time(self.proof.route_seconds))
        self.verdict.clicked.connect(lambda: docks.reveal("problems"))
        self.play.state_changed.connect(self._show_play)
        self.play.said.connect(self.status.say)

    def _restore_layout(self) -> None:
        screen = self.screen().availableGeometry()
        self.resize(min(screen.width(), _LARGEST_FIRST_SIZE[0]), min(screen.height(), _LARGEST_FIRST_SIZE[1]))
        if self.height() == screen.height():  # with its title bar, it would not fit
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.views.show_plan(self.preferences.get("plan", False))
        self.play.shows_minimap = self.preferences.get("minimap", True)
        saved = self.preferences.get_states("layout")
        for name, restore in (
            ("window", self.restoreGeometry),
            ("docks", self.restoreState),
            ("views", self.views.restoreState),
        ):
            if name in saved:
                restore(QByteArray(saved[name]))

    def _opened(self, warnings: list[str]) -> None:
        self.alerts.warn(without_folder(warnings, self.files.origin) if self.files.origin else warnings)
        textures = {item.texture for item in self.document.objects.values() if item.texture}
        missing = sorted(name for name in textures if is_missing(name, self.document.folder))
        remarks = ["Cut Away Above, in the View menu, looks inside."] * (self.workspace.storeys.above is not None)
        remarks += [f"Images not found, and shown as tints ({len(missing)}): {', '.join(missing[:8])}"] * bool(missing)
        self.status.say(" ".join(remarks))
        self.views.editing.set_display(cutaway=False)
        if not self.views.editing.camera.orthographic:  # from a player's angle, a whole level is a thin strip
            self.views.editing.look_from("corner")
        self.views.frame_ids(frozenset())
        self.views.viewport.setFocus()

    def _file_changed(self) -> None:
        self.workspace.home = self.files.origin.parent.resolve() if self.files.origin else None
        self._show_state()

    def _show_state(self) -> None:
        # Qt replaces [*] with the modified mark, and shows a doubled one as it is.
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] – leveleditor")
        self.setWindowModified(not self.document.history.is_saved)
        self.commands.refresh()

    def _show_play(self) -> None:
        """Play has the whole window, and gives it back as it was."""
        self.alerts.hide_warnings(self.play.is_active)
        if self.play.is_active and self._put_away is None:
            parts = (*self.docks.values(), self.tool_box, self.options_bar, self.views.plan)
            shown: list[QWidget] = [part for part in parts if part is not None and not part.isHidden()]
            self._put_away = shown, self.saveState(), self.views.sizes()
            for part in shown:
                part.hide()
        elif not self.play.is_active and self._put_away is not None:
            (shown, docks, sizes), self._put_away = self._put_away, None
            for part in shown:
                part.show()
            self.restoreState(docks)
            self.views.setSizes(sizes)
        self.status.show_play(self.play.hint)
        self.commands.refresh()

    def _show_context_menu(self, place: QPoint) -> None:
        self.commands.context_menu().popup(place)
