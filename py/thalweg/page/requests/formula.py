"""The requests about a typed formula."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, cast

from thalweg.basics.inputs import InputError
from thalweg.checks.on_demand import derivative_checks
from thalweg.formulas.mathml import Element, mathml, relation
from thalweg.formulas.reading import constants_in, header, outline, read
from thalweg.formulas.relations import relations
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
    own = outline(text).constraints
    limits = text[own:] if own else landscape.get("subject_to")

    def read_with(limits: str | None) -> tuple[dict[str, float], Expression]:
        constants = constants_in(text, landscape.get("constants"), decided, limits)
        return constants, read(text, constants, decided, limits)

    # Constraints that were written for other variables go, or they would bring those along.
    constants, formula = read_with(limits if own else None)
    is_kept = bool(limits and not own and {*formula.variables} <= {*names})
    if limits and not (own or is_kept):
        with suppress(InputError):
            is_kept = read_with(limits)[1].variables == formula.variables
    if is_kept:
        constants, formula = read_with(limits)
    variables, center = formula.variables, landscape.get("center")
    if center and len(center) != len(variables):
        known = dict(zip(names, center, strict=False))
        center = [known.get(name, 0.0) for name in variables] if known.keys() & variables else None
    fitted: schema.CarriedOver = {"constants": constants or None, "center": center}
    return fitted if is_kept else fitted | {"subject_to": None}
