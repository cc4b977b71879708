"""What marks a JSON file as a level."""

FORMAT_NAME = "leveleditor"
VERSION = 1

HEADER = ("format", "version", "objects")
# The user's or an importer's own JSON, which is kept as it is.
FREE_FORM = ("source", "properties")
