"""The route finder in the window: its verdict, its route and the level's problems, after every edit."""
