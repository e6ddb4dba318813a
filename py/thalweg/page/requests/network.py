"""Requests about a neural network: its menus, its check, its source, and a visitor's table."""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any

from thalweg.basics.words import counted
from thalweg.fitting.network import kind as own_network
from thalweg.landscapes import from_spec
from thalweg.landscapes.labels import Label
from thalweg.landscapes.menu import spelled_out, stored_apart
from thalweg.page.jobs import Reply
from thalweg.page.requests.checks import described
from thalweg.page.requests.data import reading


def menus() -> Reply:
    """List what can be chosen."""
    offered = {
        "datasets": own_network.DATASETS,
        "activations": own_network.ACTIVATIONS,
        "losses": own_network.LOSSES,
    }
    return {
        name: [{"value": value, "label": label} for value, label in options.items()]
        for name, options in offered.items()
    }


def check(landscape: object) -> Reply:
    """Hold this network's backward pass to finite differences."""
    from thalweg.checks.backpropagation import check_backpropagation

    land: Any = from_spec(landscape)
    return described(check_backpropagation(land))


def table_facts(landscape: object) -> Reply:
    """Say which rows of a visitor's table are left out, and how its words were read."""
    land: Any = from_spec(landscape)
    labels, missing = land.table.labels.values(), land.table.missing
    said = [f"{counted(missing, 'row')} left out for a missing value."] * (missing > 0)
    said += [f"In {c.name}, {c.unit}." for c in labels if c.classes() != ("0", "1")]
    return {"sentences": said}


def source() -> Reply:
    """Give the two passes, cut from the file that is running."""
    from thalweg.fitting.network.backpropagation import backward, forward

    return {"source": f"{inspect.getsource(forward)}\n\n{inspect.getsource(backward)}"}


def on_table(source: Mapping[str, Any], target: str | None, without: str | None = None) -> Reply:
    """Give the part of a network's spec that holds a table.

    `source` is as in `data.read`. If no column is called `target`, the last one is predicted.
    """
    return reading(source, lambda table: _on_table(table, source, target, without))


def _on_table(
    data: Any, source: Mapping[str, Any], target: str | None, without: str | None
) -> Iterator[Reply]:
    from thalweg.fitting.rows import Columns

    remarks = list[str]()
    if "landscape" in source:
        spec = spelled_out(source["landscape"])
        data, columns = spec.get("data") or [spec["x"], spec["y"]], spec.get("columns") or "xy"
        kept = (
            pair for pair in zip(columns, data, strict=True) if Label.of(pair[0]).name != without
        )
        columns, data = zip(*kept, strict=True)
    else:
        columns = None
        remarks += data.remarks
    names = list(own_network.usable(Columns(data, columns)).values())
    target = target if target in names else next(reversed(names), None)
    land = own_network.network("table", 1, target=target, data=data, columns=columns)
    if columns is None and (unused := [c.name for c in data.columns if c.name not in names]):
        listed = ", ".join(unused[:6]) + ", …" * (len(unused) > 6)
        remarks.append(f"Not used, being neither numbers nor two words: {listed}.")
    if columns is None and data.left_out:
        remarks.append(f"{counted(len(data.left_out), 'line')} skipped, such as notes or totals.")
    spec, dataset = stored_apart(land.spec or {})
    table = {name: spec[name] for name in ("dataset", "data", "columns", "target")}
    yield {"table": table, "packed": dataset and dataset["packed"], "remarks": remarks}
