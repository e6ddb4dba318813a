"""L-BFGS on a Python function with its own gradient, beside SciPy's L-BFGS-B to the same loss."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize, rosen, rosen_der  # type: ignore[import-untyped]

import thalweg as tw
from benchmarks.harness import Bench, Row
from benchmarks.scaling import ABOUT_TENFOLD, peak, seconds
from thalweg.basics.arrays import Array


class Problem(NamedTuple):
    """A function with its gradient and its start."""

    f: Callable[[Array], Any]
    grad: Callable[[Array], Array]
    start: Array


def _logistic(n: int, rows: int = 2000) -> Problem:
    """Ridge-penalized logistic regression on features of unequal scales."""
    random = np.random.RandomState(0)
    features = random.standard_normal((rows, n)) * np.geomspace(0.05, 2, n)
    signed = features * np.sign(features @ random.standard_normal(n) + random.randn(rows))[:, None]
    return Problem(
        lambda w: np.logaddexp(0, -signed @ w).mean() + 5e-4 * w @ w,
        lambda w: -(1 / (1 + np.exp(signed @ w))) @ signed / rows + 1e-3 * w,
        np.zeros(n),
    )


def _against_scipy(problem: Problem) -> float:
    """Divide our time by SciPy's, each until the loss is within 10⁻⁹ of the least."""
    f, grad, start = problem
    tight = {"ftol": 0, "gtol": 0, "maxiter": 10**5, "maxfun": 10**5}
    goal = minimize(f, start, jac=grad, method="L-BFGS-B", options=tight).fun + 1e-9

    def halt(intermediate_result: Any) -> None:
        if intermediate_result.fun < goal:
            raise StopIteration

    def theirs() -> None:
        found = minimize(f, start, jac=grad, method="L-BFGS-B", options=tight, callback=halt)
        assert found.fun < goal

    def ours() -> None:
        run = tw.descend(tw.function(f, start, grad), tw.LBFGS(), stop="loss", tolerance=goal)
        assert run.status == "arrived"

    own, other = np.min([(seconds(ours), seconds(theirs)) for _ in range(3)], axis=0)
    return float(own / other)


def _chain(n: int) -> Callable[[], object]:
    return lambda: tw.descend(tw.function(rosen, np.zeros(n), rosen_der), tw.LBFGS(), max_steps=500)


def measure(bench: Bench | None) -> Iterator[Row]:
    """Time whole runs, with the check of the gradient, in CPU seconds."""
    yield Row("logistic loss, 1,000 variables", _against_scipy(_logistic(1000)), "×", 1.5)
    chain = Problem(rosen, rosen_der, np.zeros(1000))
    yield Row("Rosenbrock's chain, 1,000 variables", _against_scipy(chain), "×", 1.5)
    usual, tenfold = _chain(1000), _chain(10_000)
    yield Row(
        "ten times the variables: time", seconds(tenfold) / seconds(usual), "×", ABOUT_TENFOLD
    )
    yield Row("  memory", peak(tenfold) / peak(usual), "×", ABOUT_TENFOLD)
