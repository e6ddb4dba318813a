"""The lessons' claims hold, and a mistake in a lesson is reported with its place."""

import json
import re

import pytest

import thalweg as tw
from building.lessons import FOLDER, read_lessons, write_lessons
from building.lessons.document import read_lesson
from building.lessons.source import LessonError

SAMPLE = """\
# Sample

It takes {{ slow.steps }} steps.

## First

```scene slow
landscape = { kind = "valley" }
balls = [{ method = "GradientDescent", settings = { lr = 0.019 } }]
```

```scene fast
like = "slow"
balls = [{ method = "GradientDescent", settings = "best" }]
views = "panels=charts"
```

The limit is $2/L = {{ slow.limit }}$. [Run it](run:slow)

```question fast
Which is faster?
- [ ] Slow {{ if slow.steps < fast.steps }}
  No.
- [x] Fast {{ if gain > 0 }}
  By {{ gain }} steps.
```

Because.

```claims
gain = slow.steps - fast.steps
slow.status == "arrived"
```
"""


def written(folder, text=SAMPLE, name="1-sample.md"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize("path", sorted(FOLDER.rglob("*.md")), ids=lambda path: path.stem)
def test_a_lesson_is_true_and_its_links_hold_its_scenes(path):
    lesson = read_lesson(path)
    assert any(part.question or part.task for part in lesson.parts)
    for staged in lesson.scenes.values():
        assert tw.Scene.from_link(staged.link) == staged.scene


def test_the_ids_in_printed_links_stay():
    ids = {path.stem.partition("-")[2] for path in FOLDER.rglob("*.md")}
    printed = "hops limit narrow momentum line-fit adam newton noise beyond"
    printed += " parabola directions features logistic network"
    printed += " line-search conjugate trust-region simplex constraints"
    assert ids.issuperset(printed.split())


@pytest.mark.parametrize(
    ("landscape", "ball", "fact"),
    [
        ('kind = "rosenbrock"', '"LBFGS", settings = { memory = 1 }', "cost"),
        (
            'kind = "network", dataset = "wave"',
            '"GradientDescent", settings.lr = 0.2',
            "sharpness(0)",
        ),
    ],
)
def test_a_figure_of_a_run_that_amplifies_rounding_is_refused(tmp_path, landscape, ball, fact):
    scene = f"landscape = {{ {landscape} }}\nballs = [{{ method = {ball} }}]"
    text = f"# Title\n## Part\n```scene wild\n{scene}\n```\n{{{{ wild.{fact} }}}}"
    with pytest.raises(LessonError, match="Rounding decides"):
        read_lesson(written(tmp_path, text))


def test_a_new_file_becomes_a_deck_with_computed_figures(tmp_path):
    written(tmp_path)
    index = write_lessons(tmp_path, tmp_path)
    assert index["parts"] == {"sample": 1}
    [lesson] = json.loads((tmp_path / index["url"]).read_text(encoding="utf-8"))
    [slide] = lesson["deck"]["slides"]
    assert "385 steps" in lesson["summary"]
    assert slide["text"] == "The limit is $2/L = 0.02$. [Run it](run:slow)"
    assert slide["question"]["choices"][1] == {
        "label": "Fast",
        "reply": "By 15 steps.",
        "right": True,
    }
    assert slide["question"]["explanation"] == "Because."
    assert lesson["deck"]["scenes"]["fast"]["views"] == "panels=charts"


def test_lessons_are_ordered_by_number_and_need_their_own_ids(tmp_path):
    for name in "10-ten.md", "2-two.md":
        written(tmp_path, name=name)
    assert list(read_lessons(tmp_path)) == ["two", "ten"]
    written(tmp_path, name="3-two.md")
    with pytest.raises(LessonError, match='has the id "two" too'):
        read_lessons(tmp_path)


def test_a_scene_may_be_a_shared_link(tmp_path):
    scene = tw.Scene(tw.rosenbrock(), [tw.Newton()])
    link = f"{scene.link()}&panels=table&lesson=hops&step=end"
    text = f"# Link\n## Part\n```scene shared\n{link}\n```\n{{{{ shared.steps }}}} steps"
    lesson = read_lesson(written(tmp_path, text))
    assert lesson.scenes["shared"][:2] == (scene, "panels=table")
    assert "5 steps" in lesson.parts[0].introduction


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ('== "arrived"', '== "left"', 32, "This claim is false"),
        ('slow.status == "arrived"', "slow.steps", 32, "neither true nor false"),
        ("{{ slow.limit }}", "{{ slo.limit }}", 18, "'slo' is not defined"),
        ("{{ slow.limit }}", "{{ slow.limt }}", 18, 'Nothing called "limt"'),
        ("{{ slow.limit }}", "{{ slow.period }}", 18, "is not a number"),
        ("{{ slow.limit }}", "{{ slow.limit }", 18, "Close the placeholder"),
        ("gain > 0", "gain < 0", 24, "marked right, but"),
        ("slow.steps < fast.steps", "True", 22, "marked wrong, but"),
        (" {{ if gain > 0 }}", "", 24, "what would make it right"),
        ("  No.\n", "", 20, "a reply under each choice"),
        ("run:slow", "run:slwo", 18, 'no scene "slwo"'),
        ("question fast", "question quick", 20, 'no scene "quick"'),
        ('like = "slow"', 'like = "later"', 12, "No scene above"),
        ("panels=charts", "panel=charts", 12, 'no view "panel"'),
        ("lr = 0.019", "lr = -1", 7, "lr"),
        ("2/L", r"\nonsense", 18, "nonsense"),
        ("2/L", r"\def\a{2}\a/L", 18, "A slide cannot use .def"),
        ("# Sample", "Sample", 1, "# Title"),
        (
            '"GradientDescent", settings = { lr = 0.019 }',
            '"RMSprop", settings = { lr = 0.01 }',
            31,
            "Rounding decides",
        ),
    ],
)
def test_a_mistake_fails_the_build_with_its_file_and_line(tmp_path, old, new, line, message):
    path = written(tmp_path, SAMPLE.replace(old, new))
    with pytest.raises(LessonError, match=f"(?s)^{re.escape(str(path))}:{line}: .*{message}"):
        write_lessons(tmp_path, tmp_path)
