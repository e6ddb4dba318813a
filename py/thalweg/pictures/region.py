"""What the constraints rule out of a picture, and the edge of what they leave."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from thalweg.basics.arrays import Array, Counts, Mask, Point, Real, norm
from thalweg.pictures.window import Window
from thalweg.problems import Landscape

VEILS = {"light": ("#faf8f2", 0.66), "dark": ("#0a0d14", 0.66)}
"""The color and opacity of what is laid over ruled-out ground. Hatching is for undefined ground."""
GOLD = "#ffd24a"
"""Of the contour through a solution."""

_NODES, _SAMPLES = 161, 2001
_HALVINGS = 40
_MOST_TOUCHING, _MOST_NAMED = 3, 6
BREAK = np.full((1, 2), np.nan)

Field = Callable[[Array], Real]


class Limit(NamedTuple):
    """A constraint as a picture meets it."""

    violation: Field
    """Roughly the distance beyond its boundary. Where it is NaN, the constraint does not hold."""
    equality: bool
    text: str


@np.errstate(all="ignore")
def limits_of(land: Landscape) -> list[Limit]:
    """Give a landscape's constraints. A slice offers those of the landscape that it cuts."""
    if not land.is_constrained:
        return getattr(land, "limits", [])

    def distance(c: Field, slope: Real) -> Field:
        return lambda p: c(p) / (slope if 0 < slope < np.inf else 1.0) + np.zeros(p.shape[1:])

    somewhere = land.center + land.half_width * np.cos(np.arange(1.0, len(land.names) + 1)) / 2
    return [
        Limit(distance(c.f, norm(c.grad(somewhere))), c.equality, c.text)
        for c in land.constraints.items
    ]


class Outline(NamedTuple):
    """Lines are rows of (x, y), with a row of NaN after each."""

    ruled_out: Array
    """Closed rings, to be filled by nonzero winding. If nothing in sight is feasible, they spare
    the ground that breaks the fewest inequalities, so that regions which do not meet still show."""
    edge: Array
    """The feasible set's boundary or, if none is in sight, each constraint's own."""
    borders: Array
    """The whole of each constraint's boundary."""
    touching: Array
    """The contours of f through the minima that lie on the edge."""
    names: list[tuple[str, float, float]]
    """If nothing on a map is feasible: each constraint as typed, and a place where it holds."""


@np.errstate(all="ignore")
def outline(land: Landscape, window: Window) -> Outline | None:
    """Trace the constraints on a map or a slice. None if there are none."""
    if not (limits := limits_of(land)):
        return None
    grid, slack = window.grid(_NODES), _slack(window)
    # A slice may lie in a constraint's boundary, which then rules out nothing of it.
    limits = [limit for limit in limits if not np.all(np.abs(limit.violation(grid)) <= slack)]
    walls = [limit for limit in limits if not limit.equality]
    borders = {c: zero_lines(c.violation, grid, only_roots=c.equality) for c in limits}
    edge = [
        part
        for limit in [c for c in limits if c.equality] or walls
        for line in borders[limit]
        for part in kept(line, [wall for wall in walls if wall is not limit], window)
    ]
    whole = _joined([line for lines in borders.values() for line in lines])
    is_unseen = not edge and (len(walls) < len(limits) or not allowed(land, grid).any())
    # A feasible set that is smaller than a cell of the grid still shows by its minimum.
    if is_unseen and not any(window.holds(m) and _meets(limits, m, slack) for m in land.minima):
        # A slice may well miss a feasible set, and then the names would only hide its path.
        apart = limits[:_MOST_NAMED] if land.is_constrained else []
        named = [(c, _inside(c, borders[c], grid)) for c in apart]
        names = [(c.text, at[0], at[1]) for c, at in named if at.size]
        fewest = _broken(walls, grid).min()
        rings = _rings(lambda p: _broken(walls, p) - fewest, grid)
        return Outline(_joined(rings), whole, whole, BREAK, names)
    held = [m for m in land.minima if any(c.violation(np.array(m)) > -1e3 * slack for c in limits)]
    levels = {f"{h:.9g}": h for h in (land.height(np.array(m)) for m in held if window.holds(m))}
    touching = [
        line
        for level in sorted(map(float, levels.values()))[:_MOST_TOUCHING]
        for line in zero_lines(_above(land, level), grid)
    ]
    rings = [ring for wall in walls for ring in _rings(wall.violation, grid)]
    return Outline(_joined(rings), _joined(edge), whole, _joined(touching), [])


def _meets(limits: Sequence[Limit], point: Point, slack: float) -> bool:
    distances = ((c, float(c.violation(np.array(point)))) for c in limits)
    return all((abs(by) if c.equality else by) <= 1e3 * slack for c, by in distances)


def _broken(walls: Sequence[Limit], p: Array) -> Array:
    return sum((_fails(wall.violation, p) for wall in walls), np.zeros(p.shape[1:]))


def _above(land: Landscape, level: float) -> Field:
    return lambda p: land.height(p) - level


def _slack(window: Window) -> float:
    return 1e-9 * window.half_width


def _joined(lines: Sequence[Array]) -> Array:
    return np.concatenate([BREAK, *(part for line in lines for part in (line, BREAK))])


