"""What a check is, and how it is judged."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from thalweg.scenes.scene import Scene


class Finding(NamedTuple):
    """What a check measured, beside what theory expects."""

    measured: float
    expected: float
    tolerance: float
    detail: str
    """What the numbers are, in words."""
    holds: bool = True
    """Whether the check's other conditions, named in `detail`, were met."""

    def result(self, name: str, claim: str) -> "CheckResult":
        """Return the outcome of a check that found this. NaN is a failure."""
        measured, expected, tolerance = map(float, self[:3])
        passed = bool(self.holds) and abs(measured - expected) <= tolerance
        return CheckResult(name, claim, measured, expected, tolerance, self.detail, passed)


@dataclass(frozen=True)
class CheckResult:
    """The outcome of one check."""

    name: str
    claim: str
    measured: float
    expected: float
    tolerance: float
    detail: str
    passed: bool


@dataclass(frozen=True)
class Check:
    """A claim, and the experiment that could refute it."""

    name: str
    claim: str
    measure: Callable[[], Finding]
    scene: Callable[[], Scene] | None = None
    """A scene that shows the claim."""

    def run(self) -> CheckResult:
        """Run the experiment. A crash is a failure like any other."""
        try:
            with np.errstate(all="ignore"):
                finding = self.measure()
        except Exception as error:  # noqa: BLE001 (the other checks must still report)
            detail = f"The check could not run: {type(error).__name__}: {error}"
            finding = Finding(math.nan, math.nan, 0.0, detail)
        return finding.result(self.name, self.claim)


CHECKS: dict[str, Check] = {}


def check(
    name: str, claim: str, scene: Callable[[], Scene] | None = None
) -> Callable[[Callable[[], Finding]], Callable[[], Finding]]:
    """Register an experiment under its letter."""

    def register(measure: Callable[[], Finding]) -> Callable[[], Finding]:
        CHECKS[name] = Check(name, claim, measure, scene)
        return measure

    return register
