"""The Level menu: its settings, its storeys and the maze generator."""
