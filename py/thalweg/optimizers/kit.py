"""Everything for writing an optimizer. Code in stored links imports these names, so they stay."""

from thalweg.basics.arrays import (
    EPSILON,
    Array,
    Real,
    anywhere,
    coordinates,
    dot,
    everywhere,
    identity,
    norm,
    outer,
    times,
    where,
)
from thalweg.basics.controls import Choice, Number, Slider, switch
from thalweg.basics.eigen import curvatures
from thalweg.basics.function import Function
from thalweg.basics.inputs import Bounds
from thalweg.basics.least_squares import LeastSquares, column_norms
from thalweg.basics.newton import backtracked, newton_minimum
from thalweg.optimizers.hessian import Hessian
from thalweg.optimizers.line_search import (
    LineSearchMethod,
    curvature_condition,
    first_length,
    line_search,
    same_fall,
    shrink_factor,
    step_length,
    sufficient_decrease,
    unit_guess,
)
from thalweg.optimizers.protocol import NoState, Optimizer, setting
from thalweg.optimizers.settings import (
    count,
    guard,
    length,
    memory,
    momentum,
    step_size,
    stride,
    weight_decay,
)

Ground = Function
"""An alias of `Function`, which code in stored links imports."""

__all__ = [
    "EPSILON",
    "Array",
    "Bounds",
    "Choice",
    "Function",
    "Ground",
    "Hessian",
    "LeastSquares",
    "LineSearchMethod",
    "NoState",
    "Number",
    "Optimizer",
    "Real",
    "Slider",
    "anywhere",
    "backtracked",
    "column_norms",
    "coordinates",
    "count",
    "curvature_condition",
    "curvatures",
    "dot",
    "everywhere",
    "first_length",
    "guard",
    "identity",
    "length",
    "line_search",
    "memory",
    "momentum",
    "newton_minimum",
    "norm",
    "outer",
    "same_fall",
    "setting",
    "shrink_factor",
    "step_length",
    "step_size",
    "stride",
    "sufficient_decrease",
    "switch",
    "times",
    "unit_guess",
    "weight_decay",
    "where",
]
