"""The request that runs the self-checks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from thalweg.basics.words import figure
from thalweg.checks import CheckResult
from thalweg.page.protocol import Gradual, Need, request
from thalweg.page.requests.opening import page_checks

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def run(recording: schema.Document) -> Gradual[schema.CheckResults]:
    """Run the checks one by one, reporting after each."""
    first, *others = page_checks(recording)
    results = [described(first.run())]
    yield {"results": results}
    yield Need("checks")  # A check would report a missing module as its own failure.
    for check in others:
        results.append(described(check.run()))
        yield {"results": results}
    return {"results": results}


def described(result: CheckResult) -> schema.CheckResult:
    """Format a check's result for the page's table."""
    # A value that should be 0 is an error, of which three digits say enough.
    digits = 7 if result.expected else 3
    return {
        "name": result.name,
        "claim": result.claim,
        "passed": result.passed,
        "error": figure(abs(result.measured - result.expected), 1),
        "measured": figure(result.measured, digits),
        "expected": figure(result.expected, digits),
        "tolerance": figure(result.tolerance) if result.tolerance else "exact",
        "detail": result.detail,
    }
