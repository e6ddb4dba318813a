"""Which words are names and which are products: area is one name, and xy is two.

Known names, functions and Greek letters are themselves. Any other word breaks after a subscript and
around π. What remains is a product if it is at most one letter followed by x, y, z, Greek symbols
or functions of them, or if each of its letters stands alone elsewhere. Otherwise it is one name.
In a model the columns take the place of x, y and z. Where both readings are plausible, we ask.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from thalweg.basics.inputs import InputError, listing, shown
from thalweg.basics.words import joined
from thalweg.formulas.misspellings import refuse_if_misspelled
from thalweg.formulas.tokens import Token
from thalweg.formulas.tree import MOST_VARIABLES, brief
from thalweg.formulas.vocabulary import (
    ARGUMENTS,
    CONSTANTS,
    FUNCTIONS,
    GREEK,
    MISNOMERS,
    stem_and_index,
)
from thalweg.formulas.words import as_variable, identity, split, symbol

# These match the kinds of the tokens that follow a word.
_OPERAND = re.compile(
    r"(POWER (OPEN )?(SIGN )?NUMBER (?(2)CLOSE ))?(OPEN|WORD|VAR|NUMBER|FRAC|BAR)"
)
_EXPONENTIAL = re.compile(r"POWER (?!(OPEN )?(SIGN )?NUMBER (?(1)CLOSE |(?!WORD|VAR)))")
_TO_A_COLUMN = re.compile("POWER (OPEN )?(SIGN )?VARIABLE")
_SUBSCRIPTED = re.compile(r"(?!lg|tg|In).(.|max|min)|.*\d")
"""Parameters such as Ta, Vmax and EC50, which may stand before a bracket."""
_LONG_SUBSCRIPT = re.compile(r"_[^\W\d_]\w")


def checked_names(names: object) -> list[str]:
    """Check a list of names, and spell them as a formula does."""
    given = [] if names is None else listing("names", names, 4 * MOST_VARIABLES)
    if not all(isinstance(name, str) and re.match(r"\\?[^\W\d_]", name) for name in given):
        raise InputError(f'The names must be a list such as ["cost", "x"], not {shown(names)}.')
    return [as_variable(Token("WORD", name, 0, 0)).text for name in given]


class Known:
    """Names that are never split. Those in `any_case` match in any case, as x and y do."""

    def __init__(self, names: Collection[str], any_case: Collection[str] = ()) -> None:
        self._exact = {symbol(name): name for name in names} | {name: name for name in names}
        axes = [name for name in names if name in {"x", "y", "X", "Y"}]
        self._loose = {identity(name): name for name in (*axes, *any_case)}
        self._long = [name for name in names if len(stem_and_index(name)[0]) > 1]

    def get(self, name: str) -> str | None:
        """Return the known spelling of a name, if there is one."""
        exact = self._exact.get(name) or self._exact.get(symbol(name))
        return exact or self._loose.get(identity(name))

    def parts(self, word: Token) -> list[Token]:
        """Cut a word into known names, functions and letters, each in its known spelling."""
        one = as_variable(word)
        if self.get(one.text):
            return [self.spelled(one)]
        plain = one.text.replace("_", "")
        inside = [
            name
            for name in self._long
            if name.replace("_", "") in plain
            or (name.lower() in word.text.lower() and identity(name) in self._loose)
        ]
        if not _LONG_SUBSCRIPT.search(word.text):
            return [self.spelled(part) for part in split(word, inside)]
        with suppress(InputError):  # step_size is one name, unless all its parts are known.
            parts = [self.spelled(part) for part in split(word, inside)]
            if all(self.get(part.text) for part in parts):
                return parts
        return [one]

    def spelled(self, part: Token) -> Token:
        """Respell a variable as it is known. If it is not, pi becomes π, X x and Y y."""
        if part.kind != "VARIABLE":
            return part
        if name := self.get(part.text):
            return part._replace(text=name)
        if identity(part.text) == "π":
            return part._replace(kind="CONSTANT", text="π")
        return part._replace(text=part.text.lower()) if part.text in {"X", "Y"} else part


class _Segment(NamedTuple):
    """A part of a word that is either one name or a product. Words break at subscripts and π."""

    typed: Token
    parts: list[Token]
    after: str
    """The kinds of the tokens that follow it."""

    @property
    def letters(self) -> list[str]:
        """The names among its parts."""
        return [part.text for part in self.parts if part.kind == "VARIABLE"]


def resolve_words(
    tokens: list[Token],
    known: Known,
    columns: Collection[str] | None = None,
    *,
    elsewhere: Collection[str] = (),
    decided: Collection[str] = (),
    target: str = "",
) -> list[Token]:
    """Replace each word of a formula, or of a model on `columns`, by functions and names.

    `elsewhere` are letters that stand alone outside these tokens, as in the constraints. `decided`
    are the names from earlier answers, which a new question's answers keep. `target` is the column
    to predict, and is never taken as a factor of a word: in a model of v, vt is one name.
    """
    segments = {at: list(_segments(tokens[at], after, known)) for at, after in _words(tokens)}
    every = [segment for word in segments.values() for segment in word]
    settled = [token.text for token in tokens if token.kind == "VARIABLE"]
    rule = _Rule(every, known, columns, [*elsewhere, *settled], target)
    nouns = {segment.typed.text for segment in every if not _OPERAND.match(segment.after)}
    for segment in every:
        _refuse_if_capital_misleads(segment, known)
        is_parameter = columns is not None and _SUBSCRIPTED.fullmatch(segment.typed.text)
        if not (rule.is_product(segment) or is_parameter):
            is_applied = segment.typed.text not in nouns
            refuse_if_misspelled(
                segment.typed, is_applied, is_applied and segment.after.startswith("OPEN")
            )
    if doubtful := [segment for segment in every if rule.is_doubtful(segment)]:
        raise _question(doubtful, decided)
    read = {
        at: [
            p
            for segment in word
            for p in (segment.parts if rule.is_product(segment) else [as_variable(segment.typed)])
        ]
        for at, word in segments.items()
    }
    return _finished([p for at, token in enumerate(tokens) for p in read.get(at, [token])], known)


def resolve_words_in_code(tokens: list[Token], known: Known, language: str) -> list[Token]:
    """Read each word of a program as one function, number or name: its dx is no product."""
    found = []
    for token, after in pairwise([*tokens, tokens[0]._replace(kind="END")]):
        if token.kind != "WORD":
            found.append(token)
        elif known.get(as_variable(token).text):
            found.append(known.spelled(as_variable(token)))
        elif (name := token.text.lower()).partition("[")[0] in {*FUNCTIONS, "log2", "log10"}:
            found += split(token, ())
        elif name == "pi" or (token.text, language) == ("E", "Mathematica"):
            found.append(token._replace(kind="CONSTANT", text=identity(name)))
        else:
            if after.kind == "OPEN" and len(name) > 1:
                refuse_if_misspelled(token, is_applied=True, is_called=True)
            found.append(as_variable(token))
    return _finished(found, known)


def _finished(tokens: list[Token], known: Known) -> list[Token]:
    """Turn e and π into constants unless they are known names, and unify each name's spelling."""
    first: dict[str, str] = {}
    for at, token in enumerate(tokens):
        if token.kind == "VARIABLE" and not known.get(token.text):
            kind = "CONSTANT" if token.text in CONSTANTS else "VARIABLE"
            text = first.setdefault(symbol(token.text), token.text)
            tokens[at] = token._replace(kind=kind, text=text)
    return tokens