def _crossings(c: Field, a: Array, b: Array) -> tuple[Array, Mask]:
    """Bisect between points, one a column, of which c ≤ 0 holds at one and fails at the other.

    Also tell which crossings are roots: the others are poles, jumps, or the edge of c's domain.
    """
    a, b = np.where(c(a) <= 0, [a, b], [b, a])
    # Where a and b both lie almost on the curve, c's change is rounding from the start.
    rounding = 1e-6 * np.median(np.r_[0, np.nan_to_num(c(b) - c(a), posinf=0)])
    for halving in range(_HALVINGS):
        if halving == _HALVINGS // 4:
            early = c(b) - c(a)
        middle = (a + b) / 2
        a, b = np.where(c(middle) <= 0, [middle, b], [a, middle])
    return a, np.asarray(c(b) - c(a) < np.fmax(early / 2, rounding))


def _settled(c: Field, grid: Array, lines: Sequence[Array]) -> Iterator[tuple[Array, Mask]]:
    """Move the vertices of lines from the middles of a grid's edges to where c ≤ 0 ends."""
    if lines:
        nodes = (rounded(np.concatenate(lines).T).astype(int) for rounded in (np.floor, np.ceil))
        points, is_root = _crossings(c, *(grid[:, row, column] for column, row in nodes))
        cuts = np.cumsum([len(line) for line in lines])[:-1]
        yield from zip(np.split(points.T, cuts), np.split(is_root, cuts), strict=True)


def _fails(c: Field, grid: Array) -> Array:
    return np.where(c(grid) <= 0, 0.0, 1.0)


def _rings(c: Field, grid: Array) -> list[Array]:
    """Trace the ground on which c ≤ 0 fails."""
    import contourpy

    tracer = contourpy.contour_generator(z=_fails(c, grid), fill_type="OuterOffset")
    parts = zip(*tracer.filled(0.5, 2), strict=True)
    rings = [ring for points, offsets in parts for ring in np.split(points, offsets[1:-1])]
    return [points for points, _ in _settled(c, grid, rings)]


def zero_lines(c: Field, grid: Array, *, only_roots: bool = True) -> list[Array]:
    """Trace the curve c = 0 or, unless `only_roots`, the whole edge of the set c ≤ 0."""
    import contourpy

    tracer = contourpy.contour_generator(z=_fails(c, grid), line_type="Separate")
    return [
        points[first:last]
        for points, is_root in _settled(c, grid, [*map(np.asarray, tracer.lines(0.5))])
        for first, last in _stretches(is_root | (not only_roots))
        if last - first > 1
    ]


def _stretches(mask: Mask) -> Counts:
    """Give the first index of each run of True, and the index after its last."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def kept(line: Array, walls: Sequence[Limit], window: Window) -> Iterator[Array]:
    """Cut each segment of one constraint's line to what some inequalities leave of it."""
    enter, leave = np.zeros(len(line) - 1), np.ones(len(line) - 1)
    for wall in walls:
        excess = np.nan_to_num(wall.violation(line.T) - _slack(window), nan=1e300, neginf=-1e300)
        a, b = excess[:-1], excess[1:]
        crossing = np.where((a > 0) & (b > 0), np.nan, a / (a - b))
        enter = np.maximum(enter, np.where(a > 0, crossing, 0))
        leave = np.minimum(leave, np.where(b > 0, crossing, 1))
    starts, ends = (line[:-1] + t[:, None] * np.diff(line, axis=0) for t in (enter, leave))
    for first, last in _stretches(enter < leave):
        yield np.vstack([starts[first], ends[first:last]])


def _inside(limit: Limit, border: Sequence[Array], grid: Array) -> Array:
    """Choose a place for a constraint's name: where it holds, and amid all such places."""
    places = grid[:, limit.violation(grid) <= 0].T
    places = np.concatenate([places[:0], *border]) if limit.equality else places
    if not places.size:
        return np.empty(0)
    return np.asarray(places[np.argmin(norm((places - places.mean(axis=0)).T))])


@np.errstate(all="ignore")
def allowed(land: Landscape, points: Array) -> Mask:
    """Tell which points no inequality rules out. An equality would leave no ground to look at."""
    inside = np.ones(points.shape[1:], dtype=bool)
    for limit in limits_of(land):
        if not limit.equality:
            inside &= limit.violation(points) <= 1e-9 * land.half_width
    return inside


@np.errstate(all="ignore")
def ruled_out(land: Landscape, left: float, right: float) -> tuple[Array, Array]:
    """Give the stretches of one variable that are ruled out, one a row, and the feasible edges.

    If nothing in sight is feasible, the edges are those of every constraint.
    """
    x, limits = np.linspace(left, right, _SAMPLES)[None], limits_of(land)
    edges = np.empty(0)
    for limit in limits:
        at = np.flatnonzero(np.diff(limit.violation(x) <= 0))
        points, is_root = _crossings(limit.violation, x[:, at], x[:, at + 1])
        edges = np.append(edges, points[0, is_root | (not limit.equality)])
    cuts = np.sort([left, *edges, right])
    is_out = ~allowed(land, (cuts[None, :-1] + cuts[None, 1:]) / 2)
    is_met = allowed(land, edges[None])
    return cuts[_stretches(is_out)], edges[is_met] if is_met.any() else edges
