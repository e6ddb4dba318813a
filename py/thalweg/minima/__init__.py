"""What can be found out about a function: its minima, and what kind of place a point is."""
