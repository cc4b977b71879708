"""Protects the work: autosave, recovery, following the file on disk, and handling unexpected errors."""
