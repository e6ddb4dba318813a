"""The neural network: its derivatives, its training, what is said of it, and its scenes."""

import base64
import json

import numpy as np
import pytest

import thalweg as tw
from thalweg.checks.derivatives import gradient_errors, hessian_errors, seeded_points
from thalweg.checks.on_demand import check_backpropagation
from thalweg.engine.stepper import refusal
from thalweg.fitting.network import backpropagation
from thalweg.fitting.network.kind import ACTIVATIONS, DATASETS
from thalweg.page.entry import begin
from thalweg.page.requests.network import on_table, table_facts
from thalweg.pictures.model import Diagram
from thalweg.pictures.tuning import heat
from thalweg.problems import from_spec
from thalweg.scenes import links
from thalweg.scenes.ready import ready_scenes

AGE = np.linspace(20, 70, 60)
TABLE = {
    "name": [f"person {i}" for i in range(60)],
    "sold": np.where(AGE > 45, "yes", "no"),
    "age (years)": AGE,
    "income": 1e5 + 1e4 * np.cos(AGE),
}


def ask(name, **arguments):
    *_, (text, buffers) = begin(name, json.dumps(arguments))
    assert "final" in json.loads(text), text
    return json.loads(text)["final"], buffers


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("dataset", ["xor", "wave", "pinwheel"])
def test_derivatives_match_differences(dataset, activation):
    land = tw.network(dataset, (3, 2, 3), activation)
    points = np.array(land.start)[:, None] + 0.1 * seeded_points(land, 2)
    assert gradient_errors(land, points).max() < 1e-7
    assert hessian_errors(land, points).max() < 1e-7
    exact = np.linalg.eigvalsh(land.hess(points[:, 0]))[[0, -1]]
    np.testing.assert_allclose(land.curvatures(points[:, 0]).values, exact, atol=1e-6)
    assert check_backpropagation(tw.network(dataset, (32, 32, 32), activation)).passed


def test_the_live_check_fails_on_a_wrong_backward_pass(monkeypatch):
    wrong = backpropagation.ACTIVATIONS["tanh"]._replace(slope=lambda a: 1 - 0.999 * a * a)
    monkeypatch.setitem(backpropagation.ACTIVATIONS, "tanh", wrong)
    assert not check_backpropagation(tw.network()).passed


@pytest.mark.parametrize("dataset", DATASETS)
def test_the_defaults_train_and_each_step_is_one_pass(dataset, monkeypatch):
    land, passes, backward = tw.network(dataset), [], backpropagation.backward
    monkeypatch.setattr(backpropagation, "backward", lambda *a: passes.append(1) or backward(*a))
    run = tw.descend(land, tw.GradientDescent(land.safe_step))
    assert run.loss[-1] < run.loss[0] / 10
    assert run.slope.size == 1501 >= len(passes) - 3
    assert run.minimum is None
    assert run.sentence.startswith("after 1,500 steps, ")
    # What was remembered is what a fresh network computes.
    np.testing.assert_array_equal(run.loss[::100], tw.network(dataset).f(run.path[::100].T))


def test_the_ready_scene_is_at_the_edge_and_a_smaller_step_is_not():
    (scene,) = (ready.scene for ready in ready_scenes() if "network" in ready.title)
    (run,), land = scene.run(), scene.landscape
    reply, buffers = ask("theory.sharpness", scene=scene.to_data())
    shares = np.frombuffer(buffers[reply["curvature"]["$array"]]) * 0.6 / 2
    assert shares[0] < 0.75
    assert np.abs(shares[400:] - 1).max() < 0.03
    assert land.curvatures(run.path[-1]).greatest * 0.6 / 2 == pytest.approx(shares[-1], abs=2e-3)
    assert run.loss[-1] < run.loss[400] < run.loss[0] / 10
    assert run.diagnosis == "edge_of_stability"
    assert "still falling" in tw.descend(land, tw.GradientDescent(0.2)).explanation
    assert tw.descend(land, tw.GradientDescent(20)).diagnosis == "too_large"


@pytest.mark.parametrize("method", [tw.Nesterov, tw.Adam])
def test_a_sweep_gives_the_runs_that_descend_gives(method):
    land, rates, given = tw.network("moons", 3), [0.01, 0.1], {"max_steps": 20, "batch": 16}
    more = {"beta": 0.5} if method is tw.Nesterov else {}
    swept = tw.sweep(land, method, lr=rates, **more, **given)
    alone = [tw.descend(land, method(lr, **more), **given).late_loss for lr in rates]
    np.testing.assert_allclose(swept.late_height, alone, rtol=1e-12)


