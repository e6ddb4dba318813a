"""Hand-ins: their link, and finding those links and names in a list as people paste it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from thalweg.basics.inputs import InputError
from thalweg.basics.words import printable
from thalweg.data.decoding import decoded
from thalweg.scenes import links

MOST_HAND_INS = 2_000
MOST_CHARACTERS = 20 * 2**20
MOST_IN_A_NAME = 100
_MOST_BESIDE = 2_000
_MOST_IN_A_LINE = 10
"""Links. More could let one student's answer fill the whole list."""

_FIELDS = r"[\w%=&.+~*-]*[\w%=-]"
_LINK = re.compile(
    rf'(?:https?://[^\s<>"#,;]{{0,500}}+)?#[a-z]+={_FIELDS}|\bv=\d+&{_FIELDS}', re.ASCII
)
_CONTINUATION = re.compile(r"[>\s]*+(?P<more>[\w%=&.+~*-]++)[>).\s]*+(?P<words>.*)", re.ASCII)
_HEADING = re.compile(
    r"\b(links?|url|submission|response|answer|text|(sur)?name|student)\b", re.IGNORECASE
)
_PERSON = re.compile(r"@|student\W*\d", re.IGNORECASE)
_NAME_HEADING = re.compile(
    r"(?i)^\W*(?:(?:student|your|first|last|full|given|family|sur|fore|vor|nach)(?:'s)?[ _]?)?name"
    r"|^\W*student\W*$"
)
_PLACE = "\ufffc"
"""Stands where a link stood in its line."""
_SHORTEST_WRAPPED, _LONGER_THAN_NAMES = 40, 60
_QUOTED_CELL = re.compile(r'(?:^|(?<=[,;\t]))"((?:[^"]++|"")*+)"(?=[,;\t]|$)', re.MULTILINE)
_JOINED = "\0"
"""Stands for a line break that was taken out of a cell, so that later lines keep their numbers."""


class HandIn(NamedTuple):
    """One entry of a list."""

    line: int
    link: str
    """Empty if the line has none."""
    beside: str
    """What the list says beside it."""
    is_listed: bool = False
    """Whether that is from a table's column of names, which no student has typed."""
    is_unmatched: bool = False
    """Whether it may belong with the line above, or with the one below."""

    @property
    def signature(self) -> str:
        """The name in the link."""
        return tidy_name(dict(parse_qsl(self.link.rpartition("#")[2])).get("name", ""))


def tidy_name(text: str) -> str:
    """Put a name on one line of bounded length. The joiners that some scripts need stay."""
    parts = re.split("([\u200c\u200d])", text[:MOST_IN_A_NAME])
    return "".join(part if part in "\u200c\u200d" else printable(part) for part in parts)


def text_of(content: bytes) -> str:
    """Give the list in a workbook, or in text of any encoding."""
    if len(content) > MOST_CHARACTERS:
        raise InputError(f"A list of hand-ins can have at most {MOST_CHARACTERS >> 20} MiB.")
    if content.startswith(b"PK\3\4"):
        from thalweg.data.workbook import with_hyperlinks

        text = io.StringIO()
        csv.writer(text, "excel-tab").writerows(with_hyperlinks(content, MOST_HAND_INS + 100))
        return text.getvalue()
    return decoded(content)[0]


def hand_ins(text: str) -> list[HandIn]:
    """Find the entries of a list: plain lines, a mail's text, or a table from a course system."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"A list of hand-ins can have at most {MOST_CHARACTERS:,} characters.")
    found: list[HandIn] = []
    headings: list[str] = []
    for count, (number, line) in enumerate(_lines(text)):
        urls = list(dict.fromkeys(_LINK.findall(line)))[:_MOST_IN_A_LINE]
        rest = _LINK.sub(_PLACE, line)[:_MOST_BESIDE]
        if not count and not urls and _HEADING.search(rest) and not _PERSON.search(rest):
            headings = _cells(rest, max("\t;,", key=rest.count))
            continue
        beside, is_listed = _beside(rest, headings)
        is_someone = any(map(str.isalnum, beside))
        found += [HandIn(number, link, beside, is_listed) for link in urls or [""] * is_someone]
        if len(found) > MOST_HAND_INS:
            raise InputError(f"At most {MOST_HAND_INS:,} hand-ins can be marked at once.")
    return found if len(headings) > 1 else list(_paired(found))


def _paired(entries: list[HandIn]) -> Iterator[HandIn]:
    """Give each bare link the name on the line above it, or else each the name below.

    Where names and links take turns and none is left over, that shows which. If nothing shows it,
    or both are shown, a guess could give every mark to the next student. So none is made.
    """
    chains: list[list[HandIn]] = []
    for entry in entries:
        if chains and (_may_name(chains[-1][-1], entry) or _may_name(entry, chains[-1][-1])):
            chains[-1].append(entry)
        else:
            chains.append([entry])
    ways = {bool(chain[0].link) for chain in chains if len(chain) % 2 == 0}
    for chain in chains:
        is_signed = len(chain) == 2 and any(entry.signature for entry in chain)
        if len(ways) != 1 and not is_signed:
            yield from (entry._replace(is_unmatched=len(chain) > 1) for entry in chain)
            continue
        first = 0 if is_signed or bool(chain[0].link) in ways else 1
        yield from chain[:first]
        for one, other in zip_longest(chain[first::2], chain[first + 1 :: 2]):
            linked = other if other and other.link else one
            yield linked._replace(beside=one.beside or other.beside) if other else one


def _may_name(name: HandIn, entry: HandIn) -> bool:
    is_bare = entry.link and not entry.beside and not name.link
    return bool(is_bare) and entry.signature.casefold() in {"", name.beside.casefold()}


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Number the lines that are not blank. A table's row is one, whatever its cells hold."""
    text = re.sub(r"&(amp;)+", "&", re.sub("[\ufeff\u200b\0]", "", text))
    return _unwrapped(_QUOTED_CELL.sub(_on_one_line, re.sub(r"\r\n?", "\n", text)))


