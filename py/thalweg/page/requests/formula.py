"""The requests about a typed formula."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from thalweg.basics.inputs import InputError
from thalweg.checks.on_demand import derivative_checks
from thalweg.constraints.reading import read_region
from thalweg.formulas.mathml import Element, mathml, relation
from thalweg.formulas.reading import constants_in, header, outline, read
from thalweg.formulas.relations import lone_letters, relations
from thalweg.formulas.tree import Expression
from thalweg.page.protocol import request
from thalweg.page.requests.checks import described
from thalweg.problems import from_spec
from thalweg.problems.formula_landscape import Formula

if TYPE_CHECKING:
    from thalweg.page import schema

_MOST_ECHOED = 12


@request()
def details(landscape: schema.LandscapeSpec) -> schema.FormulaDetails:
    """Show how the formula was understood, what is on its map, and that its derivatives hold."""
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
def carried_over(landscape: schema.LandscapeSpec, names: list[str]) -> schema.CarriedOver:
    """Fit the constants, center and constraints of a formula in `names` to its successor."""
    text, decided = landscape["text"], landscape.get("names")
    constants = constants_in(text, landscape.get("constants"), decided)
    own = outline(text).constraints
    formula = read(text, constants, decided, lone_letters(text[own:]) if own else ())
    variables, center = formula.variables, landscape.get("center")
    if center and len(center) != len(variables):
        known = dict(zip(names, center, strict=False))
        center = [known.get(name, 0.0) for name in variables] if known.keys() & variables else None
    fitted: schema.CarriedOver = {"constants": constants or None, "center": center}
    if own:
        return fitted | {"subject_to": None}
    if {*variables, *constants} != {*names, *(landscape.get("constants") or ())}:
        try:
            read_region(landscape.get("subject_to") or "", formula)
        except InputError:
            return fitted | {"subject_to": None}
    return fitted
