"""Script maps and grid mazes in the window: importing, the game's own numbers, and Update Script."""
