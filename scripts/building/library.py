"""Everything Python could import in the browser, as bytecode.

Pyodide ships its standard library as source, and compiling that is most of a stock start.
"""

import re
import shutil
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from building.archives import stored_zip
from building.cache import cached, digest
from building.node import run_tool
from building.paths import PACKAGE, PYODIDE, TOOLS
from building.wheels import PINS, pinned_wheels, pyodide_info

STDLIB = PYODIDE / "python_stdlib.zip"
NOT_FOR_RUNNING = re.compile(
    r"/$|/tests/|_tests\.cpython|\.dist-info/|/(f2py|_pyinstaller|_examples|include)/"
    r"|\.(pyi|pxd|pyx|a|h|c|ini|pc|md|rst|typed)$"
)
NOT_FOR_THE_PAGE = ("cli/", "pictures/figures/")
SHOWN = ("optimizers/", "loops.py", "engine/scheduler.py", "fitting/network/backpropagation.py")
"""The page shows or exports these modules' text, so it travels too."""
ONLY_DOCSTRINGS = ("_add_newdocs.py", "_add_newdocs_scalars.py")
"""These parts of numpy._core are emptied, as the bytecode has no docstrings elsewhere either."""
PRECOMPILED = Path(__file__).with_name("precompiled.py")
COMPILERS = {"dataclasses.py": "exec", "collections/__init__.py": "eval"}
"""These modules compile text by this built-in function, and are given precompiled.py's instead."""

Library = dict[str, Path]
"""Where each file is, by its path under /lib/python3.x."""


def compiled_library() -> Library:
    """The standard library, the pinned wheels, and our own package."""
    key = digest(STDLIB, PINS, Path(__file__), PRECOMPILED, TOOLS / "compile.js")
    sources = {
        f"site-packages/thalweg/{name}": PACKAGE / name
        for name in sorted(files_in(PACKAGE))
        if name.endswith(".py") and not name.startswith(NOT_FOR_THE_PAGE)
    }

    def compile_own(tree: Path) -> None:
        for name, path in sources.items():
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, tree / name)
        run_tool("compile", {"tree": tree})

    trees = (
        cached("library", key, _compile),
        cached("bytecode", digest(key, *sources, *sources.values()), compile_own),
    )
    shown = {
        name: path for name, path in sources.items() if name.split("/", 2)[2].startswith(SHOWN)
    }
    library = {name: tree / name for tree in trees for name in files_in(tree)}
    for name in shown:
        library[cache_of(name)] = library.pop(f"{name}c")
    return library | shown


def cache_of(source: str) -> str:
    """Where Python looks for the bytecode of a source file. It ignores any that lies beside it."""
    path, (major, minor, *_) = PurePosixPath(source), pyodide_info()["python"].split(".")
    return f"{path.parent}/__pycache__/{path.stem}.cpython-{major}{minor}.pyc"


def compiled_wheel(package: str, library: Library) -> tuple[str, bytes]:
    """The pinned wheel of an importable package, with bytecode for its source: name and content."""
    for wheel in pinned_wheels():
        with ZipFile(wheel) as files:
            names = files.namelist()
            if f"{package}/__init__.py" in names:
                members = {name: files.read(name) for name in names if ".dist-info/" in name}
                for name in (re.sub(r"\.py$", ".pyc", name) for name in names):
                    if path := library.get(f"site-packages/{name}"):
                        members[name] = path.read_bytes()
                return wheel.name, stored_zip(members)
    raise LookupError(f"No wheel in {PINS.name} holds {package}.")


def files_in(tree: Path) -> set[str]:
    """The paths of a tree's files, relative to it."""
    return {path.relative_to(tree).as_posix() for path in tree.rglob("*") if path.is_file()}


def _compile(tree: Path) -> None:
    _extract(STDLIB, tree)
    for wheel in pinned_wheels():
        _extract(wheel, tree / "site-packages")
    for name in ONLY_DOCSTRINGS:
        (tree / "site-packages/numpy/_core" / name).write_bytes(b"")
    shutil.copyfile(PRECOMPILED, tree / "_precompiled.py")
    for name, function in COMPILERS.items():
        with (tree / name).open("ab") as source:
            source.write(f"\nfrom _precompiled import cached_{function} as {function}\n".encode())
    run_tool("compile", {"tree": tree})


def _extract(archive: Path, folder: Path) -> None:
    with ZipFile(archive) as files:
        files.extractall(folder, [n for n in files.namelist() if not NOT_FOR_RUNNING.search(n)])
