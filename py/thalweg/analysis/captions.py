"""The words beside a figure or above a table: what was run, and with which settings."""

from collections.abc import Mapping, Sequence
from typing import Any

from thalweg.basics.arrays import Point
from thalweg.basics.controls import Choice, Control, Number
from thalweg.basics.words import counted, figure, figure_apart, place, printable, terms
from thalweg.engine.criteria import Criteria
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import SHAPES, Schedule
from thalweg.engine.trajectory import Trajectory
from thalweg.fitting.losses import LOSSES
from thalweg.optimizers.protocol import controls_of, settings_of
from thalweg.optimizers.traits import traits_of
from thalweg.problems import Landscape
from thalweg.problems.menu import ALL_KINDS
from thalweg.user_code.loading import Unrun

_MOST_CHANGES_LISTED = 2


def title(land: Landscape) -> str:
    """Return a landscape's title. That of a formula or a model is its text."""
    if columns := getattr(land, "columns", ()):
        x, y = columns
        return f"{land.title} of {y} against {x}"
    spec = land.spec or {}
    return printable(
        spec.get("text") or spec.get("model") or getattr(land, "title", type(land).__name__)
    )


def conditions(land: Landscape, start: Point | None, noise: Noise, criteria: Criteria) -> str:
    """Describe in one line what all the balls share: problem, start, noise and stopping rule."""
    constraints = (land.spec or {}).get("subject_to")
    parts = [
        f"subject to {printable(' '.join(constraints.split()))}" if constraints else "",
        _landscape_settings(land),
        f"start {place(start)}" if start else "",
        _noise(noise),
        *_criteria(criteria, land),
    ]
    return " · ".join(filter(None, parts))


def ball_line(
    optimizer: object,
    start: Point | None = None,
    changes: Sequence[tuple[int, Mapping[str, Any]]] = (),
    schedule: Schedule | None = None,
    noise: Noise | None = None,
) -> str:
    """Describe one ball's settings in one line. Advanced ones at their defaults are left out."""
    method = type(optimizer)
    unrun = isinstance(optimizer, Unrun)
    controls = {} if unrun else controls_of(method)
    settings = vars(optimizer)["settings"] if unrun else settings_of(optimizer)
    shown = {
        name: value
        for name, value in settings.items()
        if value != getattr(method, name, ...)
        or not _goes_without_saying(controls.get(name), value)
    }
    alias = getattr(method, "alias", None)
    if alias and not (changes or settings.get(alias[0])):
        shown.pop(alias[0], None)  # The ball's name says that it is zero.
    traits = traits_of(optimizer)
    why_no_noise = "uses every residual" if traits.needs_residuals else "takes no gradient"
    is_noiseless = traits.needs_residuals or not traits.needs_gradient
    parts = [
        settings_line(shown, controls),
        f"from {place(start)}" if start else "",
        f"no noise, as it {why_no_noise}" if noise and is_noiseless else "",
        f"{batches(noise)}, seed {noise.seed}"
        if noise and noise.batch and not is_noiseless
        else "",
    ]
    if schedule:
        parts.append(_schedule(schedule))
    if len(changes) > _MOST_CHANGES_LISTED:
        last = {name: value for _, made in changes for name, value in made.items()}
        parts.append(
            f"{counted(len(changes), 'change')} in mid-run, "
            f"to {settings_line(last, controls)} after step {changes[-1][0]:,}"
        )
    else:
        parts += [f"{settings_line(made, controls)} after step {k:,}" for k, made in changes]
    return printable("; ".join(filter(None, parts)))


def run_line(run: Trajectory, usual_start: Point | None = None) -> str:
    """Describe a run's settings, and its start if that differs from `usual_start`."""
    scheduler = run.scheduler
    start = None if run.start == (usual_start or run.land.start) else run.start
    return ball_line(scheduler.optimizer, start, scheduler.changes, scheduler.schedule, run.noise)


def settings_line(settings: Mapping[str, Any], controls: Mapping[str, Control]) -> str:
    """Write settings by their symbols, as in "η = 0.019, β = 0.8"."""
    return ", ".join(_setting(name, value, controls.get(name)) for name, value in settings.items())


