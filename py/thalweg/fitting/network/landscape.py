"""The landscape of a neural network's loss."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Counts, Point, Real, as_point, norm, one_by_one
from thalweg.basics.controls import two_digits
from thalweg.basics.eigen import Spectrum
from thalweg.basics.inputs import InputError
from thalweg.basics.lanczos import extremes
from thalweg.basics.words import counted, figure
from thalweg.fitting.losses import LOSSES, Loss, sigmoid
from thalweg.fitting.network import backpropagation
from thalweg.fitting.network.backpropagation import ACTIVATIONS, Layer, forward
from thalweg.fitting.network.softmax import CrossEntropy, softmax
from thalweg.fitting.rows import Rows, indicator
from thalweg.fitting.scaling import Units
from thalweg.problems.base import MOST_IN_A_PATH, Landscape, Position
from thalweg.problems.labels import Label
from thalweg.problems.predictor import Examples, Predictor, percent

_ROWS_AT_ONCE = 2048
_WORK_AT_ONCE = 3_000_000
"""Steps times rows times weights: some hundredths of a second in the page."""
_MOST_REMEMBERED = 60_000
_GAINS = {"tanh": 1.0, "relu": 1.0, "sigmoid": 4.0}

Parts = list[tuple[Array, Array]]
"""Standardized inputs and targets, some rows at a time."""


class Reading(NamedTuple):
    """The loss and the gradient's length at a position, kept from its backward pass."""

    loss: float
    slope: float


