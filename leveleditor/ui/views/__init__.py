"""The 3D view and the plan."""
