"""From typed constraints to pairs of sides. Each side is read as a formula is."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from thalweg.basics.inputs import InputError, shown
from thalweg.formulas import brackets, parsing
from thalweg.formulas.grammar import plain_characters
from thalweg.formulas.headers import SUBJECT_TO
from thalweg.formulas.names import Known, resolve_words
from thalweg.formulas.tokens import Token, tokenize
from thalweg.formulas.tree import MOST_CHARACTERS, Expression, Node, brief, fault
from thalweg.formulas.variables import spelling
from thalweg.formulas.vocabulary import stem_and_index
from thalweg.formulas.words import as_variable

_ASIDES = re.compile(
    SUBJECT_TO.pattern + r"|^\s*st\b:?(?=\s+[\w(|])|\\(begin|end)\{\w+\*?\}|\\q?quad"
    r"|(?<!\\)\\[,;:! ]|\$|(?<!&)&(?=[\\<>=≤≥])",
    re.IGNORECASE,
)
_MARKS = re.compile(
    r"(?P<end>\\\\|\\text\s*\{\s*and\s*\}|\b(and|with)\b|\\land\b|\\wedge\b|&&?|[;\n\r∧])"
    r"|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<comma>,)"
    r"|(?P<other>!=|<>|≠|\\neq?(?![a-z])|\bor\b|∨)"
    r"|(?P<at_most><\s?=|=<|[<≤⩽≦]|\\(leqslant|leq|le(?!ft)|lt))"
    r"|(?P<at_least>>\s?=|=>|[>≥⩾≧]|\\(geqslant|geq|ge|gt))"
    r"|(?P<equal>==?)|(?P<within>∈|\\in(?![a-z])|\bin\b)",
    re.IGNORECASE,
)
_SIGNS = {"at_most": "≤", "at_least": "≥", "equal": "=", "within": "∈"}
_NAME = re.compile(r"\\?[^\W\d][\w{}\[\]]*")
_INTERVAL = re.compile(r"(?:\\left)?[(\[]([^,;]+)[,;]([^,;]+?)(?:\\right)?[)\]]")
_SERIES = re.compile(
    r"(?<![^-+\s(])([^-+\s]{0,20}?[^\W\d]_?)(\d{1,3})(?!\d)([^-+\s]{0,20})\s*\+\s*"
    r"(?:\.\.\.|…|⋯|\\[cl]?dots)\s*\+\s*\1(\d{1,3})\3"
)
_INFINITY = re.compile(r"[-+]?\s*(∞|\\infty|inf(inity)?)", re.IGNORECASE)


class Side(NamedTuple):
    """A stretch of the text, without the spaces around it."""

    text: str
    start: int
    end: int


class Relation(NamedTuple):
    """Two sides and the "≤", "≥" or "=" between them. A strict sign counts as the other."""

    left: Node
    sign: str
    right: Node
    text: str
    start: int
    end: int


class _Chain(NamedTuple):
    """Such as 0 ≤ x, y ≤ 1: a list of sides before, between and after the signs."""

    sides: list[list[Side]]
    signs: list[str]


def relations(text: object, formula: Expression) -> Iterator[Relation]:
    """Read constraints on a formula's variables, or refuse them with the place of the cause."""
    for left, sign, right in _compared(text):
        yield from _read(left, sign, right, formula)


def new_names(
    text: object, formula: Expression, decided: Collection[str], given: Mapping[str, float]
) -> list[Token]:
    """Find the names that constraints have and their formula has not.

    A name other than x, y, z or an entry such as x3 may as well be meant as a number, so it is
    asked about, unless it is among the `decided` or is `given` a value.
    """
    found, decided = list[Token](), [*decided, *given]
    for side in (side for left, _, right in _compared(text) for side in (left, right)):
        try:
            _trees(side, formula)
        except InputError as error:
            if not vars(error).get("is_unknown"):
                raise
            known = formula.names
            lexicon = Known([*known, *decided], any_case=known[::-1])
            words = tokenize(" " * side.start + side.text)
            body = resolve_words(
                words, lexicon, elsewhere={*lone_letters(text), *known}, decided=known
            )
            new = {p.text: p for p in body if p.kind == "VARIABLE" and p.text not in known}
            for token in new.values():
                if not (token.text in decided or _is_coordinate(token.text, formula)):
                    raise _variable_or_constant(token, [*formula.names, *decided], given) from None
            found += new.values()
            formula = formula._replace(variables=(*formula.variables, *new))
    return found


