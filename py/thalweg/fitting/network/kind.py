"""`network`, which makes a landscape of a data set and the sizes of some layers."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from thalweg.basics.inputs import Bounds, InputError, listing, one_of, shown, whole_number
from thalweg.basics.words import joined
from thalweg.problems.labels import MOST_CLASSES
from thalweg.problems.menu import listed

if TYPE_CHECKING:
    from thalweg.data.table import Table
    from thalweg.fitting.network.landscape import Network
    from thalweg.fitting.rows import Columns, Rows
    from thalweg.problems.labels import Label

DATASETS = {
    "xor": "XOR",
    "circles": "circles",
    "moons": "moons",
    "spiral": "spiral",
    "pinwheel": "pinwheel (3 classes)",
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
    inputs: Sequence[str] | None = None,
    classes: bool | None = None,
    data: object = None,
    columns: Sequence[object] | None = None,
) -> "Network":
    """Make the loss of a fully connected network. Its inputs are standardized.

    Args:
        dataset: "xor", "circles", "moons", "spiral", "pinwheel", "wave", or a mapping of columns.
        hidden: The units in each hidden layer: up to three layers of 32, such as (8, 8) or "8, 8".
            With () it is linear, logistic or softmax regression.
        activation: "tanh", "relu" or "sigmoid".
        seed: Picks the first weights, and the points of a built-in data set.
        loss: "half_mse", or "auto": the log loss if the target holds classes.
        held_out: The share of the rows that is set aside.
        target: The column to predict: numbers, or the words for up to ten classes.
        inputs: The columns to predict it from. By default these are all others of numbers or of
            a few words, except the row numbers, IDs and error bars of a table from `read_table`.
        classes: Whether a target of more than two different numbers names classes. It must be
            said if they are a few whole numbers.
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
    if classes is not None:
        classes = one_of("classes", classes, (False, True))
    if name != _OWN and any(own is not None for own in (data, target, inputs, classes)):
        raise InputError('Give your own columns first, as in network(table, target="y").')

    # Most visits train no network, and should not wait for these at start-up.
    from thalweg.fitting.network.landscape import Network
    from thalweg.fitting.network.toy_data import toy_data
    from thalweg.fitting.rows import Columns, Rows

    if name == _OWN:
        given = Columns(data, columns, takes_levels=True)
        table = Rows.of(given, used(given, target, inputs, data), held_out)
        # A scene that does not say is from a release that took such numbers for amounts.
        classes = has_classes(table, bool(classes) if columns else classes)
    else:
        given = Columns(toy_data(name, seed))
        table, classes = Rows.of(given, given.names, held_out), "class" in given.names
    land = Network(table, sizes, activation, loss, seed, has_classes=classes)
    land.spec = {"dataset": name, "hidden": sizes, "activation": activation}
    if name == _OWN:
        land.spec |= stored(given, table, classes)
    return land


def stored(given: "Columns", table: "Rows", classes: bool) -> dict[str, Any]:
    """Write a table for a scene, in its given order whichever column is the target."""
    order = [column for column in given.names if column in table.values]
    return {
        "dataset": _OWN,
        "data": np.array([table.values[column] for column in order]),
        "columns": [table.labels[column].to_data() for column in order],
        "target": [*table.labels.values()][-1].name,
        "classes": classes,
    }


def _lowered(name: object) -> object:
    return name.strip().lower() if isinstance(name, str) else name


def _sizes(hidden: object) -> tuple[int, ...]:
    if isinstance(hidden, str | int) and _lowered(hidden) in ("none", "0", 0):
        return ()
    if isinstance(hidden, str):
        if not re.fullmatch(r"[\[(\s]*(\d{1,9}([\s,;-]+\d{1,9})*)?[\])\s,]*", hidden[:200]):
            raise InputError(
                f"List the units in each hidden layer, as in 8, 8, not {shown(hidden)}."
            )
        hidden = [int(size) for size in re.findall(r"\d+", hidden[:200])]
    sizes = list(hidden) if isinstance(hidden, list | tuple | np.ndarray) else [hidden]
    if len(sizes) > MOST_LAYERS:
        raise InputError(f"A network has up to {MOST_LAYERS} hidden layers, not {len(sizes)}.")
    return tuple(whole_number("The number of units", size, 1, MOST_UNITS) for size in sizes)


