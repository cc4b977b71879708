"""Levels and their objects, as immutable values."""
