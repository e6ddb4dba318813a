"""Requests about a pasted matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from thalweg.page.protocol import request
from thalweg.problems import from_spec, quadratic
from thalweg.problems.menu import stored_apart

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def read(a: str, b: str) -> schema.Matrix:
    """Return the spec of the quadratic with matrix A and vector b. A large A is stored apart."""
    spec, dataset = stored_apart(quadratic(a, b.strip() or None).spec or {})
    return {"spec": spec, "dataset": cast("schema.Dataset | None", dataset)}


@request()
def details(landscape: schema.LandscapeSpec) -> schema.MatrixDetails:
    """Write A and b out, and say what kind of matrix it is."""
    about = vars(from_spec(landscape))
    *rows, b = (
        " ".join(repr(entry).removesuffix(".0") for entry in row.tolist())
        for row in (*about["a"], about["b"])
    )
    return {"a": "\n".join(rows), "b": b, "summary": about["summary"]}
