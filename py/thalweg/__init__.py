"""Thalweg: a gradient-descent laboratory.

>>> import thalweg as tw
>>> tw.descend(tw.valley(), tw.GradientDescent(0.019)).sentence
'at the minimum after 385 steps'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from thalweg.analysis.theory.prediction import Prediction, predict
from thalweg.basics.inputs import InputError
from thalweg.engine.scheduler import Schedule
from thalweg.fitting.kinds import fit
from thalweg.fitting.line import line_fit
from thalweg.fitting.network.kind import network
from thalweg.functions.kinds import function, function_from_code
from thalweg.optimizers import METHODS, Optimizer
from thalweg.problems import (
    Landscape,
    beale,
    bowl,
    bumps,
    double_well,
    edge_of_stability,
    formula,
    heavy_ball_trap,
    himmelblau,
    parabola,
    quadratic,
    rosenbrock,
    two_dips,
    valley,
)
from thalweg.scenes.run import Run, descend, explain, extrema_along
from thalweg.scenes.scene import Ball, Scene

__version__ = "0.3.0"

# These are imported at their first use, as the page starts without them.
if TYPE_CHECKING:
    from thalweg.checks import CheckResult, run_checks
    from thalweg.data.files import read_points, read_table
    from thalweg.optimizers import (
        BFGS,
        LBFGS,
        SQP,
        SVRG,
        AdaGrad,
        Adam,
        AdamW,
        AugmentedLagrangian,
        Barrier,
        ConjugateGradient,
        CoordinateDescent,
        FrankWolfe,
        GaussNewton,
        GradientDescent,
        LevenbergMarquardt,
        Lion,
        Momentum,
        Muon,
        NelderMead,
        Nesterov,
        Newton,
        ProximalGradient,
        RMSprop,
        SteepestDescent,
        TrustRegion,
    )
    from thalweg.scenes.sweep import Sweep, sweep
else:
    _HOMES = {
        **dict.fromkeys(["CheckResult", "run_checks"], "checks"),
        **dict.fromkeys(["read_points", "read_table"], "data.files"),
        **dict.fromkeys(["Sweep", "sweep"], "scenes.sweep"),
    }

    def __getattr__(name: str) -> object:
        home = import_module(f"{__name__}.{_HOMES.get(name, 'optimizers')}")
        if name not in _HOMES and not (name[:1].isupper() and name in METHODS):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals().setdefault(name, getattr(home, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__, *METHODS})


__all__ = [
    "BFGS",
    "LBFGS",
    "SQP",
    "SVRG",
    "AdaGrad",
    "Adam",
    "AdamW",
    "AugmentedLagrangian",
    "Ball",
    "Barrier",
    "CheckResult",
    "ConjugateGradient",
    "CoordinateDescent",
    "FrankWolfe",
    "GaussNewton",
    "GradientDescent",
    "InputError",
    "Landscape",
    "LevenbergMarquardt",
    "Lion",
    "Momentum",
    "Muon",
    "NelderMead",
    "Nesterov",
    "Newton",
    "Optimizer",
    "Prediction",
    "ProximalGradient",
    "RMSprop",
    "Run",
    "Scene",
    "Schedule",
    "SteepestDescent",
    "Sweep",
    "TrustRegion",
    "beale",
    "bowl",
    "bumps",
    "descend",
    "double_well",
    "edge_of_stability",
    "explain",
    "extrema_along",
    "fit",
    "formula",
    "function",
    "function_from_code",
    "heavy_ball_trap",
    "himmelblau",
    "line_fit",
    "network",
    "parabola",
    "predict",
    "quadratic",
    "read_points",
    "read_table",
    "rosenbrock",
    "run_checks",
    "sweep",
    "two_dips",
    "valley",
]
