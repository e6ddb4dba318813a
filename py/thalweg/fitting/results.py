"""A fit's parameters, errors and loss, each with the digits that are known."""

import math
import re
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Mask, norm
from thalweg.basics.words import figure, power_of_ten
from thalweg.fitting.best_fit import step_ahead
from thalweg.fitting.fit import DIGITS, Fit
from thalweg.fitting.losses import Hinge, Huber, Log, Squares
from thalweg.fitting.objective import Objective
from thalweg.formulas.mathml import Element, with_numbers
from thalweg.problems.predictor import percent

_MOST_DIGITS = 10
_DIGITS_WITHOUT_ERROR = 6
_MOST_ROWS_COMPARED = 2000


class Best(NamedTuple):
    """The best fit's parameters in the data's units, and how far each may be off by rounding."""

    values: Array
    doubts: Array
    errors: Array
    is_open: Mask
    """Whether the data leave a parameter undetermined, so that its value means nothing."""

    @classmethod
    def of(cls, land: Fit) -> "Best | None":
        """Return the best fit, if any. Gauss-Newton's next step bounds each value's error."""
        if not (land.minima or land.known.floors):
            return None
        objective, p = land.objective, np.array((*land.minima, *land.known.floors)[0])
        step, slopes, r = step_ahead(objective, p, 1e-20 if land.known.floors else 0.0)
        step = np.nan_to_num(step)
        rounding = 1e-14 * (norm(slopes * p) + norm(r)) / slopes
        mixed = rounding if objective.basis is None else np.abs(objective.basis) @ rounding
        left = np.zeros(p.size) if land.known.floors else 2 * np.abs(objective.parameters(step))
        is_open = np.array([name in land.known.undetermined for name in land.names])
        values, doubts = objective.parameters(p), left + mixed
        if objective.l1 is not None:  # Its zeros are exact, so a ball near one has not got it.
            doubts[(values == 0) & (objective.l1 > 0)] = 0.0
        return cls(values, doubts, land.standard_errors(p), is_open)

    def value(self, at: int) -> str:
        """Write a parameter with the digits that are known, if any."""
        return "" if self.is_open[at] else _to_within(self.values[at], self.doubts[at])

    def error(self, at: int) -> str:
        """Write a standard error, or nothing if there is none."""
        error = self.errors[at]
        return figure(error * (error > self.doubts[at]), 4) if math.isfinite(error) else ""

    def rounded(self, at: int, extra: int = 0) -> tuple[str, str]:
        """Write a standard error to two digits and its parameter to the same place, as "1.20e-7".

        Without an error the parameter has six digits. Both may be given `extra` ones.
        """
        value, error, doubt = self.values[at], self.errors[at], self.doubts[at]
        if doubt < error < math.inf:
            place = _exponent(error, 2) - 1 - extra
            power = _exponent(max(abs(value), error), _MOST_DIGITS)
            return _to_place(value, place, power), _to_place(error, place, power)
        if not abs(value) > doubt:
            return "0", ""
        digits = max(1, min(_DIGITS_WITHOUT_ERROR + extra, _digits(value, doubt)))
        return f"{value:.{digits}g}", ""

    def with_error(self, at: int) -> list[str]:
        """Write a parameter and its standard error with the digits that the error supports."""
        if self.is_open[at]:
            return ["", ""]
        return [_for_reading(text) for text in self.rounded(at)]


def _exponent(value: float, digits: int) -> int:
    return int(f"{value:.{digits - 1}e}".partition("e")[2])


def _to_place(value: float, place: int, power: int) -> str:
    """Round to a multiple of 10^place, keeping zeros. A large or small `power` is factored out."""
    power = 0 if -4 < power < 6 else power
    decimals = power - place
    digits = round(float(value) / 10.0**power, decimals) + 0.0
    return f"{digits:.{max(0, decimals)}f}" + f"e{power}" * (power != 0)


def _for_reading(number: str) -> str:
    digits, _, power = number.partition("e")
    return digits.replace("-", "−") + (f"·{power_of_ten(int(power))}" if power else "")


