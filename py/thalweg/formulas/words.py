"""The spellings of a name, and the letters and functions that a word such as "xsiny" holds."""

import re
import unicodedata
from collections.abc import Collection, Iterator

from thalweg.formulas.tokens import Token
from thalweg.formulas.tree import brief
from thalweg.formulas.vocabulary import FUNCTIONS, GREEK, stem_and_index

_INDEX = re.compile(r"_\{(\w+)\}|_?([0-9₀-₉]+)|\[([0-9]+)\]|_([A-Za-z])")


def symbol(name: str) -> str:
    """Return a name's canonical spelling: theta_1 and θ1 both give θ1."""
    stem, index = stem_and_index(name)
    if greek := GREEK.get(stem.lower()):
        stem = greek.upper() if stem[0].isupper() else greek
    return _joined(stem, index)


def identity(name: str) -> str:
    """Return a name's canonical spelling in lower case."""
    return symbol(name.lower())


def by_alphabet_and_number(name: str) -> tuple[str, int, str, str]:
    """Return a sort key that puts b2 before b10."""
    stem, index = stem_and_index(identity(name))
    return stem, len(index), index, name


def _joined(stem: str, index: str) -> str:
    return f"{stem}{index}" if index.isdigit() or not index else f"{stem}_{index}"


def as_variable(word: Token) -> Token:
    """Read a word as one variable, with its subscript in the usual form."""
    text = unicodedata.normalize("NFKC", word.text.lstrip("\\"))
    text = text.replace("[", "_").translate(dict.fromkeys(map(ord, "]{}")))
    name = symbol(text) if word.text.startswith("\\") else _joined(*stem_and_index(text))
    return word._replace(kind="VARIABLE", text=name)


def split(word: Token, names: Collection[str]) -> list[Token]:
    """Cut a word into the longest of `names`, functions and Greek letters, or else into letters."""
    stems = {stem_and_index(name)[0].lower() for name in names}
    text = word.text
    lower = "".join(c.lower()[0] for c in text)
    known = sorted((name for name in (*stems, *FUNCTIONS, *GREEK) if name in lower), key=len)[::-1]
    found: list[Token] = []
    at = command = int(text.startswith("\\"))
    while at < len(text):
        stem = next((name for name in known if lower.startswith(name, at)), lower[at])
        end = at + len(stem)
        if at == command == 1 and (len(stem) == 1 or text[end : end + 1].isalpha()):
            raise word.fault(f"“{brief(text)}” is not a LaTeX command that Thalweg knows.")
        if not stem[0].isalpha():
            raise word.fault(f"“{brief(text)}” has a subscript too many.")
        index = _INDEX.match(text, end)
        begin = 0 if at == command else at
        at = index.end() if index else end
        part = Token("WORD", text[begin:at], word.start + begin, word.start + at)
        is_function = stem in FUNCTIONS and stem not in stems
        found += _function(part, stem, index) if is_function else [as_variable(part)]
    return found


def _function(part: Token, stem: str, index: re.Match[str] | None) -> Iterator[Token]:
    r"""Yield a function's tokens.

    Digits after it may be a base (log2), a root's degree (\sqrt[3]) or an argument (sin2x, Sin[2]).
    """
    if index is None:
        yield part._replace(kind="FUNCTION", text=FUNCTIONS[stem])
        return
    digits = unicodedata.normalize("NFKC", index.group(index.lastindex or 0))
    number = Token("NUMBER", digits, part.end - len(index.group()), part.end)
    bracketed = index.group().startswith("[")
    is_base = stem == "log" and not bracketed
    is_degree = part.text.startswith("\\sqrt") and bracketed
    if is_base and digits == "e":
        yield part._replace(kind="FUNCTION", text="log")
        return
    if not (digits.isascii() and digits.isdigit()) or (index.group()[0] == "_" and not is_base):
        raise part.fault("Only a logarithm takes a subscript, and that is a number: log_2(x).")
    yield Token("FUNCTION", "root" if is_degree else FUNCTIONS[stem], part.start, number.start)
    if is_base or is_degree:
        yield number._replace(kind="BASE")
    elif bracketed:
        yield from (number._replace(kind="OPEN", text="["), number)
        yield number._replace(kind="CLOSE", text="]")
    else:
        yield number
