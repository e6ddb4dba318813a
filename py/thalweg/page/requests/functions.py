"""Requests about a function that a visitor writes in the page."""

from __future__ import annotations

import ast
import math
import re
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout, suppress
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from thalweg.basics.inputs import InputError
from thalweg.basics.words import counted
from thalweg.engine.code_errors import CodeError
from thalweg.functions import stored
from thalweg.functions.calling import Caller, FunctionError, position_arguments
from thalweg.functions.kinds import function_from_code, stored_function
from thalweg.functions.landscape import AUTOGRAD, GIVEN
from thalweg.functions.layout import Layout
from thalweg.page.descents import WORKER, landscape_of
from thalweg.page.protocol import request
from thalweg.page.requests.checks import described
from thalweg.page.requests.data import reading
from thalweg.problems.menu import spelled_out, stored_apart
from thalweg.user_code.transcript import Transcript

if TYPE_CHECKING:
    from thalweg.data.table import Table
    from thalweg.page import schema

_IMPORTS = {"math": "import math\n", "np": "import numpy as np\n"}


def _source_and_data(landscape: schema.LandscapeSpec) -> tuple[str, dict[str, Any]]:
    if not WORKER.is_sandbox:
        raise InputError("A function’s code runs only in the sandbox.")
    spec = spelled_out(landscape)
    return spec["source"], stored.columns_of(spec.get("data"), spec.get("columns") or [])


@request(runs_code=True)
def read(landscape: schema.LandscapeSpec) -> schema.FunctionFacts:
    """Run a function's source, and return the parts of its spec that only running reveals."""
    source, data = _source_and_data(landscape)
    land = function_from_code(source, data or None)
    p, again = (
        np.array(land.start),
        Caller("f", stored.load(source, data)["f"], land.layout, land.rows),
    )
    if not math.isclose(land.f(p), again.value(p), rel_tol=1e-12):
        raise FunctionError(
            "f differs each time the code is run, so the map and the balls would disagree. Seed "
            "its random numbers, as in rng = np.random.default_rng(0)."
        )
    assert land.spec is not None
    facts = {
        name: land.spec[name] for name in ("layout", "start", "safe_step", "constants", "rows")
    }
    return cast("schema.FunctionFacts", facts | {"stop": land.usual_stop})


@request(runs_code=True)
def printed(landscape: schema.LandscapeSpec) -> schema.Text:
    """Return what the source prints, and then one call of f at its start, up to any error."""
    transcript = Transcript()
    try:
        with redirect_stdout(transcript), np.errstate(all="ignore"):
            names = stored.load(*_source_and_data(landscape))
            f = stored.with_constants(names, landscape.get("constants") or {})["f"]
            rows = stored.rows_of(names)
            layout = Layout.of(names.get("start"), position_arguments(f, rows))
            Caller("f", f, layout, rows)(layout.flatten("The start", names["start"]))
    except InputError as error:  # Another request reports it.
        if isinstance(error.__cause__, ImportError):
            raise
    return {"text": transcript.up_to(0)}


@request(runs_code=True)
def derivatives(landscape: schema.LandscapeSpec) -> schema.Derivatives:
    """Say where the gradient comes from. A wrong `grad` is refused, with the entry at fault."""
    land = landscape_of(landscape)
    sentence = {
        GIVEN: "✓ Your grad is used. It agrees with differences of f beside the start.",
        AUTOGRAD: "The gradient comes from autograd.",
    }.get(
        land.derivatives,
        "Autograd cannot differentiate this code, so the gradient comes from central differences, "
        f"at {counted(land.values_a_gradient, 'call')} of f each.",
    )
    return {"sentence": sentence, "byAutograd": land.derivatives == AUTOGRAD}


@request()
def check_autograd() -> schema.CheckResult:
    """Check autograd against finite differences, in the worker that runs no visitor's code."""
    from thalweg.checks import on_demand

    return described(on_demand.check_autograd())


def for_the_page(error: CodeError) -> CodeError:
    """Reword an error in a function, if the cause is something that the page does not have."""
    cause = error.__cause__
    if isinstance(cause, ModuleNotFoundError):
        return FunctionError(
            f"The page has no {str(cause.name)[:60]}. It has NumPy, autograd and Python’s standard "
            "library. Write that part with NumPy, or use tw.function in your own Python.",
            error.line,
        )
    if isinstance(cause, NameError) and cause.name == "data":
        return FunctionError("There is no data yet. Drop a table, and tick columns.", error.line)
    return error


@request()
def completed(text: str) -> schema.Source:
    """Add to a pasted `def` the imports, `f = …` and `start` that it lacks. Nothing is run."""
    source = textwrap.dedent(text).strip() + "\n"
    with suppress(SyntaxError, ValueError, RecursionError):  # Running it will name the line.
        defined = {n.name: n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef)}
        if main := defined.get("f") or next(reversed(defined.values()), None):
            source += f"\n\nf = {main.name}\n" * (not re.search(r"(?m)^(def f\b|f *=)", source))
            source += f"\n\nstart = {_start_for(main)}\n" * (not re.search(r"(?m)^start\b", source))
    lacking = "".join(
        line
        for name, line in _IMPORTS.items()
        if re.search(rf"\b{name}\.", source) and not re.search(rf"import .*\b{name}\b", source)
    )
    return {"source": f"{lacking}\n\n{source}".lstrip()}


def _start_for(function: ast.FunctionDef) -> str:
    """Guess the number of variables from the parameters, or from how the only one is used."""
    required = function.args.args[: len(function.args.args) - len(function.args.defaults)]
    required = [each for each in required if each.arg != "rows"]
    sizes = [len(required)] if len(required) != 1 else []
    for node in () if sizes else ast.walk(function):
        match node:
            case ast.Subscript(ast.Name(name), ast.Constant(int(i))) if name == required[0].arg:
                sizes.append(min(i, 99) + 1)
            case ast.Assign([ast.Tuple(parts)], ast.Name(name)) if name == required[0].arg:
                sizes.append(len(parts))
    return f"{[0.5] * max(sizes, default=2)}  # Where the balls begin: one number a variable."


@request()
def columns(source: Mapping[str, Any], ticked: list[str]) -> schema.Reading:
    """List a table's columns of numbers, and give the ticked ones as a part of a function's spec.

    `source` is as in `data.read`.
    """
    return reading(source, lambda table: _columns(table, source, ticked))


def _columns(
    table: Table | None, source: Mapping[str, Any], ticked: list[str]
) -> Iterator[schema.Reading]:
    given: Mapping[str, Any]
    if table is None:
        spec = spelled_out(source["landscape"])
        given, usable = dict(zip(spec["columns"], spec["data"], strict=True)), spec["columns"]
    else:
        given, usable = table, list(table)
    if not usable:
        raise InputError("This table has no column of numbers.")
    yield {"usable": usable, "remarks": [] if table is None else list(table.remarks)}
    names = [name for name in usable if name in ticked]
    land = stored_function(data=[given[name] for name in names] or None, columns=names or None)
    spec, dataset = stored_apart(land.spec or {})
    yield {
        "table": {name: spec[name] for name in ("data", "columns")},
        "packed": dataset["packed"] if dataset else None,
    }
