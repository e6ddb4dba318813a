"""A model that is a def gives what curve_fit gives."""

import math

import numpy as np
import pytest
from scipy.optimize import curve_fit

import thalweg as tw
from thalweg.pictures.model import Diagram

T = np.linspace(0, 8, 40)
NOISE = np.random.RandomState(0).normal(0, 0.05, T.size)


def decay(t, top=5, rate=1, floor=0.0):
    return top * np.exp(-rate * t) + floor


def simulated(t, first=1, rate=0.5):
    """Each row depends on all before it."""
    return first * np.cumprod(1 - rate * np.diff(t, prepend=t[0]))


@pytest.mark.parametrize("sigma", [None, 0.02 + 0.01 * T])
@pytest.mark.parametrize(
    ("model", "truth"),
    [(decay, (3, 0.6, 0)), (simulated, (2, 0.3)), (lambda x, a, b: a * x / (b + x), (4, 2))],
)
def test_parameters_and_errors_are_curve_fits(model, truth, sigma):
    y = model(T, *truth) + NOISE
    wanted, covariance = curve_fit(model, T, y, truth, sigma, sigma is not None, ftol=1e-14)
    land = tw.fit(model, {"t": T, "signal": y}, target="signal", sigma=sigma)
    run = tw.descend(land, tw.LevenbergMarquardt())
    assert run.status == "arrived"
    assert run.minimum == pytest.approx(wanted, rel=1e-6, abs=1e-7)
    assert land.standard_errors(run.end) == pytest.approx(np.diag(covariance) ** 0.5, rel=1e-4)
    assert run.plot(kind="model").lines
    assert "<img" in run._repr_html_()


@pytest.mark.parametrize("span", [100, 3000, 1e7, 1e-6])
@pytest.mark.parametrize(
    "model",
    [
        lambda t, top, rate, floor: top * np.exp(-rate * t) + floor,
        lambda t, floor, rate, top: top * np.exp(rate * t) + floor,
        lambda t, top, rate, floor: top * (1 - np.exp(-rate * t)) + floor,
    ],
)
def test_parameters_without_defaults_are_found_in_any_unit_of_time(model, span):
    truth, t = {"top": 50, "rate": 3 / span, "floor": 20}, span * T / 8
    fit = tw.fit(model, {"t": t, "y": model(t, **truth) + NOISE})
    run = tw.descend(fit, tw.LevenbergMarquardt())
    assert run.status == "arrived"
    assert fit.parameters(run.minimum) == pytest.approx(truth, rel=0.01)


def test_it_takes_the_path_of_the_typed_model():
    data = {"t": T, "y": decay(T, 3, 0.6, 1) + NOISE}
    options = {"ridge": 0.01, "held_out": 0.25, "subject_to": "rate >= 0"}
    code, typed = (
        tw.fit(decay, data, **options),
        tw.fit("y = top exp(-rate t) + floor", data, **options),
    )
    assert (code.names, code.start) == (("top", "rate", "floor"), (5, 1, 0))
    start = dict(zip(code.names, code.start, strict=True))
    ours, theirs = (tw.descend(land, tw.Adam(0.1), start, 30, batch=5) for land in (code, typed))
    assert code.parameters(ours.end) == pytest.approx(typed.parameters(theirs.end), rel=1e-6)
    assert code.hess(np.array(code.start)) == pytest.approx(
        typed.hess(np.array([0, 1, 5]))[::-1, ::-1], abs=1e-5
    )


def test_a_simulation_sees_every_row_of_a_long_table():
    t = np.linspace(0, 8, 50_000)
    land = tw.fit(simulated, {"t": t, "y": simulated(t, 2, 0.3)})
    assert land.minima[0] == pytest.approx((2, 0.3))


def test_several_columns_and_parameters_that_the_data_leave_open():
    data = {"u": T, "v": np.cos(T), "y": 2 * T - np.cos(T) + NOISE}
    land = tw.fit(lambda u, v, a=1, b=1, c=1: a * b * u + c * v, data)
    assert land.undetermined == ("a", "b")


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (decay, {}, "target="),
        (decay, {"target": "z"}, "no column 'z'"),
        (lambda x, k: k * x, {"target": "b"}, "first argument"),
        (lambda t, *p: p[0] * t, {"target": "b"}, "each parameter"),
        (lambda t: t, {"target": "b"}, "1 to 51 parameters"),
        (lambda t, k: k * t[1:], {"target": "b"}, "each of the 40 rows"),
        ("a = k t", {"target": "b"}, "left side"),
    ],
)
def test_a_mistake_is_named(model, options, message):
    with pytest.raises(tw.InputError, match=message):
        tw.fit(model, {"t": T, "a": T, "b": T}, **options)


def test_it_cannot_go_into_a_link():
    with pytest.raises(tw.InputError, match="a link cannot name it"):
        tw.Scene(tw.fit(decay, {"t": T, "y": decay(T)}), [tw.BFGS()]).link()


@pytest.mark.parametrize(("center", "width"), [(2459000.5, 0.1), (6562.8, 0.08), (0, 1e-9)])
def test_a_narrow_peak_is_fitted_as_when_it_is_typed(center, width):
    def peak(t, a=1, c=center - width * bool(center), w=width):
        return a * np.exp(-(((t - c) / w) ** 2) / 2)

    t = center + width * (T - 4)
    data = {"t": t, "y": peak(t, 2, center + width / 3) + NOISE}
    fits = tw.fit(peak, data), tw.fit("y = a exp(-((t - c)/w)^2/2)", data)
    ours, typed = (tw.descend(fit, tw.LevenbergMarquardt()) for fit in fits)
    assert ours.status == "arrived"
    assert ours.loss[-1] == pytest.approx(typed.loss[-1], rel=1e-5)
    errors, exact = (run.land.standard_errors(run.minimum) for run in (ours, typed))
    assert errors == pytest.approx(exact, rel=1e-4, abs=0)


@pytest.mark.parametrize("model", [decay, lambda t, a=1, b=1: np.cumsum(a * np.exp(-b * t))])
def test_the_curve_goes_through_the_predictions(model):
    fit = tw.fit(model, {"t": T, "y": model(T, 3, 0.5) + NOISE})
    x, y = Diagram(fit).curve(np.array(fit.start)).T
    drawn = np.interp(T[1:-1], x, y)
    np.testing.assert_allclose(drawn, fit.predictions(fit.start)[1:-1], rtol=0.01)


def test_a_model_for_one_row_is_told_that_it_gets_columns():
    with pytest.raises(tw.InputError, match="gets t as whole columns"):
        tw.fit(lambda t, a=1: math.exp(a * t), {"t": T, "y": T})
