"""A scene as a script for the `thalweg` package."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from thalweg.engine.scheduler import Schedule
from thalweg.export import fits, source
from thalweg.export.source import Verbatim, call
from thalweg.optimizers.protocol import settings_of
from thalweg.problems import Landscape
from thalweg.problems.menu import ALL_KINDS, spelled_out
from thalweg.scenes.scene import Ball, Scene

_ENDING = """\
paths = [run.path for run in runs]  # Each has the shape (steps + 1, VARIABLES).

for ball, run in zip(scene.balls, runs, strict=True):
    print(f"{ball.number}. {run.name}: {run.sentence}")
"""
_PARAMETERS = """\
    print("  ", land.parameters(run.end))
    if run.minimum:
        print("   +/-", land.standard_errors(run.minimum))
"""


def script(scene: Scene) -> str:
    """Write a script that prints each ball's result, and leaves the paths in `paths`."""
    data, land = scene.to_data(), scene.landscape
    parts = [source.heading(scene, "A scene from the Thalweg lab."), "import thalweg as tw"]
    spec = spelled_out(data["landscape"])
    if land.code is not None:
        parts.append(f"FUNCTION = {source.long_text(land.code)}")
    elif spec.get("x"):
        parts.append(source.points(land))
    elif fits.is_model(land) and "columns" in (land.spec or {}):
        parts.append(fits.table(land))

    coded = [ball for ball in scene.balls if ball.code is not None]
    parts += [f"{source.code_name(ball)} = {source.long_text(ball.code or '')}" for ball in coded]
    rows = zip(scene.balls, data["balls"], strict=True)
    balls = [ball_call(ball, plain["settings"], n) for n, (ball, plain) in enumerate(rows, 1)]
    lines = [
        f"land = {landscape(land)}",
        f"balls = {source.bracketed('[', balls, ']')}",
        f"scene = {scene_call(scene, 'balls')}",
        f"runs = scene.run({'trust_code=True' if coded else ''})",
        _ENDING.replace("VARIABLES", str(len(land.names))) + _PARAMETERS * fits.is_model(land),
    ]
    return "\n\n".join([*parts, "\n".join(lines)])


def scene_call(scene: Scene, balls: str) -> Verbatim:
    """Write the call that makes a scene from `land` and the code for a list of balls."""
    land = scene.landscape
    data = {k: v for k, v in scene.to_data().items() if k not in ("landscape", "balls")}
    # A function's own start is whatever its code gives, which may be drawn at random.
    is_usual = scene.start == land.start and land.code is None
    data["start"] = None if is_usual else source.vector(scene.start)
    data["max_steps"] = None if data["max_steps"] == land.usual_steps else data["max_steps"]
    data["stop"] = None if data["stop"] == land.usual_stop and land.code is None else data["stop"]
    return call("tw.Scene", Verbatim("land"), Verbatim(balls), named=_non_default(Scene, data))


def landscape(land: Landscape) -> Verbatim:
    """Write the call that makes a landscape. Its own data, if it has any, is X and Y, or DATA."""
    options = spelled_out(land.spec or {})
    kind = options.pop("kind")
    if land.code is not None:
        return _function(options)
    if options.get("x"):
        options |= {"x": Verbatim("X"), "y": Verbatim("Y")}
    typed = [options.pop("text")] if "text" in options else []
    if fits.is_model(land):
        typed = [options.pop("model"), *fits.data_arguments(land, options)]
    elif options.get("columns") and options.get("data"):
        options["data"] = Verbatim(source.numbers(options["data"]).replace("nan", "None"))
    options = {name: tuple(v) if isinstance(v, list) else v for name, v in options.items()}
    options = _non_default(ALL_KINDS[kind].make, options)
    return call(f"tw.{kind}", *typed, named={name: _wrapped(v) for name, v in options.items()})


def _function(options: Mapping[str, Any]) -> Verbatim:
    """Write the call that runs FUNCTION, the source text, with its columns and constants."""
    columns = [
        f"{source.literal(name)}: {source.numbers(values).replace('nan', 'None')}"
        for name, values in zip(options["columns"] or (), options["data"] or (), strict=False)
    ]
    data = columns and Verbatim(source.bracketed("{", columns, "}"))
    given = {"data": data, "constants": options["constants"]}
    given |= {name: options.get(name) for name in ("l1", "subject_to")}
    named = {name: value for name, value in given.items() if value}
    return call("tw.function_from_code", Verbatim("FUNCTION"), named=named)


def method(optimizer: object) -> Verbatim:
    """Write the call that makes a built-in method."""
    kind = type(optimizer)
    return call(f"tw.{kind.__name__}", named=_non_default(kind, settings_of(optimizer)))


def _schedule(schedule: Schedule) -> Verbatim:
    fields = asdict(schedule)
    return call("tw.Schedule", fields.pop("shape"), named=_non_default(Schedule, fields))


def _wrapped(value: object) -> object:
    """Break a matrix or a long vector into lines."""
    if not (isinstance(value, tuple) and all(isinstance(v, float | list) for v in value)):
        return value
    return source.numbers(value) if np.size(value) > 2 else value


def ball_call(ball: Ball, settings: Mapping[str, Any], place: int | None) -> str:
    """Write the call that makes the ball at a place in the list."""
    changes = [source.literal(tuple(change)) for change in ball.changes]
    extras = {
        "start": ball.start and source.vector(ball.start),
        "changes": changes and Verbatim(source.bracketed("[", changes, "]")),
        "schedule": ball.schedule and _schedule(ball.schedule),
        "batch": ball.batch,
        "shuffle": ball.shuffle,
        "number": ball.number != place and ball.number,
    }
    extras = {name: value for name, value in extras.items() if value}
    if ball.path is not None:
        del extras["start"]
        path = source.numbers(ball.path)
        return call("tw.Ball.from_path", path, ball.optimizer.title, named=extras)
    if ball.code is not None:
        return call("tw.Ball.from_code", source.code_name(ball), settings, named=extras)
    optimizer = method(ball.optimizer)
    return call("tw.Ball", optimizer, named=extras) if extras else optimizer


def _non_default(function: Callable[..., object], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Keep the arguments that differ from their defaults."""
    usual = inspect.signature(function).parameters
    return {name: value for name, value in arguments.items() if value != usual[name].default}
