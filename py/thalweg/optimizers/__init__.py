"""The update rules. Every Optimizer defined in a family's module is on the menu."""

import functools
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from thalweg.optimizers.protocol import Optimizer

FAMILIES = {
    f"{__name__}.gradient": "Fixed step size",
    f"{__name__}.adaptive": "Adaptive step size",
    f"{__name__}.directions": "Line search",
    f"{__name__}.quasi_newton": "Quasi-Newton",
    f"{__name__}.second_order": "Second derivatives",
    f"{__name__}.gauss_newton": "Least squares",
    f"{__name__}.derivative_free": "No derivatives",
    f"{__name__}.proximal": "Proximal and Frank-Wolfe",
    f"{__name__}.constrained": "Constrained",
}
"""The menu's heading for each module of methods, in the menu's order."""


@functools.cache
def _defined_in(family: str) -> dict[str, type[Optimizer]]:
    return {
        name: method
        for name, method in vars(import_module(family)).items()
        if isinstance(method, type) and issubclass(method, Optimizer)
        if method.__module__ == family
    }


class _Methods(Mapping[str, type[Optimizer]]):
    """A lazy mapping, for a quick start: it imports the families in turn until a name is found."""

    def __getitem__(self, name: str) -> type[Optimizer]:
        for methods in map(_defined_in, FAMILIES):
            if name in methods:
                return methods[name]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for family in FAMILIES for name in _defined_in(family))

    def __len__(self) -> int:
        return sum(len(_defined_in(family)) for family in FAMILIES)


METHODS: Mapping[str, type[Optimizer]] = _Methods()
"""The built-in methods by class name, which is also their name in a link."""

if TYPE_CHECKING:
    from thalweg.optimizers.adaptive import AdaGrad, Adam, AdamW, Lion, Muon, RMSprop
    from thalweg.optimizers.constrained import SQP, AugmentedLagrangian, Barrier
    from thalweg.optimizers.derivative_free import NelderMead
    from thalweg.optimizers.directions import ConjugateGradient, CoordinateDescent, SteepestDescent
    from thalweg.optimizers.gauss_newton import GaussNewton, LevenbergMarquardt
    from thalweg.optimizers.gradient import SVRG, GradientDescent, Momentum, Nesterov
    from thalweg.optimizers.proximal import FrankWolfe, ProximalGradient
    from thalweg.optimizers.quasi_newton import BFGS, LBFGS
    from thalweg.optimizers.second_order import Newton, TrustRegion
else:

    def __getattr__(name: str) -> object:
        # Python also asks here for a submodule that it has yet to import.
        if name[:1].isupper() and name in METHODS:
            return METHODS[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "BFGS",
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
