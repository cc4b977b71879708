"""The run file, which holds the inputs of a recorded game and how it went."""
