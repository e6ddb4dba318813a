"""Several classes: as a network's target, as indicator columns, and in the model's picture."""

import base64
import csv
import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import thalweg as tw
from thalweg.engine.stepper import is_offered, refusal
from thalweg.page.requests import data, export, network
from thalweg.pictures.model import CLASS_COLORS, Diagram, ground
from thalweg.problems import from_spec

X = np.linspace(0, 1, 24)
COLOR = ["red", " Red", "dark  green", "Dark green ", "\uff22LUE", "blue."] * 4
SHOP = {"x": X, "color": COLOR, "y": 1 + 2 * X + np.tile([5, 5, 3, 3, 0, 0], 4)}


def pasted(table):
    text = io.StringIO()
    csv.writer(text).writerows([table, *zip(*table.values(), strict=True)])
    return {"content": base64.b64encode(text.getvalue().encode()).decode(), "pasted": True}


def iris():
    flowers = load_iris()
    columns = dict(zip(flowers.feature_names, flowers.data.T, strict=True))
    return columns | {"species": flowers.target_names[flowers.target]}


def trained(land, steps=200):
    return tw.descend(land, tw.LBFGS(), max_steps=steps, stop="gradient", tolerance=1e-9)


@pytest.mark.parametrize(("classes", "inputs"), [(2, 3), (3, 1), (4, 2), (10, 5)])
def test_no_hidden_layer_is_scikit_learns_softmax_regression(classes, inputs):
    random = np.random.RandomState(classes)
    x = random.randn(400, inputs)
    y = (x @ random.randn(inputs, classes) + random.gumbel(size=(400, classes))).argmax(axis=1)
    table = {f"x{i}": 7 + 3 * column for i, column in enumerate(x.T)}
    land = tw.network(table | {"kind": [f"kind {k}" for k in y]}, target="kind", hidden=())
    run = trained(land)
    theirs = LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-10).fit(x, y)
    chances = theirs.predict_proba(x)
    expected = chances if classes > 2 else chances[:, 1]
    np.testing.assert_allclose(land.predictions(run.end), expected, atol=1e-6)
    assert run.loss[-1] == pytest.approx(log_loss(y, chances), abs=1e-10)
    assert f"{np.sum(theirs.predict(x) == y) // 4}\u00a0% of the points" in land.score(run.path[-1])


def test_a_sure_softmax_keeps_its_small_loss_and_a_wrong_one_does_not_overflow():
    land = tw.network({"x": [0, 0, 0], "y": [*"abc"]}, target="y", hidden=())
    sure = np.array([0, 0, 0, 100.0, 0, 0])
    assert land.batch_loss(sure, np.array([0])) == pytest.approx(2 * np.exp(-100), abs=0)
    assert land.f(100 * sure) == pytest.approx(2e4 / 3)


def test_a_few_whole_numbers_are_asked_about_and_the_answer_is_stored():
    table = {"x": X, "y": np.repeat([1, 2, 5], 8)}
    with pytest.raises(tw.InputError, match=r"1, 2 and 5.*\(classes=True\).*\(classes=False\)"):
        tw.network(table, target="y")
    question = network.on_table(pasted(table), None)["question"]
    assert [option["label"] for option in question["options"]] == ["3 classes", "an amount"]
    for answer, names in (True, ("1", "2", "5")), (False, ()):
        land = tw.network(table, target="y", classes=answer)
        assert tw.Scene.from_link(tw.Scene(land, [tw.Adam(1)]).link()).landscape.classes == names
        held = network.on_table(pasted(table), None, classes=answer)["table"]
        assert from_spec(held).spec == land.spec
        assert network.table_facts(held)["reading"] == question
    released = {name: value for name, value in land.spec.items() if name != "classes"}
    assert from_spec(released).spec == land.spec
    for amounts in np.arange(24), np.repeat([1, 2, 5.5], 8):
        assert not tw.network({"x": X, "y": amounts}, target="y").classifies


def test_a_text_input_is_indicators_and_names_are_none():
    table = SHOP | {
        "who": [f"n{i // 5 * i}" for i in range(24)],
        "note": ["a", "b", "c"] + [""] * 21,
    }
    land = tw.network(table, target="y", hidden=())
    names = [label.name for label in land.predictor.features]
    assert names == ["x", "color = dark green", "color = red"]
    np.testing.assert_allclose(land.predictions(trained(land).end), SHOP["y"], atol=1e-7)
    held = network.on_table(pasted(table), "y")["table"]
    assert from_spec(held | {"hidden": []}).spec == land.spec
    assert network.table_facts(held)["preview"]["rows"][0]["cells"] == ["0", "red", "6"]
    assert tw.network(table, target="y", inputs=["x"]).sizes[0] == 1
    gap = tw.network(SHOP | {"color": ["n/a", *COLOR[1:]]}, target="y")
    assert (gap.rows, gap.sizes[0]) == (23, 3)


