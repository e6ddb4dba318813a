"""Drawings of line-search steps: the ray, the points tried on it, and the direction's parts."""

import numpy as np

from thalweg.basics.words import counted, figure
from thalweg.optimizers.geometry.shapes import Geometry, Shape, Step, arrow

_MOST_NUMBERED = 6


def along_ray(step: Step) -> Geometry:
    """Show the ray p + αd, the points tried on it, and the step."""
    p, d, alpha, trials = step.p, step.after.d, float(step.after.alpha), step.trials
    taken = arrow("step", p, step.to - p)
    if step.optimizer.search is None:
        return Geometry([taken], "")
    if not len(trials):
        return Geometry([], "The search has no way to go along it, so the ball stays.")
    reach = np.nanmax([alpha, *((trials - p) @ d / (d @ d))])
    shapes = [Shape("path", "guide", np.array([p, p + 1.25 * reach * d]))]
    if 1 < len(trials) <= _MOST_NUMBERED:
        shapes += [Shape("points", "trial", at[None], f"{i}") for i, at in enumerate(trials, 1)]
    else:
        shapes.append(Shape("points", "trial", trials))
    tried = f"The search tries {counted(len(trials), 'point')}"
    if not alpha:
        return Geometry(shapes, f"{tried} and accepts none, so the ball stays.")
    return Geometry([*shapes, taken], f"{tried} and takes α = {figure(alpha)}.")


def steepest(step: Step) -> Geometry:
    """Describe a step of steepest descent."""
    way = "downhill" if step.sign > 0 else "uphill"
    return Geometry([], f"The direction is straight {way}.").plus(along_ray(step))


def one_coordinate(step: Step) -> Geometry:
    """Describe a search along one variable."""
    i = (step.k - 1) % step.p.size
    name = getattr(step.land, "names", ())[i]
    told, q = Geometry([], f"Only {name} may change.", headline=f"Along {name}"), step.p.copy()
    q[i] = 0.0
    is_on_ray = step.to[i] and np.array_equal(step.to, step.p + step.after.alpha * step.after.d)
    if is_on_ray or step.land.l1 is None or not step.land.l1[i]:
        return told.plus(along_ray(step))
    if not step.to[i]:
        sentence = "At 0 the penalty outweighs the slope of the rest of f, so it ends at exactly 0."
        return told.plus(Geometry([arrow("step", step.p, q - step.p)] * bool(step.p[i]), sentence))
    sentence = "At 0 the slope outweighs the penalty, so the search goes on from there."
    return told.plus(Geometry([arrow("step", step.p, step.to - step.p)], sentence))


def conjugate(step: Step) -> Geometry:
    """Show the direction as −g plus a share of the last. Times α, the two add up to the step."""
    p, state = step.p, step.after
    downhill = "−g" if step.sign > 0 else "+g"
    pull, kept = -state.alpha * state.g, state.alpha * state.beta * step.before.d
    if not state.beta:
        why = "There is no last direction yet" if step.k == 1 else "It starts afresh, with β = 0"
        told = Geometry([], f"{why}, so the direction is {downhill}.", headline=f"Along {downhill}")
        return told.plus(along_ray(step))
    parts = [arrow("part", p, pull, downhill), arrow("part", p + pull, kept, "β × last d")]
    sentence = (
        f"The direction d is {downhill} plus a share β = {figure(state.beta)} of the last one. "
        "Both are drawn times α."
    )
    return Geometry(parts if state.alpha else [], sentence).plus(along_ray(step))
