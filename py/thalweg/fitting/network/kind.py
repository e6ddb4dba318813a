"""From a data set and some layers to a landscape."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from thalweg.basics.inputs import Bounds, InputError, one_of, shown, whole_number
from thalweg.problems.menu import listed

if TYPE_CHECKING:
    from thalweg.fitting.network.landscape import Network
    from thalweg.fitting.rows import Columns

DATASETS = {
    "xor": "XOR",
    "circles": "circles",
    "moons": "moons",
    "spiral": "spiral",
    "wave": "wave",
}
ACTIVATIONS = {"tanh": "tanh", "relu": "ReLU", "sigmoid": "sigmoid"}
LOSSES = {"auto": "automatic", "half_mse": "½ MSE"}
MOST_LAYERS, MOST_UNITS, MOST_INPUTS = 3, 32, 50
_OWN = "table"


@listed("Neural network", bulky=("data",), box="network")
def network(
    dataset: object = "xor",
    hidden: int | str | Sequence[int] = (8, 8),
    activation: str = "tanh",
    seed: int = 0,
    loss: str = "auto",
    held_out: float = 0.0,
    *,
    target: str | None = None,
    data: object = None,
    columns: Sequence[object] | None = None,
) -> "Network":
    """Make the loss of a fully connected network with one output. Its inputs are standardized.

    Args:
        dataset: "xor", "circles", "moons", "spiral", "wave", or any mapping of columns.
        hidden: The units in each hidden layer: up to three layers of 32, such as (8, 8) or "8, 8".
        activation: "tanh", "relu" or "sigmoid".
        seed: Picks the first weights, and the points of a built-in data set.
        loss: "half_mse", or "auto": the log loss if the target has two values.
        held_out: The share of the rows that is set aside.
        target: The column to predict. Every other one of numbers or two words is an input,
            except the row numbers, IDs and error bars of a table from `read_table`.
        data: How a scene holds the columns, with the dataset "table".
        columns: The labels of `data`, if that is a plain list of columns.
    """
    sizes, seed = _sizes(hidden), whole_number("The seed", seed, 0, 2**32 - 1)
    activation = one_of("The activation", _lowered(activation), ACTIVATIONS)
    one_of("The loss", loss, LOSSES)
    held_out = Bounds(at_least=0, at_most=0.9).check("The held-out share", held_out)
    if not isinstance(dataset, str):
        dataset, data = _OWN, dataset
    name = one_of("The data set", _lowered(dataset), [*DATASETS, *[_OWN] * (data is not None)])
    if name != _OWN and (data is not None or target is not None):
        raise InputError('Give your own columns first, as in network(table, target="y").')

    # Most visits train no network, and should not wait for these at start-up.
    from thalweg.fitting.network.landscape import Network
    from thalweg.fitting.network.toy_data import toy_data
    from thalweg.fitting.rows import Columns, Rows

    given = Columns(data, columns) if name == _OWN else Columns(toy_data(name, seed))
    table = Rows.of(given, _used(given, target, data) if name == _OWN else given.names, held_out)
    land = Network(table, sizes, activation, loss, seed)
    land.spec = {"dataset": name, "hidden": sizes, "activation": activation}
    if name == _OWN:
        # In the given order, which a stored table keeps whichever column is the target.
        order = [column for column in given.names if column in table.values]
        land.spec |= {
            "data": np.array([table.values[column] for column in order]),
            "columns": [table.labels[column].to_data() for column in order],
            "target": [*table.labels.values()][-1].name,
        }
    return land


def _lowered(name: object) -> object:
    return name.strip().lower() if isinstance(name, str) else name


def _sizes(hidden: object) -> tuple[int, ...]:
    if isinstance(hidden, str):
        if not re.fullmatch(r"[\[(\s]*(\d{1,9}([\s,;-]+\d{1,9})*)?[\])\s,]*", hidden[:200]):
            raise InputError(
                f"List the units in each hidden layer, as in 8, 8, not {shown(hidden)}."
            )
        hidden = [int(size) for size in re.findall(r"\d+", hidden[:200])]
    sizes = list(hidden) if isinstance(hidden, list | tuple | np.ndarray) else [hidden]
    if not 1 <= len(sizes) <= MOST_LAYERS:
        raise InputError(f"A network has 1 to {MOST_LAYERS} hidden layers, not {len(sizes)}.")
    return tuple(whole_number("The number of units", size, 1, MOST_UNITS) for size in sizes)


def usable(given: "Columns") -> dict[str, str]:
    """Give the heading of each column that a network can use, by its short name."""
    from thalweg.fitting.rows import TextError

    found = {}
    for name in given.names:
        with suppress(TextError):
            label, values = given.read(name)
            if not np.isnan(values).all():
                found[name] = label.name
    return found


def labels_of(data: object) -> set[str]:
    """Return the headings of the columns that are no inputs by default, such as row numbers."""
    return {c.name for c in getattr(data, "columns", ()) if getattr(c, "is_label", False)}


def _used(given: "Columns", target: object, data: object) -> list[str]:
    """List the inputs, and then the target."""
    headings = usable(given)
    last = next((name for name, label in headings.items() if label == str(target)), target)
    if not isinstance(last, str) or last not in given.names:
        choices = ", ".join([*headings.values()][:12] or given.names[:12])
        raise InputError(
            f"target must name the column to predict ({choices}), not {shown(target)}."
        )
    given.read(last)
    inputs = [name for name in headings if name != last]
    labels = labels_of(data)
    inputs = [name for name in inputs if headings[name] not in labels] or inputs
    if not 1 <= len(inputs) <= MOST_INPUTS:
        raise InputError(
            f"A network needs 1 to {MOST_INPUTS} columns of numbers besides its target, "
            f"and this table has {len(inputs):,}."
        )
    return [*inputs, last]
