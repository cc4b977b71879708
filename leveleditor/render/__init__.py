"""Drawing with OpenGL 3.3. Knows no toolkit."""