def _words(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    """Yield the index of each word, and the kinds of the tokens that follow it."""
    bars = 0
    for at, token in enumerate(tokens):
        bars += token.kind == "BAR"
        if token.kind == "WORD":
            after = "".join(f"{other.kind} " for other in tokens[at + 1 : at + 7])
            yield at, after.replace("BAR", "CLOSE", bars % 2)


def _segments(word: Token, after: str, known: Known) -> Iterator[_Segment]:
    """Break a word after each subscript and around π."""
    parts = known.parts(word)
    if parts[-1].text == "e" and not known.get("e") and _EXPONENTIAL.match(after):
        parts[-1] = parts[-1]._replace(kind="CONSTANT")

    def typed(start: int, end: int) -> Token:
        return Token("WORD", word.text[start - word.start : end - word.start], start, end)

    begin = 0
    for at, (one, other) in enumerate(pairwise(parts), 1):
        has_subscript = one.kind == "VARIABLE" and stem_and_index(one.text)[1]
        if has_subscript or "π" in (typed(p.start, p.end).text for p in (one, other)):
            yield _Segment(typed(parts[begin].start, one.end), parts[begin:at], "WORD ")
            begin = at
    yield _Segment(typed(parts[begin].start, word.end), parts[begin:], after)


class _Rule:
    """Decides whether each segment is a product or a name, and when to ask."""

    def __init__(
        self,
        segments: list[_Segment],
        known: Known,
        columns: Collection[str] | None,
        elsewhere: Collection[str],
        target: str,
    ) -> None:
        self._known, self._columns, self._target = known, columns, target
        lone = (segment.letters for segment in segments if len(segment.parts) == 1)
        self._alone = {*elsewhere, *(name for letters in lone for name in letters)} - {"e"}
        pairs = {
            tuple(segment.letters)
            for segment in segments
            if len(segment.letters) == len(segment.parts) == 2
        }
        self._before_axes = Counter(a for a, b in pairs if self._is_axis(b))
        shared = Counter(name for pair in pairs for name in {*pair})
        self._likely = self._alone | {name for name, count in shared.items() if count > 1}
        used = self._alone.union(
            *(segment.letters for segment in segments if self.is_product(segment))
        )
        self._lacks_columns = columns is not None and used.isdisjoint(columns)

    def _is_axis(self, name: str) -> bool:
        stem = stem_and_index(name)[0]
        is_axis = stem in {"x", "y", "z"} if self._columns is None else name in self._columns
        return is_axis or stem in GREEK.values()

    def _is_sure(self, name: str) -> bool:
        return bool(self._known.get(name)) or (self._columns is None and name in self._alone)

    def _can_be_product(self, segment: _Segment) -> bool:
        """Return False for words such as Vmax and Texp, whose function would lack an argument."""
        functions = [part.text for part in segment.parts if part.kind == "FUNCTION"]
        dangles = segment.parts[-1].kind == "FUNCTION" and not _OPERAND.match(segment.after)
        is_misnomer = segment.typed.text.lower() in MISNOMERS and segment.parts[-1].text == "π"
        if dangles or is_misnomer or (self._target in segment.letters and len(segment.letters) > 1):
            return False
        return all(ARGUMENTS[name][0] == 1 for name in functions)

    def is_product(self, segment: _Segment) -> bool:
        """Return whether a segment is read as the product of its parts."""
        if len(segment.parts) == 1 or (
            segment.parts[-1].kind == "BASE" and len(segment.parts) == 2
        ):
            return True
        if not self._can_be_product(segment):
            return False
        first, *rest = [part for part in segment.parts if part.text != "π"] or segment.parts
        follow = all(
            part.kind != "VARIABLE"
            or self._is_axis(part.text)
            or (before.kind == "FUNCTION" and part.text in GREEK)
            for before, part in pairwise([first, *rest])
        )
        leads = self._is_axis(first.text) or (bool(rest) and first.text != "Δ")
        return (leads and follow) or all(map(self._is_sure, segment.letters))

    def is_doubtful(self, segment: _Segment) -> bool:
        """Return whether the other reading is plausible too, so that the visitor must choose."""
        letters, first = segment.letters, segment.parts[0].text
        is_pair = len(letters) == len(segment.parts) == 2
        if all(map(self._is_sure, letters)) or len(segment.parts) == 1 or "e" in letters:
            return False
        if self.is_product(segment):
            if not is_pair or self._is_axis(first) or first in self._alone:
                return False
            # vx beside vy; or Kd, where the column d appears nowhere else and others do.
            used = self._alone & {*(self._columns or ())}
            is_stray = first.isupper() and bool(used) and letters[1] not in used
            return self._before_axes[first] > 1 or is_stray
        if not self._can_be_product(segment):
            return False
        if all(name in self._alone or self._is_sure(name) for name in letters):
            return True
        # nRT beside a column T; Ir, where the model would otherwise use no column.
        held = [name for name in letters if name in (self._columns or ())]
        if held and (letters[-1] in filter(str.isupper, held) or (self._lacks_columns and is_pair)):
            return True
        if is_pair and _TO_A_COLUMN.match(segment.after):
            return True  # In ab^x the power may be b's alone.
        if is_pair and (self._is_axis(first) or first.isupper()) and letters[1].islower():
            # xc and Ta are names with a subscript, but ωt may well be a product.
            return self._columns is None and (letters[1] in self._likely or first in GREEK.values())
        if (self._columns is None or held) and _looks_like_factors(segment):
            return True
        # Ask if all but one of its letters are names anyway: cost, ab beside bc, uv beside u.
        likely = self._likely if self._columns is None else set()
        has_function = any(p.kind == "FUNCTION" or p.text == "e" for p in segment.parts)
        counted = segment.parts[1:] if has_function else segment.parts
        new = [p.text for p in counted if p.kind == "VARIABLE" and p.text not in likely]
        return sum(not (self._is_axis(name) or self._is_sure(name)) for name in new) <= 1


def _looks_like_factors(segment: _Segment) -> bool:
    """Return whether a short word is spelled as products are, and words are not: mgh, PV, mc²."""
    text = segment.typed.text
    if not len(text) == len(segment.letters) <= 4:
        return False
    if len(text) == 2:
        return text[1].isupper() or segment.after.startswith("POWER")
    return not (text[1:].islower() and re.search("(?i)[aeiouy]", text))


def _refuse_if_capital_misleads(segment: _Segment, known: Known) -> None:
    text = segment.typed.text
    if known.get(text):
        return
    if text == "E" and _EXPONENTIAL.match(segment.after):
        raise segment.typed.fault("“E^” can be read two ways. Write e^, or (E)^ if E is a name.")
    if re.fullmatch("A(sin|cos|tan)h?", text):
        raise segment.typed.fault(
            f"“{text}” can be read two ways. Write A {text[1:]} or arc{text[1:]}."
        )


def _question(doubtful: list[_Segment], decided: Collection[str]) -> InputError:
    """Ask about the first doubtful word, and those that share letters with it."""
    letters, asked = {*doubtful[0].letters}, dict[str, _Segment]()
    for segment in doubtful:
        if letters & {*segment.letters}:
            letters |= {*segment.letters}
            asked[as_variable(segment.typed).text] = segment
    words, quoted = (brief(joined([form.format(w) for w in asked])) for form in ("{}", "“{}”"))
    products = brief(joined([_as_product(segment.parts) for segment in asked.values()]))
    one = "one name" if len(asked) == 1 else "names"
    question = f"{quoted} can be read two ways: as {products}, or as {one}."
    error = doubtful[0].typed.fault(
        f"{question} Write {products.replace('·', '*')}, or pass "
        f"names={json.dumps([*decided, *asked], ensure_ascii=False)}."
    )
    readings = [
        {"label": products, "names": sorted({*decided, *letters})},
        {"label": f"{words} as {one}", "names": sorted({*decided, *asked})},
    ]
    vars(error).update(question=question, readings=readings)
    return error


def _as_product(parts: list[Token]) -> str:
    return "".join(p.text + (" " if p.kind == "FUNCTION" else "·") for p in parts)[:-1]
