"""Times without a date, and pairs such as 1:30, which may also be minutes or a ratio."""

import re
from collections.abc import Callable

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.data.cells import Choices, Question, Reading

PAIR = re.compile(r"\s*(1(?=:[1-9]\d*\s*$)|\d{1,4}(?=:\d\d(?!\d))):(\d{1,9}(?:[.,]\d+)?)\s*")
_HEADINGS = {
    "ratio": r"dilut|ratio\b|tit(?:er|re)",
    "h:m": r"\b(?:hh?|hrs?|hours?|clock|time of day|uhrzeit|utc)\b",
    "m:s": r"\b(?:m+ ?: ?s|mins?\b|minutes?\b|pace\b)",
}


def read_pairs(
    text: str, heading: str, place: Callable[[int], str], choices: Choices, usual: str | None
) -> Reading:
    """Read one a:b from each line, as `choices` say, or else the heading, or else `usual`."""
    pairs = map(PAIR.fullmatch, text.replace(",", ".").split("\n"))
    left, right = np.array([p.groups() if p else ("nan", "nan") for p in pairs], float).T
    sixtieths = np.where(right < 60, left + right / 60, np.nan)
    ratios = left / np.where(right > 0, right, np.nan)
    heading = heading.lower().replace("_", " ")
    said = (key for key, words in _HEADINGS.items() if re.search(words, heading))
    passes_midnight = choices.midnight is not None or (0 in left and np.nanmax(left) == 23)
    colon = choices.colon or next(said, "h:m" if passes_midnight else usual)
    if colon == "ratio":
        return Reading(ratios, note="ratios were divided out, 1:10 as 0.1")
    if colon == "m:s":
        return Reading(sixtieths, "minutes", note="times were read as minutes, 1:30 as 1.5")
    if colon == "h:m":
        return read_hours(sixtieths, place, choices.midnight)
    row = int(np.argmax(~np.isnan(right)))
    first, second = f"{left[row]:g}", f"{right[row]:g}"
    readings = [("m:s", f"{first} min {second} s"), ("h:m", f"{first} h {second} min")]
    readings += [("ratio", f"the ratio {ratios[row]:.3g}")] * (0 not in right)
    return Reading(sixtieths, problem=Question(place(row), "colon", readings))


def read_hours(hours: Array, place: Callable[[int], str], midnight: bool | None) -> Reading:
    """Read times of day. A jump of 6 hours or more against the trend may cross midnight."""
    rows, problem = np.flatnonzero(~np.isnan(hours)), None
    steps = np.diff(hours[rows])
    direction = -1 if 0 < (steps > 0).sum() < (steps < 0).sum() else 1
    leaps = rows[1:][direction * steps <= -6]
    if leaps.size and hours[rows].max() <= 24:
        if midnight is None:
            time, day = hours[leaps[0]], "next" if direction > 0 else "previous"
            other = f"hour {time + 24 * direction:g}, on the {day} day"
            readings = [(True, other), (False, f"hour {time:g} of the same day")]
            problem = Question(place(int(leaps[0])), "midnight", readings)
        elif midnight:
            hours[rows[1:]] += 24 * direction * np.cumsum(direction * steps < 0)
    return Reading(hours, "hours", note="times were read as hours, 1:30 as 1.5", problem=problem)
