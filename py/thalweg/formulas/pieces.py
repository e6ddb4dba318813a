"""The pieces of a formula's text, with words still whole."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from lark import UnexpectedCharacters

from thalweg.basics.inputs import InputError
from thalweg.formulas.grammar import grammar, plain_characters
from thalweg.formulas.tree import fault
from thalweg.formulas.vocabulary import FUNCTIONS, LATEX

_ADVICE = {
    ".": "A point belongs in a number, such as 0.5.",
    "_": "A subscript follows a name, as in x_1.",
    "!": "There are no factorials.",
    "%": "There are no remainders or percentages.",
    "?": "For a function in pieces, use min, max or abs.",
    **dict.fromkeys(
        "<>≤≥", "A constraint goes after “subject to”. For pieces, use min, max or abs."
    ),
}
_OF_MODULE = ("Math.", "sympy.", "sp.")
_SINGLE = {"+": "SIGN", "−": "SIGN", "(": "OPEN", ")": "CLOSE"}


class Piece(NamedTuple):
    """A token: its kind in the grammar, what it stands for, and where it was typed."""

    kind: str
    text: str
    start: int
    end: int

    def fault(self, message: str) -> InputError:
        """Make a refusal that points at this piece."""
        return fault(message, self.start, self.end)


def pieces(text: str) -> list[Piece]:
    """Cut the text up, spelling out superscripts, fractions such as ½ and LaTeX's operators."""
    plain = plain_characters(text)
    # A formula copied out of a sentence or a program brings its punctuation along.
    plain = plain[: len(plain.rstrip().rstrip(";,."))]
    found: list[Piece] = []
    try:
        for token in grammar().lex(plain):
            start = token.start_pos or 0
            typed = "e" if token == "E" and plain.endswith(_OF_MODULE, 0, start) else str(token)
            found += _spelled_out(Piece(token.type, typed, start, start + len(token)))
            if len(found) > 2 and _is_upright_word(found, plain):
                found[-3:] = [found[-2]]
    except UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        character = text[at] if text[at].isprintable() else f"U+{ord(text[at]):04X}"
        advice = _ADVICE.get(plain[at], "Use numbers, variables, + − * / ^ and functions.")
        raise fault(f"“{character}” has no meaning here. {advice}", at, at + 1) from None
    return found


def _is_upright_word(found: list[Piece], text: str) -> bool:
    r"""Recognize \operatorname{tanh}, whose braces are no brackets."""
    opening, word, closing = found[-3:]
    return (opening.text, closing.text) == ("{", "}") and (
        word.text.lower() in FUNCTIONS and text[word.start - 1] == "{"
    )


def _spelled_out(piece: Piece) -> Iterator[Piece]:
    def part(kind: str, text: str) -> Piece:
        return piece._replace(kind=kind, text=text)

    usual = unicodedata.normalize("NFKC", piece.text)
    if piece.kind == "RAISED":
        yield from (part("POWER", "^"), part("OPEN", "("))
        digits = ""
        for character in f"{usual})":
            if character.isdigit():
                digits += character
                continue
            if digits:
                yield part("NUMBER", digits)
            digits = ""
            yield part(_SINGLE.get(character, "WORD"), character.replace("−", "-"))
    elif piece.kind == "VULGAR":
        above, below = usual.split("⁄")
        yield from (part("OPEN", "("), part("NUMBER", above), part("OVER", "/"))
        yield from (part("NUMBER", below), part("CLOSE", ")"))
    elif piece.text.startswith("\\") and piece.kind == "WORD":
        yield from _command(piece)
    else:
        yield piece


def _command(piece: Piece) -> Iterator[Piece]:
    r"""Split an operator from what follows it without a space, as in \cdot2 and \frac12."""
    name = piece.text[1:]
    name = name[: next((i for i, c in enumerate(name) if not c.isalpha()), len(name))]
    if name not in LATEX:
        yield piece
        return
    at = piece.start + 1 + len(name)
    yield Piece(LATEX[name], f"\\{name}", piece.start, at)
    rest = piece.text[1 + len(name) :]
    while LATEX[name] == "FRAC" and rest[:1].isdigit() and at < piece.start + len(name) + 3:
        for kind, text in ("OPEN", "("), ("NUMBER", rest[0]), ("CLOSE", ")"):
            yield Piece(kind, unicodedata.normalize("NFKC", text), at, at + 1)
        rest, at = rest[1:], at + 1
    try:
        for inner in pieces(rest):
            yield inner._replace(start=at + inner.start, end=at + inner.end)
    except InputError as error:
        raise piece.fault(str(error)) from None
