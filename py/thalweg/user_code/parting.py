"""Compares a visitor's method with a built-in one: where the paths separate, and why."""

import itertools
from collections.abc import Collection, Generator, Mapping
from dataclasses import dataclass, field

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import Stepper
from thalweg.engine.trajectory import Trajectory
from thalweg.optimizers.protocol import Optimizer, controls_of, retuned, settings_of, suggested
from thalweg.optimizers.traits import traits_of
from thalweg.user_code.conventions import ETA_OUTSIDE, conventions_of
from thalweg.user_code.slips import Slip, Slipped, slips_of

_SPELLINGS = {
    "lr": (
        "learningrate",
        "learnrate",
        "stepsize",
        "step",
        "eta",
        "η",
        "alpha",
        "α",
        "gamma",
        "γ",
        "t",
        "h",
        "epsilon",
        "ε",
    ),
    "beta": ("β", "momentum", "mu", "μ", "gamma", "γ", "alpha", "α"),
    "beta1": ("b1", "β1", "rho1"),
    "beta2": ("b2", "β2", "rho2"),
    "decay": ("decayrate", "rho", "ρ", "alpha", "gamma", "γ", "beta", "β", "beta2"),
    "eps": ("delta", "epsilon", "ε"),
    "weight_decay": ("wd", "lam", "λ"),
}


def _normalized(name: str) -> str:
    return name.lower().replace("_", "")


def matched_names(own: Mapping[str, object], wanted: Collection[str]) -> dict[str, str]:
    """Map the names of a visitor's settings to the built-in names that they mean.

    Equal names match first. α and γ are a step size in one book and a momentum in the next, so
    their values decide.
    """
    free = {_normalized(name): name for name in own}
    pairs = {free.pop(_normalized(name)): name for name in wanted if _normalized(name) in free}
    for name in sorted(set(wanted) - set(pairs.values()), key=lambda name: (name == "lr", name)):
        values = {s: own[free[s]] for s in _SPELLINGS.get(name, ()) if s in free}
        fitting = {s: v for s, v in values.items() if isinstance(v, float | int)}
        if name in ("beta", "decay"):
            # A lone α beside no other step size is the step size.
            others = "lr" in pairs.values() or len(free.keys() & set(_SPELLINGS["lr"])) > 1
            fitting = {s: v for s, v in fitting.items() if others or s not in _SPELLINGS["lr"]}
            fitting = dict(sorted(fitting.items(), key=lambda item: -item[1]))
        if fitting:
            pairs[free.pop(next(iter(fitting)))] = name
    return pairs


def at_same_settings(own: Scheduler, method: type[Optimizer], land: object) -> Scheduler:
    """Configure a built-in method with the visitor's settings, and suggested ones for the rest."""
    names = matched_names(settings_of(own.optimizer), controls_of(method))
    shared = {theirs: getattr(own.optimizer, name) for name, theirs in names.items()}
    changes = [(k, {names[n]: v for n, v in made.items() if n in names}) for k, made in own.changes]
    schedule = own.schedule if names.get("lr") == "lr" else None
    return Scheduler(method(**suggested(method, land) | shared), changes, schedule)


MOST_STEPS = 2000
_ROUNDING = 1e-12
"""Paths are the same while they differ by less than this share of their scale."""
_CONVINCING_STEPS = 50
"""Matching steps that count as proof. Over more, rounding alone can separate two equal rules."""


@dataclass(frozen=True)
class Reconciliation:
    """Settings under which a convention gave the same path as the built-in method."""

    steps: int
    theirs: Mapping[str, float] = field(default_factory=dict)
    both: Mapping[str, float] = field(default_factory=dict)
    steady: bool = False


@dataclass(frozen=True)
class Parting:
    """How a path compares with a built-in method's."""

    scheduler: Scheduler
    """The built-in method, at the visitor's settings."""
    compared: int
    step: int | None = None
    """The first step after which the two are apart."""
    theirs: Array | None = None
    """Where the built-in method is then."""
    gradual: bool = False
    """Whether the gap crept up from the size of rounding."""
    slips: tuple[Slip, ...] = ()
    reproduced: int = 0
    """How many steps of the path the built-in method takes too, given those slips."""
    reconciliation: Reconciliation | None = None


