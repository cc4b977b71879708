"""The copies that keep work from being lost, in the user's own folders."""
