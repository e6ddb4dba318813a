"""f along the curve of one equality in two variables, with its minima and maxima there."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from thalweg.basics.arrays import Array, Point, Real, as_point, norm
from thalweg.basics.function import Function
from thalweg.basics.inputs import InputError
from thalweg.basics.words import figure, joined, place
from thalweg.constraints.region import Constraint
from thalweg.minima.constrained import active_at, examine, search_from
from thalweg.pictures.region import BREAK, kept, limits_of, zero_lines
from thalweg.pictures.window import Window
from thalweg.problems import Landscape

_NODES, _STEPS, _MOST_TURNS = 321, 60, 26
_CELL = 2 / _NODES
_SUBDIVISIONS, _PARTS, _MOST_SUBDIVIDED = 3, 8, 400
_GAP = 0.05
"""Between two branches, as a share of the whole length."""
_DIGITS = 6


class Extremum(NamedTuple):
    """A point at which f turns along the curve, or at which an inequality ends the curve."""

    kind: Literal["minimum", "maximum", "flat", "singular"]
    """Of f as it was typed. "flat" is where the second-order test cannot tell."""
    point: Point
    value: float
    multiplier: float | None
    """The equality's. A singular point has none."""
    length: float
    """Its place on the picture's horizontal axis."""


class Along(NamedTuple):
    """The curve's branches, laid end to end."""

    line: Array
    """Rows of (length, f, x, y), with a row of NaN after each branch."""
    extrema: list[Extremum]
    limits: tuple[float, float]
    """The values of f worth showing."""
    caption: str

    def rows(self) -> list[tuple[str, str, str, str, str]]:
        """Write each extremum's letter, kind, point, f and multiplier."""
        return [
            (
                chr(ord("A") + i),
                kind,
                place(point, _DIGITS),
                figure(value, _DIGITS),
                "none" if multiplier is None else figure(multiplier, _DIGITS),
            )
            for i, (kind, point, value, multiplier, _) in enumerate(self.extrema)
        ]


class _Signed(Function):
    """f or −f under the same constraints."""

    def __init__(self, land: Landscape, sign: int) -> None:
        self.constraints, self._land, self._sign = land.constraints, land, sign

    def f(self, p: Array) -> Real:
        return self._sign * self._land.f(p)

    def grad(self, p: Array) -> Array:
        return self._sign * self._land.grad(p)

    def hess(self, p: Array) -> Array:
        return self._sign * self._land.hess(p)


@np.errstate(all="ignore")
def along(land: Landscape, window: Window, most_turns: int | None = _MOST_TURNS) -> Along:
    """Trace the curve in a window, and refine the turns of f by SQP: `most_turns`, or all."""
    if not land.has_constraint_curve:
        raise InputError("This needs a smooth f of two variables, with exactly one equality.")
    size, line, extrema, doubts = window.half_width, [], list[Extremum](), list[Point]()
    branches = sorted(_branches(land, window), key=lambda b: tuple(b.min(axis=0)))
    lengths = [_lengths(branch) for branch in branches]
    gap, begun, turns = _GAP * sum(each[-1] for each in lengths), 0.0, []
    for branch, length in zip(branches, lengths, strict=True):
        f = land.f(branch.T) + 0 * length
        line += [np.column_stack([begun + length, land.sign * f + 0.0, branch]), np.tile(BREAK, 2)]
        turns += [(begun + length[i], branch[i], sign) for i, sign in _turns(land, branch, size)]
        begun += length[-1] + gap
    for at, p, sign in sorted(turns, key=lambda turn: turn[0])[:most_turns]:
        if not (new := _refined(land, p, sign, size, at)):
            doubts.append(as_point(np.round(p / size, 2) * size))
        elif all(norm(np.subtract(new.point, old.point)) > 1e-6 * size for old in extrema):
            extrema.append(new)

    whole = np.concatenate([np.empty((0, 4)), *line])
    notes = [_shape(land, branches, size)]
    if most_turns and len(turns) > most_turns:
        notes.append(f"Only the first {most_turns} of {len(turns)} turns are listed: zoom in.")
    if doubts:
        where = joined([*dict.fromkeys(map(place, doubts))], 3)
        notes.append(f"Near {where} the line turns, but no minimum or maximum was confirmed.")
    if any(each.kind == "flat" for each in extrema):
        notes.append("At a flat point the second-order test cannot tell.")
    if any(each.multiplier is not None for each in extrema):
        pushes = "λ∇c" + " + …" * (len(land.constraints.items) > 1)
        law = f"∇f + {pushes} = 0" if land.sign > 0 else f"∇f = {pushes}"
        notes.append("λ is as in " + law.replace(" ", "\u00a0") + "." * (law[-1] != "…"))
    return Along(whole, extrema, _limits(whole[:, 1], extrema), " ".join(notes).strip())


