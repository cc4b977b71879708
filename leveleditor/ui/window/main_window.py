"""The main window. It creates the features, connects their signals, and saves the layout."""

from functools import partial

from PySide6.QtCore import QByteArray, QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from leveleditor.editing.edit import Change
from leveleditor.editing.interaction import Interaction
from leveleditor.editing.snapping import Snap
from leveleditor.editing.tools.catalogue import DEFAULT_TOOL
from leveleditor.editing.workspace import Workspace
from leveleditor.formats.images import is_missing
from leveleditor.formats.texture_paths import textures_of
from leveleditor.render.frame import Display
from leveleditor.ui.arrange.actions import arrange_actions
from leveleditor.ui.building.actions import building_actions
from leveleditor.ui.checks.actions import check_actions
from leveleditor.ui.checks.checker import Checker
from leveleditor.ui.checks.panel import ProblemsPanel, VerdictButton
from leveleditor.ui.commands import Commands, MenuEntries
from leveleditor.ui.edit.actions import edit_actions, select_actions
from leveleditor.ui.edit.history import HistoryPanel
from leveleditor.ui.exporting.exporter import Exporter, export_actions
from leveleditor.ui.exporting.sharing import Sharer, sharing_actions
from leveleditor.ui.files.actions import file_actions, quit_actions
from leveleditor.ui.files.files import Files
from leveleditor.ui.files.opening import dropped_files, without_folder
from leveleditor.ui.help.actions import help_actions
from leveleditor.ui.inspector.panel import Inspector
from leveleditor.ui.level.generator import generator_actions
from leveleditor.ui.level.settings_panel import LevelSettings, level_settings_actions
from leveleditor.ui.level.storeys import storey_actions
from leveleditor.ui.mechanisms.panel import WiringPanel, wiring_actions
from leveleditor.ui.outliner.layers import LayersPanel, layer_actions
from leveleditor.ui.outliner.panel import Outliner, outliner_actions
from leveleditor.ui.parts.actions import part_actions
from leveleditor.ui.parts.panel import PartsPanel
from leveleditor.ui.play.actions import play_actions
from leveleditor.ui.play.session import PlaySession
from leveleditor.ui.preferences import Preferences
from leveleditor.ui.recovery.errors import ErrorHandler
from leveleditor.ui.recovery.recovery import Recovery, recovery_actions
from leveleditor.ui.review.actions import review_actions
from leveleditor.ui.review.review import Review
from leveleditor.ui.script_maps.script_maps import ScriptMaps, script_map_actions
from leveleditor.ui.tools.colors import ColorPanel, color_actions
from leveleditor.ui.tools.options_bar import OptionsBar
from leveleditor.ui.tools.tool_box import ToolBox, tool_actions
from leveleditor.ui.versions.actions import Versions, version_actions
from leveleditor.ui.views.actions import view_actions
from leveleditor.ui.views.area import PLAN_SHARE, ViewArea
from leveleditor.ui.welcome.guide import Guide
from leveleditor.ui.welcome.welcome import Welcome, welcome_actions
from leveleditor.ui.widgets.alerts import Alerts
from leveleditor.ui.widgets.basics import column, reveal, widget_with
from leveleditor.ui.widgets.handlers import safe_handlers
from leveleditor.ui.widgets.theme import THEMES, apply_theme
from leveleditor.ui.window.docks import PANELS, Docks, window_actions
from leveleditor.ui.window.preferences_dialog import PreferencesDialog, Setting, preferences_actions
from leveleditor.ui.window.status_bar import StatusBar

# In pixels. On a larger screen, the window first opens at this size.
_MAX_FIRST_SIZE = (1600, 950)


