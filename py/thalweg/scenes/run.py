"""Roll one ball."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

from thalweg.analysis.case import Case
from thalweg.analysis.diagnoses import Facts, Finding, Remedy, diagnose
from thalweg.analysis.diagnoses.remedies import first_that_works
from thalweg.analysis.verdicts import sentence
from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError, whole_number
from thalweg.engine.criteria import Criteria
from thalweg.engine.descent import Descent
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import Schedule, Scheduler
from thalweg.engine.trajectory import Trajectory
from thalweg.functions.kinds import function
from thalweg.optimizers import Optimizer
from thalweg.problems.base import Landscape, checked_start

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from thalweg.pictures.along import Extremum

T = TypeVar("T")


def finish(work: Generator[None, None, T]) -> T:
    """Run a generator to its end, and return its result."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result


class Run(Trajectory):
    """A ball's path and its ending, in numbers and in words."""

    @property
    def sentence(self) -> str:
        """How the run ended, such as "at the minimum after 385 steps"."""
        return sentence(self)

    @cached_property
    def _finding(self) -> Finding:
        # The case is not kept: it refers to the run, and that cycle would delay freeing the path.
        return diagnose(Case(self))

    @property
    def explanation(self) -> str:
        """Why the run went as it did, in a few sentences."""
        return self._finding.text

    @property
    def diagnosis(self) -> str:
        """A stable key for the explanation, such as "too_large"."""
        return self.facts.diagnosis

    @property
    def facts(self) -> Facts:
        """The values that the explanation states, such as `factor` and `limit`."""
        return self._finding.facts

    @cached_property
    def remedy(self) -> Remedy | None:
        """A change with which the ball arrives, if any. Trying one runs the method again."""
        return finish(self.trials())

    def trials(self) -> Generator[None, None, Remedy | None]:
        """Look for the remedy, and yield between blocks of steps."""
        return first_that_works(Case(self), self._finding.proposals)

    @property
    def derivatives(self) -> str:
        """Where the gradient came from, such as "autograd" or "central differences"."""
        return self.land.derivatives

    @property
    def evaluations_by_step(self) -> Array:
        """The gradients, Hessians, values of f and rows of data used up to each step."""
        return self.states.evaluations()[: self.steps + 1]

    def unprojected(self, step: int) -> Array:
        """Return the point that a step, counted from 1, aimed at before it was projected."""
        from thalweg.engine.replay import retake

        aimed = retake(self, whole_number("The step", step, 1, self.steps) - 1).to
        # A start outside that has no slope is only projected.
        only_projected = np.isnan(aimed).any() and np.isfinite(self.path[step]).all()
        return self.path[step - 1] if only_projected else aimed

    def plot(
        self,
        ax: "Axes | None" = None,
        kind: str = "map",
        *,
        number: int | None = None,
        variables: tuple[str, str] | None = None,
        count: str = "steps",
        **line: Any,
    ) -> "Axes":
        """Draw the run, and return the Axes. Draw several on one Axes to show a race.

        Args:
            ax: Where to draw; by default in a new pyplot figure.
            kind: The "map", or a chart of the "loss", the "best" loss so far, the "distance",
                "gradient" or "step" length, the "weights", or one of the run's `numbers`.
                The map is a curve for one variable, and a slice beyond two. On a bowl, "modes"
                is the error along each eigen-direction, for one run to an Axes. On a fit or a
                network, "model" is the last step's model among the data. Under one equality in two
                variables, "along" is f along its curve.
            number: The ball's number, which picks its color; by default the next one.
            variables: Two names to slice along; by default the plane of the first path drawn.
            count: A chart's horizontal axis: "steps", "evaluations" or, on data, "rows" read
                or "epochs".
            **line: Properties of Matplotlib's Line2D, such as `label` and `color`.
        """
        from thalweg.pictures.figures.runs import plot_run

        return plot_run(self, ax, kind, number, variables, count, **line)

    def _repr_html_(self) -> str:
        from thalweg.analysis.summaries import run_html
        from thalweg.scenes.notebook import figure_html

        return run_html(self) + figure_html({1: self})

    def __repr__(self) -> str:
        return f"<{self.name} on {self.land!r}: {self.sentence}>"


