"""`thalweg run`."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest

import thalweg as tw
from thalweg.cli import main
from thalweg.optimizers.source import template_of

RACE = tw.Scene(tw.valley(), [tw.GradientDescent(0.019), tw.GradientDescent(0.021), tw.Newton()])
LINK = RACE.link()
COMMAND = [sys.executable, "-c", "import sys, thalweg.cli as c; sys.exit(c.main())", "run"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *args: (main(["run", *args]), *capsys.readouterr())


def with_code(code):
    return tw.Scene(tw.valley(), [tw.Ball.from_code(code, {"lr": 0.019})]).link()


def test_a_link_a_file_and_standard_input_give_the_same_table(run, monkeypatch):
    status, table, errors = run(LINK)
    assert (status, errors) == (0, "")
    for result in RACE.run():
        assert result.sentence in table
        assert result.explanation in table
        assert result.evaluations.text in table
    RACE.save("scene#1.json")
    assert run("scene#1.json") == (0, table, "")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{LINK}\n".encode())))
    assert run("-") == (0, table, "")


def test_a_narrow_terminal_gets_a_list(run, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    text = run(LINK)[1]
    assert "at the minimum after 385 steps" in text
    assert max(map(len, text.splitlines())) <= 60


def test_files_hold_every_digit(run, tmp_path):
    assert run(LINK, "--json", "a.json", "--csv", "a.csv", "--figure", "a.svg")[0] == 0
    saved = json.loads((tmp_path / "a.json").read_text())
    heading, *rows = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert ",".join(heading[:9]) == "ball,method,k,x,y,f,∂f/∂x,∂f/∂y,‖g‖"
    assert set(heading[10:]) == {"shift λ", "step length α", "best f so far", "evaluations"}
    assert tw.Scene.from_data(saved["scene"]) == RACE
    for number, (result, entry) in enumerate(zip(RACE.run(), saved["results"], strict=True), 1):
        path = [[float(row[3]), float(row[4])] for row in rows if row[0] == str(number)]
        assert path == entry["path"] == result.path.tolist()
        assert (entry["status"], entry["settled"]) == (result.status, result.settled)
    assert rows[-2][heading.index("distance moved")] == ""
    assert rows[-2][-2:] == ["", ""]
    assert "at the minimum after 385 steps" in (tmp_path / "a.svg").read_text("utf-8")


@pytest.mark.parametrize("n", [1, 30])
def test_every_output_takes_any_number_of_variables(run, tmp_path, n):
    scene = tw.Scene(tw.bowl(n, 10), [tw.GradientDescent(0.1), tw.BFGS()])
    status, table, _ = run(scene.link(), "--json", "a.json", "--csv", "a.csv", "--figure", "a.svg")
    assert status == 0
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    saved = json.loads((tmp_path / "a.json").read_text())["results"]
    for number, (result, entry) in enumerate(zip(scene.run(), saved, strict=True), 1):
        own = [row for row in rows if row["ball"] == str(number)]
        path = [[float(row[name]) for name in scene.landscape.names] for row in own]
        assert path == entry["path"] == result.path.tolist()
        assert result.sentence in table
    assert ("A slice in the plane" in (tmp_path / "a.svg").read_text("utf-8")) == (n > 2)


def test_an_overflow_is_a_result_and_its_json_is_strict(run):
    link = tw.Scene(tw.valley(), [tw.GradientDescent(1)], fence=False).link()
    status, text, _ = run(link, "--json", "-")
    [result] = json.loads(text, parse_constant=pytest.fail)["results"]
    assert (status, result["status"], result["loss"]) == (0, "undefined", None)


def test_a_maximized_f_is_shown_as_typed(run):
    link = tw.Scene(tw.formula("7 - u^2 - v^2", maximize=True), [tw.Newton()], (1, 2)).link()
    assert (
        run(link, "--csv", "-")[1].splitlines()[1]
        == f"1,Newton,0,1.0,2.0,2.0,-2.0,-4.0,{20**0.5},,,,2.0,0.0"
    )
    assert json.loads(run(link, "--json", "-")[1])["results"][0]["loss"] == 7


def test_code_runs_only_when_trusted_and_cannot_spoil_the_output(run, tmp_path):
    code = template_of(tw.GradientDescent).replace("My Gradient descent", r"=1+1\x1b[2J")
    link = with_code(code + 'open("ran", "w").close()\nprint("hello\\x1b[2J")')
    status, out, errors = run(link)
    assert (status, out, list(tmp_path.iterdir())) == (1, "", [])
    assert "--trust-code" in errors

    status, out, errors = run(link, "--trust-code", "--csv", "-")
    assert (status, errors) == (0, "hello\ufffd[2J\n")
    assert out.splitlines()[1].startswith("1,'=1+1\ufffd[2J,0,")
    assert "\x1b" not in run(link, "--trust-code")[1]


REFUSALS = {
    "in quotes": [LINK.partition("&")[0]],
    "damaged": [LINK[:-9]],
    "no file": ["missing.json"],
    "no folder": [LINK, "--json", "a.json", "--csv", "missing/a.csv"],
    "is a folder": [LINK, "--csv", "."],
    "must end in .png": [LINK, "--figure", "a.doc"],
    "Line 1: ValueError: \ufffd": [with_code(r"raise ValueError('\x1b')"), "--trust-code"],
    "does not follow the protocol": [
        with_code(template_of(tw.GradientDescent).replace('title = "My', 'columns = 3; title = "')),
        *("--trust-code", "--csv", "-"),
    ],
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_is_one_line_on_standard_error(run, tmp_path, cause):
    status, out, errors = run(*REFUSALS[cause])
    assert (status, out, errors.count("\n"), list(tmp_path.iterdir())) == (1, "", 1, [])
    assert cause in errors


@pytest.mark.parametrize(
    "args", [[], [LINK, "--json", "-", "--csv", "-"], ["scene.json", "--json", "./scene.json"]]
)
def test_wrong_arguments_exit_with_2(run, args):
    with pytest.raises(SystemExit, match="2"):
        run(*args)


def test_a_closed_pipe_and_a_poor_encoding_give_no_traceback():
    link = tw.Scene(tw.valley(), [tw.GradientDescent(0.02)]).link()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    with subprocess.Popen([*COMMAND, link, "--csv", "-"], env=env, **pipes) as process:
        assert process.stdout.readline().startswith(b"ball,method,k,")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_files_and_pipes_as_windows_has_them(run, tmp_path, monkeypatch):
    (tmp_path / "link.txt").write_text(f"{LINK}\r\n", encoding="utf-16")
    assert run("link.txt") == run(LINK)
    with pytest.raises(SystemExit, match="2"):
        run("link.txt", "--csv", "Link.TXT")

    greek = tw.Scene(tw.formula("θ^2 + y^2"), [tw.GradientDescent(0.1)]).link()
    run(greek, "--csv", "steps.csv")
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\r\n")
    monkeypatch.setattr(sys, "stdout", pipe)
    assert main(["run", greek, "--csv", "-"]) == 0
    assert "θ".encode() in pipe.buffer.getvalue()
    assert pipe.buffer.getvalue().decode("utf-8") == (tmp_path / "steps.csv").read_text("utf-8-sig")
