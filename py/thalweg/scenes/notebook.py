"""Runs as a notebook shows them: a short table with a figure."""

import base64
import io
from collections.abc import Mapping
from importlib.util import find_spec

from thalweg.engine.trajectory import Trajectory


def figure_html(runs: Mapping[int, Trajectory]) -> str:
    """Return an image of some runs, by their balls' numbers, or "" without Matplotlib."""
    if not find_spec("matplotlib"):
        return ""
    from thalweg.pictures.figures.race import save_race

    file = io.BytesIO()
    save_race({n: (run, f"{n}. {run.name}") for n, run in runs.items()}, [], file, width=8)
    source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    return f'<img src="{source}" width="720" alt="The path, and the loss at each step">'
