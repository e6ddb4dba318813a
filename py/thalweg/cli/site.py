"""Finds the built site."""

import argparse
from pathlib import Path

from thalweg.basics.inputs import InputError

PACKAGE = Path(__file__).resolve().parents[1]
IN_WHEEL = PACKAGE / "_site"
IN_CHECKOUT = PACKAGE.parents[1] / "build" / "site"


def add_site_option(parser: argparse.ArgumentParser) -> None:
    """Let the user name a built site other than the installed one."""
    parser.add_argument(
        "--site", type=Path, metavar="DIR", help="a built site to use instead of the installed one"
    )


def find_site(chosen: Path | None) -> Path:
    """The chosen folder, else the wheel's site, else the last build of an editable install."""
    site = chosen or (IN_WHEEL if IN_WHEEL.exists() else IN_CHECKOUT)
    if not (site / "index.html").is_file():
        raise InputError(f"There is no built site in {site}. In a checkout, run scripts/build.")
    return site
