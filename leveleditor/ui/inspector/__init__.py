"""The inspector, which edits the fields of the selected objects."""
