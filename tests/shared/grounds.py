"""Landscapes for the tables of tests over all methods, some of which need residuals."""

import pytest

import thalweg as tw
from thalweg.engine.stepper import refusal
from thalweg.optimizers.traits import traits_of

ANYWHERE = [method for method in tw.METHODS.values() if not traits_of(method).needs_residuals]


def ground_for(method, land):
    """Give the landscape or, if it refuses the method, a fit."""
    return tw.fit() if refusal(method, land) else land


def every_pair(lands):
    """Parametrize over each method and each of the landscapes that accepts it."""
    pairs = [(m, land) for land in lands for m in tw.METHODS.values() if not refusal(m, land)]
    ids = [f"{land!r}-{method.__name__}" for method, land in pairs]
    return pytest.mark.parametrize(("method", "land"), pairs, ids=ids)
