"""The first minute: the welcome, the levels that it offers, and the hints on a new level."""
