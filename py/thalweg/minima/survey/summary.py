"""The sentence under a formula that says which minima a survey found, and where it looked."""

import math

import numpy as np

from thalweg.basics.arrays import Point, as_point, norm
from thalweg.basics.eigen import spectrum
from thalweg.basics.words import counted, figure, place, terms
from thalweg.minima.probes import directions
from thalweg.minima.survey.survey import Survey


def summary(survey: Survey, sign: int) -> str:
    """Describe the findings for the visitor's f, which is maximized if `sign` is −1."""
    samples, n, words = survey.samples, survey.f.n, terms(sign)
    area = "map" if n == 2 else "window"
    within = "on the map" if n == 2 else "in the window"
    if samples.constant:
        where = f"all over the {'region’s part of the ' * bool(survey.region)}{area}"
        where = where if samples.defined == 1 else f"wherever it is defined {within}"
        return f"f is {figure(sign * survey.lowest)} {where}, so there is no slope to follow."
    if samples.plane:
        shape = "a straight line" if n == 1 else "a tilted plane"
        slope = f"with the same slope everywhere and no {words.minimum}"
        return f"{within.capitalize()} f is {shape}, {slope}."

    best = min(survey.minima + survey.floors, key=survey.value, default=None)
    clauses = [_minima_clause(survey, sign) if best else f"Found no {words.minimum} {within}"]
    if others := _other_points(survey, best, sign):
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
        lower = next(p for p in survey.low_points if survey.is_below(p, best))
        where = f"elsewhere {within}" if survey.reach(lower) <= 1 else f"beyond the {area}"
        clauses.append(f"there is {words.lower} ground {where}")
    elif survey.region and not (best or survey.beyond) and len(survey.low_points) > 1:
        clauses.append(f"the region has {words.lower} ground beyond it")
    if samples.defined < 0.97:
        why = "too large to hold" if samples.overflows else "not defined"
        clauses.append(f"f is {why} on part of the {'region' if survey.region else area}")
    return f"{'; '.join(clauses)}."


def _other_points(survey: Survey, best: Point | None, sign: int) -> str:
    saddles, tops, opposite = len(survey.saddles), len(survey.maxima), terms(-sign)
    name = "level inflection" if survey.f.n == 1 else "saddle"
    parts = [f"{tops} {opposite.minimum if tops == 1 else opposite.minima}"] if tops else []
    parts += [counted(saddles, name)] * bool(saddles)
    # It may be level only to rounding, as where an exponential has died away.
    if best and survey.floors and survey.is_below(best, survey.floors[0]):
        parts.append(f"a {terms(sign).floor} at another height")
    return " and ".join(parts)


def _minima_clause(survey: Survey, sign: int) -> str:
    def value_text(point: Point) -> str:
        value = survey.value(point)
        rounding = 1e-14 * min(survey.samples.slope(0.5) * survey.size, 1.0)
        return f"f = {figure(sign * value if abs(value) > rounding else 0)}"

    def ties(points: tuple[Point, ...]) -> int:
        return sum(not survey.is_below(points[0], p) for p in points)

    minima, floors, region, words = survey.minima, survey.floors, survey.region, terms(sign)
    one, many = (noun + " in the region" * bool(region) for noun in (words.minimum, words.minima))
    if floors and not (minima and survey.is_below(minima[0], floors[0])):
        same = ties(floors) == len(floors)
        shape = "a level patch" if survey.patch else "a curve" if same else "curves"
        shape = {1: "a level stretch", 2: shape}.get(survey.f.n, f"a {words.floor}")
        text = f"Found {'a whole set' if region else shape} of {many}"
        text += f" where {value_text(floors[0])}" * same
        count = f"{len(minima)} isolated {words.minimum if len(minima) == 1 else words.minima}"
        return f"{text}, and {count}" if minima else text
    first = f"at {place(minima[0])} where {value_text(minima[0])}"
    touched = region.active(np.array(minima[0]), np.zeros(survey.f.n)) if region else ()
    first = "on its boundary " * any(not each.constraint.equality for each in touched) + first
    if len(minima) == 1:
        return f"Found one {one}, {first}{'' if survey.bowls else _why_no_bowl(survey)}"
    count = f"{'at least ' * (survey.crowded or not survey.samples.is_grid)}{len(minima)} {many}"
    if ties(minima) == len(minima):
        return f"Found {count}, each with {value_text(minima[0])}"
    if ties(minima) > 1:
        return f"Found {count}, the {words.lowest} {ties(minima)} with {value_text(minima[0])}"
    return f"Found {count}, the {words.lowest} of them {first}"


def _why_no_bowl(survey: Survey) -> str:
    """Say why the only minimum has no quadratic model: a domain's edge, a kink or flatness."""
    f, p = survey.f, np.array(survey.minima[0])
    with np.errstate(all="ignore"):
        inner, outer = (p[:, None] + r * survey.size * directions(f, p) for r in (1e-9, 1e-5))
        if np.isnan(f.f(inner)).any():
            return ", on the edge of f’s domain"
        if f.rough and norm(f.grad(inner)).max() > 0.5 * norm(f.grad(outer)).max():
            return ", on a kink"
        curvatures = spectrum(f.hess(p))
    flat = curvatures.least == 0 and curvatures.greatest < math.inf
    return f", so flat that {'the' if f.n == 1 else 'a'} curvature is zero" if flat else ""
