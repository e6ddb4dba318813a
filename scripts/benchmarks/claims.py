"""What is said of generated runs, claim by claim, beside the truth by construction."""

import copy
import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

import thalweg as tw
from benchmarks.generated_problems import Problem, Special
from benchmarks.harness import Bench, Row
from benchmarks.oracle import Oracle
from thalweg.basics.arrays import Array, Counts
from thalweg.engine.stepper import is_offered, refusal
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import suggested
from thalweg.optimizers.traits import traits_of

PROBLEMS, RUNS_OF_A_PROBLEM = 300, 8
_ROWS = 12
SPECIAL = range(1000, 1080)
"""The seeds of the problems with a known kink or a bounded region."""
Gradient = Callable[[Array], Array]


def descent(f: Any, grad: Gradient, x: Array, lr: float = 0.1) -> Iterator[Array]:
    """Gradient descent, as a student writes it."""
    while True:
        x = x - lr * grad(x)
        yield x


def heavy_ball(f: Any, grad: Gradient, x: Array, lr: float = 0.1) -> Iterator[Array]:
    """Momentum with β = 0.8."""
    v = 0 * x
    while True:
        v = 0.8 * v - lr * grad(x)
        x = x + v
        yield x


def slipped(f: Any, grad: Gradient, x: Array, lr: float = 0.1, *, slip: str) -> Iterator[Array]:
    """Gradient descent with one of the usual slips."""
    first = grad(x)
    for _ in range(12 if slip == "short" else 10**6):
        g = grad(x)
        wrong = {
            "plus": -g,
            "unassigned": 0 * g,
            "stale": first,
            "normalized": g / np.linalg.norm(g),
            "one variable": g * (np.arange(len(g)) == 0),
        }
        x = x - lr * wrong.get(slip, g)
        yield x


def _loop_with(slip: str) -> Callable[..., Iterator[Array]]:
    def loop(f: Any, grad: Gradient, x: Array, lr: float = 0.1) -> Iterator[Array]:
        yield from slipped(f, grad, x, lr, slip=slip)

    loop.__name__ = loop.__qualname__ = slip
    return loop


def _retracing(path: Array) -> Callable[..., Iterator[Array]]:
    def loop(f: Any, grad: Gradient, x: Array) -> Iterator[Array]:
        for row in path[1:]:
            x = row.copy()
            yield x

    return loop


def _is_for_any(method: type) -> bool:
    return is_offered(method, tw.valley()) and not refusal(method, tw.valley())


SLIPS = ("plus", "unassigned", "stale", "normalized", "one variable", "short")
BALLS: list[Any] = [
    *(method for method in METHODS.values() if _is_for_any(method)),
    *[tw.GradientDescent, tw.Momentum, descent, heavy_ball] * 2,
    *map(_loop_with, SLIPS),
]
SPECIALISTS: list[Any] = [
    tw.ProximalGradient,
    tw.ProximalGradient,
    tw.FrankWolfe,
    tw.CoordinateDescent,
] * 5


WITH_BATCHES = [*[tw.GradientDescent, tw.SVRG] * 2, tw.Momentum, tw.Adam, descent]


def _ball(problem: Problem, start: Array, random: np.random.RandomState, kind: Any) -> Any:
    """Give a method settings from timid to reckless."""
    boldness = random.choice([0.003, 0.1, 0.5, 0.9, 1.5, 1.9, 2.05, 3, 30])
    steepest = max(np.abs(problem.curvatures(start)).max(), problem.weights[0] / problem.width**2)
    lr = float(f"{boldness / min(steepest, 1e3 * problem.weights.max() / problem.width**2):.3g}")
    if not isinstance(kind, type):
        return functools.partial(kind, lr=lr)
    settings = suggested(kind, problem.land)
    if "lr" in settings:
        stride = float(f"{0.1 * boldness * problem.width:.3g}")
        settings["lr"] = lr if traits_of(kind).theory or traits_of(kind).suits else stride
    if "beta" in settings and traits_of(kind).theory:
        settings["beta"] = float(random.choice([0.3, 0.8, 0.95]))
    if "accelerated" in settings:
        settings["accelerated"] = bool(random.rand() < 0.5)
    if kind is tw.Newton and random.rand() < 0.5:
        settings |= {"shift": False, "search": None}
    return kind(**settings)


