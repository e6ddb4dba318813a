"""Ready loops: short methods to read, race and edit. Pass one to `descend`, `sweep` or a `Scene`.

Visitors edit copies of this text, so each stands alone, and has no type annotations.
"""

import numpy as np


def polyak_step(f, grad, x, f_star=0.0):
    """Polyak's step: go to where the tangent falls to f_star.

    It needs f_star, the least value of f, and no step size.
    """
    while True:
        g = grad(x)
        excess = max(f(x) - f_star, 0)
        lr = excess / (g @ g) if g.any() else 0
        x = x - lr * g
        yield x, {"step size": lr}


def clipping(grad, x, lr=0.01, clip=10.0):
    """Gradient clipping: shorten any gradient longer than clip."""
    while True:
        g = grad(x)
        length = np.linalg.norm(g)
        share = clip / length if length > clip else 1
        x = x - lr * share * g
        yield x, {"share kept": share}


def averaging(grad, project, x, lr=0.01, burn_in=100):
    """Averaging of iterates: z descends, and x is its mean.

    Use it under noise, which the mean cancels. It leaves out
    the first burn_in steps, whose pull would fade only as 1/k.
    """
    z, k = x, 0
    while True:
        k += 1
        z = project(z - lr * grad(z))
        x = x + (z - x) / max(k - burn_in, 1)
        yield x


def sam(grad, x, lr=0.005, rho=0.05):
    """SAM: use the gradient from a distance rho uphill.

    It seeks flat minima, as of a network. While rho is above 0,
    it hovers around a minimum and does not come to rest.
    """
    while True:
        g = grad(x)
        uphill = g / np.linalg.norm(g) if g.any() else g
        x = x - lr * grad(x + rho * uphill)
        yield x


def schedule_free(grad, project, x, lr=0.01, beta=0.9):
    """Schedule-free SGD: x is the mean of the steps z.

    The gradient is taken between the two. Use it under noise,
    in place of a step size that shrinks.
    """
    z, k = x, 1
    while True:
        y = (1 - beta) * z + beta * x
        z = project(z - lr * grad(y))
        k += 1
        x = x + (z - x) / k
        yield x


def mirror_descent(grad, x, lr=0.1):
    """Mirror descent: multiply each weight, then rescale.

    It needs the simplex: weights at least 0, with a sum of 1.
    """
    if x.min() <= 0:  # A weight at 0 would stay there.
        x = np.ones(len(x))
    x = x / x.sum()
    while True:
        g = grad(x)
        x = x * np.exp(-lr * (g - g.min()))  # cannot overflow
        x = x / x.sum()
        yield x
