"""The places in a race, and the sentences that announce them.

A visitor's code runs in a separate worker from the other balls, so the runs are compared through
plain records (`Finish`) that can be sent as JSON.
"""

import math
import sys
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

import numpy as np

from thalweg.analysis.evidence import is_trapped, on_the_floor_from
from thalweg.analysis.verdicts import brief
from thalweg.basics.arrays import Array
from thalweg.basics.words import counted, figure
from thalweg.engine.history import cost_of
from thalweg.engine.ranking import Scores
from thalweg.engine.trajectory import Trajectory

_SIGNIFICANT_DIGITS = 10
"""Losses that agree this far differ by rounding alone, and tie."""
_LOST = {"left": "left the map", "undefined": "broke down"}

Unit = Literal["step", "evaluation", "row", "epoch"]
"""What a race counts."""


class Finish(NamedTuple):
    """All that a race needs to know of one run."""

    status: str
    brief: str
    """The ending in two or three words."""
    settled: int | None
    """The step from which it stayed within the tolerance, if it did."""
    trapped: bool
    """Whether it settled at a local minimum, a saddle or a maximum."""
    loss: float | None
    """The loss that ranks it unless it settled at the lowest minimum. None for a lost ball."""
    extras: Sequence[str]
    """What its steps cost besides one gradient each."""
    evaluations: int | None
    """Its evaluations until it settled, or else until its end. None for a recorded path."""
    rows: int | None
    """The rows of data that it had read by then."""
    epochs: float | None
    rows_each: int | None
    """The rows that one of its gradients reads."""
    violation: float
    """The most by which it broke a constraint at the end."""

    def spent(self, unit: Unit) -> float | None:
        """Return the cost of settling in `unit`. None if it did not settle or that is unknown."""
        if unit == "step" or self.settled is None:
            return self.settled
        return {"evaluation": self.evaluations, "row": self.rows, "epoch": self.epochs}[unit]

    def cost(self, unit: Unit) -> float:
        """Return `spent` as a sort key: unknown costs come after known ones, unsettled last."""
        if self.settled is None:
            return math.inf
        return sys.float_info.max if (spent := self.spent(unit)) is None else spent

    def took(self, unit: Unit) -> str:
        """Format the cost of settling, in steps if `unit` is unknown. Empty if it never settled."""
        if self.settled is None:
            return ""
        spent = self.spent(unit)
        return counted(self.settled, "step") if spent is None else amount(spent, unit)


class Entrant(NamedTuple):
    """A ball in a race."""

    number: int
    name: str
    start: Sequence[float]
    finish: Finish


class Standing(TypedDict):
    """How one ball did, as the page receives it."""

    number: int
    place: int
    ordinal: str
    result: str
    decided: int | None
    """The step by which it and all ahead of it have settled. None means the end of the race."""
    winner: str
    """The headline's first part, which names the winner."""
    own: str
    """The headline's second part, about this ball. Empty for a winner."""


def finish_of(run: Trajectory) -> Finish:
    """Return the record by which a finished run is ranked."""
    trapped = run.settled is not None and is_trapped(run)
    # Balls in the same local minimum are equally low, wherever within the tolerance they stopped.
    loss = float(run.land.f(np.array(run.minimum))) if trapped and run.minimum else run.late_loss
    settled = on_the_floor_from(run) if run.settled is None else run.settled
    gradients, hessians, values, _ = run.evaluations or (0, 0, 0, 0)
    end = run.steps if settled is None else settled
    rows = int(rows_read(run)[end]) if run.evaluations and run.land.rows else None
    extras = {
        "Hessians": hessians,
        "values of f": values,
        "extra gradients": gradients > run.steps + 1,
    }
    return Finish(
        run.status,
        brief(run),
        settled,
        trapped,
        float(f"{loss:.{_SIGNIFICANT_DIGITS}g}") if math.isfinite(loss) else None,
        [extra for extra, paid in extras.items() if paid],
        int(costs(run)[end]) if run.evaluations else None,
        rows,
        None if rows is None else rows / run.land.rows,
        None if rows is None else run.noise.batch or run.land.rows,
        min(run.late_violation, sys.float_info.max) if settled is None else 0.0,
    )


def costs(run: Trajectory) -> Array:
    """Return the total evaluations up to each step. NaN for a recorded path."""
    counts = cost_of(run.states.evaluations(), len(run.land.names))
    return counts if run.evaluations else np.full(len(counts), np.nan)


def rows_read(run: Trajectory) -> Array:
    """Return the rows of data read up to each step. NaN for a recorded path."""
    rows = run.states.evaluations()[:, 3]
    return rows if run.evaluations else np.full(len(rows), np.nan)


def spent_by(run: Trajectory, unit: Unit) -> str:
    """Format a run's total cost in a unit, such as "385 steps"."""
    if unit == "step":
        return counted(run.steps, unit)
    if not run.evaluations:
        return f"{unit}s not known"
    spent = costs(run)[run.steps] if unit == "evaluation" else run.evaluations.rows
    return amount(spent / max(run.land.rows, 1) if unit == "epoch" else spent, unit)


def amount(spent: float, unit: Unit) -> str:
    """Format a cost, such as "1,200 rows" or "2.5 epochs"."""
    return (
        counted(round(spent), unit)
        if spent % 1 == 0 or spent >= 100
        else f"{figure(spent)} {unit}s"
    )


