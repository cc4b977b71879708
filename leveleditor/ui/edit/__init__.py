"""The Edit and Select menus, and the undo history."""
