"""A model such as y = b1(1 − exp(−b2 x)): names that are columns are data, the rest parameters."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError, shown
from thalweg.formulas import brackets, parsing
from thalweg.formulas.derivatives import gradient, hessian
from thalweg.formulas.graph import Term
from thalweg.formulas.lowering import lower
from thalweg.formulas.names import Known, checked_names, resolve_words
from thalweg.formulas.tape import Tape
from thalweg.formulas.tokens import Token, tokenize
from thalweg.formulas.tree import MOST_CHARACTERS, MOST_VARIABLES, Expression, brief, fault
from thalweg.formulas.vocabulary import FUNCTIONS
from thalweg.formulas.words import as_variable, by_alphabet_and_number

_BEFORE_EULER = re.compile(r"(?:[a-z]\.|\b1 ?/|pow(?:er)?\(|mathrm\{)$")
_FUNCTION_OF_COLUMNS = re.compile("VARIABLE OPEN VARIABLE( COMMA VARIABLE)* CLOSE")
MOST_PARAMETERS = MOST_VARIABLES + 1
"""A weight for each of that many features, and an intercept."""


class Model:
    """Both sides of an equation, and the right side's derivatives by its parameters.

    Each method takes the parameters' values and the columns, which broadcast against each other.
    """

    def __init__(
        self,
        text: object,
        columns: Sequence[str],
        names: object = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        """Words in `names` are read as themselves. `headers` maps a header to its column."""
        decided = checked_names(names)
        left, right = sides(text, columns, decided, headers or {})
        used = [token for token in [*left, *right] if token.kind == "VARIABLE"]
        for token in left:
            if token.kind == "VARIABLE" and token.text not in columns:
                raise token.fault(
                    f"“{brief(token.text)}” is no column. The left side may use only columns: "
                    f"{brief(', '.join(columns))}."
                )
        self.targets, self.features = (
            tuple(name for name in columns if any(p.text == name for p in side))
            for side in (left, right)
        )
        self.parameters = tuple(
            sorted({p.text for p in used} - {*columns}, key=by_alphabet_and_number)
        )
        self.names = sorted(self.parameters)
        """A scene stores these, so that its text is always read the same way."""
        if "=" not in str(text) and {*self.parameters} <= {"I"} - {*decided}:
            raise fault(_instead_of_r(str(text)), 0, len(str(text)))
        if not (self.targets and 0 < len(self.parameters) <= MOST_PARAMETERS):
            raise fault(self._what_is_missing(), 0, len(str(text)))
        # A lone parameter asks for the mean, unless it looks like a column. In anything longer, a
        # column was probably mistyped.
        if not self.features and not {*self.parameters} <= {*decided}:
            others = [name for name in columns if name not in self.targets]
            if len(right) > 1 or self._likely_column(others):
                raise self._without_columns(others, right)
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
            return f"A model can have {MOST_PARAMETERS} parameters, not {len(self.parameters)}."
        return "Every name is a column, so there is nothing to fit. Add parameters: y = a + b x."

    def _likely_column(self, others: Sequence[str]) -> str:
        """Return a question about the first parameter that looks like a column, or ""."""
        slips = (
            f" Did you mean {column} for {name}?"
            for name in self.parameters
            for column in others
            if column.lower().startswith(name.lower()) or get_close_matches(name, [column])
        )
        return next(slips, "")

    def _without_columns(self, others: Sequence[str], right: list[Token]) -> InputError:
        """Return the error for a right side that uses no column, with a likely correction."""
        listed = f" The table has {brief(', '.join(others))}." if others else ""
        question = f"The right side uses no column.{listed}{self._likely_column(others)}"
        if len(right) > 1:
            return fault(question, right[0].start, right[-1].end)
        name = right[0].text
        error = right[0].fault(f'{question} To fit a constant, pass names=["{name}"].')
        readings = [{"label": f"{name} as a constant to fit", "names": [name]}]
        vars(error).update(question=question, readings=readings)
        return error

    def observed(self, columns: Mapping[str, Array]) -> Any:
        """Evaluate the left side."""
        return Tape([lower(self.left)]).on([columns[name] for name in self.targets])[0]

    def output(self, *, before_sigmoid: bool) -> "Output":
        """Return the right side or, where it is a sigmoid, that sigmoid's argument."""
        term = self.logit if before_sigmoid and self.logit else self._term
        return Output(term, len(self.parameters))


class Output:
    """Tapes for a model's value and derivatives, on its parameters and then its features."""

    slope_error = 0.0
    """The slopes' relative error beyond rounding."""

    def __init__(self, term: Term, n: int) -> None:
        self.term: Term | None = term
        self.parameters = n
        self._slopes = gradient(term)[:n]
        self._second = {at: h for at, h in hessian(self._slopes).items() if at[1] < n}
        self.value, self.with_slopes = Tape([term]), Tape([term, *self._slopes])
        self.is_linear = term.graph.needed(self._slopes)[0] >= n
        """Whether no slope depends on a parameter."""
        self.intercept = next((i for i, slope in enumerate(self._slopes) if slope.value), None)
        """The first parameter that is only added, if there is one."""
        self.amplitudes: tuple[int, ...] = ()
        """Some parameters in which the model is linear, while the others are held."""
        for i in range(n):
            if not any((j, i) in self._second for j in (*self.amplitudes, i)):
                self.amplitudes += (i,)

    @cached_property
    def with_amplitudes(self) -> Tape:
        """The value, and its slope by each of the `amplitudes`."""
        assert self.term
        return Tape([self.term, *(self._slopes[i] for i in self.amplitudes)])

    @cached_property
    def second_derivatives(self) -> tuple[list[tuple[int, int]], Tape | None]:
        """The indices (i ≤ j) of the nonzero second derivatives, and a tape for their values."""
        return list(self._second), Tape(list(self._second.values())) if self._second else None


