"""The docks and bars round the views."""
