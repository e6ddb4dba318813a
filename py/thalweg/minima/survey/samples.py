"""Samples of a function over a window, and the choice of starts for searches among them."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Mask, Point, as_point, norm, spread
from thalweg.basics.function import Function
from thalweg.constraints.region import Region
from thalweg.minima.survey.seeking import extremes

MOST_SEEDS = 300
_SIDES = {1: 2401, 2: 97}
_SCATTERED = 512


class Pole(NamedTuple):
    """A place close to which f has no bound."""

    point: Point
    falls: bool


class Samples:
    """A grid in one or two variables, and scattered points in more, projected onto any region."""

    def __init__(self, f: Function, region: Region | None, center: Point, size: float) -> None:
        n = len(center)
        self._f, self.center, self.size = f, np.array(center)[:, None], size
        self._region, self.is_grid = region, n in _SIDES
        self.cell = 2 * size / (_SIDES.get(n, 2) - 1)
        if self.is_grid:
            span = np.linspace(-size, size, _SIDES[n])
            self._points = self.project(
                np.array(np.meshgrid(*(middle + span for middle in center)))
            )
        else:
            count = _SCATTERED // 8 if region and n > 4 else _SCATTERED
            self._points = points = self.project(self.center + size * (2 * spread(count, n).T - 1))
            if region:
                # Nearly all land on the boundary, where x·y·z is 0 and x log(x) has no value.
                self._points = np.hstack([points, (points + points.mean(axis=1)[:, None]) / 2])
            elif np.isfinite(f.f(points)).mean() < 0.02:
                # With a logarithm of each variable, one orthant in 2ⁿ has values.
                self._points = self.center + np.abs(points - self.center)
        values, gradient = np.asarray(f.f(self._points)), f.grad(self._points)
        """The samples at which f is finite, one a column, and its values there."""
        defined = np.isfinite(values)
        """The fraction of the samples at which f is finite."""
        self._values, self._slopes = np.where(defined, values, np.nan), norm(gradient)
        self.points, self.values = self._points[:, defined], values[defined]
        """Those at which f has a value."""
        self.defined = float(defined.mean())
        self.overflows = bool(np.isinf(values).mean() > 0.05 and not region)
        self.slopes = np.sort(self._slopes[(self._slopes > 0) & (self._slopes < math.inf)])
        self.constant, self.plane = self._flatness(gradient[:, defined])

    def project(self, points: Array) -> Array:
        """Move points to the nearest that meet the constraints."""
        return self._region.project(points) if self._region else points

    def _flatness(self, gradient: Array) -> tuple[bool, bool]:
        """Tell whether f is constant over the samples, and whether it is a tilted plane."""
        if not self.defined:
            return False, False
        steepest, rounding = np.abs(gradient).max(), 16 * EPSILON * np.abs(self.values).max()
        constant = np.ptp(self.values) <= rounding and steepest * self.size <= rounding
        rise = gradient[:, 0] @ (self.points - self.points[:, :1])
        plane = self.defined == 1 and np.ptp(gradient, axis=1).max() <= 16 * EPSILON * steepest
        plane = plane and np.ptp(self.values - rise) <= 1e-9 * np.ptp(self.values) + rounding
        return bool(constant), bool(plane and not (constant or self._region))

    def slope(self, share: float) -> float:
        """Return a quantile of the nonzero gradient norms, such as the median for 0.5."""
        return float(self.slopes[int(share * self.slopes.size)]) if self.slopes.size else 0.0

    def lowest(self, count: int) -> Array:
        """Return the samples with the lowest f, one a column."""
        return self.points[:, np.argsort(self.values, kind="stable")[:count]]

    def dips(self) -> Array:
        """Return the grid's local minima: the samples that have no lower neighbor."""
        return self._seeds(_dips(self._values), MOST_SEEDS)

    def troughs(self) -> Array:
        """Return the samples that are local minima along some axis, as on a valley's floor."""
        along = [_dips(self._values, axis) for axis in range(self._values.ndim)]
        return self._seeds(np.any(along, axis=0), 200)

    def levels(self) -> Array:
        """Return starts for finding saddles: local minima of the gradient's norm, and a lattice."""
        chosen = _dips(self._slopes)
        chosen[(np.s_[3::10], np.s_[5::11]) if chosen.ndim == 2 else np.s_[50::100]] = True
        return self._seeds(chosen, 2 * MOST_SEEDS)

    def _seeds(self, chosen: Mask, most: int) -> Array:
        """Return at most `most` of the chosen samples: the 20 lowest, and others spread evenly."""
        points, values = self._points[:, chosen], self._values[chosen]
        if values.size > most:
            evenly = np.arange(most - 20) * (math.sqrt(5) - 1) / 2 % 1 * values.size
            points = points[
                :, np.append(np.argsort(values, kind="stable")[:20], evenly.astype(int))
            ]
        return points

    def zoomed(self) -> tuple[Array, list[Pole]]:
        """Zoom in on the lowest, the highest and the most sharply curved samples of the grid.

        Return the two low points that this leads to, and the points that look like poles.
        """
        values, n = self._values, self._values.ndim
        padded, inner = np.pad(values, 1, constant_values=np.nan), n * (np.s_[1:-1],)
        laplacian = sum(
            2 * padded - np.roll(padded, 1, i) - np.roll(padded, -1, i) for i in range(n)
        )
        scores = np.reshape([-values, -laplacian[inner], values, laplacian[inner]], (4, -1))  # type: ignore[index]
        starts = self._points.reshape(n, -1)[:, np.nan_to_num(scores, nan=-np.inf).argmax(axis=1)]
        signs, box = np.array([-1.0, -1, 1, 1]), self.center + self.size * np.array([-1, 1])
        places, records = extremes(self._f, starts, signs, 2 * self.cell, box)
        # Each zoom gains ever less on a summit, as much again on a logarithm, and more on a pole.
        early, late = records[8] - records[0], records[-1] - records[8]
        endless = (late > 0.4 * early) & (late > 1e-6 * np.abs(records[0]))
        endless &= (late > 1e-6 * np.ptp(self.values)) & (records[-1] - records[13] > 0.01 * late)
        poles = [Pole(as_point(places[:, i]), bool(i < 2)) for i in np.flatnonzero(endless)]
        return places[:, :2], poles

    def lower_beyond(self) -> Array:
        """Return ever further points off the map, each lower than all samples and the last one."""
        n = len(self.center)
        turn = np.linspace(0, 2 * np.pi, 128, endpoint=False)
        directions = np.round([np.cos(turn), np.sin(turn)], 12)
        if n != 2:
            slope = np.nan_to_num(self._f.grad(self.lowest(1)))
            directions = np.hstack([np.eye(n), np.ones((n, 1))])
            # Projecting is slow in many variables, so there the slope picks one line.
            directions = slope / (norm(slope[:, 0]) or 1) if self._region else directions
            directions = np.hstack([directions, -directions])
        radii = self.size * np.append(np.geomspace(1.1, 10, 24), np.geomspace(15, 1e6, 16))
        rings = self.center[:, :, None] + directions[:, :, None] * radii[:: 1 if n <= 2 else 3]
        rings = self.project(rings)
        lowest = np.nan_to_num(self._f.f(rings), nan=np.inf, neginf=np.inf).argmin(axis=0)
        best = rings[:, lowest, np.arange(lowest.size)]
        # Far out, terms that cancel leave rounding errors. They change with the last digits.
        nudges = 1 + 1e-11 * np.cos(np.outer(np.arange(1, n + 1), np.arange(6)))[:, :, None]
        values = np.asarray(self._f.f(best[:, None] * nudges))
        surely = values.max(axis=0) + 10 * np.ptp(values, axis=0)
        surely[~np.isfinite(surely)] = np.inf
        records = np.minimum.accumulate(np.append(self.values.min(), surely))
        return np.asarray(best[:, np.diff(records) < 0])


def _dips(values: Array, axis: int | None = None) -> Mask:
    """Mark the samples that have a higher neighbor and no lower one, all round or along an axis."""
    padded, side = np.pad(values, 1, constant_values=np.nan), len(values)
    shifts = [(0, 1, 2) if axis in {None, i} else (1,) for i in range(values.ndim)]
    around = np.array(
        [padded[tuple(np.s_[i : i + side] for i in shift)] for shift in itertools.product(*shifts)]
    )
    return np.asarray((around > values).any(axis=0) & ~(around < values).any(axis=0))
