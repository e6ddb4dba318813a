"""The manual's examples and commands run, and what it names or links to exists."""

import functools
import json
import re
import shlex
import sys
import types

import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

import thalweg
from building.lessons.document import read_lesson
from building.paths import PACKAGE, ROOT, SITE
from thalweg.cli import main, serve, site
from thalweg.cli.server import SiteServer
from thalweg.scenes import decks

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
FENCED = re.compile(r"^(`{3,})(\w*)\n(.*?)^\1$", re.DOTALL | re.MULTILINE)


def read(path):
    return path.read_text("utf-8")


def blocks(doc, *languages):
    return [code for _, language, code in FENCED.findall(read(doc)) if language in languages]


def prose(doc):
    return FENCED.sub("", read(doc))


def prose_without_code(doc):
    return re.sub(r"`[^`]+`", "code", prose(doc))


def quoted(doc):
    return re.findall(r"`([^`]+)`", prose(doc))


def each(docs):
    return pytest.mark.parametrize("doc", list(docs), ids=lambda doc: doc.name)


@pytest.fixture
def run_examples(tmp_path, monkeypatch):
    mpl.use("agg")
    monkeypatch.chdir(tmp_path)
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    yield lambda doc: exec(compile("".join(blocks(doc, "python")), doc.name, "exec"), vars(module))
    plt.close("all")


@each(doc for doc in PAGES if blocks(doc, "python"))
def test_the_examples_run(doc, run_examples, capsys):
    run_examples(doc)
    printed = capsys.readouterr().out
    for promised in re.findall(r"^print\(.*\)  # (.*)", read(doc), re.MULTILINE):
        assert promised in printed


def test_the_sample_lesson_and_deck_are_accepted(tmp_path):
    (lesson,) = blocks(DOCS / "contributing.md", "markdown")
    (tmp_path / "1-sample.md").write_text(lesson, "utf-8")
    assert "385 steps" in json.dumps(read_lesson(tmp_path / "1-sample.md").deck())
    (deck,) = blocks(DOCS / "formats.md", "json")
    (staged,) = decks.from_stored(json.loads(deck))["scenes"].values()
    assert thalweg.Scene.from_data(staged["scene"]).run()[0].status == "left"


class BriefServer(SiteServer):
    """Keeps to this computer and a free port, and stops at once."""

    def __init__(self, folder, host, port):
        super().__init__(folder, "127.0.0.1", 0)

    def serve_forever(self):
        raise KeyboardInterrupt


def test_the_commands_run(run_examples, tmp_path, monkeypatch):
    run_examples(DOCS / "python.md")  # They write the files that the commands read.
    (tmp_path / "built").mkdir()
    (tmp_path / "built" / "index.html").touch()
    monkeypatch.setattr(site, "IN_WHEEL", tmp_path / "built")
    monkeypatch.setattr(serve, "SiteServer", BriefServer)

    texts = [text for doc in PAGES for text in (*quoted(doc), *blocks(doc, "sh", "bat"))]
    commands = set(re.findall(r"(?:^|\\)thalweg (.+)", "\n".join(texts), re.MULTILINE))
    for command in sorted(commands):
        assert main(shlex.split(command)) == 0, command
    for name in "lab/index.html", "paths.csv", "race.png", "marks.csv":
        assert (tmp_path / name).exists()


@each(PAGES)
def test_links_and_anchors_hold(doc):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_without_code(doc)):
        target = doc.parent / path if path else doc
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    readme = read(ROOT / "README.md")
    assert [doc.name for doc in DOCS.glob("*.md") if f"(docs/{doc.name})" not in readme] == []


@functools.cache
def page_source():
    files = [SITE / "index.html", *(SITE / "src").rglob("*.js*"), *PACKAGE.rglob("*.py")]
    return "".join(map(read, files))


@each(doc for doc in PAGES if "**" in prose_without_code(doc) and doc.name != "performance.md")
def test_bold_labels_are_on_the_page(doc):
    labels = re.findall(r"\*\*(.+?)\*\*", " ".join(prose_without_code(doc).split()))
    for label in labels:
        is_there = bool(re.search(rf"""["`>]\s*(\+ )?{re.escape(label)}\s*["`<]""", page_source()))
        assert is_there, label


@each([DOCS / "architecture.md", DOCS / "contributing.md"])
def test_the_files_named_exist(doc):
    paths = [text for text in quoted(doc) if re.fullmatch(r"[\w.-]+/[\w./-]+", text)]
    homes = ROOT, PACKAGE, SITE / "src"
    assert [path for path in paths if not any((home / path).exists() for home in homes)] == []


def test_every_public_name_and_lesson_is_listed():
    manual = "".join(map(read, DOCS.glob("*.md")))
    names = {*thalweg.__all__, *thalweg.METHODS}
    assert [name for name in names if not re.search(rf"\b{name}\b", manual)] == []
    lessons = {path.stem.partition("-")[2] for path in (SITE / "lessons").rglob("*.md")}
    assert lessons <= set(quoted(DOCS / "teaching.md"))
