"""The table of iterates, for the page and for CSV."""

import numpy as np

from thalweg.analysis.series import COUNTS, best_so_far, counts_of
from thalweg.basics.arrays import Array
from thalweg.engine.trajectory import Trajectory

MOST_SHOWN = 6
"""How many variables the page's table shows."""
_ALL = slice(None)


def columns(run: Trajectory, most: int | None = None, rows: slice = _ALL) -> dict[str, Array]:
    """Return the table's columns by heading, for the first `most` variables.

    f has the sign that the visitor typed. The full table, as written to a file, also has the best f
    so far and the evaluation counts.
    """
    names, sign = run.land.names[:most], run.land.sign
    points = run.path[rows].T  # On a model, each row costs a pass over the data.
    with np.errstate(all="ignore"):
        loss, gradient, slope = run.land.f(points), run.land.grad(points), run.land.slope(points)
    table = dict(zip(names, points, strict=False))
    table["f" if "f" not in table else "value"] = sign * loss + 0.0
    if run.may_violate:
        table["violation"] = run.violation[rows]
        table |= {heading: values[rows] for heading, values in _multipliers(run, most).items()}
    table |= {f"∂f/∂{name}": sign * g + 0.0 for name, g in zip(names, gradient, strict=False)}
    table[f"{run.land.slope_kind}‖g‖"] = slope
    table["distance moved"] = run.step_length[rows]
    for name, values in run.numbers.items():
        heading = run.heading_of(name)
        table[heading + " (own)" * (heading in {*table, "ball", "method", "k"})] = values[rows]
    labels, line = getattr(run.land, "columns", ()), getattr(run.land, "line", None)
    if labels and line:
        across, up = labels
        with np.errstate(all="ignore"):
            intercept, slope = np.array(line(*points))
        table |= {f"intercept: {up}": intercept, f"slope: {up} per {across}": slope}
    basis = getattr(getattr(run.land, "objective", None), "basis", None)
    if basis is not None:
        with np.errstate(all="ignore"):
            own = zip(names, basis @ points, strict=False)
        table |= {f"{name} in the data’s units": values for name, values in own}
    if most is None and not rows.start:
        table["best f so far"] = sign * best_so_far(run, np.asarray(loss)) + 0.0
        table |= {COUNTS[c]: spent[rows] for c, spent in counts_of(run).items() if c != "steps"}
    return table


def _multipliers(run: Trajectory, most: int | None) -> dict[str, Array]:
    """Return the method's own estimate of each multiplier. It has none before its first step."""
    from thalweg.formulas.tree import brief

    items = run.land.constraints.items
    found = run.states.get("multipliers", np.empty(0))
    if found.shape[1:] != (len(items),):
        return {}
    found = np.vstack([np.full(len(items), np.nan), found[1:] + 0.0])
    pairs = zip(items[:most], found.T, strict=False)
    return {f"λ{n} ({brief(c.text)})": values for n, (c, values) in enumerate(pairs, 1)}


def left_out(run: Trajectory) -> str:
    """Return a note that the page's table omits some variables, or "" if it omits none."""
    count = len(run.land.names)
    note = f"The first {MOST_SHOWN} of {count} variables are shown. The CSV has them all."
    return note if count > MOST_SHOWN else ""
