"""Finds summary rows: those with a label such as "Total" or "Mean", and numbers to match."""

import math
import re
from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np

from thalweg.basics.arrays import Array

_LABEL = re.compile(
    r"(?i)\b(?:(?P<sum>(?:sub)?total|totale|sum|suma|summe|somme|gesamt|итого|合計)|"
    r"(?P<average>mean|average|avg|median|mittelwert|durchschnitt|moyenne))s?\b|"
    r"^\W*(?:(?P<spread>s\.?[de]\.?m?|std|st\w*\W*(?:dev|err|abw)[\w.]*|var(?:iance)?|range)|"
    r"(?P<extreme>(?:max|min)(?:imum)?)|(?P<count>count|n))\W*$"
)
_STATISTICS: dict[str, Callable[[Array], list[float]]] = {
    "sum": lambda v: [v.sum(), v.mean()],  # A row of totals may average some columns.
    "average": lambda v: [v.mean(), float(np.median(v))],
    "spread": lambda v: [
        *(v.std(), v.std(ddof=1), v.std(ddof=1) / math.sqrt(v.size)),
        *(v.var(), v.var(ddof=1), np.ptp(v)),
    ],
    "extreme": lambda v: [v.min(), v.max()],
    "count": lambda v: [v.size],
}
_MOST_GRAND_TOTALS = 50


@lru_cache(maxsize=4096)
def statistic(cell: str) -> str | None:
    """Return the kind of statistic that a cell names, if any."""
    match = _LABEL.search(cell)
    return match and match.lastgroup


def find_totals(labels: dict[int, str], table: Array) -> set[int]:
    """Return the labelled rows in which most numbers equal that statistic of the rows above."""
    found = set[int]()
    # First with no labelled row counted as data, then with those that proved to be data.
    for skipped in (labels, found):
        is_data = np.ones(table.shape[1], bool)
        is_data[list(skipped)] = False
        group_starts = np.arange(is_data.size) * (is_data & ~np.r_[False, is_data[:-1]])
        group_starts, categories = np.maximum.accumulate(group_starts), set[str]()
        for rank, row in enumerate(sorted(labels)):
            kind = statistic(labels[row]) or ""
            is_alone = row + 1 < is_data.size and not (row - 1 in labels or row + 1 in labels)
            if is_alone and kind not in ("sum", "average"):  # Among the data, Max is a name.
                categories.add(labels[row])
            if row in found or labels[row] in categories:
                continue
            starts = {group_starts[row], *[0] * (rank >= len(labels) - _MOST_GRAND_TOTALS)}
            above = [table[:, start:row][:, is_data[start:row]] for start in starts]
            votes = [
                any(_matches_statistic(kind, own, block[at]) for block in above)
                for at, own in enumerate(table[:, row].tolist())
                if not math.isnan(own)
            ]
            if 2 * sum(votes) > len(votes):
                found.add(row)
            elif kind != "sum":
                categories.add(labels[row])
    # Where "Average" also labels plain data it is a category, and a match is a coincidence.
    return {row for row in found if labels[row] not in categories}


def _matches_statistic(kind: str, own: float, values: Array) -> bool:
    """Return whether a number equals a statistic of this kind, to the digits that it shows."""
    values = values[~np.isnan(values)]
    digits = next((n for n in range(10) if math.isclose(round(own, n), own, rel_tol=1e-13)), 10)
    slack = min(0.5001 * 10.0**-digits, 0.05 * abs(own)) * (3 if digits and kind == "sum" else 1)
    is_enough = values.size > (kind != "sum")
    return is_enough and any(abs(own - value) <= slack for value in _STATISTICS[kind](values))


def ends_in_sums(columns: Iterable[Array]) -> bool:
    """Return whether the last row holds the sum, or the mean, of every column."""
    as_sum_and_mean, varied = np.array([True, True]), False
    for values in (values for values in columns if not np.isnan(values[-1])):
        above = values[:-1][~np.isnan(values[:-1])]
        if above.size < 2:
            return False
        as_sum_and_mean &= np.isclose([above.sum(), above.mean()], values[-1], 1e-9, 0)
        if not as_sum_and_mean.any():
            return False
        varied |= bool(np.ptp(above))
    return varied
