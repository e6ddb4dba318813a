"""Bounds on a model's parameters."""

from dataclasses import replace

import numpy as np

from thalweg.basics.arrays import Array, as_point
from thalweg.basics.inputs import InputError
from thalweg.constraints.reading import read_region
from thalweg.constraints.region import Linear, Region
from thalweg.formulas.models import Model
from thalweg.formulas.tree import brief


def read_bounds(text: object, model: Model) -> Region | None:
    """Read bounds such as "c >= 0, 0 <= k <= 1". Any other constraint is refused."""
    region = read_region(text, model.right._replace(name="", variables=model.parameters))
    for each in region.constraints if region else ():
        if not (isinstance(each, Linear) and np.count_nonzero(each.a) == 1):
            raise InputError(
                f"A fit takes bounds on single parameters, such as {model.parameters[0]} ≥ 0, and "
                f"“{brief(each.text)}” is none."
            )
    return region


def in_basis(region: Region, basis: Array) -> Region:
    """Turn bounds on the parameters into bounds on the scaled position."""
    bounds = [
        replace(each, a=as_point(np.array(each.a) @ basis))
        for each in region.constraints
        if isinstance(each, Linear)
    ]
    for each in bounds:
        if np.count_nonzero(each.a) > 1:
            raise InputError(
                f"Scaling mixes the intercept with the other parameters, so “{brief(each.text)}” "
                "would no longer be a bound. Leave the features raw, or drop this bound."
            )
    return Region(bounds, len(basis))
