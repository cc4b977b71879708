"""The compiled half of the route finder. Every move that it tries is played by the real step."""
