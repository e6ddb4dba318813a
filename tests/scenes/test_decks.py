"""Decks as links and files: stored ones open whole, and bad ones are refused by name."""

import json
from pathlib import Path

import numpy as np
import pytest

import thalweg as tw
from thalweg.basics.inputs import InputError
from thalweg.problems import datasets
from thalweg.scenes import decks, files, links

STORED = Path(__file__).parents[1] / "released" / "stored_decks"
SCENE = {"landscape": {"kind": "valley"}, "balls": [{"method": "Momentum"}]}


def small(**slide):
    return {"scenes": {"a": {"scene": SCENE}}, "slides": [{"scene": "a"} | slide]}


def test_a_stored_link_opens_whole_and_runs_as_it_did():
    deck = decks.from_link((STORED / "link-1.txt").read_text())
    assert deck["title"] == "Step sizes"
    first, second = deck["slides"]
    assert first["text"] == r"Stable while $\eta < 2/L$."
    assert deck["scenes"][first["scene"]]["views"] == "layer=surface&step=12"
    assert [choice["right"] for choice in second["question"]["choices"]] == [False, True]
    runs = [
        tw.Scene.from_data(deck["scenes"][s["scene"]]["scene"]).run()[0] for s in deck["slides"]
    ]
    assert [run.status for run in runs] == ["arrived", "left"]
    assert runs[0].steps == 385
    assert decks.from_link(decks.link(deck)) == deck


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_stored_file_holds_one_table_for_two_scenes(encoding):
    text = (STORED / "file-1.json").read_text(encoding="utf-8")
    deck, tables = decks.read_file(text.encode(encoding))
    [(key, packed)] = tables.items()
    x, y = datasets.unpacked(packed, key)
    assert np.polyfit(x, y, 1) == pytest.approx([2, 1])
    assert [staged["scene"]["landscape"]["data"] for staged in deck["scenes"].values()] == [key] * 2
    written = decks.write_file(deck, tables | {"unused": "AAAA"})
    assert written.count(packed) == 1
    assert decks.read_file(written.encode()) == (deck, tables)


def test_a_table_that_is_not_the_one_named_is_refused():
    file = json.loads((STORED / "file-1.json").read_bytes())
    [(key, packed)] = file["tables"].items()
    for tables in {}, [], {key: 3}, {key: packed[:-8]}, {key: "B" + packed[1:]}:
        with pytest.raises(InputError, match="missing or damaged"):
            decks.read_file(json.dumps(file | {"tables": tables}).encode())


@pytest.mark.parametrize(
    ("deck", "message"),
    [
        (small() | {"slides": []}, "at least one slide"),
        (small() | {"slides": [{"scene": "a"}] * 101}, "at most 100"),
        (small() | {"scenes": {f"s{k}": {"scene": SCENE} for k in range(301)}}, "at most 300"),
        (small() | {"scenes": {"a b": {"scene": SCENE}}}, "one plain word"),
        (small() | {"scenes": {"a": {"scene": 3}}}, "has no landscape"),
        (small(title="x" * 201), "Slide 1: The title can have at most 200"),
        (small(text="x" * 10_001), "at most 10,000"),
        (small(text="x" * 2_000_001), "at most 2,000,000 bytes"),
        (small(text=["x"]), "must be text"),
        (small(text=float("nan")), "not plain data"),
        (small(scene="b"), "Slide 1: Its scene must be one of 'a'"),
        (small(html="<b>"), "has no 'html'"),
        (small(question={"scene": "b"}), "question’s scene"),
        (small(question={"choices": [{}] * 9}), "at most 8"),
        (small(question={"choices": [{"right": "yes"}]}), '"right" must be'),
    ],
)
def test_a_bad_deck_is_refused_with_its_cause(deck, message):
    with pytest.raises(InputError, match=message):
        decks.checked(deck)


def test_a_bad_link_or_file_is_refused_with_its_cause():
    link = decks.link(small())
    assert decks.from_link(f"https://example.org/#{link[:40]}\n{link[40:]}") == decks.checked(
        small()
    )
    for text, message in [
        (link[:-9], "damaged or cut short"),
        (f"deck={links.packed(small() | {'version': 2})}", "newer Thalweg"),
        (f"deck={links.packed([])}", "no version"),
        (links.write(SCENE), "holds no deck"),
    ]:
        with pytest.raises(InputError, match=message):
            decks.from_link(text)
    for content, message in [
        (decks.write_file(small(), {}).encode()[:-9], "deck file is damaged or cut short"),
        (files.write(SCENE).encode(), "not a Thalweg deck"),
        (b"x,y", "not a deck file"),
        (b" " * (files.MOST_BYTES + 1), "larger than 20 MiB"),
    ]:
        with pytest.raises(InputError, match=message):
            decks.read_file(content)


def test_views_cannot_replace_a_slides_scene_and_text_is_not_evaluated():
    deck = small(text="{{ 1 / 0 }}") | {"scenes": {"a": {"scene": SCENE, "views": "s=x&step=3"}}}
    read = decks.from_link(decks.link(deck))
    assert read["scenes"]["a"]["views"] == "step=3"
    assert read["slides"][0]["text"] == "{{ 1 / 0 }}"
