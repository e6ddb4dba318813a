"""From tokens to a tree. What could be read two ways is refused, with both readings."""

from itertools import pairwise

from lark import Token as LarkToken
from lark import UnexpectedToken
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive, v_args

from thalweg.basics.inputs import InputError
from thalweg.basics.words import counted
from thalweg.formulas.brackets import TOO_DEEP
from thalweg.formulas.grammar import grammar, plain_characters
from thalweg.formulas.tokens import Token
from thalweg.formulas.tree import MOST_LEVELS, Node, brief, fault
from thalweg.formulas.vocabulary import ARGUMENTS, INVERSES

_DEGREES = {"√": "2", "∛": "3", "∜": "4"}
_COMMA = "A comma only separates the arguments of a function, as in max(x, y)."


def parse(tokens: list[Token], text: str) -> Node:
    """Parse the formula's right-hand side."""
    parser = grammar().parse_interactive(start="formula")
    for number, token in enumerate([*tokens, None]):
        try:
            if token is None:
                parsed = parser.feed_token(LarkToken("$END", ""))
            else:
                parser.feed_token(LarkToken(token.kind, token.text, token.start, end_pos=token.end))
        except UnexpectedToken:
            raise _misplaced(token, tokens[:number], text) from None
    try:
        return _single(_Builder(plain_characters(text)).transform(parsed))
    except VisitError as error:
        raise error.orig_exc from None


def _misplaced(token: Token | None, before: list[Token], text: str) -> InputError:
    def typed(token: Token) -> str:
        return f"“{brief(text[token.start : token.end])}”"

    last = before[-1] if before else None
    if token and token.kind == "SEMICOLON":
        return token.fault("Type one formula only. Commas, not semicolons, separate arguments.")
    if last and last.kind in {"FUNCTION", "BASE"}:
        name = next(p for p in reversed(before) if p.kind == "FUNCTION")._replace(end=last.end)
        return name.fault(f"{typed(name)} is a function, and needs an argument such as (x).")
    if last and last.kind == "FRAC":
        return last.fault("A fraction needs two parts in braces, as in \\frac{x}{2}.")
    if token is None:
        assert last is not None
        return last.fault(f"The formula ends too soon: something must follow {typed(last)}.")
    if token.kind == "COMMA":
        return token.fault(_COMMA)
    if last is None:
        return token.fault(f"A formula cannot begin with {typed(token)}.")
    return token.fault(f"Something is missing between {typed(last)} and {typed(token)}.")


def _span(part: Node | LarkToken) -> tuple[int, int]:
    if isinstance(part, Node):
        return part.start, part.end
    return part.start_pos or 0, part.end_pos or 0


def _node(
    op: str, first: Node | LarkToken, last: Node | LarkToken, *args: Node, level: int = 0
) -> Node:
    level = max(level, *(arg.level for arg in args))
    node = Node(op, _span(first)[0], _span(last)[1], tuple(map(_single, args)), level=level)
    if level > MOST_LEVELS:
        raise fault(TOO_DEEP, node.start, node.end)
    return node


def _single(node: Node) -> Node:
    if node.op == "group" and len(node.args) > 1:
        raise fault(_COMMA, node.args[0].end, node.args[1].start)
    return node


def _inside(node: Node) -> int:
    """Return the nesting level of a node that contains `node`. A bracket already counts as one."""
    return node.level + (node.op != "group")


