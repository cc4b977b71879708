"""Writes a level back into its script, changing only the rows that changed."""
