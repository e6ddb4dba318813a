"""Constraints: reading them, the region that they leave, and projection onto it."""
