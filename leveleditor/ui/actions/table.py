"""Every command, in the order of the menus."""

from leveleditor.ui.actions.arrange import ARRANGE
from leveleditor.ui.actions.build import BUILD
from leveleditor.ui.actions.check import CHECK
from leveleditor.ui.actions.edit import EDIT
from leveleditor.ui.actions.file import FILE
from leveleditor.ui.actions.play import PLAY
from leveleditor.ui.actions.record import Action, ListMenu
from leveleditor.ui.actions.runs import RUNS
from leveleditor.ui.actions.view import VIEW
from leveleditor.ui.actions.window import WINDOW

TABLE: tuple[Action | ListMenu, ...] = (*FILE, *EDIT, *ARRANGE, *BUILD, *VIEW, *CHECK, *PLAY, *RUNS, *WINDOW)
