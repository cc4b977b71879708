"""Walls, rooms and floors: drawing them, and reworking them afterwards."""
