"""Writes the stopping rules for a PyTorch script.

The lab finds some minima only during a run, and lets a ball cross the fence on its way to one. So
the scene is run here first, and the script is given what that run found.
"""

import math
from collections.abc import Mapping

import numpy as np

from thalweg.engine.criteria import Minima
from thalweg.engine.oracle import Noise
from thalweg.engine.stopping import STREAK, least_stay
from thalweg.engine.trajectory import Trajectory
from thalweg.export import source
from thalweg.export.source import Verbatim
from thalweg.optimizers.traits import traits_of
from thalweg.scenes.scene import Ball, Scene

Runs = Mapping[int | None, Trajectory]
"""By ball number."""


def run_beforehand(scene: Scene) -> Runs:
    """Run the balls that hold no code, if the minima or the fence depend on the runs."""
    if scene.landscape.known.lists_every_minimum and scene.landscape.known.fence_is_final:
        return {}
    return {b.number: scene.descent(b).finish(Trajectory) for b in scene.balls if b.code is None}


def noise_on(scene: Scene, ball: Ball) -> Noise:
    """Return the noise and the mini-batches that reach a ball."""
    return scene.noise_for(ball).on(ball.optimizer, scene.landscape)


def _is_noisy(scene: Scene) -> bool:
    return any(noise_on(scene, ball) for ball in scene.balls)


def stay_for(scene: Scene, ball: Ball) -> int:
    """Return the steps for which a mini-batch ball must stay to arrive, or 0 for other balls."""
    noise = noise_on(scene, ball)
    must_stay = noise.batch and _can_finish(scene, ball)
    return least_stay(noise.epoch(scene.landscape), scene.criteria.max_steps) if must_stay else 0


def rules_for(scene: Scene, ball: Ball, runs: Runs) -> dict[str, object]:
    """Return the arguments of ending(...) that are one ball's own."""
    land, rules = scene.landscape, dict[str, object]()
    if scene.criteria.fence and not land.known.fence_is_final:
        reach = float(np.abs(np.subtract(ball.start or scene.start, land.center)).max())
        fence = 2 * reach if reach > land.known.fence else float(land.known.fence)
        if ball.code is not None:
            rules["fence"] = Verbatim(f"{fence!r} if leaves(ball_{ball.number}) else math.inf")
        elif _returns(runs[ball.number]):
            rules["fence"] = Verbatim("math.inf")
        elif reach > land.known.fence:
            rules["fence"] = fence
    traits = traits_of(ball.optimizer)
    if _can_finish(scene) and not traits.needs_gradient:
        rules["takes_gradient"] = False
    if _can_finish(scene) and noise_on(scene, ball):
        rules["noisy"] = True
    if stay := stay_for(scene, ball):
        rules |= {"stay": stay, "may_rest": True}
    if _can_finish(scene, ball) and not stay and (patience := traits.patience_in(len(land.names))):
        rules["stalls_after"] = ball.scheduler().steady_from
        rules |= {"patience": patience} if patience > 1 else {}
    return rules


def _returns(run: Trajectory) -> bool:
    """Return whether a ball crossed the fence and yet did not count as having left."""
    return run.status != "left" and bool(
        np.abs(run.path - run.land.center).max() > run.land.known.fence
    )


def _can_finish(scene: Scene, *only: Ball) -> bool:
    """Return whether any ball can arrive or come to rest."""
    quiet = any(not noise_on(scene, ball).sigma for ball in only or scene.balls)
    return quiet and scene.criteria.stop != "never"


