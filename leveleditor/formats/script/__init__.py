"""Script maps: the rows of CSS-3D rectangles that browser games keep in JavaScript arrays."""
