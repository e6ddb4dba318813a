"""Results in words, for a terminal and for a notebook."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np

from thalweg.analysis import captions
from thalweg.analysis.case import Case
from thalweg.analysis.diagnoses import diagnose
from thalweg.analysis.evidence import at_a_best_fit, goes_below
from thalweg.analysis.standings import spent_by
from thalweg.analysis.verdicts import sentence
from thalweg.basics.arrays import Point
from thalweg.basics.words import counted, figure, place, terms
from thalweg.engine.ranking import Scores
from thalweg.engine.sweep import Outcomes
from thalweg.engine.trajectory import Trajectory
from thalweg.optimizers.protocol import controls_of


def facts(run: Trajectory, usual_start: Point | None = None) -> dict[str, str]:
    """Return a run's row of the results table, by column heading."""
    read = f" · {spent_by(run, 'row')}" if run.noise.batch else ""
    return {
        "settings": captions.run_line(run, usual_start) or "–",
        "result": sentence(run),
        "steps": f"{run.steps:,}",
        "settled": "–" if run.settled is None else f"{run.settled:,}",
        "final position": place(run.end, 6),
        "final loss" if run.land.sign > 0 else "final f": figure(run.final_value, 6),
        "evaluations": run.evaluations.text + read if run.evaluations else "–",
    }


def estimates(run: Trajectory) -> dict[str, tuple[float, float]]:
    """Return a fit's parameters at a run's end, in the data's units, with standard errors.

    Standard errors hold only at a best fit, so they are NaN for a ball that is elsewhere.
    """
    land: Any = run.land
    if not hasattr(land, "standard_errors") or run.is_lost:
        return {}
    is_fitted = Case(run).is_within(1e-3) or at_a_best_fit(run)
    errors = land.standard_errors(run.minimum or run.end) * (1 if is_fitted else np.nan)
    pairs = zip(land.parameters(run.end).values(), errors.tolist(), strict=True)
    return dict(zip(land.names, pairs, strict=True))


def estimates_line(run: Trajectory) -> str:
    """Format a fit's estimates, as in "a = 238.942 ± 2.71"."""
    return "; ".join(
        f"{name} = {figure(value, 6)}" + (f" ± {figure(error)}" if np.isfinite(error) else "")
        for name, (value, error) in estimates(run).items()
    )


def run_html(run: Trajectory) -> str:
    """Return the HTML table that a notebook shows for a run."""
    shared = replace(run.noise, batch=None)  # The batch is told with the ball's settings.
    conditions = captions.conditions(run.land, run.start, shared, run.criteria)
    rows = {"conditions": conditions} | facts(run, run.start) | {"why": diagnose(Case(run)).text}
    rows["parameters"] = estimates_line(run)
    rows["gradient from"] = "" if run.land.vectorized else run.land.derivatives
    return html_table(f"{run.name} · {captions.title(run.land)}", rows)


def sweep_html(sweep: Outcomes) -> str:
    """Return the HTML table that a notebook shows for a sweep."""
    about, method = sweep.conditions, type(sweep.optimizer)
    noise = replace(about.noise, batch=None) if sweep.counts_rows else about.noise
    rows = {"conditions": captions.conditions(about.land, about.start, noise, about.criteria)}
    rows["budget of each run"] = sweep.budget * sweep.counts_rows
    for name, values in sweep.axes.items():
        span = f"from {figure(values.min())} to {figure(values.max())}"
        rows[name] = f"{counted(values.size, 'value')} {span}"
    endings = zip(*np.unique(sweep.status, return_counts=True), strict=True)
    rows["endings"] = ", ".join(f"{count:,} {status}" for status, count in endings)
    _, rows["best"] = best_cell(sweep)
    name = getattr(method, "title", method.__name__)
    return html_table(f"Sweep of {name} · {captions.title(about.land)}", rows)


def best_cell(sweep: Outcomes) -> tuple[dict[str, float], str]:
    """Return the settings that would win a race of all a sweep's cells, and their result in words.

    If every ball was lost there are no such settings.
    """
    land = sweep.conditions.land
    scores = Scores.of_sweep(sweep.cost, sweep.late_height, sweep.trap_height)
    cell, late = scores.order()[0], scores.loss
    if scores.cost[cell] < np.inf:
        where = f" at a local {terms(land.sign).minimum}" if scores.trapped[cell] else ""
        cost = int(scores.cost[cell])
        when = (
            f"after drawing {counted(cost, 'row')}" if sweep.counts_rows else f"from step {cost:,}"
        )
        result = f"settles{where} {when}"
    elif not np.isfinite(late[cell]):
        return {}, "none: every ball left the map or broke down"
    elif land.known.has_bottom and not goes_below(land, late):
        side = "above the minimum" if land.sign > 0 else "below the maximum"
        result = f"ends {figure(late[cell])} {side}"
    else:
        value = figure(land.sign * (late[cell] + land.datum))
        result = f"ends at a loss of {value}" if land.sign > 0 else f"ends at f = {value}"
    places = zip(sweep.axes.items(), np.unravel_index(cell, np.shape(sweep.settled)), strict=True)
    settings = {name: float(values[index]) for (name, values), index in places}
    line = captions.settings_line(settings, controls_of(type(sweep.optimizer)))
    return settings, f"{line} {result}".strip()


def html_table(title: str, rows: Mapping[str, str]) -> str:
    """Write named texts as a table. Empty ones are left out."""
    left = 'style="text-align: left"'
    cells = "".join(
        f'<tr><th scope="row" {left}>{escape(name)}</th><td {left}>{escape(text)}</td></tr>'
        for name, text in rows.items()
        if text
    )
    # Notebooks typeset whatever stands between dollar signs, unless these classes forbid it.
    opening = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}<caption {left}><b>{escape(title)}</b></caption>{cells}</table>"
