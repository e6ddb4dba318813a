"""A class's list comes back with the right mark on each student's own row."""

import base64
import csv
import html
import io
import json
import random
import zipfile
from urllib.parse import quote

import openpyxl
import pytest

import thalweg as tw
from thalweg.cli import main
from thalweg.page.requests import marking as requests
from thalweg.scenes import decks, links
from thalweg.scenes.run import finish
from thalweg.tasks import gradebook
from thalweg.tasks.hand_ins import rows_of, text_of
from thalweg.tasks.marking import mark
from thalweg.tasks.task import Task

SCENE = tw.Scene(tw.valley(), [tw.Momentum(0.019, 0.0)])
TASK = Task(SCENE, {"kind": "steps", "value": 60}, ["beta"])


def link(beta=0.8, name="", task=None):
    scene = tw.Scene((task or TASK).scene.landscape, [tw.Momentum(0.019, beta)])
    said = f"name={quote(name)}&" * bool(name)
    said += f"task={task.slide}&goal={task.goal_in_link}&" if task else ""
    return scene.link("https://lab.example/").replace("&", f"&{said}")


def wrapped(text, width=72, between="\n"):
    return between.join(text[at : at + width] for at in range(0, len(text), width))


def safe_link(url):
    tracking = "&data=05%7C02%7Cx%40uni.example%7C3f1%7C0&sdata=k9%2FQ%3D&reserved=0"
    return f"https://eur03.safelinks.example/?url={quote(url, safe='')}{tracking}"


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes come first"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def deck_of(*tasks):
    scenes = {f"s{task.slide}": {"scene": task.scene.to_data()} for task in tasks}
    slides = [{"scene": f"s{task.slide}", "task": task.to_data()} for task in tasks]
    return decks.checked({"scenes": scenes, "slides": slides})


@pytest.fixture
def marked(tmp_path):
    """Mark a file by the command and by the page's requests, which must write the same CSV."""

    def run(content, tasks=(TASK,), slide=None):
        content = content.encode() if isinstance(content, str) else content
        listed, out, deck = tmp_path / "list", tmp_path / "marks.csv", deck_of(*tasks)
        listed.write_bytes(content)
        options = ["--slide", str(slide)] * bool(slide)
        assert main(["run", f"#{decks.link(deck)}", str(listed), "--csv", str(out), *options]) == 0
        text = requests.read_file(base64.b64encode(content).decode())["text"]
        written = finish(requests.mark(deck, text, slide))["csv"]
        assert written == out.read_text("utf-8-sig")
        return list(csv.reader(io.StringIO(written)))

    return run


def columns(table, *headings):
    return [tuple(row[table[0].index(h)] for h in headings) for row in table[1:]]


MET, UNMET = link(), link(0.5)


@pytest.mark.parametrize(
    "heading", ["Abgabe", f"Solve {TASK.link()}", f"{SCENE.link()}&{TASK.link().split('#')[1]}"]
)
def test_each_row_keeps_its_own_cells_whoever_signed_its_link(marked, heading):
    rows = [["Vollständiger Name", heading], ["Jörg", link(name="Ada")], ["Ada", link(0.5, "Ada")]]
    table = marked(as_csv(rows, ";"))
    assert [row[:2] for row in table] == rows
    assert table[0][2:] == ["mark", "steps", "result", "handed in", "notes", "points"]
    assert columns(table, "mark", "points", "notes") == [
        ("met", "1", "Signed “Ada”."),
        ("not met", "0", "This name is also on line 2."),
    ]
    assert [row.name for row in mark(TASK, as_csv(rows))] == ["Jörg", "Ada"]


def test_a_gradebook_is_carried_through_and_none_of_it_runs(marked):
    rows = [
        ["Student", "ID", "E-mail", "points", "Link"],
        ["Li Wei", "007", "a@uni.example", "-2.5", MET],
        ["", "", "", "", ""],
        ["Li Wei", "008", "b@uni.example", "-", UNMET],
        ["=1+1", "-1+A1", "@x", "", ""],
    ]
    table = marked(as_csv(rows))
    assert [row[:5] for row in table] == [*rows[:4], ["'=1+1", "'-1+A1", "'@x", "", ""]]
    assert [row[-1] for row in table] == ["points (new)", "1", "", "0", "0"]


