"""Requests about a neural network: its menus, its check, its source, and a visitor's table."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from thalweg.basics.words import counted, joined
from thalweg.data import Question
from thalweg.fitting.network import kind as own_network
from thalweg.page.protocol import request
from thalweg.page.requests.checks import described
from thalweg.page.requests.data import answers_to, reading
from thalweg.problems import from_spec
from thalweg.problems.labels import MOST_CLASSES
from thalweg.problems.menu import spelled_out, stored_apart

if TYPE_CHECKING:
    from thalweg.data.table import Table
    from thalweg.page import schema


@request()
def menus() -> schema.NetworkMenus:
    """List the data sets, activations and losses that a network can have."""
    return {
        "datasets": _options(own_network.DATASETS),
        "activations": _options(own_network.ACTIVATIONS),
        "losses": _options(own_network.LOSSES),
    }


def _options(labels: Mapping[str, str]) -> list[schema.Option]:
    return [{"value": value, "label": label} for value, label in labels.items()]


@request()
def check(landscape: schema.LandscapeSpec) -> schema.CheckResult:
    """Check this network's backpropagation against finite differences."""
    from thalweg.checks.on_demand import check_backpropagation

    land: Any = from_spec(landscape)
    return described(check_backpropagation(land))


@request()
def table_facts(landscape: schema.LandscapeSpec) -> schema.TableFacts:
    """Show the columns in use, which rows are left out, and how words were read."""
    from thalweg.fitting.rows import Columns
    from thalweg.page import previews

    land: Any = from_spec(landscape)
    labels, missing = land.table.labels.values(), land.table.missing
    said = [f"{counted(missing, 'row')} left out for a missing value."] * (missing > 0)
    said += [f"In {c.name}, {c.unit}." for c in labels if c.classes() != ("0", "1")]
    said += [
        f"{c.name} goes in as a column of 0 and 1 for each value but {c.levels[0]}: "
        f"{joined(list(c.levels[1:]), 6)}."
        for c in [*labels][:-1]
        if c.levels
    ]
    spec = spelled_out(landscape)
    given = Columns(spec["data"], spec["columns"], takes_levels=True)
    held = {label.name: (label, values) for label, values in map(given.read, given.names)}
    roles = dict.fromkeys(held, "x") | {spec["target"]: "y"}
    choice = None
    try:
        own_network.has_classes(land.table, None)
    except Question as question:
        choice = answers_to(question)
    return {"sentences": said, "preview": previews.of_columns(held, roles), "reading": choice}


@request()
def source() -> schema.Source:
    """Return the source code of the forward and backward passes."""
    from thalweg.fitting.network.backpropagation import backward, forward

    return {"source": f"{inspect.getsource(forward)}\n\n{inspect.getsource(backward)}"}


@request()
def on_table(
    source: Mapping[str, Any],
    target: str | None,
    inputs: list[str] | None = None,
    classes: bool | None = None,
) -> schema.Reading:
    """Return the part of a network's spec that holds a table, and the columns that it could use.

    `source` is as in `data.read`, and the rest as in `network`. If no column is called `target`,
    the last one is predicted.
    """
    return reading(source, lambda table: _on_table(table, source, target, inputs, classes))


def _on_table(
    table: Table | None,
    source: Mapping[str, Any],
    target: str | None,
    inputs: list[str] | None,
    classes: bool | None,
) -> Iterator[schema.Reading]:
    from thalweg.fitting.rows import Columns, Rows, is_category

    data: object = table
    columns = None
    if table is None:
        spec = spelled_out(source["landscape"])
        data, columns = spec.get("data") or [spec["x"], spec["y"]], spec.get("columns") or "xy"
    given = Columns(data, columns and list(columns), takes_levels=True)
    labels = own_network.usable(given)
    names = [label.name for label in labels.values()]
    if target not in names:
        usual = [labels[name] for name in own_network.usual(given, labels, table)]
        targets = [label.name for label in usual if len(label.levels) <= MOST_CLASSES]
        target = next(reversed(targets if len(usual) > 1 else names), None)
    rows = Rows.of(given, own_network.used(given, target, inputs, table), 0.0)
    held = own_network.stored(given, rows, own_network.has_classes(rows, classes))
    spec, dataset = stored_apart(
        {
            "kind": "network",
            **held,
            "data": np.where(np.isnan(held["data"]), np.array(None), held["data"]).tolist(),
        }
    )
    suited = [
        label.name
        for name, label in labels.items()
        if name in rows.labels or not label.levels or is_category(*given.read(name))
    ]
    yield {
        "table": spec,
        "packed": dataset["packed"] if dataset else None,
        "usable": suited,
        "remarks": [] if table is None else _remarks(table, suited),
    }


def _remarks(table: Table, usable: list[str]) -> list[str]:
    remarks = list(table.remarks)
    if unused := [column.name for column in table.columns if column.name not in usable]:
        remarks.append(f"Not used, being neither numbers nor a few words: {joined(unused, 6)}.")
    if table.left_out:
        reasons = ", ".join(dict.fromkeys(left.reason for left in table.left_out))
        remarks.append(f"{counted(len(table.left_out), 'line')} skipped ({reasons}).")
    return remarks
