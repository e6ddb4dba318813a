"""The checks can fail: each plausible mistake, made in the real source, turns its check red."""

import inspect
import textwrap

import pytest

import thalweg as tw
from thalweg.basics.arrays import squared_distance
from thalweg.basics.eigen import _closed_form
from thalweg.checks import CHECKS
from thalweg.constraints.projection import onto_disc, onto_slab
from thalweg.constraints.region import balanced
from thalweg.engine.oracle import NoisyOracle
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import Stepper, _really_moved
from thalweg.engine.stopping import Fence, Stopping
from thalweg.fitting.line import LineFit
from thalweg.optimizers.hessian import Hessian, _decomposed
from thalweg.optimizers.line_search import step_length
from thalweg.optimizers.searches import minimize_along, wolfe
from thalweg.problems.classics import Beale, Bumps, DoubleWell, Himmelblau, Rosenbrock, TwoDips
from thalweg.problems.known import Known
from thalweg.problems.quadratic_form import QuadraticForm
from thalweg.problems.quadratics import AlignedBowl, Valley

WOLFE = inspect.unwrap(wolfe)

# The check that must notice, the function, its right text and the wrong text.
MISTAKES = {
    "descent climbs": ("a", tw.GradientDescent.step, "p - self.lr", "p + self.lr"),
    "positions kept in float32": ("a", Stepper.advance, "*self.p.shape))", "*self.p.shape), 'f4')"),
    "Newton always shifts": ("b", _decomposed, "None, found, definite", "None, found, False"),
    "Newton shifts below a fixed curvature": (
        "b", _decomposed, "None, found, definite", "None, found, found.least > 1e-4",
    ),
    "Newton is damped": ("b", tw.Newton.step, "p + alpha", "p + 0.999999 * alpha"),
    "eigenvectors swapped": ("b", _closed_form, "(y, -x), (x, y)", "(x, y), (y, -x)"),
    "Rosenbrock's gradient loses a 2": ("c", Rosenbrock.grad, "2 * (x - 1)", "(x - 1)"),
    "Beale's gradient drops a power's factor": ("c", Beale.grad, "3 * c * y2", "c * y2"),
    "the double well's gradient has a wrong sign": ("c", DoubleWell.grad, "y - y", "y + y"),
    "the gradient is not turned back": ("d", Valley.grad, "self.floor", "1, 0"),
    "velocity averages gradients": ("e", tw.Momentum.step, "self.lr", "(1 - self.beta) * self.lr"),
    "the ball moves by its old velocity": ("e", tw.Momentum.step, "p + v", "p + state.v"),
    "momentum looks ahead": ("e", tw.Momentum.step, "grad(p)", "grad(p + self.beta * state.v)"),
    "a wrong diagonal Hessian entry": ("f", Rosenbrock.hess, "1200", "1201"),
    "a wrong mixed Hessian entry": ("f", Himmelblau.hess, "4 * (x + y)", "4 * (x - y)"),
    "Beale's Hessian drops a term": ("f", Beale.hess, " + 6 * c * y", ""),
    "a wrong Hessian on the double well": ("f", DoubleWell.hess, "3 * y * y", "2 * y * y"),
    "a wrong Hessian on the bumpy bowl": ("f", Bumps.hess, "curvature(y)", "curvature(x)"),
    "reversed curvatures": ("a", AlignedBowl.grad, ".curvatures", ".curvatures[::-1]"),
    "Newton stays in balanced units": ("b", Hessian.solve, "else self._units * step", "else step"),
    "a quadratic form is not halved": ("c", QuadraticForm.f, " / 2", ""),
    "a wrong curvature in one variable": ("f", TwoDips.hess, "x - 3", "x + 3"),
    "Nesterov does not look ahead": ("g", tw.Nesterov.step, "grad(p + coast)", "grad(p)"),
    "Nesterov looks too far": ("g", tw.Nesterov.step, "grad(p + coast)", "grad(p + state.v)"),
    "Nesterov looks behind": ("g", tw.Nesterov.step, "grad(p + coast)", "grad(p - coast)"),
    "no bias correction of m": ("h", tw.Adam.step, "m / (1 - self.beta1**k)", "m"),
    "no bias correction of s": ("h", tw.Adam.step, "s / (1 - self.beta2**k)", "s"),
    "Adam stores its corrected average": ("h", tw.Adam.step, "Moments(m, s)", "Moments(m_hat, s)"),
    "Adam's eps inside the root": ("h", tw.Adam.step, "s_hat) + self.eps", "s_hat + self.eps)"),
    "RMSprop's eps inside the root": ("h", tw.RMSprop.step, "s) + self.eps", "s + self.eps)"),
    "RMSprop sums its squares": ("h", tw.RMSprop.step, "(1 - self.decay) * g * g", "g * g"),
    "RMSprop pools the coordinates": ("h", tw.RMSprop.step, "g * g", "(g * g).sum(axis=0)"),
    "RMSprop's average starts at one": ("h", tw.RMSprop.init, "zeros_like", "ones_like"),
    "k restarts with each block": (
        "h", Stepper.advance, "oracle, p, state, k)", "oracle, p, state, row + 1)",
    ),
    "Newton never shifts": ("i", tw.Newton.step, "if self.shift", "if False"),
    "the shift is barely enough": ("i", tw.Newton.step, "norm(g) / self.radius", "1e-9"),
    "the shift ignores r": ("i", tw.Newton.step, " / self.radius", ""),
    "curvatures shifted unequally": ("i", Hessian.shifted, "np.subtract(values, least)", "0"),
    "σ taken as a variance": ("j", NoisyOracle.coming_draws, "sigma * ", "sigma**0.5 * "),
    "one draw for both components": ("j", NoisyOracle._with_noise, "w if", "w[[0, 0]] if"),
    "no noise on y": ("j", NoisyOracle._with_noise, "_draw if", "_draw * [[1], [0]] if"),
    "uniform draws": ("j", NoisyOracle.coming_draws, "standard_normal", "random_sample"),
    "the same draw at every step": ("j", NoisyOracle.next_step, "+= 1", "+= 0"),
    "a cloud shares its draws": ("j", Stepper.__init__, "if own_draws", "if False"),
    "velocity reset on a change": (
        "k", Stepper.advance, "scheduler.at(k).step",
        "(m := scheduler.at(k)).step; state = m.init(p) if k - 1 in scheduler._steps else state",
    ),
    "η outside the velocity": (
        "k", tw.Momentum.step, "self.lr * land.grad(p)\n    return p + v",
        "land.grad(p)\n    return p + self.lr * v",
    ),
    "η outside Nesterov's velocity": (
        "k", tw.Nesterov.step, "self.lr * land.grad(p + coast)\n    return p + v",
        "land.grad(p + self.lr * coast)\n    return p + self.lr * v",
    ),
    "a change comes a step early": ("k", Scheduler.as_set, "bisect_left", "bisect_right"),
    "Rosenbrock's 100 is 10": ("l", Rosenbrock.f, "100", "10"),
    "a misprint in Beale's constants": ("l", Beale._terms, "2.625", "2.652"),
    "the valley turns clockwise": ("l", inspect.unwrap(tw.valley), "floor.imag", "-floor.imag"),
    "the fit's loss is not halved": ("l", LineFit.__init__, "(2 * x.size)", "x.size"),
    "arrival in the max-norm": (
        "m", squared_distance, "total += offset", "total = np.maximum(total, offset)",
    ),
    "the tolerance is not squared": ("m", Stopping._meets_rule, "self.tolerance * ", ""),
    "a looser tolerance": ("m", Known.default_tolerance, "1e-3", "1.1e-3"),
    "steps counted from one too many": ("m", Stopping.judge, "first + row", "first + 1 + row"),
    "the fence stands twice as far": ("m", Fence.__init__, ".fence if", ".fence * 2 if"),
    "conjugate gradient forgets d": ("n", tw.ConjugateGradient.step, "d = -g + beta", "d = -g + 0"),
    "β over the new gradient": (
        "n", tw.ConjugateGradient.step, "last > 0, last", "last > 0, dot(g, g)",
    ),
    "an exact search that is not": ("n", minimize_along, "return alpha", "return 0.9999 * alpha"),
    "the weak Wolfe condition": ("o", WOLFE, "abs(slope) <=", "-slope <="),
    "any decrease is sufficient": ("o", WOLFE, " + c1 * alpha * start.slope", ""),
    "c₂ is not passed on": ("o", step_length, "method.c2", "0.9"),
    "a search that gives up": ("o", WOLFE, "= start.slope < 0", "= start.slope > 0"),
    "the velocity ignores the wall": ("p", _really_moved, "landed - before, v)", "v, v)"),
    "no projection": ("p", Stepper._projected_step, "self._land.projected(aimed)", "aimed"),
    "a slanted projection": ("p", onto_slab, "column(normal, p)", "column([0, 1 / normal[1]], p)"),
    "a disc is projected short": ("p", onto_disc, "(radius / np", "(0.999 * radius / np"),
    "a multiplier of the unit normal": ("p", balanced, " / norm(touched[i].grad(p))", ""),
    "the threshold ignores η": ("q", tw.ProximalGradient.step, "(y), self.lr)", "(y), 1)"),
    "SQP halves its multipliers": ("r", tw.SQP.step, "(multipliers, nu", "(multipliers / 2, nu"),
}  # fmt: skip


def rewritten(function, right, wrong):
    """Compile a function's source with one piece of it replaced."""
    source = textwrap.dedent(inspect.getsource(function))
    source = source[source.index("def ") :]
    assert source.count(right) == 1, f"{function.__qualname__} must hold {right!r} exactly once"
    # In a class, so that a method that calls super() gets the closure that it had before.
    scope = {}
    body = textwrap.indent(source.replace(right, wrong), " ")
    exec(f"class Owner:\n{body}", function.__globals__, scope)
    return getattr(scope["Owner"], function.__name__).__code__


@pytest.mark.parametrize(("name", "function", "right", "wrong"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_turns_its_check_red(monkeypatch, name, function, right, wrong):
    control, mistaken = (rewritten(function, right, text) for text in (right, wrong))

    # Swapping the code object reaches every module that has imported the function by name.
    monkeypatch.setattr(function, "__code__", control)
    assert CHECKS[name].run().passed

    monkeypatch.setattr(function, "__code__", mistaken)
    result = CHECKS[name].run()
    assert not result.passed
    assert "could not run" not in result.detail, "a crash would turn any check red"


def test_every_check_is_shown_to_fail():
    assert {name for name, *_ in MISTAKES.values()} == set(CHECKS)
