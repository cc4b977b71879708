"""The commands' exit statuses."""

FINE = 0
# Errors were found, the level is not solved, or a run does not finish.
FALLS_SHORT = 1
# Bad usage, or a file that cannot be read.
BAD_INPUT = 2
# As a shell reports a program that Ctrl+C has ended.
INTERRUPTED = 130
