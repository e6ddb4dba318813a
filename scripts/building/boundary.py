"""Writes site/src/generated from the requests that Python declares.

These are JavaScript's types, the list of requests that go to the sandbox, and the valibot schemas
of their replies. To run it alone: PYTHONPATH=scripts .venv/bin/python -m building.boundary
"""

import inspect
import json
import pkgutil
from collections.abc import Generator, Mapping, Sequence
from importlib import import_module
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import numpy as np

from building.paths import SITE
from thalweg.page import requests, schema
from thalweg.page.protocol import REQUESTS

_HEADER = "// Written by scripts/building/boundary.py from py/thalweg/page. Do not edit.\n"
_ALIASES = "Point", "Value", "Settings", "LandscapeSpec", "Control", "Controls"
_ARRAYS = {np.float64: "Float64Array", np.float32: "Float32Array", np.uint8: "Uint8Array"}
_SCALARS = {
    str: ("string", "v.string()"),
    bool: ("boolean", "v.boolean()"),
    int: ("number", "v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(1e12))"),
    float: ("number", "v.pipe(v.number(), v.finite())"),
    NoneType: ("null", "v.null()"),
    Any: ("any", "v.unknown()"),
    object: ("unknown", "v.unknown()"),
}
_NAME = r"v.pipe(v.string(), v.regex(/^(?!__)[\p{ID_Start}_]\p{ID_Continue}{0,59}$/u))"


def _hints(owner: object) -> dict[str, Any]:
    return get_type_hints(owner, localns={"schema": schema}, include_extras=True)


def _array(hint: Any) -> str:
    return _ARRAYS[get_args(get_args(hint)[1])[0]]


def typescript(hint: Any) -> str:
    """Write a Python type as the TypeScript type of its JSON."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Annotated, NotRequired):
        narrowed = (note.type for note in parts if isinstance(note, schema.Narrowed))
        return next(narrowed, typescript(parts[0]))
    if origin is Literal:
        return " | ".join(map(json.dumps, parts))
    if origin in (Union, UnionType):
        return " | ".join(map(typescript, parts))
    if origin is np.ndarray:
        return f"{_array(hint)}<ArrayBuffer>"
    if origin in (list, Sequence) or parts[-1:] == (...,):
        return f"Array<{typescript(parts[0])}>"
    if origin is tuple:
        return f"[{', '.join(map(typescript, parts))}]"
    if origin in (dict, Mapping):
        return f"Record<{', '.join(map(typescript, parts))}>"
    return str(hint.__name__) if is_typeddict(hint) else _SCALARS[hint][0]


def valibot(hint: Any, most: int | None = None) -> str:
    """Write the schema that rebuilds a value from its declared parts, or refuses it."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _annotated(*parts)
    if origin is NotRequired:
        return f"v.optional({valibot(parts[0])})"
    if origin is Literal:
        return f"v.picklist({json.dumps(parts)})"
    if origin in (Union, UnionType):
        return f"v.union([{', '.join(map(valibot, parts))}])"
    if origin is np.ndarray:
        return f"v.instance({_array(hint)})"
    if origin in (list, Sequence) or parts[-1:] == (...,):
        return (
            f"v.pipe(v.array({valibot(parts[0])}), v.maxLength({1000 if most is None else most}))"
        )
    if origin is tuple:
        return f"v.strictTuple([{', '.join(map(valibot, parts))}])"
    if origin in (dict, Mapping):
        return f"v.pipe(v.record(name, {valibot(parts[1])}), v.maxEntries({most or 24}))"
    if is_typeddict(hint):
        fields = (f"{name}: {valibot(field)}" for name, field in _fields(hint).items())
        return f"v.object({{ {', '.join(fields)} }})"
    return f"text({most or 600})" if hint is str else _SCALARS[hint][1]


def _annotated(hint: Any, *notes: object) -> str:
    most, checks = None, []
    for note in notes:
        if isinstance(note, schema.Replaced):
            by = json.dumps(note.by)
            return f"v.pipe(v.optional(v.unknown(), null), v.transform(() => {by}))"
        if isinstance(note, schema.Most):
            most = note.length
        if isinstance(note, schema.Holds):
            checks.append(f"v.check((x) => {note.condition})")
    return f"v.pipe({', '.join([valibot(hint, most), *checks])})"


def _fields(record: Any) -> dict[str, Any]:
    optional = record.__optional_keys__
    return {n: NotRequired[hint] if n in optional else hint for n, hint in _hints(record).items()}


def _members(fields: Mapping[str, Any]) -> str:
    members = (
        f"{name}{'?' * (get_origin(hint) is NotRequired)}: {typescript(hint)};"
        for name, hint in fields.items()
    )
    return f"{{ {' '.join(members)} }}"


def signatures() -> dict[str, tuple[dict[str, Any], Any]]:
    """Return the types of each request's arguments, and of its reply."""
    for module in pkgutil.iter_modules(requests.__path__):
        import_module(f"{requests.__name__}.{module.name}")
    found = {}
    for name, (handler, _) in sorted(REQUESTS.items()):
        hints = _hints(handler)
        arguments = {
            key: hints[key] if given.default is given.empty else NotRequired[hints[key]]
            for key, given in inspect.signature(handler).parameters.items()
        }
        reply = hints["return"]
        found[name] = arguments, get_args(reply)[2] if get_origin(reply) is Generator else reply
    return found


def _types() -> list[str]:
    records = {name: hint for name, hint in vars(schema).items() if is_typeddict(hint)}
    return [
        *(f"export type {name} = {typescript(getattr(schema, name))};" for name in _ALIASES),
        *(f"export type {name} = {_members(_fields(hint))};" for name, hint in records.items()),
        "export interface Requests {",
        *(
            f'  "{name}": {{ args: {_members(arguments)}; reply: {typescript(reply)} }};'
            for name, (arguments, reply) in signatures().items()
        ),
        "}",
    ]


def _validators(replies: Mapping[str, Any]) -> list[str]:
    return [
        "// @ts-nocheck",
        'import * as v from "valibot";',
        "const text = (most) => v.pipe(v.string(), v.transform((whole) => whole.slice(0, most)));",
        f"const name = {_NAME};",
        f"export const refusal = {valibot(schema.Refusal)};",
        f"export const progress = {valibot(schema.Progress)};",
        "/** @type {Record<string, (args: any, reply: any) => v.GenericSchema>} */",
        "export const replies = {",
        *(f'  "{name}": (args, reply) => {valibot(reply)},' for name, reply in replies.items()),
        "};",
    ]


def write_boundary() -> None:
    """Write the three files, unless they are up to date."""
    sandboxed = {
        name: reply for name, (_, reply) in signatures().items() if REQUESTS[name].runs_code
    }
    files = {
        "types.d.ts": _types(),
        "routes.js": [f"export const RUNS_CODE = new Set({json.dumps(list(sandboxed))});"],
        "validators.js": _validators(sandboxed),
    }
    folder = SITE / "src" / "generated"
    folder.mkdir(exist_ok=True)
    for name, lines in files.items():
        content = (_HEADER + "\n".join(lines) + "\n").encode()
        if not (folder / name).exists() or (folder / name).read_bytes() != content:
            (folder / name).write_bytes(content)


if __name__ == "__main__":
    write_boundary()
