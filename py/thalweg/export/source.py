"""Helpers that write Python source. A visitor's text enters a script only through these."""

import keyword
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thalweg.analysis import captions
from thalweg.basics.words import printable
from thalweg.scenes.scene import Ball, Scene

WIDTH = 100
_WARNING = """

This script holds and runs Python code that came with the scene ({names}).
That code could do anything on your computer. Read it before you run the script.
"""


class Verbatim(str):
    """Source that is written as it is, where a value would be quoted."""

    def __repr__(self) -> str:
        return str(self)


def comment(text: str) -> str:
    """Write a one-line comment. Line breaks and control characters cannot get through."""
    return f"# {printable(text)}".rstrip()


def literal(value: object) -> str:
    """Write a value so that Python reads it back exactly."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(map(literal, value))
        if isinstance(value, list):
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, str) and not isinstance(value, Verbatim):
        return f'"{_escaped(value, "")}"'
    return repr(value)


def long_text(text: str) -> str:
    """Write a string over as many lines as it has."""
    # Only quotes that could close the string need escaping, and the rest read better without.
    lines = _escaped(text, '\n"').replace('"""', '\\"\\"\\"')
    if text.endswith('"'):
        lines += "\\\n"
    return f'"""\\\n{lines}"""'


def _escaped(text: str, kept: str) -> str:
    def escape(c: str) -> str:
        if c in kept or (c.isprintable() and c not in '\\"'):
            return c
        return '\\"' if c == '"' else c.encode("unicode_escape").decode()

    return "".join(map(escape, text))


def bracketed(opening: str, items: Sequence[str], closing: str) -> str:
    """Put items between brackets: on one line if they fit, else one to a line."""
    line = opening + ", ".join(items) + closing
    if len(line) <= WIDTH - 8 and "\n" not in line:
        return line
    return f"{opening}\n{indented(''.join(f'{item},{chr(10)}' for item in items))}{closing}"


def call(function: str, *args: object, named: Mapping[str, Any] | None = None) -> Verbatim:
    """Write a call. Names that Python would not take as keywords go in a dict."""
    named = named or {}
    if all(n.isascii() and n.isidentifier() and not keyword.iskeyword(n) for n in named):
        keywords = [f"{name}={literal(value)}" for name, value in named.items()]
    else:
        keywords = [f"**{literal(named)}"]
    return Verbatim(bracketed(f"{function}(", [*map(literal, args), *keywords], ")"))


def indented(text: str) -> str:
    """Indent every line that is not empty."""
    return "\n".join(line and f"    {line}" for line in text.split("\n"))


def numbers(values: ArrayLike) -> Verbatim:
    """Write a number, or lists of them, over as many lines as they need."""
    array = np.asarray(values, float)
    if array.ndim > 1:
        return Verbatim(bracketed("[", list(map(numbers, array)), "]"))
    text = repr(array.tolist())
    if len(text) <= WIDTH - 24:
        return Verbatim(text)
    items = text[1:-1].split(", ")
    rows = (", ".join(items[i : i + 4]) + "," for i in range(0, len(items), 4))
    return Verbatim("[\n" + indented("\n".join(rows)) + "\n]")


def vector(point: Sequence[float]) -> Verbatim:
    """Write a position."""
    if len(point) <= 2:
        return Verbatim(literal(tuple(point)))
    return Verbatim(f"[{point[0]!r}] * {len(point)}") if len(set(point)) == 1 else numbers(point)


def tensor(values: ArrayLike) -> str:
    """Write numbers for PyTorch."""
    array = np.asarray(values, float)
    if array.size > 2 and not array.any():
        return call("torch.zeros", *array.shape)
    return f"torch.tensor({numbers(array)})"


def points(land: Any, write: Callable[[ArrayLike], str] = numbers) -> str:
    """Define X and Y, for a landscape that has rows of data."""
    about = [
        comment(f"{name} is {label}.") for name, label in zip("XY", land.columns, strict=False)
    ]
    return "\n".join([*about, f"X = {write(land.x)}", f"Y = {write(land.y)}"])


def code_name(ball: Ball) -> Verbatim:
    """Name the variable that holds a ball's code."""
    return Verbatim(f"CODE_{ball.number}")


def heading(scene: Scene, summary: str) -> str:
    """Write a script's docstring, with a warning if it holds a visitor's code, and captions."""
    land = scene.landscape
    names = ["FUNCTION"] * (land.code is not None)
    names += [code_name(ball) for ball in scene.balls if ball.code is not None]
    warning = _WARNING.format(names=", ".join(names)) if names else ""
    told = captions.title(land), captions.conditions(land, scene.start, scene.noise, scene.criteria)
    # Someone's text stays off the first two lines, where a comment can set the file's encoding.
    return "\n".join([f'"""{summary}{warning}"""', "", *map(comment, told)])
