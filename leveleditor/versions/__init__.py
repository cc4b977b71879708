"""Compares and merges versions of a level."""
