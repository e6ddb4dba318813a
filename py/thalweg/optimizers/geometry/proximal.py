"""Drawings of a proximal gradient step and of a Frank-Wolfe step."""

import numpy as np

from thalweg.basics.words import figure, figures, joined
from thalweg.optimizers.geometry.shapes import Geometry, Shape, Step, arrow, point

_MOST_NAMED = 3


def shrinking(step: Step) -> Geometry:
    """Show the step as any momentum, the smooth part's gradient step, and the prox."""
    land, p, lr, asked = step.land, step.p, step.optimizer.lr, step.asked[0]
    y, name = asked.at, "−ηg" if step.sign > 0 else "+ηg"
    aimed = y - lr * (asked.answer - land.penalty_grad(y))
    prox = "projection" if land.l1 is None else "shrinking"
    legs = {"momentum": (p, y), name: (y, aimed), prox: (aimed, step.to)}
    legs = {label: (a, b) for label, (a, b) in legs.items() if np.any(a != b)}
    if not legs:
        return Geometry([], "The ball stays where it is.")
    shapes = [arrow("part", a, b - a, label) for label, (a, b) in legs.items()]
    text = "The ball coasts on, and from there takes" if "momentum" in legs else "The ball takes"
    text, headline = f"{text} a gradient step", ""
    if land.l1 is None:
        text += ", which is projected back into the region." if prox in legs else "."
    else:
        amounts = lr * land.l1[land.l1 > 0]
        by = f" = {figure(amounts[0])}" if np.all(amounts == amounts[0]) else ""
        text += f" on f without its penalty. Then each weight shrinks by η·l1{by}, but not past 0."
        if getattr(land, "region", None):
            text += " The result is kept within the region."
        names = np.compress((step.to == 0) & (land.l1 > 0), getattr(land, "names", ())).tolist()
        if names:
            headline = f"{names[0]} = 0" if len(names) == 1 else f"{len(names)} zeros"
            text += f" That leaves {joined(names, _MOST_NAMED)} at exactly 0."
    rows = [(label, figures(b - a)) for label, (a, b) in legs.items()]
    whole = [arrow("step", p, step.to - p)] * (len(legs) > 1)
    return Geometry([*whole, *shapes], text, rows, headline)


def towards_corner(step: Step) -> Geometry:
    """Show the corner that Frank-Wolfe aims at, the line to it, and the step along that line."""
    p, s = step.p, step.before.s if step.k > 1 else step.to
    shapes = [
        Shape("path", "guide", np.array([p, s])),
        point("trial", s, "corner s"),
        arrow("step", p, step.to - p),
    ]
    share = f"2/{step.k + 1} of" if step.k > 1 else "all"
    return Geometry(
        shapes,
        f"On the tangent plane, s is the region’s {'lowest' if step.sign > 0 else 'highest'} "
        f"point. The ball goes {share} the way there, so it needs no projection.",
        [("s", figures(s)), ("gap after the step", figure(float(step.after.gap)))],
    )
