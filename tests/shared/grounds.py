"""Landscapes for the tables of tests over all methods, some of which need more than f."""

from itertools import chain

import pytest

import thalweg as tw
from thalweg.engine.stepper import refusal

BOWL, ELLIPSE = "(x - 2)^2 + 5(y - 1)^2", "x^2 + 2y^2 <= 2"
ANYWHERE = [method for method in tw.METHODS.values() if not refusal(method, tw.valley())]


def ground_for(method, land):
    """Give the landscape or, if it refuses the method, a small one that does not."""
    others = tw.fit, lambda: tw.network("wave", ()), lambda: tw.formula(BOWL, subject_to=ELLIPSE)
    others += (lambda: tw.formula(BOWL, subject_to="-2 <= x, y <= 2"),)
    return next(g for g in chain([land], (make() for make in others)) if not refusal(method, g))


def every_pair(lands):
    """Parametrize over each method and each of the landscapes that accepts it."""
    pairs = [(m, land) for land in lands for m in tw.METHODS.values() if not refusal(m, land)]
    ids = [f"{land!r}-{method.__name__}" for method, land in pairs]
    return pytest.mark.parametrize(("method", "land"), pairs, ids=ids)
