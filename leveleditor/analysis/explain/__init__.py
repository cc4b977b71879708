"""Says why a level has no route, and where to fix it."""
