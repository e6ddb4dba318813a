"""From typed constraints to a region that can be projected on, or else to a function."""

import bisect
import math
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, as_point, norm
from thalweg.basics.inputs import InputError
from thalweg.basics.words import figure
from thalweg.constraints.region import Constraint, Curved, Disc, L1Ball, Linear, Region
from thalweg.formulas.compiled import Compiled
from thalweg.formulas.graph import Term
from thalweg.formulas.lowering import lower
from thalweg.formulas.relations import Relation, relations
from thalweg.formulas.tree import MOST_VARIABLES, Expression, Node, blaming, brief, fault

if TYPE_CHECKING:
    from thalweg.constraints.system import Constraints

MOST_CONSTRAINTS = 200
_FURTHEST = 1e12
_SUPPORTED = "A constraint must be smooth, or amount to linear inequalities as |x| + |y| ≤ 1 does."
_PROJECTABLE = (
    "A fit or an L1 penalty takes bounds (0 ≤ a ≤ 1), linear inequalities and equalities "
    "(a + b ≤ 3), one disc in all the variables (a² + b² ≤ 4), and an L1 ball "
    "(|w1| + … + |w9| ≤ 1)."
)
_TOO_MANY = f"There can be {MOST_CONSTRAINTS} constraints, and this makes more."


class _UnsupportedError(Exception):
    """Holds what is wrong with a constraint, worded to follow its text."""


class _CurvedError(Exception):
    """A constraint is neither linear nor a disc."""


class _Pieces(NamedTuple):
    """max(ups) − max(downs). Each is a quadratic: a matrix between (p, 1) and itself."""

    ups: list[Array]
    downs: list[Array]


def region_of(text: object, names: Sequence[str], l1: Array | None = None) -> Region | None:
    """Read constraints that can be projected on, for variables that may have an L1 penalty."""
    region = read_region(*_on_names(text, names)) if text else None
    if region:
        region.require_exact_prox(l1, names)
    return region


def constraints_of(text: object, names: Sequence[str]) -> "Region | Constraints | None":
    """Read any constraints on some named variables."""
    found = read_constraints(*_on_names(text, names)) if text else None
    if found and not isinstance(found, Region) and len(names) > MOST_VARIABLES:
        raise InputError(
            f"Constraints that cannot be projected on take {MOST_VARIABLES} variables, not "
            f"{len(names):,}."
        )
    return found


def _on_names(text: object, names: Sequence[str]) -> tuple[object, Expression]:
    if isinstance(text, list | tuple) and all(isinstance(line, str) for line in text):
        text = "; ".join(text)
    if len(names) > MOST_CONSTRAINTS:
        raise InputError(f"Constraints take {MOST_CONSTRAINTS} variables, not {len(names):,}.")
    return text, Expression("", tuple(names), Node("number", 0, 0), {})


def read_constraints(
    text: object, formula: Expression, field: str = "subject_to"
) -> "Region | Constraints | None":
    """Understand any constraints. A refusal's `position` is in the named `field`.

    They are a region if they can be projected on, which takes at least one feasible point.
    """
    with blaming(field):
        constraints, n = [c for c, _ in _read(text, formula)], len(formula.variables)
    if not constraints:
        return None
    if _is_projectable(constraints) and not (region := Region(constraints, n)).is_empty():
        return region
    from thalweg.constraints.system import Constraints

    if any(isinstance(c, L1Ball) for c in constraints):  # It has no point within the bounds.
        return read_region(text, formula, field)
    return Constraints(constraints, n)


def read_region(text: object, formula: Expression, field: str = "subject_to") -> Region | None:
    """Understand any constraints, and refuse those that cannot be projected on."""
    with blaming(field):
        found, n = _read(text, formula), len(formula.variables)
        constraints = [c for c, _ in found]

        def is_wrong(count: int) -> bool:
            some = constraints[:count]
            return not _is_projectable(some) or Region(some, n).is_empty()

        if found and is_wrong(len(found)):
            last = bisect.bisect(range(1, len(found)), False, key=is_wrong)
            problem = "contradicts what comes before it: the region is empty"
            if not _is_projectable(constraints[: last + 1]):
                problem = "cannot be projected on"
            raise _refusal(found[last][1], problem, _PROJECTABLE)
    return Region(constraints, n) if found else None