def _is_minus_one(node: Node) -> bool:
    while node.op == "group":
        node = node.args[0]
    return node.op == "neg" and node.args[0].text == "1"


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[LarkToken, Node]):
    """One method for each rule of the grammar."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text
        self._chains: dict[Node, tuple[Node, ...]] = {}

    def formula(self, tree: Node) -> Node:
        return tree

    def leaf(self, token: LarkToken) -> Node:
        return Node(token.type.lower(), *_span(token), text=str(token))

    def group(self, opening: LarkToken, *parts: Node | LarkToken) -> Node:
        items = tuple(_single(part) for part in parts if isinstance(part, Node))
        level = max(item.level for item in items) + 1
        if level > MOST_LEVELS:
            raise fault(TOO_DEEP, *_span(opening))
        return Node("group", _span(opening)[0], _span(parts[-1])[1], items, level=level)

    def bars(self, opening: LarkToken, inner: Node, closing: LarkToken) -> Node:
        return _node("abs", opening, closing, inner, level=inner.level + 1)

    def fraction(self, command: LarkToken, above: Node, below: Node) -> Node:
        return _node("div", command, below, above, below)

    def prefix(self, sign: LarkToken, operand: Node) -> Node:
        # One sign is no level of its own, so that the limit counts what the visitor sees.
        level = operand.level + (self._text[operand.start] in "+-")
        node = _node("neg" if sign == "-" else "group", sign, operand, operand, level=level)
        if operand in self._chains:
            self._chains[node] = self._chains[operand]
        return node

    def binary(self, left: Node, symbol: LarkToken, right: Node) -> Node:
        if symbol.type == "OVER" and right in self._chains:
            head = self._chains[right][0]
            above, rest = self._typed(left.start, right.start), self._typed(head.end, right.end)
            raise self._two_ways(
                left.start,
                right.end,
                f"({self._typed(left.start, head.end)}){rest}",
                f"{above}({self._typed(right.start, right.end)})",
            )
        op = {"TIMES": "mul", "OVER": "div"}.get(symbol.type, "add" if symbol == "+" else "sub")
        return _node(op, left, right, left, right)

    def raised(self, base: Node, _symbol: LarkToken, exponent: Node) -> Node:
        level = _inside(exponent) if exponent.args else 0
        return _node("pow", base, exponent, base, exponent, level=level)

    def chain(self, *factors: Node) -> Node:
        product = factors[0]
        for left, right in pairwise(factors):
            self._check_neighbors(left, right)
            product = _node("mul", product, right, product, right)
        if len(factors) > 1:
            self._chains[product] = factors
        return product

    def _check_neighbors(self, left: Node, right: Node) -> None:
        base = right.args[0] if right.op == "pow" else right
        one, other = self._typed(left.start, left.end), self._typed(right.start, right.end)
        if right.op == "number" or base.op == left.op == "number":
            message = f"An operator such as * or ^ is missing between “{one}” and “{other}”."
            raise fault(message, right.start, right.end)
        if left.end != right.start:
            return
        if left.op == "number" and self._text[right.start] in "¼½¾⅓⅔⅛":
            raise self._two_ways(left.start, right.end, f"({one} + {other})", f"{one}*{other}")
        index = base.args[0].text if base.op == "group" else ""
        if left.op == "variable" and index in {"0", "1", "2"}:
            raise self._two_ways(left.start, base.end, f"{one}{index}", f"{one}*{index}")
        if left.op == "pow" and base.op == "variable":
            # x^2y is x²y to everyone, but e^2x and 2^xy divide opinion.
            low, high = left.args
            bare = high.args[0] if high.op == "neg" else high
            if bare.op == "variable" or (low.text == "e" and bare.op in {"number", "constant"}):
                lead = self._typed(left.start, high.start)
                power = self._typed(high.start, right.end)
                raise self._two_ways(left.start, right.end, f"{lead}({power})", f"{one}*{other}")

    def function(self, *parts: Node | LarkToken) -> tuple[Node | LarkToken, ...]:
        return parts

    def call(self, function: tuple[Node | LarkToken, ...], group: Node) -> Node:
        return self._call(function, group, group.args, group.level)

    def applied(self, function: tuple[Node | LarkToken, ...] | LarkToken, operand: Node) -> Node:
        if not isinstance(function, LarkToken):
            return self._call(function, operand, (operand,), operand.level + 1)
        degree = Node("number", *_span(function), text=_DEGREES[function])
        op, args = ("sqrt", (operand,)) if function == "√" else ("root", (operand, degree))
        return _node(op, function, operand, *args, level=_inside(operand))

    def _call(
        self, function: tuple[Node | LarkToken, ...], last: Node, args: tuple[Node, ...], level: int
    ) -> Node:
        name, *marks = function
        assert isinstance(name, LarkToken)
        op, order = str(name), marks[-1] if marks and isinstance(marks[-1], Node) else None
        if marks and isinstance(marks[0], LarkToken) and marks[0].type == "BASE":
            args = (*args, Node("number", *_span(marks[0]), text=str(marks[0])))
        if order and _is_minus_one(order):
            if op not in INVERSES:
                message = f"This may mean an inverse function. For a reciprocal, write 1/{op}(x)."
                raise fault(message, _span(name)[0], order.end)
            op, order = INVERSES[op], None
        fewest, most = ARGUMENTS[op]
        if not fewest <= len(args) <= most:
            wanted = counted(fewest, "argument") + (
                " or more" if most > 2 else " or 2" * (most > fewest)
            )
            message = f"“{self._typed(*_span(name))}” takes {wanted}, not {len(args)}."
            raise fault(message, _span(name)[0], last.end)
        if op == "square":
            args = (*args, Node("number", *_span(name), text="2"))
        node = _node("pow" if op == "square" else op, name, last, *args, level=level)
        if order:
            node = _node("pow", name, last, node, order)
        # Bracketed, so that pow(e, 2)x is not taken for e^2x.
        return _node("group", name, last, node) if node.op == "pow" else node

    def _typed(self, start: int, end: int) -> str:
        return brief(self._text[start:end])

    def _two_ways(self, start: int, end: int, one: str, other: str) -> InputError:
        message = f"“{self._typed(start, end)}” can be read two ways. Write {one} or {other}."
        return fault(message, start, end)
