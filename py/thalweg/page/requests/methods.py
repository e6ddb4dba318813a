"""The warnings on a ball's card, where noise or a setting does not suit its method."""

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
        yield "Give it a small batch. On all rows it is gradient descent at three times the cost."
    if not setup.noise_for(setup.balls[0]):
        return
    if not traits_of(optimizer).needs_gradient:
        yield "Noise does not reach this method: it disturbs the gradient, which is not used here."
    elif not setup.noise_for(setup.balls[0]).on(optimizer, setup.landscape):
        yield "Noise does not reach this method."
    elif getattr(optimizer, "search", None):
        yield (
            "This method assumes a true gradient. Noise misleads its search, and any direction or "
            "curvature that it learns from earlier steps."
        )
    elif traits_of(optimizer).needs_hessian:
        yield "This method assumes a true gradient. With noise, it aims at the wrong point."


def _about_changes(setup: Scene) -> Iterator[str]:
    """Warn of settings that were changed in mid-run, but affect only the initial state."""
    ball, start = setup.balls[0], np.array(setup.start)
    first = ball.optimizer.init(start)
    changed = {name: value for _, settings in ball.changes for name, value in settings.items()}
    for name, value in changed.items():
        if not all(map(np.array_equal, first, retuned(ball.optimizer, {name: value}).init(start))):
            label = controls_of(type(ball.optimizer))[name].label
            yield f"The {label} is used only at the start of a run. Press Reset to apply it."
