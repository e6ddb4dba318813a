"""Data too large for a link. A scene in the page refers to it by a fingerprint.

A data set is a matrix: a line fit's x and y as two rows, or a quadratic's A with b below it.
"""

import base64
import zlib

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.inputs import InputError

MOST_POINTS = 200_000
MOST_IN_A_LINK = 500
"""The most points of a line fit in a link. Other data may have twice as many numbers."""
_MOST_KEPT = 3
_kept: dict[str, Array] = {}


class MissingDataError(InputError):
    """A scene names a data set that is not here. `data` is its fingerprint."""

    def __init__(self, data: str) -> None:
        super().__init__(
            "This scene’s data is too large for a link, so it stayed in the browser where the "
            "scene was made. Ask for a scene file, which Share offers there."
        )
        self.data = data


def fingerprint(*rows: Array) -> str:
    """Name a data set by the length of its rows and two checksums."""
    first, rest = rows[0].tobytes(), np.array(rows[1:]).tobytes()
    return f"{rows[0].size}-{zlib.crc32(first):08x}{zlib.crc32(rest):08x}"


def keep(*rows: Array) -> str:
    """Cache a data set, evicting the oldest if need be, and return its fingerprint."""
    key = fingerprint(*rows)
    _kept.pop(key, None)
    _kept[key] = np.array(rows)
    if len(_kept) > _MOST_KEPT:
        del _kept[next(iter(_kept))]
    return key


def packed(*rows: Array) -> str:
    """Write a data set as the page stores it: base64 of float64, row by row."""
    return base64.b64encode(np.array(rows, dtype="<f8").tobytes()).decode()


def unpacked(text: str, key: str) -> Array:
    """Read what `packed` wrote."""
    return np.frombuffer(base64.b64decode(text), dtype="<f8").reshape(-1, int(key.split("-")[0]))


def recall(key: object) -> Array:
    """Return the data set with this fingerprint."""
    if not isinstance(key, str) or key not in _kept:
        raise MissingDataError(str(key)[:40])
    return _kept[key]
