"""Problems from Hock and Schittkowski's collection (1981), by number, with their usual starts."""

from typing import NamedTuple

import thalweg as tw


class Problem(NamedTuple):
    """A function to minimize under constraints, and its least value."""

    f: str
    subject_to: list[str]
    start: tuple[float, ...]
    least: float

    def landscape(self) -> tw.Landscape:
        return tw.formula(self.f, subject_to=self.subject_to)


PROBLEMS = {
    6: Problem("(1 - x1)^2", ["10 (x2 - x1^2) = 0"], (-1.2, 1), 0),
    7: Problem("log(1 + x1^2) - x2", ["(1 + x1^2)^2 + x2^2 = 4"], (2, 2), -1.732050808),
    10: Problem("x1 - x2", ["-3 x1^2 + 2 x1 x2 - x2^2 + 1 >= 0"], (-10, 10), -1),
    12: Problem("0.5 x1^2 + x2^2 - x1 x2 - 7 x1 - 7 x2", ["4 x1^2 + x2^2 <= 25"], (0, 0), -30),
    14: Problem(
        "(x1 - 2)^2 + (x2 - 1)^2",
        ["0.25 x1^2 + x2^2 <= 1", "x1 - 2 x2 + 1 = 0"],
        (2, 2),
        1.393464981,
    ),
    22: Problem("(x1 - 2)^2 + (x2 - 1)^2", ["x1 + x2 <= 2", "x2 >= x1^2"], (2, 2), 1),
    23: Problem(
        "x1^2 + x2^2",
        ["x1 + x2 >= 1", "x1^2 + x2^2 >= 1", "9 x1^2 + x2^2 >= 9", "x1^2 >= x2", "x2^2 >= x1"],
        (3, 1),
        2,
    ),
    26: Problem("(x1 - x2)^2 + (x2 - x3)^4", ["(1 + x2^2) x1 + x3^4 = 3"], (-2.6, 2, 2), 0),
    29: Problem("-x1 x2 x3", ["x1^2 + 2 x2^2 + 4 x3^2 <= 48"], (1, 1, 1), -22.627417),
    39: Problem("-x1", ["x2 - x1^3 - x3^2 = 0", "x1^2 - x2 - x4^2 = 0"], (2, 2, 2, 2), -1),
    40: Problem(
        "-x1 x2 x3 x4",
        ["x1^3 + x2^2 = 1", "x1^2 x4 = x3", "x4^2 = x2"],
        (0.8, 0.8, 0.8, 0.8),
        -0.25,
    ),
    43: Problem(
        "x1^2 + x2^2 + 2 x3^2 + x4^2 - 5 x1 - 5 x2 - 21 x3 + 7 x4",
        [
            "x1^2 + x2^2 + x3^2 + x4^2 + x1 - x2 + x3 - x4 <= 8",
            "x1^2 + 2 x2^2 + x3^2 + 2 x4^2 - x1 - x4 <= 10",
            "2 x1^2 + x2^2 + x3^2 + 2 x1 - x2 - x4 <= 5",
        ],
        (0, 0, 0, 0),
        -44,
    ),
    65: Problem(
        "(x1 - x2)^2 + (x1 + x2 - 10)^2/9 + (x3 - 5)^2",
        ["x1^2 + x2^2 + x3^2 <= 48", "-4.5 <= x1, x2 <= 4.5", "-5 <= x3 <= 5"],
        (-5, 5, 0),
        0.9535288567,
    ),
    71: Problem(
        "x1 x4 (x1 + x2 + x3) + x3",
        ["x1 x2 x3 x4 >= 25", "x1^2 + x2^2 + x3^2 + x4^2 = 40", "1 <= x <= 5"],
        (1, 5, 5, 1),
        17.0140173,
    ),
    77: Problem(
        "(x1 - 1)^2 + (x1 - x2)^2 + (x3 - 1)^2 + (x4 - 1)^4 + (x5 - 1)^6",
        ["x1^2 x4 + sin(x4 - x5) = 2 sqrt(2)", "x2 + x3^4 x4^2 = 8 + sqrt(2)"],
        (2, 2, 2, 2, 2),
        0.24150513,
    ),
    78: Problem(
        "x1 x2 x3 x4 x5",
        ["x1^2 + x2^2 + x3^2 + x4^2 + x5^2 = 10", "x2 x3 = 5 x4 x5", "x1^3 + x2^3 = -1"],
        (-2, 1.5, 2, -1, -1),
        -2.91970041,
    ),
    100: Problem(
        (
            "(x1 - 10)^2 + 5 (x2 - 12)^2 + x3^4 + 3 (x4 - 11)^2 + 10 x5^6"
            " + 7 x6^2 + x7^4 - 4 x6 x7 - 10 x6 - 8 x7"
        ),
        [
            "2 x1^2 + 3 x2^4 + x3 + 4 x4^2 + 5 x5 <= 127",
            "7 x1 + 3 x2 + 10 x3^2 + x4 - x5 <= 282",
            "23 x1 + x2^2 + 6 x6^2 - 8 x7 <= 196",
            "4 x1^2 + x2^2 - 3 x1 x2 + 2 x3^2 + 5 x6 - 11 x7 <= 0",
        ],
        (1, 2, 0, 4, 0, 1, 1),
        680.6300573,
    ),
}
