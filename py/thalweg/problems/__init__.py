"""The functions that balls roll on. The order of these imports is the order of the menu."""

# isort: off
from thalweg.problems.base import Landscape
from thalweg.problems.menu import KINDS, from_spec
from thalweg.problems.quadratics import bowl, parabola, valley
from thalweg.problems.classics import (
    beale,
    bumps,
    double_well,
    edge_of_stability,
    heavy_ball_trap,
    himmelblau,
    rosenbrock,
    two_dips,
)
from thalweg.problems.typed import formula
from thalweg.problems.typed import quadratic

__all__ = [
    "KINDS",
    "Landscape",
    "beale",
    "bowl",
    "bumps",
    "double_well",
    "edge_of_stability",
    "formula",
    "from_spec",
    "heavy_ball_trap",
    "himmelblau",
    "parabola",
    "quadratic",
    "rosenbrock",
    "two_dips",
    "valley",
]
