"""Runs: what a player did, recorded and played again."""
