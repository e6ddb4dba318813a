"""What a ball's card says where noise or a setting makes no sense for its method."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from thalweg.optimizers.protocol import controls_of, retuned
from thalweg.optimizers.traits import traits_of
from thalweg.page.protocol import request
from thalweg.scenes.scene import Scene

if TYPE_CHECKING:
    from thalweg.page import schema

NO_SCHEDULE = "No schedule: this method has no step size η."


@request()
def caveats(scene: schema.Scene) -> schema.Caveats:
    """Warn about a scene's first ball, which is a built-in one. Nothing is run."""
    setup = Scene.from_data(scene)
    return {"caveats": [*_about_noise(setup), *_about_changes(setup)]}


def _about_noise(setup: Scene) -> Iterator[str]:
    optimizer = setup.balls[0].scheduler().as_set(setup.criteria.max_steps + 1)
    if traits_of(optimizer).for_batches and not setup.balls[0].batch:
        yield "Give it a small batch. On all the rows it is gradient descent at thrice the cost."
    if not setup.noise_for(setup.balls[0]):
        return
    if not traits_of(optimizer).needs_gradient:
        yield "Noise does not reach this method: it is in the gradient, and this uses only f."
    elif not setup.noise_for(setup.balls[0]).on(optimizer, setup.landscape):
        yield "Noise does not reach this method."
    elif getattr(optimizer, "search", None):
        yield (
            "This method assumes a true gradient. Noise misleads its search, and any direction or "
            "curvature that it learns from earlier steps."
        )
    elif traits_of(optimizer).needs_hessian:
        yield "This method assumes a true gradient. Noise misplaces the bottom of its model."


def _about_changes(setup: Scene) -> Iterator[str]:
    """Name the settings that were changed in mid-run, but only shape the first state."""
    ball, start = setup.balls[0], np.array(setup.start)
    first = ball.optimizer.init(start)
    changed = {name: value for _, settings in ball.changes for name, value in settings.items()}
    for name, value in changed.items():
        if not all(map(np.array_equal, first, retuned(ball.optimizer, {name: value}).init(start))):
            label = controls_of(type(ball.optimizer))[name].label
            yield f"The {label} does nothing in mid-run. Reset starts afresh with it."