def definition(scene: Scene, runs: Runs) -> str:
    """Define ending(path), which tests the last step."""
    land, criteria = scene.landscape, scene.criteria
    finite = "p.isfinite().all() and value.isfinite() and g.isfinite().all()"
    constants: list[str] = []
    parameters, tests = ["path"], [f'if not ({finite}):\n    return "undefined"']
    slope_free = not all(traits_of(ball.optimizer).needs_gradient for ball in scene.balls)
    if _can_finish(scene):
        parameters += ["takes_gradient=True"] * slope_free + ["noisy=False"] * _is_noisy(scene)
    if land.l1 is not None:
        tests = [*[_OUTSIDE] * bool(land.region), *tests, "g = proximal_gradient(p)"]
    elif land.region:
        tests = [_OUTSIDE, *tests, "g = p - project(p - g)  # The projected gradient."]
    if _is_noisy(scene):
        tests.append("# A noisy ball passes any point by chance, so being there is not arriving.")
    if _can_finish(scene):
        measure, constants = _measure(scene, runs)
        if measure:
            arrival = f'if {measure} < {_tolerance(scene)!r}:\n    return "arrived"'
            tests.append(_unless_noisy(scene, arrival))
    if criteria.fence:
        parameters.append(f"fence={float(land.known.fence)!r}")
        offset = "(p - CENTER)" if any(land.center) else "p"
        constants += [f"CENTER = {source.tensor(land.center)}"] if any(land.center) else []
        tests.append(f'if {offset}.abs().max() > fence:\n    return "left"')
    if _can_finish(scene):
        held = " and takes_gradient" if slope_free else ""
        slope = "(q - project(q - gradient(q)))" if land.region else "gradient(q)"
        slope = slope if land.l1 is None else "proximal_gradient(q)"
        negligible = map(float, criteria.negligible_on(land))
        rests = _RESTING.format(*negligible, held=held, slope=slope, streak=STREAK)
        if any(traits_of(ball.optimizer).patience_in(1) for ball in scene.balls):
            parameters.append("stalls_after=math.inf, patience=1")
            rests += f"\n{_STALLING}"
        but = ' or (may_rest and len(path) > 1 and ending(path[-1:]) != "arrived")'
        has_batches = any(stay_for(scene, ball) for ball in scene.balls)
        parameters += ["may_rest=False"] * has_batches
        tests.append(_unless_noisy(scene, rests, but * has_batches))
    body = [
        '"""Return how the run has ended, or None if it goes on."""',
        "p = path[-1]",
        "value, g = f(p), gradient(p)",
        *tests,
        "return None",
    ]
    parts = [
        "def gradient(p):\n    return torch.autograd.functional.jacobian(f, p)",
        "\n".join(constants),
        f"def ending({', '.join(parameters)}):\n" + source.indented("\n".join(body)),
    ]
    return "\n\n\n".join(filter(None, parts))


def _unless_noisy(scene: Scene, test: str, but: str = "") -> str:
    if not _is_noisy(scene):
        return test
    return f"if not noisy{but}:\n{source.indented(test)}"


def _tolerance(scene: Scene) -> float:
    sign = scene.landscape.sign if scene.criteria.stop == "loss" else 1
    return sign * float(scene.criteria.tolerance_on(scene.landscape))


def _measure(scene: Scene, runs: Runs) -> tuple[str | None, list[str]]:
    """Write what must fall below the tolerance, and the constants that this needs."""
    land, criteria = scene.landscape, scene.criteria
    if criteria.stop != "distance":
        return {"gradient": "g.norm()", "loss": "value"}[criteria.stop], []
    minima = list(Minima(land).isolated)
    for ball in scene.balls:
        if ball.number in runs:
            found = runs[ball.number].minima.found
        else:
            place = land.known.minimum_from(ball.start or scene.start)
            found = (place.point,) if place and place.shape == "minimum" else ()
        same = 1e-4 * land.known.default_tolerance("distance")
        minima += [new for new in found if all(math.dist(new, old) > same for old in minima)]
    if not minima:
        return None, []
    constants = [f"MINIMA = {source.tensor(minima)}"]
    scales = np.array([land.known.scale(minimum) for minimum in minima])
    if criteria.tolerance is not None or (scales == 1).all():
        return "(MINIMA - p).norm(dim=1).min()", constants
    constants.append(f"SCALES = {source.tensor(scales)}  # The variables differ widely in size.")
    return "((MINIMA - p) / SCALES).norm(dim=1).min()", constants


_OUTSIDE = """\
if len(path) == 1 and not torch.allclose(p, project(p), rtol=1e-13, atol=0):
    return None  # The first step projects it onto the constraints."""
_RESTING = """\
if len(path) == 1 and not g.any(){held}:
    return "stationary"
no_move, no_slope = {!r}, {!r}
if len(path) > {streak} and g.norm() <= no_slope:
    last = torch.stack(path[-{streak} - 1:])
    if last.diff(dim=0).abs().max() <= no_move:
        if all({slope}.norm() <= no_slope for q in last[1:]):
            return "stationary\""""
_STALLING = """\
if len(path) - patience > stalls_after and g.norm() > no_slope:
    if all(map(p.equal, path[-patience - 1:])):
        return "stalled"  # The next step would fail in the same way."""
