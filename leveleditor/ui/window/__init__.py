"""The main window, which creates the features and connects them. No feature imports it."""
