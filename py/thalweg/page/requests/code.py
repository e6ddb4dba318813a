"""Requests about code: a built-in method's source, and what a visitor's own does."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, cast

from thalweg.basics.controls import Number
from thalweg.basics.inputs import one_of
from thalweg.engine.code_errors import CodeError
from thalweg.engine.trajectory import Trajectory
from thalweg.optimizers import METHODS
from thalweg.optimizers.protocol import controls_of, described, settings_of
from thalweg.optimizers.source import source_of, template_of
from thalweg.optimizers.traits import traits_of
from thalweg.page.descents import TranscribedDescent, descent_of, finished, scene_of
from thalweg.page.protocol import Gradual, request
from thalweg.user_code.loading import plain_settings

if TYPE_CHECKING:
    from thalweg.page import schema

_MOST_NOTCHES = 10_000


@request()
def source(method: str) -> schema.MethodSource:
    """Return a built-in method's source, and the copy of it that a visitor starts from."""
    chosen = METHODS[one_of("The method", method, METHODS)]
    return {"source": source_of(chosen), "template": template_of(chosen)}


@request(runs_code=True)
def describe(scene: schema.CodeScene) -> schema.OwnMethod:
    """Return the title and the controls of the ball's method, and whether it is a loop."""
    setup = scene_of(scene)
    method, land = type(setup.balls[0].optimizer), setup.landscape
    plain_settings(settings_of(setup.balls[0].optimizer))
    for name, control in controls_of(method).items():
        if isinstance(control, Number):
            slider = control.slider_on(land)
            span = slider.high - slider.low
            even = slider.step and 1 <= span / slider.step <= _MOST_NOTCHES
            if not (even or (not slider.step and 0 < 2 * slider.low <= slider.high < math.inf)):
                raise CodeError(
                    f"The slider of {name} needs a step that gives 1 to {_MOST_NOTCHES:,} notches, "
                    "or no step and 0 < low ≤ high / 2."
                )
    return {
        "title": str(getattr(method, "title", method.__name__)),
        "controls": cast("schema.Controls", described(method, land)),
        "isLoop": traits_of(method).is_loop,
    }


@request(runs_code=True)
def check(scene: schema.Scene) -> schema.Accepted:
    """Refuse settings that the ball's method does not accept."""
    scene_of(scene)
    return {}


@request(runs_code=True)
def printed(scene: schema.Scene) -> Gradual[schema.Text]:
    """Return what the ball's code printed, up to the end of its run or its error."""
    descent = descent_of(scene)
    if not isinstance(descent, TranscribedDescent):
        return {"text": ""}
    try:
        yield from finished(descent)
    except ImportError:
        raise
    except (Exception, SystemExit):  # noqa: BLE001 - the request for the run reports it
        return {"text": descent.transcript.up_to(descent.taken + 1)}
    # What a loop prints after its last yield comes in the step that is never taken.
    has_ended = descent.record(Trajectory).status == "ended"
    return {"text": descent.transcript.up_to(descent.steps + has_ended)}
