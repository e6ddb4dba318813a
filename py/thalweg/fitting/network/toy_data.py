"""Small data sets for a network, drawn from a seed."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from thalweg.basics.arrays import Array

POINTS = 250
_CLASS = np.arange(POINTS) % 2.0
Random: TypeAlias = "np.random.RandomState"


def _xor(random: Random) -> dict[str, Array]:
    x, y = random.uniform(-1, 1, (2, POINTS))
    return {"x": x, "y": y, "class": (x * y > 0).astype(float)}


def _circles(random: Random) -> dict[str, Array]:
    angle, radius = random.uniform(0, 2 * np.pi, POINTS), 0.85 - 0.5 * _CLASS
    return _blurred(random, radius * np.cos(angle), radius * np.sin(angle), 0.08)


def _moons(random: Random) -> dict[str, Array]:
    angle, side = random.uniform(0, np.pi, POINTS), 1 - 2 * _CLASS
    return _blurred(random, side * (np.cos(angle) - 0.5), side * (np.sin(angle) - 0.25), 0.12)


def _spiral(random: Random) -> dict[str, Array]:
    radius = np.sqrt(random.uniform(0.01, 1, POINTS))
    angle = np.pi * (2.5 * radius + _CLASS)
    return _blurred(random, radius * np.cos(angle), radius * np.sin(angle), 0.03)


def _pinwheel(random: Random) -> dict[str, Array]:
    arm, radius = np.arange(POINTS, dtype=float) % 3, random.uniform(0.15, 1, POINTS)
    angle = 2 * np.pi * arm / 3 + 3.5 * radius
    return _blurred(random, radius * np.cos(angle), radius * np.sin(angle), 0.05) | {"class": arm}


def _wave(random: Random) -> dict[str, Array]:
    x = random.uniform(-3, 3, POINTS)
    return {"x": x, "y": np.sin(2 * x) + 0.3 * x + 0.1 * random.standard_normal(POINTS)}


def _blurred(random: Random, x: Array, y: Array, spread: float) -> dict[str, Array]:
    dx, dy = spread * random.standard_normal((2, POINTS))
    return {"x": x + dx, "y": y + dy, "class": _CLASS}


_MAKERS: dict[str, Callable[[Random], dict[str, Array]]] = {
    "xor": _xor,
    "circles": _circles,
    "moons": _moons,
    "spiral": _spiral,
    "pinwheel": _pinwheel,
    "wave": _wave,
}


def toy_data(name: str, seed: int) -> dict[str, Array]:
    """Draw the columns, the target last. Rounding hides how each platform computes a sine."""
    columns = _MAKERS[name](np.random.RandomState([seed, 2]))
    return {label: values.round(4) for label, values in columns.items()}
