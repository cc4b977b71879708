"""Turns objects into rows, as their array writes them."""
