"""What the page is told about a table."""

import base64
import io
import math
import re

import openpyxl
import pytest

import thalweg as tw
from thalweg.page.requests import data, fitting, model
from thalweg.problems import from_spec


def read(content, wanted=None, present=None, **choices):
    pasted = isinstance(content, str)
    encoded = base64.b64encode(content.encode() if pasted else content).decode()
    return data.read(
        {"content": encoded, "pasted": pasted, "choices": choices}, wanted or {}, present or {}
    )


def details(landscape):
    return next(fitting.details(landscape))


def test_the_preview_has_the_ends_of_every_column_and_each_line_left_out():
    rows = [
        f"2024-03-0{day},{'' if day == 4 else 90 - day} kg,ok".replace(", kg", ",")
        for day in range(1, 10)
    ]
    reply = read("\n".join(["My diet", "date,weight,mood", *rows]))
    preview = reply["preview"]
    assert preview["columns"] == [
        {"name": "date", "short": "", "measure": "days since 2024-03-01", "role": "x"},
        {"name": "weight", "short": "", "measure": "kg", "role": "y"},
        {"name": "mood", "short": "", "measure": "", "role": ""},
    ]
    assert [row and row["number"] for row in preview["rows"]] == [3, 4, 5, None, 9, 10, 11]
    assert preview["rows"][-1]["cells"] == ["2024-03-09 → 8", "81", "ok"]
    assert [(row["place"], row["reason"]) for row in preview["leftOut"]["rows"]] == [
        ("Line 1:", "above the table"),
        ("Line 6:", "missing value"),
    ]

    of_scene = data.read({"landscape": reply["landscape"]}, {}, {})["preview"]
    assert of_scene["columns"] == preview["columns"][:2]
    assert [row and row["number"] for row in of_scene["rows"]] == [1, 2, 3, None, 7, 8, 9]
    assert of_scene["rows"][-1]["cells"] == ["8", "81"]


@pytest.mark.parametrize(
    ("text", "keyword", "slopes"),
    [
        ("Year\tSales\n2019\t1,200\n2020\t1,350", "decimal", [0.15, 150]),
        ("day,n\n01/02/2024,0\n01/04/2024,60", "day_first", [1, 30]),
        ("at,n\n22:00,2\n23:00,1\n00:00,0", "midnight", [-1, 22 / 338]),
    ],
)
def test_each_answer_to_a_question_gives_its_own_line(text, keyword, slopes):
    reply = read(text)
    assert "landscape" not in reply
    assert reply["question"]["keyword"] == keyword
    assert keyword not in reply["problem"]
    lands = [
        from_spec(read(text, **{keyword: answer["value"]})["landscape"])
        for answer in reply["question"]["options"]
    ]
    assert sorted(land.minima[0][1] for land in lands) == pytest.approx(slopes)


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("1 3\n2 5", "y = a + b x"),
        ("1 3 4\n2 5 1", "y = a + b x1"),
        ("area,rooms,price\n1,3,4\n2,5,1", "price = a + b area"),
        ("t,v,std dev,v_err\n1,3,4,1\n2,5,1,2", "v = a + b t"),
        ("x,y,z\n1,3,4\n2,5,1", "y = a + b x"),
        ("a,b\n1,3\n2,5", "b = b0 + b1 a"),
        ("Floor area (m²),Price ($)\n1,3\n2,5", "price = a + b floor_area"),
        ("hours,passed\n1,no\n2,yes\n3,no", "passed = sigmoid(a + b hours)"),
    ],
)
def test_a_new_table_gets_a_model_in_its_own_names(text, model):
    landscape = read(text)["landscape"]
    assert landscape["model"] == model
    assert len(from_spec(landscape).names) == 2


HOUSES = "id,Area (m²),Area (ft²),sold,owner,price\n" + "".join(
    f"{n},{n * n % 7 + 1},{n * n % 11},{'yes' if n % 3 else 'no'},secret {n}z,{n * 7 % 13 + 1}\n"
    for n in range(1, 13)
)


