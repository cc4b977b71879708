"""Rotations, collision volumes, meshes, rays and the spatial index, in numpy."""
