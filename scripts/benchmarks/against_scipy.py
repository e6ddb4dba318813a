"""The time that Python users wait, against SciPy's for the same answer."""

import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import optimize  # type: ignore[import-untyped]

import thalweg as tw
from benchmarks.harness import Bench, Row
from benchmarks.timing import in_turns
from thalweg.basics.arrays import Array

TOLERANCE = 1e-6
"""On the gradient's length or, for Nelder-Mead, on the position."""
TWINS: list[tuple[tw.Optimizer, str, dict[str, Any]]] = [
    (tw.BFGS(), "BFGS", {"gtol": TOLERANCE, "norm": 2}),
    (tw.LBFGS(), "L-BFGS-B", {"gtol": TOLERANCE, "ftol": 0}),
    (tw.ConjugateGradient(), "CG", {"gtol": TOLERANCE, "norm": 2}),
    (tw.TrustRegion(), "trust-exact", {"gtol": TOLERANCE}),
    (tw.NelderMead(), "Nelder-Mead", {"xatol": TOLERANCE, "fatol": TOLERANCE**2}),
]


def chains() -> Iterator[Row]:
    """Time each method on Rosenbrock's chain, as typed. Reading the formula is not counted."""
    ratios = []
    for n in 2, 10, 50:
        land = tw.formula("+".join(f"100(x{i + 1}-x{i}^2)^2+(1-x{i})^2" for i in range(1, n)))
        start = np.resize([-1.2, 1], n)
        for method, twin, options in TWINS if n == 2 else TWINS[:-1]:
            is_simplex = twin == "Nelder-Mead"
            stop = "distance" if is_simplex else "gradient"
            ours = partial(tw.descend, land, method, start, stop=stop, tolerance=TOLERANCE)
            theirs = partial(
                optimize.minimize,
                optimize.rosen,
                start,
                method=twin,
                jac=None if is_simplex else optimize.rosen_der,
                hess=optimize.rosen_hess if twin == "trust-exact" else None,
                options=options,
            )
            assert ours().status == "arrived"
            assert np.abs(optimize.rosen_der(theirs().x)).max() < 1e3 * TOLERANCE
            mine, other = in_turns(ours, theirs)
            ratios.append(mine / other)
            yield Row(f"{method.title} in {n} variables", ratios[-1], "×", at_most=2)
    yield Row("the median of these", statistics.median(ratios), "×", at_most=0.8)


def _decay(t: Array, a: float, k: float, c: float) -> Array:
    return a * np.exp(-k * t) + c


def decays() -> Iterator[Row]:
    """Time a fit from arrays to standard errors, with both sides given the same start."""
    start = {"a": 1.0, "k": 1.0, "c": 0.0}
    for rows in 200_000, 20:
        random = np.random.RandomState(rows)
        t = random.uniform(0, 8, rows)
        y = _decay(t, 2.5, 0.7, 0.4) + 0.05 * random.randn(rows)

        def ours(t: Array = t, y: Array = y) -> list[float]:
            fit = tw.fit("y = a exp(-k t) + c", {"t": t, "y": y})
            end = tw.descend(fit, tw.LevenbergMarquardt(), start).end
            errors = dict(zip(fit.names, fit.standard_errors(end), strict=True))
            return [errors[name] for name in start]

        def theirs(t: Array = t, y: Array = y) -> Array:
            covariance = optimize.curve_fit(_decay, t, y, [*start.values()])[1]
            return np.asarray(np.sqrt(np.diagonal(covariance)))

        assert np.allclose(ours(), theirs(), 1e-4, 0)
        mine, other = in_turns(ours, theirs)
        if rows > 20:
            yield Row(f"a decay on {rows:,} rows, against curve_fit", mine / other, "×", at_most=1)
        else:
            yield Row(f"a decay on {rows} rows", 1000 * mine, "ms", at_most=5)
            yield Row("  against curve_fit", mine / other, "×")


def measure(bench: Bench) -> Iterator[Row]:
    """Time minimizing and fitting."""
    yield from chains()
    yield from decays()