def _lengths(branch: Array) -> Array:
    """Measure the length of a branch from its first point to each point."""
    return np.asarray(np.r_[0, np.cumsum(norm(np.diff(branch, axis=0).T))])


def _is_closed(branch: Array) -> bool:
    return bool(np.allclose(branch[0], branch[-1], 0, 1e-9 * np.ptp(branch, axis=0).max()))


def _branches(land: Landscape, window: Window) -> Iterator[Array]:
    """Yield the curve's feasible pieces. A closed one begins midway between two turns of f."""
    walls = [limit for limit in limits_of(land) if not limit.equality]
    [equality] = (c for c in land.constraints.items if c.equality)
    for line in zero_lines(equality.f, window.grid(_NODES)):
        pieces = [*kept(line, walls, window)]
        if len(pieces) > 1 and _is_closed(np.vstack([pieces[0], pieces[-1]])):
            pieces = [np.vstack([pieces[-1], pieces[0]]), *pieces[1:-1]]
        for piece in (_subdivided(land, equality, piece) for piece in pieces):
            if not _is_closed(piece):
                yield piece if tuple(piece[0]) < tuple(piece[-1]) else piece[::-1]
                continue
            rows, rises = _rises(land, piece, window.half_width)
            length = _lengths(piece)
            turns = length[rows[rises != np.roll(rises, 1)]]
            # Rounding can make one turn look like three, so the two must be well apart.
            pairs = np.flatnonzero(np.diff(turns) > length[-1] / (10 * turns.size + 1))
            first = length.searchsorted(turns[pairs[0] : pairs[0] + 2].mean()) if pairs.size else 0
            yield np.vstack([piece[first:], piece[: first + 1]])


def _subdivided(land: Landscape, equality: Constraint, branch: Array) -> Array:
    """Add points where f is nearly level along a branch, as two turns may share a cell there."""
    shares = np.arange(1, _PARTS) / _PARTS
    for _ in range(_SUBDIVISIONS):
        chords = np.diff(branch, axis=0)
        slopes = np.abs(np.diff(land.f(branch.T) + 0 * branch[:, 0])) / norm(chords.T)
        nearby = sliding_window_view(np.pad(np.nan_to_num(slopes, posinf=0), 3), 7).max(axis=1)
        level = np.flatnonzero(slopes < nearby / 2)
        if not 0 < level.size <= _MOST_SUBDIVIDED:
            break
        rows = np.repeat(level, shares.size)
        points = on_chords = (branch[rows] + np.tile(shares, level.size)[:, None] * chords[rows]).T
        for _ in range(4):  # Newton's steps, back onto the curve.
            g = equality.grad(points)
            points = points - equality.f(points) * g / norm(g) ** 2
        is_near = norm(points - on_chords) < norm(chords[rows].T) / _PARTS
        branch = np.insert(branch, rows[is_near] + 1, points.T[is_near], axis=0)
    return branch


def _rises(land: Landscape, branch: Array, size: float) -> tuple[Array, Array]:
    """Give the rows from which f changes by more than rounding, and the sign of each change."""
    f = land.f(branch.T) + 0 * branch[:, 0]
    slope = np.nan_to_num(norm(land.grad(branch.T)), posinf=0)
    rounding = 1e-14 * (np.abs(f) + slope * (10 * size + np.abs(branch).max()))
    rows = np.flatnonzero(np.abs(np.diff(f)) > rounding[1:])
    return np.asarray(rows), np.sign(np.diff(f)[rows])


