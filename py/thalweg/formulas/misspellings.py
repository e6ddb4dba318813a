"""Errors for misspelled or unsupported functions, such as "sine" and "erf"."""

import difflib

from thalweg.formulas.tokens import Token
from thalweg.formulas.tree import brief
from thalweg.formulas.vocabulary import FUNCTIONS, MISNOMERS

_PROSE = {"where", "subject", "over", "for", "with", "and", "such", "when", "from"}
_ABSENT = {"erf", "erfc", "floor", "ceil", "round", "mod", "norm", "sum", "prod", "mean", "det"}
_MEANT = {name: name for name in FUNCTIONS} | MISNOMERS
_SHUFFLED = {"".join(sorted(name)): name for name in FUNCTIONS if len(name) > 2}


def refuse_if_misspelled(word: Token, is_applied: bool, is_called: bool) -> None:
    """Raise an error, with a suggestion, if a word seems meant as a function.

    Before an operand (`is_applied`) it must resemble a function. Before a bracket (`is_called`) any
    word is refused.
    """
    typed = word.text.lower()
    if len(typed) > 4 and typed[-1] in "xyz" and typed[:-1] in MISNOMERS:
        typed = typed[:-1]  # sinex holds its operand.
    elif not is_applied:
        return
    if typed in _PROSE:
        raise word.fault(f"“{word.text}” is no part of a formula. Type the function alone.")
    meant = _MEANT.get(typed) or _MEANT.get(typed.removesuffix("e"))
    meant = meant or _SHUFFLED.get("".join(sorted(typed)))
    if not (meant or is_called or typed in _ABSENT):
        return
    if not meant and (close := difflib.get_close_matches(typed, _MEANT, 1, cutoff=0.72)):
        meant = _MEANT[close[0]]
    advice = (
        f"Did you mean {meant}?"
        if meant
        else "There are exp, log, sqrt, sin, tanh, abs, max, sigmoid and their like. "
        "For a product, put * between its factors."
    )
    raise word.fault(f"“{brief(word.text)}” is not a known function. {advice}")
