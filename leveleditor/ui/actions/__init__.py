"""Every command of the window, as records that feed the menus, toolbars, palette, keys and manual."""
