"""Numbers in brackets, as programs write them. They are parsed, and never run."""

import re

from thalweg.basics.inputs import InputError
from thalweg.basics.words import joined

_PAIR = re.compile(r"(?m)^ *[(\[]+([-+\d.eE ]+),([-+\d.eE ]+)[)\]]+[,;]? *$")
_ASIDE = re.compile(r"(?m)^ *(?:import|from) .*|[#%].*")
_LIST = re.compile(r"[(\[]((?:[-−+\d.eE\s,;]|(?:np\.)?(?i:nan?))+)[)\]]")
_NAME = re.compile(r"(?<![\w.])([\w.]+) *(?:=|<-)")
_AROUND = re.compile(r"(?:[ \n,;()\[\]'\0]|(?:np\.)?array|c(?=\0))*")
_ASSIGNED = re.compile(r"(?m)^ *[\w.]+ *(?:=|<-) *(?:\[|c\(|[\w.]*array\()")
_WORD = re.compile(r"[^\W\d]{2}")
_NO_LISTS = re.compile(r"\)[ ;]*\(|\d,\d+(?:,? |; ?)[-\d]")
"""Accounts write −1,200 as (1,200), and (1,5; 2,5) has decimal commas."""


def without_brackets(text: str) -> str:
    """Write "x = [1, 2]" as a column, and each list of "[[1, 2], [3, 4]]" as a row."""
    code = _ASIDE.sub("", text).replace("{", "[").replace("}", "]")
    if rows := _rows(code):
        return "\n".join(map("\t".join, rows))
    last = code.rstrip("; \n").rpartition("\n")[2]
    ends_a_list = last.endswith((")", "]")) and (_ASSIGNED.match(last) or not _WORD.search(last))
    if ends_a_list and _ASSIGNED.search(code):
        raise InputError("Of a program's text, only lists of numbers are read: x = [1, 2, 3].")
    return _PAIR.sub(r"\1, \2", text)


def _cells(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text.replace("np.", ""))


def _rows(code: str) -> list[list[str]]:
    around = _LIST.sub("\0", code)
    if not _AROUND.fullmatch(_NAME.sub("", around)):
        return []
    names, insides = _NAME.findall(around), _LIST.findall(code)
    lists = list(map(_cells, insides))
    if len(insides) == 1:
        # A line that ends in a comma goes on.
        matrix = list(filter(None, map(_cells, re.split(r";|(?<!,)\n", insides[0]))))
        return matrix if len({*map(len, matrix)}) == 1 else []
    if len(names) < 2:
        return [] if _NO_LISTS.search(code) else lists
    is_matrix = any(len(_cells(text.partition(";")[0])) > 1 for text in insides if ";" in text)
    if len(names) != len(lists) or is_matrix:
        return []
    if len({*map(len, lists)}) > 1:
        counts = [f"{name} has {len(cells):,}" for name, cells in zip(names, lists, strict=True)]
        raise InputError(f"The lists differ in length: {joined(counts, 4)} values.")
    return [names, *map(list, zip(*lists, strict=True))]
