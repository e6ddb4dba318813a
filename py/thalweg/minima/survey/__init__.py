"""Exploring a function of which nothing is known: its minima, saddles and poles, and a start."""
