"""A network's forward and backward passes. Each row of data is a column of x."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array

Layer = tuple[Array, Array]  # The weights W, and the biases b as a column.


class Activation(NamedTuple):
    """A function, and its two derivatives in terms of its own value a."""

    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    curvature: Callable[[Array], Array]


def forward(layers: list[Layer], activation: Activation, x: Array) -> list[Array]:
    """Return each layer's input, and last the output."""
    values = [x]
    for W, b in layers[:-1]:
        values.append(activation.value(W @ values[-1] + b))
    W, b = layers[-1]
    return [*values, W @ values[-1] + b]


def backward(
    layers: list[Layer], activation: Activation, values: list[Array], delta: Array
) -> Array:
    """Carry delta = ∂loss/∂output back by the chain rule, and give the gradient."""
    gradient: list[Array] = []
    for k in reversed(range(len(layers))):
        (W, _), a = layers[k], values[k]
        gradient = [(delta @ a.T).ravel(), delta.sum(axis=1), *gradient]
        if k > 0:
            delta = (W.T @ delta) * activation.slope(a)
    return np.concatenate(gradient)


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda a: 1 - a * a, lambda a: -2 * a * (1 - a * a)),
    "relu": Activation(lambda z: np.maximum(z, 0), np.sign, np.zeros_like),
    "sigmoid": Activation(
        lambda z: 0.5 + 0.5 * np.tanh(0.5 * z),
        lambda a: a * (1 - a),
        lambda a: a * (1 - a) * (1 - 2 * a),
    ),
}


def hessian_product(
    layers: list[Layer],
    moves: list[Layer],
    activation: Activation,
    values: list[Array],
    delta: Array,
    times_curvature: Callable[[Array], Array],
) -> Array:
    """Differentiate both passes along a move of the weights, which gives H times that move.

    `times_curvature` multiplies by ∂delta/∂output. This is Pearlmutter's method (1994).
    """
    slopes = [activation.slope(a) for a in values[1:-1]]
    dz, da = [], [np.zeros_like(values[0])]
    for k, ((W, _), (dW, db)) in enumerate(zip(layers, moves, strict=True)):
        dz.append(dW @ values[k] + W @ da[k] + db)
        if k < len(slopes):
            da.append(slopes[k] * dz[k])
    change, product = times_curvature(dz[-1]), list[Array]()
    for k in reversed(range(len(layers))):
        (W, _), (dW, _), a = layers[k], moves[k], values[k]
        product = [(change @ a.T + delta @ da[k].T).ravel(), change.sum(axis=1), *product]
        if k > 0:
            back = W.T @ delta
            change = (W.T @ change + dW.T @ delta) * slopes[k - 1]
            change += back * activation.curvature(a) * dz[k - 1]
            delta = back * slopes[k - 1]
    return np.concatenate(product)