def _on_one_line(cell: re.Match[str]) -> str:
    breaks = cell[1].count("\n")
    # Two stray quotes must not swallow the class between them.
    if not breaks or len(_LINK.findall(cell[1])) > _MOST_IN_A_LINE:
        return cell[0]
    return f'"{" ".join(line for _, line in _unwrapped(cell[1]))}"{_JOINED * breaks}'


def _unwrapped(text: str) -> Iterator[tuple[int, str]]:
    """Join a link that a mail program has wrapped."""
    first, parts, may_go_on, last = 0, list[str](), False, 0
    for row in text.split("\n"):
        number, line = last + 1, row.replace(_JOINED, "")
        last = number + row.count(_JOINED)
        if may_go_on and _continues(parts, line):
            parts.append(line.lstrip("> \t").rstrip())
            may_go_on = len(line) >= _SHORTEST_WRAPPED  # Only the last wrapped line is short.
            continue
        if parts:
            yield first, "".join(parts)
        # A mail filter wraps a link in one of its own.
        plain = unquote(line) if "%23v%3D" in line and "#v=" not in line else line
        first, parts = number, [plain.rstrip()] * bool(plain.strip())
        end = _CONTINUATION.match(line.rpartition("#")[2]) if "#v=" in line else None
        may_go_on = end is not None and not end["words"]
    if parts:
        yield first, "".join(parts)


def _continues(parts: list[str], line: str) -> bool:
    """Tell the rest of a link from a name, a rule or the next link."""
    found = _CONTINUATION.match(line)
    if not found or _LINK.match(line, found.start("more")):
        return False
    if not found["words"] and len(line) >= _LONGER_THAN_NAMES:
        return any(map(str.isalnum, line))
    begun = "".join(parts)
    return not _is_whole(begun) and (not found["words"] or _is_whole(begun + found["more"]))


def _is_whole(line: str) -> bool:
    try:
        links.as_written(_LINK.findall(line)[-1])
    except (InputError, IndexError):
        return False
    return True


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _beside(rest: str, headings: list[str]) -> tuple[str, bool]:
    """Give the name in what is left of a line, and whether a column of names has it."""
    rest = re.sub(rf"<a\s[^>]*{_PLACE}[^>]*>|</?(?:p|a|br)\s*/?>", "", rest)
    touching = re.search(rf'([,;])[ "<]*{_PLACE}|{_PLACE}[ ">.]*([,;])', rest)
    if "\t" in rest:
        cells = _cells(rest, "\t")
        cells += [""] * (len(headings) - len(cells))
    elif len(headings) > 1 or touching:
        cells = _cells(rest, touching[1] or touching[2] if touching else max(",;", key=rest.count))
    else:
        cells = [rest]
    named = [cell for cell, top in zip(cells, headings, strict=False) if _NAME_HEADING.search(top)]
    is_table = any(map(str.strip, named)) and len(cells) == len(headings)
    words = [_without_link(cell) for cell in (named if is_table else cells)]
    return tidy_name(" ".join(words)), is_table


def _without_link(cell: str) -> str:
    if _PLACE not in cell:
        return cell.rstrip(" ,;:")
    before, *_, after = cell.split(_PLACE)
    before = re.sub(r"^\s*(?:\d+[.)]|[*•>-])(?:\s+|$)", "", before)
    return f"{before.rstrip(' <([:–—-')} {after.lstrip(' >)].,:–—-')}"