def _is_coordinate(name: str, formula: Expression) -> bool:
    stem, index = stem_and_index(name)
    stems = {other for other, number in map(stem_and_index, formula.variables) if number.isdigit()}
    return name in {"x", "y", "z"} or (index.isdigit() and stem in stems)


def _variable_or_constant(token: Token, known: list[str], given: Mapping[str, float]) -> InputError:
    name, names = brief(token.text), sorted({*known, token.text})
    question = f"“{name}” is in the constraints alone. Is it a variable, or a constant?"
    error = token.fault(
        f"{question} Pass names={json.dumps(names, ensure_ascii=False)} for a variable, or "
        f"constants={json.dumps({token.text: 1}, ensure_ascii=False)} with its value."
    )
    constants = {**given, token.text: 1.0}
    readings = [
        {"label": f"{name} is a variable", "names": names},
        {"label": f"{name} is a constant", "names": names, "constants": constants},
    ]
    vars(error).update(question=question, readings=readings)
    return error


def _compared(text: object) -> Iterator[tuple[Side, str, Side]]:
    """Cut constraints into pairs of sides, each with the sign between them."""
    if not isinstance(text, str):
        raise fault(f'The constraints must be text such as "x >= 0", not {shown(text)}.', 0, 0)
    if len(text) > MOST_CHARACTERS:
        message = f"Constraints can have {MOST_CHARACTERS:,} characters, not {len(text):,}."
        raise fault(message, MOST_CHARACTERS, len(text))
    plain = _ASIDES.sub(lambda aside: " " * len(aside[0]), plain_characters(text))
    for clause in _clauses(_unwrapped(plain)):
        for chain in map(_without_interval, _with_lists(clause)):
            _refuse_if_run_together(chain)
            for (lefts, rights), sign in zip(pairwise(chain.sides), chain.signs, strict=True):
                for left, right in product(lefts, rights):
                    if not _is_no_limit(left, sign, right):
                        yield left, sign, right


def lone_letters(text: object) -> set[str]:
    """Find the letters that stand alone in constraints."""
    plain = _ASIDES.sub(" ", text[:MOST_CHARACTERS]) if isinstance(text, str) else ""
    return {*re.findall(r"(?<![^\W\d])[^\W\d_](?!\w)", plain)}


def _unwrapped(text: str) -> str:
    """Replace the brackets around whole constraints by spaces, as in (x > 0) && (y > 0)."""
    characters, openings, last_sign = list(text), list[int](), -1
    for mark in _MARKS.finditer(text):
        if mark.lastgroup in _SIGNS:
            last_sign = mark.start()
        elif mark.lastgroup == "open":
            openings.append(mark.start())
        elif mark.lastgroup == "close" and openings and (opening := openings.pop()) < last_sign:
            for at in opening, mark.start():
                characters[at] = " "
                if text[at - 1 : at] == "\\":
                    characters[at - 1] = " "
    return "".join(characters)


def _refuse_if_run_together(chain: _Chain) -> None:
    """Without its comma, x ≥ 1 y ≥ 2 would be the chain x ≥ 1y ≥ 2."""
    for before, middle in pairwise(sides[0] for sides in chain.sides[:-1]):
        if re.search("[^\\W\\d]", before.text) and re.search(
            r"\d\s+[\w(|]|^0(?![eE][-+\d])[^\W\d]", middle.text
        ):
            message = f"“{brief(middle.text)}” can be read two ways. Put a comma or a * in it."
            raise fault(message, middle.start, middle.end)