def test_every_template_fits_with_its_own_loss_and_holds_no_other_column():
    wanted = {"x": "area_b", "y": "price"}
    menus = read(HOUSES, wanted)
    assert len(menus["templates"]) == 6
    for template in menus["templates"]:
        reply = read(HOUSES, wanted | {"template": template}, {"loss": "log_sum"})
        landscape = reply["landscape"]
        land = from_spec(landscape)
        assert reply["template"] == template
        assert land.objective.loss.classifies == ("logistic" in template)
        assert {*land.names} <= {*"abcd"}
        assert len(landscape["data"]) == (4 if "several" in template else 2)
        assert "owner" not in str(landscape)


def test_a_model_is_kept_for_a_new_table_only_if_its_columns_are_there():
    present = read("t,u,v\n1,2,3\n2,3,5", {"model": "v = k t u"})["landscape"]
    wanted = {"keep": "v = k t u"}
    assert read("t,u,v\n4,2,3\n2,3,5", wanted, present)["landscape"]["model"] == "v = k t u"
    assert read("t,v\n4,2\n2,3", wanted, present)["landscape"]["model"] == "v = a + b t"


def test_a_parameter_that_looks_like_an_unused_column_is_asked_about():
    [slip] = read(HOUSES, {"model": "price = a + b area + c solt"})["slips"]
    assert slip.startswith("solt is no column")
    assert slip.endswith("Did you mean sold?")
    assert read(HOUSES, {"model": "price = base + rate area"})["slips"] == []


def test_a_fault_in_a_typed_model_points_into_it():
    with pytest.raises(tw.InputError, match="no column") as refusal:
        read(HOUSES, {"model": "log(prize) = a + b area"})
    assert vars(refusal.value)["position"] == 4


@pytest.mark.parametrize("scaling", ["raw", "centered", "standardized"])
def test_a_line_fit_has_the_same_result_table_in_the_data_s_own_units(scaling):
    land = tw.line_fit(scaling=scaling)
    assert [value for value, _ in details(land.spec)["best"]] == ["0.3784793256", "2.104712251"]
    cells = fitting.standing(land.spec, list(land.start), 0, 1)["cells"]
    shown = [float("".join(cell).replace("−", "-")) for cell in cells]
    assert shown == pytest.approx(land.line(*land.start))


def test_a_ball_s_digits_count_only_as_far_as_the_best_fit_shares_them():
    landscape = read("x,y\n1,3\n2,5\n3,7")["landscape"]
    assert details(landscape)["best"] == [["1", "0"], ["2", "0"]]
    on_the_way = fitting.standing(landscape, [1.0012345, 25.0], 9, 1)["cells"]
    assert on_the_way == [["1.00", "12345", ""], ["", "25", ""]]
    arrived = fitting.standing(landscape, [1 + 3e-8, 2 - 4e-8], 9, 1)["cells"]
    assert arrived == [["1", "", ""], ["2", "", ""]]


def test_the_hard_cases_are_named():
    separable = details(read("t,won\n1,no\n2,no\n3,yes")["landscape"])
    assert separable["best"] is None
    assert "separable" in separable["remarks"][0]
    twins = details(read("x,y\n1,3\n2,5\n3,8", {"model": "y = a + b x + c x"})["landscape"])
    assert [list(map(bool, row)) for row in twins["best"]] == [[True] * 2, [False] * 2, [False] * 2]
    assert "b and c" in twins["remarks"][0]


@pytest.mark.parametrize(
    ("options", "written"),
    [
        ({}, "f=12N∑(ŷi−yi)2"),
        ({"loss": "mse"}, "f=1N∑(ŷi−yi)2"),
        ({"loss": "sse", "ridge": 0.3}, "f=∑(ŷi−yi)2+0.32∑pj2"),
    ],
)
def test_the_loss_is_written_out(options, written):
    def text(tree):
        return tree if isinstance(tree, str) else "".join(map(text, tree[1:]))

    assert (
        text(["math", *details({"kind": "fit", "model": "y = a x", **options})["loss"]]) == written
    )


