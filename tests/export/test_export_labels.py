"""A fit's column names, units and origin of dates go wherever its scene goes, and stay text."""

import ast
import base64
import csv
import io

import numpy as np
import pytest
from matplotlib.figure import Figure

import thalweg as tw
from thalweg.export.tables import write_csv
from thalweg.page.requests import export

DATE = {"name": "date", "unit": "days", "origin": "2024-03-01"}
WEIGHT = {"name": '=w"""$a$ <b>\\', "unit": "kg"}
TITLE = f"Line fit of {WEIGHT['name']} (kg) against date (days since 2024-03-01)"


def scene_of(count):
    x = np.arange(float(count))
    land = tw.line_fit(x, 80 - x / 4, "standardized", columns=[DATE, WEIGHT])
    return tw.Scene(land, [tw.Newton()])


@pytest.mark.parametrize("count", [5, 600], ids=["in the link", "stored"])
def test_labels_survive_a_file_a_link_and_both_scripts(count, tmp_path):
    scene_of(count).save(tmp_path / "scene.json")
    content = base64.b64encode((tmp_path / "scene.json").read_bytes()).decode()
    data = tw.Scene.from_link(export.open_scene_file(content)["fragment"]).to_data()
    assert data["landscape"]["columns"] == [DATE, WEIGHT]
    assert export.captions(data)["title"] == TITLE

    (tmp_path / "again.json").write_text(export.scene_file(data, "")["text"], encoding="utf-8")
    assert tw.Scene.load(tmp_path / "again.json") == scene_of(count)

    variables = {}
    exec(export.script(data, "thalweg")["text"], variables)
    assert variables["scene"] == scene_of(count)
    in_torch = export.script(data, "torch")["text"]
    assert "# X is date (days since 2024-03-01).\n" in in_torch
    assert WEIGHT["name"] in in_torch
    assert "<b>" not in ast.unparse(ast.parse(in_torch))


def test_a_line_break_in_a_name_cannot_end_a_comment():
    scene = tw.Scene(tw.line_fit([1, 2], [3, 5], columns=["a\nimport os", "b"]), [tw.Newton()])
    assert "# X is a import os.\n" in export.script(scene.to_data(), "torch")["text"]


def test_the_csv_gives_the_line_in_the_columns_own_names_and_units():
    scene, file = scene_of(5), io.StringIO()
    write_csv(scene, scene.run(), file)
    *_, last = csv.DictReader(io.StringIO(file.getvalue()))
    weight = f"{WEIGHT['name']} (kg)"
    assert float(last[f"intercept: {weight}"]) == pytest.approx(80)
    assert float(last[f"slope: {weight} per date (days since 2024-03-01)"]) == pytest.approx(-0.25)


def test_a_figure_and_a_notebook_show_them_as_text():
    [run] = scene_of(5).run()
    assert run.plot(Figure().add_subplot()).get_title() == TITLE.replace("$", r"\$")
    assert "&lt;b&gt;\\ (kg) against date (days since 2024-03-01)" in run._repr_html_()
