"""The stages of an update: find the arrays, merge the rows, and turn the changes into edits of the text."""
