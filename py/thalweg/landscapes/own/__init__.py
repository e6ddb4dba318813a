"""Landscapes that visitors bring: a formula or a matrix.

Those two modules hold the factories, which import the rest only when they are called.
"""
