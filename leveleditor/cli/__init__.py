"""The command line.

Every command is imported at start-up, so each imports numpy, Qt, OpenGL or the core only inside its function.
"""