def _turns(land: Landscape, branch: Array, size: float) -> list[tuple[int, int]]:
    """List the rows at which f turns or meets a wall: with 1 at a low point, and −1 at a high."""
    rows, rises = _rises(land, branch, size)
    found = [(int(rows[i]), int(rises[i])) for i in np.flatnonzero(np.diff(rises)) + 1]
    ends = ((0, 1), (-1, -1)) if rows.size and not _is_closed(branch) else ()
    walled = ((end, way) for end, way in ends if _is_at_a_wall(land, branch[end], size))
    return found + [(end, int(way * rises[end])) for end, way in walled]


def _is_at_a_wall(land: Landscape, p: Array, size: float) -> bool:
    nudged = p[:, None] + _CELL * size / 4 * np.array([[1, -1, 0, 0], [0, 0, 1, -1]])
    return any(np.any(c.violation(nudged) > 0) for c in limits_of(land) if not c.equality)


def _refined(land: Landscape, near: Array, sign: int, size: float, at: float) -> Extremum | None:
    """Find the minimum of sign·f beside a point, if there is one."""
    problem = _Signed(land, sign)
    p = search_from(problem, near, size, _STEPS)
    if not norm(p - near) < 5 * _CELL * size:
        return None
    p = np.where(np.abs(p) < 1e-9 * size, 0.0, p)
    shape, slope = examine(problem, p, size).shape, norm(land.grad(near))
    value = float(land.sign * land.f(p)) * bool(abs(land.f(p)) > 1e-13 * slope * size) + 0.0
    if shape == "singular":
        return Extremum("singular", as_point(p), value, None, at)
    active = active_at(problem, p, size)
    unbalanced = norm(problem.grad(p) + sum(each.push(p) for each in active))
    around = np.nanmin(norm(land.grad(p[:, None] + _CELL * size * np.array([[1, -2], [2, 1]]))))
    # Beside a pole the curvature is so vast that any slope passes for none in the test.
    if shape not in {"minimum", "stationary"} or unbalanced > 1e-6 * (around + slope):
        return None
    held = (each for each in active if each.constraint.equality)
    multiplier = sum(sign * each.multiplier for each in held if norm(each.push(p)) > 1e-9 * slope)
    if shape == "stationary":
        return Extremum("flat", as_point(p), value, multiplier + 0.0, at)
    kind: Literal["minimum", "maximum"] = "minimum" if sign == land.sign else "maximum"
    return Extremum(kind, as_point(p), value, multiplier + 0.0, at)


def _limits(f: Array, extrema: list[Extremum]) -> tuple[float, float]:
    """Span the extrema and nearly all of the line, so that a pole cannot flatten it."""
    f = f[np.abs(f) < 1e150]
    values = [*(np.quantile(f, [0.03, 0.97]) if f.size else [0]), *(e.value for e in extrema)]
    low, high = float(min(values)), float(max(values))
    room = 0.2 * (high - low) if high - low > 1e-9 * abs(high) else abs(high) or 1.0
    return low - room, high + room


def _shape(land: Landscape, branches: list[Array], size: float) -> str:
    """Say how the curve lies in the window, and where nothing can be said of f."""
    if not branches:
        return "No feasible part of the curve was found in the map’s window."
    notes = []
    if len(branches) > 1:
        notes.append(f"The curve’s {len(branches)} pieces are laid end to end.")
    elif _is_closed(branches[0]):
        notes.append("The curve is closed: the two ends meet.")
    if any(_is_constant(land, branch, size) for branch in branches):
        notes.append(f"f is constant along {'a piece of ' * (len(branches) > 1)}it.")
    ends = (p for branch in branches if not _is_closed(branch) for p in branch[[0, -1]])
    if not all(_is_at_a_wall(land, p, size) for p in ends):
        notes.append("Where it leaves the map or breaks off, f may go further.")
    return " ".join(notes)


def _is_constant(land: Landscape, branch: Array, size: float) -> bool:
    return bool(np.isfinite(land.f(branch.T)).all()) and not _rises(land, branch, size)[0].size
