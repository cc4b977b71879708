"""The checks. Each is a function that yields problems, with their fixes."""
