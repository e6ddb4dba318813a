"""Requests about a neural network: its menus, its check, its source, and a visitor's table."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from thalweg.basics.words import counted, joined
from thalweg.fitting.network import kind as own_network
from thalweg.page.protocol import request
from thalweg.page.requests.checks import described
from thalweg.page.requests.data import reading
from thalweg.problems import from_spec
from thalweg.problems.menu import spelled_out, stored_apart

if TYPE_CHECKING:
    from thalweg.data.table import Table
    from thalweg.page import schema


@request()
def menus() -> schema.NetworkMenus:
    """List what can be chosen."""
    return {
        "datasets": _options(own_network.DATASETS),
        "activations": _options(own_network.ACTIVATIONS),
        "losses": _options(own_network.LOSSES),
    }


def _options(labels: Mapping[str, str]) -> list[schema.Option]:
    return [{"value": value, "label": label} for value, label in labels.items()]


@request()
def check(landscape: schema.LandscapeSpec) -> schema.CheckResult:
    """Hold this network's backward pass to finite differences."""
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
    spec = spelled_out(landscape)
    given = Columns(spec["data"], spec["columns"])
    held = {label.name: (label, values) for label, values in map(given.read, given.names)}
    roles = dict.fromkeys(held, "x") | {spec["target"]: "y"}
    return {"sentences": said, "preview": previews.of_columns(held, roles)}


@request()
def source() -> schema.Source:
    """Give the two passes, cut from the file that is running."""
    from thalweg.fitting.network.backpropagation import backward, forward

    return {"source": f"{inspect.getsource(forward)}\n\n{inspect.getsource(backward)}"}


@request()
def on_table(
    source: Mapping[str, Any], target: str | None, inputs: list[str] | None = None
) -> schema.Reading:
    """Give the part of a network's spec that holds a table, and the columns that it could use.

    `source` is as in `data.read`. If no column is called `target`, the last one is predicted.
    Without `inputs`, those are all other columns but labels.
    """
    return reading(source, lambda table: _on_table(table, source, target, inputs))


def _on_table(
    table: Table | None, source: Mapping[str, Any], target: str | None, inputs: list[str] | None
) -> Iterator[schema.Reading]:
    from thalweg.fitting.rows import Columns

    if table is None:
        spec = spelled_out(source["landscape"])
        given = Columns(spec.get("data") or [spec["x"], spec["y"]], spec.get("columns") or "xy")
    else:
        given = Columns(table)
    usable = own_network.usable(given)
    names, labels = list(usable.values()), own_network.labels_of(table)
    usual = [name for name in names if name not in labels]
    usual = usual if len(usual) > 1 else names
    target = target if target in names else next(reversed(usual), None)
    used = [
        given.read(short) for short, name in usable.items() if name in (target, *(inputs or usual))
    ]
    data, columns = [values for _, values in used], [label.to_data() for label, _ in used]
    land = own_network.network("table", 1, target=target, data=data, columns=columns)
    spec, dataset = stored_apart(land.spec or {})
    yield {
        "table": {name: spec[name] for name in ("dataset", "data", "columns", "target")},
        "packed": dataset["packed"] if dataset else None,
        "usable": names,
        "remarks": [] if table is None else _remarks(table, names),
    }


def _remarks(table: Table, usable: list[str]) -> list[str]:
    remarks = list(table.remarks)
    if unused := [column.name for column in table.columns if column.name not in usable]:
        remarks.append(f"Not used, being neither numbers nor two words: {joined(unused, 6)}.")
    if table.left_out:
        reasons = ", ".join(dict.fromkeys(left.reason for left in table.left_out))
        remarks.append(f"{counted(len(table.left_out), 'line')} skipped ({reasons}).")
    return remarks
