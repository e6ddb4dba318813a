"""Generated noisy fits from the package's own start, beside SciPy started at the truth."""

import math
import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy import exp, pi, sin
from scipy.optimize import least_squares  # type: ignore[import-untyped]

import thalweg as tw
from benchmarks.harness import Bench, Row
from thalweg.basics.arrays import Array

SEEDS_OF_A_KIND = 24


class Draw:
    """The random choices behind one data set."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.RandomState(seed)
        rows = round(self.decades(1.4, 3))
        is_even = self.random.rand() < 0.6
        self.t = np.linspace(0, 1, rows) if is_even else np.sort(self.random.rand(rows))
        """Where the rows lie in the range of x, from 0 to 1."""
        self.width, self.height = self.decades(-4, 5), self.decades(-5, 6)
        self.origin: float = self.width * self.random.choice([0, -0.5, self.decades(0, 3)])
        self.level = self.height * self.random.choice([0, self.within(-2, 2), self.decades(0, 2)])

    def within(self, low: float, high: float) -> float:
        return self.random.uniform(low, high)

    def decades(self, low: float, high: float) -> float:
        return float(10 ** self.within(low, high))

    def place(self, low: float = 0.2, high: float = 0.8) -> float:
        return self.origin + self.width * self.within(low, high)

    def frequency(self) -> float:
        """From one cycle in the range to one in every five rows."""
        return 2 * pi * self.decades(0, math.log10(self.t.size / 5)) / self.width

    @property
    def x(self) -> Array:
        return self.origin + self.width * self.t

    @property
    def from_zero(self) -> Array:
        return self.width * self.t

    @property
    def doses(self) -> Array:
        return self.width * 10 ** (4 * self.t - 2)


class Kind(NamedTuple):
    """A model as it is typed and as NumPy code, with a maker of its x and its true parameters."""

    model: str
    function: Callable[..., Array]
    truth: Callable[[Draw], tuple[Array, dict[str, float]]]


# fmt: off
KINDS = {
    "peak": Kind(
        "y = c + a exp(-(x - m)^2/(2 s^2))",
        lambda x, a, c, m, s: c + a * exp(-((x - m) ** 2) / (2 * s * s)),
        lambda d: (d.x, {"a": d.height, "c": d.level, "m": d.place(),
                         "s": d.width * d.within(1.5 / d.t.size, 0.15)}),
    ),
    "dip on a slope": Kind(
        "y = c + b x - a/(1 + ((x - m)/g)^2)",
        lambda x, a, b, c, g, m: c + b * x - a / (1 + ((x - m) / g) ** 2),
        lambda d: (d.x, {"a": d.height, "b": d.within(-1, 1) * d.height / d.width, "c": d.level,
                         "g": d.width * d.within(2 / d.t.size, 0.12), "m": d.place()}),
    ),
    "two peaks": Kind(
        "y = a exp(-((x - m)/s)^2) + b exp(-((x - n)/u)^2) + c",
        lambda x, a, b, c, m, n, s, u: (
            a * exp(-(((x - m) / s) ** 2)) + b * exp(-(((x - n) / u) ** 2)) + c
        ),
        lambda d: (d.x, {"a": d.height, "b": d.height * d.within(0.3, 2), "c": d.level,
                         "m": d.place(0.2, 0.4), "n": d.place(0.6, 0.8),
                         "s": d.width * d.within(0.06, 0.12), "u": d.width * d.within(0.06, 0.12)}),
    ),
    "step": Kind(
        "y = c + a/(1 + exp(-k (x - m)))",
        lambda x, a, c, k, m: c + a / (1 + exp(-k * (x - m))),
        lambda d: (d.x, {"a": d.height, "c": d.level, "m": d.place(),
                         "k": d.random.choice([-1, 1]) * d.within(8, d.t.size) / d.width}),
    ),
    "sine": Kind(
        "y = a sin(w x + p) + c",
        lambda x, a, c, p, w: a * sin(w * x + p) + c,
        lambda d: (d.x, {"a": d.height, "c": d.level, "p": d.within(-pi, pi), "w": d.frequency()}),
    ),
    "season on a trend": Kind(
        "y = c + b x + a cos(2 pi (x - m)/T)",
        lambda x, a, b, c, m, T: c + b * x + a * np.cos(2 * pi * (x - m) / T),
        lambda d: (d.x, {"a": d.height, "b": d.within(-8, 8) * d.height / d.width, "c": d.level,
                         "m": d.place(), "T": 2 * pi / d.frequency()}),
    ),
    "damped sine": Kind(
        "y = a exp(-x/u) sin(2 pi f x + p) + c",
        lambda x, a, c, f, p, u: a * exp(-x / u) * sin(2 * pi * f * x + p) + c,
        lambda d: (d.from_zero, {"a": d.height, "c": d.level, "f": d.frequency() / 2 / pi,
                                 "p": d.within(-pi, pi), "u": d.width * d.within(0.2, 2)}),
    ),
    "Hill": Kind(
        "y = c + a x^n/(K^n + x^n)",
        lambda x, a, c, K, n: c + a * x**n / (K**n + x**n),
        lambda d: (d.doses, {"a": d.height, "c": d.level, "K": d.width * d.decades(-1, 1),
                             "n": d.within(0.6, 4)}),
    ),
    "Michaelis-Menten": Kind(
        "y = V x/(K + x)",
        lambda x, K, V: V * x / (K + x),
        lambda d: (d.from_zero, {"K": d.width * d.decades(-1.5, 0), "V": d.height}),
    ),
    "Arrhenius": Kind(
        "y = A exp(-Q/(8.314 x))",
        lambda x, A, Q: A * exp(-Q / (8.314 * x)),
        lambda d: (d.within(250, 900) * (1 + 0.25 * d.t),
                   {"A": d.decades(3, 14), "Q": d.within(2e4, 1.5e5)}),
    ),
    "power law": Kind(
        "y = a x^b + c",
        lambda x, a, b, c: a * x**b + c,
        lambda d: (d.width * (0.05 + d.t), {"b": (b := d.random.choice([-1, 1]) * d.within(0.4, 3)),
                                            "a": d.height / d.width**b, "c": d.level}),
    ),
    "growth over years": Kind(
        "y = a exp(k x)",
        lambda x, a, k: a * exp(k * x),
        lambda d: (1970 + d.within(15, 55) * d.t,
                   {"k": (k := d.within(-0.12, 0.12)), "a": d.height * math.exp(-2000 * k)}),
    ),
    "decay": Kind(
        "y = a exp(-k x) + c",
        lambda x, a, c, k: a * exp(-k * x) + c,
        lambda d: (d.from_zero, {"a": d.height, "c": d.level, "k": d.within(1, 12) / d.width}),
    ),
    "two decays": Kind(
        "y = a exp(-x/u) + b exp(-x/v)",
        lambda x, a, b, u, v: a * exp(-x / u) + b * exp(-x / v),
        lambda d: (d.from_zero, {"a": d.height, "b": d.height * d.within(0.5, 2),
                                 "u": d.width * d.within(0.05, 0.1),
                                 "v": d.width * d.within(0.5, 1)}),
    ),
    "logistic growth": Kind(
        "y = K/(1 + b exp(-r x))",
        lambda x, b, K, r: K / (1 + b * exp(-r * x)),
        lambda d: (d.from_zero, {"b": (b := d.decades(1, 4)), "K": d.height,
                                 "r": math.log(b) * d.within(1.3, 3) / d.width}),
    ),
}
# fmt: on
_PERIODIC = ("w", "f", "T")


class Outcome(NamedTuple):
    """How one generated fit went."""

    reaches_scipy: bool
    arrived: bool
    is_alias: bool


@np.errstate(all="ignore")
def outcome(name: str, seed: int) -> Outcome:
    """Fit one data set by Levenberg-Marquardt from the proposed start."""
    kind, draw = KINDS[name], Draw(1000 * seed + list(KINDS).index(name))
    x, truth = kind.truth(draw)
    clean = kind.function(x, **truth)
    y = clean + np.ptp(clean) * draw.decades(-3, -1.5) * draw.random.randn(x.size)

    def residuals(values: Array) -> Array:
        return (kind.function(x, **dict(zip(truth, values, strict=True))) - y) / np.ptp(y)

    with warnings.catch_warnings(action="ignore"):
        theirs = least_squares(residuals, list(truth.values()), method="lm", x_scale="jac")
    land = tw.fit(kind.model, {"x": x, "y": y})
    run = tw.descend(land, tw.LevenbergMarquardt())
    found = land.parameters(run.end)
    squares = np.square(residuals(np.array([found[name] for name in truth]))).sum()
    return Outcome(
        bool(squares / 2 <= theirs.cost * (1 + 1e-6)),
        run.status == "arrived",
        any(abs(found[name] / truth[name] - 1) > 0.2 for name in _PERIODIC if name in truth),
    )


def measure(bench: Bench) -> Iterator[Row]:
    """Count the fits that reach SciPy's loss."""
    outcomes = [outcome(name, seed) for name in KINDS for seed in range(SEEDS_OF_A_KIND)]
    reached, arrived, aliases = np.sum(outcomes, axis=0)
    name = f"of {len(outcomes)} fits of {len(KINDS)} kinds: reach SciPy's loss"
    yield Row(name, 100 * reached / len(outcomes), "%", at_least=98)
    yield Row("  arrive", 100 * arrived / len(outcomes), "%", at_least=98)
    yield Row("  end at an alias", aliases, at_most=0)