def test_costly_methods_and_paths_are_refused():
    land = tw.network()
    for method in tw.Newton, tw.TrustRegion, tw.BFGS, tw.NelderMead:
        assert "too costly" in refusal(method, land)
        assert not refusal(method, tw.network(hidden=4))
    assert not refusal(tw.LBFGS, land)
    with pytest.raises(tw.InputError, match="2,677 steps, not 20,000"):
        tw.descend(tw.network(hidden=(32, 32, 32)), tw.Adam(0.01), max_steps=20_000)


@pytest.mark.parametrize("method", ["Nesterov", "Adam", "LBFGS"])
def test_no_request_forms_the_hessian(method):
    # `hess` refuses at this size, so a request that asked for it would give an error.
    scene = {"landscape": {"kind": "network"}, "balls": [{"method": method}], "max_steps": 12}
    for conditions in {}, {"batch": 8}, {"stop": "gradient", "tolerance": 0.2}:
        about = {"scene": scene | conditions}
        for name in "rolling.roll", "rolling.limit", "theory.compare", "theory.sharpness":
            ask(name, **about)
        ask("rolling.rows", **about, first=0, count=5)
        ask("closeup.inspect", **about, step=1)


def test_a_table_is_standardized_split_and_kept_in_a_link():
    land = tw.network(TABLE, "4", target="sold", held_out=0.25)
    assert [label.name for label in land.predictor.features] == ["age (years)", "income"]
    np.testing.assert_allclose(
        [land.x.mean(axis=1), land.x.std(axis=1)], [[0, 0], [1, 1]], atol=1e-9
    )
    scene = tw.Scene(land, [tw.Adam(0.05)], batch=16, max_steps=400)
    (run,), (twin,) = scene.run(), tw.Scene.from_link(scene.link()).run()
    np.testing.assert_array_equal(run.path, twin.path)
    assert (
        run.sentence == "after 400 steps, 100\u00a0% of the points are right (100\u00a0% held out)"
    )

    ages = tw.network(TABLE, target="age (years)")
    fitted = ages.predictions(tw.descend(ages, tw.Adam(0.02), max_steps=200).end)
    assert np.abs(fitted - AGE).mean() < 7


def test_a_stored_table_keeps_its_columns_when_the_target_changes():
    x = np.linspace(0, 1, 3000)
    source = {"landscape": tw.network({"a": x, "b": 2 * x, "c": x * x}, target="c").spec}
    table = on_table(source, "c")["table"]
    assert isinstance(table["data"], str)
    land = from_spec(from_spec({"kind": "network", **table, "target": "a"}).spec)
    np.testing.assert_array_equal(land.predictor.training.y, x)
    assert [c["name"] for c in on_table(source, "c", ["b"])["table"]["columns"]] == ["b", "c"]
    # Several parts of rows give what all of them at once do.
    p = np.array(land.start)
    np.testing.assert_allclose(land.grad(p), land.batch_grad(p, np.arange(3000)), atol=1e-13)


def test_row_numbers_are_no_input_until_they_are_asked_for(tmp_path):
    rows = [f"{i + 1},{i % 5},{'?' if i == 3 else 'yes' if i % 3 else 'no'}" for i in range(12)]
    (path := tmp_path / "a.csv").write_text("\n".join(["S.no,hours,passed", *rows]))
    land = tw.network(tw.read_table(path), target="passed")
    assert repr(land).startswith("network(<passed from hours; 11 rows>")
    source = {"content": base64.b64encode(path.read_bytes()).decode()}
    for inputs in None, ["S.no", "hours"]:
        found = on_table(source, None, inputs)
        assert found["usable"] == ["S.no", "hours", "passed"]
        assert [c["name"] for c in found["table"]["columns"]] == [*(inputs or ["hours"]), "passed"]


def test_no_column_or_row_is_dropped_in_silence():
    lines = [f"p{i};1,{i + 1:03};{i or ''};{'yes' if i % 3 else 'no'}" for i in range(12)]
    text = "\n".join(["name;price;hours;sold", *lines]).replace(";", "\t")
    source = {"content": base64.b64encode(text.encode()).decode(), "pasted": True}
    answers = on_table(source, None)["question"]["options"]
    assert sorted(answer["value"] for answer in answers) == [",", "."]
    found = on_table(source | {"choices": {"decimal": ","}}, None)
    assert found["remarks"] == ["Not used, being neither numbers nor a few words: name."]
    spec = {"kind": "network", **found["table"]}
    assert repr(from_spec(spec)).startswith("network(<sold from price, hours; 11 rows>, hidden=(8,")
    assert table_facts(spec)["sentences"] == [
        "1 row left out for a missing value.",
        "In sold, 0 = no, 1 = yes.",
    ]


