"""Changes that may cure a run, and the trial that each must pass before it is offered."""

import math
from collections.abc import Generator, Sequence
from contextlib import redirect_stdout
from dataclasses import replace

import numpy as np

from thalweg.analysis.case import Case
from thalweg.analysis.diagnoses.finding import Remedy
from thalweg.analysis.evidence import is_trapped
from thalweg.analysis.theory.prediction import Prediction, predict_at
from thalweg.basics.controls import two_digits
from thalweg.basics.inputs import InputError
from thalweg.basics.words import counted, figure
from thalweg.engine.criteria import Criteria
from thalweg.engine.descent import Descent
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import refusal
from thalweg.engine.stopping import STREAK
from thalweg.engine.trajectory import Trajectory
from thalweg.optimizers import METHODS, SVRG
from thalweg.optimizers.protocol import checked_settings, retuned, settings_of
from thalweg.user_code.transcript import Transcript

MORE_STEPS = Remedy("", {}, {})
"""The proposal to allow more steps and change nothing else. Any other may add steps too."""

_MOST_STEPS_OFFERED = 100_000
_TRACED_TRIAL_STEPS, _BATCH_TRIAL_STEPS, _TRIAL_STEPS, _TRIAL_WORK = 40_000, 5000, 1000, 5_000_000
"""The steps after which a trial is given up, and the most numbers of data that it may read."""
_FOLLOWED_STEPS = 2048
"""How many steps of a closed-form path are checked one by one against the fence."""


def without_fence(case: Case) -> list[Remedy]:
    """Propose to turn the fence off, for built-in methods only."""
    is_ours = type(case.optimizer) in METHODS.values()
    return [Remedy("Follow it beyond the map", {"fence": False}, {})] if is_ours else []


def without_batches(case: Case) -> list[Remedy]:
    """Propose the whole gradient in place of mini-batches, with this η and then a smaller one."""
    if not case.run.noise.batch:
        return []
    label, scene = f"Use all {counted(case.land.rows, 'row')}", {"batch": None}
    smaller = [
        Remedy(f"{label} and s{s.label[1:]}", scene, s.settings) for s in smaller_steps(case)
    ]
    return [Remedy(label, scene, {}), *smaller[:1]]


def with_svrg(case: Case) -> list[Remedy]:
    """Propose SVRG on the same batches, for a built-in method whose η means what SVRG's does."""
    traits, lr = case.traits, vars(case.optimizer).get("lr")
    is_alike = lr and (traits.theory or traits.takes_l1) and not traits.for_batches
    if not (case.run.noise.batch and is_alike) or refusal(SVRG, case.land):
        return []
    return [Remedy("Switch to SVRG", {}, {"lr": lr}, SVRG.__name__)]


def smaller_steps(case: Case) -> list[Remedy]:
    """Propose step sizes below the present one: within the stability limit, if one is known."""
    if (name := _step_size_name(case)) is None:
        return []
    lr, limit = vars(case.optimizer)[name], case.theory.lr_limit
    sizes = [0.9 * limit, 0.45 * limit] if limit and limit < 1.001 * lr else [lr / 2]
    return _proposed(name, [*sizes, sizes[-1] / 5, sizes[-1] / 50])


def quicker_steps(case: Case) -> list[Remedy]:
    """Propose the settings that theory finds best, or else larger steps."""
    theory, name = case.theory, _step_size_name(case)
    if name is None:
        return []
    lr, limit = vars(case.optimizer)[name], theory.lr_limit
    sizes = [0.9 * limit, 0.45 * limit] if limit else [10 * lr]
    larger = _proposed(name, [size for size in sizes if size > 1.5 * lr])
    if theory.exact and theory.best and case.traits.theory:
        return [Remedy("Use the best settings by theory", {}, dict(theory.best)), *larger]
    return larger


def _step_size_name(case: Case) -> str | None:
    """Return the name of the step size setting: "lr", or the one that equals the fitted η."""
    settings = settings_of(case.optimizer)
    if "lr" in settings or case.linear_method is None:
        return "lr" if "lr" in settings else None
    return next((n for n, v in settings.items() if v == case.lr and type(v) is float), None)


def _proposed(name: str, sizes: Sequence[float]) -> list[Remedy]:
    # Rounded, so that the label shows exactly the value that is set.
    rounded = [two_digits(size) for size in sizes if 1e-300 < size < 1e300]
    symbol = "η" if name == "lr" else name
    return [Remedy(f"Set {symbol} to {figure(size)}", {}, {name: size}) for size in rounded]


