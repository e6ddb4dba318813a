"""Names for a table's columns that a model can hold."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count, product
from string import ascii_lowercase

from thalweg.formulas.words import identity

_NAME = re.compile(r"[^\W\d_]+(_[^\W_]+|\d*)")


def short_names(headers: Iterable[str]) -> list[str]:
    """Keep a header that is a name, and shorten the others: "Floor area (m²)" is floor_area."""
    given = list[str]()
    plain = [unicodedata.normalize("NFKC", header.strip()) for header in headers]
    taken = {_key(name) for name in plain if _NAME.fullmatch(name)}
    for name in plain:
        if _NAME.fullmatch(name) and name not in given:
            given.append(name)
        else:
            given.append(next(new for new in _candidates(name) if _key(new) not in taken))
            taken.add(_key(given[-1]))
    return given


def _key(name: str) -> str:
    """Return a key that is equal for names that clash: Price and price do, T and t do not."""
    return name if len(name) == 1 and name not in "XY" else identity(name)


def _candidates(header: str) -> Iterator[str]:
    """Yield ever longer names for a header.

    A clash is resolved by letters, since feature2 could be mistaken for the header "feature 2".
    """
    said = re.sub(r"[(\[].*", "", re.sub(r"^\[(\w+)\]", r"\1", header)).strip()
    said = said.lower() if len(said) > 1 else said
    said = said.replace("error of ", "error ")
    first, *rest = re.findall(r"[^\W\d_]+[0-9]*", said) or ["column"]
    if not first.isalpha():
        yield first
    elif number := re.search(r"(?<![\w.,])[0-9]+$", said):
        yield first + number[0]
    else:
        yield "_".join([first, *rest[:1]])
    stem = first.rstrip("0123456789")
    for length in count(1):
        yield from (f"{stem}_{''.join(end)}" for end in product(ascii_lowercase[1:], repeat=length))
