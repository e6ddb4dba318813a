"""What holds for every method, and the reference values of single ones."""

import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import thalweg as tw
from grounds import ANYWHERE, every_pair, ground_for
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import Stepper, iterates
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import suggested
from thalweg.optimizers.traits import traits_of
from thalweg.problems import KINDS, from_spec
from thalweg.problems.classics import Himmelblau
from thalweg.problems.quadratics import Valley

every_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
every_gradient_method = pytest.mark.parametrize(
    "method", [m for m in ANYWHERE if traits_of(m).needs_gradient]
)
LANDS = [from_spec({"kind": kind}) for kind in KINDS if kind != "network"]  # It has its own tests.


def fair(method, land):
    return method(**suggested(method, land))


@every_pair(LANDS)
@pytest.mark.parametrize("sigma", [0, 0.1])
def test_a_ball_moves_the_same_alone_and_in_an_array(method, land, sigma):
    shares = np.array([1, 0.9, 0.7])
    starts = np.array(land.start)[:, None] + 1 - shares

    def path(share, start):
        settings = {
            name: value * share if isinstance(value, float) else value
            for name, value in suggested(method, land).items()
        }
        return Stepper(land, Scheduler(method(**settings)), start, Noise(sigma)).advance(12)

    alone = [path(share, start) for share, start in zip(shares, starts.T, strict=True)]
    np.testing.assert_allclose(
        path(shares, starts), np.stack(alone, axis=-1), rtol=0, atol=1e-12, equal_nan=False
    )


@every_pair(
    [
        *LANDS,
        *(tw.valley(kappa, angle) for kappa in (1, 10_000) for angle in (0, 45)),
        *(tw.line_fit(scaling=scaling) for scaling in ("centered", "standardized")),
    ]
)
def test_suggested_settings_go_down_and_stay_on_the_map(method, land):
    run = tw.descend(land, fair(method, land))
    assert run.status in ({"arrived", "stopped"} if land.minima else {"stationary", "stopped"})
    assert run.loss[-1] < run.loss[0]


@every_method
def test_a_step_leaves_its_arguments_alone(method):
    land, p = ground_for(method, tw.rosenbrock()), np.array([-1.2, 1.0])
    optimizer = fair(method, land)
    state = optimizer.init(p)
    first, second = (optimizer.step(land, p, state, 1)[0].tolist() for _ in range(2))
    assert first == second != p.tolist() == [-1.2, 1.0]


@every_gradient_method
def test_a_ball_on_the_saddles_line_is_never_at_the_minimum(method):
    land = tw.double_well()
    run = tw.descend(land, fair(method, land), (1, 0))
    assert not run.path[:, 1].any()
    if method is tw.Lion:  # Its steps never shrink, so it never rests.
        assert run.status == "stopped"
        return
    assert run.sentence.startswith("resting on a saddle")
    by_gradient = tw.descend(land, fair(method, land), (1, 0), stop="gradient")
    assert by_gradient.sentence.endswith("on a saddle")


@every_gradient_method
def test_the_seed_decides_a_noisy_path(method):
    land = tw.valley()
    first, again, other = (
        tw.descend(land, fair(method, land), max_steps=60, noise=10, seed=seed).path
        for seed in (7, 7, 8)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@every_gradient_method
def test_a_noisy_path_does_not_depend_on_its_blocks(method):
    land = tw.valley()
    optimizer = fair(method, land)
    run = tw.descend(land, optimizer, max_steps=150, noise=0.1, seed=3)
    for counts in [150], [1] * 150, [7, 100, 43]:
        stepper = Stepper(land, Scheduler(optimizer), land.start, Noise(0.1, 3))
        assert np.array_equal(np.concatenate([stepper.advance(n) for n in counts]), run.path[1:])


@every_gradient_method
def test_a_noisy_ball_passes_the_minimum_without_arriving(method):
    land = tw.valley()
    run = tw.descend(land, fair(method, land), max_steps=2000, noise=1e-5, tolerance=0.02)
    assert run.distance.min() < 0.02
    assert (run.status, run.steps, run.settled) == ("stopped", 2000, None)


def test_the_balls_of_a_race_meet_the_same_draws():
    land, rates = tw.valley(), (0.005, 0.015)
    scene = tw.Scene(
        land, [tw.GradientDescent(lr) for lr in rates], noise=0.3, seed=5, max_steps=80
    )
    expected = 0.3 * np.random.RandomState(5).standard_normal((80, 2))
    for lr, run in zip(rates, scene.run(), strict=True):
        draws = -np.diff(run.path, axis=0) / lr - run.gradient[:-1]
        np.testing.assert_allclose(draws, expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("land", "optimizer", "status", "steps"),
    [
        (tw.valley(), tw.Nesterov(0.019, 0.9), "left", 4),
        (tw.valley(), tw.Nesterov(0.01, 9 / 11), "arrived", 93),
        (tw.valley(angle=0), tw.Adam(0.01), "arrived", 489),
        (tw.valley(angle=30), tw.Adam(0.01), "arrived", 1315),
        (tw.double_well(), tw.Newton(), "arrived", 5),
    ],
)
def test_reference_runs(land, optimizer, status, steps):
    run = tw.descend(land, optimizer)
    assert (run.status, run.steps) == (status, steps)


def test_pure_newton_is_drawn_to_the_saddle():
    run = tw.descend(tw.double_well(), tw.Newton(shift=False))
    assert run.sentence.startswith("resting on a saddle")


coordinate = st.integers(-500, 500).map(lambda n: n / 500)


@pytest.mark.parametrize(
    "land", [tw.rosenbrock(), tw.himmelblau(), tw.beale(), tw.double_well()], ids=repr
)
@given(x=coordinate, y=coordinate, radius=st.floats(0.01, 10))
def test_newton_shifts_exactly_where_there_is_no_bowl(land, x, y, radius):
    p = land.half_width * np.array([x, y])
    g, (hxx, hxy, hyy) = land.grad(p), land.hessian(*p)
    hessian = np.array([[hxx, hxy], [hxy, hyy]])
    lo, hi = np.linalg.eigvalsh(hessian)
    assume(np.hypot(*g) > 1e-6 and abs(lo) > 1e-6 * abs(hi))

    run = tw.descend(land, tw.Newton(radius=radius), p.tolist(), max_steps=1, stop="never")
    move, shift = run.path[1] - p, 0 if lo > 0 else np.hypot(*g) / radius - lo
    assert run.states["shift"][1] == pytest.approx(shift, rel=1e-9, abs=0)
    assert move == pytest.approx(np.linalg.solve(hessian + shift * np.eye(2), -g), rel=1e-8)
    assert g @ move < 0
    assert lo > 0 or math.hypot(*move) <= radius * (1 + 1e-12)


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_newtons_shift_ignores_the_scale_of_f(scale):
    class Scaled(Himmelblau):
        def gradient(self, x, y):
            return tuple(scale * entry for entry in super().gradient(x, y))

        def hessian(self, x, y):
            return tuple(scale * entry for entry in super().hessian(x, y))

    plain, scaled = (iterates(land, tw.Newton(), (0, 0), 7) for land in (Himmelblau(), Scaled()))
    np.testing.assert_allclose(scaled, plain, rtol=0, atol=1e-12)


def test_newton_solves_a_shallow_bowl_without_a_shift():
    run = tw.descend(Valley(1e-14, 1e-12), tw.Newton())
    assert (run.status, run.steps, run.states["shift"][1]) == ("arrived", 1, 0)
