"""A scene as a script for PyTorch. It needs Thalweg only for what PyTorch lacks."""

from thalweg.basics.inputs import InputError
from thalweg.engine.criteria import may_violate
from thalweg.export import source
from thalweg.export.pytorch import balls, ending, landscape, loop, network, region
from thalweg.scenes.scene import Scene

_SUMMARY = "A scene from the Thalweg lab, in PyTorch."
_STANDARD = {
    "copy.": "import copy",
    "itertools.": "import itertools",
    "math.": "import math",
    "Callable[": "from collections.abc import Callable",
}
_THALWEG = """\
# torch.optim lacks a method of this scene, so its rule comes from the Thalweg package.
import thalweg as tw
from thalweg.optimizers.kit import Function"""
_LOOPS = "\nfrom thalweg.engine.loops import Loop"
_PROJECTION = """\
# PyTorch cannot project onto these constraints, so the Thalweg package does.
import thalweg as tw"""
_PRECISION = """\
# The lab computes in float64, and PyTorch by default in float32. Autograd rounds differently from
# the lab's own derivatives, so a run that amplifies rounding errors will drift from the lab's.
torch.set_default_dtype(torch.float64)"""


def script(scene: Scene) -> str:
    """Write a script that prints each ball's result, and leaves the paths in `paths`."""
    if scene.landscape.code is not None:
        raise InputError(
            "A function in NumPy cannot be rewritten in PyTorch. Take the Python script instead."
        )
    if any(ball.path is not None for ball in scene.balls):
        raise InputError(
            "A recorded path has no rule for PyTorch to follow. Remove its ball, or take the "
            "Python script instead."
        )
    if any(may_violate(scene.landscape, ball.optimizer) for ball in scene.balls):
        raise InputError(
            "PyTorch has no method that meets constraints by multipliers. Take the Python script "
            "instead."
        )
    function = (network if scene.landscape.trains else landscape).function(scene.landscape)
    runs, rules = ending.run_beforehand(scene), balls.definitions(scene)
    parts = [
        function,
        region.definition(scene.landscape),
        region.proximal_gradient(scene.landscape),
        ending.definition(scene, runs),
        *rules,
        *balls.wrappers(scene),
        *loop.definitions(scene, runs),
        balls.race(scene, runs),
    ]
    body = "\n\n\n".join(part.strip("\n") for part in parts if part)
    top = [
        source.heading(scene, _SUMMARY),
        "\n".join(line for used, line in _STANDARD.items() if used in body),
        "import numpy as np\nimport torch" if "np." in body else "import torch",
        _THALWEG + _LOOPS * ("self.ended" in body)
        if rules
        else _PROJECTION
        if region.needs_thalweg(scene.landscape)
        else "",
        _PRECISION,
    ]
    return "\n\n".join(filter(None, top)) + f"\n\n\n{body}\n"
