"""Groups and parts: their commands, and the Parts panel."""
