"""Differentiating a graph. A derivative is more entries in the same graph."""

from collections import defaultdict
from collections.abc import Iterator

from thalweg.formulas.graph import Graph, Operand, Term
from thalweg.formulas.primitives import PRIMITIVES

_MOST_IN_FORWARD_MODE = 2
"""Variables. Forward mode costs a pass for each, and reverse mode one longer pass for all."""


def gradient(f: Term) -> list[Term]:
    """Return the gradient's terms. Their total size is proportional to the formula's."""
    graph = f.graph
    n = len(graph.variables)
    slopes = _forward_mode(graph, [f])[f.index] if n <= _MOST_IN_FORWARD_MODE else _reverse_mode(f)
    return [slopes.get(i) or graph.term(0) for i in range(n)]


def hessian(slopes: list[Term]) -> dict[tuple[int, int], Term]:
    """Return the entries of the upper triangle that are not zero everywhere, by row and column."""
    found = _forward_mode(slopes[0].graph, slopes)
    return {(i, j): h for i, g in enumerate(slopes) for j, h in found[g.index].items() if j >= i}


def _partials(term: Term) -> Iterator[tuple[int, Operand]]:
    """Pair each argument's index with the derivative by that argument."""
    args = term.graph.entries[term.index].args
    partials = PRIMITIVES[term.op].partials(term, *term.args)
    return zip(args, partials if len(args) == 2 else [partials], strict=True)


def _forward_mode(graph: Graph, outputs: list[Term]) -> dict[int, dict[int, Term]]:
    """Differentiate in forward mode. Return each entry's nonzero partials, by variable.

    Output i is not differentiated by the variables before the i-th, since a Hessian is symmetric.
    """
    order, zero = graph.needed(outputs), graph.term(0)
    first = {term.index: i for i, term in reversed(list(enumerate(outputs)))}
    for index in reversed(order):
        for arg in graph.entries[index].args:
            first[arg] = min(first.get(arg, len(outputs)), first[index])

    slopes: dict[int, dict[int, Term]] = defaultdict(dict)
    slopes.update({variable.index: {variable.index: graph.term(1)} for variable in graph.variables})
    for index in order:
        if not any(slopes[arg] for arg in graph.entries[index].args):
            continue
        totals: dict[int, Term] = {}
        for arg, partial in _partials(Term(graph, index)):
            for by, slope in slopes[arg].items():
                if by >= first[index]:
                    part = slope if partial == 1 else slope * partial
                    totals[by] = totals[by] + part if by in totals else part
        slopes[index] = {by: total for by, total in totals.items() if total.index != zero.index}
    return slopes


def _reverse_mode(f: Term) -> dict[int, Term]:
    """Differentiate in reverse mode. Return the derivative of f with respect to each entry."""
    graph = f.graph
    slopes = {f.index: graph.term(1)}
    for index in reversed(graph.needed([f])):
        if not graph.entries[index].args:
            continue
        for arg, partial in _partials(Term(graph, index)):
            if graph.entries[arg].value is None:
                part = slopes[index] * partial
                slopes[arg] = slopes[arg] + part if arg in slopes else part
    return slopes
