"""Seeded problems whose minima are known by construction, with f and its gradient in plain NumPy.

A problem is a sum of parts, each in variables of its own. So its minima are the combinations of
theirs. The sum is then shifted, sheared, rescaled and perhaps negated.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy import cos, exp, hypot, log, sign, sin, sqrt

import thalweg as tw
from thalweg.basics.arrays import Array


class Part(NamedTuple):
    """A function of u, or of u and v, as it is typed and as code."""

    text: str
    f: Callable[..., Any]
    grad: Callable[..., Any]
    minima: Callable[..., Sequence[Any]]
    """Returns every local minimum. Of a curve of them, it returns the point nearest to (u, v)."""
    is_curve: bool = False
    falls_to: float = math.inf
    """The infimum, if no minimum attains it."""
    constraint: str = ""
    slack: Callable[..., Any] = lambda *u: 1.0
    """Negative where the constraint is broken."""
    starts: tuple[float, float] = (-2, 2)

    @property
    def size(self) -> int:
        return self.f.__code__.co_argcount


def _at(*points: Any) -> Callable[..., Sequence[Any]]:
    return lambda *u: points


def _dips(slope: Callable[[Array], Array]) -> Callable[..., Sequence[Any]]:
    """Find by bisection every point of [−20, 20] where a slope turns from negative to positive."""
    grid = np.linspace(-20, 20, 4000)
    turns = np.flatnonzero((slope(grid[:-1]) < 0) & (slope(grid[1:]) >= 0))
    low, high = grid[turns], grid[turns + 1]
    for _ in range(60):
        middle = (low + high) / 2
        low, high = np.where(slope(middle) < 0, [middle, high], [low, middle])
    return _at(*low)


def _wavy(text: str, f: Callable[..., Any], slope: Callable[..., Any]) -> Part:
    return Part(text, f, slope, _dips(slope))


# fmt: off
PARTS = {
    "bowl": Part("U^2", lambda u: u**2, lambda u: 2 * u, _at(0)),
    "cosh": Part("exp(U) + exp(-U)", lambda u: exp(u) + exp(-u), lambda u: exp(u) - exp(-u),
                 _at(0)),
    "cone": Part("sqrt(1 + U^2)", lambda u: hypot(1, u), lambda u: u / hypot(1, u), _at(0)),
    "well": Part("-exp(-U^2)", lambda u: -exp(-u * u), lambda u: 2 * u * exp(-u * u), _at(0)),
    "banana": Part("(1 - U)^2 + 5(V - U^2)^2", lambda u, v: (1 - u) ** 2 + 5 * (v - u * u) ** 2,
                   lambda u, v: (2 * u - 2 - 20 * u * (v - u * u), 10 * (v - u * u)), _at((1, 1))),
    "flat": Part("U^4", lambda u: u**4, lambda u: 4 * u**3, _at(0)),
    "flatter": Part("U^6", lambda u: u**6, lambda u: 6 * u**5, _at(0)),
    "kink": Part("abs(U)", lambda u: u * sign(u), sign, _at(0)),
    "lasso": Part("abs(U) + (U - 0.25)^2", lambda u: abs(u) + (u - 0.25) ** 2,
                  lambda u: sign(u) + 2 * u - 0.5, _at(0)),
    "ramp": Part("U", lambda u: u, lambda u: 1.0, _at(), falls_to=-math.inf),
    "cubic": Part("U^3 - 3U", lambda u: u**3 - 3 * u, lambda u: 3 * u * u - 3, _at(1),
                  falls_to=-math.inf),
    "cap": Part("-U^2", lambda u: -u * u, lambda u: -2 * u, _at(), falls_to=-math.inf),
    "softplus": Part("log(1 + exp(-U))", lambda u: log(1 + exp(-u)), lambda u: -1 / (1 + exp(u)),
                     _at(), falls_to=0),
    "barrier": Part("U - log(U)", lambda u: u - log(u), lambda u: 1 - 1 / u, _at(1),
                    starts=(0.1, 3)),
    "root": Part("U - 2sqrt(U)", lambda u: u - 2 * sqrt(u), lambda u: 1 - 1 / sqrt(u), _at(1),
                 starts=(0.1, 3)),
    "entropy": Part("U log(U)", lambda u: u * log(u), lambda u: log(u) + 1, _at(1 / math.e),
                    starts=(0.1, 3)),
    "twins": Part("(U^2 - 1)^2", lambda u: (u * u - 1) ** 2, lambda u: 4 * u * (u * u - 1),
                  _at(-1, 1)),
    "tilted": _wavy("(U^2 - 1)^2 + 0.3U", lambda u: (u * u - 1) ** 2 + 0.3 * u,
                    lambda u: 4 * u * (u * u - 1) + 0.3),
    "ripples": _wavy("0.5U^2 + cos(4U + 1)", lambda u: 0.5 * u * u + cos(4 * u + 1),
                     lambda u: u - 4 * sin(4 * u + 1)),
    "trough": Part("(U - V)^2", lambda u, v: (u - v) ** 2, lambda u, v: (2 * (u - v), 2 * (v - u)),
                   lambda u, v: [((u + v) / 2,) * 2], is_curve=True),
    "ring": Part("(U^2 + V^2 - 1)^2", lambda u, v: (u * u + v * v - 1) ** 2,
                 lambda u, v: 4 * (u * u + v * v - 1) * np.array([u, v]),
                 lambda u, v: [(cos(np.arctan2(v, u)), sin(np.arctan2(v, u)))], is_curve=True),
    "cross": Part("U^2 V^2", lambda u, v: u * u * v * v,
                  lambda u, v: (2 * u * v * v, 2 * u * u * v), lambda u, v: [(u, 0), (0, v)],
                  is_curve=True),
    "wall": Part("U^2", lambda u: u**2, lambda u: 2 * u, _at(0.5), constraint="U >= 0.5",
                 slack=lambda u: u - 0.5, starts=(0.5, 2)),
    "loose": Part("U^2", lambda u: u**2, lambda u: 2 * u, _at(0), constraint="U <= 1",
                  slack=lambda u: 1 - u, starts=(-2, 1)),
    "box": Part("-U^2", lambda u: -u * u, lambda u: -2 * u, _at(-1, 2), constraint="-1 <= U <= 2",
                slack=lambda u: min(u + 1, 2 - u), starts=(-1, 2)),
    "open ramp": Part("-U", lambda u: -u, lambda u: -1.0, _at(), falls_to=-math.inf,
                      constraint="U >= 0", slack=lambda u: u, starts=(0, 2)),
    "slant": Part("U^2 + 3V^2", lambda u, v: u * u + 3 * v * v, lambda u, v: (2 * u, 6 * v),
                  _at((0.75, 0.25)), constraint="U + V >= 1", slack=lambda u, v: u + v - 1,
                  starts=(0.5, 2)),
    "disc": Part("3U + 4V", lambda u, v: 3 * u + 4 * v, lambda u, v: (3.0, 4.0), _at((-0.6, -0.8)),
                 constraint="U^2 + V^2 <= 1", slack=lambda u, v: 1 - hypot(u, v),
                 starts=(-0.7, 0.7)),
}
# fmt: on
_COMPANIONS = ("bowl", "bowl", "bowl", "bowl", "cosh", "cone", "flat", "twins", "tilted")
_LEADS = (*PARTS, "bowl", "bowl")


class Problem:
    """One generated problem. Its `f` is the negative of a formula that is maximized."""

    l1, kink = 0.0, ""

    def __init__(self, seed: int) -> None:
        random = np.random.RandomState(seed)
        lead, n = _LEADS[seed % len(_LEADS)], random.choice([1, 1, 2, 2, 2, 3, 4, 5])
        n = 2 if lead == "disc" else n  # A disc must hold every variable.
        others = ["bowl"] if lead == "bowl" else _COMPANIONS
        self.parts = [PARTS[lead]]
        self.parts += [PARTS[name] for name in random.choice(others, max(n - PARTS[lead].size, 0))]
        ends = np.cumsum([part.size for part in self.parts])
        self.cuts, self.n = ends[:-1], int(ends[-1])
        scale = random.choice([1, 1, 1, 1e-4, 1e3, 1e6])
        self.weights = scale * random.choice([1, 1, 0.5, 3, 20], len(self.parts))
        self.level = scale * random.choice([0, 0, 3, -50])
        self.width = float(random.choice([1, 1, 1, 0.01, 0.25, 100]))
        self.shift = np.round(random.choice([0, 1, 1, 20]) * random.uniform(-1, 1, self.n), 1)
        self.shift = np.round(self.shift * self.width, 6)
        self.mix = np.eye(self.n) / self.width
        if self.n > 1 and not PARTS[lead].constraint and random.rand() < 0.4:
            self.mix[0, -1] = 0.5 / self.width
        self.sign = int(random.choice([1, 1, 1, -1]))
        self.land = self._typed()

    def _typed(self) -> tw.Landscape:
        names = "xyzuv"[: self.n]
        moved = [
            f"({name} - {by:g})" if by else name for name, by in zip(names, self.shift, strict=True)
        ]
        inner = iter(
            " + ".join(x if k == 1 else f"{k:g}*{x}" for k, x in zip(row, moved, strict=True) if k)
            for row in self.mix
        )
        terms, constraints = [], []
        for weight, part in zip(self.weights, self.parts, strict=True):
            letters = {ord(letter): f"({next(inner)})" for letter in "UV"[: part.size]}
            terms.append(f"{weight:g}*({part.text.translate(letters)})")
            constraints += [part.constraint.translate(letters)] * bool(part.constraint)
        text = " + ".join(terms + [f"{self.level:g}"] * bool(self.level))
        self.text = text if self.sign > 0 else f"-({text})"
        self.constraints = ", ".join(constraints) or None
        return tw.formula(
            self.text,
            maximize=self.sign < 0,
            subject_to=self.constraints,
            names=list(names),
            l1=self.l1,
        )

    def _pieces(self, p: Any) -> list[tuple[Part, Array]]:
        return list(zip(self.parts, np.split(self.mix @ (p - self.shift), self.cuts), strict=True))

    def _position(self, pieces: Any) -> Array:
        return np.asarray(self.shift + np.linalg.solve(self.mix, np.hstack(pieces)))

    def f(self, p: Any) -> float:
        return float(self.weights @ [part.f(*u) for part, u in self._pieces(p)] + self.level)

    def grad(self, p: Any) -> Array:
        slopes = [np.array(part.grad(*u)) for part, u in self._pieces(p)]
        weighted = [w * g for w, g in zip(self.weights, slopes, strict=True)]
        return np.asarray(np.hstack(weighted) @ self.mix)

    def curvatures(self, p: Any) -> Array:
        """Return the Hessian's eigenvalues in rising order, by central differences."""
        h = 1e-5 * self.width
        rows = np.array([self.grad(p + e) - self.grad(p - e) for e in h * np.eye(self.n)]) / (2 * h)
        return np.linalg.eigvalsh(np.nan_to_num(rows + rows.T) / 2)

    def slack(self, p: Any) -> float:
        return float(min(part.slack(*u) for part, u in self._pieces(p)))

    def minima(self, p: Any) -> list[Array]:
        """Return the local minima, the nearest to p first."""
        choices = itertools.product(*(part.minima(*u) for part, u in self._pieces(p)))
        return sorted(map(self._position, choices), key=lambda point: math.dist(point, p))

    @property
    def least(self) -> float:
        """The infimum of f."""
        lows = [
            min([part.falls_to, *(part.f(*np.atleast_1d(m)) for m in part.minima(*u))])
            for part, u in self._pieces(self.shift)
        ]
        return float(self.weights @ lows + self.level)

    def is_global(self, minimum: Any) -> bool:
        return bool(self.f(minimum) <= self.least + 1e-9 * self.weights.max())

    def start(self, random: np.random.RandomState) -> Array:
        """Draw a feasible start. Some lie on a ridge or a kink, as starts in round numbers do."""
        digits = random.choice([0, 2, 2, 2]) if self.parts[0].starts == (-2, 2) else 2
        draws = [np.round(random.uniform(*part.starts, part.size), digits) for part in self.parts]
        return self._position(draws)

    def __str__(self) -> str:
        return (
            f"tw.formula({self.text!r}, maximize={self.sign < 0}, subject_to={self.constraints!r}, "
            f"l1={self.l1})"
        )


