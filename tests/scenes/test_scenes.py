import base64
import contextlib
import weakref
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thalweg as tw
from thalweg.scenes import links


def elaborate_scene():
    changing = tw.Ball(tw.Momentum(4 / 121, 81 / 121), (0.1, 1 / 3), [(12, {"lr": 0.01})], number=5)
    scheduled = tw.Ball(tw.GradientDescent(0.01), schedule=tw.Schedule("cosine", 50))
    balls = [changing, scheduled, tw.Newton(radius=0.5)]
    return tw.Scene(tw.valley(50, 10), balls, noise=0.1, seed=7, max_steps=80, fence=False)


def test_a_link_gives_the_same_runs():
    scene = elaborate_scene()
    link = scene.link(base="https://example.org/lab/#old")
    assert link.startswith("https://example.org/lab/#v=1&s=")
    reopened = tw.Scene.from_link(link)
    assert reopened == scene
    assert [ball.number for ball in reopened.balls] == [5, 1, 2]
    for again, first in zip(reopened.run(), scene.run(), strict=True):
        assert np.array_equal(again.path, first.path)


@pytest.mark.parametrize(
    "mangle",
    [
        lambda link: f"  {link}\n",
        lambda link: link[:70] + "\r\n" + link[70:],
        lambda link: link.replace("&", "&amp;"),
        lambda link: link + ").",
        lambda link: link.partition("#")[2],
    ],
)
def test_a_link_survives_being_pasted(mangle):
    assert tw.Scene.from_link(mangle(elaborate_scene().link())) == elaborate_scene()


def test_a_link_cut_anywhere_is_refused():
    link = elaborate_scene().link()
    for length in range(len(link)):
        with pytest.raises(tw.InputError):
            tw.Scene.from_link(link[:length])


def test_a_link_from_the_future_says_so():
    with pytest.raises(tw.InputError, match="newer Thalweg"):
        tw.Scene.from_link(elaborate_scene().link().replace("v=1", "v=2"))


@pytest.mark.parametrize(
    ("content", "advice"),
    [(b" " * 50_000_000, "expands beyond"), (b"[" * 100_000, "damaged")],
    ids=["huge", "deep"],
)
def test_a_link_that_unpacks_badly_is_refused(content, advice):
    with pytest.raises(tw.InputError, match=advice):
        tw.Scene.from_link("#v=1&s=" + base64.urlsafe_b64encode(zlib.compress(content)).decode())


def test_an_oversized_link_is_refused():
    with pytest.raises(tw.InputError, match="longer than"):
        tw.Scene.from_link("#v=1&s=" + "A" * 1_000_000)


@given(st.text() | st.text().map("#v=1&s={}".format))
def test_arbitrary_text_is_no_scene(text):
    with pytest.raises(tw.InputError):
        tw.Scene.from_link(text)


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e308, 1e308) | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=3,
)


def places_in(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places_in(data[key])


@given(junk)
def test_junk_anywhere_in_a_scene_runs_or_is_refused(value):
    data = elaborate_scene().to_data() | {"max_steps": 3}
    for holder, key in list(places_in(data)):
        if key == "max_steps" and isinstance(value, int | float):
            continue
        kept, holder[key] = holder[key], value
        with contextlib.suppress(tw.InputError):
            assert all(run.sentence for run in tw.Scene.from_link(links.write(data)).run())
        holder[key] = kept


def test_an_explained_run_is_freed_without_the_cycle_collector():
    run = tw.descend(tw.valley(), tw.GradientDescent(0.03))
    assert run.explanation
    assert run.remedy
    watched = weakref.ref(run)
    del run
    assert watched() is None
