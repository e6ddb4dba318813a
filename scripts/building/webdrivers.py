"""Finds what drives Firefox and WebKit.

Run as a module, it installs what the named browsers lack, and prints the folder of Selenium.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from building.cache import cached, digest
from building.paths import CACHE, ROOT

REQUIREMENTS = ROOT / "tests" / "smoke" / "requirements.txt"
GECKODRIVER_HOME = CACHE / "geckodriver"
NEEDS = {"firefox": ("firefox", "geckodriver"), "webkit": ("WebKitWebDriver",)}
DISPLAY = ("xvfb-run", "xauth") if sys.platform == "linux" else ()
DEBIAN_PACKAGES = {
    "firefox": "firefox-esr",
    "WebKitWebDriver": "webkit2gtk-driver",
    "xvfb-run": "xvfb",
    "xauth": "xauth",
}


def find_program(name: str) -> str | None:
    """The program on PATH, or where this module installs it."""
    return shutil.which(name) or shutil.which(name, path=GECKODRIVER_HOME / "bin")


def _missing(browsers: list[str]) -> list[str]:
    needed = [name for browser in browsers for name in NEEDS[browser]]
    return [name for name in (*needed, *DISPLAY) if not find_program(name)]


def _install(programs: list[str]) -> None:
    packages = [DEBIAN_PACKAGES[name] for name in programs if name in DEBIAN_PACKAGES]
    if packages and shutil.which("apt-get") and os.geteuid() == 0:
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        for action in ["update"], ["install", "--no-install-recommends", *packages]:
            subprocess.run(
                ["apt-get", "-qq", *action], env=environment, stdout=sys.stderr, check=False
            )
    # Debian does not package geckodriver.
    if "geckodriver" in programs and shutil.which("micromamba"):
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(GECKODRIVER_HOME)]
        subprocess.run(
            [*create, "--channel", "conda-forge", "geckodriver"], stdout=sys.stderr, check=False
        )


def _install_selenium(folder: Path) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pinned = ["--require-hashes", "-r", str(REQUIREMENTS)]
    subprocess.run([*pip, *pinned, "--target", folder], stdout=sys.stderr, check=True)


def _advice(program: str) -> str:
    package = DEBIAN_PACKAGES.get(program)
    source = f"Debian's {package}" if package else "conda-forge, or `cargo install geckodriver`"
    return f"The smoke test needs {program} on PATH. It comes from {source}."


if __name__ == "__main__":
    _install(_missing(sys.argv[1:]))
    if missing := _missing(sys.argv[1:]):
        sys.exit("\n".join(map(_advice, missing)))
    print(cached("selenium", digest(REQUIREMENTS, sys.version), _install_selenium))
