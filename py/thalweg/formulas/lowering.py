"""Converts a syntax tree to a graph of primitives, in forms that avoid needless overflow."""

import math
from collections.abc import Callable, Sequence
from functools import reduce

from thalweg.formulas.graph import Graph, Term
from thalweg.formulas.tree import Expression, Node, fault, fold
from thalweg.formulas.vocabulary import CONSTANTS, RECIPROCALS

_HIGHEST_BY_MULTIPLYING = 64
_IN_A_TREE = {"chain": "mul", "unless_negative": "group"}


def lower(expression: Expression) -> Term:
    """Build an expression's graph. A constant part that is not finite raises InputError."""
    graph = Graph(len(expression.variables))
    names = dict(zip(expression.variables, graph.variables, strict=True))
    names |= {name: graph.term(value) for name, value in expression.constants.items()}

    def visit(node: Node, args: list[Term]) -> Term:
        if node.op == "variable":
            return names[node.text]
        if node.op == "div" and args[1].value == 0:
            raise fault("This divides by zero.", node.args[1].start, node.end)
        if not args:
            term = graph.term(CONSTANTS.get(node.text) or float(node.text))
        elif node.op in _COMPOUND:
            term = _COMPOUND[node.op](*args)
        else:
            term = graph.apply(node.op, *args)
        if term.value is not None and not math.isfinite(term.value):
            message = "This number is too large: a computer holds up to about 10³⁰⁸."
            if (
                math.isnan(term.value)
                or node.op in {"log", "atanh"}
                or 0 in (a.value for a in args)
            ):
                message = "This has no value among the real numbers."
            raise fault(message, node.start, node.end)
        return term

    return fold(expression.tree, visit)


def as_tree(term: Term, variables: Sequence[str]) -> Node:
    """Turn a term that `lower` made, or a part of it, back into a tree."""
    nodes = {index: Node("variable", 0, 0, text=name) for index, name in enumerate(variables)}
    for index in term.graph.needed([term]):
        op, places, value = term.graph.entries[index]
        args = tuple(nodes[place] for place in places)
        if value is not None:
            size = Node("number", 0, 0, text=repr(abs(value)))
            nodes[index] = Node("neg", 0, 0, (size,)) if value < 0 else size
        elif op == "square":
            nodes[index] = Node("pow", 0, 0, (*args, Node("number", 0, 0, text="2")))
        elif args:
            nodes[index] = Node(_IN_A_TREE.get(op, op), 0, 0, args)
    return nodes[term.index]


def _power(base: Term, exponent: Term) -> Term:
    n = exponent.value
    if base.value == math.e:
        return exponent.then("exp")
    if n is None or base.value is not None:
        return base.then("pow", exponent)
    # |u|² and (√u)² are smooth at u = 0, though the chain rule cannot see that.
    if base.op == "abs" and n % 2 == 0:
        base = base.args[0]
    if base.op == "sqrt" and n >= 2:
        return _power(base.args[0].then("unless_negative"), exponent / 2)
    if base.op == "cbrt" and n % 3 == 0:
        return _power(base.args[0], exponent / 3)
    if n == 0.5:
        return base.then("sqrt")
    if n % 1 or not 0 < abs(n) <= _HIGHEST_BY_MULTIPLYING:
        return base.then("pow", exponent)
    result = base
    for bit in f"{int(abs(n)):b}"[1:]:
        result = result.then("square")
        result = result.then("mul", base) if bit == "1" else result
    return result if n > 0 else 1 / result


def _product(u: Term, v: Term) -> Term:
    return _power(u, u.graph.term(2)) if u == v else u.then("mul", v)


def _exponents(total: Term) -> list[Term] | None:
    """Return a and b if a sum can be written eᵃ + eᵇ. A positive constant c counts as e^(ln c)."""
    parts = total.args if total.op == "add" else []
    if parts and all(part.op == "exp" or (part.value or 0) > 0 for part in parts):
        return [part.args[0] if part.op == "exp" else part.then("log") for part in parts]
    return None


def _logarithm(u: Term, base: Term | None = None) -> Term:
    # log(1 + eˣ) is an ordinary number long after eˣ has overflowed.
    exponents = _exponents(u)
    natural = u.graph.apply("logaddexp", *exponents) if exponents else u.then("log")
    return natural if base is None else natural / base.then("log")


def _quotient(u: Term, v: Term) -> Term:
    if u.op == "exp" and u in v.args and (exponents := _exponents(v)):
        own = v.args.index(u)
        return (exponents[own] - exponents[1 - own]).then("sigmoid")
    return u / v


def _root(u: Term, degree: Term) -> Term:
    if degree.value == 3:
        return u.then("cbrt")
    if degree.value is not None and degree.value % 2 == 1:
        return u.then("sign").then("mul", _power(u.then("abs"), 1 / degree))
    return _power(u, 1 / degree)


def _reciprocal(op: str) -> Callable[[Term], Term]:
    return lambda u: 1 / u.then(op)


def _among(op: str) -> Callable[..., Term]:
    return lambda *terms: reduce(lambda u, v: u.then(op, v), terms)


_COMPOUND: dict[str, Callable[..., Term]] = {
    "group": lambda u: u,
    "mul": _product,
    "div": _quotient,
    "pow": _power,
    "root": _root,
    "log": _logarithm,
    "softplus": lambda u: u.then("logaddexp", 0),
    "hypot": lambda u, v: (u.then("square") + v.then("square")).then("sqrt"),
    "min": _among("min"),
    "max": _among("max"),
    **{name: _reciprocal(op) for name, op in RECIPROCALS.items()},
}
