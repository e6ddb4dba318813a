"""A model such as y = b1(1 − exp(−b2 x)): names that are columns are data, the rest parameters."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise
from typing import Any

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import shown
from thalweg.formulas import brackets, names, parsing
from thalweg.formulas.derivatives import gradient, hessian
from thalweg.formulas.graph import Term
from thalweg.formulas.lowering import lower
from thalweg.formulas.pieces import Piece, pieces
from thalweg.formulas.tape import Tape
from thalweg.formulas.tree import MOST_CHARACTERS, MOST_VARIABLES, Expression, brief, fault
from thalweg.formulas.vocabulary import FUNCTIONS
from thalweg.formulas.words import by_alphabet_and_number, identity

_CUSTOMARY = re.compile(r"[^\W\d_](max|min)|K[adim]|E[ag]|(?:[A-Z]{2}|[eil][cd])\d\d")
_BEFORE_EULER = re.compile(r"(?:[a-z]\.|\b1 ?/|pow(?:er)?\(|mathrm\{)$")
_FUNCTION_OF_COLUMNS = re.compile("VARIABLE OPEN VARIABLE( COMMA VARIABLE)* CLOSE")


class Model:
    """Both sides of an equation, and the right side's derivatives by its parameters.

    Each method takes the parameters' values and the columns, which broadcast against each other.
    """

    def __init__(self, text: object, columns: Sequence[str]) -> None:
        left, right = _sides(text, columns)
        used = [piece for piece in [*left, *right] if piece.kind == "VARIABLE"]
        for piece in left:
            if piece.kind == "VARIABLE" and piece.text not in columns:
                raise piece.fault(
                    f"“{brief(piece.text)}” is no column. The left side may use only columns: "
                    f"{brief(', '.join(columns))}."
                )
        self.targets, self.features = (
            tuple(name for name in columns if any(p.text == name for p in side))
            for side in (left, right)
        )
        self.parameters = tuple(
            sorted({p.text for p in used} - {*columns}, key=by_alphabet_and_number)
        )
        if not (self.targets and 0 < len(self.parameters) <= MOST_VARIABLES):
            raise fault(self._what_is_missing(), 0, len(str(text)))
        self.left, self.right = (
            Expression("f", variables, parsing.parse(brackets.paired(side), str(text)), {})
            for variables, side in [(self.targets, left), (self.parameters + self.features, right)]
        )
        self.left_text = left[0].text if len(left) == 1 else str(text).partition("=")[0].strip()
        self._term = lower(self.right)
        self.logit = _logit(self._term)
        """The sigmoid's argument, if the right side is a sigmoid."""

    def _what_is_missing(self) -> str:
        if not self.targets:
            return "The left side must name the column to predict."
        if self.parameters:
            return f"A model can have {MOST_VARIABLES} parameters, not {len(self.parameters)}."
        return "Every name is a column, so there is nothing to fit. Add parameters: y = a + b x."

    def observed(self, columns: Mapping[str, Array]) -> Any:
        """Evaluate the left side."""
        return Tape([lower(self.left)]).on([columns[name] for name in self.targets])[0]

    def output(self, *, before_sigmoid: bool) -> "Output":
        """Give the right side or, where it is a sigmoid, that sigmoid's argument."""
        term = self.logit if before_sigmoid and self.logit else self._term
        return Output(term, len(self.parameters))


class Output:
    """Tapes for a model's value and derivatives, on its parameters and then its features."""

    def __init__(self, term: Term, n: int) -> None:
        self._slopes = gradient(term)[:n]
        self._bends = {at: h for at, h in hessian(self._slopes).items() if at[1] < n}
        self.value, self.with_slopes = Tape([term]), Tape([term, *self._slopes])
        self.is_linear = term.graph.needed(self._slopes)[0] >= n
        """Whether no slope depends on a parameter."""
        self.intercept = next((i for i, slope in enumerate(self._slopes) if slope.value), None)
        """The first parameter that is only added, if there is one."""
        self.amplitudes: tuple[int, ...] = ()
        """Some parameters in which the model is linear, while the others are held."""
        for i in range(n):
            if not any((j, i) in self._bends for j in (*self.amplitudes, i)):
                self.amplitudes += (i,)

    @cached_property
    def bends(self) -> tuple[list[tuple[int, int]], Tape | None]:
        """The places in the upper triangle of the second derivatives that are not 0, and those."""
        return list(self._bends), Tape(list(self._bends.values())) if self._bends else None