def _is_projectable(constraints: Sequence[Constraint]) -> bool:
    others = [c for c in constraints if not isinstance(c, Linear)]
    return len(others) <= 1 and not any(isinstance(c, Curved) for c in others)


def _read(
    text: object, formula: Expression, *, keeps_balls: bool = True
) -> list[tuple[Constraint, Relation]]:
    """Beside anything but bounds, an L1 ball is read as its facets."""
    found: list[tuple[Constraint, Relation]] = []
    for relation in relations(text, formula):
        found += [(c, relation) for c in _constraints(relation, formula, keeps_balls=keeps_balls)]
        if len(found) > MOST_CONSTRAINTS:
            raise fault(_TOO_MANY, relation.start, relation.end)
    others = [c for c, _ in found if not (isinstance(c, Linear) and np.count_nonzero(c.a) == 1)]
    if len(others) > 1 and any(isinstance(c, L1Ball) for c in others):
        return _read(text, formula, keeps_balls=False)
    return found


def _refusal(relation: Relation, problem: str, advice: str = "") -> InputError:
    message = f"“{brief(relation.text)}” {problem}. {advice}".strip()
    return fault(message, relation.start, relation.end)


def _constraints(relation: Relation, formula: Expression, *, keeps_balls: bool) -> list[Constraint]:
    sides = (relation.left, relation.right)[:: -1 if relation.sign == "≥" else 1]
    difference = formula._replace(tree=Node("sub", relation.start, relation.end, sides))
    try:
        with np.errstate(all="ignore"):
            ball = keeps_balls and _l1_ball(lower(difference), relation, len(formula.variables))
            return [ball] if ball else _classified(lower(difference), relation, formula)
    except _UnsupportedError as problem:
        raise _refusal(relation, str(problem)) from None
    except _CurvedError:
        if (c := Compiled(difference)).piecewise:
            raise _refusal(relation, "has a kink", _SUPPORTED) from None
        return [Curved(relation.text, c, equality=relation.sign == "=")]


def _l1_ball(difference: Term, relation: Relation, n: int) -> L1Ball | None:
    """Recognize Σ a|x| − b ≤ 0 in three or more variables, whose facets soon grow too many."""
    graph, sums = difference.graph, dict[int, Array]()
    for index in graph.needed([difference]):
        op, args, number = graph.entries[index]
        parts = [sums.get(arg, np.full(n + 1, np.nan)) for arg in args]
        if number is not None or (op == "abs" and args[0] < n):
            sums[index] = (np.arange(n + 1) == (*args, n)[0]) * (1.0 if number is None else number)
        elif op in {"add", "sub", "neg"}:
            sums[index] = sum(parts[:-1]) + parts[-1] * (1 if op == "add" else -1)
        elif op in {"mul", "chain", "div"} and not parts[1][:n].any() and parts[1][n]:
            sums[index] = parts[0] * parts[1][n] ** (-1 if op == "div" else 1)
        elif op in {"mul", "chain"} and not parts[0][:n].any():
            sums[index] = parts[0][n] * parts[1]
    *a, b = sums.get(difference.index, np.zeros(n + 1)).tolist()
    is_ball = all(0 <= each < math.inf for each in a) and np.count_nonzero(a) > 2
    is_ball = is_ball and relation.sign != "=" and 0 < -b <= _FURTHEST * max(a)
    return L1Ball(relation.text, tuple(a), -b) if is_ball else None


