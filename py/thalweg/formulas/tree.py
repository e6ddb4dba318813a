"""A formula's syntax tree, and errors that point into its text."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from thalweg.basics.inputs import InputError

T = TypeVar("T")

MOST_CHARACTERS = 5000
MOST_VARIABLES = 50
MOST_LEVELS = 50


@dataclass(frozen=True, eq=False)
class Node:
    """An operation on its arguments, typed from character `start` up to `end`.

    `op` is "number", "constant" or "variable" (which have a `text`), "group" for brackets,
    "neg", "add", "sub", "mul", "div", "pow", or the name of a function.
    """

    op: str
    start: int
    end: int
    args: tuple["Node", ...] = field(default=(), repr=False)
    text: str = ""
    level: int = 0
    """How deeply brackets, functions, signs and exponents nest inside."""


class Expression(NamedTuple):
    """A function. Each "variable" in its tree is one of `variables` or of `constants`."""

    name: str
    variables: tuple[str, ...]
    tree: Node
    constants: Mapping[str, float]

    @property
    def names(self) -> list[str]:
        """The sorted names. A scene stores them, so that its text is always read the same way."""
        return sorted([*self.variables, *self.constants])


def fold(tree: Node, visit: Callable[[Node, list[T]], T]) -> T:
    """Combine the tree from its leaves up. A long sum is a deep tree, so this does not recurse."""
    order, pending = [], [tree]
    while pending:
        order.append(pending.pop())
        pending += order[-1].args
    results: list[T] = []
    for node in reversed(order):
        first = len(results) - len(node.args)
        results[first:] = [visit(node, results[first:])]
    return results[0]


def names_in(*trees: Node) -> set[str]:
    """Collect the variables and constants that some trees mention."""

    def visit(node: Node, below: list[set[str]]) -> set[str]:
        return {node.text} if node.op == "variable" else set().union(*below)

    return {name for tree in trees for name in fold(tree, visit)}


def fault(message: str, start: int, end: int) -> InputError:
    """Return an InputError whose `position` and `length` mark the offending characters."""
    error = InputError(message)
    vars(error).update(position=start, length=end - start)
    return error


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Set the `field` of any InputError raised inside: the argument that its `position` is in."""
    try:
        yield
    except InputError as error:
        vars(error).update(field=field)
        raise


def too_many(count: int) -> str:
    """Return the message for a formula with too many variables."""
    return f"A formula can have {MOST_VARIABLES} variables, and this has {count:,}."


def brief(text: str) -> str:
    """Shorten a piece of the formula for a message."""
    return text if len(text) <= 40 else f"{text[:20]}…{text[-16:]}"
