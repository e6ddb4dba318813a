"""Tables as people save them give the clean file's points, or a message that names the cause."""

import io
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from thalweg import InputError, read_points, read_table
from thalweg.data import Question
from thalweg.data.decoding import decoded
from thalweg.data.files import DataWarning
from thalweg.data.table import parse_table


def parsed(content, **choices):
    return parse_table(content.encode() if isinstance(content, str) else content, **choices)


def picked(content, **choices):
    table = parsed(content, **choices)
    return table.pick(*table.suggested)


def points(content, **choices):
    return [values.tolist() for values in picked(content, **choices).values]


@pytest.fixture
def save(tmp_path):
    def saved(content):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


X, Y = [1, 2.5, 4], [1234.5, -2.25, 7]
CLEAN = "x,y\n1,1234.5\n2.5,-2.25\n4,7\n"
BODY = CLEAN.removeprefix("x,y\n")
GERMAN = "Größe;Preis €\n1;1.234,5 €\n2,5;-2,25 €\n4;7 €\n"
SAME = {
    "clean": CLEAN,
    "no header": BODY,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " "),
    "comma and space": CLEAN.replace(",", " , "),
    "aligned": "  wind speed   y\n    1    1234.5\n  2.5     -2.25\n    4         7\n",
    "aligned by tabs": "1\t\t1234.5\n2.5\t-2.25\n4\t\t7\n",
    "decimal commas": "1;1234,5\n2,5;-2,25\n4;7",
    "decimal commas and spaces": "1 1234,5\n2,5 -2,25\n4 7",
    "quoted decimal commas": 'x,y\n1,"1234,5"\n"2,5","-2,25"\n4,7',
    "thousands": 'x,y\n1,"1,234.5"\n2.5,-2.25\n4,7',
    "french": "x\ty\n1\t1\u202f234,5\n2,5\t−2,25\n4\t7",
    "swiss": "x;y\n1;1'234.5\n2.5;2.25-\n4;7",
    "accounts": "x\ty\n1\t$1,234.50\n2.5\t(2.25)\n4\t7.00",
    "percent": "x,y\n1%,1234.5\n2.5 %,-2.25\n4%,7",
    "exponents": "x,y\n1E+00,1.2345×10³\n25e-1,-2.25\n４,7",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": "Trial 3, March 2024\nExported,2024-03-05\n\n" + CLEAN,
    "title without header": "My data\n\n" + BODY,
    "units row": "x,y\n(s),(m)\n" + BODY,
    "comments": '# a 12" pipe, 3, 4\nx,y\n1,1234.5\n# 8,9\n2.5,-2.25\n\n,,\n4,7\n',
    "footer": CLEAN + "Total,1239.25\nSource: a survey\n",
    "labelled total": "who,x,y\na,1,1234.5\nb,2.5,-2.25\nc,4,7\nTotal,7.5,1239.25",
    "note on two lines": 'x,y,note\n1,1234.5,"one,\ntwo"\n2.5,-2.25\n4,7,3;4',
    "markdown": "| x | y |\n|---|---|\n| 1 | 1234.5 |\n| 2.5 | -2.25 |\n| 4 | 7 |",
    "pairs": "(1, 1234.5)\n(2.5,-2.25)\n(4, 7)",
    "pairs in a row": "(1,1234.5), (2.5,-2.25), (4,7)",
    "lists": "x = [1, 2.5, 4]\ny = np.array([1234.5, -2.25,\n    7])",
    "R's vectors": "x <- c(1,2.5,4)\ny <- c(1234.5,-2.25,7)",
    "MATLAB's rows": "x = [1 2.5 4];\ny = [1234.5 -2.25 7];",
    "a script": "import numpy as np\nx = np.array([1, 2.5, 4])  # s\ny = [1234.5, −2.25, 7]",
    "MATLAB's columns": "x = [1; 2.5; 4];\ny = [1234.5; -2.25; 7];",
    "MATLAB's matrix": "A = [\n1 1234.5\n2.5 -2.25\n4 7\n];",
    "a matrix in a line": "[1,1234.5;2.5,-2.25;4,7]",
    "a list among the titles": "range = [0, 10]\n" + CLEAN + "Source: a survey (2020)",
    "an array's repr": "array([[1, 1234.5],\n       [2.5, -2.25],\n       [4, 7]])",
    "a separator after each row": "who;x;y\na;1;1234,5;\nb;2,5;-2,25;\nc;4;7;",
    "a note beside one row": "t\tv\n1\t1234.5\n2.5\t-2.25\tcheck\n4\t7",
    "y before x": "id,Y,X\n1,1234.5,1\n2,-2.25,2.5\n3,7,4",
    "R": '"x" "y"\n"1" 1 1234.5\n"2" 2.5 -2.25\n"3" 4 7',
    "numeric name": "age,2020\n" + BODY,
    "years as names": "2020,2021\n" + BODY,
    "numbers above the header": "1,10\n" + CLEAN,
    "utf-8 minus": CLEAN.replace("-", "−").encode(),
    **{
        code: GERMAN.encode(code)
        for code in ("utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman")
    },
    "cp1251": GERMAN.replace("Größe", "Размер").encode("cp1251"),
    "pounds": CLEAN.replace(",1234", ",£1234").replace(",7", ",£7").encode("cp1252"),
    "arabic digits": CLEAN.replace("7", "٧"),
    "a header padded with NULs": CLEAN.replace("y", "y" + "\0" * 61),
    "one NUL": GERMAN.replace("€\n", "€\0\n", 1).encode("cp1252"),
    "Mathematica": "{{1, 1234.5}, {2.5, -2.25}, {4, 7}}",
    "comma and tab": CLEAN.replace(",", ",\t"),
    "tabs and spaced names": "a b\tx\ty\nRun 1 2\t1\t1234.5\nRun 2 3\t2.5\t-2.25\nRun 3 4\t4\t7",
    "semicolons in every note": "x,y,n\n1,1234.5,3;4\n2.5,-2.25,5;6\n4,7,7;8",
    "a long preamble": "Range of channel: 10 V\n" * 9 + CLEAN,
    "header again": CLEAN.replace("\n4,", "\nx,y\n4,"),
    "cp932": CLEAN.replace("x,y", "身長,体重").encode("cp932"),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_every_spelling_gives_the_same_points(content):
    assert points(content) == [X, Y]
    assert not picked(content).doubtful


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (BODY, ["column 1", "column 2"]),
        ("# t v\n" + BODY.replace(",", " "), ["t", "v"]),
        ("Run 1,\nt,v\ns,m\n" + BODY, ["t", "v"]),
        ("x\ty\n1\t2\t\n2\t4\t0.5\n3\t7\t\n4\t9\t\n5\t8\t", ["x", "y", "column 3"]),
        ("time,volt\nsec,V\n" + BODY, ["time", "volt"]),
        ("x\ty\n1\t5\n2\t6\tcheck\n3\t8\n4\t9", ["x", "y"]),
        ("who;height;weight\nAl;170;65;\nBo;180;80;\nCy;160;55;", ["height", "weight"]),
        ("t,c\ns,mM\n" + BODY, ["t", "c"]),
        ("Tank calibration,\nh,V\n" + BODY, ["h", "V"]),
        ("Densities,\nm,V\n" + BODY, ["m", "V"]),
        ("# tank data\nh V\n" + BODY.replace(",", " "), ["h", "V"]),
        ("a\tb\nr1\t2\t3\nr2\t4\t\nr3\t7\t\nr4\t1\t\nr5\t3\t4", ["a", "b"]),
        ("v,v\n" + BODY, ["v (column 1)", "v (column 2)"]),
        *((GERMAN.encode(code), ["Größe", "Preis €"]) for code in ("utf-8", "utf-16", "cp1252")),
    ],
)
def test_names(content, names):
    assert list(parsed(content)) == names


