"""Run the scene in a link or a scene file, or mark the hand-ins to a task."""

import argparse
import io
import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TextIO

from thalweg.basics.inputs import InputError
from thalweg.basics.words import printable
from thalweg.cli import marks, report
from thalweg.engine.code_errors import CodeError, error_text, raising_code_errors
from thalweg.export import tables
from thalweg.problems import datasets
from thalweg.problems.menu import spelled_out
from thalweg.scenes import decks, files
from thalweg.scenes.scene import Scene
from thalweg.tasks import gradebook, marking
from thalweg.tasks.hand_ins import text_of
from thalweg.tasks.task import Task

STDIO = "-"


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument(
        "scene",
        metavar="LINK_OR_FILE",
        help="a link in quotes, a scene file, or - to read either from standard input",
    )
    parser.add_argument(
        "hand_ins",
        metavar="HAND_INS",
        nargs="?",
        help="a file of handed-in links, to mark against the task in LINK_OR_FILE",
    )
    parser.add_argument(
        "--slide",
        metavar="N",
        type=int,
        help="the slide of the task that a hand-in answers, if it does not say",
    )
    parser.add_argument(
        "--trust-code",
        action="store_true",
        help="run the Python code that the scene holds, which could do anything on your computer",
    )
    instead = "- prints it instead of the table"
    parser.add_argument(
        "--json", metavar="FILE", help=f"write results and paths, or marks, as JSON; {instead}"
    )
    parser.add_argument(
        "--csv", metavar="FILE", help=f"write every step, or the marks, as CSV; {instead}"
    )
    parser.add_argument(
        "--figure",
        metavar="FILE",
        type=Path,
        help="draw the paths and the loss as .png, .svg or .pdf (needs the plot extra)",
    )
    parser.epilog = (
        "The exit status is 0 if the scene ran, even if every ball flew off; 1 if it could not be "
        "read, run or written; and 2 for wrong arguments."
    )
    parser.set_defaults(refuse=parser.error)


def run(args: argparse.Namespace) -> int:
    """Run the scene, and print and write what was asked for."""
    _check_outputs(args)
    if args.hand_ins is not None:
        _mark(args)
        return 0
    given = _link_or_content(args.scene)
    scene = (
        Scene.from_link(given) if isinstance(given, str) else Scene.from_data(files.read(given)[0])
    )
    out = sys.stdout
    try:
        # Explanations try other settings, so writing results also runs a ball's code.
        with redirect_stdout(_ToStandardError()), raising_code_errors():
            _run_and_write(scene.trusted() if args.trust_code else scene, args, out)
    except (InputError, OSError):
        raise
    except Exception as error:
        if all(ball.code is None for ball in scene.balls):
            raise
        raise CodeError(f"A method does not follow the protocol. {error_text(error)}") from error
    return 0


def _mark(args: argparse.Namespace) -> None:
    given = _link_or_content(args.scene)
    tasks = Task.all_in(given if isinstance(given, str) else _deck_in(given))
    if args.hand_ins != STDIO and not os.path.exists(args.hand_ins):  # noqa: PTH110
        raise InputError(f"There is no file {args.hand_ins[:200]}. Put the hand-ins in one.")
    text = text_of(_content(args.hand_ins))
    rows = marking.mark(tasks, text, slide=args.slide, trust_code=args.trust_code)
    table = gradebook.table(tasks, text, rows)
    if args.json:
        with _opened(args.json, "utf-8", sys.stdout) as file:
            print(json.dumps(marks.as_data(tasks, rows, table)), file=file)
    if args.csv:
        with _opened(args.csv, "utf-8-sig", sys.stdout) as file:
            gradebook.write_csv(table, file)
    if STDIO not in (args.json, args.csv):
        print(marks.report(tasks, rows, table))


def _deck_in(content: bytes) -> decks.Deck:
    """Read a deck file, with its tables unpacked into its scenes."""
    deck, packed = decks.read_file(content)
    for staged in deck["scenes"].values():
        spec = staged["scene"]["landscape"]
        if isinstance(key := spec.get("data"), str):
            datasets.keep(*datasets.unpacked(packed[key], key))
            staged["scene"]["landscape"] = spelled_out(spec)
    return deck


def _run_and_write(scene: Scene, args: argparse.Namespace, out: TextIO) -> None:
    runs = scene.run()
    if args.json:
        with _opened(args.json, "utf-8", out) as file:
            print(json.dumps(tables.results(scene, runs), allow_nan=False), file=file)
    if args.csv:
        # The byte-order mark is how Excel tells that the headings are UTF-8.
        with _opened(args.csv, "utf-8-sig", out) as file:
            tables.write_csv(scene, runs, file)
    if args.figure:
        report.save_figure(scene, runs, args.figure)
    if STDIO not in (args.json, args.csv):
        width = shutil.get_terminal_size().columns if out.isatty() else None
        print(report.report(scene, runs, width), file=out)


class _ToStandardError(io.StringIO):
    """Sends what a visitor's code prints to standard error, to keep JSON and CSV output clean."""

    def write(self, text: str) -> int:
        sys.stderr.write("".join(c if c in " \t\n" else printable(c) for c in text))
        return len(text)


def _check_outputs(args: argparse.Namespace) -> None:
    """Refuse what could not be written, before anything is."""
    names = [str(name) for name in (args.json, args.csv, args.figure) if name is not None]
    if names.count(STDIO) > 1:
        args.refuse("only one output can go to standard output")
    paths = [Path(name) for name in names if name != STDIO]
    places = list(map(_real_path, paths))
    if args.hand_ins is None and args.slide is not None:
        args.refuse("--slide goes with a file of hand-ins")
    if args.hand_ins is not None and args.figure:
        args.refuse("marks have no figure")
    if args.scene == args.hand_ins:
        args.refuse("the task and the hand-ins need a file of their own")
    inputs = {_real_path(name) for name in (args.scene, args.hand_ins) if name}
    if len({*places, *inputs}) < len(places) + len(inputs):
        args.refuse("the scene and each output need a file of their own")
    for path in paths:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file.")
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {path.parent} to write {path.name} in.")
    if args.figure:
        report.check_figure(args.figure)


def _real_path(path: str | Path) -> str:
    return os.path.realpath(path).casefold()  # Windows and macOS ignore case.


def _content(name: str) -> bytes:
    with sys.stdin.buffer if name == STDIO else Path(name).open("rb") as file:
        return file.read(files.MOST_BYTES + 1)


def _link_or_content(given: str) -> str | bytes:
    # Unlike Path.exists, this allows for a link that is too long to be a file's name.
    if given == STDIO or os.path.exists(given):  # noqa: PTH110
        content = _content(given)
        # Windows PowerShell's > writes UTF-16.
        text = content.decode(json.detect_encoding(content), errors="replace").strip()
        return text if text.startswith(("http://", "https://", "#", "v=")) else content
    fragment = given.rpartition("#")[2]
    if fragment.startswith("v=") and "&" not in fragment:
        raise InputError(
            'This link ends before its "&", where a shell cuts it. Put the whole link in quotes.'
        )
    if not ("#" in given or "://" in given or given.startswith("v=")):
        raise InputError(f"There is no file {given[:200]}. Name a scene file, or give a link.")
    return given


@contextmanager
def _opened(name: str, encoding: str, out: TextIO) -> Iterator[TextIO]:
    if name == STDIO:
        if isinstance(out, io.TextIOWrapper):  # On Windows a pipe's own encoding has no Greek.
            out.reconfigure(encoding="utf-8", errors=out.errors, newline="")
        yield out
    else:
        with Path(name).open("w", encoding=encoding, newline="") as file:
            yield file
