"""Results as the plain data that JSON can hold."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray


def plain(value: object, write_array: Callable[[NDArray[Any]], object] | None = None) -> Any:
    """Return a value as data for JSON, with None for NaN and infinity.

    Arrays become lists, or whatever `write_array` returns for them.
    """
    if value is None or type(value) is str:  # Most of a reply.
        return value
    if isinstance(value, np.ndarray) and value.ndim and write_array:
        return write_array(value)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: plain(item, write_array) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, write_array) for item in value]
    return value
