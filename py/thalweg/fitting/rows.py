"""The columns that a model uses, and which of their rows train it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Counts
from thalweg.basics.inputs import InputError, listing, shown
from thalweg.basics.words import joined, printable
from thalweg.data.cells import is_missing
from thalweg.formulas.short_names import short_names
from thalweg.problems.labels import MOST_CLASSES, MOST_LEVELS, Label

MOST_ROWS = 200_000
_MOST_COLUMNS = 1000
_GAPS = {"", "na", "n/a", "nan", "<na>", "nat"}
_POSITIVE = ("yes", "y", "true", "pass", "passed", "positive", "success", "on")


class TextError(InputError):
    """A column holds names or remarks, which no model can use."""


@dataclass(frozen=True)
class _Indicator:
    """An indicator column that takes no memory until it is used."""

    codes: Array
    code: int

    def __array__(self, dtype: object = None, copy: object = None) -> Array:
        return indicator(self.codes, self.code)


class Columns:
    """A mapping of columns under names that a formula can hold. Each is read when it is used."""

    def __init__(
        self, data: Any, labels: Sequence[object] | None = None, *, takes_levels: bool = False
    ) -> None:
        """With `labels`, `data` lists the columns in their order, as a scene does.

        Only with `takes_levels` is a column of more than two words read, as 0, 1, 2, ….
        """
        self._takes_levels = takes_levels
        self.indicators: dict[str, list[str]] = {}
        """The columns that `add_indicators` has made, under the one that they came from."""
        symbols: list[object] = []
        if labels is not None:
            labels = listing("columns", labels, _MOST_COLUMNS)
            symbols = [c["symbol"] for c in labels if isinstance(c, Mapping) and "symbol" in c]
            labels = [
                {k: c[k] for k in c if k != "symbol"} if isinstance(c, Mapping) else c
                for c in labels
            ]
            if not (hasattr(data, "__len__") and len(data) == len(labels)):
                raise InputError("The data must have one list of numbers for each of columns.")
            given = [(Label.of(label), values) for label, values in zip(labels, data, strict=True)]
        elif isinstance(data, Mapping) and hasattr(data, "columns"):
            given = [(column, column) for column in data.columns]
        elif hasattr(data, "keys"):
            given = [(Label.of(str(name)), data[name]) for name in data.keys()]  # noqa: SIM118
        else:
            wanted = 'columns by name, such as {"x": [1, 2], "y": [3, 5]} or read_table(path)'
            raise InputError(f"The data must be {wanted}, not {shown(data)}.")
        headers = symbols if len(symbols) == len(given) else [label.name for label, _ in given]
        self._given = dict(zip(short_names(map(str, headers)), given, strict=True))
        self.names = list(self._given)
        self.headers = {label.name: name for name, (label, _) in self._given.items()}

    def error_bars(self, name: str) -> str | None:
        """Name the column that was read from the ± in another's cells, if there is one."""
        header = getattr(self._given[name][1], "sigma", None)
        found = (n for n, (_, c) in self._given.items() if getattr(c, "name", None) == header)
        return next(found, None) if isinstance(header, str) else None

    def find(self, wanted: str) -> str | None:
        """Return the short name of the column that has this short name or this header."""
        return wanted if wanted in self._given else self.headers.get(wanted)

    def add(self, name: str, values: object) -> None:
        """Append a column under a short name that is free."""
        self._given[name] = Label(name), values
        self.names.append(name)

    def add_indicators(self) -> None:
        """Append a column of 0 and 1, such as color_red, for each word of each category."""
        for name, (_, values) in list(self._given.items()):
            if getattr(values, "numeric", False):
                continue
            with suppress(InputError):
                label, codes = self._coded(name)
                if is_category(label, codes) and len(self.names) < _MOST_COLUMNS:
                    self._add_indicators(name, label, codes)

    def _add_indicators(self, name: str, label: Label, codes: Array) -> None:
        stem = re.sub(r"[\W\d_]", "", name)
        endings = [re.sub(r"[\W_]", "", level.lower()) for level in label.levels]
        if len({*endings} - {""}) < len(endings):  # As with A+ and A-.
            endings = [f"{ending}{code + 1}" for code, ending in enumerate(endings)]
        made = short_names([*self.names, *(f"{stem}_{ending}" for ending in endings)])
        self.indicators[name] = made = made[len(self.names) :]
        for code, (short, level) in enumerate(zip(made, label.levels, strict=True)):
            self._given[short] = label.indicator(level), _Indicator(codes, code)
        self.names += made

    def read(self, name: str) -> tuple[Label, Array]:
        """Return a column's label and numbers, with NaN for what is missing."""
        label, numbers = self._coded(name)
        if label.levels and not self._takes_levels:
            said = f"“{label.name}” holds text with {len(label.levels)} different values."
            if len(label.levels) <= MOST_CLASSES:
                said += f" A network can predict it: network(table, target={label.name!r})."
            if made := self.indicators.get(name):
                said += f" As an input, use its columns of 0 and 1: {joined(made[1:], 4)}."
            raise TextError(said)
        return label, numbers

    def _coded(self, name: str) -> tuple[Label, Array]:
        label, values = self._given[name]
        label = label if isinstance(label, Label) else Label.of(label)
        if hasattr(values, "numeric"):
            values = values.values if values.numeric else values.cells
        try:
            given = np.ma.asanyarray(np.asanyarray(values))
        except ValueError:  # Lists of unequal lengths.
            given = np.ma.asanyarray(0)
        if given.dtype.kind in "mM":
            raise TextError(f"“{label.name}” holds dates or times. Give numbers, such as days.")
        if given.ndim != 1 or given.dtype.kind == "c":
            raise InputError(f"“{label.name}” must be a flat list of real numbers or of words.")
        if given.size > MOST_ROWS:
            raise InputError(f"A model can have {MOST_ROWS:,} rows, not {given.size:,}.")
        try:
            numbers = given.astype(float, copy=False).filled(np.nan)
        except (TypeError, ValueError):
            self._given[name] = label, numbers = _from_words(label, given.tolist())  # Only once.
        if np.any((numbers >= 1e30) | (numbers <= -1e30)):
            raise InputError(f"“{label.name}” must hold finite numbers, each smaller than 10³⁰.")
        if label.levels and not np.all(
            np.isnan(numbers) | np.isin(numbers, range(len(label.levels)))
        ):
            raise InputError(f"“{label.name}” must hold the numbers of its levels, from 0.")
        return label, numbers


