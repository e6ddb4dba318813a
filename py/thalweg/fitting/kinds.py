"""From a typed model and a table to a landscape."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from thalweg.basics.controls import Choice, Number, Slider
from thalweg.basics.inputs import NOT_NEGATIVE, Bounds
from thalweg.fitting.line import SAMPLE_X, SAMPLE_Y, SCALING
from thalweg.fitting.losses import LOSSES
from thalweg.landscapes.menu import listed

if TYPE_CHECKING:
    from thalweg.fitting.fit import Fit


@listed(
    "Fit a model",
    bulky=("data",),
    box="data",
    loss=Choice("Loss", {name: loss.title for name, loss in LOSSES.items()}),
    ridge=Number("ridge", "", Slider(0, 1, 0, step=0.01), NOT_NEGATIVE),
    scaling=SCALING,
    held_out=Number("held-out share", "", Slider(0, 0.5, 0, 0.05), Bounds(at_least=0, at_most=0.9)),
)
def fit(
    model: str = "y = a x^b",
    data: object = None,
    loss: str = "half_mse",
    ridge: float = 0.0,
    scaling: str = "raw",
    held_out: float = 0.0,
    *,
    columns: Sequence[object] | None = None,
) -> "Fit":
    """Make the loss of a model on a table, by default the line fit's twenty sample points.

    Args:
        model: Such as "y = b1(1 - exp(-b2 x))". Names that are no columns are its parameters.
        data: Any mapping of columns, such as `read_table` gives. Incomplete rows are left out.
        loss: "half_mse", "mse", "sse", or for a sigmoid and two classes "log" or "log_sum".
        ridge: Adds (ridge/2)‖p‖², the intercept included.
        scaling: "raw", "centered" or "standardized" features. See `Fit.parameters`.
        held_out: The share of the rows that is set aside.
        columns: The labels of `data`, if that is a plain list of columns.
    """
    # Most visits fit no model, and should not wait for these at start-up.
    from thalweg.fitting.fit import Fit
    from thalweg.fitting.rows import Columns, Rows
    from thalweg.formulas.models import Model

    given = Columns({"x": SAMPLE_X, "y": SAMPLE_Y} if data is None else data, columns)
    equation = Model(model, given.names)
    table = Rows.of(given, equation.features + equation.targets, held_out)
    land = Fit(equation, table, LOSSES[loss], ridge, scaling)
    land.spec = {} if data is None else table.spec()
    return land
