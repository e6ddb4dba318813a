"""Methods that handle an L1 penalty or constraints exactly: proximal gradient, Frank-Wolfe."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from thalweg.basics.words import joined
from thalweg.optimizers.geometry import proximal
from thalweg.optimizers.kit import Array, Function, Optimizer, Real, dot, setting, step_size, switch
from thalweg.optimizers.traits import Traits


class Extrapolation(NamedTuple):
    last: Array
    """The position before the last step."""
    t: Real
    """FISTA's sequence, which sets the momentum (tₖ₋₁ − 1)/tₖ."""


@dataclass(frozen=True)
class ProximalGradient(Optimizer):
    """ISTA: a gradient step on the smooth part of f, followed by the proximal operator.

    That operator soft-thresholds for an L1 penalty, and projects onto any constraints. With
    `accelerated` it is FISTA, which steps from a point y ahead of p (Beck and Teboulle, 2009).
    """

    title = "Proximal gradient"
    rule = r"p \gets \text{prox}_\eta(p - \eta\, g_{\text{smooth}}(p))"
    traits = Traits(
        suits=lambda land: land.l1 is not None or bool(land.region),
        takes_l1=True,
        summary="Each step follows the gradient without any L1 penalty. It then shrinks the "
        "weights by that penalty, and projects onto any constraints.",
        geometry=proximal.shrinking,
    )

    lr: Real = step_size()
    accelerated: bool = setting(switch("Accelerated (FISTA)", on=False), False)

    def init(self, p: Array) -> Extrapolation:
        return Extrapolation(last=p, t=0 * p[0])

    def step(
        self, land: Function, p: Array, state: Extrapolation, k: int
    ) -> tuple[Array, Extrapolation]:
        t = (1 + np.sqrt(1 + 4 * state.t * state.t)) / 2
        y = p + (state.t - 1) / t * (p - state.last) if self.accelerated else p
        return land.prox(y - self.lr * land.smooth_grad(y), self.lr), Extrapolation(p, t)


def _lacks_corners(land: Any) -> str:
    """Return the reason why Frank-Wolfe cannot run, or "" if the region is bounded."""
    if land.region is None:
        return "aims at the corners of a region, so it needs constraints"
    if land.region.is_bounded:
        return ""
    normals = np.abs([each.a for each in land.region.constraints])
    free = np.compress(~normals.any(axis=0), land.names).tolist()
    which = f", and there are none on {joined(free, 4)}" if free else ""
    return (
        f"aims at the corners of a region, so it needs limits on every variable, both ways{which}"
    )


class Aim(NamedTuple):
    s: Array
    """The feasible point that minimizes gᵀs, which the next step heads for."""
    gap: Real
    """The Frank-Wolfe gap gᵀ(p − s). On a convex f it is an upper bound on f − f*."""


@dataclass(frozen=True)
class FrankWolfe(Optimizer):
    """Move towards the feasible point s that minimizes gᵀs (Frank and Wolfe, 1956).

    Step k goes 2/(k + 1) of the way. The region is convex, so no projection is needed.
    """

    title = "Frank-Wolfe"
    rule = (
        r"s \gets \text{the allowed point with the least } g(p)^\top s;"
        r"p \gets p + 2(s - p)/(k + 1)"
    )
    columns = {"gap": "Frank-Wolfe gap"}
    traits = Traits(
        suits=lambda land: bool(land.region),
        refuses=_lacks_corners,
        at_a_kink="trusts one tangent plane across the whole region",
        summary="Each step goes a shrinking share of the way to the point of the region that the "
        "gradient favors.",
        geometry=proximal.towards_corner,
    )

    def init(self, p: Array) -> Aim:
        return Aim(s=p, gap=0 * p[0])

    def step(self, land: Function, p: Array, state: Aim, k: int) -> tuple[Array, Aim]:
        s = state.s if k > 1 else land.corner(land.grad(p))
        p = s + (k - 1) / (k + 1) * (p - s)
        g = land.grad(p)
        s = land.corner(g)
        return p, Aim(s, dot(g, p - s))
