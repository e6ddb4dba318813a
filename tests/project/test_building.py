import json
import shutil
import tomllib

import pytest

from building import cache, node, notices
from building.node import BuildError
from building.paths import NODE_MODULES, PYODIDE, SITE, TOOLS
from building.typesetting import typeset, typeset_data, typeset_html
from building.wheels import pinned_wheels


def test_tex_in_html_becomes_mathml():
    inline, display = typeset_html(r"<p>\(a &lt; b\)</p>|\[x^2\]").split("|")
    assert inline.startswith("<p><math")
    assert "<mo>&lt;</mo>" in inline
    assert 'display="block"' in display
    assert 'display="block"' not in inline


def test_tex_keys_become_mathml_at_any_depth():
    x, y = typeset(["x", "y"])
    data = {"tex": "x", "rules": [{"name": "x", "tex": ["y", "x"]}, {"tex": None}]}
    assert typeset_data(data) == {
        "mathml": x,
        "rules": [{"name": "x", "mathml": [y, x]}, {"mathml": None}],
    }


def test_a_mistake_in_tex_fails_the_build():
    with pytest.raises(BuildError, match="fracc"):
        typeset([r"\fracc12"])


def test_a_bundled_package_without_a_license_fails_the_build(tmp_path, monkeypatch):
    (tmp_path / "bare").mkdir()
    monkeypatch.setattr(notices, "NODE_MODULES", tmp_path)
    with pytest.raises(BuildError, match="bare"):
        notices.write_notices(tmp_path, ["bare"])


def test_the_list_of_licenses_was_reviewed_for_these_versions():
    index = tomllib.loads(notices.INDEX.read_text())
    shipped = dict(wheel.name.split("-")[:2] for wheel in pinned_wheels())
    shipped["pyodide"] = json.loads((PYODIDE / "package.json").read_text())["version"]
    assert index["reviewed"] == shipped, f"Review {notices.INDEX}, as its heading says."
    assert f"pyodide/tree/{shipped['pyodide']} " in index["part"][0]["note"]


def test_the_notices_hold_whole_texts(tmp_path):
    notices.write_notices(tmp_path, ["pyodide", "mediabunny"])
    written = (tmp_path / "licenses.txt").read_text()
    for path in [*notices.INDEX.parent.glob("*.txt"), NODE_MODULES / "mediabunny" / "LICENSE"]:
        assert path.read_text().strip() in written, path
    for words in (
        "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2",
        "Its source is at https://github.com/Vanilagy/mediabunny",
        "Copyright (c) Donald Stufft",  # packaging, which micropip vendors.
        "Lars Gustaebel",  # In a comment in tarfile.py.
        "lapack_lite/LICENSE.txt",
    ):
        assert words in written


def test_work_that_failed_halfway_is_not_taken_from_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "CACHE", tmp_path)

    def fail(folder):
        (folder / "half").touch()
        raise BuildError

    with pytest.raises(BuildError):
        cache.cached("work", "key", fail)
    folder = cache.cached("work", "key", lambda folder: (folder / "whole").touch())
    assert cache.cached("work", "key", fail) == folder
    assert [path.name for path in folder.iterdir()] == ["whole"]


def test_python_starts_in_a_folder_named_as_a_second_download_is(tmp_path, monkeypatch):
    site = tmp_path / "thalweg (1) é"
    for folder in (TOOLS, PYODIDE, NODE_MODULES / "ws"):
        shutil.copytree(folder, site / folder.relative_to(SITE))
    shutil.copy(SITE / "package.json", site)
    (site / "tree").mkdir()
    (site / "tree" / "a.py").write_text("x = 1")
    monkeypatch.setattr(node, "TOOLS", site / "tools")
    node.run_tool("compile", {"tree": site / "tree"})
    assert [path.name for path in (site / "tree").iterdir()] == ["a.pyc"]
