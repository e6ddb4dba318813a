import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thalweg as tw
from grounds import every_pair, ground_for
from thalweg.analysis.anatomy import geometry_of
from thalweg.basics.words import figure
from thalweg.engine.replay import retake
from thalweg.engine.stepper import iterates
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import suggested
from thalweg.optimizers.quasi_newton import two_loops
from thalweg.optimizers.source import source_of
from thalweg.optimizers.traits import recurrence_of
from thalweg.page.entry import begin


def shown(run, k, plane=None):
    step = retake(run, k, plane)
    return step, geometry_of(run, step)


def having(geometry, role, kind):
    return [s for s in geometry.shapes if (s.role, s.kind) == (role, kind)]


def labelled(geometry):
    return {shape.label: shape.points for shape in geometry.shapes}


def inspected(scene, step, **more):
    arguments = json.dumps({"scene": scene.to_data(), "step": step, **more})
    *_, (message, buffers) = begin("closeup.inspect", arguments)
    return json.loads(message)["final"], [np.frombuffer(b).reshape(-1, 2) for b in buffers]


@every_pair([tw.rosenbrock(), tw.bowl(5, 30), tw.formula("x^4 - x + exp(x)"), tw.fit()])
@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_step_taken_again_is_the_same_and_its_arrows_add_up(method, land, noise):
    run = tw.descend(land, method(**suggested(method, land)), max_steps=30, noise=noise)
    for k in {0, 1, run.steps // 2, run.steps - 1} & set(range(run.steps)):
        step, geometry = shown(run, k)
        assert np.array_equal(step.to, run.path[k + 1])
        assert geometry.sentence
        if parts := [shape.points for shape in having(geometry, "part", "arrow")]:
            tails, tips = np.swapaxes(parts, 0, 1)
            assert np.array([*tails, step.to]) == pytest.approx(np.array([step.p, *tips]))


@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_start_outside_without_a_slope_is_only_projected(noise):
    land = tw.formula("y^2 + x - sqrt(x)", subject_to="x >= 1")
    run = tw.descend(land, tw.Momentum(0.1, 0.5), start=(-1, 1), noise=noise, max_steps=2)
    step, geometry = shown(run, 0)
    assert np.array_equal(step.to, step.p)
    assert [arrow.label for arrow in having(geometry, "part", "arrow")] == ["projection"]


def test_schedules_and_changes_reach_the_arrows():
    schedule, changes = tw.Schedule("cosine", 20), [(5, {"lr": 0.004})]
    run = tw.descend(tw.valley(), tw.GradientDescent(0.01), schedule=schedule, changes=changes)
    tail, tip = labelled(shown(run, 10)[1])["−ηg"]
    assert tip - tail == pytest.approx(-0.004 * schedule.factor(11) * run.gradient[10])


@pytest.mark.parametrize("method", [tw.Momentum, tw.Nesterov])
def test_momentum_splits_into_velocity_gradient_and_noise(method):
    run = tw.descend(tw.valley(), method(0.01, 0.8), noise=0.5, max_steps=40)
    shapes, coast = labelled(shown(run, 30)[1]), 0.8 * run.states["v"][30]
    parts = {name: points[-1] - points[0] for name, points in shapes.items()}
    where = run.path[30] + (coast if method is tw.Nesterov else 0)
    draw = np.random.RandomState(0).standard_normal((31, 2))[30]
    assert parts["carried over"] == pytest.approx(coast)
    pull = parts["from the slope" if method is tw.Nesterov else "−ηg"]
    assert pull == pytest.approx(-0.01 * run.land.grad(where))
    assert parts["noise"] == pytest.approx(-0.01 * 0.5 * draw)
    assert shapes.get("look-ahead", [run.path[30]])[0] == pytest.approx(where)


@pytest.mark.parametrize("method", [tw.Newton, tw.BFGS, tw.LBFGS])
@pytest.mark.parametrize("land", [tw.rosenbrock(), tw.himmelblau(), tw.bowl(4, 30)])
def test_the_ellipse_is_the_models_contour_through_the_ball(method, land):
    run = tw.descend(land, method(), max_steps=4)
    for k in range(run.steps):
        step, geometry = shown(run, k)
        state, unit = step.after, np.eye(step.p.size)
        if method is tw.Newton:
            hessian = land.hess(step.p) + state.shift * unit
        elif method is tw.BFGS:
            hessian = np.linalg.inv(state.b)
        else:
            hessian = np.linalg.inv([two_loops(state.pairs, state.gamma, e) for e in unit])
        [ellipse], g = having(geometry, "model", "polygon"), run.gradient[k]
        s = ellipse.points[:-1] - step.p
        assert s[0] == pytest.approx(0, abs=1e-12)
        assert s.mean(axis=0) == pytest.approx(state.d)
        assert labelled(geometry)["model’s minimum"][0] == pytest.approx(step.p + state.d)
        rise = s @ g + np.sum(s @ hessian * s, axis=1) / 2
        assert rise == pytest.approx(0, abs=1e-9 * abs(g @ state.d))


def test_pure_newton_on_a_saddle_shows_a_hyperbola():
    run = tw.descend(tw.formula("x^2 - 3y^2"), tw.Newton(shift=False), start=(1, 0.2))
    geometry = shown(run, 0)[1]
    heights = run.land.f(having(geometry, "model", "path")[0].points.T)
    assert heights[np.isfinite(heights)] == pytest.approx(run.loss[0])
    assert labelled(geometry)["model’s saddle"][0] == pytest.approx(0, abs=1e-12)


def test_the_dogleg_ends_on_the_radius_and_refusals_show():
    run, seen = tw.descend(tw.rosenbrock(), tw.TrustRegion()), set()
    for k in range(run.steps):
        (step, geometry), radius = shown(run, k), run.states["radius"][k]
        [rim], move = having(geometry, "region", "polygon"), geometry.shapes[-1]
        assert np.hypot(*(rim.points - step.p).T) == pytest.approx(radius)
        newton = np.hypot(*(labelled(geometry)["Newton"][0] - step.p))
        assert np.hypot(*(move.points[1] - step.p)) == pytest.approx(min(radius, newton))
        assert (move.role == "refused") == np.array_equal(run.path[k + 1], run.path[k])
        fall = run.loss[k] - run.land.f(move.points[1])
        assert dict(geometry.rows)["actual fall"] == figure(fall)
        seen |= {move.role, bool(newton > radius)}
    assert seen == {"step", "refused", True, False}


def test_the_simplex_is_the_states_and_the_move_is_named():
    run, reach = tw.descend(tw.rosenbrock(), tw.NelderMead(size=0.5)), {}
    for k in range(run.steps):
        geometry = shown(run, k)[1]
        [old], [new] = (having(geometry, role, "polygon") for role in ("region", "model"))
        assert np.array_equal(old.points, run.states.after(k).vertices)
        assert np.array_equal(new.points, run.states.after(k + 1).vertices)
        worst = labelled(geometry)["worst"][0]
        assert run.land.f(worst) == max(map(run.land.f, old.points))
        middle = (old.points.sum(axis=0) - worst) / 2
        for move in having(geometry, "step", "arrow"):
            t = np.dot(move.points[1] - middle, middle - worst) / np.sum((middle - worst) ** 2)
            reach.setdefault(geometry.headline, set()).add(round(t, 6))
    moves = {"Reflect": {1}, "Expand": {2}, "Contract outside": {0.5}, "Contract inside": {-0.5}}
    assert reach == moves


def test_backtracking_shows_its_trials_in_order():
    run = tw.descend(tw.valley(10), tw.SteepestDescent("backtracking"), max_steps=1)
    trials = np.concatenate([s.points for s in having(shown(run, 0)[1], "trial", "points")])
    alphas = 0.5 ** np.arange(len(trials))
    assert trials == pytest.approx(run.path[0] - np.outer(alphas, run.gradient[0]))
    assert trials[-1] == pytest.approx(run.path[1])
    assert len(trials) > 1


@pytest.mark.parametrize(
    ("text", "maximize", "arrow"), [("x^2 + 3y^2", False, "−ηg"), ("-x^2 - 3y^2", True, "+ηg")]
)
def test_the_inspector_gives_the_gradient_of_f_as_typed(text, maximize, arrow):
    scene = tw.Scene(tw.formula(text, maximize=maximize), [tw.GradientDescent(0.1)], (1, 1))
    reply, _ = inspected(scene, 0)
    assert dict(reply["facts"])["gradient g (uphill)"] == ("(−2, −6)" if maximize else "(2, 6)")
    assert reply["rows"] == [[arrow, "(−0.2, −0.6)"]]


def test_a_slice_sees_the_region_as_a_circle_about_the_ball():
    scene = tw.Scene(tw.bowl(3, 10), [tw.TrustRegion(0.5)], (1, 2, 3))
    plane = {"origin": [0, 0, 1], "directions": [[0.6, 0.8, 0], [0, 0, 1]]}
    _, (at, rim, *_) = inspected(scene, 0, plane=plane)
    assert at[0] == pytest.approx([2.2, 2])
    assert np.hypot(*(rim - at).T) == pytest.approx(0.5)


def test_on_a_curve_newtons_model_of_a_parabola_is_the_parabola():
    scene = tw.Scene(tw.formula("3 - (x - 1)^2", maximize=True), [tw.Newton()], (2,))
    _, (_, model, top, _) = inspected(scene, 0)
    assert model[:, 1] == pytest.approx(3 - (model[:, 0] - 1) ** 2)
    assert top[0] == pytest.approx([1, 3])


@pytest.mark.parametrize("method", METHODS.values())
def test_the_source_shown_runs_by_itself_and_takes_the_same_path(method):
    source, module = source_of(method), {"__name__": __name__}
    assert all("kit" in line for line in source.splitlines() if line.startswith("from thalweg"))
    exec(compile(source, "copy", "exec", dont_inherit=True), module)
    land = ground_for(method, tw.beale())
    copy, original = (m(**suggested(m, land)) for m in (module[method.__name__], method))
    assert np.array_equal(
        iterates(land, copy, land.start, 5), iterates(land, original, land.start, 5)
    )


@given(st.sampled_from([tw.Momentum, tw.Nesterov]), st.floats(0.001, 3.5), st.floats(0, 0.95))
def test_the_closed_form_and_its_envelope(method, lr, beta):
    errors = iterates(tw.valley(1, 0), method(lr, beta), (1, 0), 60)[:, 0]
    law, k = recurrence_of(method(lr, beta), 1.0), np.arange(61)
    envelope = law.envelope(k)
    assert np.all(np.abs(errors - law.error(k)) <= 1e-7 * envelope + 1e-13)
    assert np.all(np.abs(errors) <= envelope * (1 + 1e-7) + 1e-13)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("x^2 + 9y^2", ["across the valley", "along the floor"]),
        ("max -x^2 - 9y^2", ["across the ridge", "along the crest"]),
        ("max -x^2", ["from the maximum"]),
    ],
)
def test_the_offsets_are_named_in_the_words_of_the_problem(text, names):
    scene = tw.Scene(tw.formula(text), [tw.GradientDescent(0.05)]).to_data()
    *_, (reply, _) = begin("closeup.offsets", json.dumps({"scene": scene}))
    directions = json.loads(reply)["final"]["directions"]
    assert [each["caption"].split(":")[0] for each in directions] == names
