"""A model's target values and default loss, and its description for pictures."""

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError
from thalweg.basics.words import figure
from thalweg.fitting.losses import Hinge, Log, Loss
from thalweg.fitting.objective import Objective
from thalweg.fitting.rows import Rows, taken
from thalweg.formulas.models import Model
from thalweg.problems.labels import Label
from thalweg.problems.predictor import Examples, Predictor


def observed(model: Model, table: Rows, loss: Loss) -> tuple[Array, tuple[float, ...]]:
    """Return the left side for every row, and its two values if it has just two.

    For a loss that classifies, the lower value becomes 0 and the higher 1.
    """
    y = model.observed(table.values)
    used = taken(y, table.used)
    for row in table.used[~np.isfinite(used)][:1]:
        raise InputError(
            f"The left side has no finite value in {row_in_words(table, row, model.targets)}."
        )
    classes = two_values(used)
    if not loss.classifies:
        return np.asarray(y), classes
    if isinstance(loss, Log) and model.logit is None:
        raise InputError("The log loss needs a sigmoid on the right, as in y = sigmoid(a + b x).")
    if not classes:
        distinct = np.unique(used)
        values = ", ".join(map(figure, distinct[:4].tolist()))
        values += f" and {distinct.size - 4:,} more" if distinct.size > 4 else ""
        raise InputError(f"The {loss.title} needs labels of two classes, and these are {values}.")
    return np.asarray(y == classes[1], dtype=float), classes


def two_values(values: Array) -> tuple[float, ...]:
    """Return the lower and the higher value if there are just two, and otherwise ()."""
    low, high = float(values.min()), float(values.max())
    return (low, high) if low < high and np.all((values == low) | (values == high)) else ()


def usual_loss(model: Model, table: Rows) -> str:
    """Choose the log loss for a sigmoid on two classes, and otherwise half the mean square."""
    is_logistic = model.logit is not None and table.used.size > 2
    return "log" if is_logistic and has_two_classes(model, table) else "half_mse"


def has_two_classes(model: Model, table: Rows) -> bool:
    """Return whether the left side has just two values."""
    return bool(two_values(taken(model.observed(table.values), table.used)))


def row_in_words(table: Rows, row: int, names: tuple[str, ...]) -> str:
    """Name a row, counted from 1, with some of its cells."""
    cells = ", ".join(f"{name} = {figure(table.values[name][row], 6)}" for name in names[:4])
    return f"row {row + 1:,}" + (f", where {cells}" if cells else "")


def predictor_of(
    model: Model, table: Rows, on: Objective, held_out: Objective | None, classes: tuple[float, ...]
) -> Predictor:
    """Describe the data and the model, for their picture."""

    def examples(rows: Objective) -> Examples:
        x = np.reshape(rows.features[: len(model.features)], (len(model.features), rows.y.size))
        return Examples(x, rows.y, None if rows.weights is None else 1 / rows.weights)

    def outputs(p: Array, x: Array) -> Array:
        rows = Objective(on.output, list(x), np.zeros(x.shape[1]), on.loss, basis=on.basis)
        return rows.outputs(p)

    has_margin = isinstance(on.loss, Hinge)
    target = table.labels.get(model.left_text) or Label(model.left_text)
    return Predictor(
        tuple(table.labels[name] for name in model.features),
        target,
        examples(on),
        lambda p, x: on.loss.predicted(outputs(p, x)),
        on.loss.classifies,
        examples(held_out) if held_out else None,
        held_out.f if held_out else None,
        classes=target.classes(*map(figure, classes)),
        log_odds=(lambda p, x: 2 * outputs(p, x)) if has_margin else None,
        has_margin=has_margin,
    )