def descend(
    land: Landscape | Callable[..., Any],
    optimizer: Optimizer | Callable[..., Iterator[Any]],
    start: Any = None,
    max_steps: int | None = None,
    noise: float = 0.0,
    seed: int = 0,
    stop: str | None = None,
    tolerance: float | None = None,
    fence: bool = True,
    *,
    batch: int | None = None,
    shuffle: bool = False,
    schedule: Schedule | None = None,
    changes: Sequence[tuple[int, Mapping[str, Any]]] = (),
) -> Run:
    """Roll a ball until it arrives, leaves, comes to rest or runs out of steps.

    Args:
        land: The landscape, or a Python function with a `start`, as for `function`.
        optimizer: The method with its settings, or a loop: a generator function (f, grad, x).
        start: Where the ball begins, in the order of `land.names` or by name; by default
            `land.start`.
        max_steps: The step cap: by default 20,000, and 1,500 on a network.
        noise: The deviation σ of the Gaussian noise on each gradient component.
        seed: Picks the noise's draws.
        stop: What must fall below the tolerance: the "distance" to a minimum, the "gradient"'s
            norm or the "loss". With "never" the ball takes all `max_steps` steps. By default
            it is the distance or, on a function of over 100 variables, the gradient.
        tolerance: By default a distance of 10⁻³, a gradient of 10⁻⁶, or 10⁻⁶ above the least f.
        fence: Whether a ball far from the map's center has left.
        batch: Where there are rows of data, how many each gradient reads; by default all.
        shuffle: Whether batches are cut from a new permutation of the rows each epoch. Otherwise
            they are drawn with replacement.
        schedule: Shrinks the step size over time.
        changes: Pairs (n, settings) that apply from step n + 1 on, the state kept.
    """
    if callable(land) and start is not None:
        land, start = function(land, start), None
    land = cast("Landscape", land)  # Anything else is refused on the next line.
    begin = checked_start(land, start)
    cap = land.usual_steps if max_steps is None else max_steps
    criteria = Criteria(land.usual_stop if stop is None else stop, tolerance, fence, cap)
    scheduler = Scheduler(optimizer, changes, schedule)
    kind = Descent
    if land.known.awaits_search:
        from thalweg.engine.local_descent import LocalDescent

        kind = LocalDescent
    return kind(land, scheduler, begin, criteria, Noise(noise, seed, batch, shuffle)).finish(Run)


def extrema_along(land: Landscape) -> "list[Extremum]":
    """Find f's minima and maxima on the curve of one equality in two variables, within the map.

    Each has its `kind`, `point`, `value` and `multiplier`. They are in order along the curve.
    """
    from thalweg.pictures.along import along
    from thalweg.pictures.window import Window

    checked_start(land, None)
    return along(land, Window.of(land), most_turns=None).extrema


def explain(
    land: Landscape | Callable[..., Any],
    path: Iterable[Any],
    *,
    name: str = "Recorded run",
    tolerance: float | None = None,
) -> Run:
    """Make a run of positions that were recorded elsewhere, as by SciPy's callback.

    Like any run, it ends where it first arrives. Its `evaluations` are None.

    Args:
        land: The landscape, or the Python function that was minimized.
        path: The start and every iterate, each a position or in the shape that the function takes.
        name: What the run is called in tables and legends.
        tolerance: As in `descend`, but on a function the default is 10⁻³, not 10⁻⁶.
    """
    from thalweg.engine.recorded import replay

    positions = list(path) if isinstance(path, Iterable) and not isinstance(path, str) else []
    if len(positions) < 2:
        raise InputError("The path must list the start and at least one more position.")
    land = function(land, positions[0]) if callable(land) else land
    checked_start(land, None)
    rows = np.array([land.flatten(f"Position {i} of the path", p) for i, p in enumerate(positions)])
    cap = len(rows) - 1
    if tolerance is None and not land.vectorized:
        # Other optimizers stop well short of the six places that ours go on to.
        size = np.abs(rows[np.isfinite(rows)]).max() or 1
        is_distance = land.usual_stop == "distance"
        tolerance = 1e-3 * min(1, size if is_distance else land.known.typical_slope or 1)
    return descend(land, replay(rows, name), rows[0], cap, tolerance=tolerance, fence=False)
