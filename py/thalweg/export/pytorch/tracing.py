"""NumPy code written out as PyTorch, by running it on arrays that remember how they were made."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np

from thalweg.export import source

_OPERATORS = {
    "add": ast.Add, "subtract": ast.Sub, "multiply": ast.Mult, "divide": ast.Div,
    "power": ast.Pow, "matmul": ast.MatMult, "bitwise_and": ast.BitAnd, "bitwise_or": ast.BitOr,
}  # fmt: skip
_COMPARISONS = {
    "less": ast.Lt, "less_equal": ast.LtE, "greater": ast.Gt, "greater_equal": ast.GtE,
}  # fmt: skip
_FUNCTIONS = {
    "absolute", "arccos", "arcsin", "arctan", "arctan2", "cos", "cosh", "exp", "expm1", "hypot",
    "log", "log1p", "logaddexp", "maximum", "mean", "minimum", "reciprocal", "sign", "sin", "sinh",
    "sqrt", "square", "sum", "tan", "tanh", "where",
}  # fmt: skip
"""Those that PyTorch has under NumPy's name."""


class UntraceableError(Exception):
    """The code does something that has no translation."""


class Traced(np.ndarray[Any, Any]):
    """An array of a known shape, with the code that computes it.

    It holds NaN, so that whatever is computed from it unnoticed cannot pass for a constant.
    """

    node: ast.expr

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **named: Any) -> Any:
        if (ufunc, method) == (np.add, "reduce") and named.keys() <= {"axis"}:
            return self.sum(axis=named.get("axis", 0))
        if method != "__call__" or named.keys() - {"out"}:
            raise UntraceableError(f"{ufunc.__name__}.{method}")
        plain = list(map(_plain, args))
        shape = np.shape(ufunc(*plain)) if ufunc is np.matmul else np.broadcast(*plain).shape
        return _traced(_operation(ufunc.__name__, args), shape)

    def __array_function__(self, function: Any, _: Any, args: Any, named: Any) -> Any:
        result = function(*map(_plain, args), **named)
        if function in (np.shape, np.ndim):
            return result
        return _traced(_call(function.__name__, args, named), np.shape(result))

    def __getitem__(self, index: Any) -> Any:
        node = ast.Subscript(self.node, ast.parse(repr(index), mode="eval").body)
        return _traced(node, np.shape(_plain(self)[index]))

    def __iter__(self) -> Iterator[Any]:
        return (self[i] for i in range(len(self)))

    def __bool__(self) -> NoReturn:
        raise UntraceableError("a branch on a value")

    def tolist(self) -> Any:
        return list(self)

    def reshape(self, *shape: Any, **named: Any) -> Any:
        shape = _plain(self).reshape(*shape, **named).shape
        method = ast.Attribute(self.node, "reshape")
        return _traced(ast.Call(method, [ast.Constant(shape)], []), shape)

    def sum(self, *args: Any, **named: Any) -> Any:
        return np.sum(self, *args, **named)

    def mean(self, *args: Any, **named: Any) -> Any:
        return np.mean(self, *args, **named)


class _Table(ast.Name):
    """A constant array, which is defined above the function."""

    values: Any


def symbol(code: str, shape: tuple[int, ...]) -> Traced:
    """Make an operand that prints as this code."""
    return _traced(ast.Name(code), shape)


def _traced(node: ast.expr, shape: tuple[int, ...]) -> Traced:
    array = np.full(shape, np.nan).view(Traced)
    array.node = node
    return array


def _plain(value: Any) -> Any:
    return np.ones(value.shape) if isinstance(value, Traced) else value


def _node(value: Any) -> ast.expr:
    if isinstance(value, Traced):
        return value.node
    values = np.asarray(value, float)
    if not np.isfinite(values).all():
        raise UntraceableError("a value that was computed outside NumPy's operators")
    if values.ndim:
        table = _Table("")
        table.values = values
        return table
    return ast.parse(repr(float(values)).removesuffix(".0"), mode="eval").body


def _operation(name: str, args: tuple[Any, ...]) -> ast.expr:
    left, right = _node(args[0]), _node(args[-1])
    if name == "negative":
        return ast.UnaryOp(ast.USub(), left)
    if name in _COMPARISONS:
        return ast.Compare(left, [_COMPARISONS[name]()], [right])
    if name not in _OPERATORS:
        return _call(name, args, {})
    neutral = {"add": 0, "subtract": 0, "multiply": 1, "divide": 1}.get(name)
    if getattr(right, "value", ...) == neutral:
        return left
    if getattr(left, "value", ...) == neutral and name in {"add", "multiply"}:
        return right
    if name == "multiply" and left is right:
        return ast.BinOp(left, ast.Pow(), ast.Constant(2))
    return ast.BinOp(left, _OPERATORS[name](), right)


def _call(name: str, args: tuple[Any, ...], named: dict[str, Any]) -> ast.expr:
    if name not in _FUNCTIONS or (name in {"sum", "mean"} and args[1:]):
        raise UntraceableError(name)
    # PyTorch's functions refuse plain numbers.
    tensors = [
        _node(arg) if np.ndim(arg) or isinstance(arg, Traced) else ast.Name(source.tensor(arg))
        for arg in args
    ]
    keywords = [ast.keyword(key, ast.Constant(value)) for key, value in named.items()]
    return ast.Call(ast.Name(f"torch.{name}"), tensors, keywords)


def written(result: Any) -> tuple[list[str], list[str]]:
    """Return the constant arrays and the lines of a function that returns a traced result."""
    root, uses = _node(result), Counter[ast.AST]()
    tables: list[str] = []
    lines: list[str] = []
    names: dict[ast.AST, ast.Name] = {}

    def count(node: ast.AST) -> None:
        uses[node] += 1
        for child in ast.iter_child_nodes(node) if uses[node] == 1 else ():
            count(child)

    class Namer(ast.NodeTransformer):
        """Names what is used twice, so that it is written once."""

        def visit(self, node: ast.AST) -> ast.AST:
            if node in names:
                return names[node]
            self.generic_visit(node)
            if isinstance(node, _Table):
                names[node] = ast.Name(f"C{len(tables) + 1}")
                tables.append(f"{names[node].id} = {source.tensor(node.values)}")
            elif uses[node] > 1 and isinstance(node, ast.BinOp | ast.Call | ast.Compare):
                names[node] = ast.Name(f"t{len(lines) + 1}")
                lines.append(f"{names[node].id} = {ast.unparse(node)}")
            return names.get(node, node)

    count(root)
    last = ast.unparse(Namer().visit(root))
    return tables, [*lines, f"return {last}"]