def test_the_rows_under_the_headings_of_a_canvas_gradebook_are_no_students(marked):
    rows = [
        ["Student", "ID", "Quiz (41)", "Link"],
        ["", "", "Manual Posting", ""],
        ["    Points Possible", "", "10.00", ""],
        ["Wei, Li", "7", "9.00", MET],
        ["Ng, Al", "8", "", ""],
    ]
    table = marked(as_csv(rows))
    assert [row[:4] for row in table] == rows
    assert [row[4] for row in table] == ["mark", "", "", "met", "no link"]


def test_a_windows_list_is_read_as_written(marked):
    table = marked(f"Name,Link\r\nJosé Muñoz,{MET}\r\nBo,{UNMET}\r\n".encode("cp1252"))
    assert columns(table, "Name", "points") == [("José Muñoz", "1"), ("Bo", "0")]


def test_a_zip_gives_a_row_for_each_file_or_its_one_table(marked):
    page = '<h1>Week 3</h1><p><a href="{0}">{1}…</a></p>'
    files = {
        "kingada_17_text.html": page.format(html.escape(MET), html.escape(MET[:70])),
        "libo_18_link.html": f'<meta http-equiv="Refresh" content="0; url={html.escape(UNMET)}">',
        "ngcy_19_text.html": "<p>Sorry</p>",
        "__MACOSX/._libo_18_link.html": "",
    }
    assert columns(marked(zipped(files)), "file", "mark") == [
        *zip(files, ["met", "not met", "no link"], strict=False)
    ]
    assert columns(marked(zipped({"a.html": files["kingada_17_text.html"]})), "file") == [
        ("a.html",)
    ]
    text = f"Name,Link\nAda,{MET}"
    assert marked(zipped({"class.csv": text})) == marked(text)


def test_a_workbook_keeps_hidden_rows_and_follows_hyperlinks(marked):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ["Name", "ID", "Response"], ["Ada", 1.234, f"Here:\n{MET}"], [], ["Cy", 9, "mine"]:
        book.active.append(row)
    book.active["C4"].hyperlink = UNMET
    book.active.row_dimensions[2].hidden = True
    book.save(file)
    assert columns(marked(file.getvalue()), "ID", "points") == [
        ("1.234", "1"),
        ("", ""),
        ("9", "0"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"\n\n  Ada King: <{MET}>\r\n\r\n",
        f"{MET} - Ada King",
        f"1. Ada King ({MET}).",
        f"Ada King {MET}.\n" + "-" * 75,
        f"{wrapped(MET)} Ada King",
        "Ada King " + wrapped(MET, 22, " \n> "),
        f"Ada King,{html.escape(MET)}",
        f'"Ada King","{MET}"',
        f"Ada\tKing\t{MET}",
        f'Ada King <a href="{MET}">{MET}</a>',
        f"Ada King {safe_link(MET)}",
        f"Ada King {MET}<{safe_link(MET)}>",
        f"Dear Dr X,\nhere it is, {link(name='Ada King')}\nThanks,\nAda",
        wrapped(safe_link(link(name="Ada King"))),
        f'Name,Response\r\nAda King,"Dear Dr ""X"",\r\n\r\n{MET}\r\nThanks, Ada"\r\n',
        f'Name\tResponse\n"Ada\nKing"\t"{wrapped(MET)}"',
    ],
)
def test_a_list_is_read_as_people_send_it(text):
    assert [(row.name, row.mark) for row in mark(TASK, text)] == [("Ada King", "met")]


def test_loose_text_gives_one_row_a_link_and_no_name_from_another_line(marked):
    signed = link(name="Ada")
    lines = ["Week 3", "Ada", signed, "Bo", UNMET, f"Cy {MET[:-9]}", f"Di {MET}", f"Ed {signed}"]
    lines += [f"Flo {MET} Gus {UNMET}", safe_link(MET), MET[:-30], "Hal", TASK.link()]
    table = marked("\n".join(lines))
    assert columns(table, "line", "name", "mark") == [
        ("3", "Ada", "met"),
        ("5", "", "not met"),
        ("6", "Cy", "damaged"),
        ("7", "Di", "met"),
        ("8", "Ada", "met"),
        ("9", "", "met"),
        ("9", "", "not met"),
        ("10", "", "met"),
        ("11", "", "damaged"),
        ("13", "", "damaged"),
    ]
    assert columns(table, "notes")[4] == ("Listed as “Ed”. Repeats line 3.",)


