"""How releases up to 0.2.0 split words into names. Only the migration of their scenes uses it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from itertools import pairwise
from typing import Any

from thalweg.basics.inputs import InputError
from thalweg.fitting.rows import Columns
from thalweg.formulas import models, reading, variables
from thalweg.formulas.headers import Header
from thalweg.formulas.tokens import Token, tokenize
from thalweg.formulas.tree import MOST_CHARACTERS
from thalweg.formulas.vocabulary import CONSTANTS, FUNCTIONS, GREEK, stem_and_index
from thalweg.formulas.words import as_variable, identity, split

Words = dict[Token, list[Token]]
_CUSTOMARY = re.compile(r"[^\W\d_](max|min)|K[adim]|E[ag]|(?:[A-Z]{2}|[eil][cd])\d\d")


def of_formula(text: str, constants: object, *, in_two: bool) -> dict[str, Any]:
    """Return the `text` and `names` that mean today what the text meant in its release.

    0.1.0 added a second variable to a formula of one. `in_two` says that the scene's positions have
    two coordinates, which is how such a scene is recognized.
    """
    given, text = variables.checked_constants(constants), _in_lower_greek(text)
    if in_two and not given:
        text = _in_two_variables(text)
    head = reading.header(text)
    known = [*head.defaults, *(_identifiers(head) if head.language else ())]
    body = _named(head.body, head.declared, known)
    if not all(variables.spelling(name, [*head.declared, *_names(body)]) for name in given):
        body = _named(head.body, head.declared, [*known, *given])
    names = _names(body)
    today = partial(reading.body_of, head, names, given)
    text = _written_out(text, head.body, body, today, is_code=bool(head.language))
    return {"text": text, "names": reading.read(text, given, names).names}


def of_model(text: str, labels: Any) -> dict[str, Any]:
    """Return the `model` and `names` that mean today what the model meant in its release."""
    if len(text) > MOST_CHARACTERS or not isinstance(labels, list):
        return {}
    table, text = Columns([()] * len(labels), labels), _in_lower_greek(text)
    columns, headers = table.names, table.headers
    typed = tokenize(text if "=" in text else text.replace("~", "=", 1))
    namesakes = {name.lower() for name in columns} & FUNCTIONS.keys()
    known = [name for name in columns if name.lower() not in namesakes]
    for at, (token, after) in enumerate(pairwise([*typed, *typed[:1]])):
        if token.kind == "WORD" and after.kind != "OPEN":
            if token.text.lower() in namesakes:
                typed[at] = token._replace(kind="VARIABLE")
            elif _is_one_name(token.text, columns):
                known.append(token.text)
    found = _named(typed, [], known)
    body = [_in_model(p, after, text, columns) for p, after in pairwise([*found, *found[:1]])]
    names = [name for name in _names(body) if name not in columns]

    def today() -> list[Token]:
        left, right = models.sides(text, columns, names, headers)
        return left + right

    written = _written_out(text, typed, body, today, "exp(1)" if "e" in columns else "e")
    return {"model": written, "names": models.Model(written, columns, names, headers).names}


def _written_out(
    text: str,
    typed: list[Token],
    body: list[Token],
    today: Callable[[], list[Token]],
    euler: str = "e",
    is_code: bool = False,
) -> str:
    """Return the text if it is still read the same way, or else with its products spaced out."""
    with suppress(InputError):
        if {token[:3] for token in today()} <= {token[:3] for token in body}:
            return text
    edits: dict[tuple[int, int], str] = {}
    for word in (token for token in typed if token.kind in {"WORD", "VARIABLE"}):
        parts = [part for part in body if word.start <= part.start < word.end]
        if parts[0].kind == "POWER":  # A superscript.
            edits[word.start, word.end] = " ".join(part.text for part in parts)
            continue
        for part in (p for p in parts if p.kind in {"FUNCTION", "CONSTANT", "VARIABLE"}):
            old = word.text[part.start - word.start : part.end - word.start]
            new = text[part.start : part.end]
            if part.kind == "FUNCTION":
                new = new.lower() if old[0] == "A" else new
            elif (part.kind, old) == ("CONSTANT", "E"):
                new = euler
            elif part.kind == "VARIABLE" and as_variable(part._replace(text=old)).text != part.text:
                new = part.text
            edits[part.start, part.end] = " " * (part.start > word.start) + new
        if is_code and len(parts) > 1:  # In code sin2 would be a name, and x( an index.
            edits |= {(p.start, p.start): " " for p in parts if p.kind == "NUMBER"}
            edits[word.end, word.end] = " "
    for (start, end), new in sorted(edits.items(), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _in_lower_greek(text: str) -> str:
    r"""Lower the case of Greek commands, since the releases read \Delta as δ."""
    return re.sub(
        r"(?<=\\)[A-Za-z]+", lambda m: m[0].lower() if m[0].lower() in GREEK else m[0], text
    )


def _in_two_variables(text: str) -> str:
    """Declare the second variable that 0.1.0 added: x^2 becomes f(x, y) = x^2."""
    head = reading.header(text)
    if head.language or len(head.declared) > 1:
        return text
    names, words = (
        _names(_named(head.body, head.declared, ())),
        _words(head.body, head.declared, ()),
    )
    if len(names) > 2:  # xyz was one name.
        names = [*{as_variable(word).text for word in words if len(_meanings(words[word])) > 2}]
    if len(names) != 1:
        return text
    stem, index = stem_and_index(names[0])
    pair = ("x", "y") if names == ["y"] else (names[0], "y")
    if index in {"0", "1", "2"}:
        pair = (names[0], f"{stem}1") if index == "0" else (f"{stem}1", f"{stem}2")
    name = "f" if head.name in names else head.name
    return f"{name}({', '.join(pair)}) = {text[head.start :].lstrip()}"


def _names(body: list[Token]) -> list[str]:
    return sorted({token.text for token in body if token.kind == "VARIABLE"})


def _meanings(*words: list[Token]) -> set[str]:
    return {identity(name) for parts in words for name in _names(parts)}


def _split(word: Token, known: Collection[str]) -> list[Token]:
    meant = {*map(identity, known)}
    if identity(as_variable(word).text) in meant:
        return [as_variable(word)]
    return [
        part._replace(kind="CONSTANT", text=identity(part.text))
        if part.kind == "VARIABLE" and identity(part.text) in CONSTANTS.keys() - meant
        else part
        for part in split(word, known)
    ]


def _named(typed: list[Token], declared: list[str], given: Collection[str]) -> list[Token]:
    words = _words(typed, declared, given)
    body = [part for token in typed for part in words.get(token, [token])]
    distinct = list(dict.fromkeys(p.text for p in body if p.kind == "VARIABLE"))
    if len(declared) > 1:
        by_case = len({name.lower() for name in (*declared, *given)}) < len({*declared, *given})
    else:
        is_pair = len(distinct) == 2 and distinct[0].lower() == distinct[1].lower()
        by_case = len(_meanings(body)) > 2 or (is_pair and identity(distinct[0]) not in {"x", "y"})
        by_case |= any(n.swapcase() in given and n.swapcase() != n for n in given)

    def key(name: str) -> tuple[str, bool]:
        is_axis = identity(name) in {"x", "y"} and len(declared) < 2
        return identity(name), by_case and not is_axis and name != name.lower()

    usual = declared if len(declared) > 1 else ["x", "y"]
    first = {key(name): name for name in reversed([*usual, *distinct])}
    return [p._replace(text=first[key(p.text)]) if p.kind == "VARIABLE" else p for p in body]


def _words(typed: list[Token], declared: list[str], given: Collection[str]) -> Words:
    """Split each word as the releases did, which depended on the number of other names."""
    words = {word: _split(word, [*declared, *given]) for word in typed if word.kind == "WORD"}
    sure = {*map(identity, given)}
    if len(declared) < 2 and len(_meanings(*words.values()) - sure) <= 2:
        return words

    def joined(plain: set[str], spare: int = 0) -> Words:
        return {
            word: parts
            if len(parts) == 1 or len(_meanings(parts) - plain) <= spare
            else [as_variable(word)]
            for word, parts in words.items()
        }

    plain = {identity(p[0].text) for p in words.values() if len(p) == 1} | {"x", "y"} | sure
    if len(declared) < 2 and len(_meanings(*(two := joined(plain)).values()) - sure) == 2:
        return two
    pairs = {frozenset(_meanings(parts)) for word, parts in words.items() if len(word.text) == 2}
    shared = Counter(letter for pair in pairs for letter in pair)
    plain |= {"z", *GREEK.values(), *map(identity, declared)}
    plain |= {letter for letter, count in shared.items() if count > 1}
    for parts in words.values():
        if all(p.kind == "FUNCTION" or stem_and_index(p.text)[1] for p in parts):
            plain |= _meanings(parts)
    return words if joined(plain, 1) == words else joined(plain)


def _identifiers(head: Header) -> list[str]:
    called = {word for word, after in pairwise(head.body) if after.kind == "OPEN"}
    return [
        name
        for word in head.body
        if word.kind == "WORD" and word not in called
        if identity(name := as_variable(word).text) not in {*FUNCTIONS, *CONSTANTS}
        if "_" in name or _meanings(_split(word, head.declared)) - {*map(identity, head.declared)}
    ]


def _is_one_name(word: str, columns: Sequence[str]) -> bool:
    lower, known = word.lower(), [name.lower() for name in columns if len(name) > 3]
    if len(word) > 2 and word.isalpha() and not any(name in lower for name in (*known, *FUNCTIONS)):
        return bool(get_close_matches(lower, known, cutoff=0.7))
    return bool(_CUSTOMARY.fullmatch(word))


def _in_model(token: Token, after: Token, text: str, columns: Sequence[str]) -> Token:
    """Apply the releases' rules for models: E is treated as e, and long names ignore case."""
    if token.kind in {"CONSTANT", "VARIABLE"} and token.text in {"e", "E"}:
        letter = "E" if text[token.start] == "E" else "e"
        token = models.euler_or_name(token._replace(text="e"), after, text, ())
        if token.kind == "VARIABLE" or letter in columns:
            token = token._replace(kind="VARIABLE", text=letter)
    if token.kind != "VARIABLE" or token.text in columns:
        return token
    alike = [name for name in columns if identity(name) == identity(token.text)]
    is_plain = len(token.text) > 1 or identity(token.text) in {"x", "y"}
    return token._replace(text=alike[0]) if len(alike) == 1 and is_plain else token
