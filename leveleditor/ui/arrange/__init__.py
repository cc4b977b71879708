"""The Arrange menu."""