class Network(Landscape):
    """A fully connected network's loss.

    A position lists each layer's weights by rows and then its biases, as PyTorch does.
    """

    trains = True
    lowest = 0.0
    half_width = 0.5

    def __init__(
        self,
        table: Rows,
        hidden: tuple[int, ...],
        activation: str,
        loss: str,
        seed: int,
        *,
        has_classes: bool,
    ) -> None:
        """The last column of `table` is the target. With two values it always has classes."""
        self.table, self.rows = table, table.training.size
        self.activation, self._activation = activation, ACTIVATIONS[activation]
        *_, (name, label) = table.labels.items()
        target, (self._features, x) = table.values[name], _inputs(table)
        found = np.unique(target[table.used])
        self.classifies = found.size == 2 or (has_classes and found.size > 2)
        self.classes = _class_names(label, found) if self.classifies else ()
        """The names of the classes, in the order of the outputs."""
        outputs = found.size if len(self.classes) > 2 else 1
        self.loss: Loss | CrossEntropy = CrossEntropy()
        if outputs == 1:
            self.loss = LOSSES["log" if self.classifies and loss == "auto" else "half_mse"]
        elif loss != "auto":
            raise InputError(
                f'{outputs} classes need the log loss. Choose the automatic loss, "auto".'
            )
        y = np.searchsorted(found, target).astype(float) if self.classifies else target
        self._training = Examples(x[:, table.training], y[table.training])
        self._held_out = Examples(x[:, table.held_out], y[table.held_out])
        self.input_units = Units.of(self._training.x)
        self.target_units = Units(0.0, 1.0) if self.classifies else Units.of(self._training.y)
        self.x, self.y = self._standardized(self._training)
        """The training rows, standardized."""

        self.sizes = (len(x), *hidden, outputs)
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
        return self.input_units.standardized(rows.x), self.target_units.standardized(rows.y)[None]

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
        """Return the mean loss and its gradient."""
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
        """Return the gradient, and keep a `Reading` so that a path is never evaluated twice."""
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
        if p.ndim > 1:
            each = np.broadcast_to(rows, (p.shape[1], rows.shape[-1]))
            return np.array(list(map(self.batch_grad, p.T, each))).T
        layers, activation = self.layers(p), self._activation
        values = forward(layers, activation, self.x[:, rows])  # `take` would copy all the rows.
        delta = self.loss.slopes(values[-1], self.y[:, rows])
        return backpropagation.backward(layers, activation, values, delta) / len(rows)

    def batch_loss(self, p: Array, rows: Counts) -> float:
        """Return the loss of which `batch_grad` is the gradient, at one position."""
        return self._loss(p, [(self.x[:, rows], self.y[:, rows])])

    def hessian_times(self, p: Array, parts: Parts | None = None) -> Callable[[Array], Array]:
        """Return the function v ↦ Hv at one position, without forming H."""
        layers, activation, among = self.layers(p), self._activation, parts or self._everything

        def passes() -> Iterator[tuple[list[Array], Array, Callable[[Array], Array]]]:
            for x, y in among:
                values = forward(layers, activation, x)
                yield values, self.loss.slopes(values[-1], y), self._times_curvature(values[-1], y)

        kept = list(passes()) if len(among) == 1 else None

        def times(v: Array) -> Array:
            product, moves = np.zeros(v.size), self.layers(v)
            for part in kept or passes():
                product += backpropagation.hessian_product(layers, moves, activation, *part)
            return product / sum(y.size for _, y in among)

        return times

    def _times_curvature(self, m: Array, y: Array) -> Callable[[Array], Array]:
        if isinstance(self.loss, CrossEntropy):
            return partial(self.loss.times_curvature, m)
        return partial(np.multiply, self.loss.curvatures(m, y))

    @cached_property
    def probe(self) -> Array:
        """A fixed random unit vector, from which Lanczos iterations start."""
        v = np.random.RandomState(0).standard_normal(len(self.names))
        return np.asarray(v / norm(v))

    @np.errstate(all="ignore")
    def curvatures(self, p: Array) -> Spectrum:
        """Estimate the Hessian's least and greatest eigenvalues only, at one position."""
        return extremes(self.hessian_times(np.array(p, float)), self.probe, 40)

    def sharpness(self, points: Array) -> Iterator[float]:
        direction = self.probe
        for p in points:
            # Start from the last eigenvector, plus the probe in case another has overtaken it.
            with np.errstate(all="ignore"):
                found = extremes(self.hessian_times(p), direction + 0.3 * self.probe, 12, 0.01)
            direction = found.vectors[-1] * math.copysign(1, found.vectors[-1] @ self.probe)
            yield float(found.greatest)

    @np.errstate(all="ignore")
    def _output(self, p: Array, inputs: Array) -> Array:
        layers, parts = self.layers(np.asarray(p, float)), []
        for first in range(0, inputs.shape[1], _ROWS_AT_ONCE):
            x = self.input_units.standardized(inputs[:, first : first + _ROWS_AT_ONCE])
            parts.append(forward(layers, self._activation, x)[-1])
        m: Array = np.hstack(parts)
        return m if len(m) > 1 else m[0]

    @np.errstate(all="ignore")
    def _predict(self, p: Array, inputs: Array) -> Array:
        m = self._output(p, inputs)
        if m.ndim > 1:
            return softmax(m)
        return sigmoid(m) if self.loss.classifies else self.target_units.restored(m)

    @cached_property
    def predictor(self) -> Predictor:
        *_, target = self.table.labels.values()
        on = Predictor(self._features, target, self._training, self._predict, self.classifies)
        log_odds = self._output if self.loss.classifies else None
        on = on._replace(classes=self.classes or on.classes, log_odds=log_odds)
        if not self._held_out.y.size:
            return on
        parts = _in_parts(*self._standardized(self._held_out))
        return on._replace(
            held_out=self._held_out,
            held_out_loss=lambda p: one_by_one(lambda one: self._loss(one, parts), p),
        )

    def predictions(self, p: Position) -> Array:
        """Return each training row's predicted value, or its chance of the later of two classes.

        With more classes a row has a chance for each, in the order of `classes`.
        """
        return self._predict(np.array(self.position("p", p)), self._training.x).T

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
        if self.classifies:
            return percent(self.predictor.count_right(p, rows.x, rows.y), rows.y.size)
        return figure(norm(self._predict(p, rows.x) - rows.y) / rows.y.size**0.5)


def _inputs(table: Rows) -> tuple[tuple[Label, ...], Array]:
    """Return the inputs. Text gets an indicator for each word but the first, left to the bias."""
    labels, columns = list[Label](), list[Array]()
    for name, label in [*table.labels.items()][:-1]:
        values = table.values[name]
        labels += map(label.indicator, label.levels[1:]) if label.levels else [label]
        columns += [indicator(values, code) for code in range(1, len(label.levels))] or [values]
    return tuple(labels), np.array(columns)


def _class_names(label: Label, found: Array) -> tuple[str, ...]:
    if label.levels:
        return tuple(label.levels[int(code)] for code in found)
    numbers = tuple(figure(value, 6) for value in found.tolist())
    return label.classes(*numbers) if found.size == 2 else numbers


def _in_parts(x: Array, y: Array) -> Parts:
    """Cut the rows into parts, so that a pass needs the same memory for any number of them."""
    cuts = (slice(first, first + _ROWS_AT_ONCE) for first in range(0, y.size, _ROWS_AT_ONCE))
    return [(x[:, cut].copy(), y[:, cut].copy()) for cut in cuts]


def _key(p: Array) -> tuple[int, float]:
    """Return a short key. In the browser a hash has only 32 bits, so one weight is added."""
    return hash(p.tobytes()), p.item(-1)