def test_stray_quotation_marks_move_no_mark():
    rows = mark(TASK, f'Ada\t"{UNMET}\nBo\t{MET}\nCy\t{UNMET}"')
    assert [(row.name, row.points) for row in rows] == [("Ada", 0), ("Bo", 1), ("Cy", 0)]
    rows = mark(TASK, f'Name,Link\nAda,"{UNMET}\nBo,{MET}"\nCy,{MET}')
    assert [(row.name, row.points) for row in rows] == [("Ada", None), ("Cy", 1)]


def test_the_limits_of_a_list():
    urls = [f"{MET[:-1]}{last}" for last in "-_0z"]
    assert [row.links for row in rows_of(".\n".join(urls))] == [[u.split("#")[1]] for u in urls]
    assert len(rows_of(" ".join(f"{MET}{n:04}" for n in range(3000)))) == 10
    for text in f"{MET}\n" * 2001, "#v= " * 30_000, f"a,{MET}\n" + "b\n" * 2000 + "c," * 1000:
        with pytest.raises(tw.InputError, match="At most 2,000"):
            rows_of(text)
    with pytest.raises(tw.InputError, match="holds no link"):
        rows_of("Ada, https://sheets.example/#gid=0")


THREE = [
    TASK,
    Task(SCENE, {"kind": "steps", "value": 200}, ["beta"], 2),
    Task(tw.Scene(tw.valley(kappa=10), SCENE.balls), {"kind": "steps", "value": 60}, ["beta"], 3),
]


def test_each_hand_in_is_marked_against_its_own_task(marked):
    text = "\n".join(link(0.5, "Ada", task) for task in THREE)
    expected = [("1", "not met"), ("2", "met"), ("3", "not met")]
    for slide in None, 1:
        assert columns(marked(text, THREE, slide), "task", "mark") == expected
    assert [row.mark for row in mark(THREE[1], text)] == ["other task", "met", "other task"]
    assert [row.mark for row in mark(TASK, text)] == ["not met", "other task", "other task"]
    turned = deck_of(*reversed(THREE))
    assert [row.task for row in mark(Task.all_in(turned), text)] == [3, 2, 1]


def test_a_hand_in_that_does_not_say_is_placed_by_its_scene_or_by_choice(marked):
    text = f"Ada {UNMET}\nBo {THREE[2].scene.link()}"
    assert columns(marked(text, THREE), "task", "points") == [("", ""), ("3", "0")]
    assert columns(marked(text, THREE, 2), "task", "points") == [("2", "1"), ("3", "0")]
    with pytest.raises(tw.InputError, match="one of 1, 2, 3"):
        mark(THREE, text, slide=4)


def test_a_row_that_answers_several_tasks_has_points_for_each(marked):
    first, second = (link(0.5, task=task) for task in THREE[:2])
    table = marked(
        as_csv([["Name", "A", "B"], ["Ada", second, first], ["Bo", first[:-9], second]]), THREE
    )
    assert columns(table, "Name", "points 1", "points 2", "mark 3") == [
        ("Ada", "0", "1", "no link"),
        ("Bo", "0", "1", "no link"),
    ]


def test_a_stated_goal_is_known_again_despite_rounding():
    scene = tw.Scene(tw.double_well(), [tw.GradientDescent(0.1)])
    task = Task(scene, {"kind": "minimum", "value": [0, -1]}, ["start"])
    assert task.has_goal(task.goal_in_link)
    assert task.has_goal("minimum_1e-09_-0.99999999")
    assert not task.has_goal("minimum_0_1")
    assert links.fields(link(task=TASK))["goal"] == "steps_60"


