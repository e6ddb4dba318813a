"""Writes the Python runtime into the site, and describes it for site/src/python/runtime.js."""

import hashlib
from pathlib import Path
from typing import Any

import deflate

from building.archives import stored_zip
from building.assets import write_asset
from building.cache import cached, digest
from building.library import compiled_library, compiled_wheel
from building.packs import PACKS
from building.paths import PYODIDE
from building.tracing import generated_code, needed_files
from building.wheels import pyodide_info

OWN = "site-packages/thalweg/"


def write_runtime(out: Path) -> dict[str, Any]:
    """Write the runtime's files under `out` and return their part of the manifest."""
    library = compiled_library()

    def publish(name: str, content: bytes) -> dict[str, Any]:
        # Gzipped here, so that they travel small from any host. The name ends in .bin
        # because some hosts unzip .gz on the way.
        def fill(folder: Path) -> None:
            (folder / "data").write_bytes(deflate.gzip_compress(content, 12))

        data = (cached("deflated", digest(content), fill) / "data").read_bytes()
        url = write_asset(out, f"runtime/{name}.bin", data)
        return {"url": url, "size": len(data), "sha256": hashlib.sha256(data).hexdigest()}

    def archive(name: str, files: set[str], wheels: tuple[str, ...] = ()) -> dict[str, Any]:
        members = {file: library[file].read_bytes() for file in sorted(files)}
        members |= dict(compiled_wheel(package, library) for package in wheels)
        return publish(name, stored_zip(members))

    boot, packs = needed_files(library)
    library["_precompiled.marshal"] = generated_code(library)
    boot.add("_precompiled.marshal")
    # These download while the interpreter starts.
    own = {file for file in boot if file.startswith(OWN)}
    numpy = {file for file in boot - own if file.startswith("site-packages/")}
    return {
        "info": pyodide_info(),
        "files": {
            "glue": publish("pyodide-js", (PYODIDE / "pyodide.asm.mjs").read_bytes()),
            "wasm": publish("pyodide-wasm", (PYODIDE / "pyodide.asm.wasm").read_bytes()),
            "stdlib": archive("stdlib", boot - numpy - own),
            "numpy": archive("numpy", numpy),
            "thalweg": archive("thalweg", own),
        },
        "packs": {
            name: archive(f"pack-{name}", files, PACKS[name].wheels)
            for name, files in packs.items()
        },
    }
