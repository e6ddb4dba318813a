"""SQP, the augmented Lagrangian and the barrier, beside SciPy's SLSQP."""

import re
import statistics
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import minimize  # type: ignore[import-untyped]

import thalweg as tw
from benchmarks.harness import Bench, Row
from benchmarks.hock_schittkowski import PROBLEMS, Problem
from thalweg.basics.arrays import Array

GENERATED = 200
METHODS = (
    tw.SQP(),
    tw.AugmentedLagrangian(),
    tw.AugmentedLagrangian(multipliers=False),
    tw.Barrier(),
)
_NUMBER = r"(−?[\d,]*\.?\d+)"


def solves(problem: Problem, run: tw.Run) -> bool:
    """Tell whether a run ends within 10⁻⁶ of the least value, and of every constraint."""
    is_least = abs(run.final_value - problem.least) <= 1e-6 * max(1, abs(problem.least))
    return bool(is_least and run.land.constraints.violations(run.path[-1]).max() < 1e-6)


def slsqp(land: tw.Landscape, start: Any) -> Any:
    """Run SLSQP on a landscape's own derivatives, to about the accuracy that `solves` asks."""
    constraints = [
        {
            "type": "eq" if c.equality else "ineq",
            "fun": lambda p, c=c: -c.f(p),
            "jac": lambda p, c=c: -c.grad(p),
        }
        for c in land.constraints.items
    ]
    options = {"ftol": 1e-7, "maxiter": 500}
    return minimize(land.f, start, jac=land.grad, constraints=constraints, options=options)


class Generated:
    """Quadratics under quadratic constraints, as text for Thalweg and as matrices for the oracle.

    One kind is convex, one has a ball that bounds it, one is free to be unbounded, and one is
    infeasible: it has two balls that do not meet.
    """

    def __init__(self, seed: int) -> None:
        random = self.random = np.random.RandomState(seed)
        self.kind = ("convex", "bounded", "convex", "bounded", "free", "infeasible")[seed % 6]
        self.n = n = random.randint(2, 7)
        inside, is_convex = random.uniform(-2, 2, n).round(1), self.kind == "convex"

        def form(*, convex: bool, flat: bool = False) -> Array:
            """Make the matrix between (p, 1) and itself."""
            root, matrix = random.randn(n, n).round(1), np.zeros((n + 1, n + 1))
            square = root.T @ root + 0.1 * np.eye(n) if convex else root
            matrix[:n, :n] = 0 if flat else np.triu(square + square.T) - np.diag(square.diagonal())
            matrix[:n, n] = 3 * random.randn(n)
            return matrix.round(2)

        self.objective = form(convex=is_convex)
        self.forms, self.equality = list[Array](), list[bool]()
        for i in range(random.randint(1, 5)):
            equality = i < n - 1 and random.rand() < 0.3
            flat = (equality and is_convex) or random.rand() < 0.2
            matrix = form(convex=is_convex, flat=flat)
            matrix[n, n] = -_value(matrix, inside) - (0 if equality else random.uniform(0.5, 3))
            self.forms.append(matrix.round(6))
            self.equality.append(equality)
        for center in {"bounded": [inside], "infeasible": [inside, inside + 6]}.get(self.kind, []):
            last = np.append(-2 * center, center @ center - 9)
            self.forms.append(np.c_[np.eye(n + 1, n), last].round(6))
            self.equality.append(False)
        self.start = (inside + random.uniform(-3, 3, n)).round(2)
        self.texts = [
            f"{_text(form)} {'=' if equality else '<='} 0"
            for form, equality in zip(self.forms, self.equality, strict=True)
        ]

    def landscape(self) -> tw.Landscape:
        names = ", ".join(f"x{i + 1}" for i in range(self.n))
        return tw.formula(f"f({names}) = {_text(self.objective)}", subject_to=self.texts)

    def f(self, p: Any) -> float:
        return _value(self.objective, p)

    def violation(self, p: Any) -> float:
        """Measure the worst violation, relative to the size of that constraint's terms."""
        c = np.array([_value(form, p) / (1 + _value(abs(form), np.abs(p))) for form in self.forms])
        return float(np.where(self.equality, np.abs(c), c).max())

    def solved_from(self, start: Any) -> tuple[Array, Array]:
        """Give SLSQP's point, and its multipliers in our order and with our signs."""
        constraints = [
            {
                "type": "eq" if equality else "ineq",
                "fun": lambda p, form=form: -_value(form, p),
                "jac": lambda p, form=form: -_gradient(form, p),
            }
            for form, equality in zip(self.forms, self.equality, strict=True)
        ]
        found = minimize(
            self.f,
            start,
            jac=lambda p: _gradient(self.objective, p),
            constraints=constraints,
            options={"ftol": 1e-14, "maxiter": 300},
        )
        multipliers = np.empty(len(self.forms))
        multipliers[np.argsort(~np.array(self.equality), kind="stable")] = found.multipliers
        return found.x, multipliers


