"""The Theory panel: predicted rates and step counts beside measured ones, with caveats."""

import math
from functools import cached_property

import numpy as np

from thalweg.analysis.case import Case
from thalweg.analysis.measurement import fitted_recurrence
from thalweg.analysis.theory.course import error_weights
from thalweg.analysis.theory.noise import loss_floor
from thalweg.analysis.theory.prediction import Direction
from thalweg.basics.arrays import Array, norm
from thalweg.basics.words import figure, figure_apart, place
from thalweg.engine.trajectory import Trajectory
from thalweg.minima.quadratic_model import Bowl

_ABSENT = "–"
_NEAR = 0.01
"""The local theory applies within this fraction of the map's half-width from the minimum."""
_KNOTS = 1000
"""In many variables, a predicted curve is computed at this many steps and interpolated."""
_MEASURES = {"distance": ("distance", 1), "slope": ("gradient", 1), "height": ("loss", 2)}
"""For each chart: its measure in `error_weights`, and the power of that norm that it shows."""


class Comparison(Case):
    """The prediction for a run's last settings, compared with what its path shows."""

    def __init__(self, run: Trajectory) -> None:
        super().__init__(run)
        self.linear_method = self.optimizer if self.traits.theory else None
        self.scope = None if self.theory.bowl is None else "exact" if self.theory.exact else "local"

    @cached_property
    def _first_row(self) -> int | None:
        """The step from which the linear theory applies until the run's end, if there is one."""
        run, bowl = self.run, self.theory.bowl
        if bowl is None or not self.theory.directions or run.noise or not self.is_steady:
            return None
        if self.theory.exact:
            return self.steady_from
        distance = norm(bowl.offsets(run.path).T)
        outside = np.flatnonzero(~(distance < _NEAR * self.land.half_width))
        first = max(self.steady_from, int(outside[-1]) + 1 if outside.size else 0)
        return first if first < run.steps else None

    @cached_property
    def _tabulated_axes(self) -> list[int]:
        """The eigenvectors that get a row: the least and most curved, and that of most error."""
        directions = self.theory.directions
        return sorted({0, self.dominant_axis, len(directions) - 1}) if directions else []

    @cached_property
    def measured(self) -> list[float | None]:
        """The measured rate along each eigenvector. None if it has no row or shows no rate."""
        first, bowl = self._first_row, self.theory.bowl
        if first is None or bowl is None:
            return [None] * len(self.theory.directions)
        path = self.run.path[first:]
        if self.theory.exact:
            return self._rates(path, bowl, misfit=1e-5)
        # Nonlinear terms of the largest error swamp the small errors, which then show no rate.
        path = path[-max(12, len(path) // 2) :]
        sizes = np.abs(bowl.offsets(path)).max(axis=0)
        found = self._rates(path, bowl, misfit=0.02)
        return [
            rate if size > 0.3 * sizes.max() else None
            for rate, size in zip(found, sizes, strict=True)
        ]

    def _rates(self, path: Array, bowl: Bowl, misfit: float) -> list[float | None]:
        laws = {axis: fitted_recurrence(path, bowl, axis, misfit) for axis in self._tabulated_axes}
        return [law.rate if (law := laws.get(i)) else None for i in range(len(bowl.axes))]

    @cached_property
    def rate(self) -> float | None:
        """The largest measured rate. None unless the direction with most error shows a rate."""
        if not self.theory.directions:
            return None
        if self.measured[self.dominant_axis] is None:
            return None
        return max(rate for rate in self.measured if rate is not None)

    @cached_property
    def floor(self) -> float | None:
        """The noise floor: the long-run mean of f above its least value, under Gaussian noise."""
        noise, bowl = self.run.noise, self.theory.bowl
        if not noise.sigma or noise.batch or not self.is_steady or bowl is None:
            return None
        if (
            not self.theory.exact
            and not self.tail.spread(bowl.minimum) < 10 * _NEAR * self.land.half_width
        ):
            return None
        return loss_floor(self.land, self.optimizer, noise.sigma, bowl.minimum)

    def rows(self) -> list[list[str]]:
        """List the table's rows: a label, the theory, the measurement."""
        theory = self.theory
        if self.scope is None:
            return []
        rows = []
        if theory.rate is not None:
            rows.append(["stability", self._stability(), self._growth()])
            rows += (
                _direction_row(theory.directions[i], self.measured[i]) for i in self._tabulated_axes
            )
            if len(theory.directions) > 1:
                rows.append(["rate per step", _rate_text(theory.rate), _rate_text(self.rate)])
        if self.floor is not None:
            rows.append(["mean height", figure(self.floor), self._mean_height()])
        if not self.run.noise and self.run.criteria.stop != "never":
            rows += self._counts()
        return rows

    def _stability(self) -> str:
        theory = self.theory
        assert theory.lr_limit is not None
        if theory.stability == "marginal":
            return f"marginal: η = {figure(theory.lr_limit)}"
        sign = "<" if theory.stability == "stable" else ">"
        return f"{theory.stability}: η {sign} {figure_apart(theory.lr_limit, self.lr)}"

    def _growth(self) -> str:
        if self.rate is None:
            return _ABSENT
        if abs(self.rate - 1) < 1e-9:
            return "holds its size"
        return "shrinks" if self.rate < 1 else "grows"

    def _mean_height(self) -> str:
        tail = self.tail
        if (
            self.run.status != "stopped"
            or tail.steps < 50
            or self.steady_from > self.run.steps - tail.steps
        ):
            return _ABSENT
        return figure(float(np.mean(self.land.height(tail.path.T))))

    def _counts(self) -> list[list[str]]:
        run, theory = self.run, self.theory
        arrived = run.status == "arrived"
        seen = f"{run.steps:,}" if arrived else f"{run.status} at {run.steps:,}"
        if not self.has_closed_form:
            return [["steps", _ABSENT, seen]]
        # With no offset in an unstable direction, even an unstable ball may arrive.
        missing = (
            "never" if theory.stability in {"unstable", "marginal"} and not arrived else _ABSENT
        )
        rows = [["steps", _count(theory.steps, missing), seen]]
        if theory.settled != theory.steps or (arrived and run.settled != run.steps):
            rows.append(["settles from", _count(theory.settled), _count(run.settled)])
        return rows

    def notes(self) -> list[str]:
        """List the caveats that go under the table."""
        theory, run, minimum = self.theory, self.run, self.words.minimum
        notes = [theory.reason] if theory.reason else []
        if theory.bowl is None:
            return notes
        if not theory.exact:
            notes.append(
                f"This theory is local: it holds only close to the {minimum} at "
                f"{place(theory.bowl.minimum)}, and cannot count the steps to get there."
            )
            if not self.is_within(10 * _NEAR):
                notes.append(f"The ball does not end near that {minimum}.")
        if self.steady_from and theory.directions:
            notes.append(
                f"The settings change until step {self.steady_from:,}. The theory uses the "
                + (
                    "final settings, and gives no step count."
                    if self.is_steady
                    else "last step’s settings, as if they stayed fixed."
                )
            )
        if run.noise.batch:
            notes.append(
                "With mini-batches the theory describes only the average of many runs. One run "
                "may be unstable below the limit, and the Gaussian noise floor does not apply."
            )
        elif run.noise:
            notes.append(
                "Under noise the theory describes the average of many runs. One ball never "
                "settles, so no rate or step count is measured."
            )
        if self.floor is not None:
            notes.append(
                "The mean height is how far f stays from its best value in the long run. It is "
                "measured over the last steps."
            )
        if self.has_closed_form and run.status in {"left", "stopped"} and theory.steps is not None:
            notes.append(
                "The predicted count lets the ball leave the map and take any number of steps."
            )
        pairs = zip(theory.directions, self.measured, strict=False)
        if self.rate is not None and all(
            rate is None for direction, rate in pairs if direction.limiting
        ):
            notes.append(
                "The error in the limiting direction is too small for its rate to be measured."
            )
        return notes

    def lines(self) -> dict[str, Array] | None:
        """Return the predicted curve of each chart: a value per step, NaN where there is none."""
        course, bowl = self.theory.course, self.theory.bowl
        if self._first_row is None or bowl is None:
            return None
        if course is None or not self.has_closed_form:
            return self._anchored_lines(self._first_row)
        k = knots = np.arange(self.run.steps + 1.0)
        if bowl.curvatures.size > 2 and k.size > _KNOTS:
            knots = np.unique(np.geomspace(1, k.size, _KNOTS).round() - 1)
        sizes = course.outline(knots)
        return {
            chart: _finite_or_nan(
                _interpolated(k, knots, norm((sizes * error_weights(bowl, measure)).T) ** power)
            )
            for chart, (measure, power) in _MEASURES.items()
        }

    def _anchored_lines(self, first: int) -> dict[str, Array] | None:
        """Return curves that decay at the predicted rate, scaled to touch the path's last peaks.

        Without a closed form, the theory predicts a curve's slope on a log axis but not its height.
        """
        run, rate, bowl = self.run, self.theory.rate, self.theory.bowl
        assert bowl is not None
        # Errors as small as rounding error cannot be used to scale the curve.
        rounding = 1e-7 * math.hypot(*bowl.minimum) + 1e-100
        sizes = norm(bowl.offsets(run.path[first:]).T)
        clear = first + np.flatnonzero((sizes > rounding) & (sizes < 1e100))
        if not rate or self.rate is None or not clear.size:
            return None
        if not self.theory.directions[self.dominant_axis].limiting:
            return None
        last = int(clear[-1])
        k = np.arange(run.steps + 1.0)
        decay = np.where((k >= first) & (k <= last), rate ** (k - last), np.nan)
        anchor = slice(max(first, last - 20), last + 1)
        offsets = bowl.offsets(run.path[anchor])
        lines = {}
        for chart, (measure, power) in _MEASURES.items():
            level = np.max(norm((offsets * error_weights(bowl, measure)).T) / decay[anchor])
            lines[chart] = _finite_or_nan((level * decay) ** power)
        lines["height"] += max(float(self.land.height(np.array(bowl.minimum))), 0.0)
        return lines


def _direction_row(direction: Direction, measured: float | None) -> list[str]:
    how = " (swings)" if direction.law.rings else " (zigzags)" if direction.zigzags else ""
    label = f"{direction.name}, limiting" if direction.limiting else direction.name
    return [
        label if direction.name else "rate per step",
        _rate_text(direction.rate) + how,
        _rate_text(measured),
    ]


def _rate_text(rate: float | None) -> str:
    if rate is None or math.isnan(rate):
        return _ABSENT
    # Near 1 it is the gap that tells two rates apart, so that keeps two digits.
    gap = abs(rate - 1)
    digits = max(3, 1 - math.floor(math.log10(gap)) + (rate > 1)) if 1e-14 < gap < 1 else 3
    return figure(round(rate, 15) if rate > 1e-12 else 0.0, digits)


def _count(steps: int | None, missing: str = _ABSENT) -> str:
    return missing if steps is None else f"{steps:,}"


def _interpolated(k: Array, knots: Array, values: Array) -> Array:
    with np.errstate(all="ignore"):
        return values if k is knots else np.exp(np.interp(k, knots, np.log(values)))


def _finite_or_nan(values: Array) -> Array:
    return np.where(np.isfinite(values), values, np.nan)
