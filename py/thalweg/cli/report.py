"""The results of a scene, as text for a terminal and as a figure."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from thalweg.analysis import captions
from thalweg.analysis.summaries import estimates_line, facts
from thalweg.basics.inputs import InputError
from thalweg.basics.words import printable
from thalweg.export.tables import name_of
from thalweg.scenes.run import Run
from thalweg.scenes.scene import Scene


def _heading(scene: Scene) -> list[str]:
    land = scene.landscape
    return [
        captions.title(land),
        captions.conditions(land, scene.start, scene.noise, scene.criteria),
    ]


def report(scene: Scene, runs: Sequence[Run], width: int | None) -> str:
    """Write the results and explain them. A table wider than `width` becomes a list."""
    rows = [
        {"ball": f"{ball.number}. {name_of(ball, run)}"}
        | {name: printable(text) for name, text in facts(run, scene.start).items()}
        for ball, run in zip(scene.balls, runs, strict=True)
    ]
    reasons = [printable(run.explanation) for run in runs]
    widths = {name: max(len(name), *(len(row[name]) for row in rows)) for name in rows[0]}
    table = [
        "  ".join(row[name].ljust(size) for name, size in widths.items()).rstrip()
        for row in [{name: name for name in widths}, *rows]
    ]
    pairs = list(zip(rows, reasons, strict=True))
    if width is None or max(map(len, table)) <= width:
        blocks = [table, [f"{row['ball']}: {why}" for row, why in pairs if why]]
    else:
        blocks = [_listed(row | {"why": why}, width) for row, why in pairs]
    fitted = zip(rows, map(estimates_line, runs), strict=True)
    if results := [f"{row['ball']}: {printable(line)}" for row, line in fitted if line]:
        blocks.append([printable(getattr(scene.landscape, "summary", "")), *results])
    return "\n\n".join("\n".join(block) for block in [_heading(scene), *blocks] if block)


def _listed(row: dict[str, str], width: int) -> list[str]:
    margin = " " * (max(map(len, row)) + 4)
    return [row.pop("ball")] + [
        textwrap.fill(
            text,
            max(width, 40),
            initial_indent=f"  {name}".ljust(len(margin)),
            subsequent_indent=margin,
        )
        for name, text in row.items()
        if text
    ]


def check_figure(path: Path) -> None:
    """Refuse a figure that cannot be made, before the work of running the scene."""
    try:
        import thalweg.pictures.figures  # noqa: F401
    except ImportError as error:
        raise InputError(str(error)) from error
    from matplotlib.backend_bases import FigureCanvasBase

    # PGF needs TeX.
    if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes().keys() - {"pgf"}:
        raise InputError(f"The figure's name must end in .png, .svg or .pdf, unlike {path}.")


def save_figure(scene: Scene, runs: Sequence[Run], path: Path) -> None:
    """Save the model, curve, map or slice beside the loss chart, with a legend below."""
    from thalweg.pictures.figures.race import save_race

    labelled = {}
    for ball, run in zip(scene.balls, runs, strict=True):
        told = [f"{ball.number}. {name_of(ball, run)}", captions.run_line(run, scene.start)]
        labelled[ball.number or 1] = run, " · ".join(filter(None, [*told, run.sentence]))
    save_race(labelled, _heading(scene), path)
