"""A workbook gives what its CSV gives, or a refusal that names the cause."""

import io
import zipfile
from datetime import date, time

import openpyxl
import pytest

from thalweg import InputError, read_table
from thalweg.data.table import parse_table

SHEET = "xl/worksheets/sheet1.xml"
POINTS = [["x", "y"], [1, 1.234], [2, 950]]


def workbook(formats=(), edit=lambda book: None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell, number_format in formats:
            sheet[cell].number_format = number_format
    edit(book)
    book.save(file)
    return file.getvalue()


def edited(content, old, new, part=SHEET):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        assert old in source.read(part)
        for name in source.namelist():
            data = source.read(name)
            target.writestr(name, data.replace(old, new) if name == part else data)
    return file.getvalue()


def test_cells_keep_their_values_and_lines(tmp_path):
    rows = [
        ["Trial 3"],
        [],
        ["when", "at", "mass", "share", "note"],
        [date(2024, 1, 2), time(9, 30), 1.234, 0.07, "a"],
        [date(2024, 2, 1), time(10), 950, 0.125],
        ["Total", None, 951.234],
    ]
    path = tmp_path / "trial.xlsx"
    path.write_bytes(workbook([("D4", "0%"), ("D5", "0.0%"), ("E5", "0")], Trial=rows))
    table = read_table(path)
    assert {table.column(name).label: values.tolist() for name, values in table.items()} == {
        "when (days since 2024-01-02)": [0, 30],
        "at (hours)": [9.5, 10],
        "mass": [1.234, 950],
        "share (%)": [7, 12.5],
    }
    assert [left.line for left in table.left_out] == [1, 6]


def test_the_first_sheet_with_numbers_is_read_unless_another_is_chosen():
    content = workbook(Cover=[["Read me"]], A=POINTS, B=[["u", "v"], [3, 4], [5, 7]])
    table = parse_table(content)
    assert (table.sheet, table.sheets, list(table)) == ("A", ["Cover", "A", "B"], ["x", "y"])
    assert "of the sheet “A”" in table.report
    assert (
        list(parse_table(content, sheet="B")) == list(parse_table(content, sheet=2)) == ["u", "v"]
    )
    with pytest.raises(InputError, match="one of 'Cover', 'A', 'B'"):
        parse_table(content, sheet="C")


def test_notes_and_hidden_sheets_give_way_to_the_table():
    notes = [["Measured on", date(2024, 1, 2)], ["Room", 12], ["Version", 2]]

    def hide(book):
        book["Old"].sheet_state = "hidden"

    assert parse_table(workbook(edit=hide, Old=POINTS, Notes=notes, A=POINTS)).sheet == "A"


@pytest.mark.parametrize("total", [[10, 114], [7, 14]])
def test_hidden_rows_are_left_out_and_listed(total):
    def hide(book):
        book["A"].row_dimensions[4].hidden = True

    rows = [["n", "x", "y"], ["a", 1, 2], ["b", 2, 4], ["c", 3, 100], ["d", 4, 8], ["Sum", *total]]
    table = parse_table(workbook(edit=hide, A=rows))
    assert (table["y"].tolist(), table.doubtful) == ([2, 4, 8], True)
    assert [(left.line, left.reason) for left in table.left_out] == [(4, "hidden"), (6, "total")]


def test_a_merged_cell_counts_in_each_of_its_rows():
    def merge(book):
        for cells in "A1:A2", "A3:A5", "A6:A8":
            book["A"].merge_cells(cells)

    rows = [["dose", "y"], [None, "(mm)"], *([5 * (1 + i // 3), i] for i in range(6))]
    table = parse_table(workbook(edit=merge, A=rows))
    assert table["dose"].tolist() == [5, 5, 5, 10, 10, 10]


def test_times_run_on_past_midnight():
    rows = [["t", "y"], *([hour / 24, hour] for hour in (22, 23, 24, 25.5))]
    formats = [(f"A{line}", "h:mm") for line in range(2, 6)]
    assert parse_table(workbook(formats, A=rows))["t"].tolist() == [22, 23, 24, 25.5]


def test_a_formula_gives_its_saved_value_or_a_message():
    content = workbook(A=[*POINTS, [3, "=A4*2"]])
    with pytest.raises(InputError, match="cell B4 of “A” has no saved value"):
        parse_table(content)
    saved = edited(content, b"</f><v />", b"</f><v>6</v>")
    assert parse_table(saved)["y"].tolist() == [1.234, 950, 6]
    empty = edited(content, b'<c r="B4">', b'<c r="B4" t="str">')
    assert [left.reason for left in parse_table(empty).pick("y").left_out] == ["missing value"]


def with_rows(xml):
    return edited(workbook(A=POINTS), b"</sheetData>", xml + b"</sheetData>")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: workbook(A=POINTS)[:-200], "damaged"),
        (lambda: with_rows(b"<row><c>"), "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "password"),
        (lambda: with_rows(b" " * 2**26), "unpacks to more than 64 MB"),
        (lambda: with_rows(b"<row><c><v>1</v></c></row>" * 202_000), "200,000 rows"),
        (lambda: with_rows(b'<row r="999999999"><c><v>1</v></c></row>'), "200,000 rows"),
        (lambda: workbook(A=[[1] * 1001] * 3), "limit is 1,000"),
        (lambda: workbook(A=[[1, "word " * 6000]] * 800), "larger than 20 MB"),
        (lambda: workbook(A=[]), "empty"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        parse_table(content())
