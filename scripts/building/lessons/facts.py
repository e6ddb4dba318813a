"""What a scene's name stands for in a figure or a claim."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

import thalweg as tw
from thalweg.analysis.evidence import destination
from thalweg.analysis.measurement import period
from thalweg.analysis.standings import costs
from thalweg.analysis.theory.noise import loss_floor, stationary_covariance
from thalweg.basics.arrays import Array, Real
from thalweg.minima.quadratic_model import Bowl
from thalweg.optimizers.protocol import settings_of


class Facts:
    """One ball of a scene: its settings, the landscape's options, its `Run`, and the theory below.

    A scene's name is its first ball, `name[2]` is ball 2, and a loop over it visits every ball.
    """

    def __init__(self, scene: tw.Scene, runs: list[tw.Run], index: int = 0) -> None:
        self._scene, self._runs, self._index = scene, runs, index
        self._optimizer = scene.balls[index].optimizer
        self.run = runs[index]

    def __getitem__(self, number: int) -> "Facts":
        for index, ball in enumerate(self._scene.balls):
            if ball.number == number:
                return Facts(self._scene, self._runs, index)
        raise ValueError(f"The scene has no ball {number}.")

    def __iter__(self) -> Iterator["Facts"]:
        return (Facts(self._scene, self._runs, index) for index in range(len(self._runs)))

    def __getattr__(self, name: str) -> Any:
        named = {**(self.run.land.spec or {}), **settings_of(self._optimizer)}
        if not hasattr(self.run, name):
            if name in named:
                return named[name]
            raise ValueError(f'Nothing called "{name}" is known of this ball.')
        if name in ("steps", "settled", "evaluations"):
            return self._steady(name, lambda run: getattr(run, name))
        return getattr(self.run, name)

    def _steady(self, name: str, measure: Callable[[tw.Run], Any]) -> Any:
        """Measure the run, unless a change in its start's last bit would change the result."""
        found = measure(self.run)
        if any(measure(twin) != found for twin in self._twins):
            raise ValueError(f'Rounding decides this run\'s "{name}", so a browser may disagree.')
        return found

    @cached_property
    def _twins(self) -> list[tw.Run]:
        """The same run from starts that differ in the last bit."""
        data, start = self._scene.to_data(), self.run.path[0]
        ball = data["balls"][self._index]
        signs = (1, 1), (1, -1), (-1, 1)
        sides = [math.inf * np.resize(pair, start.size) for pair in signs]
        nudged = (ball | {"start": np.nextafter(start, side).tolist()} for side in sides)
        return [tw.Scene.from_data(data | {"balls": [twin]}).run()[0] for twin in nudged]

    @cached_property
    def _bowl(self) -> Bowl:
        minimum = destination(self.run)
        if minimum is None or (bowl := self.run.land.known.bowl_at(minimum)) is None:
            raise ValueError("This landscape has no bowl for theory to describe.")
        return bowl

    @property
    def mu(self) -> float:
        """The least curvature at the minimum."""
        return self._bowl.mu

    @property
    def L(self) -> float:  # noqa: N802
        """The greatest curvature at the minimum."""
        return self._bowl.big_l

    @property
    def kappa(self) -> float:
        return self.L / self.mu

    @property
    def curvatures(self) -> Array:
        """The curvature of each eigen-direction at the minimum, softest first."""
        return self._bowl.curvatures

    @property
    def offsets(self) -> Array:
        """The offset from the minimum along each of those, with a row for each step."""
        return self._bowl.offsets(self.run.path)

    @property
    def along(self) -> Array:
        """The offset from the minimum along the floor, at each step."""
        return self.offsets[:, 0]

    @property
    def across(self) -> Array:
        """The offset across the valley, at each step."""
        return self.offsets[:, 1]

    @property
    def curvature(self) -> Array:
        """The greatest curvature under the ball, at each step."""
        return np.asarray(self.run.land.curvatures(self.run.path.T).greatest)

    def sharpness(self, steps: int | Sequence[int]) -> Real:
        """A network's greatest curvature at some steps. Chaotic training is refused."""
        self._steady("sharpness", lambda run: np.allclose(run.end, self.run.end, atol=1e-4))
        found = np.array([*self.run.land.sharpness(self.run.path[np.atleast_1d(steps)])])
        return found if np.ndim(steps) else float(found[0])

    @property
    def cost(self) -> int:
        """The evaluations, as a race counts them."""
        return int(self._steady("cost", lambda run: costs(run)[run.steps]))

    def column(self, name: str) -> Array:
        """One column of a fit's data."""
        data = self._scene.to_data()["landscape"]
        return np.array(data["data"][[label["name"] for label in data["columns"]].index(name)])

    @property
    def rate(self) -> float | None:
        return tw.predict(self.run.land, self._optimizer, near=self.run.end).rate

    @property
    def limit(self) -> float | None:
        """The step size below which the method is stable."""
        return tw.predict(self.run.land, self._optimizer, near=self.run.end).lr_limit

    @property
    def tolerance(self) -> float:
        return self.run.criteria.tolerance_on(self.run.land)

    @property
    def period(self) -> int | None:
        """The length of the cycle that the run ends in."""
        return period(self.run.path)

    @property
    def floor(self) -> float | None:
        """The mean height that noise leaves in the long run."""
        return loss_floor(self.run.land, self._optimizer, self.run.noise.sigma, self.run.end)

    @property
    def spread(self) -> float | None:
        """The noise cloud's standard deviation along its longer axis."""
        run = self.run
        cloud = stationary_covariance(run.land, self._optimizer, run.noise.sigma, run.end)
        return None if cloud is None else math.sqrt(np.linalg.eigvalsh(cloud)[-1])
