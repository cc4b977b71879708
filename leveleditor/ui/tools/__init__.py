"""The tool box, the tool options and the current colour."""