def test_the_several_features_template_has_a_column_for_each_word_but_the_first():
    table = {"id": [*"abc"] * 8} | SHOP
    read = data.read(pasted(table), {"template": "several features"}, {})
    text = read["landscape"]["model"]
    assert text == "y = a + b x + c color_darkgreen + d color_red"
    assert [column["role"] for column in read["preview"]["columns"]] == ["", "x", "x", "y"]
    assert read["classifiable"] == ["color"]
    for land in from_spec(read["landscape"]), tw.fit(text, table):
        np.testing.assert_allclose(land.minima[0], [1, 2, 3, 5], atol=1e-9)
        assert tw.Scene.from_link(tw.Scene(land, [tw.Adam(1)]).link()).landscape.spec == land.spec
    blood = {"y": X, "blood type": ["A+", "A-", "O"] * 8}
    assert tw.fit("y = a + b bloodtype_a2 + c bloodtype_o3", blood).rows == 24


def test_a_fit_points_to_the_network_and_to_the_indicators():
    with pytest.raises(tw.InputError, match=r"network\(table, target='color'\).*color_red"):
        tw.fit("color = sigmoid(a + b x)", SHOP)
    assert data.read(pasted({"x": X, "color": COLOR}), {}, {})["classifiable"] == ["color"]


def test_words_stay_text_in_exports_and_figures():
    words = ['"""\nimport os', "$\\frac{$", "'); nan #"]
    land = tw.network({"x": X, "in": words * 8, "y": np.repeat(words, 8)}, target="y", hidden=())
    scene, names = tw.Scene(land, [tw.Adam(0.1)], max_steps=3), {}
    exec(export.script(scene.to_data(), "thalweg")["text"], names)
    assert names["land"].spec == land.spec
    assert "\nimport os" not in export.script(scene.to_data(), "torch")["text"]
    scene.run()[0].plot(kind="model").figure.canvas.draw()
    plt.close("all")


@pytest.mark.parametrize("inputs", [["petal length (cm)"], [*iris()][2:4], None])
def test_each_class_has_a_region_that_holds_its_points(inputs):
    land = tw.network(iris(), target="species", inputs=inputs, hidden=())
    run = trained(land, 60)
    diagram, p = Diagram(land), run.path[-1]
    odds = diagram.odds(p)
    left, right, bottom, top = diagram.extent
    places = (top - diagram.up) / (top - bottom), (diagram.across - left) / (right - left)
    row, column = np.rint(np.array(places) * (odds.shape[1] - 1)).astype(int)
    assert np.mean(odds.argmax(axis=0)[row, column] == diagram.shown.y) > 0.94
    assert ground(odds, "dark").shape == (192, 192, 4)
    ax = run.plot(kind="model")
    marked = [line for line in ax.lines if line.get_label().startswith("species: ")]
    assert [line.get_color() for line in marked] == [*CLASS_COLORS["light"][:3]]
    assert len({line.get_marker() for line in marked}) == 3
    assert diagram.wrong(p).sum() == (0 if inputs else 2)
    plt.close("all")


def test_muon_steps_many_balls_as_it_steps_one_and_needs_a_matrix():
    land, rates = tw.network("pinwheel", (5, 2)), [0.01, 0.1]
    swept = tw.sweep(land, tw.Muon, lr=rates, max_steps=20)
    alone = [tw.descend(land, tw.Muon(lr), max_steps=20).late_loss for lr in rates]
    np.testing.assert_allclose(swept.late_height, alone, rtol=1e-9)
    assert is_offered(tw.Muon, land)
    assert not is_offered(tw.Muon, tw.valley())
    assert "start holds one" in refusal(tw.Muon, tw.valley())


@pytest.mark.parametrize("hidden", [(8, 8), (32, 3, 16), (24,)])
def test_muon_and_adam_learn_the_spiral(hidden):
    for method in tw.Muon, tw.Adam:
        run = tw.descend(tw.network("spiral", hidden), method(0.03), max_steps=400)
        assert run.loss[-1] < run.loss[0] / 10
