"""Methods that meet an L1 penalty or a region exactly, and take a gradient only of the rest."""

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


@dataclass(frozen=True)
class ProximalGradient(Optimizer):
    """Step down the smooth part of f, then shrink towards 0 and project: ISTA.

    Accelerated, it steps from a point ahead of the ball: FISTA (Beck and Teboulle, 2009).
    """

    title = "Proximal gradient"
    rule = r"p \gets \text{prox}_\eta(p - \eta\, g_{\text{smooth}}(p))"
    traits = Traits(
        suits=lambda land: land.l1 is not None or bool(land.region),
        takes_l1=True,
        summary="Each step follows the gradient without any L1 penalty, and then shrinks and "
        "projects as the problem asks.",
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
    """The corner for the next step."""
    gap: Real
    """gᵀ(p − s), which on a convex f is at least f − f*."""


@dataclass(frozen=True)
class FrankWolfe(Optimizer):
    """Go part of the way to the region's point that the gradient favors (Frank and Wolfe, 1956)."""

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
