"""A small neural network on rows of data."""
