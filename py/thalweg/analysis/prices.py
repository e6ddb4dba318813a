"""A multiplier as a price: what the best value gains when its constraint is moved."""

import numpy as np

from thalweg.basics.arrays import Point
from thalweg.basics.words import figure, joined, terms
from thalweg.problems import Landscape

_MOST_NAMED = 3


def price_of(land: Landscape, earlier: Landscape, then: str) -> str:
    """Give the best value and its multipliers, and its change since the constraints were `earlier`.

    The prediction is −Σλδ, or Σλδ when maximizing, where δ is how far a constraint's c has fallen
    at the earlier solution. `then` names that problem, as in "c = 4".
    """
    noun = terms(land.sign).minimum
    if (best := _best(land)) is None:
        return f"No {noun} was found, so there is no price."
    value = _value(land, best)
    held = [figure(each.multiplier, 4) for each in land.known.active_at_minimum(best)]
    prices = f"λ\u00a0=\u00a0{joined(held, _MOST_NAMED)}" if held else "no constraint active"
    text = f"The {noun} is {figure(value, 6)}, with {prices}."
    was, old, new = _best(earlier), earlier.constraints, land.constraints
    if was is None or earlier is land or len(old.items) != len(new.items):
        return text
    eased = old.values(np.array(was)) - new.values(np.array(was))
    moves = dict(zip(old.items, eased.tolist(), strict=True))
    pairs = [(a.multiplier, moves[a.constraint]) for a in earlier.known.active_at_minimum(was)]
    pairs = [pair for pair in pairs if all(pair)]
    predicted = figure(-land.sign * sum(price * move for price, move in pairs) + 0.0, 4)
    if len(pairs) == 1:
        factors = (f"({figure(x, 4)})" if x < 0 else figure(x, 4) for x in pairs[0])
        predicted = f"{'−' * (land.sign > 0)}{' × '.join(factors)} = {predicted}"
    change = value - _value(earlier, was)
    measured = figure(change if abs(change) > 1e-9 * abs(value) else 0.0, 4)
    predicted = predicted.replace(" ", "\u00a0")
    return f"{text} Since {then} it has changed by {measured}; λ there predicts {predicted}."


def _best(land: Landscape) -> Point | None:
    return next(filter(land.known.is_lowest, land.minima), None)


def _value(land: Landscape, point: Point) -> float:
    return land.sign * float(land.f(np.array(point))) + 0.0
