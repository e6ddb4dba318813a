"""The lab's controls, worked at random, and the three rules that must hold whatever is done."""

from pathlib import Path

from playwright.sync_api import expect

import thalweg as tw
from lab import Lab
from thalweg.problems import from_spec
from thalweg.scenes import links

MONKEY = Path(__file__).with_name("monkey.js").read_text()

# With eight balls of 20,000 line searches each, one scene could take minutes.
MOST_STEPS = 60
SAMPLE_FORMULA = from_spec({"kind": "formula"}).spec["text"]


def values_in(scene):
    # A link leaves out a network's own first weights.
    values = {name: scene.get(name) for name in ("start", "noise", "tolerance", "seed")}
    for ball in scene["balls"]:
        named = ball["settings"] | {"start": ball["start"]}
        values |= {(ball["number"], name): value for name, value in named.items()}
    return values


def work_in(scene, chosen):
    """The formula, mid-run changes and balls with a chosen value. None may vanish unannounced."""
    formula = {scene["landscape"].get("text")} - {None, SAMPLE_FORMULA}
    changes = {(b["number"], change["step"]) for b in scene["balls"] for change in b["changes"]}
    tuned = {key[0] for key in chosen} & {ball["number"] for ball in scene["balls"]}
    return formula | changes | tuned


def assert_set_values_stay(action, chosen):
    """Give the keys that are the visitor's afterwards, and how many values were at stake."""
    before, after = links.read(action["before"]), links.read(action["after"])
    was, now = values_in(before), values_in(after)
    changed = {key for key in was if was[key] != now.get(key)}
    if action["kind"] == "scene":
        return set(), 0
    # A restart makes mid-run changes the settings of the whole run.
    if any(ball["changes"] for ball in before["balls"]):
        return chosen - changed, 0
    if before["landscape"] != after["landscape"]:
        assert not action["name"].startswith("start")
        if from_spec(before["landscape"]).names != from_spec(after["landscape"]).names:
            starts = {key for key in chosen & changed if "start" in (key, key[-1])}
            assert not starts or "undone" in action, action["name"]
            chosen -= starts
        # A method that cannot run on the new problem is replaced, and its settings go with it.
        if gone := {key for key in chosen & changed if key not in now}:
            assert "undone" in action, action["name"]
            chosen -= gone
        assert not chosen & changed, action["name"]
        return chosen, len(chosen)
    if action["kind"] == "entry":
        assert len(changed) <= 1, action["name"]
        return chosen | changed, 0
    if action["kind"] == "choice" and action["name"] in ("Method", "Stop"):
        assert not chosen & changed or "undone" in action, action["name"]
    return chosen - changed, 0


def assert_nothing_is_lost(action, chosen, was_example):
    before, after = links.read(action["before"]), links.read(action["after"])
    lost = work_in(before, chosen) - work_in(after, chosen)
    if lost and not (was_example and action["kind"] == "scene"):
        assert "undone" in action, action["name"]
    if "undone" in action:
        assert links.read(action["undone"]) == before, action["name"]
        assert links.read(action["redone"]) == after, action["name"]


def assert_texts_describe_the_scene(lab):
    page = lab.page
    lab.open("Table")
    lab.press("Reset")
    lab.finish()
    scene = lab.scene()
    index = page.locator(".ball").evaluate_all(
        "(all) => all.findIndex((b) => b.matches('.selected'))"
    )
    # The page's own Python is asked, since a random run may well amplify rounding.
    name, sentence, steps, x = page.workers[0].evaluate(
        "(source) => pyodide.runPython(source).toJs()",
        f"import thalweg as tw; s = tw.Scene.from_link({page.url!r}); "
        f"r = s.descent(s.balls[{index}]).finish(tw.Run); "
        "[r.name, r.sentence, r.steps, r.end[0]]",
    )
    expect(lab.status).to_contain_text(f"{name}: {sentence}")
    lab.shows_problem(scene.landscape.title)
    expect(page.locator(".ball")).to_have_count(len(scene.balls))
    cells = page.locator(".iterates tr[aria-current] td").all_text_contents()
    assert int(cells[0]) == steps
    # Python and JavaScript round a tie differently.
    assert not cells[1] or float(cells[1]) == page.evaluate("(x) => Number(x.toPrecision(10))", x)
    text = page.locator("#lab").inner_text()
    assert not [word for word in ("NaN", "Infinity", "null", "[object") if word in text]


def test_random_use_keeps_the_three_rules(page, site_url):
    lab = Lab(page, site_url, tw.Scene(tw.valley(), [tw.Momentum(0.019, 0)], max_steps=MOST_STEPS))
    lab.open_conditions()
    kept = undone = 0
    for seed in 1, 2, 3:
        chosen, is_example = set(), False
        for action in page.evaluate(MONKEY, [seed * 7919, 70, MOST_STEPS]):
            assert_nothing_is_lost(action, chosen, is_example)
            chosen, at_stake = assert_set_values_stay(action, chosen)
            is_edited = links.read(action["before"]) != links.read(action["after"])
            is_example = action["kind"] == "scene" or (is_example and not is_edited)
            kept, undone = kept + at_stake, undone + ("undone" in action)
        assert_texts_describe_the_scene(lab)
    assert min(kept, undone) >= 5, "the seeds must put the rules to the test"

    lab.scrub(0)
    lab.press("Step", times=2)
    shown = lab.scene(), lab.counter.text_content(), lab.status.text_content()
    page.reload()
    assert (lab.scene(), lab.counter.text_content(), lab.status.text_content()) == shown
