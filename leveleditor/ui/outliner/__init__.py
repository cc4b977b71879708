"""The lists of a level's objects and of its layers."""
