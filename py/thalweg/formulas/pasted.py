"""Functions as Python, MATLAB and Mathematica write them. They are parsed, and never run."""

import re
from dataclasses import replace
from itertools import pairwise

from thalweg.formulas.headers import Header, blanked, declared
from thalweg.formulas.tokens import Token, tokenize
from thalweg.formulas.tree import MOST_VARIABLES, Node, fault, fold, too_many
from thalweg.formulas.vocabulary import stem_and_index
from thalweg.formulas.words import as_variable

_NAME = r"[^\W\d_]\w*"
_ASSIGNED = rf"\s*((?P<name>{_NAME})\s*=\s*)?"
_PYTHON_ASIDES = (
    r"(?s:\"\"\".*?\"\"\"|'''.*?''')|#.*|\\\r?\n"
    r"|(?m:^[ \t]*((from [\w.]+ )?import [\w., *]+?(?=;| def |\s*$|\s*#);?|@[\w.]+[ \t\r]*$))"
)
_DEF = r"\s*def\s+(?P<name>\w+)\s*\((?P<list>[^()]*)\)\s*(?P<def>->[^:]*)?:"
_PATTERNS = r"\[(?=[^\]]*_(Real|Integer)?[\s,?\]}])(?P<list>[^\]]*)\]"
_LANGUAGES = (
    ("Python", _PYTHON_ASIDES, rf"{_ASSIGNED}lambda\s(?P<list>[^:]*):(?!=)"),
    ("Python", _PYTHON_ASIDES, _DEF),
    ("MATLAB", r"%.*|\.\.\.", rf"{_ASSIGNED}@\s*\((?P<list>[^()]*)\)"),
    ("Mathematica", r"(?s:\(\*.*?\*\))", rf"\s*(?P<name>{_NAME}){_PATTERNS}\s*:?="),
)
"""Each language's comments and the like, and how a function begins in it."""

_NUMBER = r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?"
_PARAMETER = re.compile(
    rf"[\s{{]*(?P<name>{_NAME})(\s*:[^=]*|\?\w+)?(\s*=\s*(?P<value>{_NUMBER}))?[\s}}]*"
)
_UNPACKING = re.compile(rf"\s*[(\[]?(?P<list>{_NAME}(\s*,\s*{_NAME})+)[)\]]?\s*=\s*")
_RETURN = re.compile(r"[\s;]*return\b")
_ENTRY = {"MATLAB": r"\(\s*([0-9]+)\s*\)", "Mathematica": r"\[\[([0-9]+)\]\]"}
_ONE_ONLY = "Paste one function only, without the lines that follow it."
_VALUES = {"NUMBER", "CONSTANT", "VARIABLE"}


def code_header(text: str) -> Header | None:
    """Split off a leading "lambda x, y:", "def f(x): return", "@(x)" or "f[x_] :=", if any."""
    for language, asides, beginning in _LANGUAGES:
        code = re.sub(asides, lambda aside: " " * len(aside[0]), text)
        if head := re.match(beginning, code):
            return _header(code, head, language)
    return None


def _header(code: str, head: re.Match[str], language: str) -> Header:
    words, defaults = _parameters(head, language)
    start = head.end()
    if "def" in head.groupdict():
        words, start = _up_to_return(code, start, words)
    if language == "Python":
        _refuse_further_lines(code, start)
    names = declared(words)
    code = blanked(code, 0, start)
    if language in _ENTRY:
        code = _with_subscripts(code, words, _ENTRY[language])
    body = tokenize(code)
    if not body:
        raise fault("The function’s formula is missing after this.", head.start("list"), start)
    if stray := next((token for token in body if token.kind == "EQUALS"), None):
        raise stray.fault(_ONE_ONLY)
    names = [entry for name in names for entry in _entries(name, body, language)]
    name = head["name"] or "f"
    return Header(name if len(name) <= 12 else "f", names, body, start, defaults, language)


def _parameters(head: re.Match[str], language: str) -> tuple[list[Token], dict[str, float]]:
    """Return the parameters without a default, and the defaults of the others."""
    words, defaults = [], {}
    for item in re.compile(r"[^,\s](\[[^\]]*\]|[^,])*").finditer(head.string, *head.span("list")):
        found = _PARAMETER.fullmatch(head.string, *item.span())
        if not found:
            raise fault("Only a name can stand here, or a name = a number.", *item.span())
        name = found["name"].partition("_")[0] if language == "Mathematica" else found["name"]
        word = Token("WORD", name, *found.span("name"))
        if found["value"]:
            defaults[as_variable(word).text] = float(found["value"])
        else:
            words.append(word)
    return words, defaults