@pytest.mark.parametrize(
    ("content", "y"),
    [
        ("1;1,234\n2;2,5", [1.234, 2.5]),
        ("1;1,234\n2;2.5", [1234, 2.5]),
        ("1,5;1.234\n2;950", [1234, 950]),
        ("1.5\t1,234\n2\t950", [1234, 950]),
        ("1,1.234\n2,950", [1.234, 950]),
        ("1;0,234\n2;1,234", [0.234, 1.234]),
        ("1;1,234,567\n2;1,234", [1234567, 1234]),
    ],
)
def test_other_cells_settle_the_decimal_mark(content, y):
    assert points(content)[1] == y


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-01-05", "2024-01-31"),
        ("05/01/2024", "31/01/2024"),
        ("1/5/24", "1/31/24"),
        ("5.1.2024", "31.1.2024"),
        ("20240105", "20240131"),
        ("5-Jan-24", "31-Jan-24"),
        ("Friday, January 5th, 2024", "31. Januar 2024"),
        ("2024-01-05T05:30:00+05:30", "2024-01-30 19:00:00.000-0500"),
        ("1/5/2024 12:00 AM", "1/30/2024 7:00 PM EST"),
        ("2024/01/05", "2024/01/31 00:00Z"),
    ],
)
def test_dates_become_days(dates):
    found = picked("when\tv\n{}\t1\n{}\t2".format(*dates))
    when = found.columns[0]
    assert (when.values.tolist(), when.unit, when.origin) == ([0, 26], "days", "2024-01-05")
    assert "dates became days since 2024-01-05" in found.report


