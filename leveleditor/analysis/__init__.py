"""What can be said of a level without a player: its route, its problems and its figures."""