def find_parting(run: Trajectory, method: type[Optimizer]) -> Generator[None, None, Parting]:
    """Find where a run leaves a built-in method's path, and the slips that reproduce it."""
    scheduler, path = at_same_settings(run.scheduler, method, run.land), run.path[: MOST_STEPS + 1]
    steps = len(path) - 1
    rounding = _rounding(run, path)

    theirs = yield from _replay(run, scheduler, path, np.full(len(path), np.inf))
    gaps = _gaps(path, theirs)
    apart = np.flatnonzero(gaps > rounding)
    if not apart.size:
        # With a constant η, whether it is inside the velocity affects only the rounding.
        if traits_of(method).velocity and gaps.any():
            outside = Scheduler(Slipped(scheduler, (ETA_OUTSIDE,)))
            if np.array_equal(path, (yield from _replay(run, outside, path, rounding))):
                agreed = Reconciliation(steps, steady=True)
                return Parting(
                    scheduler, steps, slips=(ETA_OUTSIDE,), reproduced=steps, reconciliation=agreed
                )
        return Parting(scheduler, steps)
    step = int(apart[0])

    # A slip must account for all but a millionth of the gap, at every step.
    allowed = np.maximum(rounding, 1e-6 * np.maximum.accumulate(np.nan_to_num(gaps, posinf=0)))
    best: tuple[Slip, ...] = ()
    needed, record = min(steps, step + _CONVINCING_STEPS), (0, 0)
    single = [*conventions_of(method, steady=scheduler.constant), *slips_of(method)]
    pairs = [(a, b) for a, b in itertools.combinations(single, 2) if a.kind != b.kind]
    for slips in [*zip(single), *pairs]:
        slipped = yield from _replay(run, Scheduler(Slipped(scheduler, slips)), path, allowed)
        left = _gaps(path[: len(slipped)], slipped)
        # A small slip can hide in a large one's tolerance, so the more exact match wins a tie.
        matched = _steps_within(left, allowed), _steps_within(left, rounding)
        if matched[0] >= needed and matched > record:
            best, record = slips, matched
        if record == (steps, steps):
            break
    gradual = step > 10 and bool(gaps[step] < 30 * gaps[:step].max())
    reconciliation = yield from _reconciled(run, scheduler, best, path)
    return Parting(scheduler, steps, step, theirs[step], gradual, best, record[0], reconciliation)


def _reconciled(
    run: Trajectory, scheduler: Scheduler, slips: tuple[Slip, ...], path: Array
) -> Generator[None, None, Reconciliation | None]:
    """Find settings under which the two paths agree, if every slip is only a convention."""
    agreements = [slip.agreement for slip in slips if slip.agreement]
    if not slips or len(agreements) < len(slips):
        return None
    steady = any(each.steady for each in agreements)
    both = {name: value for each in agreements for name, value in each.both.items()}
    shared = retuned(scheduler.optimizer, both)
    theirs = {name: value for each in agreements for name, value in each.theirs(shared).items()}
    names = matched_names(settings_of(run.scheduler.optimizer), controls_of(type(shared)))
    own = {name: both[meant] for name, meant in names.items() if meant in both}
    if len(own) < len(both):
        return None

    def at(given: Scheduler, settings: Mapping[str, float]) -> Scheduler:
        optimizer = retuned(given.optimizer, settings)
        return Scheduler(optimizer, *(() if steady else (given.changes, given.schedule)))

    unbounded = np.full(len(path), np.inf)
    if own or steady:
        try:
            path = yield from _replay(run, at(run.scheduler, own), path, unbounded)
        except (ArithmeticError, ValueError):  # The visitor's code cannot take these settings.
            return None
    other = yield from _replay(run, at(scheduler, {**both, **theirs}), path, unbounded)
    steps = _steps_within(_gaps(path, other), _rounding(run, path))
    convinces = steps >= min(len(path) - 1, _CONVINCING_STEPS) and np.isfinite(path[1]).all()
    return Reconciliation(steps, theirs, both, steady) if convinces else None


def _rounding(run: Trajectory, path: Array) -> Array:
    """Return, for each step, the greatest gap that counts as rounding."""
    reach = np.abs(np.nan_to_num(path, posinf=0, neginf=0)).max(axis=1)
    return np.asarray(_ROUNDING * np.maximum.accumulate(reach + run.land.half_width))


def _steps_within(gaps: Array, allowed: Array) -> int:
    wrong = np.flatnonzero(gaps > allowed[: len(gaps)])
    return int(wrong[0] if wrong.size else len(gaps)) - 1


def _replay(
    run: Trajectory, scheduler: Scheduler, path: Array, allowed: Array
) -> Generator[None, None, Array]:
    """Run a method with the same start and noise, until `path` ends or a gap exceeds `allowed`."""
    stepper, blocks = Stepper(run.land, scheduler, path[0], run.noise), [path[:1]]
    while (first := stepper.k + 1) < len(path):
        blocks.append(stepper.advance(min(_CONVINCING_STEPS, len(path) - first)))
        rows = slice(first, stepper.k + 1)
        if np.any(_gaps(path[rows], blocks[-1]) > allowed[rows]):
            break
        yield None
    return np.concatenate(blocks)


def _gaps(a: Array, b: Array) -> Array:
    """Return the distance between two paths at each step. It is 0 where neither is finite."""
    lost_a, lost_b = (~np.isfinite(path).all(axis=1) for path in (a, b))
    with np.errstate(all="ignore"):
        gaps = np.abs(a - b).max(axis=1)
    return np.where(lost_a | lost_b, np.where(lost_a & lost_b, 0.0, np.inf), gaps)