def _value(form: Array, p: Any) -> float:
    return float(np.append(p, 1) @ form @ np.append(p, 1))


def _gradient(form: Array, p: Array) -> Array:
    return np.asarray((form + form.T) @ np.append(p, 1))[:-1]


def _text(form: Array) -> str:
    names = [f"*x{i + 1}" for i in range(len(form) - 1)] + [""]
    return "".join(f"{x:+.10g}{names[i]}{names[j]}" for (i, j), x in np.ndenumerate(form) if x)


def _number(text: str) -> float:
    return float(text.replace("−", "-").replace(",", ""))


def claims(problem: Generated, run: tw.Run) -> Iterator[tuple[str, bool]]:
    """Yield each thing that is said of a run, and whether it is true."""
    facts, end, said = run.facts, run.path[-1], f"{run.sentence}. {run.explanation}"
    if stated := re.search(f"f = {_NUMBER} at", said):
        yield (
            "f is as stated",
            bool(np.isclose(_number(stated[1]), problem.f(facts.point), 1e-6, 1e-6)),
        )
    if run.status == "arrived":
        yield "it is feasible", problem.violation(end) < 1e-7
        assert run.minimum
        yield from _claims_at_a_minimum(problem, run, np.array(run.minimum))
    if "infeasible" in said or facts.diagnosis in {"infeasible", "no_feasible_point"}:
        yield "it is infeasible", problem.violation(end) > 1e-12
    if facts.diagnosis == "no_feasible_point":
        yield (
            "SLSQP finds none either",
            problem.violation(problem.solved_from(problem.start)[0]) > 1e-7,
        )
    if problem.kind == "infeasible":
        yield "it says so", facts.diagnosis == "no_feasible_point"
    if facts.feasible:
        yield "every constraint holds there", problem.violation(facts.feasible) < 1e-7
    if facts.lower:
        is_lower = problem.f(facts.lower) < problem.f(facts.point)
        yield "a feasible point is lower", is_lower and problem.violation(facts.lower) < 1e-7
    if facts.diagnosis == "unbounded":
        far = np.add(facts.point or 0, 1e9 * np.array(facts.direction or 0))
        is_low = problem.f(far) < -1e3 and problem.violation(far) < 1e-7
        yield "it is unbounded", is_low and problem.kind == "free"
    if problem.kind == "convex":
        yield "a convex problem is solved", run.status == "arrived" and not facts.lower


