"""What stands before the formula itself, such as "f(x, y) =" or "minimize"."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from thalweg.formulas.tokens import Token, tokenize
from thalweg.formulas.tree import MOST_VARIABLES, fault, too_many
from thalweg.formulas.words import as_variable, symbol

_AIM = re.compile(
    r"[\s$]*(?P<word>\\?(?P<end>min|max)(?P<verb>imi[sz]e)?)"
    r"(?P<over>_\{[^{}]*(\{[^{}]*\}[^{}]*)*\}|_\\?\w+)?(?!\w)(\s*:(?!=))?\s*(?=[^\s=^*])",
    re.IGNORECASE,
)
SUBJECT_TO = re.compile(
    r"(\\text\s*\{\s*)?\b(s\.\s?t\b\.?|subject\s+to\b|such\s+that\b)(\s*:)?(?(1)\s*\})",
    re.IGNORECASE,
)
# These words could be names, so they count only between a term and a relation.
_ON = re.compile(
    r"(?<=[\w)\]}|,])\s+(on|with|where|given)(\s+that)?\s+(?=[^=*/^,)<>≤≥][^=<>≤≥∈]*"
    r"([=<>≤≥∈]|\\[lg]e|\bin\b))",
    re.IGNORECASE,
)
_NOUN = re.compile(r"(\s*the\s+(unit\s+)?[a-z]{4,}\b:?(?=\s))?", re.IGNORECASE)
_OPENING = re.compile(r"(\s|\\(left|[bB]igg?l?|[,;:! ]))*\\?[(\[{]")
_HEAD = re.compile("WORD( OPEN WORD( COMMA WORD)* CLOSE)?")


class Header(NamedTuple):
    """A function's name and declared variables, if any, and the tokens of its formula."""

    name: str
    declared: list[str]
    body: list[Token]
    start: int
    """Where the formula begins in the text."""
    defaults: Mapping[str, float] = {}
    """The constants that the text itself sets, as in "lambda x, a=2:"."""
    language: str = ""


def blanked(text: str, start: int, end: int) -> str:
    """Put spaces over a part of the text, so that positions keep their meaning."""
    return text[:start] + " " * (end - start) + text[end:]


class Exercise(NamedTuple):
    """Where the parts of "minimize f subject to g ≤ 0" are."""

    aim: str
    """Either "min" or "max", or else empty."""
    start: int
    end: int
    """The function lies between `start` and `end`."""
    constraints: int | None


def exercise(text: str) -> Exercise:
    """Locate "minimize" (or "min", unless it is a call) and "subject to" in the text."""
    aim, code = _AIM.match(text), re.sub(r"[#%].*", _spaces, text)
    if aim and not aim["verb"] and not aim["over"] and _is_call(text[aim.end() :]):
        aim = None
    start = aim.end() if aim else 0
    limits = SUBJECT_TO.search(code) or _ON.search(code, start + 1)
    if limits is None or limits.start() < start or re.search(r"\bdef\s", text):
        return Exercise(aim["end"].lower() if aim else "", start, len(text), None)
    end = len(re.sub(r"(\\\\|\\q?quad|\\[,; ]|[\s,;&]){1,20}$", "", text[: limits.start()]))
    noun = _NOUN.match(text, limits.end()) or limits  # As in "on the circle".
    return Exercise(aim["end"].lower() if aim else "", start, end, noun.end())


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _is_call(rest: str) -> bool:
    if not _OPENING.match(rest):
        return False
    depth = 0
    for mark in re.finditer(r"[(\[{]|[)\]}](\s*:?=)?|(?<!\\),", rest):
        depth += (mark[0] in "([{") - (mark[0][0] in ")]}")
        if depth == 0 or (depth == 1 and mark[0] == ","):
            return mark[0][-1] in ",="
    return True


def written_header(text: str) -> Header:
    """Split off a leading "f(x, y) =" or "z =", if there is one."""
    found = tokenize(text)
    if not found:
        raise fault("Type a formula, such as x^2 + 10y^2.", 0, len(text))
    signs = [i for i, token in enumerate(found) if token.kind == "EQUALS"]
    if not signs:
        return Header("f", [], found, len(text) - len(text.lstrip()))
    head, sign = found[: signs[-1]], found[signs[-1]]
    if len(signs) == 2 and signs[0] == 1:  # z = f(x, y) = …
        head = head[2:]
    if not _HEAD.fullmatch(" ".join(token.kind for token in head)):
        raise sign.fault(
            "This is an equation, not a function. Before “=” there can only be a name, such as "
            "f(x, y)."
        )
    if signs[-1] == len(found) - 1:
        raise sign.fault("Type the formula after “=”, such as x^2 + 10y^2.")
    name, *variables = (token for token in head if token.kind == "WORD")
    return Header(as_variable(name).text, declared(variables), found[signs[-1] + 1 :], sign.end)


def declared(words: list[Token]) -> list[str]:
    """Return the names in a list of variables, and refuse duplicates."""
    if len(words) > 2 * MOST_VARIABLES:
        raise words[MOST_VARIABLES].fault(too_many(len(words)))
    names: dict[str, str] = {}
    for word in words:
        name = as_variable(word).text
        key = symbol(name)
        if key in names:
            raise word.fault("The variables need different names.")
        names[key] = name
    return list(names.values())
