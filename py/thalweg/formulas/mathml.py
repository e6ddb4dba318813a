"""An expression typeset as MathML, in plain data: [tag, child, …], with text as strings."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from thalweg.formulas.tree import Expression, Node, fold
from thalweg.formulas.vocabulary import GREEK, INVERSES, stem_and_index

Element: TypeAlias = list[Any]

_SUM, _SIGNED, _PRODUCT, _CALL, _POWER, _ATOM = range(6)
_SPELLED = {"log": "ln", "sign": "sgn", **{a: f"arc{name}" for name, a in INVERSES.items()}}
_MOST_LISTED = 6
_INVISIBLE_TIMES, _APPLY = "\u2062", "\u2061"


class _Row(NamedTuple):
    """A row of MathML elements, and the precedence of its outermost operator."""

    items: list[Element]
    precedence: int

    @property
    def element(self) -> Element:
        return self.items[0] if len(self.items) == 1 else ["mrow", *self.items]

    def bracketed_below(self, precedence: int) -> list[Element]:
        """Return the items, in brackets if their precedence is lower than this."""
        return self.items if self.precedence >= precedence else [_fenced(self.items)]


def mathml(expression: Expression) -> Element:
    """Typeset "f(x, y) = …", with just the brackets that the meaning needs."""
    names = [_name(name) for name in expression.variables]
    if len(names) > _MOST_LISTED:
        names[2:-1] = [["mo", "…"]]
    variables = _listed([_Row([name], _ATOM) for name in names])
    left = [_name(expression.name), ["mo", _APPLY], variables]
    return ["mrow", *left, ["mo", "="], *fold(expression.tree, _typeset).items]


def relation(left: Node, sign: str, right: Node) -> Element:
    """Typeset a model or a constraint."""
    return ["mrow", *fold(left, _typeset).items, ["mo", sign], *fold(right, _typeset).items]


def with_numbers(left: Node, right: Node, numbers: Mapping[str, str]) -> Element:
    """Typeset a model with a number, such as "-1.5e-7", for each parameter. "+ −2" is "− 2"."""
    minus = ["mo", "−"]

    def visit(node: Node, args: list[_Row]) -> _Row:
        if node.op == "variable" and (text := numbers.get(node.text)):
            size = _number(text.removeprefix("-"))
            return _Row([minus, *size.items], _SIGNED) if text.startswith("-") else size
        is_signed = bool(args) and args[-1].precedence == _SIGNED and args[-1].items[0] == minus
        if is_signed and (opposite := {"add": "sub", "sub": "add", "neg": "group"}.get(node.op)):
            unsigned = _Row(args[-1].items[1:], _PRODUCT)
            return _typeset(Node(opposite, node.start, node.end), [*args[:-1], unsigned])
        return _typeset(node, args)

    items = fold(right, visit).items
    if items[0] == minus:  # In a row of its own, a sign is set close.
        items = [["mrow", *items[:2]], *items[2:]]
    return ["mrow", *fold(left, _typeset).items, ["mo", "="], *items]


def _fenced(items: list[Element], left: str = "(", right: str = ")") -> Element:
    return ["mrow", ["mo", left], *items, ["mo", right]]


def _listed(args: list[_Row]) -> Element:
    return _fenced([item for arg in args for item in (["mo", ","], arg.element)][1:])


def _name(name: str) -> Element:
    stem, index = stem_and_index(name)
    letter = ["mi", GREEK.get(stem, stem)]
    return ["msub", letter, ["mn" if index.isdigit() else "mi", index]] if index else letter


def _number(text: str) -> _Row:
    digits, _, power = text.lower().partition("e")
    written = ["mn", f"0{digits}" if digits.startswith(".") else digits.rstrip(".")]
    if not power:
        return _Row([written], _ATOM)
    scale = ["msup", ["mn", "10"], ["mn", str(int(power)).replace("-", "−")]]
    return _Row([scale] if digits == "1" else [written, ["mo", "·"], scale], _PRODUCT)


def _typeset(node: Node, args: list[_Row]) -> _Row:
    match node.op, args:
        case "number", _:
            return _number(node.text)
        case "variable" | "constant", _:
            return _Row([_name(node.text)], _ATOM)
        case "group", [inner]:
            return inner
        case "neg", [inner]:
            return _Row([["mo", "−"], *inner.bracketed_below(_PRODUCT)], _SIGNED)
        case "add" | "sub", [left, right]:
            sign = ["mo", "+" if node.op == "add" else "−"]
            return _Row([*left.items, sign, *right.bracketed_below(_PRODUCT)], _SUM)
        case "mul", [left, right]:
            return _product(left, right)
        case "div", [left, right]:
            return _quotient(node, left, right)
        case "pow", [base, exponent]:
            return _Row(
                [["msup", _Row(base.bracketed_below(_ATOM), _ATOM).element, exponent.element]],
                _POWER,
            )
    return _function(node.op, args)


def _product(left: _Row, right: _Row) -> _Row:
    before, after = left.bracketed_below(_SIGNED), right.bracketed_below(_PRODUCT)
    if ["mo", "/"] in before:
        before = [_fenced(before)]
    lead, tail = after[0], before[-1]
    while lead[0] in {"msup", "msub"}:
        lead = lead[1]
    while tail[0] in {"msup", "msub"}:
        tail = tail[1]
    # Side by side, digits would read as one number, and long names as one word.
    words = any(tag == "mi" and len(text) > 1 for tag, text, *_ in (lead, tail))
    dot = lead[0] in {"mn", "mfrac"} or (words and after[1:2] != [["mo", _APPLY]])
    joint = "·" if dot else "\u2009" if words else _INVISIBLE_TIMES
    return _Row(
        [*before, ["mo", joint], *after], _SIGNED if left.precedence == _SIGNED else _PRODUCT
    )


def _quotient(node: Node, above: _Row, below: _Row) -> _Row:
    # Stacking a/b/c/… would nest without limit.
    if node.args[0].op != "group" and any(item[0] == "mfrac" for item in above.items):
        return _Row(
            [*above.bracketed_below(_PRODUCT), ["mo", "/"], *below.bracketed_below(_CALL)], _PRODUCT
        )
    return _Row([["mfrac", above.element, below.element]], _CALL)


def _function(op: str, args: list[_Row]) -> _Row:
    first = args[0]
    if op == "abs":
        return _Row([_fenced([first.element], "|", "|")], _ATOM)
    if op == "sqrt":
        return _Row([["msqrt", first.element]], _POWER)
    if op in {"cbrt", "root"}:
        return _Row(
            [["mroot", first.element, args[1].element if args[1:] else ["mn", "3"]]], _POWER
        )
    name: Element = ["mi", _SPELLED.get(op, op)]
    if op == "log" and args[1:]:
        name, args = ["msub", ["mi", "log"], args[1].element], [first]
    return _Row([name, ["mo", _APPLY], _listed(args)], _CALL)
