"""Finding the links in a class's list, which is a table or loose text."""

import bisect
import csv
import html
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from thalweg.basics.inputs import InputError
from thalweg.data.decoding import ZIP, decoded, unzipped
from thalweg.scenes import links

MOST_HAND_INS = 2_000
MOST_CHARACTERS = 20 * 2**20
_MOST_CELLS = 1_000_000
_TOO_LONG = f"At most {MOST_HAND_INS:,} hand-ins, in {_MOST_CELLS:,} cells, can be marked at once."
_MOST_IN_A_LINE = 10
"""The most links that are read from one line. More could let one student fill the whole list."""

_WRAP = r"[ \t]*+\n[> \t]*+"
_PIECE = r"(?:&(?:amp;)++|[\w%=&.+~*-])++"
# A mail program may wrap a link anywhere, and a mail filter escapes it inside a link of its own.
_STARTS = "|".join(f"(?:{_WRAP})?".join(start) for start in ("#v=", "%23v%3D"))
_LINK = re.compile(rf"(?:{_STARTS}|#deck=|#lesson=|\bv=(?=\d+&))(?:{_PIECE})?", re.ASCII)
_NEXT_PIECE = re.compile(rf"{_WRAP}(?!v=\d+&){_PIECE}", re.ASCII)
_NO_NAME = re.compile(
    r"</?(?:p|a|br)\b[^<>]*>?|(?:https?|file)://\S*|(?<![^\s,;:])[^\s,;:/%]*+[/%]\S*"
)
"""Markup, addresses, and what is left of a wrapped address."""


class Row(NamedTuple):
    """A table's row with its own cells, or one link of loose text, which has no cells."""

    line: int
    cells: list[str]
    links: list[str]
    beside: str
    """The row's cells that hold no link, or the rest of the link's line."""

    @property
    def describes_columns(self) -> bool:
        """Whether this is a row that Canvas puts between the headings and the students."""
        first = next((cell.strip() for cell in self.cells if cell.strip()), "")
        return not self.links and first in ("Points Possible", "Manual Posting")


def text_of(content: bytes) -> str:
    """Return the list in a file: text, a workbook, or a zip of either or of one file a student."""
    if len(content) > MOST_CHARACTERS:
        raise InputError(f"A list of hand-ins can have at most {MOST_CHARACTERS >> 20} MiB.")
    files = unzipped(content)
    if len(files) == 1 and not min(files).lower().endswith((".html", ".htm")):
        (content,) = files.values()
        if not content.startswith(ZIP):
            return decoded(content)[0]
        from thalweg.data.workbook import with_hyperlinks

        rows = next((rows for rows in with_hyperlinks(content) if _LINK.search(str(rows))), [])
    else:
        rows = [["file", "link"]]
        for name, page in sorted(files.items()):
            found = _links_in(html.unescape(page.decode("ascii", "replace").replace("\0", "")))
            rows.append([name, " ".join(f"#{link}" for link in found)])
    text = io.StringIO()
    csv.writer(text, "excel-tab").writerows([c.replace("\t", " ") for c in row] for row in rows)
    return text.getvalue()


def rows_of(text: str) -> list[Row]:
    """Return a table's rows, blank ones too, or else a row for each link."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"A list of hand-ins can have at most {MOST_CHARACTERS:,} characters.")
    text = re.sub(r"\r\n?", "\n", re.sub("[\ufeff\u200b\0]", "", text)) + "\n"
    text = text[: text.find("\n", len(text.rstrip("\n\t ,;")))]  # A sheet's empty rows end it.
    if sum(map(text.count, "\n\t;,")) > _MOST_CELLS:
        raise InputError(_TOO_LONG)
    loose = _rows_of_loose_text(text)
    if not loose:
        raise InputError("This list holds no link. Give the links that were handed in, one a line.")
    tables = (_split(text, separator) for separator in "\t;," if separator in text)
    rows = max((rows for rows in tables if _is_table(rows, loose)), key=_evenness, default=loose)
    if len(loose) > MOST_HAND_INS or len(rows) * max(len(r.cells) for r in rows) > _MOST_CELLS:
        raise InputError(_TOO_LONG)
    return rows


def _spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield each link's start, end and URL fragment.

    A link that was wrapped over several lines is joined up to the line at which it is complete.
    """
    end = 0
    while found := _LINK.search(text, end):
        start, ends = found.start(), [found.end()]
        while more := _NEXT_PIECE.match(text, ends[-1], start + 2 * links.MOST_CHARACTERS):
            ends.append(more.end())
        whole = bisect.bisect(ends, False, key=lambda end: _is_complete(_fragment(text[start:end])))
        end = ends[whole % len(ends)]
        yield start, end, _fragment(text[start:end])


