"""What must hold of the methods that look at f before they move."""

from dataclasses import replace

import numpy as np
import pytest

import thalweg as tw
from grounds import ANYWHERE
from thalweg.basics.function import Function
from thalweg.engine.criteria import Criteria
from thalweg.engine.ensemble import Ensemble
from thalweg.engine.oracle import Noise, Oracle
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import iterates
from thalweg.optimizers.protocol import controls_of
from thalweg.optimizers.searches import backtrack, minimize_along, wolfe
from thalweg.optimizers.source import template_of
from thalweg.optimizers.traits import traits_of
from thalweg.user_code.parting import find_parting

SEARCHERS = [
    method(search=search)
    for method in ANYWHERE
    if "search" in controls_of(method)
    for search in ("wolfe", "exact", "backtracking")
]
BALLS = [*SEARCHERS, tw.TrustRegion(), tw.NelderMead()]
DEFAULTS = [method() for method in ANYWHERE if traits_of(method).patience_in(1)]
CURVED = tw.rosenbrock(), tw.himmelblau(), tw.beale(), tw.double_well()


def each(balls):
    names = [f"{ball.name} {vars(ball).get('search') or ''}".strip() for ball in balls]
    return pytest.mark.parametrize("ball", balls, ids=names)


def starts_on(land, count):
    return np.random.default_rng(0).uniform(-0.8, 0.8, (2, count)) * land.half_width


def system(n):
    """A seeded positive definite A, a b, and their quadratic."""
    random = np.random.default_rng(n)
    root, b = random.normal(size=(n, n)), random.normal(size=n)
    A = root @ root.T + n * np.eye(n)
    return A, b, tw.quadratic(A, b)


def test_nelder_meads_reference_iterates():
    path = iterates(tw.rosenbrock(), tw.NelderMead(0.5), (-1.2, 1), 30)
    assert path[10] == pytest.approx((-0.80888671875, 0.614501953125), abs=1e-12)
    assert path[30] == pytest.approx((0.1093085028, -0.0068254229), abs=1e-10)


def test_conjugate_gradients_exercise():
    run = tw.descend(tw.quadratic("[4 1; 1 3]", "1 2"), tw.ConjugateGradient("exact"), (2, 1))
    assert run.path[1:] == pytest.approx(np.array([[78 / 331, 112 / 331], [1 / 11, 7 / 11]]))


@pytest.mark.parametrize("n", [1, 2, 5, 9])
@each(
    [
        *(tw.ConjugateGradient("exact", by) for by in ("polak-ribiere", "fletcher-reeves")),
        *(tw.LBFGS(memory, "exact") for memory in (1, 10)),
        tw.BFGS("exact"),
    ]
)
def test_exact_searches_give_the_linear_conjugate_gradient_and_then_stay(ball, n):
    A, b, land = system(n)
    expected, r, d = [np.zeros(n)], b, b
    for _ in range(n):
        alpha = r @ r / (d @ A @ d)
        expected.append(expected[-1] + alpha * d)
        before, r = r, r - alpha * A @ d
        d = r + r @ r / (before @ before) * d
    path = iterates(land, ball, np.zeros(n), n + 20)
    np.testing.assert_allclose(path[: n + 1], expected, atol=1e-11)
    np.testing.assert_allclose(path[n:] - np.linalg.solve(A, b), 0, atol=1e-11)


@each(BALLS)
def test_a_ball_with_no_slope_at_all_stays(ball):
    assert not iterates(tw.valley(), ball, (0, 0), 5).any()


def test_coordinate_descent_is_gauss_seidel():
    A, b, land = system(4)
    sweeps = [np.ones(4)]
    for _ in range(5):
        sweeps.append(np.linalg.solve(np.tril(A), b - np.triu(A, 1) @ sweeps[-1]))
    path = iterates(land, tw.CoordinateDescent(), sweeps[0], 20)
    np.testing.assert_allclose(path[::4], sweeps, atol=1e-11)


