"""The trained networks and the icon."""
