"""Drawings of the steps that minimize a quadratic model: Newton, quasi-Newton, trust region."""

from collections.abc import Callable

import numpy as np

from thalweg.basics.arrays import Array, norm
from thalweg.basics.words import figure
from thalweg.optimizers.geometry.searching import along_ray
from thalweg.optimizers.geometry.shapes import Geometry, Shape, Step, arrow, point
from thalweg.optimizers.hessian import Hessian

Inverse = Callable[[Array], Array]
"""Multiplies a vector by the inverse of the model's Hessian."""

_ANGLES = np.linspace(0, 2 * np.pi, 241)[:, None]
_HYPERBOLIC_ANGLES = np.append(np.linspace(-4, 4, 120), np.nan)[:, None]


def _model(step: Step, d: Array, inverse: Inverse) -> tuple[list[Shape], str]:
    """Return the model's contour through p, and what kind of stationary point p + d is.

    In more than two variables the contour is a surface, and the curve on it is drawn that passes
    through p and is widest in the picture. In one variable the parabola itself is drawn.
    """
    p, depth = step.p, -float(step.answer("grad") @ d)  # dᵀHd
    lowest, highest = ("minimum", "maximum")[:: int(step.sign)]
    name = lowest if depth > 0 else highest
    if not (depth and np.isfinite(depth)):
        return [], "level point"
    if p.size == 1:
        t = np.linspace(-1, 3, 81)
        heights = step.land.f(p) + depth * (t * t / 2 - t)
        return [Shape("path", "model", p + t[:, None] * d, "model", heights)], name
    x, y = step.plane @ d
    across = np.array([-y, x] if x or y else [0.0, 1.0]) @ step.plane
    w = inverse(across / norm(across))  # wᵀHd = 0, so d and w are conjugate half-diameters.
    ratio = np.divide(depth, w @ across / norm(across))
    w = w * np.sqrt(abs(ratio))
    if ratio > 0:
        return [Shape("polygon", "model", p + d - np.cos(_ANGLES) * d + np.sin(_ANGLES) * w)], name
    # At a saddle the contour is a hyperbola.
    branch = np.cosh(_HYPERBOLIC_ANGLES) * d + np.sinh(_HYPERBOLIC_ANGLES) * w
    return [Shape("path", "model", p + d + np.concatenate([-branch, branch]))], "saddle"


def _towards(step: Step, inverse: Inverse, origin: str, *, definite: bool = True) -> Geometry:
    """Describe a step towards the model's stationary point, and the line search along it.

    `origin` is the clause that says where the model comes from.
    """
    d = step.after.d
    shapes, name = _model(step, d, inverse)
    if not definite and step.p.size > 2:
        name = "level point"
    if shapes:
        bottom = shapes[0].heights
        height = None if bottom is None else bottom[len(bottom) // 2, None]
        shapes.append(point("model", step.p + d, f"model’s {name}")._replace(heights=height))
    verb = "jumps to" if step.optimizer.search is None else "heads for"
    sentence = f"The ball {verb} the {name} of a quadratic model, {origin}.{_legend(step, shapes)}"
    return Geometry(shapes, sentence).plus(along_ray(step))


def _legend(step: Step, model: list[Shape]) -> str:
    if not model or step.p.size == 1:
        return ""
    return " The dashed line is the model’s contour through the ball."


def newton(step: Step) -> Geometry:
    """Describe Newton's model, with the shift that the step used."""
    hessian, shift = Hessian(step.answer("hess")), float(step.after.shift)
    if not shift:
        origin = "which has f’s slope and curvature here"
        return _towards(step, hessian.solve, origin, definite=bool(hessian.positive_definite))
    shifted = hessian.shifted(norm(step.answer("grad")) / step.optimizer.radius)
    origin = f"whose curvatures are shifted by λ = {figure(shift)} to give it one"
    return _towards(step, shifted.solve, origin)._replace(headline="Shifted Hessian")


def learned(inverse: Callable[..., Array]) -> Callable[[Step], Geometry]:
    """Return the `geometry` function of a quasi-Newton method, given `inverse(state, q)` = Bq."""

    def describe(step: Step) -> Geometry:
        origin = "whose curvature is learned from the steps so far"
        if step.k == 1:
            origin = "which is round, as nothing is learned yet"
        return _towards(step, lambda q: inverse(step.after, q), origin)

    return describe


def _ratio_test(step: Step, fall: str) -> str:
    """Return a sentence that compares ρ with the method's thresholds."""
    method, ratio = step.optimizer, float(step.after.ratio)
    take, shrink, grow = map(figure, (method.take_above, method.shrink_below, method.grow_above))
    if ratio <= method.take_above:
        band = f"not above the {take} that a step needs"
    elif ratio < method.shrink_below:
        band = f"above the {take} that a step needs, but below {shrink}"
    elif ratio <= method.grow_above:
        band = f"between {shrink} and {grow}"
    else:
        band = f"above {grow}"
    return f"The actual {fall} over the predicted is ρ\u00a0=\u00a0{figure(ratio)}, {band}."


def trust_region(step: Step) -> Geometry:
    """Show the region, the dogleg through the Cauchy point to the Newton point, and the verdict."""
    p, state, radius = step.p, step.after, float(step.before.radius)
    cauchy, full, tried = p + state.cauchy, p + state.newton, p + state.s
    hessian = Hessian(step.answer("hess")).shifted(norm(step.answer("grad")) / radius)
    model, _ = _model(step, state.newton, hessian.solve)
    taken = not np.array_equal(step.to, p) or np.array_equal(tried, p)
    if p.size == 1:
        region = Shape("path", "region", np.array([p - radius, p + radius]), "trusted")
        legs = [point("guide", full, "Newton")]
    else:
        rim = p + radius * np.hstack([np.cos(_ANGLES), np.sin(_ANGLES)]) @ step.plane
        region = Shape("polygon", "region", rim, f"Δ = {figure(radius)}")
        legs = [
            Shape("path", "guide", np.array([p, cauchy, full])),
            point("guide", cauchy, "Cauchy"),
            point("guide", full, "Newton"),
        ]
    move = arrow("step", p, state.s) if taken else arrow("refused", p, state.s, "refused")

    if norm(state.newton) <= radius:
        how = "The Newton point lies within the region, so the ball tries it."
    elif norm(state.cauchy) >= radius:
        how = (
            "Even the Cauchy point lies outside the region, so the ball tries the edge on the way."
        )
    else:
        how = "The ball tries where the leg from the Cauchy to the Newton point leaves the region."
    if hessian.shift:
        how += " Both points are those of a shifted Hessian."
    fall, change = "fall" if step.sign > 0 else "rise", "stays"
    if state.radius != radius:
        change = "grows" if state.radius > radius else "shrinks"
    actual = float(step.land.f(p) - step.land.f(tried))
    test = _ratio_test(step, fall) if np.isfinite(actual) else "There f has no value."
    verdict = f"The step is {'taken' if taken else 'refused'}"
    rows = [
        (f"predicted {fall}", figure(state.predicted)),
        (f"actual {fall}", figure(actual)),
        *([("actual / predicted ρ", figure(state.ratio))] if np.isfinite(actual) else []),
        ("radius Δ", f"{figure(radius)} → {figure(state.radius)}"),
    ]
    sentence = f"{how} {test} {verdict}, and the region {change}.{_legend(step, model)}"
    headline = f"{'Taken' if taken else 'Refused'}, region {change}"
    return Geometry([region, *model, *legs, move], sentence, rows, headline)
