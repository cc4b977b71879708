"""What can be said of a level without a player: its route, its problems and its figures.

The stages are `graph`, `route`, `explain` and `checks`. docs/verdict.md shows how they fit together.
"""
