"""Write the site to a folder, ready for any static host."""

import argparse
import hashlib
import json
import shutil
from pathlib import Path

from thalweg.basics.inputs import InputError
from thalweg.cli.site import add_site_option, find_site

# The hashes of what an export wrote: all that the next export may replace or remove.
RECORD = ".thalweg-export.json"


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("folder", type=Path, metavar="DIR", help="made if it does not exist")
    add_site_option(parser)


def run(args: argparse.Namespace) -> int:
    """Export, and say where to."""
    export_site(find_site(args.site), args.folder)
    print(f"Exported to {args.folder}. Put this folder on any static host, under any path.")
    return 0


def export_site(site: Path, folder: Path) -> None:
    """Copy the site into the folder, in place of an earlier export but of nothing else."""
    site, folder = site.resolve(), folder.resolve()
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")
    if folder.is_relative_to(site):
        raise InputError(f"{folder} is part of the built site itself. Name another folder.")

    paths = (path for path in site.rglob("*") if path.is_file() and path.name != RECORD)
    new = {path.relative_to(site).as_posix(): _hash(path) for path in paths}
    old = _read_record(folder)
    present = {name: _hash(folder / name) for name in new | old if (folder / name).exists()}
    for name in new.keys() & present.keys():
        if present[name] not in (new[name], old.get(name)):
            raise InputError(
                f"{folder / name} is not from an earlier export, or was edited since. "
                "Move it away, or name another folder."
            )

    # index.html goes last, so that a folder being served never names a file that is not there.
    for name in sorted(new, key=lambda name: name == "index.html"):
        if present.get(name) != new[name]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(site / name, folder / name)
    for name in old.keys() - new.keys():
        if present.get(name) == old[name]:
            (folder / name).unlink()
    (folder / RECORD).write_text(json.dumps(new, indent=1, sort_keys=True), encoding="utf-8")


def _read_record(folder: Path) -> dict[str, str]:
    try:
        record = dict(json.loads((folder / RECORD).read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}
    return {
        name: sha
        for name, sha in record.items()
        if (folder / name).resolve().is_relative_to(folder)
    }


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
