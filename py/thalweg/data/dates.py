"""Dates and times as people spell them, turned into years, days or a shorter unit."""

import contextlib
import math
import re
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import lru_cache, partial

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError
from thalweg.data.cells import Question, Reading, shapes_of
from thalweg.data.times import read_hours

_MONTH_NAMES = (
    "january januar janvier enero", "february februar février febrero",
    "march märz mrz mars marzo", "april avril abril", "may mai mayo", "june juni juin junio",
    "july juli juillet julio", "august août agosto", "september septembre septiembre",
    "october oktober octobre octubre", "november novembre noviembre",
    "december dezember décembre diciembre",
)  # fmt: skip
_MONTHS = {n[:i]: ns[:3] for ns in _MONTH_NAMES for n in ns.split() for i in (3, 4, 10)}
del _MONTHS["jui"]
_ZONES = {"cet": 1, "cest": 2, "est": -5, "edt": -4, "pst": -8, "pdt": -7}
_CLOCK = re.compile(
    r"(?<![9:])(?P<hour>9{1,4}):(?P<minute>99)(?::(?P<second>99)(?:[.,](?P<fraction>9+))?)?"
    rf"\s?(?:(?P<half>[ap])\.?m\.?)?\s?(?P<zone>z|utc|gmt|{'|'.join(_ZONES)})?"
    r"\s?(?:(?P<sign>[-+])(?P<zone_hours>99?):?(?P<zone_minutes>99)?)?\s*$"
)
_FILLER_WORDS = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=9)(?:st|nd|rd|th|t$)|\b(?:of|at|de)\b"
)
_DATE = re.compile(
    r"9{8}|9999[-/.]99?[-/.]99?|99?[-/.]99?[-/.](?:99){1,2}|9999[-/]99?|99?[-/]9999|"
    r"9999\W*q9|q9\W+9999|(?:(?:99?|9999)\W*)?[a-z]{3}(?:\W*(?:9999|99?)\b){0,2}"
)
_DAY = 86_400
_UNITS = {"days": _DAY, "hours": 3600, "minutes": 60, "seconds": 1}
Order = bool | str
"""A value of `day_first`: 01-02-03 is 1 February (True), 2 January (False) or in 2001 ("year")."""


@lru_cache(maxsize=4096)
def date_form(shape: str) -> tuple[str, re.Match[str] | None] | None:
    """Split a shape into its date, in words that dateutil knows, and its time, or return None."""
    if len(shape) > 60 or "9" not in shape:
        return None
    clock = _CLOCK.search(shape := shape.lower())
    day = _FILLER_WORDS.sub("", shape[: clock.start() if clock else None].strip())
    day = re.sub("[年月日]", "-", day).strip(" ,.-" if day[:1] != "-" else "")
    day = re.sub(r"[^\W\d]{2,}", lambda word: _MONTHS.get(word[0], "unknown"), day)
    return (day, clock) if ("9" in day and _DATE.fullmatch(day)) or (clock and not day) else None


def _lacks_a_part(day: str) -> bool:
    """Recognize Jan-24, which has either no day or no year."""
    return day.count("9") <= 2


