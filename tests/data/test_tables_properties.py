"""A generated table, written in any supported way, reads back the same or raises a question."""

import csv
import io
import random
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pytest

from thalweg.data import Question
from thalweg.data.table import parse_table

WORDS = [
    "Total", "Average", "Sum", "mean", "Grand total", "#2 pencil", "# of cats", "% off", "// b",
    "NA", "x", "y", "Data:", "sep=", "May", "a, b", "a;b", "a|b", 'a 12" pipe', "two\nlines",
    "Größe", "", "-", "room 1 2 b", "Source: a survey", "kg",
]  # fmt: skip
NUMBERS = ["{:.0f}", "{:.2f}", "{:.3f}", "{:,.0f}", "{:,.2f}", "{:.4e}", "${:,.2f}", "{:.1f}%"]
DATES = {
    "%Y-%m-%d": None, "%d %b %Y": None, "%B %d, %Y": None, "%Y%m%d": None, "%d.%m.%Y": True,
    "%d/%m/%Y": True, "%m/%d/%Y": False, "%m/%d/%y": False, "%d-%m-%y": True, "%y-%m-%d": "year",
    "%Y-%m-%dT%H:%M:%SZ": None, "%m/%d/%Y %I:%M %p": False,
}  # fmt: skip


def numbers(rng, count, decimal):
    form, scale = rng.choice(NUMBERS), 10 ** rng.randint(2, 7)
    low = rng.choice([-1, 0.1])
    cells = [form.format(rng.uniform(low, 1) * scale) for _ in range(count)]
    values = [float(cell.strip("$%").replace(",", "")) for cell in cells]
    if decimal == ",":
        cells = [cell.translate(str.maketrans(".,", ",.")) for cell in cells]
    if count > 5 and rng.random() < 0.3:
        gap = rng.randrange(count)
        cells[gap], values[gap] = rng.choice(["", "NA", "#N/A"]), np.nan
    return cells, values


def generated(rng):
    """Give columns of cells, the values that they stand for, and the true answers."""
    count, decimal = rng.randint(3, 12), rng.choice(".,")
    made = {
        name: numbers(rng, count, decimal) for name in ("mass", "price", "v")[: rng.randint(2, 3)]
    }
    form = rng.choice(list(DATES))
    if rng.random() < 0.5:
        days = sorted(rng.sample(range(rng.choice([12, 400])), count))
        cells = [f"{datetime(2023, 1, 1) + timedelta(day):{form}}" for day in days]
        made["when"] = cells, [day - days[0] for day in days]
    columns = [[name, *cells] for name, (cells, _) in made.items()]
    columns += [
        [name, *rng.choices(WORDS, k=count)] for name in ("who", "note")[: rng.randint(0, 2)]
    ]
    rng.shuffle(columns)
    expected = {name: values for name, (_, values) in made.items()}
    return columns, expected, {"decimal": decimal, "day_first": DATES[form]}


def written(rng, rows, decimal):
    if rng.random() < 0.3:
        rows.insert(rng.randrange(1, len(rows)), rng.choice([[], [""] * len(rows[0])]))
    rows[:0] = rng.choice([[], [], [["Trial 3"], []], [["Survey of 2024"], ["Made by", "me"], []]])
    if rng.random() < 0.1:
        book, file = openpyxl.Workbook(), io.BytesIO()
        for row in rows:
            book.active.append(row)
        book.save(file)
        return file.getvalue()
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=rng.choice(",;\t" if decimal == "." else ";\t"),
        lineterminator="\r\n",
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(rows)
    ended = text.getvalue().replace("\r\n", rng.choice(["\n", "\r\n", "\r"]))
    return ended.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def answered(content, truth):
    """Read as a visitor does, who answers only what is asked."""
    answers = {}
    while True:
        table = parse_table(content, **answers)
        try:
            return table, dict(table)
        except Question as question:
            asked, offered = question.keyword, dict(question.readings)
        assert asked not in answers
        assert truth[asked] in offered
        answers[asked] = truth[asked]


def check_round_trip(seed):
    rng = random.Random(seed)
    columns, expected, truth = generated(rng)
    content = written(rng, [list(row) for row in zip(*columns, strict=True)], truth["decimal"])
    table, values = answered(content, truth)
    assert [column.name for column in table.columns] == [name for name, *_ in columns], content
    np.testing.assert_equal(values, expected, err_msg=repr(content))
    assert {left.reason for left in table.left_out} <= {"above the table"}, content


@pytest.mark.parametrize("first", range(0, 600, 200))
def test_a_table_reads_back_the_same_whatever_its_words(first):
    for seed in range(first, first + 200):
        check_round_trip(seed)


def test_a_workbooks_short_row_is_no_comment():
    check_round_trip(3930)