def sides(
    text: object, columns: Sequence[str], decided: Collection[str], headers: Mapping[str, str]
) -> tuple[list[Token], list[Token]]:
    """Read the words on both sides of a model."""
    if not isinstance(text, str) or len(text) > MOST_CHARACTERS:
        wanted = f'text of at most {MOST_CHARACTERS:,} characters, such as "y = a + b x"'
        raise fault(f"The model must be {wanted}, not {shown(text)}.", 0, 0)
    found = _with_headers(text, {h: c for h, c in headers.items() if h not in (*columns, *decided)})
    signs = [i for i, token in enumerate(found) if token.kind == "EQUALS"]
    if len(signs) != 1 or signs[0] in (0, len(found) - 1):
        raise fault("A model is an equation, such as y = a + b x.", 0, len(text))

    def known(among: Sequence[str]) -> Known:
        names = [*(name for name in decided if name != "e"), *among]
        return Known(names, any_case=[name for name in among if len(name) > 1])

    # A column called exp or power is the function only before a bracket.
    everything = known(columns)
    for at, (token, after) in enumerate(pairwise([*found, found[0]])):
        is_call = after.kind == "OPEN" and token.text.lower() in FUNCTIONS
        if token.kind == "WORD" and not is_call:
            found[at] = _as_column(token, everything.get(as_variable(token).text), columns)

    def read(side: list[Token], target: str = "") -> list[Token]:
        among = [name for name in columns if name != target and name.lower() not in FUNCTIONS]
        side = resolve_words(side, known(among), among, decided=decided, target=target)
        return [euler_or_name(p, after, text, columns) for p, after in pairwise([*side, side[0]])]

    left = read(found[: signs[0]])
    if _FUNCTION_OF_COLUMNS.fullmatch(" ".join(token.kind for token in left)):
        left = left[:1]  # N(t) is the column N, and no product.
    targets = {token.text for token in left if token.kind == "VARIABLE"}
    return left, read(found[signs[0] + 1 :], targets.pop() if len(targets) == 1 else "")


def _with_headers(text: str, headers: Mapping[str, str]) -> list[Token]:
    """Tokenize a model. A header that is typed exactly, such as "Time (s)", is one token."""
    typed = sorted((h for h in headers if h in text and re.search(r"[^\W\d]", h)), key=len)
    columns = []
    for header in reversed(typed):
        for found in re.finditer(rf"(?<![\w.]){re.escape(header)}(?!\w)", text):
            columns.append(Token("VARIABLE", headers[header], *found.span()))
            text = text[: found.start()] + "0".ljust(len(header)) + text[found.end() :]
    placed = {column.start: column for column in columns}
    equation = text if "=" in text else text.replace("~", "=", 1)
    return [placed.get(token.start, token) for token in tokenize(equation)]


def _as_column(word: Token, name: str | None, columns: Sequence[str]) -> Token:
    return word._replace(kind="VARIABLE", text=name) if name and name in columns else word


def euler_or_name(token: Token, after: Token, text: str, columns: Sequence[str]) -> Token:
    """Raised to a power, e is Euler's number. In a + b x + e, or (x/e)^b, it is a name."""
    if token.kind not in {"CONSTANT", "VARIABLE"} or token.text != "e":
        return token
    before = text[: token.start].rstrip()
    is_base = before.endswith(("(", "{")) and re.match(r"\s*[)}]\s*(\^|\*\*)", text[token.end :])
    is_euler = after.kind == "POWER" or is_base or _BEFORE_EULER.search(before[-12:])
    return token._replace(kind="CONSTANT" if is_euler and "e" not in columns else "VARIABLE")


def _instead_of_r(text: str) -> str:
    """Return the message for a formula in R's notation, with the equation to type instead."""
    left, _, right = text.partition("~")
    terms = list[str]()
    for term in re.split(r"\+(?![^(]*\))", right):
        factors = [f.strip() for f in re.split(r"\*(?![^(]*\))", term)][:4]
        factors = [re.sub(r"^I\(([^+-]*)\)$|^I(?=\()", r"\1", factor) for factor in factors]
        terms += (" ".join(c) for k in range(len(factors)) for c in combinations(factors, k + 1))
    is_plain = not re.search(r"[-^/](?![^(]*\))|(^|\+)\s*\d", right)
    written = "".join(f" + b{i} {term}" for i, term in enumerate(dict.fromkeys(terms), 1))
    equation = f"type {left.strip()} = b0{written}" if is_plain else "as in y = a + b x"
    return f"This is R’s notation. A model names its parameters: {equation}"


def _logit(term: Term) -> Term | None:
    """Find the z of sigmoid(z), also where that is spelled 1/(1 + exp(−z))."""
    if term.op == "sigmoid":
        return term.args[0]
    if term.op == "div" and term.args[0].value == 1 and term.args[1].op == "add":
        one, power = term.args[1].args
        return -power.args[0] if one.value == 1 and power.op == "exp" else None
    return None
