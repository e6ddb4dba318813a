"""The tokens of a formula. A word such as "xsiny" is still one token here."""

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


class Token(NamedTuple):
    """A token: its kind in the grammar, what it stands for, and where it was typed."""

    kind: str
    text: str
    start: int
    end: int

    def fault(self, message: str) -> InputError:
        """Return an InputError that points at this token."""
        return fault(message, self.start, self.end)


def tokenize(text: str) -> list[Token]:
    """Tokenize the text, expanding superscripts, fractions such as ½ and LaTeX's operators."""
    plain = plain_characters(text)
    # A formula copied out of a sentence or a program brings its punctuation along.
    plain = plain[: len(plain.rstrip().rstrip(";,."))]
    found: list[Token] = []
    try:
        for lexed in grammar().lex(plain):
            start = lexed.start_pos or 0
            typed = "e" if lexed == "E" and plain.endswith(_OF_MODULE, 0, start) else str(lexed)
            found += _spelled_out(Token(lexed.type, typed, start, start + len(lexed)))
            if len(found) > 2 and _is_upright_word(found, plain):
                found[-3:] = [found[-2]]
    except UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        character = text[at] if text[at].isprintable() else f"U+{ord(text[at]):04X}"
        advice = _ADVICE.get(plain[at], "Use numbers, variables, + − * / ^ and functions.")
        raise fault(f"“{character}” has no meaning here. {advice}", at, at + 1) from None
    return found


def _is_upright_word(found: list[Token], text: str) -> bool:
    r"""Recognize \operatorname{tanh}, whose braces are no brackets."""
    opening, word, closing = found[-3:]
    return (opening.text, closing.text) == ("{", "}") and (
        word.text.lower() in FUNCTIONS and text[word.start - 1] == "{"
    )


def _spelled_out(token: Token) -> Iterator[Token]:
    def part(kind: str, text: str) -> Token:
        return token._replace(kind=kind, text=text)

    usual = unicodedata.normalize("NFKC", token.text)
    if token.kind == "RAISED":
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
    elif token.kind == "VULGAR":
        above, below = usual.split("⁄")
        yield from (part("OPEN", "("), part("NUMBER", above), part("OVER", "/"))
        yield from (part("NUMBER", below), part("CLOSE", ")"))
    elif token.text.startswith("\\") and token.kind == "WORD":
        yield from _command(token)
    else:
        yield token


def _command(token: Token) -> Iterator[Token]:
    r"""Split an operator from what follows it without a space, as in \cdot2 and \frac12."""
    name = token.text[1:]
    name = name[: next((i for i, c in enumerate(name) if not c.isalpha()), len(name))]
    if name not in LATEX:
        yield token
        return
    at = token.start + 1 + len(name)
    yield Token(LATEX[name], f"\\{name}", token.start, at)
    rest = token.text[1 + len(name) :]
    while LATEX[name] == "FRAC" and rest[:1].isdigit() and at < token.start + len(name) + 3:
        for kind, text in ("OPEN", "("), ("NUMBER", rest[0]), ("CLOSE", ")"):
            yield Token(kind, unicodedata.normalize("NFKC", text), at, at + 1)
        rest, at = rest[1:], at + 1
    try:
        for inner in tokenize(rest):
            yield inner._replace(start=at + inner.start, end=at + inner.end)
    except InputError as error:
        raise token.fault(str(error)) from None
