"""Diagnoses that matter most when a network is trained, where no minimum is known."""

import numpy as np

from thalweg.analysis.case import Case
from thalweg.analysis.diagnoses.finding import Facts, Finding
from thalweg.basics.words import figure, figure_apart
from thalweg.optimizers.traits import curvature_limit

_SAMPLES = 8
_OVERFITTING_RISE = 1.25
_AT_THE_EDGE = 0.05
"""The relative difference from the stability limit within which a curvature counts as at it."""


def _progress(case: Case) -> str:
    first, last = (case.value(case.path[k]) for k in (0, -1))
    return f"The loss went from {figure_apart(first, last)} to {figure_apart(last, first)}"


def overfitting(case: Case) -> Finding | None:
    """The training loss fell, while the held-out loss has climbed well above its least."""
    run = case.run
    model = case.land.predictor if case.land.trains else None
    if not (model and model.held_out_loss and run.steps >= 100):
        return None
    samples = run.path[np.linspace(0, run.steps, 2 * _SAMPLES).astype(int)]
    losses = np.ravel(model.held_out_loss(samples.T))
    late = losses[-_SAMPLES // 2 :]
    climbs = (
        late.min() > _OVERFITTING_RISE * losses.min() and late.mean() > losses[_SAMPLES:].mean()
    )
    if not (climbs and case.value(samples[-1]) < case.value(samples[losses.argmin()])):
        return None
    return Finding(
        Facts("overfitting"),
        f"{_progress(case)}, but on the held-out points it has risen again, from "
        f"{figure(losses.min())} to {figure(losses[-1])}. The network is overfitting.",
    )


def edge_of_stability(case: Case) -> Finding | None:
    """The ball moved to where the greatest curvature is just at its method's stability limit."""
    run, land = case.run, case.land
    is_on_floor = case.place and case.place.shape == "floor"
    is_training = land.trains and run.status == "stopped" and run.steps >= 100
    if (
        not (is_on_floor or is_training)
        or run.noise
        or not run.steps
        or case.steady_from > run.steps // 2
    ):
        return None
    if not (case.linear_method and (limit := curvature_limit(case.linear_method))):
        return None
    facts = Facts("edge_of_stability", lr=case.lr, limit=limit)
    if is_training:
        samples = run.path[np.linspace(run.steps, run.steps // 2, _SAMPLES).astype(int)]
        hovers = all(abs(found / limit - 1) <= _AT_THE_EDGE for found in land.sharpness(samples))
        if not (hovers and case.value(run.end) < case.value(run.start)):
            return None
        return Finding(
            facts,
            f"{_progress(case)}, while the greatest curvature hovered at the stability limit, "
            f"{figure(limit)}. This is the edge of stability.",
        )
    first, last = land.sharpness(run.path[[0, -1]])
    if case.steady_from or not 0.9 * limit < last < limit < first < np.inf:
        return None
    return Finding(
        facts,
        f"The ball began where the curvature is {figure_apart(first, limit)}, but its steps are "
        f"stable only below {figure(limit)}. It came to rest where the curvature is "
        f"{figure_apart(last, limit)}, just under that limit: the edge of stability.",
    )


def learning(case: Case) -> Finding | None:
    """A network's weights moved: say what became of its loss, and claim no minimum."""
    run = case.run
    if not (case.land.trains and np.any(run.path[-1] != run.path[0])):
        return None
    first, last = case.value(run.start), case.value(run.end)
    early, late = (half.mean() for half in np.array_split(case.tail.loss, 2))
    if run.status == "arrived":
        outcome = "and the run met its tolerance. That does not prove a minimum."
    elif last > first:
        outcome = "so these steps did not train the network."
    elif last < 1e-12 * first:
        outcome = "which is next to nothing. Only held-out points can show how it does on new data."
    elif early - late > min(0.01 * early, 0.05 * (first - last)):
        outcome = "and was still falling at the end."
    else:
        outcome = "and hardly fell any more at the end. That does not prove a minimum."
    return Finding(Facts("learning"), f"{_progress(case)}, {outcome}")