def _side(text: str, start: int, end: int) -> Side:
    typed = text[start:end]
    start += len(typed) - len(typed.lstrip())
    return Side(typed.strip(), start, start + len(typed.strip()))


def _clauses(text: str) -> Iterator[list[_Chain]]:
    """Cut the text at each ";", "and" or new line, and then at commas and signs."""
    clause, chain, depth, start = list[_Chain](), _Chain([], []), 0, 0
    for mark in _MARKS.finditer(f"{text};"):
        kind = "last" if mark.start() == len(text) else mark.lastgroup or ""
        depth = max(0, depth + (kind == "open") - (kind == "close"))
        if kind == "other":
            message = f"“{mark[0]}” is not supported. Use ≤, ≥ and =, all of which must hold."
            raise fault(message, *mark.span())
        if kind in {"open", "close"} or (depth and kind in {"comma", "end"}):
            continue
        if kind == "comma" and _is_decimal(text, mark.start(), after_sign=bool(chain.signs)):
            continue
        side, start = _side(text, start, mark.start()), mark.end()
        if not side.text and (kind in _SIGNS or chain.signs):
            where = "before" if kind in _SIGNS else "after"
            at = mark.span() if kind in _SIGNS else (chain.sides[-1][0].start, mark.start())
            raise fault(
                f"Something is missing {where} “{_SIGNS.get(kind) or chain.signs[-1]}”.", *at
            )
        chain.sides.append([side])
        if kind in _SIGNS:
            chain.signs.append(_SIGNS[kind])
            continue
        clause, chain = clause + [chain] * bool(side.text), _Chain([], [])
        if kind != "comma":
            yield clause
            clause = []


def _is_decimal(text: str, at: int, *, after_sign: bool) -> bool:
    """Return whether a comma is a decimal mark.

    Between digits, it separates two constraints only if there is a sign on each side of it.
    """
    if not (text[at - 1 : at].isdigit() and text[at + 1 : at + 2].isdigit()):
        return False
    for mark in _MARKS.finditer(text, at + 1):
        if mark.lastgroup in _SIGNS:
            return not after_sign
        if mark.lastgroup in {"comma", "end"}:
            break
    return True


def _with_lists(clause: list[_Chain]) -> list[_Chain]:
    """Join lone names to the constraint that they share: x, y ≥ 0 and 0 ≤ x, y ≤ 1."""
    chains, lone = list[_Chain](), list[Side]()
    for chain in clause:
        if not chain.signs:
            lone += chain.sides[0]
            continue
        _require_names(lone, chain.sides[0])
        chain.sides[0][:0], lone = lone, []
        if chains and _is_one_range(chains[-1], chain):
            chains[-1].sides[1:] = chains[-1].sides[1] + chain.sides[0], chain.sides[1]
            chains[-1].signs.extend(chain.signs)
        else:
            chains.append(chain)
    _require_names(lone, chains[-1].sides[-1] if chains else [])
    if lone:
        chains[-1].sides[-1].extend(lone)
    return chains


def _are_names(sides: Sequence[Side]) -> bool:
    return bool(sides) and all(_NAME.fullmatch(side.text.strip("|")) for side in sides)


def _require_names(lone: list[Side], partners: list[Side]) -> None:
    if lone and not (_are_names(lone) and _are_names(partners)):
        message = f"“{brief(lone[0].text)}” is no constraint: it needs ≤, ≥ or =, as in x + y ≤ 3."
        raise fault(message, lone[0].start, lone[0].end)


def _is_one_range(first: _Chain, second: _Chain) -> bool:
    if not (first.signs == second.signs and first.signs in (["≤"], ["≥"])):
        return False
    are_numbers = (
        re.search(r"^[^a-z]*$|pi$", s[0].text) for s in (first.sides[0], second.sides[1])
    )
    return _are_names(first.sides[1] + second.sides[0]) and all(are_numbers)


