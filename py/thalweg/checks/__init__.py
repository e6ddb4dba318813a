"""The self-checks. The page, `thalweg check` and the tests all run these same ones."""

from collections.abc import Iterable

from thalweg.basics.inputs import one_of
from thalweg.checks import closed_forms, conditions, derivatives, reference_values
from thalweg.checks.check import CHECKS, CheckResult

__all__ = [
    "CHECKS",
    "CheckResult",
    "closed_forms",
    "conditions",
    "derivatives",
    "reference_values",
    "run_checks",
]


def run_checks(names: Iterable[str] | None = None) -> list[CheckResult]:
    """Run every check, or those with the given letters."""
    chosen = sorted(CHECKS) if names is None else names
    return [CHECKS[one_of("A check's name", name, CHECKS)].run() for name in chosen]
