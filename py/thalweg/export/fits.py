"""A typed model and its table, in a script."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thalweg.export import source
from thalweg.fitting.losses import Hinge, Huber, Log, Squares
from thalweg.formulas.lowering import as_tree
from thalweg.formulas.python import python
from thalweg.problems import Landscape

_IN_TORCH = {
    Squares: "residual**2",
    Huber: 'torch.nn.HuberLoss("none", {delta!r})(residual, torch.zeros_like(residual))',
    Log: "torch.logaddexp(-margin, torch.zeros(1))",
    Hinge: "torch.relu(1 - margin)",
}


def is_model(land: Landscape) -> bool:
    """Return whether a landscape is a typed model's loss."""
    return "model" in (land.spec or {})


def table(land: Any, write: Callable[[ArrayLike], str] = source.numbers) -> str:
    """Define DATA, the columns that the model uses."""
    labels, columns = land.table.labels, land.table.values
    lines = [source.comment(f"{n} is {label}.") for n, label in labels.items() if str(label) != n]
    if land.table.missing:
        lines.append('nan = float("nan")  # A row with a missing value is left out.')
    entries = [f"{source.literal(name)}: {write(values)}" for name, values in columns.items()]
    return "\n".join([*lines, f"DATA = {source.bracketed('{', entries, '}')}"])


def data_arguments(land: Any, options: dict[str, Any]) -> list[source.Verbatim]:
    """Remove the data from `options`, and return the argument that passes DATA instead.

    The columns' labels stay in `options` only if they differ from DATA's keys.
    """
    if options.pop("data") is None:
        return []
    if options["columns"] != [{"name": name} for name in land.table.labels]:
        return [source.Verbatim("list(DATA.values())")]
    del options["columns"]
    return [source.Verbatim("DATA")]


def in_torch(land: Any) -> tuple[list[str], list[str]]:
    """Return the constant definitions and the body of f(p, rows), in PyTorch."""
    model, on, names = land.model, land.objective, list(land.table.values)
    above = [table(land, source.tensor), "X = torch.stack(list(DATA.values())).T"]
    left_out = np.setdiff1d(np.arange(land.table.values[names[0]].size), land.table.training)
    if left_out.size:
        above += [
            "# The rows that are incomplete, or held out.",
            f"LEFT_OUT = set({source.numbers(left_out).replace('.0', '')})",
            "X = X[[row for row in range(len(X)) if row not in LEFT_OUT]]",
        ]
    lines, own = [], "p"
    if on.basis is not None:
        above.append(f"BASIS = {source.tensor(on.basis)}")
        lines, own = ["own = BASIS @ p  # From scaled features to the data's own units."], "own"
    cells = {name: f"X[rows, {i}]" for i, name in enumerate(names)}
    inputs = [f"{own}[{i}]" for i in range(len(land.names))] + [cells[n] for n in model.features]
    y = python(model.left, "torch", [cells[name] for name in model.targets])
    right = model.right
    if on.loss.classifies and model.logit:
        right = right._replace(tree=as_tree(model.logit, right.variables))
    lines.append(f"predicted = {python(right, 'torch', inputs)}")
    if on.loss.classifies:
        is_one = f"{y} > {float(np.mean(land.classes))!r}"
        lines.append(f"margin = torch.where({is_one}, predicted, -predicted)")
    else:
        lines.append(f"residual = predicted - ({y})")
    if on.weights is not None:
        above.append(f"SIGMA = {source.tensor(1 / on.weights)}  # The left side's error bars.")
        lines.append("residual = residual / SIGMA[rows]")
    lines.append(f"losses = {_IN_TORCH[type(on.loss)].format(**vars(on.loss))}")
    factor = round(on.share * land.rows) / (2 if isinstance(on.loss, Squares) else 1)
    terms = ["losses.mean()" if factor == 1 else f"{factor!r} * losses.mean()"]
    shrunk = "p"
    if land.is_penalized and on.spared is not None:
        shrunk = "shrunk"
        lines.append(f"shrunk = p[torch.arange(len(p)) != {on.spared}]  # All but the intercept.")
    if on.ridge:
        terms.append(f"{on.ridge!r} / 2 * ({shrunk} * {shrunk}).sum()")
    if on.l1 is not None:
        terms.append(f"{float(on.l1.max())!r} * {shrunk}.abs().sum()")
    return above, [*lines, f"return {' + '.join(terms)}"]
