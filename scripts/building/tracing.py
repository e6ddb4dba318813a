"""Finds the library files that start-up and each pack need, by running them under Node."""

import ast
import json
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path
from textwrap import dedent
from typing import Any

from building.cache import cached, digest
from building.library import Library, cache_of
from building.node import run_tool
from building.packs import BOOT_WARM_UP, PACKS, Pack
from building.paths import PACKAGE, SITE, TOOLS
from building.wheels import pyodide_info
from thalweg.page.entry import IN_TURN

TRACER = (TOOLS / "trace.js", SITE / "src" / "python" / "install.js")
_GENERATING = """
import _precompiled, marshal, thalweg.page.warmup, thalweg.page.requests.landscape
list(thalweg.METHODS)
marshal.dumps(_precompiled.COMPILED).hex()
"""


def needed_files(library: Library) -> tuple[set[str], dict[str, set[str]]]:
    """The files for start-up, and the further files of each pack, as paths within the library."""
    key = digest(*sorted(library), _import_fingerprint(), BOOT_WARM_UP, *TRACER)

    def trace(code: str) -> set[str]:
        def fill(folder: Path) -> None:
            (folder / "files.json").write_text(json.dumps(_run(library, code)["opened"]))

        folder = cached(f"trace-{digest(code)}", key, fill)
        opened = set(json.loads((folder / "files.json").read_text()))
        # Cached bytecode is found only beside its source, which is not opened.
        sources = (file for file in library if file.endswith(".py"))
        return opened | {file for file in sources if cache_of(file) in opened}

    with ThreadPoolExecutor(2) as pool:
        warm_ups = {name: dedent(pack.warm_up) for name, pack in PACKS.items() if pack.warm_up}
        traced = {name: pool.submit(trace, code) for name, code in warm_ups.items()}
        boot = pool.submit(trace, BOOT_WARM_UP).result()

    def files_of(name: str, pack: Pack) -> set[str]:
        opened = traced[name].result() if name in traced else set()
        # Any other package comes as a wheel, or in the one pack that lists it.
        shared = {file for file in opened if _package(file) in ("", "numpy", "thalweg")}
        return (shared | {file for file in library if _listed(file, pack)}) - boot

    packs = {name: files_of(name, pack) for name, pack in PACKS.items()}
    earlier = set[str]()
    for name in IN_TURN:
        packs[name], earlier = packs[name] - earlier, earlier | packs[name]
    return boot, packs


def generated_code(library: Library) -> Path:
    """The file that precompiled.py reads: the methods of the classes that a first visit makes."""

    def fill(folder: Path) -> None:
        (folder / "code").write_bytes(bytes.fromhex(_run(library, _GENERATING)["text"]))

    # A file's path in the cache holds the hash of its tree's sources.
    key = digest(*sorted(map(str, library.values())), _GENERATING)
    return cached("generated", key, fill) / "code"


def _run(library: Library, code: str) -> Any:
    return run_tool("trace", {"paths": library, "info": pyodide_info(), "code": code})


def _package(file: str) -> str:
    return file.split("/")[1] if file.startswith("site-packages/") else ""


def _listed(file: str, pack: Pack) -> bool:
    if package := _package(file):
        return package in pack.packages
    return any(fnmatchcase(file, pattern) for pattern in pack.patterns)


def _import_fingerprint() -> str:
    """What in our package decides its imports, so that other edits need no new trace."""
    facts = {(PACKAGE / "page" / "warmup.py").read_text(encoding="utf-8")}
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes(), path)):
            match node:
                case ast.Import() | ast.ImportFrom():
                    facts.add(f"{path.relative_to(PACKAGE)} {node.col_offset} {ast.unparse(node)}")
                case ast.Attribute(value=ast.Name(id="np")):  # NumPy imports its parts on use.
                    facts.add(node.attr)
    return "\n".join(sorted(facts))
