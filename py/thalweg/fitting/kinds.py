"""`fit`, which makes a landscape of a model and a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from thalweg.basics.controls import Choice, Number, Slider
from thalweg.basics.inputs import NOT_NEGATIVE, Bounds, InputError, one_of
from thalweg.fitting.line import SAMPLE_X, SAMPLE_Y, SCALING
from thalweg.fitting.losses import LOSSES, Huber
from thalweg.problems.menu import listed

if TYPE_CHECKING:
    from thalweg.fitting.fit import Fit


@listed(
    "Fit a model",
    bulky=("data",),
    box="data",
    loss=Choice(
        "Loss", {name: loss.title for name, loss in LOSSES.items()} | {"auto": "automatic"}
    ),
    ridge=Number("ridge", "", Slider(0, 1, 0, step=0.01), NOT_NEGATIVE),
    l1=Number("L1 penalty", "", Slider(0, 1, 0, step=0.01), NOT_NEGATIVE),
    delta=Number("Huber’s δ", "", Slider(0.01, 100, 1), Bounds(above=0)),
    scaling=SCALING,
    held_out=Number("held-out share", "", Slider(0, 0.5, 0, 0.05), Bounds(at_least=0, at_most=0.9)),
)
def fit(
    model: str | Callable[..., Any] = "y = a x^b",
    data: object = None,
    loss: str = "auto",
    ridge: float = 0.0,
    scaling: str = "raw",
    held_out: float = 0.0,
    *,
    l1: float = 0.0,
    delta: float = 1.0,
    target: str | None = None,
    penalize_intercept: bool = False,
    sigma: object = None,
    subject_to: str | Sequence[str] | None = None,
    columns: Sequence[object] | None = None,
    names: Sequence[str] | None = None,
    near: Sequence[float] | None = None,
) -> "Fit":
    """Make the loss of a model on a table, by default the line fit's twenty sample points.

    Args:
        model: Such as "y = b1(1 - exp(-b2 x))". Names that are no columns are its parameters.
            Or a function such as def decay(t, top=5, rate=1), whose defaults are the start.
        data: Any mapping of columns, such as `read_table` gives. Incomplete rows are left out.
        loss: "half_mse", "mse", "sse" or "huber". For two classes "hinge", and with a sigmoid
            "log" or "log_sum". "auto" is "log" where that suits, and otherwise "half_mse".
        ridge: Adds (ridge/2)‖w‖², where w is the position without an additive intercept.
        scaling: "raw", "centered" or "standardized" features. See `Fit.parameters`.
        held_out: The share of the rows that is set aside.
        l1: Adds l1·‖w‖₁. Like the ridge it weighs the scaled parameters, if features are scaled.
        delta: The residual beyond which Huber's loss is linear.
        target: The column that a function predicts: by default y, or the only one left.
        penalize_intercept: Let the penalties shrink the intercept too.
        sigma: The error bars of the column to predict: a column's name, an array or one number.
            By default those of cells such as 2.1 ± 0.1, and with False none.
        subject_to: Constraints on the parameters, such as "c >= 0, a + b = 1".
        columns: The labels of `data`, if that is a plain list of columns.
        names: Words that are each one parameter, where the model could be read two ways.
        near: Parameters that choose among equally good fits, such as two decays in either order.
    """
    # Most visits fit no model, and should not wait for these at start-up.
    from thalweg.fitting.error_bars import sigma_column
    from thalweg.fitting.fit import Fit
    from thalweg.fitting.function_model import FunctionModel
    from thalweg.fitting.observed import usual_loss
    from thalweg.fitting.rows import Columns, Rows
    from thalweg.formulas.models import Model

    given = Columns({"x": SAMPLE_X, "y": SAMPLE_Y} if data is None else data, columns)
    if callable(model):
        equation: Model = FunctionModel(model, given, target)
    elif target is None:
        if columns is None:
            given.add_indicators()
        equation = Model(model, given.names, names, given.headers)
    else:
        raise InputError("A typed model names its target on its left side. Leave out target.")
    bars = sigma_column(sigma, given, equation)
    table = Rows.of(given, [*equation.features, *equation.targets, *filter(None, [bars])], held_out)
    if loss == "auto":
        loss = "half_mse" if bars else usual_loss(equation, table)
    if isinstance(subject_to, list | tuple) and all(isinstance(line, str) for line in subject_to):
        subject_to = "; ".join(subject_to)
    region = None
    if subject_to is not None:
        from thalweg.constraints.reading import region_of

        region = region_of(subject_to, equation.parameters)
    kind = LOSSES[loss]
    kind = replace(kind, delta=delta) if isinstance(kind, Huber) else kind
    decided: dict[str, Any] = {
        "penalize_intercept": one_of("penalize_intercept", penalize_intercept, (False, True)),
        "sigma": bars,
        "l1": l1,
    }
    land = Fit(equation, table, kind, ridge, scaling, region=region, near=near, **decided)
    if callable(model):
        return land
    held = {} if data is None and not bars else table.spec()
    decided |= {"delta": delta, "names": equation.names}
    if land.near:
        decided["near"] = list(land.near)
    land.spec = held | decided | {"loss": loss, "subject_to": subject_to if region else None}
    return land