def _up_to_return(code: str, at: int, words: list[Token]) -> tuple[list[Token], int]:
    """Skip a def's optional "x, y = p" and its "return". Return the variables and the offset."""
    if (names := _UNPACKING.match(code, at)) and len(words) == 1:
        parts, vector = _parameters(names, "Python")[0], words[0].text
        each = r"\s*,\s*".join(rf"{vector}\[{i}\]" for i in range(len(parts)))
        if source := re.compile(rf"{each}|{vector}(?=[\s;])").match(code, names.end()):
            words, at = parts, source.end()
    if found := _RETURN.match(code, at):
        return words, found.end()
    line = re.compile(r"\S.*|$").search(code, at)
    assert line
    raise fault("A def can hold only one return, with the whole formula in it.", *line.span())


def _refuse_further_lines(code: str, start: int) -> None:
    """Refuse a line after a complete expression, which would be read as one more factor."""
    for line in re.compile(r"(?<=[\w)\]])\s*\n\s*([\w(].*)").finditer(code, start):
        before = code[start : line.start()]
        if before.strip() and before.count("(") == before.count(")"):
            raise fault(_ONE_ONLY, *line.span(1))


def _with_subscripts(code: str, words: list[Token], entry: str) -> str:
    """Write x(1) as x[1], in as many characters."""
    for word in words:
        code = re.sub(
            rf"(?<![^\W\d])({word.text}){entry}",
            lambda found: f"{found[1]}[{found[2]}]".ljust(len(found[0])),
            code,
        )
    return code


def _entries(name: str, body: list[Token], language: str) -> list[str]:
    """Return the names of a vector's entries up to the last one used, or else just `name`."""
    first = 0 if language == "Python" else 1
    used = {
        int(found[1][:9]): token
        for token in body
        if (found := re.fullmatch(rf"{re.escape(name)}\[([0-9]+)\]", token.text))
    }
    for token, after in pairwise([*body, body[0]]):
        is_indexed = after.kind == "OPEN" and after.start == token.end
        if token.text == name and (used or is_indexed) and language != "Mathematica":
            example = f"{name}(1)" if first else f"{name}[0]"
            raise token.fault(f"Give each entry of a vector by its number, as in {example}.")
    if not used:
        return [name]
    if min(used) < first:
        raise used[0].fault("In this language the first entry has the number 1.")
    if (count := max(used) + 1 - first) > MOST_VARIABLES:
        raise used[max(used)].fault(too_many(count))
    joint = "_" if stem_and_index(name)[1] else ""
    return [f"{name}{joint}{index}" for index in range(first, first + count)]


def with_times(body: list[Token]) -> list[Token]:
    """Write out Mathematica's products, which bind no tighter than its quotients: 1/2 x^2."""
    body = [_arc_tangent(p, body[i + 1 :]) if p.text == "atan" else p for i, p in enumerate(body)]
    found = body[:1]
    for left, right in pairwise(body):
        if left.kind in {*_VALUES, "CLOSE"} and right.kind in {*_VALUES, "OPEN", "FUNCTION"}:
            found.append(Token("TIMES", "*", left.end, right.start))
        found.append(right)
    return found


def _arc_tangent(name: Token, after: list[Token]) -> Token:
    """Rename Mathematica's ArcTan to atan2 if it has two arguments."""
    depth = 0
    for token in after:
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        if depth < 1 or (depth, token.kind) == (1, "COMMA"):
            return name._replace(text="atan2") if depth == 1 else name
    return name


def in_usual_order(tree: Node) -> Node:
    """Turn Mathematica's Log[b, x] into log(x, b), and its ArcTan[x, y] into atan2(y, x)."""

    def visit(node: Node, args: list[Node]) -> Node:
        swap = node.op in {"log", "atan2"} and args[0].start < args[-1].start  # Not Log10[x].
        return replace(node, args=tuple(args[::-1] if swap else args))

    return fold(tree, visit)
