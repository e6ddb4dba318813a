"""The functions that balls roll on. The order of these imports is the order of the menu."""

# isort: off
from thalweg.landscapes.base import Landscape
from thalweg.landscapes.menu import KINDS, from_spec
from thalweg.landscapes.quadratics import bowl, parabola, valley
from thalweg.landscapes.classics import beale, himmelblau, rosenbrock
from thalweg.landscapes.traps import bumps, double_well, two_dips
from thalweg.landscapes.counterexamples import edge_of_stability, heavy_ball_trap
from thalweg.landscapes.own.formula import formula
from thalweg.landscapes.own.matrix import quadratic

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