def _shrunk(center: float, by: float, least: float = -math.inf) -> Part:
    """(u − center)² + 2·by·|u|, of which the landscape adds the second term itself."""
    return Part(
        f"(U - {center})^2",
        lambda u: (u - center) ** 2 + 2 * by * abs(u),
        lambda u: 2 * (u - center + by * sign(u)),
        _at(max(least, sign(center) * max(abs(center) - by, 0))),
        constraint=f"U >= {least}" * math.isfinite(least),
        slack=lambda u: min(1.0, u - least),
        starts=(max(least, -2), 2),
    )


def _hinged(ridge: float) -> Part:
    return Part(
        f"max(0, 1 - U) + {ridge}U^2",
        lambda u: max(0, 1 - u) + ridge * u * u,
        lambda u: 2 * ridge * u - (u < 1) - (u == 1) / 2,
        _at(min(1, 0.5 / ridge)),
    )


class Special(Problem):
    """A problem with an L1 penalty, a hinge or a bounded region, for the specialists too."""

    def __init__(self, seed: int) -> None:
        random = np.random.RandomState(seed)
        kind, self.n = ("l1", "hinge", "l1", "region")[seed % 4], int(random.choice([1, 2, 2, 5]))
        self.weights = random.choice([1, 1e-3, 100]) * random.choice([1, 0.5, 3, 20], self.n)
        if kind == "l1":
            self.l1 = float(self.weights[0])
            centers = random.choice([0.02, -0.3, 0.8, -1.7], self.n)
            bounds = [random.choice([-math.inf] * 4 + [0, -1, 0.4])] + [-math.inf] * (self.n - 1)
            self.parts = list(map(_shrunk, centers, self.l1 / self.weights / 2, bounds))
        elif kind == "hinge":
            self.parts = [_hinged(ridge) for ridge in random.choice([0.1, 0.3, 2], self.n)]
        else:
            self.n, self.weights = 2, self.weights[:1]
            self.parts = [_IN_A_TRIANGLE if random.rand() < 0.7 else PARTS["disc"]]
        self.cuts = np.cumsum([part.size for part in self.parts])[:-1]
        self.level, self.width, self.shift, self.mix = 0, 1.0, np.zeros(self.n), np.eye(self.n)
        self.sign = int(random.choice([1, 1, 1, -1]))
        self.land = self._typed()
        if kind == "hinge":
            self.land.kink = "the hinge"
        self.kink = self.land.kink


_IN_A_TRIANGLE = PARTS["slant"]._replace(constraint="U + V >= 1, U <= 2, V <= 2")
