"""The inner loops of the route finder. Every move that it tries is played by the real step."""
