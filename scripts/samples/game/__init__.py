"""Dawn to dark, a game of six levels. Each teaches one idea, and the last is a puzzle."""

from samples.game import cellars, garden, gatehouse, mill, moat, observatory

LEVELS = (garden, moat, gatehouse, mill, cellars, observatory)
