"""A computation graph in which equal subexpressions are stored once."""

import math
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from thalweg.formulas.primitives import PRIMITIVES

Operand: TypeAlias = "Term | float"


class Entry(NamedTuple):
    """A primitive applied to earlier entries, or a "variable" or a "constant"."""

    op: str
    args: tuple[int, ...] = ()
    value: float | None = None


@dataclass(frozen=True, slots=True)
class Term:
    """A handle on an entry of a graph. Arithmetic on terms adds entries.

    `*` is the "chain" product, for use in derivatives. A formula's own products are "mul".
    """

    graph: "Graph"
    index: int

    @property
    def op(self) -> str:
        """The entry's operation."""
        return self.graph.entries[self.index].op

    @property
    def args(self) -> list["Term"]:
        """What the operation is applied to."""
        return [Term(self.graph, index) for index in self.graph.entries[self.index].args]

    @property
    def value(self) -> float | None:
        """The number, if this is a constant."""
        return self.graph.entries[self.index].value

    def then(self, op: str, *others: Operand) -> "Term":
        """Apply a primitive to this term and any others."""
        return self.graph.apply(op, self, *others)

    def __neg__(self) -> "Term":
        return self.then("neg")

    def __add__(self, other: Operand) -> "Term":
        return self.then("add", other)

    def __sub__(self, other: Operand) -> "Term":
        return self.then("sub", other)

    def __rsub__(self, other: float) -> "Term":
        return self.graph.apply("sub", other, self)

    def __mul__(self, other: Operand) -> "Term":
        return self.then("chain", other)

    def __truediv__(self, other: Operand) -> "Term":
        return self.then("div", other)

    def __rtruediv__(self, other: float) -> "Term":
        return self.graph.apply("div", other, self)

    __radd__, __rmul__ = __add__, __mul__


class Graph:
    """Entries in an order in which they can be computed. The variables come first."""

    def __init__(self, variables: int) -> None:
        self.entries = [Entry("variable")] * variables
        self._places: dict[Entry, int] = {}
        self.variables = [Term(self, index) for index in range(variables)]

    def _enter(self, entry: Entry) -> Term:
        if entry not in self._places:
            self._places[entry] = len(self.entries)
            self.entries.append(entry)
        return Term(self, self._places[entry])

    def term(self, operand: Operand) -> Term:
        """Return a number as a constant term, or a term unchanged."""
        if isinstance(operand, Term):
            return operand
        return self._enter(Entry("constant", value=float(operand) + 0.0))

    def apply(self, op: str, *operands: Operand) -> Term:
        """Return the term for an operation, with constants folded and existing entries reused."""
        terms = [self.term(operand) for operand in operands]
        if op in {"add", "mul", "chain"}:
            terms.sort(key=lambda term: (term.value is None, term.index))
        if op == "chain" and 0 in (terms[0].value, terms[1].value):
            return self.term(0)
        if all(term.value is not None for term in terms):
            with np.errstate(all="ignore"):
                return self.term(PRIMITIVES[op].on_arrays(*(np.float64(t.value) for t in terms)))
        return _shortcut(op, terms[0], terms[-1]) or self._enter(
            Entry(op, tuple(term.index for term in terms))
        )

    def needed(self, outputs: list[Term]) -> list[int]:
        """List the entries on which the outputs depend, in order."""
        wanted = {term.index for term in outputs}
        for index in range(max(wanted), 0, -1):
            if index in wanted:
                wanted.update(self.entries[index].args)
        return sorted(wanted)


def _shortcut(op: str, u: Term, v: Term) -> Term | None:
    """Simplify u + 0, 1·u, −(−u) and the like, or return None. A constant operand comes first."""
    if (op, u.value) in {("add", 0), ("mul", 1), ("chain", 1)}:
        return v
    if (op, v.value) in {("sub", 0), ("div", 1), ("pow", 1)}:
        return u
    if (op, u.value) in {("sub", 0), ("mul", -1), ("chain", -1)}:
        return -v
    if op == "neg" and u.op == "neg":
        return u.args[0]
    if op == "add" and v.op == "neg":
        return u - v.args[0]
    if op == v.op == "chain" and u.value is not None and v.args[0].value is not None:
        product = u.value * v.args[0].value
        return product * v.args[1] if product and math.isfinite(product) else None
    return None
