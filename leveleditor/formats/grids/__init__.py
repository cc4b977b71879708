"""Reads mazes that are drawn on a grid, as text or as a picture."""
