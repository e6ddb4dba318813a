"""An expression written as Python, for NumPy or PyTorch. It is made from the tree alone."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from thalweg.formulas.tree import Expression, Node, fold
from thalweg.formulas.vocabulary import CONSTANTS, RECIPROCALS

_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)
_INFIX = {
    "add": (" + ", _SUM), "sub": (" - ", _SUM), "mul": (" * ", _PRODUCT), "div": (" / ", _PRODUCT),
}  # fmt: skip
_IN_NUMPY = {
    "sigmoid": "(1 / (1 + np.exp(-({0}))))",
    "softplus": "np.logaddexp({0}, 0.0)",
    "relu": "np.maximum({0}, 0.0)",
}
_IN_TORCH = {"softplus": "torch.logaddexp({0}, torch.tensor(0.0, dtype=torch.float64))"}


class _Code(NamedTuple):
    text: str
    precedence: int = _ATOM
    is_float: bool = False
    """PyTorch's functions refuse plain floats."""

    def bracketed_below(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


def python(expression: Expression, module: str, names: Sequence[str] | None = None) -> str:
    """Write f as an expression, with the constants' values in place.

    `names` stand for the variables: by default x, or x and y, or else x[0], x[1], x[2], ….
    """
    n = len(expression.variables)
    names = names or ("xy"[:n] if n <= 2 else [f"x[{i}]" for i in range(n)])
    leaves = {name: _Code(code) for name, code in zip(expression.variables, names, strict=True)}
    for name, value in expression.constants.items():
        leaves[name] = _Code(repr(value + 0.0), _SIGNED if value < 0 else _ATOM, is_float=True)

    def visit(node: Node, args: list[_Code]) -> _Code:
        plain = all(arg.is_float for arg in args)
        if node.op == "variable":
            return leaves[node.text]
        if not args:
            return _Code(repr(CONSTANTS.get(node.text) or float(node.text)), is_float=True)
        if node.op == "group":
            return args[0]
        if node.op == "neg":
            return _Code(f"-{args[0].bracketed_below(_POWER)}", _SIGNED, plain)
        if node.op in _INFIX:
            symbol, precedence = _INFIX[node.op]
            return _Code(
                args[0].bracketed_below(precedence)
                + symbol
                + args[1].bracketed_below(precedence + 1),
                precedence,
                plain,
            )
        if node.op == "pow" and node.args[0].text == "e" and node.args[0].op == "constant":
            return _call("exp", args[1:], module)
        if node.op == "pow":
            return _Code(
                f"{args[0].bracketed_below(_ATOM)} ** {args[1].bracketed_below(_SIGNED)}",
                _POWER,
                plain,
            )
        return _call(node.op, args, module)

    return fold(expression.tree, visit).text


def _call(op: str, args: list[_Code], module: str) -> _Code:
    texts = [
        f"torch.tensor({a.text}, dtype=torch.float64)"
        if a.is_float and module == "torch"
        else a.text
        for a in args
    ]
    if op in {"min", "max"}:
        return _Code(reduce(lambda u, v: f"{module}.{op}imum({u}, {v})", texts))
    if op in RECIPROCALS:
        return _Code(f"1 / {module}.{RECIPROCALS[op]}({texts[0]})", _PRODUCT)
    if op == "log" and args[1:]:
        return _Code(f"{module}.log({texts[0]}) / {module}.log({texts[1]})", _PRODUCT)
    if op in {"cbrt", "root"}:
        degree = args[1].bracketed_below(_ATOM) if args[1:] else "3.0"
        if not (degree[0].isdigit() and float(degree) % 2 == 1):
            return _Code(f"({texts[0]}) ** (1 / {degree})", _POWER)
        # Writing the argument twice would double the text with every nested root.
        odd_root = f"lambda u: {module}.sign(u) * abs(u) ** (1 / {degree})"
        return _Code(f"({odd_root})({texts[0]})")
    special = (_IN_TORCH if module == "torch" else _IN_NUMPY).get(op)
    return _Code(special.format(*texts) if special else f"{module}.{op}({', '.join(texts)})")
