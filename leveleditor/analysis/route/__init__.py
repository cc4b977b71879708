"""Plans a route on the nav graph, drives the pawn along it, and so proves it."""
