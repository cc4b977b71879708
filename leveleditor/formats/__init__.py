"""Reads and writes files. `files.py` loads levels, and `writing.py` saves and exports them."""
