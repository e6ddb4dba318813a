"""The requests about a typed formula."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, cast

from thalweg.basics.inputs import InputError
from thalweg.basics.words import figure
from thalweg.checks.on_demand import derivative_checks
from thalweg.formulas.mathml import Element, mathml, relation
from thalweg.formulas.reading import header, outline, read
from thalweg.formulas.relations import relations
from thalweg.formulas.tree import Expression, names_in
from thalweg.page.protocol import request
from thalweg.page.requests.checks import described
from thalweg.problems import from_spec
from thalweg.problems.formula_landscape import Formula

if TYPE_CHECKING:
    from thalweg.page import schema

_MOST_ECHOED = 12


@request()
def details(landscape: schema.LandscapeSpec) -> schema.FormulaDetails:
    """Return the formula typeset, a summary of its minima, and the checks of its derivatives."""
    land = cast(Formula, from_spec(landscape))
    return {
        "echo": mathml(land.expression),
        "constraints": _echoed(landscape.get("subject_to") or "", land.expression),
        "defaults": dict(header(landscape["text"]).defaults),
        "summary": land.summary,
        "checks": [described(result) for result in derivative_checks(land)],
    }


def _echoed(constraints: str, formula: Expression) -> list[Element]:
    found = list(relations(constraints, formula))
    shown = [relation(r.left, r.sign, r.right) for r in found[:_MOST_ECHOED]]
    more = len(found) - len(shown)
    return [*shown, ["mtext", f"and {more} more"]] if more else shown


@request()
def carried_over(
    landscape: schema.LandscapeSpec, names: list[str], is_new: bool = True
) -> schema.CarriedOver:
    """Return the options to keep when a formula whose variables were `names` is edited.

    Constants and the map's center are kept where they still apply. If the function `is_new`, the
    old constraints are kept only if they suit it.
    """
    text, decided = landscape["text"], landscape.get("names")
    given, parts = landscape.get("constants") or {}, outline(text)

    def read_with(limits: str | None, field: str = "subject_to") -> Expression:
        return read(text, given, decided, limits, field, earlier=names)

    fitted: schema.CarriedOver = {"constants": None, "center": landscape.get("center")}
    limits, formula = landscape.get("subject_to"), None
    if parts.constraints:
        formula = read_with(" " * parts.constraints + text[parts.constraints :], "text")
    elif not (is_new and limits):
        formula = read_with(limits)
    else:
        with suppress(InputError):
            whole = read_with(limits)
            formula = whole if _suits(limits, whole, _brought(whole, text), names) else None
    if parts.constraints or formula is None:
        formula, fitted["subject_to"] = formula or read_with(None), None
    if is_new and _brought(formula, text):
        fitted["names"] = formula.names
        if parts.aim:  # Once `names` is set, a "min" in the text no longer decides this.
            fitted["maximize"] = parts.aim == "max"
    variables, center = formula.variables, fitted["center"]
    if center and len(center) != len(variables):
        known = dict(zip(names, center, strict=False))
        is_related = known.keys() & variables
        fitted["center"] = tuple(known.get(name, 0.0) for name in variables) if is_related else None
    fitted["constants"] = {n: v for n, v in given.items() if n in formula.constants} or None
    return fitted


def _brought(formula: Expression, text: str) -> set[str]:
    """Return the variables that appear in the constraints but not in the function."""
    own = names_in(formula.tree) | {*header(text).declared}
    return {*formula.variables} - own if own else set()


def _suits(limits: str, formula: Expression, brought: set[str], earlier: list[str]) -> bool:
    """Tell whether old constraints suit a new function.

    Each variable that only they have must be an `earlier` one, and be linked to the function's own
    variables through a chain of constraints.
    """
    variables = {*formula.variables}
    groups = [names_in(r.left, r.right) & variables for r in relations(limits, formula)]
    tied = variables - brought
    for _ in brought:
        tied = tied.union(*(group for group in groups if group & tied))
    return not brought or variables == tied <= {*earlier}


@request()
def price(landscape: schema.LandscapeSpec, name: str, before: float) -> schema.Text:
    """Compare the best value's change since a constant was `before` with what multipliers predict.

    There is nothing to say of a constant that the function itself has.
    """
    land = cast(Formula, from_spec(landscape))
    if name in names_in(land.expression.tree) or name not in land.expression.constants:
        return {"text": ""}
    from thalweg.analysis.prices import price_of

    constants = {**(landscape.get("constants") or {}), name: before}
    try:
        is_same = before == land.expression.constants[name]
        earlier = land if is_same else from_spec({**landscape, "constants": constants})
    except InputError:
        earlier = land
    return {"text": price_of(land, earlier, f"{name}\u00a0=\u00a0{figure(before, 6)}")}
