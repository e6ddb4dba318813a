"""Numbers as spreadsheets and people write them: 1,234.5 or 1.234,5, −3, (3), 12 %, $5."""

import math
import operator
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError
from thalweg.data.cells import Question, Reading, shapes_of

_CURRENCY = r"[A-Z]{0,2}[$£¤¥\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|kr\.?|Rs\.?"
_PLAIN = re.compile(r" *[-+]?[9.,]+(?:[eE][-+]?9+)? *")
_NUMBER = re.compile(
    rf"\s*([-+(]?) ?({_CURRENCY})?\s*([-+(]?)(?P<digits>[.,]?9+(?:[., '’]9+)*\.?|-)"
    r"(?:(?:[eED]| ?[x×*·] ?99(?:\^|(?=-)))(?P<power>[-+]?9+))?"
    r"([-)]?)\s*((?:[^\W\d]|[%‰°$£¤¥\u20a0-\u20c0])[^\d\s,;|()]{0,11})?(\)?)\s*"
)
PLUS_MINUS = re.compile(r"(?<=\S) *+(?:±|\+/?[-−]) *(?=[.,]?\d)")
_ERROR_AND_REST = re.compile(r"([\d.,]*(?:[eE][-+]?\d+)?)(\)?)(.*)", re.DOTALL)
_CONCISE = re.compile(r"(?![-+−]?[1-9]\d?\d?,\d{3}\()([-+−]?\d+([.,])(\d+))\((\d{1,3})\)(.*)")
"""2.13(4), whose bracket is the error in the last digits. 1,234(5) could be thousands."""
_DURATION = re.compile(r"(?m)^ *(\d{1,9}) ?(h(?=.{,5}min)|min) ?(\d\d?) ?(?:min|s|sec) *$")
_NINES = [float(f"{'9' * whole}.{'9' * part}") for whole in range(2, 9) for part in range(5)]
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_DIGITS = {
    ".": re.compile(r"(?:9*|9{1,3}(?:[, '’]999)+|99?(?:,99)+,999)(?:\.9*)?"),
    ",": re.compile(r"(?:9*|9{1,3}(?:[. '’]999)+)(?:,9+)?"),
}
_FOR_FLOAT = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


class Form(NamedTuple):
    """How to parse the cells of one shape. `marks` are the decimal marks that it allows."""

    marks: str
    unit: str
    sign: str
    digits: slice
    power: slice


def normalized(text: str) -> str:
    """Make spaces, digits and minus signs plain, and write 4 min 30 s as 4.5 min."""
    if not text.isascii():  # NFKC alone would turn 10² into 102.
        text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[⁻⁰¹²³⁴-⁹])", "^", text))
        text = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)
    if "min" in text:
        text = _DURATION.sub(lambda m: f"{int(m[1]) + int(m[3]) / 60:.12f} {m[2]}", text)
    return text.replace("−", "-").replace("–", "-").replace("‐", "-")


def value_and_error(cell: str) -> tuple[str, str]:
    """Split "2.1 ± 0.1 mm", "(2.1 ± 0.1)e-3" or "2.13(4)" in two. Without an error, that is ""."""
    if not cell.strip("0123456789.,-"):  # Most cells are plain numbers.
        return cell, ""
    if concise := _CONCISE.fullmatch(cell.strip()):
        value, mark, decimals, error, after = concise.groups()
        error = error.zfill(len(decimals) + 1)
        return value + after, f"{error[: -len(decimals)]}{mark}{error[-len(decimals) :]}{after}"
    value, *rest = PLUS_MINUS.split(cell.strip(), 1)
    if not (rest and (parts := _ERROR_AND_REST.fullmatch(rest[0]))):
        return cell, ""
    error, bracket, after = parts.groups()
    if bracket:
        return value.removeprefix("(") + after, error + after
    is_shared = value[-1:].isdigit() and not re.search(r"[\d%]", after)
    return value + after * is_shared, error + after


@lru_cache(maxsize=4096)
def number_form(shape: str) -> Form | None:
    """Read a shape such as ($9,999.99), or give None if it is no number."""
    if len(shape) > 100 or not (match := _NUMBER.fullmatch(shape)):
        return None
    sign, before, late_sign, digits, power, minus, after, bracket = match.groups("")
    signs, unit = sign + late_sign + minus + bracket, before + after
    if digits == "-":  # Accounts write zero as $ -.
        zero = not signs and re.fullmatch(_CURRENCY, unit)
        return Form("", unit, "0", slice(0), slice(0)) if zero else None
    marks = "".join(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits))
    if signs not in _SIGNS or not marks:
        return None
    if len(marks) == 2 and (power or not re.search("[.,]", digits)):
        marks = re.sub("[^.,]", "", digits)[:1]  # Nobody groups thousands before an exponent.
    spans = (slice(*match.span(part)) for part in ("digits", "power"))
    return Form(marks, unit, _SIGNS[signs], *spans)