@pytest.mark.parametrize(
    ("content", "x", "unit"),
    [
        ("Jan 2020,1\n2024-07-02,2", [2020, 2024.5], "years"),
        ("1960 Q1,1\n1965-01,2", [1960, 1965], "years"),
        ("2024-01-05 10:30 1\n2024-01-05 13:00 2", [0.5, 3], "hours since 2024-01-05 10:00:00"),
        ("9:30,1\n1:15 PM,2", [9.5, 13.25], "hours"),
    ],
)
def test_the_unit_of_time_suits_the_span(content, x, unit):
    column = parsed(content).columns[0]
    assert (column.values.tolist(), column.label) == (x, f"column 1 ({unit})")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,y\n1,5%\n2,0.07", "Line 3: “0.07”.*percentage"),
        ("price\n1,5\n2,7", "Line 2: “1,5” could be one number.*second column"),
        ("1,5\n2\n2,7", "Line 1: “1,5” could be one number"),
        ("x,y\n1,5,2,5\n2,5,3,5", "Line 2: “1,5,2,5” has 4 cells under 2 names"),
        ('x,y\n1,2\n"3,4\n5,6\n7,8', "Line 3.*quotation mark"),
        ('x,y,n\n1,2,"\n3,4,"\n5,6\n7,9', "Line 2.*quotation mark"),
        ("x = [1,5; 2,5; 3,5]\ny = [2,1; 4,2; 6,3]", "only lists of numbers"),
        ("x = [1, 2, 3]\ny = [4, 5]", "x has 3 and y has 2"),
        ("X = np.array([[1, 2], [2, 5]])\ny = np.array([2, 4])", "only lists of numbers"),
        ("x = [1, 2, 3, 4]\ny = [2, 4, 2 * 3, 9]", "only lists of numbers"),
        ("1.5\n2.5", "Only one column"),
        ("x,1,2,3\ny,2,4,7", "along two rows"),
        ("x,y", "No rows of numbers"),
        (b"", "empty"),
        ("x,y\n1,2\n3,NA", "at least two points.*Used 1 row; skipped line 3"),
        ("a,b,c\n1,2,3\n4,5,7", "3 usable columns: “a”, “b”, “c”"),
        (b"PK\x03\x04\x14\x00", "workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "binary"),
        ("<html><table><tr><td>1, 2", "document"),
    ],
)
def test_refusals_name_the_cause(content, cause, save):
    with pytest.raises(InputError, match=cause):
        read_points(save(content))


def slope(x, y):
    return np.polyfit(x, y, 1)[0]


SALES = "Year\tSales\n2019\t{}\n2020\t{}\n2021\t{}\n2022\t{}"
NIGHT = "t,c\n22:00,15\n23:00,14\n00:00,13\n01:00,12\n02:00,11"


@pytest.mark.parametrize(
    ("content", "keyword", "readings"),
    [
        ("x;y\n5;1\n1,234;2", "decimal", {".": ("1234", [5, 1234]), ",": ("1.234", [5, 1.234])}),
        (
            "x;y\n1.200;1\n1.5e3;2\n2,5;3",
            "decimal",
            {".": ("1.2", [1.2, 1500, 2.5]), ",": ("1200", [1200, 1500, 2.5])},
        ),
        (
            "x\ty\n1.200\t1\n1.350\t2",
            "decimal",
            {".": ("1.2", [1.2, 1.35]), ",": ("1200", [1200, 1350])},
        ),
        (
            "d,v\n01/02/2024,1\n01/03/2024,2",
            "day_first",
            {True: ("1 February 2024", [0, 29]), False: ("2 January 2024", [0, 1])},
        ),
        (
            "24-01-05,1\n24-01-06,2",
            "day_first",
            {True: ("24 January 2005", [0, 365]), "year": ("5 January 2024", [0, 1])},
        ),
        (
            NIGHT,
            "midnight",
            {
                True: ("hour 24, on the next day", [22, 23, 24, 25, 26]),
                False: ("hour 0 of the same day", [22, 23, 0, 1, 2]),
            },
        ),
    ],
)
def test_two_readings_are_a_question_that_a_keyword_settles(content, keyword, readings, save):
    with pytest.raises(Question, match=f"Line .* could be .*{keyword}=.* or .*{keyword}=") as asked:
        read_table(save(content))
    assert asked.value.keyword == keyword
    assert asked.value.readings == [(value, words) for value, (words, _) in readings.items()]
    for value, (_, x) in readings.items():
        assert read_points(save(content), **{keyword: value})[0].tolist() == x


