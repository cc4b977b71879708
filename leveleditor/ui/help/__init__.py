"""The Help menu: the key sheet, the shortcut editor and the command palette."""