def _claims_at_a_minimum(problem: Generated, run: tw.Run, p: Array) -> Iterator[tuple[str, bool]]:
    starts = [problem.start] if problem.kind == "convex" else []
    starts += [p + 1e-3 * problem.random.randn(p.size) for _ in range(3)]
    # SLSQP's first steps are long, and now and then leap to another minimum.
    ends = [problem.solved_from(start) for start in starts]
    there = [multipliers for x, multipliers in ends if np.allclose(x, p, 1e-5, 1e-5)]
    yield "SLSQP ends there too", bool(there)
    near = (x for x, _ in ends if np.abs(x - p).max() < 0.05 and problem.violation(x) < 1e-10)
    yield "nothing close by is lower", all(problem.f(x) > problem.f(p) - 1e-7 for x in near)
    ours = dict.fromkeys(run.land.constraints.items, 0.0) | dict(run.active)
    if there:
        yield (
            "SLSQP has its multipliers",
            any(np.allclose([*ours.values()], m, 1e-3, 1e-4) for m in there),
        )
    for stated in re.findall(f"multiplier {_NUMBER}\\)", run.explanation):
        yield (
            "a multiplier is as stated",
            bool(np.isclose(_number(stated), [*ours.values()], 6e-3).any()),
        )


def checked(seed: int) -> Iterator[tuple[str, bool]]:
    """Run every method that can run on a generated problem, and check what is said."""
    problem = Generated(seed)
    land = problem.landscape()
    for method in METHODS:
        try:
            run = tw.descend(land, method, problem.start)
        except tw.InputError:
            if isinstance(method, tw.Barrier):  # It takes no curved equality.
                continue
            raise
        for claim, is_true in claims(problem, run):
            yield f"seed {seed}, {run.name}: {claim}\n  {run.sentence}. {run.explanation}", is_true


def hock_schittkowski() -> Iterator[Row]:
    """Count the problems of the collection that each method solves."""
    pairs = [(problem, problem.landscape()) for problem in PROBLEMS.values()]
    inequalities = [pair for pair in pairs if not pair[1].constraints.equality.any()]
    for method, tried, least in (
        (tw.SQP(), pairs, 17),
        (tw.AugmentedLagrangian(), pairs, 15),
        (tw.Barrier(), inequalities, 7),
    ):
        runs = [tw.descend(land, method, problem.start) for problem, land in tried]
        solved = sum(solves(problem, run) for (problem, _), run in zip(tried, runs, strict=True))
        yield Row(
            f"{method.title}: solved of {len(tried)} of Hock and Schittkowski's",
            solved,
            at_least=least,
        )
        if isinstance(method, tw.SQP):
            ratios = [run.steps / slsqp(run.land, run.start).nit for run in runs]
            yield Row("  its steps over SLSQP's, median", statistics.median(ratios), at_most=1.2)


def largest() -> tw.Landscape:
    """Make a problem with as many variables and constraints as are allowed."""
    pairs = [(f"x{i}", f"x{i % 50 + 1}", i) for i in range(1, 51)]
    f = "+".join(
        f"({x}-{np.cos(i * i) * 2:.1f})^2+{x} {y}/2".replace("--", "+") for x, y, i in pairs
    )
    curved = [f"{x}^2+2{y}^4<=1" for x, y, _ in pairs]
    linear = [f"{x}+{y}<={0.5 + i / 100:.2f}" for x, y, i in pairs]
    return tw.formula(f, subject_to=["-0.8 <= x <= 0.9", *curved, *linear])


def measure(bench: Bench) -> Iterator[Row]:
    """Count the problems solved and the false claims, and time the largest problem allowed."""
    yield from hock_schittkowski()
    found = [claim for seed in range(GENERATED) for claim in checked(seed)]
    false = [claim for claim, is_true in found if not is_true]
    print(*false, sep="\n", end="\n" * bool(false))
    yield Row(f"claims about runs on {GENERATED} generated problems", len(found))
    yield Row("  false, or not borne out by SLSQP", len(false), at_most=0)
    for method in METHODS[0], METHODS[1], METHODS[3]:
        began = time.process_time()
        _ = tw.descend(largest(), method).explanation
        yield Row(
            f"{method.title}: 50 variables, 200 constraints, from text",
            time.process_time() - began,
            "s",
        )