def test_dates_that_contradict_each_other_or_lack_a_year():
    with pytest.raises(Question, match="13 February 2024"):
        points("13/02/2024,1\n02/13/2024,2")
    with pytest.raises(Question, match=r"24 January .* or January 2024"):
        points("Jan-24,1\nFeb-24,2")
    assert points("Jan-24,1\nFeb-24,2", day_first="year")[0] == [0, 31]
    with pytest.raises(InputError, match="which year"):
        points("Jan-24,1\nFeb-24,2", day_first=True)


def test_only_a_column_in_use_asks_or_costs_rows(save):
    path = save("a;b;c;d\n1;2;1,200;\n3;5;1,300;4")
    assert np.array_equal(read_points(path, "a", "b"), [[1, 3], [2, 5]])
    assert np.array_equal(read_table(path, decimal=".")["d"], [np.nan, 4], equal_nan=True)


def test_a_grade_called_average_is_data():
    rows = "50,200,Good\n60,150,Average\n70,100,Poor\n80,170,Average\n90,330,Good"
    x, y = points(f"area,price,condition\n{rows}")
    assert (len(x), slope(x, y)) == (5, pytest.approx(2.8))
    by_chance = "a,b,c\n50,200,Good\n70,100,Poor\n60,150,Average\n80,170,Average\n9,3,Good"
    assert points(by_chance)[0] == [50, 70, 60, 80, 9]


@pytest.mark.parametrize("label", ["Total", "#2 pencil", "% off", "Sum", "NA"])
def test_no_row_is_dropped_for_a_word(label):
    found = picked(f"firm,a,b\nShell,1,10\nBP,2,30\n{label},4,35\nEni,5,60")
    assert (found.values[0].tolist(), found.doubtful) == ([1, 2, 4, 5], False)


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        ("c,4,35\nTotal,7,75\nMean,2.33,25\nMedian,2,30", [5, 6, 7]),
        ("East total,3,40\nc,4,35\nd,5,5\nWest total,9,40\nGRAND TOTAL:,12,80", [4, 7, 8]),
        ("Total,4,35\nc,1,1\nTotal,8,76", [6]),
    ],
)
def test_a_total_has_a_label_and_numbers_that_bear_it_out(rows, totals):
    table = parsed(f"who,x,y\na,1,10\nb,2,30\n{rows}")
    assert [(left.line, left.reason) for left in table.left_out] == [(n, "total") for n in totals]
    assert not table.remarks


@pytest.mark.parametrize(
    ("content", "x", "remark"),
    [
        ("1,5\n2,5\n3,7", [1, 2, 3], "“1,5” on line 1 was read as two numbers"),
        ("n,x,y\na,1,5\n#b,2,5\nc,4,7", [1, 2, 4], "“#b” was read as a row's name"),
        ("x,y\n1,5\n2,5\n4,7\n7,17", [1, 2, 4, 7], "Line 5 was kept as data: it sums up"),
        ("n,x,y\na,1,2\nb,3,4\nMean,2,3\nSkew,1.4,1.4", [1, 3, 1.4], "Line 5 .* below a total"),
        ("n,x,y\na,1,5\nb,2,5\nTotal,4,7", [1, 2, 4], "Line 4 was kept as data: it says “Total”"),
    ],
)
def test_python_warns_with_the_remark_that_the_page_shows(content, x, remark, save):
    with pytest.warns(DataWarning, match=remark) as caught:
        assert read_points(save(content))[0].tolist() == x
    assert str(caught[0].message) == f"data.csv: {picked(content).report}"
    with pytest.warns(DataWarning, match=remark):
        read_table(save(content))


