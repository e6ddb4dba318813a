"""Diagnoses that matter most when a network is trained, where no minimum is known."""

import numpy as np

from thalweg.analysis.case import Case
from thalweg.analysis.diagnoses.finding import Facts, Finding
from thalweg.basics.words import figure, figure_apart
from thalweg.optimizers.traits import curvature_limit

_LOOKS = 8
_RISE = 1.25
_AT_THE_EDGE = 0.05
"""The share of the limit by which the curvature may differ from it."""


def _progress(case: Case) -> str:
    first, last = (case.value(case.path[k]) for k in (0, -1))
    return f"The loss went from {figure_apart(first, last)} to {figure_apart(last, first)}"


def overfitting(case: Case) -> Finding | None:
    """The training loss fell, while the held-out loss has climbed well above its least."""
    run = case.run
    model = case.land.predictor if case.land.trains else None
    if not (model and model.held_out_loss and run.steps >= 100):
        return None
    looks = run.path[np.linspace(0, run.steps, 2 * _LOOKS).astype(int)]
    losses = np.ravel(model.held_out_loss(looks.T))
    late = losses[-_LOOKS // 2 :]
    climbs = late.min() > _RISE * losses.min() and late.mean() > losses[_LOOKS:].mean()
    if not (climbs and case.value(looks[-1]) < case.value(looks[losses.argmin()])):
        return None
    return Finding(
        Facts("overfitting"),
        f"{_progress(case)}, but on the held-out points it has risen again, from "
        f"{figure(losses.min())} to {figure(losses[-1])}. The network is overfitting.",
    )


def edge_of_stability(case: Case) -> Finding | None:
    """The ball made its way to ground whose greatest curvature is what its steps can just hold."""
    run, land = case.run, case.land
    is_on_floor = case.place and case.place.shape == "floor"
    is_training = land.trains and run.status == "stopped" and run.steps >= 100
    if (
        not (is_on_floor or is_training)
        or run.noise
        or not run.steps
        or case.since > run.steps // 2
    ):
        return None
    if not (case.rule and (limit := curvature_limit(case.rule))):
        return None
    facts = Facts("edge_of_stability", lr=case.lr, limit=limit)
    if is_training:
        looks = run.path[np.linspace(run.steps, run.steps // 2, _LOOKS).astype(int)]
        hovers = all(abs(found / limit - 1) <= _AT_THE_EDGE for found in land.sharpness(looks))
        if not (hovers and case.value(run.end) < case.value(run.start)):
            return None
        return Finding(
            facts,
            f"{_progress(case)}, while the greatest curvature hovered at the stability limit, "
            f"{figure(limit)}. This is the edge of stability.",
        )
    first, last = land.sharpness(run.path[[0, -1]])
    if case.since or not 0.9 * limit < last < limit < first < np.inf:
        return None
    return Finding(
        facts,
        f"The ball began on a curvature of {figure_apart(first, limit)}, more than the "
        f"{figure(limit)} that its steps can hold. It came to rest on "
        f"{figure_apart(last, limit)}, just under that: the edge of stability.",
    )


def learning(case: Case) -> Finding | None:
    """A network's weights moved: say what became of its loss, and claim no minimum."""
    run = case.run
    if not (case.land.trains and np.any(run.path[-1] != run.path[0])):
        return None
    first, last = case.value(run.start), case.value(run.end)
    early, late = (half.mean() for half in np.array_split(case.tail.loss, 2))
    if run.status == "arrived":
        outcome = "and the run met its tolerance. That does not show a minimum."
    elif last > first:
        outcome = "so these steps did not train the network."
    elif last < 1e-12 * first:
        outcome = (
            "which is next to nothing. Only held-out points can show if it is right elsewhere."
        )
    elif early - late > min(0.01 * early, 0.05 * (first - last)):
        outcome = "and was still falling at the end."
    else:
        outcome = "and hardly fell any more at the end. That does not show a minimum."
    return Finding(Facts("learning"), f"{_progress(case)}, {outcome}")
