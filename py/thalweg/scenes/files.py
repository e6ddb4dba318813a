"""The scene file: JSON that people can read, and that unlike a link holds any number of points."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from thalweg.basics.inputs import InputError, record, shown
from thalweg.problems.menu import spelled_out
from thalweg.scenes.migrations import migrated

FORMAT = "thalweg-scene"
VERSION = 1
MOST_BYTES = 20 * 2**20
_MOST_IN_VIEWS = 5_000


@contextmanager
def opened(path: str | os.PathLike[str], mode: str) -> Iterator[IO[bytes]]:
    """Open a scene file. What the system refuses becomes an InputError."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The path must be a file's name, not {shown(path)}.")
    try:
        with Path(path).open(mode) as file:
            yield file
    except OSError as error:
        verb = "read" if "r" in mode else "write"
        raise InputError(f"Cannot {verb} “{os.fspath(path)}”: {error.strerror}.") from error


def write(data: Mapping[str, Any], views: str = "") -> str:
    """Return the text of a scene file. A table that the data name by fingerprint is written out."""
    spec = spelled_out(data["landscape"])
    # The landscape goes last, as its points may be long.
    scene = {name: value for name, value in data.items() if name != "landscape"}
    file = {"format": FORMAT, "version": VERSION, "views": checked_views(views)}
    text = laid_out(file | {"scene": scene | {"landscape": spec}}) + "\n"
    if len(text) > MOST_BYTES:
        raise InputError(
            f"This scene’s data needs more than the {MOST_BYTES >> 20} MiB that a scene file "
            "holds. Use fewer rows or columns."
        )
    return text


def laid_out(value: object, margin: str = "") -> str:
    """Indent as `json.dumps` would, but keep a list of numbers on one line."""
    inner = margin + "  "
    if isinstance(value, dict) and value:
        rows = [f"{inner}{laid_out(key)}: {laid_out(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(rows) + f"\n{margin}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + laid_out(item, inner) for item in value) + f"\n{margin}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def read(content: bytes) -> tuple[dict[str, Any], str]:
    """Return the scene's data in a file, and the link parameters that choose its views."""
    file = parsed(content)
    if not isinstance(file, dict) or file.get("format") != FORMAT:
        raise InputError("This is JSON, but not a Thalweg scene. Save one with Share in the lab.")
    version = file.get("version")
    if type(version) is not int or version < 1:
        raise InputError(f"This scene file is damaged: its version is {shown(version)}.")
    if version > VERSION:
        raise InputError(
            f"This scene file has format {shown(version)}, and this Thalweg reads format "
            f"{VERSION}. Open it in a newer Thalweg."
        )
    record("A scene file", file, ("format", "version", "views", "scene"))
    scene = file.get("scene")
    if not isinstance(scene, dict):
        raise InputError("This scene file is damaged: it holds no scene.")
    if isinstance(spec := scene.get("landscape"), dict) and isinstance(spec.get("data"), str):
        raise InputError("This scene file names data that it does not hold. Save it again.")
    return migrated(scene), checked_views(file.get("views", ""))


def parsed(content: bytes, kind: str = "scene") -> object:
    """Read the JSON in a file that should hold a scene or a deck."""
    if len(content) > MOST_BYTES:
        raise InputError(f"This file is larger than {MOST_BYTES >> 20} MiB, so it is no {kind}.")
    if not content.strip():
        raise InputError("This file is empty.")
    try:
        return json.loads(content)  # Given bytes, it allows for a byte-order mark and UTF-16.
    except (ValueError, RecursionError) as error:
        if f"thalweg-{kind}".encode() not in content.replace(b"\0", b""):
            message = f"This is not a {kind} file. Choose a .json file saved in the lab."
            raise InputError(message) from error
        line = f" at line {error.lineno:,}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"This {kind} file is damaged or cut short{line}.") from error


def checked_views(views: object) -> str:
    """Escape a query string of view parameters, and drop any that would replace the scene."""
    if not isinstance(views, str) or len(views) > _MOST_IN_VIEWS:
        raise InputError(f'The views must be short text like "panels=charts", not {shown(views)}.')
    from urllib.parse import quote, unquote_plus

    parts = quote(views, safe="&=%+,:;*!'()/@", errors="replace").split("&")
    return "&".join(p for p in parts if unquote_plus(p.partition("=")[0]) not in ("", "v", "s"))
