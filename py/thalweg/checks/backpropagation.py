"""The check of one network's backward pass. The page runs it on each network that is opened."""

from typing import TYPE_CHECKING

import numpy as np

from thalweg.checks.check import Check, CheckResult, Finding

if TYPE_CHECKING:
    from thalweg.fitting.network.landscape import Network

_ROWS, _FROM_EACH = 64, 4
_NUDGES = (1e-5, 1e-8)
"""The shorter is for a weight whose longer one straddles a kink of ReLU."""


def check_backpropagation(land: "Network") -> CheckResult:
    """Hold the slopes of some weights and biases in every layer to central differences."""
    return Check("network", "Backpropagation matches finite differences", lambda: _on(land)).run()


def _on(land: "Network") -> Finding:
    n, rows = len(land.names), np.linspace(0, land.rows - 1, min(_ROWS, land.rows)).astype(int)
    p = land.start + 0.01 * land.probe  # Round weights may lie exactly on a kink.
    g = land.batch_grad(p, rows)

    def error(i: int, h: float) -> float:
        nudge = h * (np.arange(n) == i)
        rise = land.batch_loss(p + nudge, rows) - land.batch_loss(p - nudge, rows)
        return abs(rise / (2 * h) - float(g[i]))

    places = land.layers(np.arange(n, dtype=float))
    blocks = [block.ravel().astype(int) for layer in places for block in layer]
    chosen = [i for block in blocks for i in block[:: -(-block.size // _FROM_EACH)].tolist()]
    errors = [min(error(i, h) for h in _NUDGES) for i in chosen]
    detail = f"worst error in {len(chosen)} weights from every layer, on {rows.size} rows"
    return Finding(float(np.max(errors)) / max(1.0, float(np.abs(g).max())), 0, 1e-6, detail)