@safe_handlers
class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences()
        apply_theme(self.preferences.get("theme", "dark"))
        self.workspace = Workspace()
        self.workspace.set_options(snap=self.preferences.get_record("snap", Snap()))
        self.document = self.workspace.document
        self.interaction = Interaction(self.workspace)
        # While a level is played: the widgets that were hidden for it, and the docks' state.
        self._editing_layout: tuple[list[QWidget], QByteArray] | None = None
        self._create_features()
        self._create_panels()
        self.commands.install(self._menu_entries())
        self._create_bars()
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAcceptDrops(True)
        # A click on anything that takes no keys ends typing, and gives the keyboard back to the view.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.views.viewport)
        self._connect()
        self._restore_layout()
        self.document.open(self.document.level)

    def present(self) -> None:
        self.show()
        self.activateWindow()
        self.views.viewport.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := dropped_files(event.mimeData()):
            event.acceptProposedAction()
            # It opens later, so that a question about saving does not block the program that was dragged from.
            QTimer.singleShot(0, self, lambda: self.files.open_any(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.play.leave()
        self.views.viewport.setFocus()  # This commits half-typed text, which may be a change.
        if not self.files.may_discard():
            event.ignore()
            return
        self.welcome.shut_down()
        self.parts.thumbnails.stop()
        self.checker.client.stop()
        self.review.shut_down()
        self.recovery.close()
        self.views.viewport.shut_down()
        layout = {"window": self.saveGeometry(), "docks": self.saveState()}
        self.preferences.set_states("layout", {name: bytes(state.data()) for name, state in layout.items()})
        self.preferences.set("plan", self.views.wants_plan)
        self.preferences.set("plan_share", self.views.plan_share)
        self.preferences.set("minimap", self.play.shows_minimap)
        self.preferences.set_record("display", self.views.editing.display)
        self.preferences.set_record("snap", self.workspace.options.snap)

    def _create_features(self) -> None:
        """Each feature is handed what it needs. To a feature, the window is only a parent widget."""
        workspace, document, interaction, preferences = (
            self.workspace,
            self.document,
            self.interaction,
            self.preferences,
        )
        self.alerts = alerts = Alerts()
        self.views = views = ViewArea(interaction, preferences.get_record("display", Display(light=True)))
        self.play = play = PlaySession(views, document)
        self.commands = Commands(self, document, preferences, lambda: play.is_active)
        self.files = files = Files(self, document, preferences)
        self.checker = Checker(self, workspace, preferences)
        self._sharer = Sharer(self, workspace, files, alerts, preferences)
        self.exporter = Exporter(self, workspace, files, self.checker, alerts, preferences)
        self.recovery = Recovery(self, document, files, alerts, lambda: views.is_editing)
        self.errors = ErrorHandler(self, interaction, files, self.recovery.autosave, alerts, play.leave)
        self.script_maps = ScriptMaps(self, document, files, self.recovery.reloader.reload)
        self.versions = Versions(self, workspace, views, files)
        self.review = Review(self, interaction, views, play)
        self.welcome = Welcome(self, views, document, files, self.commands, preferences)
        self.guide = Guide(views, document, play, self.review.replayer, self.commands, preferences)

    def _create_panels(self) -> None:
        self.outliner = Outliner(self.workspace)
        self.parts = PartsPanel(self.interaction, self.views)
        self.layers = LayersPanel(self.workspace)
        self.history = HistoryPanel(self.document)
        self.colors = ColorPanel(self.interaction)
        self.inspector = Inspector(self.interaction, self.script_maps.game_numbers.rows())
        self.level = LevelSettings(self.workspace)
        self.problems = ProblemsPanel(self.checker, self.workspace, self.views)
        self.wiring = WiringPanel(self.workspace, self.views)
        self.docks = Docks(self, {name: getattr(self, name) for name in PANELS}, self.review.dock)

    def _menu_entries(self) -> MenuEntries:
        """Lists every feature's commands, in the order of the menus."""
        workspace, interaction, views, files = self.workspace, self.interaction, self.views, self.files
        return [
            *file_actions(files),
            *recovery_actions(self.recovery, files),
            *version_actions(self.versions, files),
            *script_map_actions(self.script_maps, self.document),
            *export_actions(self.exporter),
            *sharing_actions(self._sharer),
            *quit_actions(self),
            *edit_actions(interaction),
            *part_actions(workspace, self.parts.save_part),
            *color_actions(self.colors),
            *layer_actions(self.layers, workspace),
            *preferences_actions(lambda: self._show_preferences(self)),
            *select_actions(interaction, self.outliner.listed_ids),
            *outliner_actions(self.outliner),
            *arrange_actions(self, interaction, views),
            *tool_actions(interaction),
            *generator_actions(self, workspace, files, views),
            *level_settings_actions(self.level),
            *storey_actions(self, workspace, views),
            *building_actions(self, interaction),
            *view_actions(views, workspace),
            *wiring_actions(self.wiring, workspace),
            *check_actions(self.checker, self.problems, self.review.watch),
            *play_actions(self.play, interaction, views, files, self.commands),
            *review_actions(self.review, files),
            *window_actions(self.docks),
            *welcome_actions(self.welcome),
            *help_actions(self, self.commands, partial(self._show_preferences, on_keys=True)),
        ]

    def _create_bars(self) -> None:
        """Creates what shows commands as buttons, which can be done only once the commands are installed."""
        commands = self.commands
        self.setCentralWidget(widget_with(column(self.alerts, self.views, self.review.bar, spacing=0)))
        self.status, self.verdict = StatusBar(self.interaction), VerdictButton(self.checker)
        self.status.addPermanentWidget(self.verdict)
        self.setStatusBar(self.status)
        self.addToolBar(commands.toolbar())
        self.addToolBarBreak()
        self.options_bar = OptionsBar(self.interaction, commands, self.views.go_to_storey)
        self.addToolBar(self.options_bar)
        self.tool_box = ToolBox(commands, self.preferences.get("tool_names", True))
        self.addToolBar(Qt.ToolBarArea.LeftToolBarArea, self.tool_box)
        for panel in (self.layers, self.problems, self.wiring, self.review.panel):
            panel.add_buttons(commands)

    def _connect(self) -> None:
        workspace, views, commands = self.workspace, self.views, self.commands
        views.addActions([commands[name] for name, record in commands.records.items() if record.views_only])
        for signal in (
            self.document.selection_changed,
            workspace.options_changed,
            workspace.opening_changed,
            workspace.preview.signals_changed,
            workspace.storeys.changed,
            workspace.visibility.changed,
            self.interaction.tool_changed,
            views.editing.display_changed,
            self.review.changed,
            self.checker.changed,
            self.problems.went_to_problem,
        ):
            signal.connect(commands.refresh)
        self.document.changed.connect(lambda _: self._show_state())
        self.files.changed.connect(self._file_changed)
        self.files.opened.connect(self._opened)
        self.files.runs_chosen.connect(self.review.load)
        self.files.said.connect(self.status.say)
        self.files.warned.connect(self.alerts.warn)
        workspace.said.connect(self.status.say)
        views.camera_move_changed.connect(self.status.show_camera_move)
        views.context_menu.connect(self._show_context_menu)
        self.outliner.view.customContextMenuRequested.connect(
            lambda place: self._show_context_menu(self.outliner.view.viewport().mapToGlobal(place))
        )
        self.outliner.frame_requested.connect(commands["frame"].trigger)
        for editor in (*self.inspector.forms, self.level.form, self.colors.editor, self.options_bar):
            editor.done.connect(views.viewport.setFocus)
        self.checker.changed.connect(lambda: self.review.show_route_time(self.checker.route_seconds))
        self.document.changed.connect(self._offer_sign_text)
        self.verdict.clicked.connect(lambda: reveal(self.problems))
        self.play.state_changed.connect(self._show_play)
        self.play.said.connect(self.status.say)

    def _restore_layout(self) -> None:
        screen = self.screen().availableGeometry()
        self.resize(min(screen.width(), _MAX_FIRST_SIZE[0]), min(screen.height(), _MAX_FIRST_SIZE[1]))
        if self.height() == screen.height():  # With its title bar, it would not fit.
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.views.plan_share = min(max(self.preferences.get("plan_share", PLAN_SHARE), 0.05), 0.95)
        self.views.show_plan(self.preferences.get("plan", False))
        self.play.shows_minimap = self.preferences.get("minimap", True)
        saved = self.preferences.get_states("layout")
        for name, restore in (("window", self.restoreGeometry), ("docks", self.restoreState)):
            if name in saved:
                restore(QByteArray(saved[name]))

    def _show_preferences(self, parent: QWidget, on_keys: bool = False) -> PreferencesDialog:
        preferences, checker, guide = self.preferences, self.checker, self.guide

        def show_tool_names(shown: bool) -> None:
            preferences.set("tool_names", shown)
            self.tool_box.show_names(shown)

        # fmt: off
        general = [
            Setting("Theme", "The colours of the window and the plan", lambda: preferences.get("theme", "dark"),
                self._set_theme, list(THEMES)),
            Setting("Show the tools' names and keys", "Without them, the tool box is half as wide",
                lambda: self.tool_box.shows_names, show_tool_names),
            Setting("Show the welcome at the start", "Samples, templates and recent files",
                lambda: preferences.get("welcome", True), partial(preferences.set, "welcome")),
            Setting("Show hints on new levels", "Say over the 3D view what a new level needs next",
                lambda: guide.is_on, lambda _: guide.toggle()),
            Setting("Check while editing", "Look for a route and for problems after every edit",
                lambda: checker.switches["live"], partial(checker.switch, "live")),
        ]
        # fmt: on
        dialog = PreferencesDialog(parent, general, self.play.settings_page(), self.commands)
        if on_keys:
            dialog.tabs.setCurrentWidget(dialog.keys)
        dialog.open()
        return dialog

    def _set_theme(self, name: str) -> None:
        self.preferences.set("theme", name)
        apply_theme(name)
        self.commands.repaint_icons()
        self.layers.refresh()
        self.parts.refresh()
        if self.views.plan is not None:
            self.views.plan.restyle()
        self.problems.refresh()
        self.verdict.refresh()

    def _opened(self, warnings: list[str]) -> None:
        self.interaction.use(DEFAULT_TOOL)
        self.alerts.warn(without_folder(warnings, self.files.origin) if self.files.origin else warnings)
        textures = textures_of(self.document.objects.values())
        missing = [name for name in textures if is_missing(name, self.document.folder)]
        remarks = []
        if self.workspace.storeys.is_under_roof:
            remarks.append("Cut Away Above, in the View menu, is hiding the roof.")
        elif self.workspace.storeys.above is not None:
            remarks.append("Cut Away Above, in the View menu, looks inside.")
        if missing:
            remarks.append(f"Images not found, and shown as tints ({len(missing)}): {', '.join(missing[:8])}")
        self.status.say(" ".join(remarks))
        self.views.show_new_level()

    def _offer_sign_text(self, change: Change) -> None:
        if self.interaction.tool_name == "sign" and change.added and not change.reset:
            reveal(self.inspector)

    def _file_changed(self) -> None:
        self.workspace.home = self.files.origin.parent.resolve() if self.files.origin else None
        self._show_state()

    def _show_state(self) -> None:
        # Qt replaces [*] with the modified mark, and shows a doubled one as it is.
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] – leveleditor")
        self.setWindowModified(not self.document.history.is_saved)
        self.commands.refresh()

    def _show_play(self) -> None:
        """Hides the panels while a level is played, and restores them afterwards."""
        self.alerts.hide_warnings(self.play.is_active)
        if self.play.is_active and self._editing_layout is None:
            parts = (*self.docks.values(), self.tool_box, self.options_bar)
            shown: list[QWidget] = [part for part in parts if not part.isHidden()]
            self._editing_layout = shown, self.saveState()
            self.views.limit_plan(0)
            for part in shown:
                part.hide()
        elif not self.play.is_active and self._editing_layout is not None:
            (shown, docks), self._editing_layout = self._editing_layout, None
            for part in shown:
                part.show()
            self.restoreState(docks)
            self.views.limit_plan(1)
        self.status.show_play(self.play.hint)
        self.commands.refresh()

    def _show_context_menu(self, place: QPoint) -> None:
        self.commands.context_menu().popup(place)
