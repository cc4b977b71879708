"""Playing inside the window."""