def _fragment(written: str) -> str:
    link = re.sub(r"&(amp;)+", "&", re.sub(_WRAP, "", written))
    return (unquote(link.partition("&")[0]) if link[0] == "%" else link).lstrip("#").rstrip(".&")


def _is_complete(fragment: str) -> bool:
    """Return whether a link's scene is all there, as its checksum shows."""
    payload = fragment.partition("&s=")[2].partition("&")[0].partition(".")[0]
    try:
        links.unpacked(payload[:-1] if len(payload) % 4 == 1 else payload)
    except InputError:
        return False
    return True


def _distinct(found: list[str]) -> list[str]:
    """Leave out repeats, and the shortened copy that a page shows as a link's text."""
    few = list(dict.fromkeys(found))[:_MOST_IN_A_LINE]
    return [one for one in few if not any(o != one and o.startswith(one) for o in few)]


def _links_in(text: str) -> list[str]:
    return _distinct([link for _, _, link in _spans(text)])


def _rows_of_loose_text(text: str) -> list[Row]:
    """Return a row for each link, with the other words on its line."""
    lines: list[tuple[int, list[str], list[str]]] = []
    number, last, previous = 1, 0, 0
    for count, (start, end, link) in enumerate(_spans(text)):
        if count > _MOST_IN_A_LINE * MOST_HAND_INS:
            raise InputError(_TOO_LONG)
        number += text.count("\n", previous, start)
        _, is_new_line, before = text[last:start].rpartition("\n")
        if is_new_line or not lines:
            lines.append((number, [], []))
        lines[-1][1].append(link)
        after = text[end : end + 2000].partition("\n")[0]
        lines[-1][2][-1:] = f"{before[:2000]}/", after  # What touches a link is its address.
        last, previous = end, start
    rows = []
    for number, found, around in lines:
        words = [w for part in around if (w := _trimmed(_NO_NAME.sub(" ", part)))]
        # Several links with words between them may be several students'.
        beside = " ".join(words) if len(words) == 1 or len(_distinct(found)) == 1 else ""
        rows += [Row(number, [], [link], beside) for link in _distinct(found)]
    return rows


def _trimmed(words: str) -> str:
    return re.sub(r"^\s*\d+[.)]\s", "", words).strip(' \t"<>()[].,;:|*•–—-')


def _split(text: str, separator: str) -> list[Row]:
    """Split at a separator. Where quotation marks are not paired as in CSV, they are plain text."""
    limit = csv.field_size_limit(MOST_CHARACTERS)
    try:
        records = list(csv.reader(io.StringIO(text), delimiter=separator, strict=True))
    except csv.Error:
        records = []
    finally:
        csv.field_size_limit(limit)
    if not records or any(
        "\t" in c and "\n" in c and separator == "\t" for r in records for c in r
    ):
        records = [line.split(separator) for line in text.split("\n")]
    rows, line = [], 1
    for cells in records:
        held = [_links_in(cell) for cell in cells]
        beside = " ".join(cell for cell, found in zip(cells, held, strict=True) if not found)
        found = _distinct([link for some in held for link in some])
        rows.append(Row(line, cells or [""], found, beside.strip()))
        line += 1 + "".join(cells).count("\n")
    return rows


def _evenness(rows: list[Row]) -> float:
    """Return the share of rows that have the commonest number of cells."""
    widths = Counter(len(row.cells) for row in rows if any(row.cells))
    return max(n * (width > 1) for width, n in widths.items()) / widths.total()


def _is_table(rows: list[Row], loose: list[Row]) -> bool:
    """Return whether links stand beside other cells, and none was cut by the split."""
    linked = [row for row in rows if row.links]
    whole = {row.links[0] for row in loose}
    if len(rows) < 2 or not all(link in whole for row in linked for link in row.links):
        return False
    # Prose has a space after each comma, so there it takes headings and even rows.
    is_tight = any(row.beside and all(c[:1] != " " for c in row.cells[1:]) for row in linked)
    is_grid = is_tight or (not rows[0].links and _evenness(rows) == 1)
    return is_grid and 2 * sum(len(row.cells) > 1 for row in linked) > len(linked)
