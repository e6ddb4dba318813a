"""One sentence on what a survey found. It claims nothing of ground that was not looked at."""

import math

import numpy as np

from thalweg.basics.arrays import Point, as_point, norm
from thalweg.basics.eigen import spectrum
from thalweg.basics.words import counted, figure, place
from thalweg.minima.refine import directions
from thalweg.minima.survey.survey import Survey
from thalweg.minima.survey.within import RegionSurvey


def summary(survey: Survey, sign: int) -> str:
    """Word the findings as for minimizing."""
    samples, n = survey.samples, survey.f.n
    area = "map" if n == 2 else "window"
    within = "on the map" if n == 2 else "in the window"
    if samples.constant:
        where = (
            f"all over the {area}" if samples.defined == 1 else f"wherever it is defined {within}"
        )
        return f"f is {figure(sign * survey.lowest)} {where}, so there is no slope to follow."
    if samples.plane:
        shape = "a straight line" if n == 1 else "a tilted plane"
        return f"{within.capitalize()} f is {shape}, with the same slope everywhere and no minimum."

    best = min(survey.minima + survey.floors, key=survey.value, default=None)
    clauses = [_bottoms(survey, sign) if best else f"Found no minimum {within}"]
    if others := _others(survey, best):
        clauses[0] += f", {'and' if best else 'only'} {others}"
    if survey.pole:
        way = "falls" if survey.pole.falls == (sign > 0) else "grows"
        near = np.round(survey.pole.point, 3 - math.floor(math.log10(survey.size))) + 0.0
        clauses.append(f"f {way} without bound near {place(as_point(near))}")
    if not best and survey.beyond:
        clauses.append(f"there is one beyond it, at {place(survey.beyond[0])}")
        if len(survey.beyond) > 1:
            clauses[-1] = f"found {len(survey.beyond)} beyond it, one at {place(survey.beyond[0])}"
    if best and not (survey.is_lowest(best) or (survey.pole and survey.pole.falls)):
        lower = next(p for p in survey.low_points if survey.is_below(*map(survey.value, (p, best))))
        inside = np.abs(np.subtract(lower, survey.center)).max() <= survey.size * (1 + 1e-9)
        where = f"elsewhere {within}" if inside else f"beyond the {area}"
        clauses.append(f"there is lower ground {where}")
    if samples.defined < 0.97:
        why = "too large to hold" if samples.overflows else "not defined"
        clauses.append(f"f is {why} on part of the {area}")
    return f"{'; '.join(clauses)}."


def _others(survey: Survey, best: Point | None) -> str:
    saddles, tops = len(survey.saddles), len(survey.maxima)
    name = "level inflection" if survey.f.n == 1 else "saddle"
    parts = [f"{tops} {'maximum' if tops == 1 else 'maxima'}"] if tops else []
    parts += [counted(saddles, name)] * bool(saddles)
    # It may be level only to rounding, as where an exponential has died away.
    if best and survey.floors and survey.is_below(*map(survey.value, (best, survey.floors[0]))):
        parts.append("a floor at another height")
    return " and ".join(parts)


def _bottoms(survey: Survey, sign: int) -> str:
    def worth(point: Point) -> str:
        value = survey.value(point)
        dust = 1e-14 * min(survey.samples.slope(0.5) * survey.size, 1.0)
        return f"f = {figure(sign * value if abs(value) > dust else 0)}"

    def ties(points: tuple[Point, ...]) -> int:
        return sum(not survey.is_below(survey.value(points[0]), survey.value(p)) for p in points)

    minima, floors = survey.minima, survey.floors
    if floors and not (minima and survey.is_below(*map(survey.value, (minima[0], floors[0])))):
        same = ties(floors) == len(floors)
        shape = "a level patch" if survey.patch else "a curve" if same else "curves"
        shape = shape if survey.f.n == 2 else "a level stretch" if survey.f.n == 1 else "a floor"
        text = f"Found {shape} of minima" + f" where {worth(floors[0])}" * same
        count = "1 isolated minimum" if len(minima) == 1 else f"{len(minima)} isolated minima"
        return f"{text}, and {count}" if minima else text
    first = f"at {place(minima[0])} where {worth(minima[0])}"
    if len(minima) == 1:
        return f"Found one minimum, {first}{'' if survey.bowls else _why_no_bowl(survey)}"
    count = f"{'at least ' * (survey.crowded or not survey.samples.is_grid)}{len(minima)} minima"
    if ties(minima) == len(minima):
        return f"Found {count}, each with {worth(minima[0])}"
    if ties(minima) > 1:
        return f"Found {count}, the lowest {ties(minima)} with {worth(minima[0])}"
    return f"Found {count}, the lowest {first}"


def _why_no_bowl(survey: Survey) -> str:
    f, p = survey.f, np.array(survey.minima[0])
    with np.errstate(all="ignore"):
        inner, outer = (p[:, None] + r * survey.size * directions(f, p) for r in (1e-9, 1e-5))
        if np.isnan(f.f(inner)).any():
            return ", on the edge of f’s domain"
        if f.rough and norm(f.grad(inner)).max() > 0.5 * norm(f.grad(outer)).max():
            return ", on a kink"
        bends = spectrum(f.hess(p))
    flat = bends.least == 0 and bends.greatest < math.inf
    return f", so flat that {'the' if f.n == 1 else 'a'} curvature is zero" if flat else ""


def summary_within(survey: RegionSurvey, sign: int) -> str:
    """Word the findings as for minimizing. Nothing is claimed of ground that was not looked at."""
    best = min(survey.minima + survey.floors + survey.beyond, key=survey.value, default=None)
    if best is None:
        falls = len(survey.low_points) > 1
        return (
            f"Found no minimum in the region{'; it has ever lower ground beyond the map' * falls}."
        )
    value, isolated = survey.value(best), survey.minima + survey.beyond
    worth = f"f = {figure(sign * value if abs(value) > 1e-14 * min(survey.size, 1) else 0)}"
    edge = survey.region.active(np.array(best), np.zeros(len(best)))
    where = f"{'on its boundary ' * any(not a.constraint.equality for a in edge)}at {place(best)}"
    if best in survey.floors:
        text = f"Found many minima side by side in the region, where {worth}"
    elif len(isolated) == 1:
        text = f"Found one minimum in the region, {where} where {worth}"
    else:
        ties = sum(not survey.is_below(best, other) for other in isolated)
        which = f"the lowest {where} where" if ties == 1 else f"the lowest {ties} with"
        which = "each with" if ties == len(isolated) else which
        count = f"{'at least ' * (survey.f.n > 2 or len(isolated) > 8)}{len(isolated)}"
        text = f"Found {count} minima in the region, {which} {worth}"
    text += "" if survey.is_lowest(best) else "; there is lower ground elsewhere in it"
    return f"{text}{'; f is not defined on part of it' * (survey.defined < 0.97)}."
