"""Fills the markers of site/index.html."""

import json
import re
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from building.assets import write_poster, write_static, write_thumbnail
from building.cache import digest, integrity
from building.lessons import write_lessons
from building.lessons.game import game_goals
from building.node import BuildError
from building.paths import SITE
from building.prose import prepare_prose
from building.typesetting import typeset_data, typeset_html
from thalweg import __version__
from thalweg.page.catalog import catalog
from thalweg.page.requests.opening import recording

INCLUDE = re.compile(r"<!--include (\S+?)\s*-->")
ASSET = re.compile(r"\{\{(asset|poster):(\S+?)\}\}")


def write_page(out: Path, bundles: dict[str, Any], runtime: Future[dict[str, Any]]) -> str:
    """Write index.html and its assets, and return its version. The runtime is awaited last."""
    writers = {"asset": write_static, "poster": write_poster}
    page = typeset_html(prepare_prose(_with_includes("index.html")))
    page = ASSET.sub(lambda match: writers[match[1]](out, match[2]), page)
    data = _json_block("catalog", typeset_data(catalog(partial(write_thumbnail, out))))
    data += _json_block("recording", recording())
    data += _json_block("lessons", write_lessons(out))
    data += _json_block("ladder", game_goals())
    launch = {"worker": bundles["worker"], "frame": _sandbox_frame()}
    head = _head(bundles, _json_block("manifest", launch | runtime.result()))
    version = digest(page, head, data)  # These name every other file by its hash.
    data += _json_block("version", version)
    fillings = {"<!--head-->": head, "<!--data-->": data, "<!--package version-->": __version__}
    for marker, text in fillings.items():
        if page.count(marker) != 1:
            raise BuildError(f"site/index.html must hold {marker} exactly once.")
        page = page.replace(marker, text)
    (out / "index.html").write_text(page, encoding="utf-8", newline="\n")
    return version


def _with_includes(name: str) -> str:
    text = (SITE / name).read_text(encoding="utf-8")
    return INCLUDE.sub(lambda match: _with_includes(match[1]), text)


def _head(bundles: dict[str, Any], manifest: str) -> str:
    scripts = [bundles["guard"], bundles["headStart"]]
    return "\n".join(
        [
            f'<script data-policy="{_policy(scripts)}">{bundles["policy"]}</script>',
            manifest,
            # Before the styles, for which an inline script would have to wait.
            *(f"<script>{script}</script>" for script in scripts),
            f'<link rel="stylesheet" href="{bundles["styles"]}">',
            f'<script type="module" src="{bundles["main"]}"></script>',
            *(f'<link rel="modulepreload" href="{url}">' for url in bundles["imports"]),
        ]
    )


def _allowed(inline_script: str) -> str:
    return f"'{integrity(inline_script.encode())}'"


def _frame_script() -> str:
    return (SITE / "src" / "python" / "frame.js").read_text(encoding="utf-8")


def _sandbox_frame() -> str:
    """The frame around visitors' code. Its worker inherits this policy on top of the page's.

    The page's alone would not do: 'self' lets a worker send requests to this host.
    """
    script = _frame_script()
    policy = (
        f"default-src 'none'; script-src blob: 'wasm-unsafe-eval' {_allowed(script)}; "
        "worker-src data: blob:"
    )
    meta = f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
    return f"<!doctype html>{meta}<script>{script}</script>"


def _policy(inline_scripts: list[str]) -> str:
    hashes = " ".join(map(_allowed, [*inline_scripts, _frame_script()]))
    return "; ".join(
        [
            "default-src 'self'",
            # blob: runs Pyodide's JavaScript from the very bytes that were checked.
            f"script-src 'self' blob: 'wasm-unsafe-eval' {hashes}",
            # Only a blob worker inherits this policy; 'self' is for the module that it imports.
            # data: is for the sandbox.
            "worker-src 'self' blob: data:",
            # Temml's MathML has style attributes.
            "style-src 'self' 'unsafe-inline'",
            "img-src 'self' blob: data:",
            "object-src 'none'",
            "base-uri 'none'",
            "form-action 'none'",
        ]
    )


def _json_block(name: str, value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    inert = text.replace("<", "\\u003c")  # Nothing in the data can end the element.
    return f'<script type="application/json" id="{name}">{inert}</script>\n'