def test_a_refusal_still_offers_the_choices_that_could_mend_it():
    reply = read("a\tb\tc\n1\t5\t1,200\n2\t7\t1,300")
    assert "more than one reading" in reply["problem"]
    assert reply["columns"] == ["a", "b", "c"]

    reply = read("Größe;n\n1;2\n2;3".encode("cp1252"), encoding="utf-8")
    assert "encoding" in reply["problem"]
    assert [(c["keyword"], c["value"]) for c in reply["offered"]] == [("encoding", "utf-8")]

    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append([1, "=A1*2"])
    book.create_sheet("Words").append(["none"])
    book.save(file)
    for choices, sheet in ({}, "Sheet"), ({"sheet": "Words"}, "Words"):
        reply = read(file.getvalue(), **choices)
        [offered] = reply["offered"]
        assert reply["problem"]
        assert offered["value"] == sheet
        assert [option["value"] for option in offered["options"]] == ["Sheet", "Words"]


def finished(job):
    try:
        while True:
            next(job)
    except StopIteration as end:
        return end.value


def spelled(tree):
    return tree if isinstance(tree, str) else "".join(map(spelled, tree[1:]))


def equation_of(shown):
    return re.sub("[\u2061\u2062\u2009]", "", spelled(shown["equation"]))


def test_a_result_has_the_digits_that_its_errors_support():
    shown = details(read("x,y\n1,9.1\n2,6.9\n3,5.2\n4,2.8\n5,1.1")["landscape"])
    assert shown["rounded"] == [["11.05", "0.20"], ["−2.010", "0.060"]]
    assert equation_of(shown) == "y=11.05−2.010x"
    a, b = (line.split("\t") for line in shown["copied"].splitlines()[1:])
    assert [float(a[1]), float(b[1]), float(b[2])] == pytest.approx(
        [11.05, -2.01, (0.107 / 3 / 10) ** 0.5], rel=1e-12
    )
    tiny = details(read("x,y\n1,9.1e-9\n2,6.9e-9\n3,5.2e-9\n4,2.8e-9\n5,1.1e-9")["landscape"])
    assert tiny["rounded"][1] == ["−2.010·10⁻⁹", "0.060·10⁻⁹"]
    exact = details(read("x,y\n1,3\n2,5\n3,7")["landscape"])
    assert (exact["rounded"], equation_of(exact)) == ([["1", ""], ["2", ""]], "y=1+2x")


def test_the_equation_keeps_the_digits_that_it_needs_to_pass_through_the_data():
    shown = details(read("x,y\n2019,1200\n2020,1350\n2021,1500\n2022,1720")["landscape"])
    assert shown["rounded"] == [["−344000", "24000"], ["171", "12"]]
    a, b = map(float, equation_of(shown)[2:-1].replace("−", "-").split("+"))
    assert a + b * 2020.5 == pytest.approx(1442.5, abs=3)


def test_two_minus_signs_cancel_in_the_equation():
    rows = "".join(f"{x},{2 * math.exp(x / 2)}\n" for x in range(5))
    shown = details(read(f"x,y\n{rows}", {"model": "y = a exp(-k x)"})["landscape"])
    assert equation_of(shown) == "y=2exp(0.5x)"


def test_the_residuals_are_those_of_the_best_fit():
    plot = model.residuals(read("x,y\n1,1\n2,4\n3,4")["landscape"])["plot"]
    assert plot["up"] == pytest.approx([-0.5, 1, -0.5])
    assert model.residuals(read("x,y\n1,3\n2,5\n3,7")["landscape"])["plot"] is None


def test_the_best_fit_is_in_front_until_a_ball_runs():
    landscape = read("x,y\n1,1\n2,4\n3,4")["landscape"]
    shown = finished(model.picture(landscape, [1], [[0, 0]], "light", True, waiting=True))
    assert [ball["number"] for ball in shown["balls"]] == [1, 0]
    assert shown["balls"][1]["predicted"] == pytest.approx([1.5, 3, 4.5])
    assert shown["scores"] == ["Ball: loss 5.5"]