def test_no_trust_step_is_longer_than_its_radius_and_a_refused_one_shrinks_it():
    refusals = 0
    for land in CURVED:
        for start in starts_on(land, 4).T:
            run = tw.descend(land, tw.TrustRegion(2), start, 40, fence=False)
            radius, refused = run.states["radius"], run.step_length[1:] == 0
            tried = np.linalg.norm(run.states["s"][1:], axis=1)
            assert np.all(tried <= radius[:-1] * (1 + 1e-12))
            assert np.all(radius[1:][refused] <= radius[:-1][refused] / 4)
            assert np.all(np.diff(run.loss)[~refused] < 0)
            refusals += refused.sum()
    assert refusals > 5


@each([ball for ball in SEARCHERS if ball.search == "wolfe"])
@pytest.mark.parametrize(("c1", "c2"), [(1e-4, 0.9), (1e-4, 0.01), (0.3, 0.7), (0.8, 0.85)])
def test_every_accepted_step_meets_both_wolfe_conditions(ball, c1, c2):
    for land in CURVED:
        path = iterates(land, replace(ball, c=c1, c2=c2), starts_on(land, 20), 8).swapaxes(0, 1)
        f, g, moves = land.f(path), land.grad(path), np.diff(path, axis=1)
        before, after = (g[:, :-1] * moves).sum(axis=0), (g[:, 1:] * moves).sum(axis=0)
        clear_of_rounding = before < -1e-9
        assert clear_of_rounding[0].all()
        assert np.all((np.diff(f, axis=0) <= c1 * before + 1e-13)[clear_of_rounding])
        assert np.all((np.abs(after) <= -c2 * before * (1 + 1e-6))[clear_of_rounding])


@pytest.mark.parametrize(
    "search",
    [minimize_along, backtrack, lambda *ray: wolfe(*ray, first=1.0, c1=1e-4, c2=0.1)],
    ids=["exact", "backtracking", "wolfe"],
)
@pytest.mark.parametrize("text", ["x - log(x)", "x - 2sqrt(x)", "cosh(x)", "exp(x^2)"])
@pytest.mark.parametrize("length", [1e3, 1e12])
def test_a_search_comes_back_from_where_f_is_undefined_or_overflows(search, text, length):
    land, p, d = tw.formula(text), np.array([3.0]), np.array([-length])
    with np.errstate(all="ignore"):
        assert not np.isfinite(land.f(p + d))
        assert -np.inf < land.f(p + search(land, p, land.grad(p), d) * d) < land.f(p)


class Watched(Function):
    def __init__(self, land):
        self.land, self.asked = land, []

    def _ask(self, name, p):
        self.asked.append((name, *p.tolist()))
        return getattr(self.land, name)(p)

    def f(self, p):
        return self._ask("f", p)

    def grad(self, p):
        return self._ask("grad", p)

    def hess(self, p):
        return self._ask("hess", p)


@each(BALLS)
def test_nothing_is_evaluated_twice_or_goes_uncounted(ball):
    land = tw.rosenbrock()
    watched, p = Watched(land), np.array(land.start)
    oracle, state = Oracle(watched), ball.init(p)
    for k in range(1, 9):
        p, state = ball.step(oracle, p, state, k)
    assert len(set(watched.asked)) == len(watched.asked)
    names = [name for name, *_ in watched.asked]
    run = tw.descend(land, ball, max_steps=8, stop="never")
    assert run.evaluations[:3] == tuple(map(names.count, ("grad", "hess", "f")))
    assert run.end == tuple(p)


def test_the_oracles_memory_cannot_be_fooled_or_spoiled():
    land, p = tw.rosenbrock(), np.array([0.5, 2.0])
    oracle = Oracle(land)
    assert np.shape(oracle.f(p)) == ()
    assert np.shape(oracle.f(p[:, None])) == (1,)
    oracle.grad(p)[:] = 0
    assert oracle.grad(p).tolist() == land.grad(p).tolist()
    p[0] = 1
    assert oracle.f(p) == land.f(p)


