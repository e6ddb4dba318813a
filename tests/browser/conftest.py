"""The site as a user gets it: built, exported, and served under a sub-path."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from building.cache import digest, locked
from building.chromium import find_chromium
from building.paths import ROOT
from thalweg.cli.server import SiteServer

# Generous, since Python may be starting on a busy machine. A passing test never waits it out.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def site_dir(tmp_path_factory, worker_id):
    """The exported site. All xdist workers share it, so a test that changes it takes a copy."""
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent
    exported = shared / "exported"
    with locked(f"tests-{digest(str(shared))}"):
        if not exported.exists():
            if not (built := os.environ.get("THALWEG_SITE")):
                built = shared / "built"
                subprocess.run([ROOT / "scripts" / "build", "--out", built], check=True)
            thalweg = Path(sys.executable).with_name("thalweg")
            subprocess.run([thalweg, "export", exported, "--site", built], check=True)
    return exported


@pytest.fixture(scope="session")
def site_url(site_dir):
    with SiteServer(site_dir, prefix="/some/path/").in_background() as url:
        yield url


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    """A test is over before optimizing Python's WebAssembly would pay, so that is left out."""
    options = {"executable_path": find_chromium(), "args": ["--js-flags=--liftoff-only"]}
    return {**browser_type_launch_args, **options}


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    """Only the offline tests pay for storing the site, and none waits for a smooth scroll."""
    return {**browser_context_args, "service_workers": "block", "reduced_motion": "reduce"}


@pytest.fixture
def bystander():
    """A second server, and the paths that it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", asked
        server.shutdown()


@pytest.fixture
def new_context(new_context, request):
    """Every context, `page`'s too, fails its test on an error or a request to another host."""
    errors, strays = [], []

    def on_console(message):
        if message.type == "error":
            errors.append(f"{message.text} ({message.location['url']})")

    def on_request(sent):
        url = urlsplit(sent.url)
        if url.scheme in ("http", "https") and url.hostname != "127.0.0.1":
            strays.append(sent.url)

    def guarded(**options):
        context = new_context(**options)
        context.on("console", on_console)
        context.on("weberror", lambda event: errors.append(event.error.stack or str(event.error)))
        context.on("request", on_request)
        return context

    yield guarded
    assert not strays, "The page asked another host"
    if not request.node.get_closest_marker("expects_errors"):
        assert not errors, "The page reported errors"
