import gzip
import json
import signal
import subprocess
import sys
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import thalweg
from thalweg.cli import main
from thalweg.cli.export import RECORD
from thalweg.cli.server import SiteServer


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def read(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def export(site, folder):
    return main(["export", str(folder), "--site", str(site)])


def get(url, path, **headers):
    connection = HTTPConnection(urlsplit(url).netloc)
    try:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response, response.read()
    finally:
        connection.close()


@pytest.fixture
def site(tmp_path):
    return write(tmp_path / "site", {"index.html": "one", "assets/main-1.js": "first"})


def test_the_command_the_package_and_the_changelog_give_one_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"thalweg {thalweg.__version__}\n"
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text("utf-8")
    assert f"\n## {thalweg.__version__}\n" in changelog


def test_check_passes(capsys):
    assert main(["check"]) == 0
    count = len(thalweg.run_checks())
    assert capsys.readouterr().out.endswith(f"{count} of {count} checks passed\n")


def test_a_failed_check_fails_the_command(capsys, monkeypatch):
    good = thalweg.run_checks()[0]
    monkeypatch.setattr(thalweg, "run_checks", lambda: [good, replace(good, passed=False)])
    assert main(["check"]) == 1
    out = capsys.readouterr().out
    assert f"FAILED  {good.name}: {good.claim}" in out
    assert out.endswith("1 of 2 checks passed\n")


def test_export_replaces_an_earlier_export_and_keeps_other_files(site, tmp_path):
    out = write(tmp_path / "out", {"CNAME": "mine", "assets/photo.txt": "mine too"})
    assert export(site, out) == 0
    newer = write(tmp_path / "newer", {"index.html": "two", "assets/main-2.js": "second"})
    assert export(newer, out) == 0
    assert read(out) == read(newer) | {"CNAME": "mine", "assets/photo.txt": "mine too"}


@pytest.mark.parametrize("exported_before", [False, True])
def test_export_never_overwrites_someones_page(site, tmp_path, capsys, exported_before):
    out = tmp_path / "out"
    if exported_before:
        export(site, out)
    before = read(write(out, {"index.html": "my home page"}))
    assert export(site, out) == 1
    assert "index.html" in capsys.readouterr().err
    assert read(out) == before


def test_export_removes_nothing_outside_its_folder(site, tmp_path):
    out = tmp_path / "out"
    export(site, out)
    record = json.loads((out / RECORD).read_text())
    (out / RECORD).write_text(json.dumps({"../site/index.html": record["index.html"]}))
    assert export(site, out) == 0
    assert (site / "index.html").exists()


@pytest.mark.parametrize(
    ("target", "words"), [("index.html", "is a file"), (".", "itself"), ("copy", "itself")]
)
def test_export_refuses_a_senseless_target(site, capsys, target, words):
    assert export(site, site / target) == 1
    assert words in capsys.readouterr().err


def test_a_missing_site_says_how_to_build_it(tmp_path, capsys):
    assert export(tmp_path / "nothing", tmp_path / "out") == 1
    assert "scripts/build" in capsys.readouterr().err


def test_serve_prints_its_url_and_stops_on_interrupt(site):
    command = [Path(sys.executable).with_name("thalweg"), "serve", "--port=0", f"--site={site}"]
    # A test run started in the background would pass on an ignored SIGINT.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, previous)
        try:
            (url,) = (word for word in process.stdout.readline().split() if "://" in word)
            assert url.startswith("http://127.0.0.1:")
            assert get(url, "/")[1] == b"one"
            process.send_signal(signal.SIGINT)
            assert process.wait(10) == 0
        finally:
            process.kill()


def test_serve_explains_a_port_in_use(site, capsys):
    with SiteServer(site) as other:
        assert main(["serve", f"--port={other.server_port}", f"--site={site}"]) == 1
    assert f"Port {other.server_port} is in use" in capsys.readouterr().err


def test_scripts_are_typed_and_gzipped_for_those_who_ask(site):
    with SiteServer(site).in_background() as url:
        response, body = get(url, "/assets/main-1.js?v=1", **{"Accept-Encoding": "gzip"})
        assert response.getheader("Content-Type").startswith("text/javascript")
        assert response.getheader("Content-Encoding") == "gzip"
        assert gzip.decompress(body) == b"first"
        assert get(url, "/assets/main-1.js")[1] == b"first"


@pytest.mark.parametrize(
    "path", ["/index.html", "/lab/assets/", "/lab/../private", "/lab/%2e%2e/private", "/lab/%00"]
)
def test_only_the_sites_files_are_served(site, tmp_path, path):
    write(tmp_path, {"private": "not for the class"})
    with SiteServer(site, prefix="/lab/").in_background() as url:
        assert get(url, path)[0].status == 404


def test_a_name_with_a_windows_drive_is_never_looked_up(site):
    write(site, {"C:secret": "a plain name here, and another drive on Windows"})
    with SiteServer(site) as server:
        assert server.find("/C:secret") is None
        assert server.find("/") == site / "index.html"
