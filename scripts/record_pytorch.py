"""Record float64 paths from torch.optim into tests/optimizers/pytorch_paths.npz.

Run it with any Python that has PyTorch and NumPy. It imports nothing from Thalweg: each f is
stated afresh and differentiated by autograd, so the two sides can share no mistake.
"""

import json
import math
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, optim

RECORDING = Path(__file__).parents[1] / "tests" / "optimizers" / "pytorch_paths.npz"
STEPS = 200
MOST_DRIFT = 1e-12
"""How far a path may move when its start moves by one ulp. The tests allow 1,000 times more."""


class Ground(NamedTuple):
    """A function, a start and a step size that suits the methods that multiply the gradient."""

    f: Callable[[Tensor, Tensor], Tensor]
    start: tuple[float, float]
    step: float


class Method(NamedTuple):
    """A PyTorch optimizer, with the same settings under its names and under Thalweg's."""

    optimizer: Any
    theirs: dict[str, Any]
    ours: dict[str, float]
    lr: float | None = None
    """By default the landscape's step size."""


def _valley(x: Tensor, y: Tensor) -> Tensor:
    cos, sin = math.sqrt(3) / 2, 1 / 2
    return ((cos * x + sin * y) ** 2 + 100 * (cos * y - sin * x) ** 2) / 2


# No start has a zero in it, as one ulp from zero is too small to reveal anything.
LANDSCAPES = {
    "valley": Ground(_valley, (-1.5, -0.5), 0.01),
    "rosenbrock": Ground(lambda x, y: (1 - x) ** 2 + 100 * (y - x**2) ** 2, (-1.2, 1.0), 0.0005),
    "himmelblau": Ground(lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2, (1, -1), 0.001),
}
METHODS = {
    "GradientDescent": Method(optim.SGD, {}, {}),
    "Momentum": Method(optim.SGD, {"momentum": 0.9}, {"beta": 0.9}),
    "Nesterov": Method(optim.SGD, {"momentum": 0.9, "nesterov": True}, {"beta": 0.9}),
    "RMSprop": Method(optim.RMSprop, {"alpha": 0.95}, {"decay": 0.95}, lr=0.0005),
    "Adam": Method(optim.Adam, {"betas": (0.8, 0.99)}, {"beta1": 0.8, "beta2": 0.99}, lr=0.005),
    "AdaGrad": Method(optim.Adagrad, {}, {}, lr=0.05),
    "AdamW": Method(optim.AdamW, {"weight_decay": 0.1}, {"weight_decay": 0.1}, lr=0.005),
}


def _path(ground: Ground, method: Method, lr: float, start: ArrayLike) -> NDArray[np.float64]:
    p = torch.tensor(start, dtype=torch.float64, requires_grad=True)
    optimizer = method.optimizer([p], lr=lr, **method.theirs)
    rows = [p.tolist()]
    for _ in range(STEPS):
        optimizer.zero_grad()
        ground.f(*p).backward()
        optimizer.step()
        rows.append(p.tolist())
    return np.array(rows)


MUON_SIZES = [(2, 8, 8, 3), (5, 3, 32, 1), (4, 3)]
MUON = {"lr": 0.02, "beta": 0.9}


def _muon_path(sizes: tuple[int, ...]) -> NDArray[np.float64]:
    """Step the layers of torch.nn down ½ Σ c·p², with c = 1.5 + cos i², from p = sin i²."""
    model = torch.nn.Sequential(*map(torch.nn.Linear, sizes, sizes[1:])).double()
    flat = partial(torch.nn.utils.parameters_to_vector, list(model.parameters()))
    squares = torch.arange(1.0, len(flat()) + 1, dtype=torch.float64) ** 2
    torch.nn.utils.vector_to_parameters(squares.sin(), model.parameters())
    matrices, biases = ([p for p in model.parameters() if p.ndim == n] for n in (2, 1))
    muon = optim.Muon(matrices, MUON["lr"], weight_decay=0, momentum=MUON["beta"])
    adam, rows = optim.Adam(biases, MUON["lr"]), [flat().tolist()]
    for _ in range(10):
        model.zero_grad()
        ((1.5 + squares.cos()) @ flat() ** 2 / 2).backward()
        muon.step()
        adam.step()
        rows.append(flat().tolist())
    return np.array(rows)


def main() -> None:
    """Record every method on every landscape, or refuse if one of them amplifies rounding."""
    cases, paths = [], []
    for kind, ground in LANDSCAPES.items():
        for name, method in METHODS.items():
            lr = method.lr or ground.step
            path = _path(ground, method, lr, ground.start)
            neighbors = (np.nextafter(path[0], path[0] + way) for way in ((1, 1), (1, -1)))
            drift = np.abs([_path(ground, method, lr, start) - path for start in neighbors]).max()
            print(f"{name} on {kind}: one ulp moves the path by {drift:.1e}")
            if not drift <= MOST_DRIFT:
                sys.exit(f"That is more than {MOST_DRIFT:g}. Give {name} a smaller step size.")
            cases.append({"landscape": kind, "method": name, "settings": {"lr": lr, **method.ours}})
            paths.append(path)
    muon: dict[str, Any] = {f"muon {'-'.join(map(str, s))}": _muon_path(s) for s in MUON_SIZES}
    about = {"cases": json.dumps(cases), "torch": torch.__version__}
    np.savez_compressed(RECORDING, paths=paths, **about, **muon)


if __name__ == "__main__":
    main()
