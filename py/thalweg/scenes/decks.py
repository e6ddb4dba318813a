"""A deck: a title, named scenes, and slides that show them. A lesson is one, and so is a task.

A deck is plain data whose texts are Markdown, and nothing in it is ever evaluated. Its scenes are
checked when they are used, as a link's is, so a long deck opens as quickly as a short one.
"""

import json
import re
from collections.abc import Mapping
from typing import Any, TypeAlias

from thalweg.basics.inputs import InputError, listing, one_of, record, shown
from thalweg.problems import datasets
from thalweg.scenes import files, links
from thalweg.scenes.migrations import migrated

Deck: TypeAlias = dict[str, Any]

FORMAT = "thalweg-deck"
VERSION = 1
MOST = {
    "slides": 100,
    "scenes": 300,
    "title": 200,
    "text": 10_000,
    "choices": 8,
    "bytes": links.MOST_EXPANDED_BYTES,
}
"""Titles and texts are counted in characters. The bytes leave out the tables that scenes name."""


def checked(data: object) -> Deck:
    """Refuse a deck, or return it with every entry spelled out."""
    given = record("A deck", data, ("title", "scenes", "slides"))
    try:
        text = json.dumps(given, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError("This deck is damaged: it holds what is not plain data.") from error
    if len(text.encode(errors="replace")) > MOST["bytes"]:
        raise InputError(f"A deck holds at most {MOST['bytes']:,} bytes, besides its large tables.")
    named = given.get("scenes")
    if not isinstance(named, Mapping) or len(named) > MOST["scenes"]:
        raise InputError(f"A deck needs its scenes by name, and at most {MOST['scenes']} of them.")
    scenes = {name: _staged(name, staged) for name, staged in named.items()}
    slides = []
    for number, slide in enumerate(
        listing("A deck’s slides", given.get("slides"), MOST["slides"]), 1
    ):
        try:
            slides.append(_slide(slide, scenes))
        except InputError as error:
            raise InputError(f"Slide {number}: {error}") from error
    if not slides:
        raise InputError("A deck needs at least one slide.")
    return {"title": _text(given, "title", "title"), "scenes": scenes, "slides": slides}


def _text(holder: Mapping[str, Any], key: str, limit: str = "text") -> str:
    text = holder.get(key, "")
    if not isinstance(text, str):
        raise InputError(f"The {key} must be text, not {shown(text)}.")
    if len(text) > MOST[limit]:
        raise InputError(f"The {key} can have at most {MOST[limit]:,} characters.")
    return text


def _staged(name: object, data: object) -> dict[str, Any]:
    if not (isinstance(name, str) and re.fullmatch(r"\w{1,60}", name, re.ASCII)):
        raise InputError(f"A scene’s name must be one plain word, not {shown(name)}.")
    staged = record(f'The scene "{name}"', data, ("scene", "views"))
    scene = staged.get("scene")
    if not (isinstance(scene, dict) and isinstance(scene.get("landscape"), dict)):
        raise InputError(f'The scene "{name}" has no landscape.')
    return {"scene": migrated(scene), "views": files.checked_views(staged.get("views", ""))}


def _slide(data: object, scenes: Mapping[str, Any]) -> dict[str, Any]:
    slide = record("A slide", data, ("title", "scene", "text", "question", "task"))
    name = one_of("Its scene", slide.get("scene"), scenes)
    question, task = slide.get("question"), slide.get("task")
    return {
        "title": _text(slide, "title", "title"),
        "scene": name,
        "text": _text(slide, "text"),
        "question": None if question is None else _question(question, name, scenes),
        "task": None if task is None else _task(task),
    }


def _question(data: object, usual: str, scenes: Mapping[str, Any]) -> dict[str, Any]:
    asked = record("A question", data, ("prompt", "scene", "choices", "explanation", "exercise"))
    choices = [
        record("A choice", choice, ("label", "reply", "right"))
        for choice in listing("The choices", asked.get("choices", []), MOST["choices"])
    ]
    return {
        **{key: _text(asked, key) for key in ("prompt", "explanation", "exercise")},
        "scene": one_of("The question’s scene", asked.get("scene", usual), scenes),
        "choices": [
            {
                "label": _text(choice, "label"),
                "reply": _text(choice, "reply"),
                "right": one_of('"right"', choice.get("right", False), (True, False)),
            }
            for choice in choices
        ],
    }


def _task(data: object) -> dict[str, Any]:
    """Check a task's shape. Whether it suits its scene is found when it is used."""
    task = record("A task", data, ("goal", "controls"))
    goal = record("The goal", task.get("goal"), ("kind", "value"))
    controls = listing("The controls", task.get("controls"), 40)
    if not all(isinstance(name, str) for name in (goal.get("kind"), *controls)):
        raise InputError("A task needs the name of its goal’s kind, and of each control.")
    return {"goal": goal, "controls": controls}


def from_stored(data: object) -> Deck:
    """Read a deck that states its version."""
    if not isinstance(data, dict) or type(version := data.get("version")) is not int or version < 1:
        raise InputError("This deck is damaged: it has no version.")
    if version > VERSION:
        raise InputError(
            f"This deck has format {shown(version)}, and this Thalweg reads format {VERSION}. "
            "Open it in a newer Thalweg."
        )
    return checked({key: value for key, value in data.items() if key != "version"})


def link(deck: Deck) -> str:
    """Encode a deck as a fragment, without the "#"."""
    return f"deck={links.packed({'version': VERSION} | checked(deck), 'deck')}"


def from_link(url: object) -> Deck:
    """Read the deck in a link, or in its fragment alone."""
    given = links.fields(url)
    if "deck" not in given:
        raise InputError('This link holds no deck. A deck’s link has "deck=" in it.')
    return from_stored(links.unpacked(given["deck"]))


def write_file(deck: Deck, tables: Mapping[str, str]) -> str:
    """Write a deck with its large tables, each packed once however many scenes name it."""
    deck = checked(deck)
    file = {"format": FORMAT, "version": VERSION, **deck, "tables": _tables(deck, tables)}
    text = files.laid_out(file) + "\n"
    if len(text.encode(errors="replace")) > files.MOST_BYTES:
        raise InputError(
            f"This deck’s tables need more than the {files.MOST_BYTES >> 20} MiB that a file "
            "holds. Use fewer rows, or split the deck."
        )
    return text


def read_file(content: bytes) -> tuple[Deck, dict[str, str]]:
    """Return the deck in a file, and its packed tables by their fingerprints."""
    file = files.parsed(content, "deck")
    if not isinstance(file, dict) or file.pop("format", None) != FORMAT:
        raise InputError("This is JSON, but not a Thalweg deck. Save one from My deck in the lab.")
    tables = file.pop("tables", {})
    deck = from_stored(file)
    return deck, _tables(deck, tables)


def _tables(deck: Deck, given: Any) -> dict[str, str]:
    named = (staged["scene"]["landscape"].get("data") for staged in deck["scenes"].values())
    tables = {}
    for key in sorted({key for key in named if isinstance(key, str)}):
        try:
            tables[key] = given[key]
            is_whole = datasets.fingerprint(*datasets.unpacked(given[key], key)) == key
        except (LookupError, TypeError, ValueError):
            is_whole = False
        if not is_whole:
            raise InputError(f"This deck’s table {shown(key)} is missing or damaged.")
    return tables
