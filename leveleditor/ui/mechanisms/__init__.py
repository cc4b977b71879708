"""The Wiring panel: the clock, and the level's keys and signals."""
