"""New, Open and Save, and the levels that come with the editor."""