def test_nothing_speaks_of_a_minimum_and_a_vanished_loss_has_not_levelled_off():
    land = tw.network()
    assert "next to nothing" in tw.descend(land, tw.LBFGS(), max_steps=150).explanation
    crept = tw.descend(land, tw.GradientDescent(1e-7), max_steps=100)
    assert crept.explanation.endswith("still falling at the end.")
    assert crept.plot(kind="loss").get_ylabel() == "loss"
    swept = tw.sweep(land, tw.GradientDescent, lr=[0.1, 0.2], max_steps=5)
    assert "minimum" not in f"{swept} {heat(swept, 'loss').label}"


def test_the_boundary_stays_put_however_sure_the_network_is():
    land = tw.network()
    diagram, p = Diagram(land), np.array(land.start)
    sure = np.append(p[:-9], 1e4 * p[-9:])
    np.testing.assert_allclose(*(diagram.boundary(diagram.odds(q)) for q in (p, sure)), atol=1e-9)


def test_a_link_spells_out_only_weights_that_were_changed():
    land = tw.network(hidden=(32, 32, 32))
    usual, moved = tw.Scene(land, [tw.Adam(0.01)]), tw.Scene(land, [tw.Adam(0.01)], 0.1)
    assert "start" not in links.read(usual.link())
    assert [tw.Scene.from_link(scene.link()) for scene in (usual, moved)] == [usual, moved]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"hidden": (33,)}, "units"),
        ({"hidden": "8 8 8 8"}, "up to 3 hidden layers"),
        ({"hidden": "3x32"}, "as in 8, 8"),
        ({"hidden": "-8"}, "as in 8, 8"),
        ({"activation": "gelu"}, "'tanh', 'relu', 'sigmoid'"),
        ({"dataset": "table"}, "'xor'"),
        ({"dataset": TABLE}, "target must name"),
        ({"dataset": TABLE, "target": "name"}, "60 different values"),
        ({"dataset": TABLE | {"x": [*AGE[1:], "7o"]}, "target": "sold"}, "row 60 has '7o'"),
        ({"dataset": TABLE | {"x": AGE * np.inf}, "target": "sold"}, "“x” must hold finite"),
        ({"dataset": TABLE, "target": "sold", "inputs": ["wage"]}, "inputs must name"),
        ({"dataset": TABLE, "target": "income", "classes": True}, "2 to 10 classes"),
        ({"dataset": TABLE | {"y": [*"abcdefghijkl"] * 5}, "target": "y"}, "“y” has 12"),
        ({"dataset": {"y": [f"n{i}" for i in range(999)]}, "target": "y"}, "999 different"),
        ({"dataset": "pinwheel", "loss": "half_mse"}, "3 classes need the log loss"),
        ({"dataset": {"y": AGE}, "target": "y"}, "besides its target"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(tw.InputError, match=words):
        tw.network(**arguments)


def test_the_page_maps_a_networks_step_sizes_as_single_runs_end():
    land = tw.network("xor")
    scene = {"landscape": land.spec, "balls": [{"method": "GradientDescent"}], "max_steps": 20}
    shown, buffers = ask("tuning.tuning_map", scene=scene, names=["lr"], theme="light")
    lr, loss = (
        np.frombuffer(buffers[array["$array"]])[12]
        for array in (shown["axes"][0]["values"], shown["cells"]["loss"])
    )
    assert loss == pytest.approx(tw.descend(land, tw.GradientDescent(lr), max_steps=20).late_loss)


def test_a_notebook_gives_the_explanation_of_the_training():
    run = tw.descend(tw.network("xor", hidden=3), tw.Adam(0.01), max_steps=20)
    assert run.explanation.startswith("The loss went from")
    assert run.explanation in run._repr_html_()


def test_own_data_never_gives_way_to_a_built_in_set():
    table = {"x": [1, 2, 3, 4], 1: [0, 1, 0, 1], "when": np.arange(4).astype("datetime64[D]")}
    for given in {"data": table, "target": "1"}, {"target": "y"}:
        with pytest.raises(tw.InputError, match="own columns first"):
            tw.network(**given)
    assert [label["name"] for label in tw.network(table, target=1).spec["columns"]] == ["x", "1"]


def test_a_rising_held_out_loss_is_called_overfitting():
    random = np.random.RandomState(0)
    table = {name: random.normal(size=60) for name in ("a", "b", "c", "y")}
    for data, overfits in (table, True), (table | {"y": table["a"] - table["b"]}, False):
        run = tw.descend(tw.network(data, target="y", held_out=0.3), tw.Adam(0.01), max_steps=600)
        assert (run.diagnosis == "overfitting") == overfits
