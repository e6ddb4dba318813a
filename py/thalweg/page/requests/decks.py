"""Requests that read and write decks. None of them runs a ball's code.

A deck travels as JSON text, so that nothing in it can pass for a part of the reply.
"""

from __future__ import annotations

import base64
import json
from typing import TYPE_CHECKING

from thalweg.basics.inputs import InputError
from thalweg.page.protocol import request
from thalweg.scenes import decks

if TYPE_CHECKING:
    from thalweg.page import schema


@request()
def read_link(link: str) -> schema.Text:
    """Return the deck in a link."""
    return {"text": json.dumps(decks.from_link(link))}


@request()
def check(text: str) -> schema.Text:
    """Return a deck that the browser has stored."""
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError("This browser’s copy of the deck is damaged.") from error
    return {"text": json.dumps(decks.from_stored(stored))}


@request()
def write_file(deck: decks.Deck, tables: dict[str, str]) -> schema.Text:
    """Write a deck and its large tables as a file."""
    return {"text": decks.write_file(deck, tables)}


@request()
def read_file(content: str) -> schema.DeckFile:
    """Return the deck in a file, and its large tables."""
    deck, tables = decks.read_file(base64.b64decode(content))
    return {"text": json.dumps(deck), "tables": tables}
