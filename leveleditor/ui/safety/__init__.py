"""What guards the work in the window: autosave, recovery, following the file on disk, and failures."""
