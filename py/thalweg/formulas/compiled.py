"""An expression as a function of a vector, with its exact gradient and Hessian."""

from functools import cached_property

import numpy as np

from thalweg.basics.arrays import Array, Counts, Real
from thalweg.basics.function import Function
from thalweg.formulas.derivatives import gradient, hessian
from thalweg.formulas.graph import Term
from thalweg.formulas.lowering import lower
from thalweg.formulas.primitives import KINKED, PARTIAL, ROOTED
from thalweg.formulas.tape import Tape
from thalweg.formulas.tree import Expression

_POLYNOMIAL = {"variable", "constant", "add", "sub", "neg", "mul", "chain", "square"}


class Compiled(Function):
    """A formula's value and derivatives, with flags for kinks and poles that it may have."""

    def __init__(self, expression: Expression, *, negated: bool = False) -> None:
        self.n = len(expression.variables)
        f = -lower(expression) if negated else lower(expression)
        ops = {f.graph.entries[index].op for index in f.graph.needed([f])}
        self.piecewise = bool(ops & KINKED)
        """Whether f may be level on a patch without being level everywhere."""
        self.rough = bool(ops & (KINKED | ROOTED))
        """Whether f may have a minimum at which the gradient does not vanish."""
        self.partial = bool(ops & PARTIAL)
        """Whether f may have poles or holes."""

        self._term, self._slopes = f, gradient(f)
        self._domain = f if self.partial else None
        self.value_tape = Tape([f])
        self.gradient_tape = Tape(self._slopes, self._domain)

    @cached_property
    def hessian_tape(self) -> tuple[Tape, Counts]:
        """A tape of the Hessian's distinct entries, and the n × n matrix of indices into them."""
        entries = hessian(self._slopes)
        distinct = {self._term.graph.term(0): 0} if 2 * len(entries) < self.n * (self.n + 1) else {}
        places = np.zeros((self.n, self.n), dtype=np.intp)
        for (i, j), term in entries.items():
            places[i, j] = places[j, i] = distinct.setdefault(term, len(distinct))
        return Tape(list(distinct), self._domain), places

    @cached_property
    def is_quadratic(self) -> bool:
        """Whether f is a polynomial of degree 2 at most."""
        graph = self._term.graph
        terms = [Term(graph, index) for index in graph.needed([self._term])]
        is_polynomial = all(
            term.args[1].value if term.op == "div" else term.op in _POLYNOMIAL for term in terms
        )
        return is_polynomial and all(h.value is not None for h in hessian(self._slopes).values())

    @cached_property
    def _both(self) -> Tape:
        return Tape([self._term, *self._slopes], self._domain)

    def f(self, p: Array) -> Real:
        value: Real = self.value_tape(p)[0]
        return value

    def grad(self, p: Array) -> Array:
        return np.asarray(self.gradient_tape(p))

    def hess(self, p: Array) -> Array:
        tape, places = self.hessian_tape
        return np.asarray(tape(p))[places]

    def f_and_grad(self, p: Array) -> tuple[Real, Array]:
        """Evaluate both for little more than the gradient's cost."""
        found = self._both(p)
        return found[0], np.asarray(found[1:])
