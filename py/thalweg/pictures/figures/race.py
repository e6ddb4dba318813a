"""One figure of a race: the model, curve, map or slice beside the loss chart."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from matplotlib.figure import Figure

from thalweg.engine.trajectory import Trajectory
from thalweg.pictures.figures.map import place
from thalweg.pictures.figures.runs import plot_run
from thalweg.pictures.figures.style import verbatim


def save_race(
    runs: Mapping[int, tuple[Trajectory, str]],
    heading: list[str],
    file: Path | BinaryIO,
    width: float = 11,
) -> None:
    """Draw runs, each with its label under its ball's number, and save them `width` inches wide."""
    figure = Figure(figsize=(width, 0.49 * width + 0.22 * len(runs)), layout="constrained")
    model = next(iter(runs.values()))[0].land.predictor
    first = "model" if model and model.leads else "map"
    for ax, kind in zip(figure.subplots(1, 2), (first, "loss"), strict=True):
        if kind == "map":
            number, (run, _) = next(iter(runs.items()))
            place(run, ax, number, None, [rival.path for rival, _ in runs.values()])
        for number, (run, label) in runs.items():
            plot_run(run, ax, kind, number, None, label=verbatim(label))
        ax.get_legend().remove()
        ax.set_title("")
    figure.suptitle("\n".join(map(verbatim, heading)), wrap=True)
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", frameon=False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The figure shows a box for it.
        figure.savefig(file, dpi=150)
