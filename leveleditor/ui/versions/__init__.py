"""Compares the open level with another version, and merges one in."""
