"""Commands that rework walls and rooms."""
