"""The landscape of a neural network's loss."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Counts, Point, Real, as_point, norm, one_by_one
from thalweg.basics.controls import two_digits
from thalweg.basics.eigen import Spectrum
from thalweg.basics.lanczos import extremes
from thalweg.basics.words import counted, figure
from thalweg.fitting.losses import LOSSES, sigmoid
from thalweg.fitting.network import backpropagation
from thalweg.fitting.network.backpropagation import ACTIVATIONS, Layer, forward
from thalweg.fitting.rows import Rows
from thalweg.fitting.scaling import Units
from thalweg.problems.base import MOST_IN_A_PATH, Landscape, Position
from thalweg.problems.predictor import Examples, Predictor

_ROWS_AT_ONCE = 2048
_WORK_AT_ONCE = 3_000_000
"""Steps times rows times weights: some hundredths of a second in the page."""
_MOST_REMEMBERED = 60_000
_GAINS = {"tanh": 1.0, "relu": 1.0, "sigmoid": 4.0}

Parts = list[tuple[Array, Array]]
"""Standardized inputs and targets, some rows at a time."""


class Reading(NamedTuple):
    """What one pass over the training rows tells of a position, besides its gradient."""

    loss: float
    slope: float


class Network(Landscape):
    """A position lists each layer's weights by rows and then its biases, as PyTorch does."""

    trains = True
    lowest = 0.0
    half_width = 0.5

    def __init__(
        self, table: Rows, hidden: tuple[int, ...], activation: str, loss: str, seed: int
    ) -> None:
        """The last column of `table` is the target, and the others are the inputs."""
        self.table, self.rows = table, table.training.size
        self.activation, self._activation = activation, ACTIVATIONS[activation]
        *inputs, target = table.values.values()
        used = target[np.append(table.training, table.held_out)]
        low, high = used.min(), used.max()
        self.classifies = bool(low < high and np.all((used == low) | (used == high)))
        self._classes = figure(float(low), 6), figure(float(high), 6)
        self.loss = LOSSES["log" if self.classifies and loss == "auto" else "half_mse"]
        x, y = np.array(inputs), (target == high).astype(float) if self.classifies else target
        self._training = Examples(x[:, table.training], y[table.training])
        self._held_out = Examples(x[:, table.held_out], y[table.held_out])
        self.input_units = Units.of(self._training.x)
        self.target_units = Units(0.0, 1.0) if self.classifies else Units.of(self._training.y)
        self.x, self.y = self._standardized(self._training)
        """The training rows as the network meets them."""

        self.sizes = (len(inputs), *hidden, 1)
        self._cuts, names = list[tuple[slice, tuple[int, int], slice]](), list[str]()
        for k, (before, after) in enumerate(itertools.pairwise(self.sizes), 1):
            first, last = len(names), len(names) + after * before
            self._cuts.append((slice(first, last), (after, before), slice(last, last + after)))
            names += [f"W{k}[{i + 1},{j + 1}]" for i in range(after) for j in range(before)]
            names += [f"b{k}[{i + 1}]" for i in range(after)]
        self.shapes = tuple(part for _, shape, _ in self._cuts for part in (shape, shape[:1]))
        self.names, self.center = tuple(names), (0.0,) * len(names)
        self.known.lists_every_minimum, self.known.has_map, self.known.fence = True, False, 10_000.0
        self._seed, self.start = seed, self._drawn(seed)
        self.most_steps = MOST_IN_A_PATH // len(names)
        self.usual_steps = min(1500, self.most_steps)
        self.steps_at_once = max(1, min(100, _WORK_AT_ONCE // (self.rows * len(names))))
        self._readings: dict[tuple[int, float], Reading] = {}
        self._everything = _in_parts(self.x, self.y)
        every = -(-self.rows // _ROWS_AT_ONCE)
        times = self.hessian_times(np.array(self.start), [(self.x[:, ::every], self.y[:, ::every])])
        sharpest = extremes(times, self.probe, 8).greatest
        self.safe_step = two_digits(min(0.5, 1 / max(float(sharpest), 1e-9)))

    def _standardized(self, rows: Examples) -> tuple[Array, Array]:
        return self.input_units.inward(rows.x), self.target_units.inward(rows.y)[None]

    def _drawn(self, seed: int) -> Point:
        """Draw weights that keep each layer's signal about as large as the one before."""
        random, p = np.random.RandomState([seed, 3]), np.zeros(len(self.names))
        for k, (W, b) in enumerate(self.layers(p), 1):
            gain = _GAINS[self.activation] if k < len(self._cuts) else 0.5
            W[:] = gain * math.sqrt(6 / W.shape[1]) * random.uniform(-1, 1, W.shape)
            b[:] = gain * random.uniform(-1, 1, b.shape) * (1.0 if k == 1 else 0.1)
            if k > 1:  # A sigmoid's values center on ½.
                b[:] -= self._activation.value(np.zeros(1)) * W.sum(axis=1, keepdims=True)
        return as_point(p.round(3) + 0.0)

    def layers(self, p: Array) -> list[Layer]:
        """Cut one position into each layer's weights and biases, which are views of it."""
        return [
            (p[weights].reshape(shape), p[biases, None]) for weights, shape, biases in self._cuts
        ]

    def _passes(self, p: Array, parts: Parts) -> tuple[float, Array]:
        """Give the mean loss and its gradient."""
        layers, activation = self.layers(p), self._activation
        total, rows, gradients = 0.0, 0, []
        for x, y in parts:
            values = forward(layers, activation, x)
            delta = self.loss.slopes(values[-1], y)
            gradients.append(backpropagation.backward(layers, activation, values, delta))
            total, rows = total + float(self.loss.values(values[-1], y).sum()), rows + y.size
        return total / rows, sum(gradients[1:], gradients[0]) / rows

    def _loss(self, p: Array, parts: Parts) -> float:
        layers, total = self.layers(p), 0.0
        for x, y in parts:
            total += float(self.loss.values(forward(layers, self._activation, x)[-1], y).sum())
        return total / sum(y.size for _, y in parts)

    def _gradient(self, p: Array) -> Array:
        """Note the loss and the slope on the way, so that a path is never evaluated twice."""
        loss, g = self._passes(p, self._everything)
        if len(self._readings) >= _MOST_REMEMBERED:
            self._readings.clear()
        self._readings[_key(p)] = Reading(loss, math.sqrt(g @ g))
        return g

    def _value(self, p: Array) -> float:
        reading = self._readings.get(_key(p))
        return reading.loss if reading else self._loss(p, self._everything)

    def _slope(self, p: Array) -> float:
        if (key := _key(p)) not in self._readings:
            self._gradient(p)
        return self._readings[key].slope

    def f(self, p: Array) -> Real:
        return one_by_one(self._value, p)

    def grad(self, p: Array) -> Array:
        return one_by_one(self._gradient, p, (len(self.names),))

    def slope(self, p: Array) -> Real:
        return one_by_one(self._slope, p)

    def batch_grad(self, p: Array, rows: Counts) -> Array:
        if rows.ndim > 1:
            return np.array(list(map(self.batch_grad, p.T, rows))).T
        batch = [(self.x[:, rows], self.y[:, rows])]
        return one_by_one(lambda one: self._passes(one, batch)[1], p, (len(self.names),))

    def batch_loss(self, p: Array, rows: Counts) -> float:
        """Give the loss of which `batch_grad` is the gradient, at one position."""
        return self._loss(p, [(self.x[:, rows], self.y[:, rows])])

    def hessian_times(self, p: Array, parts: Parts | None = None) -> Callable[[Array], Array]:
        """Give the function v ↦ Hv at one position, without forming H."""
        layers, activation, among = self.layers(p), self._activation, parts or self._everything

        def passes() -> Iterator[tuple[list[Array], Array, Array]]:
            for x, y in among:
                values = forward(layers, activation, x)
                yield values, self.loss.slopes(values[-1], y), self.loss.bends(values[-1])

        kept = list(passes()) if len(among) == 1 else None

        def times(v: Array) -> Array:
            product, moves = np.zeros(v.size), self.layers(v)
            for part in kept or passes():
                product += backpropagation.hessian_product(layers, moves, activation, *part)
            return product / sum(y.size for _, y in among)

        return times

    @cached_property
    def probe(self) -> Array:
        """A unit vector with some of every direction in it."""
        v = np.random.RandomState(0).standard_normal(len(self.names))
        return np.asarray(v / norm(v))

    @np.errstate(all="ignore")
    def curvatures(self, p: Array) -> Spectrum:
        """Estimate the least and the greatest only, at one position."""
        return extremes(self.hessian_times(np.array(p, float)), self.probe, 40)

    def sharpness(self, points: Array) -> Iterator[float]:
        direction = self.probe
        for p in points:
            # The probe keeps a rival direction in sight, which may overtake the last one.
            with np.errstate(all="ignore"):
                found = extremes(self.hessian_times(p), direction + 0.3 * self.probe, 12, 0.01)
            direction = found.vectors[-1] * math.copysign(1, found.vectors[-1] @ self.probe)
            yield float(found.greatest)

    @np.errstate(all="ignore")
    def _output(self, p: Array, inputs: Array) -> Array:
        layers, parts = self.layers(np.asarray(p, float)), []
        for first in range(0, inputs.shape[1], _ROWS_AT_ONCE):
            x = self.input_units.inward(inputs[:, first : first + _ROWS_AT_ONCE])
            parts.append(forward(layers, self._activation, x)[-1][0])
        return np.concatenate(parts)

    @np.errstate(all="ignore")
    def _predict(self, p: Array, inputs: Array) -> Array:
        m = self._output(p, inputs)
        return sigmoid(m) if self.loss.is_log else self.target_units.outward(m)

    @cached_property
    def predictor(self) -> Predictor:
        *features, target = self.table.labels.values()
        on = Predictor(tuple(features), target, self._training, self._predict, self.classifies)
        log_odds = self._output if self.loss.is_log else None
        on = on._replace(classes=target.classes(*self._classes), log_odds=log_odds)
        if not self._held_out.y.size:
            return on
        parts = _in_parts(*self._standardized(self._held_out))
        return on._replace(
            held_out=self._held_out,
            held_out_loss=lambda p: one_by_one(lambda one: self._loss(one, parts), p),
        )

    def predictions(self, p: Position) -> Array:
        """Give each training row its chance of the greater class, or its predicted value."""
        return self._predict(np.array(self.position("p", p)), self._training.x)

    def __repr__(self) -> str:
        *inputs, target = (label.name for label in self.table.labels.values())
        data = repr(name) if (name := (self.spec or {}).get("dataset")) != "table" else ""
        data = data or f"<{target} from {', '.join(inputs)}; {counted(self.rows, 'row')}>"
        seed = f"seed={self._seed}"
        return f"network({data}, hidden={self.sizes[1:-1]}, activation={self.activation!r}, {seed})"

    def score(self, p: Array) -> str:
        score = self._score(p, self._training)
        right, error = f"{score} of the points are right", f"the root-mean-square error is {score}"
        aside = f" ({self._score(p, self._held_out)} held out)" if self._held_out.y.size else ""
        return (right if self.classifies else error) + aside

    def _score(self, p: Array, rows: Examples) -> str:
        predicted = self._predict(p, rows.x)
        if not self.classifies:
            return figure(norm(predicted - rows.y) / rows.y.size**0.5)
        # Rounded down, so that 100 % means every one.
        return f"{100 * np.count_nonzero((predicted > 0.5) == rows.y) // rows.y.size}\u00a0%"


def _in_parts(x: Array, y: Array) -> Parts:
    """Cut the rows into parts, so that a pass needs the same memory for any number of them."""
    cuts = (slice(first, first + _ROWS_AT_ONCE) for first in range(0, y.size, _ROWS_AT_ONCE))
    return [(x[:, cut].copy(), y[:, cut].copy()) for cut in cuts]


def _key(p: Array) -> tuple[int, float]:
    """Name a position briefly. In the browser a hash has only 32 bits, so it gets company."""
    return hash(p.tobytes()), p.item(-1)