def test_the_oracle_tells_f_from_its_gradient_though_their_functions_share_a_name():
    land, own, p = tw.rosenbrock(), Function(), np.array([0.5, 2.0])
    own.f, own.grad = lambda p: land.f(p), lambda p: land.grad(p)  # noqa: PLW0108
    oracle = Oracle(own)
    assert oracle.f(p) == land.f(p)
    assert oracle.grad(p).tolist() == land.grad(p).tolist()


@each(BALLS)
def test_each_start_of_a_basin_map_ends_as_it_does_alone(ball):
    land = tw.himmelblau()
    starts, criteria = starts_on(land, 6), Criteria(max_steps=100)
    ensemble = Ensemble(land, Scheduler(ball), starts, criteria, Noise(), until="arrival")
    while not ensemble.done:
        ensemble.advance()
    alone = [tw.descend(land, ball, start, 100).steps for start in starts.T]
    assert ensemble.stopping.steps.tolist() == alone


def test_a_sweep_over_the_memory_gives_each_memorys_run():
    land, memories = tw.bowl(12, 100), [1, 2, 5, 30]
    alone = [tw.descend(land, tw.LBFGS(memory)).steps for memory in memories]
    assert tw.sweep(land, tw.LBFGS, memory=memories).steps.tolist() == alone
    assert len(set(alone)) > 2


@pytest.mark.parametrize(
    ("ball", "change"),
    [
        (tw.LBFGS(), {"memory": 1}),
        (tw.LBFGS(1), {"memory": 8}),
        (tw.BFGS("backtracking"), {"search": "wolfe"}),
        (tw.ConjugateGradient(), {"formula": "fletcher-reeves"}),
        (tw.ConjugateGradient(), {"c2": 0.5}),
    ],
)
def test_a_change_in_mid_run_applies_from_the_next_step(ball, change):
    land = tw.rosenbrock()
    plain, changed = tw.descend(land, ball), tw.descend(land, ball, changes=[(4, change)])
    assert np.array_equal(plain.path[:5], changed.path[:5])
    assert not np.array_equal(plain.path[:12], changed.path[:12])
    assert changed.status == "arrived"


def test_wolfes_constants_must_suit_each_other_in_mid_run_too():
    with pytest.raises(tw.InputError, match="below c₂"):
        tw.ConjugateGradient(c=0.3)
    with pytest.raises(tw.InputError, match="below c₂"):
        tw.descend(tw.valley(), tw.ConjugateGradient(), changes=[(1, {"c": 0.3})])


@each(DEFAULTS)
def test_a_run_that_is_called_stalled_would_never_move_again(ball):
    lands = tw.formula("sqrt(x) + y^2"), tw.formula("5abs(x - y) + abs(x + y - 1)"), tw.line_fit()
    for land in lands:
        run = tw.descend(land, ball, (1, 0.3), 400, stop="gradient", tolerance=1e-30)
        if run.status == "stalled":
            assert np.all(iterates(land, ball, (1, 0.3), run.steps + 20)[run.steps :] == run.end)
        assert run.status != "arrived" or run.slope[-1] < 1e-30


@each(DEFAULTS)
def test_compare_finds_a_copy_the_same_and_an_edited_one_apart(ball):
    def parting(code):
        scene = tw.Scene(tw.rosenbrock(), [tw.Ball.from_code(code)], max_steps=12)
        finding = find_parting(scene.run(trust_code=True)[0], type(ball))
        try:
            while True:
                next(finding)
        except StopIteration as end:
            return end.value.step

    code = template_of(type(ball))
    head, _, last = code.rpartition("        return ")
    assert parting(code) is None
    assert parting(f"{head}        return (k == 3) * 0.01 + {last}") == 3