def is_category(label: Label, codes: Array) -> bool:
    """Return whether a column sorts most rows into several groups, unlike names or remarks."""
    filled = np.count_nonzero(~np.isnan(codes))
    return bool(label.levels and filled >= max(2 * len(label.levels), codes.size / 2))


def indicator(codes: Array, code: int) -> Array:
    """Return 1 where a column has this code, NaN where it has none, and otherwise 0."""
    return np.where(np.isnan(codes), np.nan, codes == code)


def _from_words(label: Label, cells: list[object]) -> tuple[Label, Array]:
    """Number the words from 0 by the alphabet, except that yes or the like comes last."""
    words = ["" if cell is None else str(cell).strip() for cell in cells]
    if len({*words[:1000]}) > 200 and not any(map(_is_number, words[:1000])):  # Names: be quick.
        raise _unusable(label, len({*words}))
    keys = {word: _key(word) for word in dict.fromkeys(words)}
    spelled = {key: word for word, key in reversed(keys.items())}
    with suppress(ValueError):  # Numbers written as text, with gaps.
        return label, np.array([np.nan if keys[w] in _GAPS else float(w) for w in words])
    classes = sorted(spelled.keys() - _GAPS, key=lambda w: (w in _POSITIVE, w))
    if len(classes) > 2:  # A dash is a gap beside two words, and a class beside one.
        classes = [word for word in classes if word in ("none", "nil") or not is_missing(word)]
    if len(classes) != 2:
        numbers = {*filter(_is_number, keys)}
        strays = [i for i, w in enumerate(words) if w not in numbers and keys[w] not in _GAPS]
        if len(strays) <= sum(map(numbers.__contains__, words)) / 9:
            row, cell = strays[0] + 1, shown(words[strays[0]])
            raise InputError(f"“{label.name}” holds numbers, but row {row:,} has {cell}.")
    if not 2 <= len(classes) <= MOST_LEVELS:
        raise _unusable(label, len(classes))
    names = tuple(printable(spelled[word][:40]) for word in classes)
    if len(names) == 2:
        label = label._replace(unit=f"0 = {names[0]}, 1 = {names[1]}")
    else:
        label = label._replace(unit="", levels=names)
    codes = {word: float(code) for code, word in enumerate(classes)}
    return label, np.array([codes.get(keys[word], np.nan) for word in words])


def _key(word: str) -> str:
    """Normalize a word's case, spacing, final period and Unicode form, for comparison."""
    plain = " ".join(unicodedata.normalize("NFKC", word).casefold().split())
    return plain.removesuffix(".") or plain


def _unusable(label: Label, count: int) -> TextError:
    return TextError(
        f"“{label.name}” holds text with {count:,} different values. A model can predict 2 to "
        f"{MOST_CLASSES} classes, and take up to {MOST_LEVELS} as an input."
    )


def _is_number(word: str) -> bool:
    try:
        return not np.isnan(float(word))
    except ValueError:
        return False


def taken(values: Array, rows: Counts) -> Array:
    """Return some rows of a column, without a copy if they are all of it."""
    return values if rows.size == values.size else values[rows]


class Rows(NamedTuple):
    """The used columns, and the rows of them that are complete."""

    labels: dict[str, Label]
    data: Array
    """The columns, one a row, with NaN for what is missing. It is the only copy that is made."""
    used: Counts
    """The complete rows, whether they train or are held out."""
    training: Counts
    held_out: Counts
    missing: int

    @classmethod
    def of(cls, columns: Columns, names: Sequence[str], held_out: float) -> "Rows":
        """Keep the complete rows, and set a share of them aside, the same ones every time."""
        read = {name: columns.read(name) for name in dict.fromkeys(names)}
        if len({values.size for _, values in read.values()}) > 1:
            sizes = ", ".join(f"{label.name} {values.size:,}" for label, values in read.values())
            raise InputError(f"The columns must be of one length, and have: {sizes}.")
        data = np.array([values for _, values in read.values()])
        training = complete = np.flatnonzero(~np.isnan(data).any(axis=0))
        aside = complete[:0]
        if held_out:
            count = complete.size
            is_aside = np.random.RandomState(0).permutation(count) < round(held_out * count)
            training, aside = complete[~is_aside], complete[is_aside]
        if not training.size:
            raise InputError(f"No row has a value for each of {', '.join(read)}.")
        labels = {name: label for name, (label, _) in read.items()}
        return cls(labels, data, complete, training, aside, data.shape[1] - complete.size)

    @property
    def values(self) -> dict[str, Array]:
        """Each column by its name."""
        return dict(zip(self.labels, self.data, strict=True))

    def spec(self) -> dict[str, Any]:
        """Write the used columns for a scene. The others are never put in a link."""
        labels = [label.to_data() for label in self.labels.values()]
        # A short name may owe its ending to a column that stays behind.
        if short_names(label["name"] for label in labels) != list(self.labels):
            labels = [
                label | {"symbol": name} for name, label in zip(self.labels, labels, strict=True)
            ]
        return {"data": self.data, "columns": labels}
