"""Numbers as they are written in sentences."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Point

_MOST_SHOWN = 5
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def figure(value: float, digits: int = 3) -> str:
    """Write a number to three significant digits, such as 0.019, 1,230 or 4.4·10⁻⁵."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "too large to hold"
    mantissa, power = f"{value:.{digits - 1}e}".split("e")
    exponent = int(power)
    if -4 < exponent < 6:
        text = _without_trailing_zeros(
            f"{float(f'{mantissa}e{power}') + 0.0:,.{max(0, digits - 1 - exponent)}f}"
        )
    else:
        factor = _without_trailing_zeros(mantissa)
        lead = {"1": "", "-1": "-"}.get(factor, f"{factor}·")
        text = lead + power_of_ten(exponent)
    return text.replace("-", "−")


def power_of_ten(exponent: int) -> str:
    """Write a power such as 10⁻⁵."""
    return f"10{str(exponent).translate(_SUPERSCRIPT)}"


def _without_trailing_zeros(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def figure_apart(value: float, other: float, digits: int = 3) -> str:
    """Write `value` with enough digits to tell it from `other`: a rate of 0.9996 is not 1."""
    while digits < 17 and value != other and figure(value, digits) == figure(other, digits):
        digits += 1
    return figure(value, digits)


def place(point: Point, digits: int = 3) -> str:
    """Write a position, with 0 for a coordinate that is only rounding error beside the largest."""
    negligible = 1e-14 * max(map(abs, point))
    parts = [figure(0 if abs(value) < negligible < math.inf else value, digits) for value in point]
    return parts[0] if len(parts) == 1 else _bracketed(parts)


def named_place(point: Point, names: Sequence[str], digits: int) -> str:
    """Write a position, with the names of a few variables whose order is not obvious."""
    is_obvious = tuple(names) in {("x", "y"), ("x", "y", "z")} or names[0] == "x1"
    if len(names) > 1 and (is_obvious or len(names) > 4):
        return place(point, digits)
    named = names[0] if len(names) == 1 else f"({', '.join(names)})"
    return f"{named} = {place(point, digits)}"


def _bracketed(parts: list[str]) -> str:
    parts = [re.sub(r"(?<=\d),(?=\d)", "", part) for part in parts]  # (1,790, 2) is ambiguous.
    return f"({', '.join(parts if len(parts) <= _MOST_SHOWN else [*parts[:3], '…', parts[-1]])})"


def figures(values: Array, digits: int = 3) -> str:
    """Write a number, or some entries of an array in brackets."""
    if not np.ndim(values):
        return figure(float(values), digits)
    parts = [
        figures(value, digits) for value in [*values[:_MOST_SHOWN], *values[_MOST_SHOWN:][-1:]]
    ]
    return parts[0] if len(parts) == 1 else _bracketed(parts)


def counted(count: int, noun: str) -> str:
    """Write "1 step" or "20,000 steps"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(parts: Sequence[str], most: int | None = None) -> str:
    """Write "a, b and c", or for more than `most` parts "a, b and 7 more"."""
    if most and len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def cannot_tell(names: Sequence[str]) -> str:
    """Return the words that follow "the data" in a sentence about undetermined parameters."""
    if len(names) == 1:
        return f"do not determine {names[0]}"
    return f"cannot tell {joined(names, _MOST_SHOWN)} apart"


def printable(text: object) -> str:
    """Put someone's text on one line, without anything that a terminal would act on."""
    return "".join(c if c.isprintable() else "\ufffd" for c in " ".join(str(text).split()))


class Terms(NamedTuple):
    """The words that differ between minimizing and maximizing. The defaults are for minimizing."""

    minimum: str = "minimum"
    minima: str = "minima"
    maximum: str = "maximum"
    downhill: str = "downhill"
    uphill: str = "uphill"
    lower: str = "lower"
    higher: str = "higher"
    lowest: str = "lowest"
    below: str = "below"
    falls: str = "falls"
    falling: str = "falling"
    fell: str = "fell"
    bottom: str = "bottom"
    valley: str = "valley"
    floor: str = "floor"
    bowl: str = "bowl"
    on_a_summit: str = "on a summit"
    descent: str = "descent"


_MINIMIZING = Terms()
_MAXIMIZING = Terms(
    minimum="maximum",
    minima="maxima",
    maximum="minimum",
    downhill="uphill",
    uphill="downhill",
    lower="higher",
    higher="lower",
    lowest="highest",
    below="above",
    falls="rises",
    falling="rising",
    fell="rose",
    bottom="top",
    valley="ridge",
    floor="crest",
    bowl="dome",
    on_a_summit="in a pit",
    descent="ascent",
)


def terms(sign: float) -> Terms:
    """Return the words for minimizing or, if `sign` is −1, for maximizing."""
    return _MINIMIZING if sign > 0 else _MAXIMIZING
