"""Constraints on a model's parameters, once its features are scaled."""

from dataclasses import replace

import numpy as np

from thalweg.basics.arrays import Array, as_point
from thalweg.basics.inputs import InputError
from thalweg.constraints.region import L1Ball, Linear, Region
from thalweg.formulas.tree import brief


def in_basis(region: Region, basis: Array) -> Region:
    """Turn constraints on the parameters into constraints on the scaled position."""
    scaled, mixed = [], np.count_nonzero(basis, axis=1)
    for each in region.constraints:
        is_ball = isinstance(each, L1Ball)
        if not isinstance(each, Linear | L1Ball) or (is_ball and np.any(each.a * (mixed > 1))):
            raise InputError(
                f"Scaling would stretch “{brief(each.text)}” into a shape that cannot be projected "
                "on. Leave the features raw, or drop this constraint."
            )
        scaled.append(
            replace(each, a=as_point(np.array(each.a) @ (np.abs(basis) if is_ball else basis)))
        )
    return Region(scaled, len(basis))