class Outcome(NamedTuple):
    """How the words about one run stood up."""

    diagnosis: str
    claims: int
    false: list[str]


def _with_rows(land: tw.Landscape, size: float, random: np.random.RandomState) -> tw.Landscape:
    """Split f into rows that differ in weight and, unless they share their minima, in tilt."""
    weights = random.uniform(-0.5, 0.5, _ROWS)
    tilts = random.choice([0, 1e-3, 0.1]) * size * random.randn(len(land.names), _ROWS)
    weights, tilts = 1 + weights - weights.mean(), tilts - tilts.mean(axis=1, keepdims=True)

    def batch_grad(p: Array, rows: Counts) -> Array:
        return np.asarray(weights[rows].mean() * land.grad(p) + tilts[:, rows].mean(axis=1))

    twin = copy.copy(land)
    vars(twin).update(rows=_ROWS, batch_grad=batch_grad)
    return twin


def outcomes(seed: int, *, batches: bool = False) -> Iterator[Outcome]:
    """Run several balls on one problem, and check all that is said of each."""
    problem = (Special if seed in SPECIAL else Problem)(seed)
    random = np.random.RandomState([seed, 1])
    if batches:
        problem.land = _with_rows(problem.land, problem.weights[0] / problem.width, random)
    kinds = np.array(WITH_BATCHES if batches else BALLS + SPECIALISTS * (seed in SPECIAL), object)
    for kind in random.choice(kinds, RUNS_OF_A_PROBLEM):
        start = problem.start(random)
        ball = _ball(problem, start, random, kind)
        conditions: dict[str, Any] = {
            "start": tuple(start.tolist()),
            "max_steps": int(random.choice([3, 40, 300, 300, 1000])),
            "stop": str(random.choice(["distance"] * 5 + ["gradient", "loss", "never"])),
            "noise": float(random.choice([0] * 6 + [0.1]) * problem.weights[0] / problem.width),
            "fence": bool(random.rand() < 0.8),
        }
        if batches:
            conditions |= {"batch": int(random.choice([1, 5])), "shuffle": random.rand() < 0.5}
        try:
            run = tw.descend(problem.land, ball, **conditions)
        except tw.InputError:
            if (
                problem.constraints or problem.kink or kind is tw.FrankWolfe
            ):  # Not every method takes them.
                continue
            raise
        with np.errstate(all="ignore"):
            oracle = Oracle(problem, run, conditions)
            checked = list(oracle.verdicts())
        if isinstance(kind, type) and not (conditions["noise"] or batches):
            loop = _retracing(oracle.rolled(run.criteria.max_steps + 100))
            twin = tw.descend(problem.land, loop, **conditions)
            is_same = twin.diagnosis == run.diagnosis.replace("quasi_newton", "arrived")
            if np.array_equal(twin.path, run.path, equal_nan=True):
                checked.append((f"a loop on this path is not told {twin.diagnosis}", is_same))
        call = f"seed {seed}: tw.descend({problem}, {ball}, **{conditions})"
        said = f"{run.diagnosis}: {run.sentence}. {run.explanation}"
        false = [f"{claim}\n  {call}\n  {said}" for claim, is_true in checked if not is_true]
        yield Outcome(run.diagnosis, len(checked), false)


def false_claims(seeds: Iterable[int], *, batches: bool = False) -> list[str]:
    """Return each false claim about these problems, with the call that shows it."""
    found = (outcome for seed in seeds for outcome in outcomes(seed, batches=batches))
    return [claim for outcome in found for claim in outcome.false]


def measure(bench: Bench) -> Iterator[Row]:
    """Count the claims, and print those that are false."""
    seeds = [*range(PROBLEMS), *SPECIAL]
    found = [outcome for seed in seeds for outcome in outcomes(seed)]
    found += [each for seed in range(0, PROBLEMS, 3) for each in outcomes(seed, batches=True)]
    false = [claim for outcome in found for claim in outcome.false]
    print(*false, sep="\n", end="\n" * bool(false))
    yield Row(
        f"claims about {len(found):,} runs on {len(seeds)} problems", sum(o.claims for o in found)
    )
    yield Row("  diagnoses among them", len({outcome.diagnosis for outcome in found}), at_least=20)
    yield Row("  false, or unknown to the oracle", len(false), at_most=0)