def _schedule(schedule: Schedule) -> str:
    shape = SHAPES[schedule.shape]
    phrases = {
        "power": schedule.power != Schedule.power and f"of power {_number(schedule.power)}",
        "final": schedule.final != Schedule.final and f"to {_number(schedule.final)} η",
        "length": f"over {counted(schedule.length, 'step')}",
    }
    shown = [phrase for name, phrase in phrases.items() if phrase and name in shape.settings]
    warmup = f"warm-up of {counted(schedule.warmup, 'step')}, then " if schedule.warmup else ""
    return warmup + " ".join([shape.title, *shown])


def _goes_without_saying(control: Control | None, default: object) -> bool:
    return control is not None and (control.folded or default is None or default is True)


def _setting(name: str, value: object, control: Control | None) -> str:
    if isinstance(value, bool):
        return f"{name} {'on' if value else 'off'}"
    if isinstance(value, int | float):
        symbol = control.symbol if isinstance(control, Number) else ""
        return f"{symbol or name} = {_number(value)}"
    shown = control.options.get(value, value) if isinstance(control, Choice) else value
    return f"{control.label.lower() if control else name}: {shown or 'none'}"


def _number(value: float) -> str:
    text = figure(value, 4)
    return figure_apart(value, 1) if text == "1" else text  # A decay of 0.99999 is not 1.


def _landscape_settings(land: Landscape) -> str:
    spec = land.spec or {}
    if land.trains:
        layers = "-".join(f"{size:g}" for size in spec["hidden"])
        data = f"{spec['dataset']}, {counted(land.rows, 'point')}"
        return f"{data}, hidden layers {layers}, {spec['activation']}, seed {spec['seed']:.0f}"
    if land.rows and "scaling" in spec:
        return _fit_settings(land, spec)
    controls = ALL_KINDS[spec["kind"]].controls if spec else {}
    parts = [
        _setting(name, spec[name], control) + ("°" if name == "angle" else "")
        for name, control in controls.items()
    ]
    parts += [_setting(name, value, None) for name, value in (spec.get("constants") or {}).items()]
    return ", ".join([*parts, "maximized"] if land.sign < 0 else parts)


def _fit_settings(land: Landscape, spec: Mapping[str, Any]) -> str:
    loss, is_model = LOSSES[spec["loss"]].title, "model" in spec
    loss += f" with δ = {_number(spec['delta'])}" if spec["loss"] == "huber" else ""
    is_penalized = spec.get("ridge") or spec.get("l1")
    parts = [
        counted(land.rows, "row" if is_model else "point"),
        f"{_number(100 * spec['held_out'])} % held out" if spec.get("held_out") else "",
        f"{'features' if is_model else 'x'} {spec['scaling']}",
        loss if is_model or spec["loss"] != "half_mse" else "",
        f"ridge {_number(spec['ridge'])}" if spec.get("ridge") else "",
        f"L1 penalty {_number(spec['l1'])}" if spec.get("l1") else "",
        "intercept included" if is_penalized and spec.get("penalize_intercept") else "",
        "weighted by error bars" if spec.get("sigma") else "",
    ]
    return ", ".join(filter(None, parts))


def batches(noise: Noise) -> str:
    """Describe the mini-batches, as in "shuffled batches of 10". Empty if there are none."""
    return f"{'shuffled ' * noise.shuffle}batches of {noise.batch:,}" if noise.batch else ""


def _noise(noise: Noise) -> str:
    parts = [
        f"noise σ = {_number(noise.sigma)}" if noise.sigma else "",
        batches(noise),
        f"seed {noise.seed}" if noise else "",
    ]
    return ", ".join(filter(None, parts))


def _criteria(criteria: Criteria, land: Landscape) -> list[str]:
    tolerance, steps = criteria.tolerance_on(land), counted(criteria.max_steps, "step")
    usual = criteria.stop == "distance" and criteria.tolerance is None
    stops = {
        "distance": f"until within {_number(tolerance)} of a {terms(land.sign).minimum}",
        "gradient": f"until {land.slope_kind}‖g‖ < {_number(tolerance)}",
        "loss": f"until f {'<' if land.sign > 0 else '>'} {_number(land.sign * tolerance)}",
        "never": f"exactly {steps}",
    }
    return [
        "" if usual else stops[criteria.stop],
        ""
        if criteria.max_steps == land.usual_steps or criteria.stop == "never"
        else f"at most {steps}",
        "" if criteria.fence else "no fence",
    ]
