"""The geometry of one step: the arrows, points and sentence that the close-up view shows."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from thalweg.basics.arrays import EPSILON, Array, norm
from thalweg.basics.words import figure, figures
from thalweg.engine.checked_steps import checked_step
from thalweg.engine.oracle import Oracle
from thalweg.engine.replay import oracle_after, retake
from thalweg.engine.trajectory import Trajectory
from thalweg.optimizers.geometry.shapes import Geometry, Shape, Step, arrow, point
from thalweg.optimizers.traits import traits_of

_MEANINGS = {
    "carried over": "what the ball would do on level ground",
    "noise": "the noise",
}


def geometry_of(run: Trajectory, step: Step) -> Geometry:
    """Return the shapes and words for a step, and for its projection if it had one.

    A method may supply its own geometry. Otherwise the step is split into arrows.
    """
    describe = traits_of(step.optimizer).geometry
    with np.errstate(all="ignore"):
        own = describe(step) if describe else _split_into_arrows(run, step)
        return own.plus(projection_of(run, step))


class _ZeroGradient(Oracle):
    """An oracle whose gradient is zero, so that a step depends on the method's state alone."""

    def grad(self, p: Array) -> Array:
        return 0.0 * p


def _split_into_arrows(run: Trajectory, step: Step) -> Geometry:
    parts, whole = _parts(run, step), step.to - step.p
    if not parts:
        return Geometry([], "The ball stays where it is.")
    tails = accumulate(parts.values(), initial=step.p)
    shapes = [
        arrow("part", at, by, name) for at, (name, by) in zip(tails, parts.items(), strict=False)
    ]
    rows = [(name, figures(by)) for name, by in parts.items()]
    meanings = [_MEANINGS.get(name, "the pull of the slope") for name in parts]
    sentence = f"The step is {', plus '.join(meanings)}."
    if len(parts) > 1:
        shapes.insert(0, arrow("step", step.p, whole))
        rows.append(("their sum", figures(whole)))
    if [asked.of for asked in step.asked] == ["grad"] and len(step.trials):
        shapes.append(point("trial", step.trials[0], "look-ahead"))
        sentence += " The slope is measured at the look-ahead point."
    return Geometry(shapes, sentence, rows)


def _parts(run: Trajectory, step: Step) -> dict[str, Array]:
    """Split a step by taking it again under simpler conditions, which works for any optimizer.

    "carried over" is the step on level ground: βv for momentum. The next part is what the
    true gradient adds to that, and "noise" is the rest.
    """

    def step_on(oracle: Oracle) -> Array:
        to, _ = checked_step(step.optimizer, oracle, step.p, step.before, step.k, is_copy=False)
        return to - step.p

    whole = step.to - step.p
    carried = np.nan_to_num(step_on(_ZeroGradient(run.land)), nan=0, posinf=0, neginf=0)
    quiet = step_on(oracle_after(run, step.k - 1, quiet=True)) if run.noise else whole
    pull = quiet - carried
    parts = {"carried over": carried, _pull_name(step, pull): pull, "noise": whole - quiet}
    return {name: part for name, part in parts.items() if np.any(part)}


def _pull_name(step: Step, pull: Array) -> str:
    """Label the part of a step that the gradient causes: "−ηg" only if it is exactly that."""
    lr = getattr(step.optimizer, "lr", None)
    rounding = 8 * EPSILON * np.abs([step.p, step.to]).max()
    if isinstance(lr, float) and np.allclose(pull, -lr * step.land.grad(step.p), 1e-9, rounding):
        return "−ηg" if step.sign > 0 else "+ηg"
    return "from the slope"


_LONGEST_ARROW = 0.3
"""The length of the longest gradient arrow, as a fraction of the map's half-width."""
_MOST_LABELED = 4


def projection_of(run: Trajectory, step: Step) -> Geometry:
    """Show how a step that left the region was brought back. Empty if it stayed inside."""
    # A start outside may have no slope, and is then only projected.
    landed, aimed = run.path[step.k], step.to if np.isfinite(step.to).all() else step.p
    is_inside = run.land.region is None or run.land.allows(aimed)
    if run.may_violate or is_inside or np.array_equal(landed, aimed):
        return Geometry([], "")
    return Geometry(
        [point("refused", aimed), arrow("part", aimed, landed - aimed, "projection")],
        "That ends outside the region, so the ball is projected to the nearest point in it.",
        [("before projection", figures(aimed, 6)), ("projected to", figures(landed, 6))],
    )


def ending_of(run: Trajectory, directions: Array | None = None) -> Geometry:
    """Return the shapes for a run's end: the constraints' forces, and any central path."""
    shapes: Sequence[Shape] = []
    is_whole = run.steps and np.isfinite(run.path[-1]).all()
    if run.may_violate and is_whole and traits_of(run.scheduler.optimizer).geometry:
        shapes = geometry_of(run, retake(run, run.steps - 1)).shapes
    return Geometry([s for s in shapes if s.role == "course"], "").plus(balance_of(run, directions))


def balance_of(run: Trajectory, directions: Array | None = None) -> Geometry:
    """Return arrows for −∇f and each active constraint's −λ∇c, which cancel at a KKT point.

    A slice along `directions` gets no arrows if they mostly point out of it.
    """
    land, p = run.land, np.array(run.minimum or run.end)
    holding = [active for active in run.active if active.multiplier]
    with np.errstate(all="ignore"):
        pull, pushes = -land.least_grad(p), [-active.push(p) for active in holding]
    if run.is_lost or not (holding and np.isfinite([pull, *pushes]).all() and land.allows(p)):
        return Geometry([], "")
    # In more than two variables the picture is a slice, whose window fits the path.
    reach = (p.size > 2 and min(land.half_width, 0.7 * norm(p - run.start))) or land.half_width
    scale = _LONGEST_ARROW * reach / max(map(norm, [pull, *pushes]))
    name = "−∇f" if land.sign > 0 else "∇f"
    rows = [(active.constraint.text, f"λ = {figure(active.multiplier)}") for active in holding]

    def at_height_of_f(shape: Shape) -> Shape:
        return shape._replace(heights=np.full(2, land.f(p))) if p.size == 1 else shape

    labels = [
        "−λ∇c, " * (len(rows) == 1) + size if len(rows) <= _MOST_LABELED else "" for _, size in rows
    ]
    shapes = [arrow("part", p, scale * by, label) for by, label in zip(pushes, labels, strict=True)]
    shapes.append(arrow("step", p, scale * pull, name))
    if directions is not None and norm(directions @ pull) < norm(pull) / 2:
        shapes = []
    cancel = norm(pull + sum(pushes)) <= 1e-3 * norm(pull)
    sentence = (
        f"The slope pulls by {name}, and each active constraint c pushes back along its normal, by "
        f"its multiplier λ times its gradient. They {'cancel' if cancel else 'do not yet cancel'}."
    )
    total = "Σλ∇c" if len(holding) > 1 else "λ∇c"
    law = f"∇f + {total} = 0" if land.sign > 0 else f"∇f = {total}"
    return Geometry([*map(at_height_of_f, shapes)], sentence, rows, law if cancel else "")
