"""Thalweg: a gradient-descent laboratory.

>>> import thalweg as tw
>>> tw.descend(tw.valley(), tw.GradientDescent(0.019)).sentence
'at the minimum after 385 steps'
"""

from thalweg.analysis.theory.prediction import Prediction, predict
from thalweg.basics.inputs import InputError
from thalweg.checks import CheckResult, run_checks
from thalweg.data.files import read_points, read_table
from thalweg.engine.scheduler import Schedule
from thalweg.fitting.kinds import fit
from thalweg.fitting.line import line_fit
from thalweg.fitting.network.kind import network
from thalweg.functions.kinds import function, function_from_code
from thalweg.optimizers import (
    BFGS,
    LBFGS,
    METHODS,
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
    NelderMead,
    Nesterov,
    Newton,
    Optimizer,
    ProximalGradient,
    RMSprop,
    SteepestDescent,
    TrustRegion,
)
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
from thalweg.scenes.sweep import Sweep, sweep

__version__ = "0.3.0"

globals().update(METHODS)  # So that a new method needs no line here.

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
