"""Maze generation, and turning grids into walls."""
