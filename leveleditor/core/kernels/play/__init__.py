"""One tick of play. Start reading at `step.py`."""
