"""The best fit where Levenberg-Marquardt does not apply: with kinks, Huber's loss or a region.

Each step is the exact minimum of a quadratic model that keeps the kinks and the constraints. For
the lasso, and for the hinge of a linear model, that model is the loss itself.
"""

import math

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, Mask, norm, spread
from thalweg.basics.least_squares import column_norms
from thalweg.fitting.active_set import ActiveSet, Kinks
from thalweg.fitting.objective import Objective

_JITTER = 1e-9
"""Of the margin. Many rows may lie on it at once, and the active set could then cycle."""


class Step:
    """One proximal Newton step: the minimum of a quadratic model around p, kinks included.

    The variables are scaled by the lengths of the columns of `metric`.
    """

    @np.errstate(all="ignore")
    def __init__(self, on: Objective, p: Array, metric: Array, damping: float = 0.0) -> None:
        """The model gets a term damping·‖metric·s‖²/2, which shortens the step s."""
        lengths, self._on, self._p = column_norms(metric), on, p
        self._scales = scales = np.where(lengths > 0, lengths, 1.0)
        self._jacobian, self._disc_multiplier = on.curvature(p) / scales, 0.0
        if not (on.output.is_linear or on.loss.kink):
            self._jacobian = _with_residual_curvature(
                self._jacobian, on.hess(p) / np.outer(scales, scales)
            )
        ball, fixed = on.region and on.region.l1_ball, on.region.signs if on.region else 0.0
        self._signs = np.where(fixed, fixed, np.where(p < 0, -1.0, 1.0))
        """The present orthant. Within it, an L1 ball is one facet and the orthant's walls."""
        self._walled = np.flatnonzero(np.multiply(ball.a if ball else 0, fixed == 0))
        g, kinks, self._jitter = self._terms(p)
        self._set = ActiveSet(kinks, math.sqrt(2 * on.f(p)))
        self.end, self.fall = p + np.nan, math.nan
        """Where the model is least, and by how much it falls. NaN if it has no minimum."""
        damped = np.vstack([self._jacobian, math.sqrt(damping) * metric / scales])
        is_finite = all(np.isfinite(each).all() for each in (g, damped, kinks.normals))
        if is_finite and self._solve_in_disc(g, damped if damping else self._jacobian):
            s = self._set.s
            self.fall = -float(g @ s + norm(self._jacobian @ s) ** 2 / 2 + kinks.change(s))
            self.end = self._exact_end()

    def _terms(self, p: Array) -> tuple[Array, Kinks, Array]:
        """Return the smooth part's gradient, the kinks, and the jitter of each."""
        on, axes = self._on, np.eye(len(p))
        l1 = 0.0 if on.l1 is None else float(on.l1.max())
        parts = [Kinks.of(axes[on.penalized * l1 > 0], 0.0, -l1, l1)]
        if on.region and (ball := on.region.l1_ball):
            rows = np.vstack([self._signs * ball.a, -(self._signs * axes)[self._walled]])
            parts.insert(0, Kinks.of(rows, ball.b * (np.arange(len(rows)) == 0), 0.0, math.inf))
        if on.region:
            parts.append(Kinks.of(on.region.flats.normals, on.region.flats.offsets, 0.0, math.inf))
        first_row = sum(len(part.offsets) for part in parts)
        if on.loss.kink:
            (m, slopes), signs = on.features_at(p), 1 - 2 * on.y
            offsets = signs * (p @ slopes - m) - 1
            parts.append(Kinks.of((signs * slopes).T, offsets, 0.0, on.share))
        kinks = Kinks.joined(parts, p, self._scales)
        # A row's unit of margin is share/above, in distance from its kink.
        jitter = _JITTER * on.share / kinks.above * (1 + spread(len(kinks.above), 1)[:, 0])
        jitter[:first_row] = 0.0
        g = on.ridge * on.penalized * p if on.loss.kink else on.smooth_grad(p)
        return g / self._scales, kinks, jitter

    def _solve(self, g: Array, jacobian: Array) -> bool:
        if not np.isfinite(self._set.s).all():
            self._set = ActiveSet(self._set.kinks, self._set.size)
        if self._jitter.any() and not self._set.solve(g, jacobian, self._jitter):
            return False
        return self._set.solve(g, jacobian)

    def _solve_across_orthants(self, g: Array, jacobian: Array) -> bool:
        """Pass through each wall of an L1 ball's orthant on whose far side the loss is lower.

        Even if not by enough to pay the ball's price: in the last orthant, any tie then shows.
        """
        ball, walled = self._on.region and self._on.region.l1_ball, self._walled
        for _ in range(20 * len(g)):
            if not (is_solved := self._solve(g, jacobian)) or not ball:
                return is_solved
            costs, multipliers = np.array(ball.a) / self._scales, self._set.firm_multipliers
            prices = (1 + 1e-9) * multipliers[0] * costs[walled] / norm(costs)
            if not (passed := multipliers[1 : 1 + len(walled)] > prices).any():
                return True
            self._signs[walled[passed]] *= -1
            self._set.kinks = self._terms(self._p)[1]
        return False

    def _solve_in_disc(self, g: Array, jacobian: Array) -> bool:
        """Bisect for the least μ at which a term μ‖p − center‖²/2 keeps the minimum in any disc."""
        disc, scales = self._on.region and self._on.region.disc, self._scales
        if not disc:
            return self._solve_across_orthants(g, jacobian)
        offset = self._p - disc.center

        def is_inside(mu: float) -> bool:
            rows = np.vstack([jacobian, np.diag(math.sqrt(mu) / scales)])
            is_solved = self._solve(g + mu * offset / scales, rows)
            return is_solved and bool(disc.violation(self._p + self._set.s / scales) <= 0)

        if is_inside(0.0):
            return True
        usual = (self._set.size + norm(g)) * scales.max() / disc.radius
        low, self._disc_multiplier = 1e-30 * usual, 1e6 * usual
        for _ in range(60):
            mu = math.sqrt(low * self._disc_multiplier)
            low, self._disc_multiplier = (low, mu) if is_inside(mu) else (mu, self._disc_multiplier)
        is_inside(self._disc_multiplier)
        return bool(np.isfinite(self._set.s).all())

    @property
    def _extent(self) -> float:
        return float(norm(self._scales * self._p) + norm(self._set.s))

    def _exact_end(self) -> Array:
        """Put a parameter that is at 0, or on a bound, exactly there."""
        on, p = self._on, self._p + self._set.s / self._scales
        normals = self._set.kinks.normals[self._set.touched(self._extent)]
        is_held = (normals[np.count_nonzero(normals, axis=1) == 1] != 0).any(axis=0)
        p[is_held & (np.abs(self._scales * p) <= 1e-13 * self._extent)] = 0.0
        if on.bounds:
            for end in on.bounds:
                p = np.where(is_held & np.isclose(p, end, rtol=1e-12, atol=0), end, p)
            p = np.clip(p, *on.bounds)
        return p

    @property
    def undetermined(self) -> Mask:
        """Which entries of the position differ among the model's minima."""
        touched = self._set.touched(self._extent)
        rim = np.diag(math.sqrt(self._disc_multiplier) / self._scales)
        return self._set.open_variables(np.vstack([self._jacobian, rim]), touched)

    def least_curvature(self, hessian: Array) -> float:
        """Return the least scaled curvature of the loss along the face on which the step ends."""
        hessian = (hessian + self._disc_multiplier * np.eye(len(hessian))) / np.outer(
            *[self._scales] * 2
        )
        tangents = self._set.face()[1]
        if self._disc_multiplier and self._on.region and self._on.region.disc:
            normal = self._on.region.disc.normal(self.end) / self._scales
            tangents = tangents @ np.linalg.svd([normal @ tangents])[2][1:].T
        return float(np.linalg.eigvalsh(tangents.T @ hessian @ tangents).min(initial=math.inf))


