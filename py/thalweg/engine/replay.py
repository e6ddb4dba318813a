"""Taking one step of a run again, to see what went on inside it."""

import numpy as np

from thalweg.basics.arrays import Array, Real
from thalweg.engine.checked_steps import checked_step
from thalweg.engine.oracle import FirstStepOracle, NoisyOracle, Oracle
from thalweg.engine.trajectory import Trajectory
from thalweg.optimizers.geometry.shapes import Evaluation, Step
from thalweg.optimizers.traits import traits_of


class _Recorder(Oracle):
    """An oracle that lists every evaluation, even one that is answered from the cache."""

    def __init__(self, oracle: Oracle) -> None:
        super().__init__(oracle.land)
        self._oracle, self.asked = oracle, list[Evaluation]()
        vars(self).update(epoch=oracle.epoch, full_grad=oracle.full_grad)

    def f(self, p: Array) -> Real:
        value = self._oracle.f(p)
        self.asked.append(Evaluation("f", np.array(p, float), value))
        return value

    def grad(self, p: Array) -> Array:
        g = self._oracle.grad(p)
        self.asked.append(Evaluation("grad", np.array(p, float), g.copy()))
        return g

    def hess(self, p: Array) -> Array:
        h = self._oracle.hess(p)
        self.asked.append(Evaluation("hess", np.array(p, float), h.copy()))
        return h


def oracle_after(run: Trajectory, k: int, *, quiet: bool = False) -> Oracle:
    """Return the oracle of the step after iterate k, with that step's noise unless `quiet`."""
    oracle = Oracle(run.land)
    if run.noise and not quiet:
        oracle = NoisyOracle(run.land, run.noise, None)
        oracle.skip(k)
        oracle.next_step()
    is_first = k == 0 and run.land.region and not run.may_violate
    return FirstStepOracle(oracle, run.land) if is_first else oracle


def retake(run: Trajectory, k: int, plane: Array | None = None) -> Step:
    """Take the step after iterate k again, with the same settings, state and noise.

    `plane` has the two directions in which it is drawn, by default the first two variables. A
    loop's step cannot be repeated, so only its result before projection is returned.
    """
    recorder, optimizer = _Recorder(oracle_after(run, k)), run.scheduler.at(k + 1)
    p, before = run.path[k], run.states.after(k)
    if traits_of(optimizer).is_loop:
        to, after = before.aims.get(k + 1, run.path[k + 1]), before
    else:
        with np.errstate(all="ignore"):
            to, after = checked_step(optimizer, recorder, p, before, k + 1, is_copy=False)
    plane = np.eye(min(2, p.size), p.size) if plane is None else plane
    land = run.land
    return Step(optimizer, land, land.sign, k + 1, p, before, to, after, recorder.asked, plane)
