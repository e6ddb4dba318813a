"""Serve the lab from this computer."""

import argparse
import errno
from contextlib import suppress

from thalweg.basics.inputs import InputError
from thalweg.cli.server import SiteServer
from thalweg.cli.site import add_site_option, find_site


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 takes a free one")
    parser.add_argument(
        "--host", default="127.0.0.1", help="default 127.0.0.1; 0.0.0.0 lets your network in"
    )
    add_site_option(parser)


def run(args: argparse.Namespace) -> int:
    """Serve until interrupted."""
    site = find_site(args.site)
    try:
        server = SiteServer(site, args.host, args.port)
    except (OSError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            message = f"Port {args.port} is in use. Choose another, or --port 0 for any free one."
        else:
            message = f"Cannot listen on {args.host}, port {args.port}: {error}"
        raise InputError(message) from error
    with server, suppress(KeyboardInterrupt):
        print(f"Thalweg is at {server.url} (Ctrl+C stops it)", flush=True)
        server.serve_forever()
    return 0