def usable(given: "Columns") -> dict[str, "Label"]:
    """Return the label of each column that a network can use, by its short name."""
    from thalweg.fitting.rows import TextError

    found = {}
    for name in given.names:
        with suppress(TextError):
            label, values = given.read(name)
            if not np.isnan(values).all():
                found[name] = label
    return found


def usual(given: "Columns", labels: Mapping[str, "Label"], data: object) -> list[str]:
    """Keep the columns that are used by default: no row numbers, IDs, names or remarks."""
    from thalweg.fitting.rows import is_category

    idle = {c.name for c in getattr(data, "columns", ()) if getattr(c, "is_label", False)}
    names = [name for name, c in labels.items() if not c.levels or is_category(*given.read(name))]
    return [name for name in names if labels[name].name not in idle] or names


def classifiable(table: "Table") -> list[str]:
    """List the headings of the text columns that only a network can predict."""
    from thalweg.fitting.rows import Columns

    texts = [column for column in table.columns if not column.numeric]
    given, labels = Columns(texts, texts, takes_levels=True), {}
    with suppress(InputError):
        labels = usable(given)
    found = (labels[name] for name in usual(given, labels, table))
    return [label.name for label in found if 0 < len(label.levels) <= MOST_CLASSES]


def used(given: "Columns", target: object, inputs: object, data: object) -> list[str]:
    """Return the short names of the input columns, and then that of the target."""
    labels = usable(given)

    def found(what: str, wanted: object) -> str:
        name = given.headers.get(str(wanted)) or given.find(str(wanted))
        if wanted is None or name is None:
            choices = ", ".join([label.name for label in labels.values()][:12] or given.names[:12])
            raise InputError(f"{what} ({choices}), not {shown(wanted)}.")
        given.read(name)
        return name

    def width(names: list[str]) -> int:
        return sum(max(1, len(labels[name].levels) - 1) for name in names)

    last = found("target must name the column to predict", target)
    labels = {name: label for name, label in labels.items() if name != last}
    if inputs is None:
        chosen = usual(given, labels, data)
        if width(chosen) > MOST_INPUTS:
            chosen = [name for name in chosen if not labels[name].levels] or chosen
    else:
        inputs = [inputs] if isinstance(inputs, str) else inputs
        asked = {found("inputs must name columns", one) for one in listing("inputs", inputs, 1000)}
        chosen = [name for name in labels if name in asked]
    if not 1 <= width(chosen) <= MOST_INPUTS:
        raise InputError(
            f"A network needs 1 to {MOST_INPUTS} inputs besides its target, and this table gives "
            f"{width(chosen):,}."
        )
    return [*chosen, last]


def has_classes(table: "Rows", decided: bool | None) -> bool:
    """Return whether the target is words, or numbers for classes. Raises a Question if in doubt."""
    from thalweg.data import Question

    *_, (name, label) = table.labels.items()
    values = table.values[name][table.used]
    found = np.unique(values)
    if label.levels or decided:
        if not 2 <= found.size <= MOST_CLASSES:
            raise InputError(
                f"A network predicts 2 to {MOST_CLASSES} classes, and “{label.name}” has "
                f"{found.size:,}. Merge some of them, or predict another column."
            )
        return True
    are_few = 2 < found.size <= min(MOST_CLASSES, values.size / 2)
    if decided is None and are_few and np.all(found % 1 == 0):
        listed = joined([f"{value:.15g}" for value in found], 4)
        readings = [(True, f"{found.size} classes"), (False, "an amount")]
        raise Question(f"“{label.name}”, which holds {listed},", "classes", readings)
    return False
