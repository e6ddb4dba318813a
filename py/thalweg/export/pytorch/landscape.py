"""A landscape's own f, in PyTorch: as the landscape writes it, or else traced."""

import keyword
import re
from typing import Any

import numpy as np

from thalweg.basics.inputs import InputError
from thalweg.export import fits, source
from thalweg.export.pytorch.tracing import UntraceableError, symbol, written
from thalweg.problems import Landscape

_ELEMENT = re.compile(r"\bp\[(\d+)\]")
_TAKEN = re.compile(r"p|torch|abs|rows|X|Y|margin|predicted|losses|residual|shrunk|SIGMA|[Ct]\d+")
_MOST_NAMED = 12


def function(land: Landscape) -> str:
    """Define f(p), the function that the balls descend."""
    if fits.is_model(land):
        above, lines = fits.in_torch(land)
    else:
        above, lines = ([], _offered(land)) if hasattr(land, "python") else _traced(land)
    body, names = "\n".join(lines), land.names
    unpacks = len(names) <= _MOST_NAMED and _ELEMENT.search(body) and all(map(_is_free, names))
    if unpacks:
        targets = f"[{names[0]}]" if len(names) == 1 else ", ".join(names)
        body = f"{targets} = p\n" + _ELEMENT.sub(lambda found: names[int(found[1])], body)
    if not unpacks or land.axes != names:
        body = source.comment(f"p holds {', '.join(_shortened(land.axes))}.") + "\n" + body
    signature = "p, rows=slice(None)" if land.rows else "p"
    definition = f"def f({signature}):\n{source.indented(body)}"
    return "\n\n\n".join(filter(None, ["\n".join(above), definition]))


def _is_free(name: str) -> bool:
    plain = re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII)
    return bool(plain) and not (keyword.iskeyword(name) or _TAKEN.fullmatch(name))


def _shortened(names: tuple[str, ...]) -> tuple[str, ...]:
    numbered = names == tuple(f"x{i + 1}" for i in range(len(names)))
    return (*names[:2], "…", names[-1]) if numbered and len(names) > 4 else names


def _traced(land: Any) -> tuple[list[str], list[str]]:
    p = symbol("p", (len(land.names),))
    try:
        with np.errstate(all="ignore"):
            if not land.rows:
                return written(land.f(p))
            tables, lines = written(land.loss_on(p, *(symbol(f"{c}[rows]", (1,)) for c in "XY")))
    except (UntraceableError, AttributeError, TypeError, ValueError) as error:
        raise InputError(
            "This landscape’s f cannot be written in PyTorch. Take the Python script instead."
        ) from error
    return [source.points(land, source.tensor), *tables], lines


def _offered(land: Any) -> list[str]:
    """Return the body of f for a landscape that can write itself as Python."""
    typed = land.python("torch", [f"p[{i}]" for i in range(len(land.names))])
    if not _ELEMENT.search(typed):
        typed += " + 0 * p[0]"  # Autograd refuses a constant.
    kink = "# Exactly on a kink, autograd may choose another slope than the lab does."
    if land.sign > 0:
        return [kink, f"return {typed}"]
    note = "# The formula is to be maximized, so the balls descend its negative."
    return [kink, note, f"return -({typed})"]