def first_that_works(
    case: Case, proposals: Sequence[Remedy]
) -> Generator[None, None, Remedy | None]:
    """Return a proposal with which the ball arrives, and stays. It yields between blocks of steps.

    One that arrives within the run's own budget of steps is preferred to one that needs more.
    """
    run, slower = case.run, list[tuple[int, Remedy]]()
    if run.noise.sigma or run.criteria.stop == "never" or case.land.trains:
        return None  # No change can make such a ball arrive.
    for proposal in proposals:
        steps = yield from _steps_to_settle(case, proposal)
        if steps is not None and steps <= run.criteria.max_steps:
            return proposal if proposal is not MORE_STEPS else None
        if steps is not None:
            slower.append((steps, proposal))
            if not case.has_closed_form:  # Each further trial would be a long one too.
                break
    if not slower:
        return None
    steps, best = min(slower, key=lambda found: (found[0], found[1].label))
    label = f"{best.label} and allow {steps:,} steps" if best.label else f"Allow {steps:,} steps"
    return best._replace(label=label, scene=best.scene | {"max_steps": steps})


def _steps_to_settle(case: Case, proposal: Remedy) -> Generator[None, None, int | None]:
    """Return the step from which the ball stays at its goal after a change, if it does."""
    run, scheduler = case.run, case.run.scheduler
    if proposal.settings:
        optimizer = (
            METHODS[proposal.method](**proposal.settings)
            if proposal.method
            else scheduler.optimizer
        )
        try:
            settings = checked_settings(type(optimizer), proposal.settings)
        except InputError:
            return None
        if not scheduler.constant:
            return None
        scheduler = Scheduler(retuned(optimizer, settings))
    most = min(max(run.criteria.max_steps, _MOST_STEPS_OFFERED), case.land.most_steps)
    fence = proposal.scene.get("fence", run.criteria.fence)
    criteria = replace(run.criteria, fence=fence, max_steps=most)
    noise = replace(run.noise, batch=proposal.scene.get("batch", run.noise.batch))
    if case.traits.theory and case.has_closed_form:
        theory = predict_at(case.land, scheduler.at(1), run.start, criteria, case.minimum)
        return _steps_in_theory(case, theory, criteria)
    return (yield from _steps_in_trial(case, scheduler, criteria, noise))


def _steps_in_theory(case: Case, theory: Prediction, criteria: Criteria) -> int | None:
    """Return the settling step by the closed form, or None if the ball would cross the fence."""
    is_counted = theory.stability == "stable" and theory.quick_steps is not None
    steps = theory.settled if is_counted else None
    if steps is None or steps > criteria.max_steps:
        return None
    if not (criteria.fence and case.land.known.fence_is_final):
        return steps
    assert theory.course is not None
    assert theory.bowl is not None
    course, axes, followed = theory.course, theory.bowl.axes, min(steps, _FOLLOWED_STEPS)
    reach = np.abs(course.offsets(np.arange(followed + 1.0)) @ axes).max()
    if followed < steps:
        # An envelope that has begun to fall keeps falling, and so bounds the rest of the path.
        now, then = course.outline(np.array([followed, followed + 2.0]))
        reach = max(reach, (now @ np.abs(axes)).max() if np.all(then <= now) else math.inf)
    return steps if reach < (1 - 1e-9) * case.land.known.fence else None


def _allowed(descent: Descent, budget: int) -> int:
    """Return how many steps a trial may take: more if they are cheap or it is about to settle."""
    if descent.is_traced:
        return _TRACED_TRIAL_STEPS
    return 2 * budget + STREAK if descent.may_have_arrived else budget


def _steps_in_trial(
    case: Case, scheduler: Scheduler, criteria: Criteria, noise: Noise
) -> Generator[None, None, int | None]:
    work = max(case.land.work // noise.epoch(case.land), 1)
    is_cheap = noise.batch and case.land.vectorized
    budget = min(_BATCH_TRIAL_STEPS if is_cheap else _TRIAL_STEPS, _TRIAL_WORK // work)
    descent = None
    while descent is None or not descent.done:
        if descent and descent.taken > _allowed(descent, budget):
            return None
        yield
        try:
            with redirect_stdout(Transcript()):  # What a visitor's code prints is for its own run.
                descent = descent or Descent(case.land, scheduler, case.run.start, criteria, noise)
                descent.advance()
        except ImportError:
            raise
        except (Exception, SystemExit):
            if type(scheduler.optimizer) in METHODS.values():
                raise
            return None  # A visitor's code may fail on settings that it was not written for.
    trial = descent.record(Trajectory)
    # Beyond the fence, a ball that heads for no minimum is lost once its steps run out.
    is_out = np.abs(trial.sequel.tail[-1] - case.land.center).max() > case.land.known.fence
    is_lost = is_out and criteria.fence and trial.minimum is None
    return None if trial.settled is None or is_lost or is_trapped(trial) else trial.settled