def _fields(day: str, numbers: list[Array], order: Order) -> list[Array | int]:
    """Return which numbers are the year, month and day, by asking dateutil about a sample date."""
    from dateutil.parser import parse

    if day == "9" * 8:
        return [numbers[0] // 10_000, numbers[0] // 100 % 100, numbers[0] % 100]
    if "q" in day:
        quarters, years = numbers if day[0] == "q" else numbers[::-1]
        return [years, 3 * quarters - 2, 1]
    if _lacks_a_part(day):
        month = parse(re.sub("[^a-z]", "", day), default=datetime.min).month
        return [numbers[0], month, 1] if order == "year" else [4, month, numbers[0]]
    marks = iter("345")
    specimen = re.sub("9+", lambda run: ("200" if len(run[0]) == 4 else "0") + next(marks), day)
    if not re.match("99-99-99$" if order == "year" else r"99?\W99?\W99", day):
        order = False
    date = parse(specimen, default=datetime.min, dayfirst=order is True, yearfirst=order == "year")
    at: dict[int, Array | int] = dict(enumerate(numbers, 3))
    year, of_month = at.pop(date.year % 100, -1), at.pop(date.day, 1)
    return [year, at.get(date.month, date.month), of_month]


def _time_of_day(clock: re.Match[str], number: Callable[[int, int], Array]) -> Array:
    def part(name: str) -> Array:
        return number(*clock.span(name))

    hour = part("hour")
    if clock["half"]:
        hour = np.where(hour <= 12, hour % 12 + 12 * (clock["half"] == "p"), hour)
    offset = (part("zone_hours") * 60 + part("zone_minutes")) * (-1 if clock["sign"] == "-" else 1)
    minutes = (hour - _ZONES.get(clock["zone"], 0)) * 60 + part("minute") - offset
    seconds = minutes * 60 + part("second") + part("fraction") / 10 ** len(clock["fraction"] or "")
    return np.where((part("minute") < 60) & (part("second") <= 60), seconds, math.nan)


def _days(year: Array, month: Array, day: Array) -> Array:
    """Count days since 1970, or give NaN where there is no such date."""
    short = (year >= 0) & (year < 100)
    if short.any():
        # One stretch of years, as short as can be (98, 99, 00), that ends from 1969 to 2068.
        seen = np.unique(year[short])
        wide = np.flatnonzero(np.diff(seen) > 50)
        last = seen[wide[0] if wide.size else -1]
        year = np.where(short, year - 100 * (year > last) + (1900 if last >= 69 else 2000), year)
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    first, following = np.array([months, months + 1]).astype("datetime64[D]").astype(float)
    real = (year > 0) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    return np.where(real, first + day - 1, math.nan)


def _number(digits: np.ndarray, start: int, end: int) -> Array:
    return np.asarray((digits[:, start:end] - ord("0")) @ 10.0 ** np.arange(end - start)[::-1])


def _days_and_seconds(text: str) -> tuple[set[str], dict[Order, Array], Array]:
    """Return the dates' shapes, their days since 1970 in each order, and their time in seconds."""
    cells, rows_of = text.split("\n"), defaultdict(list)
    for row, shape in enumerate(shapes_of(text)):
        rows_of[shape].append(row)
    forms = {shape: form for shape in rows_of if (form := date_form(shape))}
    spellings = {day for day, _ in forms.values() if day}
    orders: list[Order] = [True, False, "year"] if "99-99-99" in spellings else [True, False]
    orders = [True, "year"] if any(map(_lacks_a_part, spellings)) else orders
    fields = {order: np.full((3, len(cells)), -1.0) for order in orders}
    seconds = np.full(len(cells), math.nan)
    for shape, (day, clock) in forms.items():  # All cells of one shape at once.
        rows = np.array(rows_of[shape])
        joined = "".join(map(cells.__getitem__, rows_of[shape])).encode("ascii", "replace")
        number = partial(_number, np.frombuffer(joined, np.uint8).reshape(len(rows), -1))
        seconds[rows] = _time_of_day(clock, number) if clock else 0
        runs = re.finditer("9+", shape[: clock.start() if clock else None])
        numbers = [number(*run.span()) for run in runs]
        for order in orders if day else ():
            with contextlib.suppress(ValueError):  # dateutil sees no date in this shape.
                for field, values in zip(fields[order], _fields(day, numbers, order), strict=True):
                    field[rows] = values
    return spellings, {order: _days(*fields[order]) for order in orders}, seconds


def read_dates(
    text: str, place: Callable[[int], str], day_first: Order | None, midnight: bool | None
) -> Reading:
    """Read a date or time from each line. The choices apply only if the cells are ambiguous."""
    spellings, days, seconds = _days_and_seconds(text)
    orders, yearless = list(days), any(map(_lacks_a_part, spellings))
    if not spellings:
        return read_hours(seconds / 3600, place, midnight)

    dated = ~np.isnan(list(days.values())).all(axis=0)
    if not (dated & ~np.isnan(seconds)).any():
        return Reading(seconds * math.nan)
    possible = [order for order in orders if not np.isnan(days[order][dated]).any()] or orders
    if day_first is None and all("." in day for day in spellings) and not yearless:
        day_first = True  # No country writes 31.1.2024 with the month first.
    order = day_first if day_first is not None and day_first in possible else possible[0]
    reading = _in_unit(days[order] * _DAY + seconds)
    differs = dated & np.any([days[other] != days[order] for other in possible], axis=0)
    if day_first not in possible and differs.any():
        row = int(differs.argmax())
        readings = [(other, _spelled(days[other][row], yearless, other)) for other in possible]
        return reading._replace(problem=Question(place(row), "day_first", readings))
    if yearless and order is True:
        problem = InputError(f"{place(int(dated.argmax()))} does not show which year it is in.")
        return reading._replace(problem=problem)
    if any("9999" not in day for day in spellings):
        first = _spelled(np.nanmin(days[order]), False, order)
        return reading._replace(note=f"{reading.note}, the earliest being {first}")
    return reading


def _spelled(days: float, yearless: bool, order: Order) -> str:
    if math.isnan(days):
        return "no date"
    date = datetime(1970, 1, 1) + timedelta(days)
    words = [str(date.day), f"{date:%B}", str(date.year)]
    return " ".join((words[:2] if order is True else words[1:]) if yearless else words)


def _in_unit(seconds: Array) -> Reading:
    """Convert seconds since 1970 to years, or to a unit since the first date that suits them."""
    first, last = float(np.nanmin(seconds)), float(np.nanmax(seconds))
    if last - first >= 730 * _DAY:
        # By the calendar, so that every New Year is a whole number.
        year = np.nan_to_num(seconds).astype("datetime64[s]").astype("datetime64[Y]")
        begins, ends = np.array([year, year + 1]).astype("datetime64[s]").astype(float)
        years = 1970 + year.astype(float) + (seconds - begins) / (ends - begins)
        return Reading(years, "years", note="dates became years")
    unit = next((name for name, size in _UNITS.items() if last - first >= 2 * size), "seconds")
    if unit == "hours" and not np.any(np.nan_to_num(seconds) % _DAY):
        unit = "days"
    start = math.floor(first / _UNITS[unit]) * _UNITS[unit]
    origin = str(np.datetime64(start, "s")).replace("T", " ").removesuffix(" 00:00:00")
    note = f"dates became {unit} since {origin}"
    return Reading((seconds - start) / _UNITS[unit], unit, origin, note)
