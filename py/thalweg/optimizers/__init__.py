"""The update rules. Every Optimizer defined in a family's module is on the menu."""

from thalweg.optimizers import (
    adaptive,
    constrained,
    derivative_free,
    directions,
    gauss_newton,
    gradient,
    proximal,
    quasi_newton,
    second_order,
)
from thalweg.optimizers.adaptive import AdaGrad, Adam, AdamW, Lion, Muon, RMSprop
from thalweg.optimizers.constrained import SQP, AugmentedLagrangian, Barrier
from thalweg.optimizers.derivative_free import NelderMead
from thalweg.optimizers.directions import ConjugateGradient, CoordinateDescent, SteepestDescent
from thalweg.optimizers.gauss_newton import GaussNewton, LevenbergMarquardt
from thalweg.optimizers.gradient import SVRG, GradientDescent, Momentum, Nesterov
from thalweg.optimizers.protocol import Optimizer
from thalweg.optimizers.proximal import FrankWolfe, ProximalGradient
from thalweg.optimizers.quasi_newton import BFGS, LBFGS
from thalweg.optimizers.second_order import Newton, TrustRegion
from thalweg.optimizers.traits import traits_of

FAMILIES = {
    "Fixed step size": gradient,
    "Adaptive step size": adaptive,
    "Line search": directions,
    "Quasi-Newton": quasi_newton,
    "Second derivatives": second_order,
    "Least squares": gauss_newton,
    "No derivatives": derivative_free,
    "Proximal and Frank-Wolfe": proximal,
    "Constrained": constrained,
}
METHODS: dict[str, type[Optimizer]] = {
    method.__name__: method
    for family in FAMILIES.values()
    for method in vars(family).values()
    if isinstance(method, type) and issubclass(method, Optimizer)
    if method.__module__ == family.__name__
}
"""The built-in methods by class name, which is also their name in a link."""
CORE_METHODS = tuple(method for method in METHODS.values() if traits_of(method).core)

__all__ = [
    "BFGS",
    "CORE_METHODS",
    "FAMILIES",
    "LBFGS",
    "METHODS",
    "SQP",
    "SVRG",
    "AdaGrad",
    "Adam",
    "AdamW",
    "AugmentedLagrangian",
    "Barrier",
    "ConjugateGradient",
    "CoordinateDescent",
    "FrankWolfe",
    "GaussNewton",
    "GradientDescent",
    "LevenbergMarquardt",
    "Lion",
    "Momentum",
    "Muon",
    "NelderMead",
    "Nesterov",
    "Newton",
    "Optimizer",
    "ProximalGradient",
    "RMSprop",
    "SteepestDescent",
    "TrustRegion",
]
