"""Steps that meet constraints by multipliers."""

from typing import Any

import numpy as np

from thalweg.basics.arrays import Array, Real, norm
from thalweg.basics.words import figure, figures, terms
from thalweg.optimizers.geometry.shapes import Geometry, Shape, Step, arrow, point

_MOST_SHOWN = 6
_SLOW = 2e-4
"""Seconds a gradient, beyond which the central path is too costly to trace."""


def _multipliers(step: Step, before: Real) -> list[tuple[str, str]]:
    """List the multipliers after a step, and what they were `before` it."""
    items = step.land.constraints.items
    old, new = (np.zeros(len(items)) + m for m in (before, step.after.multipliers))
    return [
        (c.text, f"λ = {figure(a, 5)}" + f" → {figure(b, 5)}" * bool(a != b))
        for c, a, b in zip(items, old, new, strict=True)
        if a or b
    ][:_MOST_SHOWN]


def _tangents(step: Step, p: Array, aim: Array) -> list[Shape]:
    """Draw the tangent at p of each constraint that is active or broken, as far as `aim`."""
    c = step.land.constraints
    if p.size != 2:  # In a slice, the step would not be seen to end on them.
        return []
    lines, tangents = list[Shape](), c.linearized(p)
    matters = c.equality | (tangents.c > 0) | (step.after.multipliers != 0)
    for i in np.flatnonzero(matters & (norm(tangents.jacobian.T) > 0))[:_MOST_SHOWN]:
        slope = norm(tangents.jacobian[i])
        normal = tangents.jacobian[i] / slope
        foot, way = p - tangents.c[i] / slope * normal, normal[::-1] * (-1, 1)
        ends = np.sort([0, (aim - p) @ way]) + 0.7 * norm(aim - p) * np.array([-1, 1])
        label = "" if c.linear[i] or lines else "tangent"
        lines.append(Shape("path", "model", foot + ends[:, None] * way, label))
    return lines


def sqp(step: Step) -> Geometry:
    """Show the constraints' tangents, the model's minimum on them, and the step towards it."""
    p, state, words = step.p, step.after, terms(step.sign)
    aim, taken = p + state.d, arrow("step", p, step.to - p)
    if state.is_relaxed:
        sentence = (
            "No step of a fair length meets the tangents of all the constraints. This one "
            "ignores f, and only lowers the violation if it can."
        )
        return Geometry([*_tangents(step, p, aim), taken], sentence, headline="Relaxed step")
    sentence = (
        "Each constraint is replaced by its tangent, as worked out at the ball. The step aims at "
        f"the {words.minimum} of a quadratic model of the Lagrangian, among the points they allow."
    )
    shapes = [*_tangents(step, p, aim), point("model", aim, f"model’s {words.minimum}"), taken]
    if state.alpha < 1:
        shapes.insert(0, Shape("path", "guide", np.array([p, aim])))
        sentence += (
            f" Weighing f against the violation, the search takes α = {figure(state.alpha)}."
        )
    if norm(step.to - p - state.alpha * state.d) > 1e-3 * norm(step.to - p):
        sentence += " The step is bent back towards the constraints, as they curve."
    return Geometry(shapes, sentence, _multipliers(step, step.after.multipliers))


def _minimization(step: Step) -> list[Shape]:
    """Show a whole minimization: Newton's iterates, and the step that they add up to."""
    iterates = [step.p, *(asked.at for asked in step.asked if asked.of == "hess"), step.to]
    return [Shape("path", "guide", np.array(iterates)), arrow("step", step.p, step.to - step.p)]