@pytest.mark.parametrize(("unit", "scale"), [("", 1), ("$", 100)])
def test_thousands_are_settled_for_the_column(unit, scale):
    cells = [f"{unit}{value * scale:,}" for value in (1200, 1350, 1500, 1720)]
    with pytest.raises(Question):
        points(SALES.format(*cells))
    assert slope(*points(SALES.format(*cells), decimal=".")) == pytest.approx(171 * scale)


def test_a_header_that_follows_a_label_and_a_long_preamble():
    preamble = "Data:   1 Response  (y)\n   3 Observations\n\n  b1 =  500   250   2.3E+02  2.7\n\n"
    table = parsed(f"{preamble}Data:   y      x\n  10.0E0   77E0\n  14.5E0  114E0\n  17E0  141E0")
    assert (list(table), table.suggested) == (["y", "x"], ("x", "y"))
    assert table["x"].tolist() == [77, 114, 141]


def test_tabs_in_every_line_are_the_separator():
    table = parsed("Week\tMass (kg)\nWeek 1\t80.2\nWeek 2\t79.6\nWeek 3\t79.1")
    assert (table.suggested, table["Week"].tolist()) == (("Week", "Mass (kg)"), [1, 2, 3])
    assert table["Mass (kg)"].tolist() == [80.2, 79.6, 79.1]
    table = parsed("Run no\tTime\n1\t4 min 30 s\n2\t5 min 15 s\n3\t6 min")
    assert (table["Time"].tolist(), table.column("Time").unit) == ([4.5, 5.25, 6], "min")


@pytest.mark.parametrize(
    ("code", "rows"), [(-99.99, (1, 4)), (-999, (1,)), (9999, (7,)), (-200, (1, 4, 5, 9))]
)
def test_a_value_that_may_be_a_code_is_a_question(code, rows, save):
    path = save("x,y\n" + "".join(f"{i},{code if i in rows else 50 + 2 * i}\n" for i in range(12)))
    for read in read_table, read_points:
        with pytest.raises(Question, match=rf"“{code}” in “y”.*missing=\[{code}.*missing=\(\)"):
            read(path)
    with pytest.warns(DataWarning, match="missing value"):
        assert slope(*read_points(path, missing=[code])) == pytest.approx(2)
    assert np.flatnonzero(np.isnan(read_table(path, missing=[code])["y"])).tolist() == list(rows)
    assert read_table(path, missing=())["y"][rows[0]] == code
    with pytest.raises(InputError, match="missing must list numbers"):
        read_table(path, missing=["NA"])


@pytest.mark.parametrize(
    "y",
    [(95, 97, 98, 99), (199, 499, 799, 999), (-120, -99, -80, -60), (-5, -5, -5, 0, 5, 10),
     (-1, -1, -1, 1, 1), (-40, 1, 2, 3), (1, 10, 100, 1000)],
)  # fmt: skip
def test_ordinary_values_raise_no_question(y):
    assert points("x,y\n" + "".join(f"{i},{v}\n" for i, v in enumerate(y)))[1] == list(y)


def test_one_answer_covers_the_codes_of_every_column():
    with pytest.raises(Question) as asked:
        points("a,b\n1,-999\n2,5\n-99,6\n4,7\n5,9")
    assert asked.value.readings[0][0] == [-999, -99]


def test_statistics_under_the_data_are_left_out_and_listed():
    stats = "Mean,2,25\nStd Dev,1,13.23\nMax,3,35\nMin,1,10\nCount,3,3"
    table = parsed(f"who,x,y\na,1,10\nb,2,30\nc,3,35\n{stats}")
    assert (table["y"].tolist(), table.doubtful) == ([10, 30, 35], False)
    assert [left.line for left in table.left_out] == [5, 6, 7, 8, 9]
    under_x = "x,y\n1,10\n2,30\n3,35\nMean,25\nStd Dev,13.23\nMax,35\nMin,10"
    assert points(under_x) == [[1, 2, 3], [10, 30, 35]]
    assert points("who,x,y\nAl,1,2\nBo,3,4\nMax,3,4\nCy,2,2")[0] == [1, 3, 3, 2]


