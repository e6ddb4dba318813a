"""Errors in a visitor's code, reported with their line number and without our traceback."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from thalweg.basics.inputs import InputError

FILE_NAME = "<your code>"
_MOST_CHARACTERS = 300
_IMPORTS = {"np": "numpy as np", "numpy": "numpy", "math": "math", "itertools": "itertools"}
_FRAMEWORKS = {"torch", "jax", "optax", "tensorflow", "keras", "autograd"}
_ADVICE = {
    "arrays can be converted to Python scalars": (
        "The functions of math, and float(), take one number, and this is an array. Use "
        "NumPy’s, such as np.sqrt, which work on each entry."
    ),
    "truth value of an array": (
        "Compare one number, such as np.linalg.norm(g), or use np.where on each entry."
    ),
    "broadcast|mismatch in its core dimension|not aligned": (
        "The position and the gradient have one entry for each variable. Make arrays of that shape "
        "with np.zeros_like(x), and matrices with np.eye(len(x))."
    ),
    "bitwise_xor|for \\^": "A power is written **, as in g**2.",
    "unsupported operand.*'function'": "Call the function, as in grad(x).",
}


class CodeError(InputError):
    """Something went wrong in a visitor's optimizer, on `line` if that is known."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(f"Line {line}: {problem}" if line else problem)
        self.line = line


def as_code_error(error: BaseException) -> CodeError | None:
    """Return an error as a CodeError at the visitor's innermost line, or None if it has none."""
    if isinstance(error, CodeError):
        return error
    if isinstance(error, SyntaxError) and error.filename == FILE_NAME:
        return CodeError(f"{type(error).__name__}: {error.msg}", error.lineno)
    if not (line := line_in(FILE_NAME, error)):
        return None
    advice, text = advice_on(error), error_text(error)
    return CodeError(f"{advice} ({text.strip()})" if advice else text, line)


def line_in(file: str, error: BaseException) -> int | None:
    """Return the innermost line of a file that an error passed through."""
    frames = traceback.walk_tb(error.__traceback__)
    return [None, *(line for frame, line in frames if frame.f_code.co_filename == file)][-1]


def advice_on(error: BaseException) -> str:
    """Return advice on an error that beginners often make, or ""."""
    name = getattr(error, "name", None)
    if isinstance(error, ImportError) and str(name).partition(".")[0] in _FRAMEWORKS:
        return (
            "Use NumPy instead: import numpy as np. The position is a NumPy array, and the "
            "gradient is worked out for you."
        )
    if isinstance(error, NameError) and name:
        if name in _IMPORTS:
            return f"Put import {_IMPORTS[name]} on the first line."
        if name in ("f", "grad", "hess"):
            return f"A loop gets it as a parameter, as in def my_method({_parameters(name)})."
        if isinstance(vars(np).get(name), np.ufunc) or name in ("zeros", "zeros_like", "dot"):
            return f"Write np.{name}, with import numpy as np on the first line."
    return next((text for sign, text in _ADVICE.items() if re.search(sign, error_text(error))), "")


def _parameters(name: str) -> str:
    return "f, grad, x, hess" if name == "hess" else "f, grad, x"


def error_text(error: BaseException) -> str:
    """Return an error's type and message, shortened."""
    kind, message = type(error).__name__, str(error)[:_MOST_CHARACTERS]
    return f"{kind}: {message}" if message else kind


@contextmanager
def raising_code_errors() -> Iterator[None]:
    """Turn what a visitor's code raises into a CodeError."""
    try:
        yield
    except CodeError:
        raise
    except (Exception, SystemExit) as error:
        if restated := as_code_error(error):
            raise restated from error
        raise