def _with_residual_curvature(jacobian: Array, hessian: Array) -> Array:
    """Add rows for the upward curvature that JᵀJ lacks where the residuals are large."""
    if not np.isfinite(lacking := hessian - jacobian.T @ jacobian).all():
        return jacobian
    values, vectors = np.linalg.eigh(lacking)
    return np.vstack([jacobian, (vectors * np.sqrt(values * (values > 1e-8))).T])


@np.errstate(all="ignore")
def descended(on: Objective, p: Array, most_steps: int) -> tuple[Array, bool]:
    """Take steps, damped where the model misleads. Return where they end, and whether at rest."""
    is_linear, value, last = on.output.is_linear, float(on.f(p)), math.inf
    metric, damping = (
        on.reduced(p)[1],
        0.0 if on.is_quadratic or (is_linear and on.loss.classifies) else 0.1,
    )
    for _ in range(most_steps):
        if not is_linear:
            metric = np.diag(np.fmax(column_norms(metric), column_norms(on.reduced(p)[1])))
        step, scales = Step(on, p, metric, damping), column_norms(metric)
        size = norm(scales * p) + math.sqrt(2 * value)
        rounding = 20 * EPSILON * math.sqrt(2 * value) * size + 1e-300
        trial = float(on.f(step.end))
        ratio = (value - trial + rounding) / (max(step.fall, 0.0) + rounding)
        damping = damping / 10 if ratio > 0.75 else damping if ratio > 0.25 else 10 * damping + 1e-8
        if ratio > 0:
            length = float(norm(scales * (step.end - p)))
            p, value = step.end, trial
            # Near a minimum f is too flat to compare, so steps go on for as long as they shrink.
            if length <= 1e-14 * size or (step.fall <= rounding and length >= last):
                return p, True
            last = length
    return p, False
