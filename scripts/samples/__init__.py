"""The sample levels, one a module. Seen from the default corner, north (-Z) is at the back, so tall things go there."""