@np.errstate(all="ignore")
def equation(land: Fit, best: Best) -> Element:
    """Typeset the model with the best fit's numbers.

    Where errors are correlated, as for a line through years, the digits that they support would
    miss the data. Digits are added until the curve is within a tenth of the residuals' size.
    """
    model, rows = land.model, land.predictor.training
    some = slice(None, None, 1 + land.rows // _MOST_ROWS_COMPARED)
    output = model.output(before_sigmoid=False).value
    exact = output.on([*best.values, *rows.x[:, some]])[0]
    allowed = 0.1 * np.sqrt(np.mean(np.square(exact - rows.y[some])))
    for extra in range(_MOST_DIGITS):
        numbers = [best.rounded(at, extra)[0] for at in range(len(land.names))]
        written = output.on([*np.array(numbers, dtype=float), *rows.x[:, some]])[0]
        if np.max(np.abs(written - exact)) <= allowed:
            break
    by_name = dict(zip(land.names, numbers, strict=True))
    return with_numbers(model.left.tree, model.right.tree, by_name)


def as_table(land: Fit, best: Best) -> str:
    """Write the parameters and their errors in full, with tabs, for a spreadsheet."""
    lines = ["parameter\tvalue\tstandard error"]
    for at, name in enumerate(land.names):
        pair = (math.nan,) * 2 if best.is_open[at] else (best.values[at], best.errors[at])
        lines.append("\t".join([name, *(f"{x:.15g}" if math.isfinite(x) else "" for x in pair)]))
    return "\n".join(lines)


@np.errstate(all="ignore")
def scores(land: Fit, p: Array) -> dict[str, str]:
    """Return, as text, the loss at p, and its χ² or the share of rows that are right."""
    on, loss = land.objective, float(land.f(p))
    y = on.y if on.weights is None else on.y * on.weights
    is_rounding = loss <= 1e-28 * on.share * np.square(y).sum()
    found = {"loss": figure(0 if is_rounding else loss, 6)}
    if land.sigma:
        found["χ²"] = figure(0 if is_rounding else on.chi_squared(p), 6)
    if (model := land.predictor).classifies:
        found["right"] = percent(model.count_right(p, *model.training[:2]), land.rows)
    return found


def _digits(value: float, doubt: float) -> int:
    """Count the leading digits of a value that an error of `doubt` cannot change."""
    if not abs(value) > doubt:
        return 0
    last = math.ceil(math.log10(max(2 * doubt, 1e-300)))
    return max(0, min(_MOST_DIGITS, math.floor(math.log10(abs(value))) - last + 1))


def _to_within(value: float, doubt: float) -> str:
    return figure(value, max(1, _digits(value, doubt))) if abs(value) > doubt else "0"


def ball_cells(values: Array, best: Best | None) -> list[list[str]]:
    """Split each value into the digits that the best fit shares, the rest, and a power of ten.

    Once the ball has arrived, the digits that differ are only rounding, and are dropped.
    """
    if best is None or not np.isfinite(values).all():
        return [[figure(value, _MOST_DIGITS), "", ""] for value in values]
    gaps = np.where(best.is_open, np.inf, np.abs(values - best.values) + best.doubts)
    sizes = np.maximum(np.abs(best.values), 1e11 * best.doubts)
    if np.all(gaps <= 10.0**-DIGITS * sizes):
        return [[_to_within(v, gap), "", ""] for v, gap in zip(values, gaps, strict=True)]
    smaller = np.minimum(np.abs(values), np.abs(best.values))
    return list(map(_split, values, map(_digits, smaller, gaps)))


def _split(value: float, shared: int) -> list[str]:
    text = figure(value, _MOST_DIGITS)
    power = re.search(r"·?10[⁻⁰¹²³⁴-⁹]+$", text)
    digits = text[: power.start()] if power else text
    leading = re.match(rf"[−0.]*(\d[,.]?){{0,{shared}}}", digits)
    end = leading.end() if leading and shared else 0
    return [digits[:end], digits[end:], text[len(digits) :]]


def written_out(objective: Objective) -> list[Element]:
    """Typeset the loss from the numbers that compute it. A line may break between the parts."""
    loss, y = objective.loss, ["msub", ["mi", "y"], ["mi", "i"]]
    guess = ["msub", ["mi", "ŷ"], ["mi", "i"]]
    below = figure((2 if isinstance(loss, Squares) else 1) / loss.weight)
    factors: list[Element] = [["mn", below]] * (below != "1") + [["mi", "N"]] * loss.is_mean
    share: Element = [["mfrac", ["mn", "1"], ["mrow", *factors]]] if factors else []
    sign: Element = [["mo", "−"]] * isinstance(loss, Log)
    lead: Element = [["mi", "f"], ["mo", "="], *sign, *share, ["mo", "∑"]]
    sigma, one = ["msub", ["mi", "σ"], ["mi", "i"]], ["mn", "1"]
    residual = _less(guess, y)
    if objective.weights is not None:
        residual = _bracketed(["mfrac", ["mrow", *residual[2:-1]], sigma])
    if isinstance(loss, Log):
        ln = ["mrow", ["mtext", "\u2009"], ["mi", "ln"], ["mtext", "\u2009"]]
        second: Element = [_less(one, y), ln, _less(one, guess)]
        parts = [[*lead, ["mtext", "["], y, ln, guess], [["mo", "+"], *second, ["mtext", "]"]]]
    elif isinstance(loss, Hinge):
        gap = _bracketed(["mn", "0"], ["mo", ","], one, ["mo", "−"], y, guess)
        parts = [[*lead, ["mi", "max"], gap]]
    elif isinstance(loss, Huber):
        parts = [[*lead, ["mi", "h"], residual]]
    else:
        parts = [[*lead, ["msup", residual, ["mn", "2"]]]]
    if objective.ridge:
        half = ["mfrac", ["mn", figure(objective.ridge, _MOST_DIGITS)], ["mn", "2"]]
        squares = ["msubsup", ["mi", "p"], ["mi", "j"], ["mn", "2"]]
        parts.append([["mo", "+"], half, ["mo", "∑"], squares])
    if objective.l1 is not None:
        size = [["mtext", "|"], ["msub", ["mi", "p"], ["mi", "j"]], ["mtext", "|"]]
        l1 = ["mn", figure(objective.l1.max(), _MOST_DIGITS)]
        parts.append([["mo", "+"], l1, ["mo", "∑"], *size])
    return [["mrow", *part] for part in parts]


def _bracketed(*inside: Element) -> Element:
    return ["mrow", ["mtext", "("], *inside, ["mtext", ")"]]


def _less(first: Element, second: Element) -> Element:
    return _bracketed(first, ["mo", "−"], second)
