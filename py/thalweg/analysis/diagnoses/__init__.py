"""Explanations of why a run went as it did, found from its path whatever the method.

A diagnosis is a function of a `Case`. It returns None if it does not apply, and otherwise a
`Finding` with its facts, its sentences and the changes worth trying. They are tried in order, and
the first that applies explains the run.
"""

from collections.abc import Callable

import numpy as np

from thalweg.analysis.case import Case
from thalweg.analysis.diagnoses import arrivals, breakdowns, motion, rests, training
from thalweg.analysis.diagnoses.finding import Facts, Finding, Remedy
from thalweg.optimizers.traits import Trouble

__all__ = ["Facts", "Finding", "Remedy", "diagnose"]

DIAGNOSES = (
    motion.uphill,
    breakdowns.unbounded,
    motion.too_large,
    breakdowns.no_step,
    breakdowns.undefined,
    breakdowns.separable,
    breakdowns.left,
    training.overfitting,
    training.edge_of_stability,
    training.learning,
    rests.saddle,
    rests.plateau,
    arrivals.passed_by,
    rests.local_minimum,
    rests.many_minima,
    arrivals.on_boundary,
    arrivals.flew_through,
    arrivals.tolerance_met,
    arrivals.arrived,
    rests.at_rest,
    breakdowns.edge_of_domain,
    breakdowns.kink,
    breakdowns.not_moving,
    motion.noise_floor,
    motion.hovering,
    motion.cycle,
    motion.bouncing,
    breakdowns.loop_ended,
    motion.slow,
    motion.out_of_steps,
)


def _without_projection() -> tuple[Callable[[Case], Finding | None], ...]:
    """List the diagnoses of a ball that may break constraints. A rise in f is no fault there."""
    from thalweg.analysis.diagnoses import constrained

    return (
        breakdowns.unbounded,
        constrained.endless,
        breakdowns.no_step,
        breakdowns.undefined,
        constrained.undefined_constraint,
        constrained.infeasible,
        breakdowns.left,
        rests.saddle,
        constrained.edge_of_domain,
        constrained.no_multipliers,
        constrained.untested,
        arrivals.passed_by,
        rests.local_minimum,
        rests.many_minima,
        arrivals.on_boundary,
        arrivals.tolerance_met,
        constrained.inside,
        rests.at_rest,
        breakdowns.not_moving,
        breakdowns.loop_ended,
        motion.out_of_steps,
    )


@np.errstate(all="ignore")
def diagnose(case: Case) -> Finding:
    """Return the first diagnosis that applies, plus the method's own hint about it, if any."""
    diagnoses = _without_projection() if case.run.may_violate else DIAGNOSES
    found = next(filter(None, (diagnosis(case) for diagnosis in diagnoses)))
    if case.traits.hint is None:
        return found
    last = len(case.path) - 1
    state = case.run.states.after(last)
    trouble = Trouble(found.facts.diagnosis, case.optimizer, case.land, case.path[last], state)
    if (hint := case.traits.hint(trouble)) is None:
        return found
    own = [Remedy(hint.label, {}, dict(hint.settings))] if hint.settings else []
    text = f"{found.text} {hint.sentence.format_map(case.words._asdict())}"
    return Finding(found.facts, text, [*own, *found.proposals])
