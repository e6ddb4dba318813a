"""The game that a first visit shows, and the replies that stand in until Python has started.

The build records them, and the visitor's Python checks that it gives the same.
"""

import base64
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thalweg.basics.plain import plain
from thalweg.checks import CHECKS
from thalweg.checks.check import Check, Finding
from thalweg.optimizers import Momentum
from thalweg.page.requests.rolling import limit, roll
from thalweg.problems import valley
from thalweg.scenes.scene import Scene

STEP_SIZES = 0.019, 0.020, 0.021
"""Below the stability limit, on it, and above it."""
MOST_STEPS = 400
_TOLERANCE = 1e-7
"""Single precision, in which the recording is stored, rounds by up to 6e-8."""
_NUMBERS = int, float, np.ndarray


def opening_scene(lr: float = STEP_SIZES[0]) -> Scene:
    """Set up the game."""
    return Scene(valley(), [Momentum(lr, beta=0.0)])


def recording() -> dict[str, Any]:
    """Return each request with its reply, and in base 64 the arrays that the replies refer to."""
    buffers: list[str] = []

    def reference(array: NDArray[Any]) -> object:
        if array.dtype == np.float64:
            array = array.astype(np.uint16 if np.all(array % 2**16 // 1 == array) else np.float32)
        text = base64.b64encode(array.tobytes()).decode()
        if text not in buffers:
            buffers.append(text)
        return {"$array": buffers.index(text), "type": array.dtype.name}

    return {"exchanges": plain(list(_exchanges()), reference), "buffers": buffers}


def page_checks(recorded: dict[str, Any]) -> list[Check]:
    """List the checks of a visit: first that of its recording, then the package's own."""
    return [reproduction(recorded), *(CHECKS[name] for name in sorted(CHECKS))]


def reproduction(recorded: dict[str, Any]) -> Check:
    """Make the check that this Python gives the replies of a recording."""

    def measure() -> Finding:
        ours = dict(_leaves(list(_exchanges()), []))
        theirs = dict(_leaves(recorded["exchanges"], recorded["buffers"]))
        errors = [_error(ours.get(key, ...), theirs.get(key, ...)) for key in ours | theirs]
        detail = (
            f"worst relative difference from the recording of up to {MOST_STEPS} steps at "
            f"η = {', '.join(map(str, STEP_SIZES))}, which plays while Python starts; "
            f"{errors.count(None) or 'none'} of its words and lengths differ"
        )
        worst = np.max([error or 0.0 for error in errors])
        return Finding(worst, 0, _TOLERANCE, detail, holds=None not in errors)

    return Check("recording", "Live Python reproduces the recording", measure, opening_scene)


def _exchanges() -> Iterator[dict[str, Any]]:
    """Yield the requests of the opening game, each with its reply.

    The page looks a reply up by the JSON text of its request, so the keys' order must match.
    """
    for lr in STEP_SIZES:
        scene: Any = opening_scene(lr).to_data()
        yield {"name": "rolling.roll", "args": {"scene": scene}, "reply": _beginning(scene)}
        ball: Any = {key: scene[key] for key in ("landscape", "balls", "start")}
        yield {"name": "rolling.limit", "args": {"scene": ball}, "reply": {"final": limit(ball)}}


def _beginning(scene: Any) -> dict[str, Any]:
    """Return the reply for a short run, or a long run's first `MOST_STEPS` steps as a draft."""
    answering = roll(scene)
    run: Any = None
    try:
        while not (isinstance(run, dict) and run["steps"] > MOST_STEPS):
            run = next(answering)
    except StopIteration as end:
        run = end.value
    if run["steps"] <= MOST_STEPS:
        return {"final": run}
    return {"draft": _cut(run) | {"steps": MOST_STEPS, "corners": None, "ending": None}}


def _cut(value: Any) -> Any:
    """Shorten every array in a reply to the steps that are recorded."""
    if isinstance(value, dict):
        return {key: _cut(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cut(item) for item in value]
    return value[: MOST_STEPS + 1] if isinstance(value, np.ndarray) else value


def _leaves(value: object, buffers: list[str], place: str = "") -> Iterator[tuple[str, object]]:
    """Flatten a reply into pairs of a key path and the array, number or text at it."""
    if isinstance(value, dict) and "$array" in value:
        yield place, np.frombuffer(base64.b64decode(buffers[value["$array"]]), value["type"])
    elif isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, buffers, f"{place}/{key}")
    else:
        yield place, value if isinstance(value, np.ndarray) else plain(value)


def _error(live: object, recorded: object) -> float | None:
    """Return the largest relative difference, or None if the texts, types or lengths differ."""
    if not (isinstance(live, _NUMBERS) and isinstance(recorded, _NUMBERS)):
        return 0.0 if type(live) is type(recorded) and live == recorded else None
    ours, theirs = (np.ravel(numbers).astype(float) for numbers in (live, recorded))
    if ours.size != theirs.size:
        return None
    return float(np.max(np.abs(ours - theirs) / np.maximum(np.abs(ours), 1e-12)))