def proven_marks(text: str, shapes: set[str]) -> set[str]:
    """Return the decimal marks that some cell proves: 2.5 and 0.500 do, and 2.500 does not."""
    marks = {form.marks for form in map(number_form, shapes) if form}
    if ".," in marks and not marks & {".", ","}:
        marks.update(re.findall(r"(?m)^[^\d\n]*0([.,])\d", text))
    return marks & {".", ","}


def _reader(shape: str, form: Form | None, mark: str) -> Callable[[str], float]:
    if form is None:
        return lambda _: math.nan
    marks, _, sign, digits, power = form
    mark = marks if len(marks) == 1 else mark
    if _PLAIN.fullmatch(shape) and ("," if mark == "." else ".") not in shape:
        return (lambda cell: float(cell.replace(",", "."))) if "," in shape else float
    table = _FOR_FLOAT[mark]
    return lambda cell: float(f"{sign}{cell[digits].translate(table)}e{cell[power] or 0}")


def _shared_unit(units: Counter[str]) -> str:
    bare = units.pop("", 0)
    unit, count = units.most_common(1)[0] if units else ("", 0)
    # Among bare numbers 5k is not 5, whereas accounts put $ on the first row only.
    is_multiple = unit.lower() in ("k", "m", "b", "bn", "mio", "mio.", "million")
    most = count > bare and not (is_multiple and bare)
    return unit if most or re.fullmatch(f"%|{_CURRENCY}", unit) else ""


def read_numbers(text: str, place: Callable[[int], str], decimal: str | None) -> Reading:
    """Read a number from each line. `decimal` applies only if the cells leave the mark open."""
    text = normalized(text)
    cells, shapes = text.split("\n"), shapes_of(text)
    counts = Counter(shapes)
    forms = {shape: form for shape in counts if (form := number_form(shape))}
    units: Counter[str] = Counter()
    for shape, form in forms.items():
        units[form.unit] += counts[shape]
    unit = _shared_unit(units)
    forms = {shape: form for shape, form in forms.items() if form.unit in ("", unit)}
    proven = proven_marks(text, set(forms))
    mark = proven.pop() if len(proven) == 1 else decimal
    readers = {shape: _reader(shape, forms.get(shape), mark or ".") for shape in counts}
    values = np.fromiter(map(operator.call, map(readers.__getitem__, shapes), cells), float)
    values[np.isinf(values)] = math.nan

    notes, problem = [f"“{unit}” was left off"] if unit else [], None
    if shape := next((shape for shape, form in forms.items() if form.marks == ".,"), ""):
        row = shapes.index(shape)
        words = {m: f"{_reader(shape, forms[shape], m)(cells[row]):g}" for m in ".,"}
        if mark is None:
            problem = Question(place(row), "decimal", list(words.items()))
        elif mark == "," or "," in shape:
            notes.append(f"“{cells[row].strip()}” was read as {words[mark]}")
    if unit == "%":
        bare = {shape for shape, form in forms.items() if not form.unit}
        if odd := [row for row, shape in enumerate(shapes) if shape in bare and values[row]]:
            return Reading(values, problem=InputError(f"{place(odd[0])} is among percentages."))
    return Reading(values, unit, note=" and ".join(notes), problem=problem)


def likely_codes(values: Array) -> list[float]:
    """Find the values that may stand for "no measurement", as −99.99 and 9999 often do.

    Such a value lies well apart from all others. It is all nines, or a repeated negative
    whole number in a column that has no other negative one.
    """
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    is_nines = np.isin(np.abs(distinct), _NINES) & ((distinct < 0) | (distinct >= 999))
    rest, counts = distinct[~is_nines], counts[~is_nines]
    if rest.size > 1 and rest[0] < 0 <= rest[1] and rest[0] % 1 == 0 and counts[0] > 2:
        rest = rest[1:]
    if rest.size < 3:
        return []
    suspects = np.setdiff1d(distinct, rest)
    gaps = np.maximum(rest[0] - suspects, suspects - rest[-1])
    has_other_sign = (suspects < 0) & (rest[0] >= 0) & (gaps > 3 * np.median(np.diff(rest)))
    return [float(code) for code in suspects[has_other_sign | (gaps > np.ptp(rest))]]
