"""Landscapes for the tables of tests over all methods, some of which need residuals or matrices."""

import pytest

import thalweg as tw
from thalweg.engine.stepper import refusal

ANYWHERE = [method for method in tw.METHODS.values() if not refusal(method, tw.valley())]


def ground_for(method, land):
    """Give the landscape or, if it refuses the method, a fit or a network of two weights."""
    if not refusal(method, land):
        return land
    return tw.network("wave", ()) if refusal(method, tw.fit()) else tw.fit()


def every_pair(lands):
    """Parametrize over each method and each of the landscapes that accepts it."""
    pairs = [(m, land) for land in lands for m in tw.METHODS.values() if not refusal(m, land)]
    ids = [f"{land!r}-{method.__name__}" for method, land in pairs]
    return pytest.mark.parametrize(("method", "land"), pairs, ids=ids)