@pytest.mark.parametrize(
    ("name", "cells", "x", "unit"),
    [
        ("Time (min:s)", ("0:30", "1:00", "1:30"), [0.5, 1, 1.5], "minutes"),
        ("mm:ss", ("00:30.6", "01:00.0", "01:30.0"), [0.51, 1, 1.5], "minutes"),
        ("Time (h:min)", ("0:30", "1:00", "1:30"), [0.5, 1, 1.5], "hours"),
        ("Dilution", ("1:2", "1:20", "1:100"), [0.5, 0.05, 0.01], ""),
    ],
)
def test_the_heading_says_what_a_colon_means(name, cells, x, unit):
    column = parsed("{},y\n{},1\n{},2\n{},4".format(name, *cells)).column(name)
    assert (column.values.tolist(), column.unit) == (pytest.approx(x), unit)


def test_otherwise_a_colon_is_a_question(save):
    path = save("c,y\n1:10,1\n1:20,2\n1:40,4")
    with pytest.raises(Question, match=r"1 min 10 s \(colon='m:s'.*1 h 10 min.*the ratio 0.1"):
        read_table(path)
    assert read_table(path, colon="ratio")["c"].tolist() == [0.1, 0.05, 0.025]
    assert read_table(path, colon="m:s").column("c").label == "c (minutes)"


def test_the_order_of_the_file_holds():
    assert points("km,time (min)\n1,4:30\n2,9:10\n3,14:00") == [[1, 2, 3], [4.5, 55 / 6, 14]]


def test_times_that_pass_midnight():
    assert slope(*points(NIGHT, midnight=True)) == pytest.approx(-1)
    assert points("1:00,1\n0:00,2\n23:00,3\n22:00,4", midnight=True)[0] == [1, 0, -1, -2]


@pytest.mark.parametrize("years", [(1965, 1968, 1970), (1998, 2000, 2003), (2019, 2021, 2024)])
def test_two_digit_years_lie_together(years):
    x, _ = points("".join(f"13/01/{year % 100:02},{year}\n" for year in years))
    assert np.floor(x).tolist() == list(years)


def test_the_accounting_zero():
    column = parsed("x\ty\n1\t $ 1,200.00 \n2\t $ -   \n3\t $ (4.50)").columns[1]
    assert (column.values.tolist(), column.unit) == ([1200, 0, -4.5], "$")


@pytest.mark.parametrize("rows", [3, 5000])
@pytest.mark.parametrize(
    ("name", "encoding"), [("Größe", "mac-roman"), ("Рост", "cp1251"), ("Długość", "cp1250")]
)
def test_headers_are_as_written(name, encoding, rows):
    text = f"{name};y\n" + "".join(f"{row};{row % 7}\n" for row in range(rows))
    assert list(parsed(text.encode(encoding))) == [name, "y"]


@pytest.mark.parametrize("name", ["José Muñoz", "Søren Ødegård", "João Gonçalves", "Niccolò"])
def test_long_links_do_not_drown_a_name(name):
    text = f"{name},https://example.org/#v=1&s={'eJxVj8EKwjAQRP9lz0Fa' * 20}\n"
    assert decoded(text.encode("cp1252"))[0] == text


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file.getvalue()


def test_a_zip_of_one_table_is_that_table():
    assert points(zipped({"d/": "", "d/a.csv": CLEAN, "__MACOSX/d/._a.csv": "\0"})) == [X, Y]
    with pytest.raises(InputError, match="holds 2 files"):
        parsed(zipped({"a.csv": CLEAN, "b.csv": CLEAN}))


@pytest.mark.parametrize("separator", ["\t", ",", ";", " ", "   "])
@pytest.mark.parametrize("form", ["{} ± {}", "{}±{}", "{} +/- {}", "{}+-{}", "({} ± {})e0"])
def test_error_bars_become_a_column(separator, form, save):
    cells = [form.format(*pair) for pair in [(2.1, 0.1), (4.1, 0.15), (-6, 0.2)]]
    text = "\n".join(map(separator.join, zip(["F", *"123"], ["d", *cells], strict=True)))
    table = parsed(text)
    assert [(c.name, c.values.tolist(), c.sigma, c.is_label) for c in table.columns] == [
        ("F", [1, 2, 3], None, False),
        ("d", [2.1, 4.1, -6], "error of d", False),
        ("error of d", [0.1, 0.15, 0.2], None, True),
    ]
    assert read_points(save(text))[1].tolist() == [2.1, 4.1, -6]


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), ("\t", "."), (" ", "."), (";", ",")])
def test_an_error_in_the_last_digits_is_an_error_bar(separator, mark):
    text = "x|y\n1|2.13(4)\n2|-45.2(12)\n3|6.6743(15)e-11".replace(".", mark)
    table = parsed(text.replace("|", separator))
    assert table["y"].tolist() == [2.13, -45.2, 6.6743e-11]
    assert table[table.column("y").sigma].tolist() == [0.04, 1.2, 1.5e-14]