def _sides(text: object, columns: Sequence[str]) -> tuple[list[Piece], list[Piece]]:
    if not isinstance(text, str) or len(text) > MOST_CHARACTERS:
        wanted = f'text of at most {MOST_CHARACTERS:,} characters, such as "y = a + b x"'
        raise fault(f"The model must be {wanted}, not {shown(text)}.", 0, 0)
    found = pieces(text if "=" in text else text.replace("~", "=", 1))
    signs = [i for i, piece in enumerate(found) if piece.kind == "EQUALS"]
    if len(signs) != 1 or signs[0] in (0, len(found) - 1):
        raise fault("A model is an equation, such as y = a + b x.", 0, len(text))
    # A column called exp or power is the function only before a bracket.
    namesakes = {name.lower() for name in columns} & FUNCTIONS.keys()
    known = [name for name in columns if name.lower() not in namesakes]
    for at, (piece, after) in enumerate(pairwise([*found, found[0]])):
        if piece.kind == "WORD" and after.kind != "OPEN":
            if piece.text.lower() in namesakes:
                found[at] = piece._replace(kind="VARIABLE")
            elif _is_one_name(piece.text, columns):
                known.append(piece.text)
    found = names.named(found, [], known)
    found = [
        _as_column(_as_euler_or_name(piece, after, text, columns), columns)
        for piece, after in pairwise([*found, found[0]])
    ]
    sign = next(i for i, piece in enumerate(found) if piece.kind == "EQUALS")
    left = found[:sign]
    if _FUNCTION_OF_COLUMNS.fullmatch(" ".join(piece.kind for piece in left)):
        left = left[:1]  # N(t) is the column N, and no product.
    return left, found[sign + 1 :]


def _as_euler_or_name(piece: Piece, after: Piece, text: str, columns: Sequence[str]) -> Piece:
    """Raised to a power, e is Euler's number. In a + b x + e, or (x/e)^b, it is a name."""
    if piece.kind not in {"CONSTANT", "VARIABLE"} or piece.text not in {"e", "E"}:
        return piece
    letter, before = "E" if text[piece.start] == "E" else "e", text[: piece.start].rstrip()
    is_base = before.endswith(("(", "{")) and re.match(r"\s*[)}]\s*(\^|\*\*)", text[piece.end :])
    is_euler = after.kind == "POWER" or is_base or _BEFORE_EULER.search(before[-12:])
    if is_euler and letter not in columns:
        return piece._replace(kind="CONSTANT", text="e")
    return piece._replace(kind="VARIABLE", text=letter)


def _is_one_name(word: str, columns: Sequence[str]) -> bool:
    """Vmax is no slip for max. A mistyped column is no product, so that it gets noticed."""
    lower, known = word.lower(), [name.lower() for name in columns if len(name) > 3]
    if len(word) > 2 and word.isalpha() and not any(name in lower for name in (*known, *FUNCTIONS)):
        return bool(get_close_matches(lower, known, cutoff=0.7))
    return bool(_CUSTOMARY.fullmatch(word))


def _as_column(piece: Piece, columns: Sequence[str]) -> Piece:
    """Price is the column price. A single letter keeps its case, as T is seldom the time t."""
    if piece.kind != "VARIABLE" or piece.text in columns:
        return piece
    alike = [name for name in columns if identity(name) == identity(piece.text)]
    is_plain = len(piece.text) > 1 or identity(piece.text) in {"x", "y"}
    return piece._replace(text=alike[0]) if len(alike) == 1 and is_plain else piece


def _logit(term: Term) -> Term | None:
    """Find the z of sigmoid(z), also where that is spelled 1/(1 + exp(−z))."""
    if term.op == "sigmoid":
        return term.args[0]
    if term.op == "div" and term.args[0].value == 1 and term.args[1].op == "add":
        one, power = term.args[1].args
        return -power.args[0] if one.value == 1 and power.op == "exp" else None
    return None
