"""Bakes light. Start at `tiles.py`."""