def _classified(difference: Term, relation: Relation, formula: Expression) -> list[Constraint]:
    """Read "difference ≤ 0" or "= 0" as linear constraints or a disc, or raise `_CurvedError`."""
    names, equality = formula.variables, relation.sign == "="
    root, radius = difference.args if difference.op == "sub" else (difference, difference)
    domain: list[Constraint] = []
    if root.op == "sqrt" and (radius.value or 0) > 0:
        # √u ≤ r is 0 ≤ u ≤ r², and near the rim √u changes 2r times more slowly than u.
        difference = (root.args[0] - radius * radius) / (2 * radius)
        domain = [] if equality else _domain_of_root(root.args[0], names)
    ups, downs = _expanded(difference, len(names))
    if len(downs) > 1 or (equality and len(ups) > 1):
        raise _CurvedError
    found: list[Constraint] = []
    for form in (up - downs[0] for up in ups):
        if not np.isfinite(form).all():
            raise _UnsupportedError("has numbers that are too large to hold")
        quadratic, a, b = form[:-1, :-1], form[-1, :-1] + form[:-1, -1], -float(form[-1, -1])
        if quadratic.any():
            found += _round(relation.text, quadratic + quadratic.T, a, b, names, equality=equality)
        elif a.any():
            _require_near(abs(b) / math.hypot(*a))
            text = relation.text if len(ups) == 1 else _written(a, b, names)
            found.append(Linear(text, as_point(a), b + 0.0, equality))
        elif b < 0 or (equality and b):
            raise _UnsupportedError("never holds: the region is empty")
        elif len(ups) == 1:
            raise _UnsupportedError("puts no limit on any variable")
    return found + domain


def _domain_of_root(radicand: Term, names: tuple[str, ...]) -> list[Constraint]:
    """Return u ≥ 0 for a linear u, and nothing for a u that is provably never negative.

    Any other u leaves a hole in the feasible set, and raises `_CurvedError`.
    """
    u = _expanded(radicand, len(names))
    pieces = [up - u.downs[0] for up in u.ups]
    if len(u.downs) > 1 or not np.isfinite(pieces).all():
        raise _CurvedError
    # u is the greatest of its pieces, so it is at least each of them, and at least their mean.
    if any(map(_is_never_negative, [*pieces, np.mean(pieces, axis=0)])):
        return []
    if (factors := _linear(u)) is None:
        raise _CurvedError
    a, b = 0.0 - factors[:-1], float(factors[-1])
    return [Linear(_written(a, b, names), as_point(a), b)] if a.any() else []


def _is_never_negative(form: Array) -> bool:
    """Tell whether a quadratic's least value is at least 0, up to rounding."""
    quadratic, linear = (form + form.T)[:-1, :-1] / 2, (form + form.T)[-1, :-1] / 2
    eigenvalues = np.linalg.eigvalsh(quadratic)
    vertex = -np.linalg.lstsq(quadratic, linear)[0]
    return bool(
        eigenvalues[0] >= -1e-14 * eigenvalues[-1]
        and norm(quadratic @ vertex + linear) <= 1e-12 * norm(linear)
        and form[-1, -1] + linear @ vertex >= -1e-14 * abs(form[-1, -1])
    )


def _round(
    text: str, hessian: Array, a: Array, b: float, names: tuple[str, ...], *, equality: bool
) -> list[Constraint]:
    """Recognize ½ pᵀHp + aᵀp ≤ b as a disc or, in one of the variables, as two bounds."""
    used = np.flatnonzero(hessian.any(axis=0) | (a != 0))
    curvature = float(hessian[used[0], used[0]])
    if not np.allclose(
        hessian[np.ix_(used, used)], curvature * np.eye(used.size), 0, 1e-14 * abs(curvature)
    ):
        raise _CurvedError
    center = -a / curvature + 0.0
    square = float(2 * b / curvature + center @ center)
    if equality or curvature < 0 or square <= 0 or 1 < used.size < len(names):
        raise _CurvedError
    radius = math.sqrt(square)
    _require_near(radius + np.abs(center).max())
    if used.size == 1:
        normals = (sign * np.eye(a.size)[used[0]] + 0.0 for sign in (-1, 1))
        walls = ((normal, float(normal @ center) + radius) for normal in normals)
        return [Linear(_written(*wall, names), as_point(wall[0]), wall[1]) for wall in walls]
    return [Disc(text, as_point(center), radius, curvature * radius)]