def test_an_error_in_digits_that_may_be_thousands_is_not_guessed():
    assert parsed("x;y\n1;2,13(4)\n2;1,234(5)\n3;2,5(1)").column("y").unreadable == [3]


def test_error_bars_in_another_unit_are_not_the_sigma():
    assert parsed("x;y\n1;2,1 ± 5%\n2;4,2 ± 5%").column("y").sigma is None
    y = parsed("x;y\n1;2,1 ± 0,5 mm\n2;4,2 ± 0,5 mm").column("y")
    assert (y.values.tolist(), y.unit, y.sigma) == ([2.1, 4.2], "mm", "error of y")


@pytest.mark.parametrize("name", ["rownames", "S.no", "Student", "ID", "PassengerId", "", "#"])
def test_row_numbers_and_ids_are_not_chosen(name, save):
    path = save(f"{name},h,m\n1,1.5,60\n2,1.7,70\n3,1.6,66")
    assert np.array_equal(read_points(path), [[1.5, 1.7, 1.6], [60, 70, 66]])


@pytest.mark.parametrize("name", ["x", "t", "day", "Week", "n", "Trial", "Acid"])
def test_an_honest_count_is_no_label(name):
    assert not parsed(f"{name},h,m\n1,1.5,60\n2,1.7,70\n3,1.6,66").column(name).is_label


def test_notes_beside_the_table_and_named_errors_are_labels():
    rows = "1;2;.1;;slope;2\n2;4;.1;;offset;0\n3;6;.2;;r;1\n4;8;.1\n5;9;.3"
    assert [c.name for c in parsed(f"t;v;SD\n{rows}").columns if not c.is_label] == ["t", "v"]
    assert not parsed("step,error\n1,0.5\n2,0.2").column("error").is_label


def test_the_encoding_can_be_chosen():
    content = f"Ύψος,y\n{BODY}".encode("cp1253")
    assert list(parsed(content, encoding="cp1253")) == ["Ύψος", "y"]
    for wrong in "utf-8", "klingon", "hex", 5:
        with pytest.raises(InputError, match="encoding"):
            parsed(content, encoding=wrong)


def test_the_report_accounts_for_every_line():
    text = "Title\nx,y\n1,NA\n2,4\n\n3,about 6\n4,8.5\n5,1,000\n6,5k\n7,1\n# 8,9\nThe end"
    assert points(text)[0] == [2, 4, 7]
    assert picked(text).report == (
        "Used 3 rows; skipped line 1 (above the table), line 3 (missing value), "
        "lines 6 and 9 (unreadable: “3,about 6”), line 8 (not 2 cells), "
        "line 11 (comment), line 12 (footer)."
    )


def test_thousands_of_skipped_lines_are_reported_briefly():
    text = "x,y\n" + "".join(f"{i},{i if i % 2 else ''}\n" for i in range(6000))
    assert picked(text).report == (
        "Used 3,000 rows; skipped lines 2, 4, 6 and 2,997 more (missing value)."
    )


@pytest.mark.parametrize(
    "content",
    ["n x y\na 1 2\nb 3 5\nNew York 4 6", "x,y\nn/a,pending\n1,2\n3,5", "x y\n1 2\n3 5\n4"],
)
def test_a_row_lost_at_either_end_is_not_passed_off_as_a_title_or_footer(content):
    found = picked(content)
    assert ([column.name for column in found.columns], found.doubtful) == (["x", "y"], True)


def test_a_mostly_empty_last_column_costs_no_rows():
    assert parsed("1,2,\n2,3,\n3,4,5\n5,6,").pick(0, 1).values[0].tolist() == [1, 2, 3, 5]
    assert parsed("x,y,z\n1,2\n2,3\n3,4,5\n5,6").pick("x", "z").values[0].tolist() == [3]


