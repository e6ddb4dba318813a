"""Guesses at a model's nonlinear parameters, made from its formula and the scales of the data.

A parameter may have any size, but the part of the formula that holds it usually has a moderate one.
So each parameter is solved for such that, on the data:

- the argument of a function such as exp varies by a moderate amount over the rows;
- the argument of a sine varies by as many cycles as the periodogram shows;
- the two terms of a sum, as in x − m or K + x, are of one size at some row.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Mask
from thalweg.fitting.objective import Objective
from thalweg.formulas.graph import Term
from thalweg.formulas.tape import Tape

_PERIODIC = {"sin", "cos", "tan"}
_FUNCTIONS = _PERIODIC | {"exp", "expm1", "sigmoid", "tanh", "sinh", "cosh", "atan", "log1p"}
_PEAKS, _OVERSAMPLING, _LARGEST_GRID = 6, 4, 2**20
_NUDGE = 1e-4


class _Part(NamedTuple):
    """An operation in the formula, and the parameter that is chosen to suit it."""

    op: str
    operands: Tape
    parameter: int


class Guesses:
    """Draws parameters for a model. The linear ones are left to be solved for."""

    def __init__(self, objective: Objective) -> None:
        self._on = objective
        self._random = np.random.RandomState(0)
        self._parts, self._exponents, self.phases = _parts_of(objective)
        """For each sine, the parameters that only shift it, with their argument."""
        self._n = objective.output.parameters
        ends = [pick(x) for x in objective.features for pick in (np.argmin, np.argmax)]
        rows = [*ends, *np.linspace(0, objective.y.size - 1, 8).astype(int)]
        self._probes = [x[rows] for x in objective.features]
        self._axes = {part: self._axis(part) for part in self._parts if part.op in _PERIODIC}

    @np.errstate(all="ignore")
    def draw(self, count: int, residuals: Array, around: Array | None = None) -> Array:
        """Return guesses, one a column, aimed at what the residuals leave unexplained.

        With `around`, each guess keeps some of those parameters.
        """
        random, n = self._random, self._n
        guesses = self._unaimed(count)
        redrawn = np.ones((n, count), bool)
        if around is not None:
            redrawn = random.rand(n, count) < random.uniform(0.2, 1, count)
            guesses = np.where(redrawn, guesses, around[:, None])
        aimed = redrawn & (random.rand(n, count) < 0.85)
        targets = [self._target(part, count, residuals) for part in self._parts]
        # Twice, as one part may hold the parameter of another: a + b x, inside exp.
        for part, target in 2 * list(zip(self._parts, targets, strict=True)):
            value = self._aimed(part, target, guesses)
            wanted = aimed[part.parameter] & np.isfinite(value)
            guesses[part.parameter, wanted] = value[wanted]
        return guesses

    @np.errstate(all="ignore")
    def is_alias(self, p: Array) -> Mask:
        """Tell for each column whether a sine is beyond the Nyquist limit of the rows."""
        found = np.zeros(p.shape[1], bool)
        for part, (_, cells) in self._axes.items():
            found |= self._sweep(part, p) > 1.001 * math.pi * cells
        return found

    def _unaimed(self, count: int) -> Array:
        """Draw blind guesses: numbers near 1, or scaled to y, a feature or their inverses."""
        random, shape = self._random, (self._n, count)
        plain = np.where(random.rand(*shape) < 0.75, 1, -1) * 10 ** random.uniform(-1, 1, shape)
        height = np.abs(self._on.y).mean() or 1.0
        kinds = [plain * height, plain / height]
        for x in self._on.features:
            rate = plain / (np.ptp(x) or 1.0)
            kinds += [plain * np.abs(x).mean(), rate, rate / height, np.exp(rate)]
        scaled = np.take_along_axis(
            np.array(kinds), random.randint(len(kinds), size=(1, *shape)), 0
        )
        is_plain = random.rand(*shape) < 0.4
        is_plain[self._exponents] = True
        return np.where(is_plain, plain, scaled[0])

    def _target(self, part: _Part, count: int, residuals: Array) -> Any:
        """Draw how far an argument should vary, or where a sum's terms have which ratio."""
        random = self._random
        if part.op in _PERIODIC:
            axis, cells = self._axes[part]
            peaks = _periodogram_peaks(axis, cells, residuals)
            found = peaks[(peaks.size * random.rand(count) ** 2).astype(int)]
            halved = random.rand(count) < 0.1  # A squared sine is twice as fast as its argument.
            blind = (math.pi * cells) ** random.rand(count)
            return np.where(random.rand(count) < 0.8, found / (1 + halved), blind)
        if part.op not in {"add", "sub"}:
            # A peak that is one row wide has an exponent of about the number of rows squared.
            return 0.3 * (3.0 * residuals.size**2) ** (random.rand(count) ** 1.5)
        misfit = np.cumsum(np.square(residuals / (np.abs(residuals).max() or 1)) + 1e-300)
        worst = np.searchsorted(misfit, random.rand(count) * misfit[-1])
        rows = np.where(random.rand(count) < 0.6, worst, random.randint(residuals.size, size=count))
        cancels = random.rand(count) < 0.6
        return rows, cancels, np.where(cancels, 1, 10 ** random.normal(0, 0.7, count))

    def _aimed(self, part: _Part, target: Any, guesses: Array) -> Array:
        """Solve for the part's parameter, assuming that the target varies as a power of it."""
        value, nudged = guesses[part.parameter], guesses.copy()
        nudged[part.parameter] *= math.exp(_NUDGE)
        if part.op in {"add", "sub"}:
            rows, cancels, wanted = target
            features = [x[rows] for x in self._on.features]
            now, then = (np.divide(*part.operands.on([*p, *features])) for p in (guesses, nudged))
            value = np.where(cancels & ((now > 0) == (part.op == "add")), -value, value)
        else:
            wanted, now, then = target, self._sweep(part, guesses), self._sweep(part, nudged)
        power = np.log(then / now) / _NUDGE
        whole = np.round(power)
        power = np.where(np.abs(power - whole) < 1e-6, whole, power)
        return np.asarray(value * (wanted / np.abs(now)) ** (1 / power))

    def _sweep(self, part: _Part, guesses: Array) -> Array:
        """Measure how far a function's argument varies over the rows."""
        return np.asarray(
            np.ptp(part.operands.on([*guesses[..., None], *self._probes])[0], axis=-1)
        )

    @np.errstate(all="ignore")
    def _axis(self, part: _Part) -> tuple[Array, float]:
        """Return a sine's argument scaled to run from 0 to 1, and how many typical gaps fill it."""
        argument = part.operands.on([*np.ones(self._n), *self._on.features])[0]
        axis = np.nan_to_num((argument - argument.min()) / np.ptp(argument), posinf=0, neginf=0)
        gaps = np.sort(np.diff(np.unique(axis)))
        return axis, 1 / gaps[gaps.size // 2] if gaps.size else 1.0


def _periodogram_peaks(axis: Array, cells: float, values: Array) -> Array:
    """Return the angular frequencies that are strongest in the values, up to the Nyquist limit."""
    size = min(_LARGEST_GRID, 8 * _OVERSAMPLING * math.ceil(cells))
    grid = np.bincount(np.rint(axis * size / 8).astype(int), values - values.mean(), size)
    power = np.abs(np.fft.rfft(grid))[: min(size // 2, int(4 * cells)) + 1]
    around = np.pad(power, 1)
    peaks = np.flatnonzero((power >= around[:-2]) & (power >= around[2:]))
    return np.asarray(2 * math.pi / 8 * peaks[np.argsort(-power[peaks])[:_PEAKS]])


def _parts_of(objective: Objective) -> tuple[list[_Part], list[int], dict[int, Tape]]:
    """Assign each nonlinear parameter the part of the formula that its guess should suit.

    Also return the parameters that are exponents, and those that are a sine's phase with the
    sine's argument.
    """
    output = objective.output
    if output.term is None:  # The model is code.
        return [], [], {}
    graph = output.term.graph
    terms = [Term(graph, index) for index in graph.needed([output.term])]
    inputs = {term: {term.index} for term in graph.variables}
    for term in terms:
        inputs.setdefault(term, set().union(*(inputs[arg] for arg in term.args)))

    def has_data(term: Term) -> bool:
        return max(inputs[term], default=-1) >= output.parameters

    exponents = [
        i for t in terms if t.op == "pow" and not has_data(t.args[1]) for i in inputs[t.args[1]]
    ]
    varying = [t for t in terms if has_data(t) and inputs[t].isdisjoint(output.amplitudes)]
    sums = [t for t in varying if t.op in {"add", "sub"}]
    functions = [t for t in varying if t.op in _FUNCTIONS | {"pow"} and has_data(t.args[-1])]
    offsets = [(t, arg) for t in sums for arg in t.args if not has_data(arg)]
    # In 1 + k (x - m), m is for x - m and k for the whole sum. Inside a function, k is for that.
    claims = [*offsets, *((t, t.args[-1]) for t in functions), *((t, t) for t in sums)]
    free = set(range(output.parameters)) - set(exponents)
    parameters: dict[Term, int] = {}
    for term, holder in claims:
        if term not in parameters and (held := free & inputs[holder]):
            parameters[term] = min(held)
            free.remove(min(held))
    parts = [
        _Part(t.op, Tape(t.args if t in sums else t.args[-1:]), parameters[t])
        for t in varying
        if t in parameters
    ]
    sines = [t.args[0] for t in functions if t.op in _PERIODIC]
    shifts = [parameters[t] for t, _ in offsets if t in parameters]
    return (
        parts,
        exponents,
        {i: Tape([sine]) for sine in sines for i in shifts if i in inputs[sine]},
    )
