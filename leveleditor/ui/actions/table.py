"""Every command, in the order of the menus."""

from leveleditor.ui.actions.arrange import ARRANGE
from leveleditor.ui.actions.build import BUILD
from leveleditor.ui.actions.edit import EDIT
from leveleditor.ui.actions.file import FILE
from leveleditor.ui.actions.record import Action, ListMenu
from leveleditor.ui.actions.view import VIEW

TABLE: tuple[Action | ListMenu, ...] = (*FILE, *EDIT, *ARRANGE, *BUILD, *VIEW)
