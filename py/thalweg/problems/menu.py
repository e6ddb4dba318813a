"""The landscapes that scenes can name, and the page can offer."""

import functools
import inspect
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.controls import Control
from thalweg.basics.inputs import InputError, one_of, record
from thalweg.problems import datasets
from thalweg.problems.base import Landscape

P = ParamSpec("P")
L = TypeVar("L", bound=Landscape)
_MANY_NUMBERS = 30_000


@dataclass(frozen=True)
class Kind:
    """One entry of the gallery of problems."""

    title: str
    make: Callable[..., Landscape]
    controls: Mapping[str, Control]
    bulky: tuple[str, ...]
    """The options that are stored apart when large: a matrix, and perhaps a last row for it."""
    box: str
    """The page's box in which visitors give their own: "formula", "matrix", "data", "code"."""


KINDS: dict[str, Kind] = {}
"""The kinds that run no code of a visitor's."""
ALL_KINDS: dict[str, Kind] = {}
"""KINDS, and a visitor's function, which must be trusted before it is evaluated."""


def listed(
    title: str, bulky: tuple[str, ...] = (), box: str = "", **controls: Control
) -> Callable[[Callable[P, L]], Callable[P, L]]:
    """Register a factory as a kind of landscape, with a control for each option of its shape.

    The controls check the arguments, which are recorded in the landscape's `spec` for links. What
    the factory itself puts in `spec` overrides them. Keyword-only options are recorded only if it
    puts them there.
    """

    def register(factory: Callable[P, L]) -> Callable[P, L]:
        signature = inspect.signature(factory)
        recorded = [p.name for p in signature.parameters.values() if p.kind != p.KEYWORD_ONLY]

        @functools.wraps(factory)
        def make(*args: P.args, **kwargs: P.kwargs) -> L:
            call = signature.bind(*args, **kwargs)
            call.apply_defaults()
            for name, control in controls.items():
                given = call.arguments[name]  # Only a method's settings may be arrays.
                given = given.tolist() if isinstance(given, np.ndarray) else given
                call.arguments[name] = control.check(name, given)
            land = factory(*call.args, **call.kwargs)
            land.title = title
            if any(map(callable, call.arguments.values())):  # A link cannot hold a function.
                return land
            spec = {"kind": factory.__name__} | {name: call.arguments[name] for name in recorded}
            land.spec = _as_plain({**spec, **(land.spec or {})})
            return land

        ALL_KINDS[factory.__name__] = Kind(title, make, controls, bulky, box)
        if box != "code":
            KINDS[factory.__name__] = ALL_KINDS[factory.__name__]
        return make

    return register


class _LargeSpec(Mapping[str, Any]):
    """A spec that converts its table to lists only when read, as lists take far more memory."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options = options

    def __getitem__(self, name: str) -> Any:
        return _plain(self._options[name])

    def __contains__(self, name: object) -> bool:
        return name in self._options

    def __iter__(self) -> Iterator[str]:
        return iter(self._options)

    def __len__(self) -> int:
        return len(self._options)


def _as_plain(options: Mapping[str, Any]) -> Mapping[str, Any]:
    spec = _LargeSpec(options)
    return spec if getattr(options.get("data"), "size", 0) > _MANY_NUMBERS else dict(spec)


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], Mapping | str):
        return value
    if value is None or isinstance(value, str | bool):
        return value
    numbers = np.asarray(value, dtype=float)
    # JSON has no NaN.
    return (
        np.where(gaps, np.array(None), numbers) if (gaps := np.isnan(numbers)).any() else numbers
    ).tolist()


def from_spec(spec: object) -> Landscape:
    """Build the landscape that a scene names, such as {"kind": "valley", "kappa": 10}."""
    if not isinstance(spec, Mapping):
        raise InputError('The landscape must be named, such as {"kind": "valley"}.')
    return _from_json(json.dumps(dict(spec), sort_keys=True))


@functools.lru_cache(maxsize=4)
def _from_json(text: str) -> Landscape:
    options: dict[str, Any] = json.loads(text)
    kind = ALL_KINDS[one_of("The kind of landscape", options.pop("kind", None), ALL_KINDS)]
    names = inspect.signature(kind.make).parameters
    if not (kind.bulky and isinstance(options.get("data"), str)):
        land = kind.make(**record(kind.title, options, names))
        land.spec = dict(land.spec or {})
        return land
    key = options.pop("data")
    land = kind.make(**record(kind.title, options | _recalled(kind, key), names))
    land.spec = _with_fingerprint(kind, land.spec or {}, key)
    return land


def stored_apart(spec: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, str] | None]:
    """Return a spec with any large data replaced by a fingerprint, and that data packed or None."""
    kind = ALL_KINDS[spec["kind"]]
    parts = [spec[name] for name in kind.bulky if spec.get(name) is not None]
    rows = np.vstack(parts).astype(float) if parts else np.empty(0)
    if rows.size <= 2 * datasets.MOST_IN_A_LINK:
        return dict(spec), None
    key = datasets.keep(*rows)
    return _with_fingerprint(kind, spec, key), {"key": key, "packed": datasets.packed(*rows)}


def spelled_out(spec: Mapping[str, Any]) -> dict[str, Any]:
    """Return a spec with its fingerprint replaced by the data: the inverse of `stored_apart`."""
    options = dict(spec)
    key = options.pop("data") if isinstance(options.get("data"), str) else None
    recalled = _recalled(ALL_KINDS[spec["kind"]], key) if key else {}
    return options | {name: _plain(numbers) for name, numbers in recalled.items()}


def _with_fingerprint(kind: Kind, spec: Mapping[str, Any], key: str) -> dict[str, Any]:
    return {name: spec[name] for name in spec if name not in kind.bulky} | {"data": key}


def _recalled(kind: Kind, key: object) -> dict[str, Array]:
    rows = datasets.recall(key)
    if len(kind.bulky) == 1:
        return {kind.bulky[0]: rows}
    return dict(zip(kind.bulky, (rows[0] if len(rows) == 2 else rows[:-1], rows[-1]), strict=True))