def _require_near(distance: float) -> None:
    if not distance <= _FURTHEST:
        raise _UnsupportedError(f"has its boundary more than {figure(_FURTHEST)} from the origin")


def _written(a: Array, b: float, names: tuple[str, ...]) -> str:
    """Write one of the inequalities that |x| ≤ 1 stands for."""
    sign = math.copysign(1, a[np.flatnonzero(a)[0]])
    terms = (
        f"{'+' if factor > 0 else '−'} {'' if abs(factor) == 1 else figure(abs(factor), 6)}{name}"
        for factor, name in zip((sign * a).tolist(), names, strict=True)
        if factor
    )
    return f"{' '.join(terms)[2:]} {'≤' if sign > 0 else '≥'} {figure(sign * b, 6)}"


def _expanded(term: Term, n: int) -> _Pieces:
    """Multiply a term out. |u|, max and min give several pieces."""
    graph, values = term.graph, dict[int, _Pieces]()
    for index in graph.needed([term]):
        op, args, number = graph.entries[index]
        if args:
            values[index] = _applied(op, *(values[arg] for arg in args))
        else:
            form = np.zeros((n + 1, n + 1))
            form[n, index if number is None else n] = 1.0 if number is None else number
            values[index] = _whole(form)
    return values[term.index]


def _whole(form: Array) -> _Pieces:
    return _Pieces([form], [np.zeros_like(form)])


def _negated(u: _Pieces) -> _Pieces:
    return _Pieces(u.downs, u.ups)


def _sums(these: list[Array], those: list[Array]) -> list[Array]:
    if len(these) * len(those) > MOST_CONSTRAINTS:
        raise _UnsupportedError(f"stands for more than {MOST_CONSTRAINTS} constraints")
    return [this + that for this, that in product(these, those)]


def _linear(u: _Pieces) -> Array | None:
    """Give the factors of (p, 1), if there are no higher terms."""
    form = u.ups[0] - u.downs[0]
    if len(u.ups) > 1 or len(u.downs) > 1 or form[:-1, :-1].any():
        return None
    return np.append(form[-1, :-1] + form[:-1, -1], form[-1, -1])


def _applied(op: str, u: _Pieces, *others: _Pieces) -> _Pieces:
    v = others[0] if others else u
    if op == "neg":
        return _negated(u)
    if op in {"add", "sub"}:
        v = v if op == "add" else _negated(v)
        return _Pieces(_sums(u.ups, v.ups), _sums(u.downs, v.downs))
    if op in {"max", "abs"}:
        v = v if op == "max" else _negated(u)
        if len(u.downs) == len(v.downs) == 1:
            ups = [up - w.downs[0] for w in (u, v) for up in w.ups]
            return _Pieces(ups, [np.zeros_like(ups[0])])
    if op == "min":
        return _negated(_applied("max", _negated(u), _negated(v)))
    if op in {"mul", "chain", "square", "div"}:
        first, second = _linear(u), _linear(v)
        if second is not None and not second[:-1].any():
            return _scaled(u, 1 / second[-1] if op == "div" else second[-1])
        if op != "div" and first is not None and not first[:-1].any():
            return _scaled(v, first[-1])
        if op != "div" and first is not None and second is not None:
            return _whole(np.outer(first, second))
    raise _CurvedError


def _scaled(u: _Pieces, factor: float) -> _Pieces:
    scaled = _Pieces(*([abs(factor) * form for form in forms] for forms in u))
    return scaled if factor >= 0 else _negated(scaled)
