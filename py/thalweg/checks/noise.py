"""The check of noise against the cloud that theory predicts."""

import numpy as np

from thalweg.checks.check import Finding, check
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import Scheduler
from thalweg.engine.stepper import Stepper
from thalweg.optimizers import GradientDescent
from thalweg.problems import valley
from thalweg.problems.quadratics import Valley
from thalweg.scenes.scene import Scene


@check(
    "j",
    "Noise has the predicted covariance",
    # The same ηλ as the experiment, on a gentler bowl where the cloud is wide enough to see.
    lambda: Scene(valley(kappa=2, angle=0), [GradientDescent(0.5)], noise=0.5, max_steps=300),
)
def _covariance() -> Finding:
    curvatures, lr, sigma = np.array([50.0, 100.0]), 0.01, 0.5
    scheduler, starts = Scheduler(GradientDescent(lr)), np.zeros((2, 2000))
    cloud = Stepper(Valley(*curvatures), scheduler, starts, Noise(sigma), own_draws=True)
    cloud.advance(19)
    deviations = np.sqrt(lr * sigma**2 / (curvatures * (2 - lr * curvatures)))
    u, w = (cloud.advance(41) / deviations[:, None]).transpose(1, 0, 2)
    # Moments about the minimum, not about the cloud's mean, so that a bias shows too.
    error = np.abs([np.mean(u * u) - 1, np.mean(u * w), np.mean(w * w) - 1]).max()
    detail = (
        "worst error in the covariance of 2,000 balls, as a share of theory’s variance. "
        "A random sample of this size is always a little off"
    )
    return Finding(error, 0, 0.035, detail)