def scores_of(finishes: Sequence[Finish], unit: Unit = "step") -> Scores:
    """Return what finished runs are ranked by."""
    return Scores(
        np.array([f.cost(unit) for f in finishes], dtype=float),
        np.array([f.loss for f in finishes], dtype=float),
        np.array([f.trapped for f in finishes]),
        np.array([f.violation for f in finishes]),
    )


def standings(entrants: Sequence[Entrant], sign: float = 1, unit: Unit = "step") -> list[Standing]:
    """Return each ball's standing, in the order given. `sign` is −1 where f is maximized."""
    finishes, names = [entrant.finish for entrant in entrants], _names(entrants)
    ranks = scores_of(finishes, unit).places().tolist()
    results = results_of(finishes, sign, unit)
    winners = [name for name, rank in zip(names, ranks, strict=True) if rank == 1]
    best = ranks.index(1)

    def standing(index: int) -> Standing:
        finish, name, rank = finishes[index], names[index], ranks[index]
        ordinal = f"{rank}{({1: 'st', 2: 'nd', 3: 'rd'}).get(rank, 'th')}"
        if _is_lost(finish):
            own = f"{name} {_LOST.get(finish.status, 'broke down')}"
            ordinal = ordinal if rank > 1 else ""
        else:
            own = f"{name} {'shares' if ranks.count(rank) > 1 else 'is'} {ordinal}" * (rank > 1)
        winner = _headline(winners, finishes[best], "" if own else results[best], unit)
        ahead = [f.settled or 0 for f, r in zip(finishes, ranks, strict=True) if r <= rank]
        decided = max(ahead) if _is_at_bottom(finish) else None
        return Standing(
            number=entrants[index].number,
            place=rank,
            ordinal=ordinal,
            result=results[index],
            decided=decided,
            winner=winner,
            own=own,
        )

    return [standing(index) for index in range(len(entrants))]


def ranking_note(entrants: Sequence[Entrant], sign: float = 1, unit: Unit = "step") -> str:
    """Return the note under a race: how it was ranked, and what makes the comparison uneven."""
    finishes, sentences = [entrant.finish for entrant in entrants], []
    measure = "loss" if sign > 0 else "f"
    if not any(map(_is_at_bottom, finishes)) and any(map(_ranks_by_mean, finishes)):
        sentences.append(f"Ranked by mean {measure} over the last tenth of the run.")
    elif any(f.trapped for f in finishes) and not all(f.trapped for f in finishes):
        sentences.append(f"A trapped ball is ranked by its {measure}.")
    names_by_extras: dict[str, list[str]] = {}
    for name, finish in zip(_names(entrants), finishes, strict=True):
        extras = [e for e in finish.extras if not all(e in f.extras for f in finishes)]
        if extras and unit == "step" and not _is_lost(finish):
            names_by_extras.setdefault(" and ".join(extras), []).append(name)
    sentences += [
        f"{_listed(names)} also compute{'s' * (len(names) == 1)} {extras}."
        for extras, names in names_by_extras.items()
    ]
    if unit == "evaluation" and any("Hessians" in finish.extras for finish in finishes):
        sentences.append(f"A Hessian counts as {counted(len(entrants[0].start), 'gradient')}.")
    if unit in {"step", "evaluation"} and len({f.rows_each for f in finishes} - {None}) > 1:
        sentences.append("The batch sizes differ, so it is fairer to count rows or epochs.")
    if unit != "step" and any(finish.evaluations is None for finish in finishes):
        sentences.append(
            "A recorded path shows no evaluations, so it ranks last among the settled."
        )
    if len({tuple(entrant.start) for entrant in entrants}) > 1:
        sentences.append("The starts differ.")
    return " ".join(sentences)


def _is_at_bottom(finish: Finish) -> bool:
    return finish.settled is not None and not finish.trapped


def _is_lost(finish: Finish) -> bool:
    return finish.settled is None and finish.loss is None


def _ranks_by_mean(finish: Finish) -> bool:
    return finish.settled is None and finish.loss is not None and not finish.violation


def _names(entrants: Sequence[Entrant]) -> list[str]:
    names = [entrant.name for entrant in entrants]
    return [e.name if names.count(e.name) == 1 else f"Ball {e.number}" for e in entrants]


def _listed(names: Sequence[str]) -> str:
    return " and ".join(names) if len(names) <= 2 else f"{len(names)} balls"


def results_of(finishes: Sequence[Finish], sign: float, unit: Unit) -> list[str]:
    """Format the number that ranks each ball, with enough digits to tell the losses apart."""
    losses = {finish.loss for finish in finishes if finish.settled is None} - {None}
    digits = next(
        (d for d in range(3, 7) if len({figure(loss or 0, d) for loss in losses}) == len(losses)), 7
    )

    def result(finish: Finish) -> str:
        if took := finish.took(unit):
            return f"{'trapped, ' * finish.trapped}{took}"
        if finish.violation and finish.loss is not None:
            return f"infeasible by {figure(finish.violation)}"
        if finish.loss is None or finish.status in {"stationary", "stalled"}:
            return finish.brief
        return f"mean {'loss' if sign > 0 else 'f'} {figure(sign * finish.loss, digits)}"

    return [result(finish) for finish in finishes]


def _headline(winners: Sequence[str], finish: Finish, result: str, unit: Unit) -> str:
    if _is_lost(finish) or finish.violation:
        return "No winner"
    who = f"{_listed(winners)} {'wins' if len(winners) == 1 else 'tie'}"
    if not (took := finish.took(unit)):
        return f"{who}: {result}" if result else who
    return f"{who} in {took}{', trapped' * finish.trapped}"
