"""Models on rows of data: their losses, their best fits and their results."""