def augmented(step: Step) -> Geometry:
    """Show how near to the constraints a penalty's minimum lies, and what is learned from it."""
    c, rho, next_rho = step.land.constraints, step.before.rho, step.after.rho
    headline, learns = f"ρ = {figure(rho)}", step.optimizer.multipliers
    stays = np.array_equal(step.to, step.p)
    shapes, violation = [] if stays else _minimization(step), c.violations(step.to).max()
    if violation and (back := c.linearized(step.to).nearest(0 * step.to)) is not None:
        ends = np.array([step.to, step.to + back])
        gap = Shape("path", "part", ends, f"violation {figure(violation)}")
        shapes = [*([] if stays else _tangents(step, step.to, step.p)), gap, *shapes]
    new = np.ravel(step.after.multipliers)
    if learns and new.size <= 2:
        headline += f" · λ: {figures(step.before.multipliers + 0 * new)} → {figures(new)}"
    sentence = (
        f"Newton’s steps (dotted) seek the {terms(step.sign).minimum} of f with a penalty of "
        f"weight ρ = {figure(rho)} on the violation c. "
    ) + "They find no better point than this one. " * stays
    if not learns:
        sentence += "There, ρc estimates λ. " * bool(new.any())
    elif np.any(new != step.before.multipliers):
        sentence += "Then each multiplier λ changes by ρc. "
        sentence += "An inequality’s stops at 0. " * (not c.equality.all())
    sentence += f"Next, ρ grows to {figure(next_rho)}." * bool(next_rho > rho)
    rows = [("violation", f"{figure(c.violations(step.p).max())} → {figure(violation)}")]
    rows += _multipliers(step, step.before.multipliers)
    return Geometry(shapes, sentence.strip(), rows, headline)


def _central_path(step: Step) -> list[Shape]:
    """Trace the minima for other t by the method's own rule, both ways from the step's end."""
    land: Any = step.land
    if step.p.size == 1 or land.seconds_a_gradient > _SLOW:
        return []
    t = step.after.t
    # At about this t, f and the barrier pull equally hard.
    balanced = step.after.gap * t / (norm(land.grad(step.to)) * land.half_width or step.after.gap)
    others = np.r_[balanced * np.logspace(-1.5, 2.5, 25), t * np.logspace(-1, 2, 7)]
    path = [step.to]
    for way in np.sort(others[others < t])[::-1], np.sort(others[others > t]):
        for other in way:
            held = step.after._replace(t=other, gap=np.nan)  # Without a gap, t is not raised.
            p, state = step.optimizer.step(land, path[-1], held, step.k)
            if np.isnan(state.gap) or state.t == 0:
                break
            path.append(p)
        path.reverse()
    return [Shape("path", "course", np.array(path[::-1]), "central path")]


def barrier(step: Step) -> Geometry:
    """Show the central path and the step along it, or the search for a start."""
    land: Any = step.land
    t, gap, words = step.after.t, step.after.gap, terms(step.sign)
    if not t:
        found = "finds one" if land.constraints.hold_strictly(step.to) else "does not find one"
        sentence = f"The barrier needs a point strictly inside every inequality. This step {found}."
        shapes = [point("refused", step.p), arrow("step", step.p, step.to - step.p)]
        return Geometry(shapes, sentence, headline="Seeking a start inside")
    merit = "t·f − Σ log(−c)" if step.sign > 0 else "t·f + Σ log(−c)"
    sentence = f"Newton’s steps (dotted) seek the {words.minimum} of {merit} at t = {figure(t)}"
    if np.isnan(gap):
        return Geometry(_minimization(step), f"{sentence}, and find none.", [], f"t = {figure(t)}")
    within = f"within m/t = {figure(gap)} of its {words.lowest} feasible value"
    claim = f"The problem is convex, so f is then {within}."
    if not land.is_known_convex:
        claim = f"If the problem is convex, f is then {within}. That is not known here."
    return Geometry(
        [*_central_path(step), *_minimization(step)],
        f"{sentence}. As t grows, that point traces the central path. {claim}",
        _multipliers(step, step.before.multipliers),
        f"t = {figure(t)} · {'gap ≤' if land.is_known_convex else 'm/t ='} {figure(gap)}",
    )