def test_the_command_keeps_names_as_text(tmp_path, capsys, marked):
    text = "\n".join(link(name=name) for name in ["=1+1", "@x;=y", "\x1b[2JEve", "Zoë"])
    assert columns(marked(text.encode("utf-16")), "name") == [
        (name,) for name in ["'=1+1", "'@x;=y", "\ufffd[2JEve", "Zoë"]
    ]
    marked(f"Name,Link\n\x1b[2J,{MET}")
    printed = capsys.readouterr().out
    assert "4 hand-ins: 4 met." in printed
    assert "\x1b" not in printed
    assert main(["run", TASK.link(), str(tmp_path / "list"), "--json", "-"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert (data["marks"][0]["points"], data["table"][1][1]) == (1, MET)
    assert main(["run", TASK.link(), str(tmp_path / "absent.txt")]) == 1


NAMES = ["Li Wei", "Li Wei", "King, Ada", 'Bo "Ace" Ng', "José Muñoz", "O’Neil; Cy", "Name", "Link"]
ANSWERS = ["{}", "{}", "Here: {}", "Hi,\n\n{}\nThanks; bye", "<p>{}</p>", "{0} or {0}."]


def a_hand_in(rng, name):
    beta, points = rng.choice([(0.8, 1), (0.5, 0)])
    url = link(beta, name)
    if rng.random() < 0.15:
        return url[: -rng.randint(5, 90)], 0
    return rng.choice([str, str, html.escape, safe_link])(url), points


@pytest.mark.parametrize("seed", range(4))
def test_in_generated_tables_every_mark_is_on_its_own_row(seed):
    rng = random.Random(seed)
    for _ in range(25):
        order, rows, truth = rng.sample(range(4), 4), [], []
        for n in range(rng.randint(2, 6)):
            url, points = a_hand_in(rng, rng.choice(["", *NAMES]))
            is_absent = n > 0 and rng.random() < 0.2
            answer = rng.choice(["", "sorry"]) if is_absent else rng.choice(ANSWERS).format(url)
            rows.append([rng.choice(NAMES), f"00{n}", f"s{n}@uni.example", answer])
            truth.append(0 if is_absent else points)
        rows = [["Nom", "Nº", "Courriel", rng.choice(["Lien", TASK.link()])]] * rng.randint(
            0, 1
        ) + rows
        rows = [[row[at] for at in order] for row in rows]
        text = as_csv(rows, rng.choice(",;\t"))
        saved = [text.encode("utf-8-sig"), text.encode("utf-16"), zipped({"a.csv": text})]
        text = text_of(rng.choice([*saved, workbook(rows)]))
        table = gradebook.table([TASK], text, mark(TASK, text))
        assert [row[:4] for row in table[-len(rows) :]] == rows, text
        assert [row[-1] for row in table] == ["points", *truth], text


@pytest.mark.parametrize("seed", range(4))
def test_in_generated_text_a_mark_has_its_own_name_or_none(seed):
    rng = random.Random(seed)
    layouts = ["{0} {1}", "{1} {0}", "{0}: <{1}>", "{0}\n{1}", "{1}\n{0}", "From: {0}\n\n{1}\n"]
    for _ in range(25):
        parts, truth = [], []
        for n in range(rng.randint(1, 6)):
            name, layout = f"Student{n}", rng.choice(layouts)
            is_signed, is_wrapped = rng.random() < 0.5, rng.random() < 0.4
            url, points = a_hand_in(rng, name * is_signed)
            parts.append(
                layout.format(name, wrapped(url, rng.randint(50, 78)) if is_wrapped else url)
            )
            is_named = not is_wrapped and (is_signed or "\n" not in layout)
            truth.append(({name} if is_named else {name, ""}, points))
        text = "\n".join(parts)
        for row, (names, points) in zip(mark(TASK, text), truth, strict=True):
            assert row.name in names, text
            assert row.points == points, text


@pytest.mark.parametrize("top", ["", "Course,Math 101\nname,id,link\n", "name,id,\n"])
def test_neither_a_title_nor_a_student_without_a_link_is_taken_for_the_headings(top):
    marks = mark(TASK, f"{top}Al,17,\nBo,18,{link()}\n")
    assert [(row.name, row.mark) for row in marks] == [("Al 17", "no link"), ("Bo 18", "met")]


def test_a_name_between_bars_is_trimmed():
    assert [row.name for row in mark(TASK, f"| Al | {link()} |")] == ["Al"]
