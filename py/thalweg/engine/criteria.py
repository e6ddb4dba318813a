"""The visitor's choice of when a run ends."""

import math
from dataclasses import dataclass

from thalweg.basics.arrays import EPSILON
from thalweg.basics.inputs import FINITE, Bounds, InputError, one_of, whole_number
from thalweg.problems import Landscape, base

USUAL_STEPS, MOST_STEPS = base.USUAL_STEPS, base.MOST_STEPS
STOPS = {
    "distance": "at a minimum",
    "gradient": "when ‖g‖ is below a tolerance",
    "loss": "when f is below a tolerance",
    "never": "after exactly N steps",
}


@dataclass(frozen=True)
class Criteria:
    """What counts as arriving, whether the fence is up, and the step cap."""

    stop: str = "distance"
    tolerance: float | None = None
    fence: bool = True
    max_steps: int = USUAL_STEPS

    def __post_init__(self) -> None:
        one_of("stop", self.stop, STOPS)
        one_of("fence", self.fence, (True, False))
        cap = whole_number("The number of steps (max_steps)", self.max_steps, 0, MOST_STEPS)
        object.__setattr__(self, "max_steps", cap)
        if self.tolerance is not None:
            # Distances are compared as squares, which must not underflow.
            bounds = FINITE if self.stop == "loss" else Bounds(at_least=1e-150)
            object.__setattr__(self, "tolerance", bounds.check("The tolerance", self.tolerance))

    def require_room(self, land: Landscape) -> None:
        """Refuse a path that would fill the memory."""
        if self.max_steps > land.most_steps:
            raise InputError(
                f"With {len(land.names):,} variables a run can have {land.most_steps:,} steps, not "
                f"{self.max_steps:,}, as every step is kept."
            )

    def tolerance_on(self, land: Landscape) -> float:
        """Give the tolerance, which by default suits the landscape."""
        return land.known.default_tolerance(self.stop) if self.tolerance is None else self.tolerance

    def digits_on(self, land: Landscape) -> int:
        """Give the digits of each variable that arriving takes, or 0 if the rule is another."""
        return land.known.digits if self.stop == "distance" and self.tolerance is None else 0

    def negligible_on(self, land: Landscape) -> tuple[float, float]:
        """Give the movement and the slope below which a ball is at rest.

        Each stays under a very fine tolerance, so that resting never pre-empts arriving.
        """
        tolerance = self.tolerance_on(land)
        reach = {"distance": tolerance, "loss": math.sqrt(abs(tolerance))}.get(self.stop, math.inf)
        move = min(1e-12 * land.half_width, 1e-6 * reach)
        slope = min(
            1e-9 * land.known.typical_slope, tolerance if self.stop == "gradient" else math.inf
        )
        return max(move, 4 * EPSILON * max(map(abs, land.center))), slope
