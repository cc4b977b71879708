"""Surveys a level by playing short moves in it, and makes a nav graph of the result."""
