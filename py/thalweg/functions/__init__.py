"""A visitor's Python function as a problem."""