def _without_interval(chain: _Chain) -> _Chain:
    """Write x ∈ [0, 1] as 0 ≤ x ≤ 1."""
    if "∈" not in chain.signs:
        return chain
    last = chain.sides[-1][0]
    ends = _INTERVAL.fullmatch(last.text)
    if not ends or len(chain.signs) > 1:
        raise fault("Only an interval can stand here, as in x ∈ [0, 1].", last.start, last.end)
    placed = " " * last.start + last.text
    low, high = (_side(placed, *(last.start + at for at in ends.span(i))) for i in (1, 2))
    return _Chain([[low], chain.sides[0], [high]], ["≤", "≤"])


def _is_no_limit(left: Side, sign: str, right: Side) -> bool:
    """Return whether a bound is infinite, as in x ≤ ∞."""
    low, high = (left.text, right.text) if sign == "≤" else (right.text, left.text)
    below = _INFINITY.fullmatch(low) and low.startswith("-")
    return sign != "=" and bool(below or (_INFINITY.fullmatch(high) and not high.startswith("-")))


def _read(left: Side, sign: str, right: Side, formula: Expression) -> Iterator[Relation]:
    span = min(left.start, right.start), max(left.end, right.end)
    for (one, first), (other, second) in product(_trees(left, formula), _trees(right, formula)):
        yield Relation(first, sign, second, " ".join(f"{one} {sign} {other}".split()), *span)


def _written_out(series: re.Match[str]) -> str:
    """Fill in the terms of a sum such as |x1| + … + |x50|."""
    head, first, tail, last = series.groups()
    return " + ".join(f"{head}{i}{tail}" for i in range(int(first), int(last) + 1)) or series[0]


def _trees(side: Side, formula: Expression) -> list[tuple[str, Node]]:
    """Parse one side. If the variables are x1, x2, …, then x or x_i gives a tree for each."""
    known, placed = [*formula.variables, *formula.constants], " " * side.start
    placed += _SERIES.sub(_written_out, side.text)
    name = as_variable(Token("WORD", side.text, side.start, side.end)).text
    stem = re.sub("_[ijk]$", "", name)
    entries = [entry for entry in formula.variables if stem_and_index(entry)[0] == stem]
    if entries and not spelling(name, known):
        return [(entry, Node("variable", side.start, side.end, text=entry)) for entry in entries]
    lexicon = Known(known, any_case=known[::-1])
    try:
        found = tokenize(placed)
        if not found:
            raise fault("A number or a formula is missing here.", side.start, side.end)
        body = [part for token in found for part in _known(token, lexicon, formula)]
        return [(side.text.rstrip("."), parsing.parse(brackets.paired(body), placed))]
    except InputError as error:
        vars(error).setdefault("position", side.start)
        vars(error).setdefault("length", side.end - side.start)
        raise


def _known(word: Token, known: Known, formula: Expression) -> list[Token]:
    """Read a word as a product of the formula's names, or refuse it."""
    parts = known.parts(word) if word.kind == "WORD" else [word]
    strange = [p for p in parts if p.kind == "VARIABLE" and not known.get(p.text)]
    if all(part.text in {"e", "E"} for part in strange):
        return [p._replace(kind="CONSTANT", text="e") if p in strange else p for p in parts]
    listed, name = brief(", ".join(formula.variables)), brief(as_variable(word).text)
    if not formula.name:
        raise word.fault(f"“{name}” in the constraints is no parameter: there are only {listed}.")
    problem = f"“{name}” is unknown: the formula has only {listed}."
    for other in formula.variables:
        if len(name) == 1 and name in other and len(other) < 4 and other.isalpha():
            error = word.fault(f"{problem} If {other} is a product, write {'*'.join(other)} there.")
            names = sorted({*formula.variables, *formula.constants, *other} - {other})
            readings = [{"label": f"Read {other} as {'·'.join(other)}", "names": names}]
            vars(error).update(question=problem, readings=readings)
            raise error
    error = word.fault(problem)
    vars(error).update(is_unknown=True)
    raise error
