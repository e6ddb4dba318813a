"""The `thalweg` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from thalweg import __version__
from thalweg.basics.inputs import InputError
from thalweg.basics.words import printable
from thalweg.cli import check, export, run, serve

COMMANDS = {"serve": serve, "export": export, "check": check, "run": run}
# As a shell reports a command that Ctrl+C or a closed pipe has ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return its exit status."""
    parser = argparse.ArgumentParser(prog="thalweg", description="A gradient-descent laboratory.")
    parser.add_argument("--version", action="version", version=f"thalweg {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        summary = command.__doc__
        command.configure(subparsers.add_parser(name, help=summary, description=summary))
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every encoding has η.
    try:
        status: int = COMMANDS[args.command].run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (InputError, OSError) as error:
        print(f"thalweg {args.command}: {printable(error)}", file=sys.stderr)
        return 1
    return status
