"""The pawn and the game's rules."""
