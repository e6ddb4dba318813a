"""Requests about the visitor's own table. Bytes and large arrays travel as base64."""

from __future__ import annotations

import base64
import functools
import json
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, cast

from thalweg.basics.inputs import InputError
from thalweg.data import Question
from thalweg.page.protocol import request
from thalweg.problems import datasets

if TYPE_CHECKING:
    from thalweg.data.table import Table
    from thalweg.page import schema

_ENCODING_NAMES = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
}


@functools.lru_cache(maxsize=1)
def _table(content: bytes, choices: str) -> Table:
    from thalweg.data.table import parse_table  # Most visits read no table.

    return parse_table(content, **json.loads(choices))


@request()
def read(
    source: Mapping[str, Any], wanted: Mapping[str, Any], present: Mapping[str, Any]
) -> schema.Reading:
    """Build a fit from a table and a model. If that fails, the reply still has the menus.

    Args:
        source: A file's "content", whether it was "pasted", and the reader's "choices". Or a
            "landscape", where only a scene's own columns are at hand.
        wanted: A typed "model"; or a "template" with its "x" and "y"; or, for a new table, a model
            to "keep" if it suits. A "sigma" names the error bars, and any "options" go into
            the landscape.
        present: The scene's model, the labels of its columns, and its options.
    """
    return reading(
        source, lambda table: _fit_replies(table, source, wanted, present), "model" in wanted
    )


def reading(
    source: Mapping[str, Any],
    use: Callable[[Table | None], Iterator[schema.Reading]],
    typed: bool = False,
) -> schema.Reading:
    """Parse a source's table, pass it to `use`, and merge the partial replies that it yields.

    A question or an input error becomes part of the reply, beside the menus of encodings and
    sheets. If the model was `typed`, an error is raised instead, as it may point into that text.
    """
    about: schema.Reading = {}
    choices = source.get("choices", {})
    encoding, sheet, sheets = choices.get("encoding"), choices.get("sheet"), []
    raw, pasted = base64.b64decode(source.get("content", "")), source.get("pasted")
    is_encoded = not (pasted or raw.isascii() or raw.startswith((b"PK\x03\x04", b"\xd0\xcf")))
    try:
        table = None
        if "landscape" not in source:
            table = _table(raw, json.dumps(choices | ({"encoding": "utf-8"} if pasted else {})))
            encoding, sheet, sheets = table.encoding, table.sheet, table.sheets
        for part in use(table):
            about |= part
    except Question as question:
        about["question"] = answers_to(question)
        about["problem"] = f"{question.subject} has more than one reading. Which is right?"
    except InputError as error:
        if "landscape" in source or (typed and table is not None):
            raise
        sheet, sheets = getattr(error, "sheet", sheet), getattr(error, "sheets", sheets)
        about["problem"] = str(error)
    offered = [_encodings(encoding)] if is_encoded else []
    if len(sheets) > 1:
        options = [{"value": name, "label": name} for name in sheets]
        offered.append({**_choice("sheet", "Sheet", options), "value": sheet})
    return {**about, "offered": offered}


def _fit_replies(
    table: Table | None,
    source: Mapping[str, Any],
    wanted: Mapping[str, Any],
    present: Mapping[str, Any],
) -> Iterator[schema.Reading]:
    """Yield the reply in parts, the menus first, so that they survive an error in the rest."""
    from thalweg.fitting import choices  # Most visits fit no model.
    from thalweg.page import previews

    if table is not None:
        from thalweg.fitting.network.kind import classifiable

        yield {"classifiable": classifiable(table)}
        offer, pair = choices.offer_of_table(table)
    else:
        offer = choices.Offer.of_scene(source["landscape"])
        measured = offer.measured or offer.names
        pair = measured[0], measured[-1]
    text, model = choices.chosen_model(offer, pair, wanted, present)
    x, y = (*model.features, pair[0])[0], model.targets[0]
    yield cast(
        "schema.Reading",
        offer.menus(text, wanted["x"] if wanted.get("x") not in (None, y) else x, y),
    )
    sigma = choices.sigma_for(offer, model, wanted, present)
    possible, headers = {*offer.possible_bars(model), sigma}, offer.columns.headers
    bars: list[schema.Option] = [
        {"value": name, "label": text} for text, name in headers.items() if name in possible
    ]
    yield {"slips": offer.slips(model), "bars": bars, "sigma": sigma}
    rows = offer.rows(model, sigma)
    options = choices.options_for(text, model, rows, sigma, wanted, present)
    yield cast("schema.Reading", choices.landscape_of(text, rows, options))
    roles = dict.fromkeys(rows.labels, "σ")
    roles |= dict.fromkeys(model.features, "x") | dict.fromkeys(model.targets, "y")
    roles |= {text: "x" for text, made in offer.columns.indicators.items() if {*made} & {*roles}}
    if table is not None:
        yield {"preview": previews.of_table(table, offer.names, rows, roles)}
    elif any(source["landscape"].get(part) for part in ("x", "data")):
        held = {name: offer.columns.read(name) for name in offer.names}
        yield {"preview": previews.of_columns(held, roles)}


def answers_to(question: Question) -> schema.ReaderChoice:
    """Turn a question about how to read a table into a menu of its answers."""
    answers = [{"value": value, "label": words} for value, words in question.readings]
    return _choice(question.keyword, question.subject, answers)


def _choice(keyword: str, label: str, options: list[Any]) -> schema.ReaderChoice:
    return {"keyword": keyword, "label": label, "options": options}


def _encodings(present: str | None) -> schema.ReaderMenu:
    from thalweg.data.decoding import ENCODINGS

    present = present and present.removesuffix("-sig")
    names = dict.fromkeys(filter(None, [*ENCODINGS, present]))
    options = [{"value": name, "label": _ENCODING_NAMES.get(name, name)} for name in names]
    return {**_choice("encoding", "Encoding", options), "value": present}


@request()
def keep(key: str, packed: str) -> schema.Kept:
    """Load a data set from the browser's storage into this worker."""
    return {"key": datasets.keep(*datasets.unpacked(packed, key))}
