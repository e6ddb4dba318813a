"""MathML as Matplotlib's mathtext. Of a visitor's text, only letters and digits get into it."""

import re

from thalweg.formulas.mathml import Element

_PLAIN = re.compile(r"[A-Za-z0-9.−α-ωÀ-ÖØ-öø-ÿ]+")
_SIGNS = {"−": "-", "·": r"\cdot{}", "…": r"\ldots{}", "\u2009": r"\,", "\u2061": "", "\u2062": ""}
_LAYOUTS = {
    "msub": "{0}_{{{1}}}",
    "msup": "{0}^{{{1}}}",
    "mfrac": r"\dfrac{{{0}}}{{{1}}}",
    "msqrt": r"\sqrt{{{0}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
}
_BREAKS = [["mo", "="], ["mo", "+"], ["mo", "−"]]
_LINE, _MOST_LINES = 52, 3
"""The width of a title's line in letters, and the most lines."""
_DEEPEST = 12
"""The deepest nesting allowed. Matplotlib's parser recurses dozens of calls for each level."""


def mathtext(equation: Element) -> str | None:
    """Write an equation in lines that break after a sign, or give None if it suits no title."""
    if not _is_writable(equation, _DEEPEST):
        return None
    terms: list[Element] = [["mrow"]]
    for item in equation[1:]:
        terms[-1].append(item)
        if item in _BREAKS and len(terms[-1]) > 2:
            terms.append(["mrow"])
    lines = terms[:1]
    for term in terms[1:]:
        if _width(lines[-1]) + _width(term) <= _LINE:
            lines[-1] += term[1:]
        else:
            lines.append(term)
    if len(lines) > _MOST_LINES or max(map(_width, lines)) > 1.25 * _LINE:
        return None
    return "\n".join(f"${_written(line)}$" for line in lines)


def _is_writable(element: Element, levels: int) -> bool:
    tag, *parts = element
    if isinstance(parts[0], str):
        return tag == "mo" or bool(_PLAIN.fullmatch(parts[0]))
    return levels > 0 and all(_is_writable(part, levels - 1) for part in parts)


def _width(element: Element) -> float:
    tag, *parts = element
    if tag == "mo":
        return 2 if element in _BREAKS else 0.5
    if isinstance(parts[0], str):
        return len(parts[0])
    widths = [_width(part) for part in parts]
    return max(widths) + 1 if tag == "mfrac" else sum(widths)


def _written(element: Element, *, small: bool = False) -> str:
    """Convert an element to mathtext, without spaces, at which a wrapped title could break."""
    tag, *parts = element
    if tag == "mo":
        return _SIGNS.get(parts[0], str(parts[0]))
    if tag in {"mi", "mn"}:
        text = str(parts[0]).replace("−", "-")
        return rf"\mathrm{{{text}}}" if tag == "mi" and len(text) > 1 else text
    inner = [
        _written(part, small=small or tag == "mfrac" or (i > 0 and tag != "mrow"))
        for i, part in enumerate(parts)
    ]
    if tag != "mrow":
        return _LAYOUTS[tag].replace("dfrac", "frac" if small else "dfrac").format(*inner)
    if parts[0] in (["mo", "("], ["mo", "|"]):
        return rf"\left{inner[0]}{''.join(inner[1:-1])}\right{inner[-1]}"
    return "".join(inner)
