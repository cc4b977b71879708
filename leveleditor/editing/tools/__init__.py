"""Tools turn a pointer into proposals; the workspace shows and applies them."""
