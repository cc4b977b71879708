"""The route finder and the checks in the window. They run again after every edit."""