def test_text_columns_keep_their_cells_and_the_preview_shows_them():
    table = parsed("hours,passed\n(h),\n1,no\n2.5,yes\nNA,no\n4,yes")
    assert (list(table), table.columns[1].cells) == (["hours"], ["no", "yes", "no", "yes"])
    preview = table.preview(1)
    assert preview["columns"][0] == {"name": "hours", "unit": "h", "origin": "", "numeric": True}
    assert preview["first"] == [{"line": 3, "cells": ["1", "no"], "values": [1, None]}]
    assert (preview["rows"], preview["last"][0]["line"]) == (4, 6)


def test_choosing_columns(save):
    table = parsed(",name,Height,mass\n0,a,1.5,60\n1,b,1.7,70\n2,c,1.6,66")
    assert (list(table), table.suggested) == (["column 1", "Height", "mass"], ("Height", "mass"))
    assert table.pick("mass", "height", 0).columns == table.pick(2, 1, "column 1").columns
    assert read_points(save(CLEAN), x="y")[1].tolist() == X
    for wrong in "name", 3, -1, 1.5:
        with pytest.raises(InputError, match="Choose a column of numbers"):
            table.pick(wrong, 1)


def test_files_warn_of_lost_data_only(save, tmp_path):
    assert np.array_equal(read_points(str(save(f"Title\n\n{CLEAN}Total,1239.25"))), [X, Y])
    with pytest.warns(DataWarning, match=r"data\.csv.*line 5 \(missing"):
        assert np.array_equal(read_points(save(CLEAN + "5,NA")), [X, Y])
    with pytest.warns(DataWarning, match="“y”, line 5 is unreadable"):
        read_table(save(CLEAN + "5,2..5"))
    for wrong in tmp_path, tmp_path / "absent.csv":
        with pytest.raises(InputError, match="Cannot read"):
            read_points(wrong)


def test_the_limits():
    text = "x,y\n" + "".join(f"{i / 8},{i % 97}.25\n" for i in range(200_000))
    assert parsed(text)["x"].size == 200_000
    wide = ("1," * 1000 + "1\n") * 3
    for content, limit in (text + "1,2", "200,000"), (b"1" * 21_000_000, "20 MB"), (wide, "1,000"):
        with pytest.raises(InputError, match=limit):
            parsed(content)


def test_each_library_loads_only_when_a_table_needs_it():
    code = """
import sys, thalweg
from thalweg.data.table import parse_table
for text in "x,y\\n1,2\\n3,5", "é,y\\n1,2\\n3,5", "x,y\\n2024-01-05,2\\n2024-01-09,5":
    dict(parse_table(text.encode()))
    print(*sorted({"chardet", "dateutil", "openpyxl"} & set(sys.modules)))
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.splitlines() == ["", "chardet", "chardet dateutil"]


CELLS = st.sampled_from([
    "1", "2.5", "1,234", "1.234", "-7", "(3)", "5%", "$4", "1e999", "1e308", "10²", "٣", "", "NA",
    "x", "y", "Total", '"', "#", "01/02/2024", "31.12.99", "0001-01-01", "9999-12-31T23:59-12",
    "20240105", "10:30", "Jan-24", "sep=", "1 000",
]) | st.text(max_size=4)  # fmt: skip
TABLES = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)),
    st.lists(st.lists(CELLS, min_size=1, max_size=4), max_size=8),
    st.sampled_from(",;\t |"),
)


@seed(1)
@settings(max_examples=400, deadline=None)
@given(st.text() | st.binary() | TABLES | TABLES.map(str.encode))
def test_anything_gives_points_or_a_message(content):
    try:
        x, y = points(content)
    except InputError:
        return
    assert len(x) == len(y)
    assert np.isfinite([x, y]).all()


SETTINGS = "".join(f"Gain {name};{n}\n" for n, name in enumerate("ABCDEFGHI"))


@pytest.mark.parametrize(
    "content",
    [
        "x y z\n1 2.5\t7\n2 4\t8\n3 6\t5\n",
        "x\ty z\n1\t2.5 7\n2\t4.0 8\n3\t6.0 5\n",
        "1 2.5\t7\n2 4\t8\n3 6\t5\n",
        SETTINGS + "x,y\n1,2.5\n2,4\n3,6\n",
        SETTINGS.replace(";", "\t") + "x,y\n1,2.5\n2,4\n3,6\n",
        "x,y\n1,2.5\n2,4\n3,6\n\n" + SETTINGS,
    ],
)
def test_a_second_separator_does_not_hide_the_table(content):
    assert points(content) == [[1, 2, 3], [2.5, 4, 6]]
