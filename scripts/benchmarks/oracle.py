"""An independent check of each claim that is made about a run on a generated problem.

A claim is a pattern and a test of the numbers in it. The tests use the problem's construction, the
path, and further steps with no stopping rule. A sentence that matches no pattern counts as false.
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.linalg import norm

import thalweg as tw
from benchmarks.generated_problems import Problem
from thalweg.basics.arrays import Array
from thalweg.basics.words import terms
from thalweg.optimizers import METHODS
from thalweg.optimizers.traits import traits_of

_NUMBER = r"−?(?:[\d.]+·)?10[⁻⁰¹²³⁴-⁹]+|−?\d+(?:,\d{3})*(?:\.\d+)?"
_POINT = rf"\([^()]*\)|[a-z] = (?:{_NUMBER})"
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
_MIRROR = {up: down for up, down in zip(terms(-1), terms(1), strict=True) if up != down}
_STREAK = 100


def _read(text: str) -> Any:
    """Read a number or a position as the lab writes it. Other text is returned as it is."""
    if re.fullmatch(_NUMBER, text):
        text = re.sub(r"^(−?)(?=10[⁻⁰¹²³⁴-⁹])", r"\g<1>1·", text)
        return float(text.replace("·10", "e").translate(_PLAIN))
    if re.fullmatch(_POINT, text):
        return np.array([_read(part) for part in text.split("= ")[-1].strip("()").split(", ")])
    return text


def _is(shown: Any, true: Any, slack: float = 0.0, share: float = 0.006) -> bool:
    """Tell whether a value is the true one, to three digits."""
    room = share * np.abs(true) + slack + 1e-13 * np.abs(true).max()
    return bool(np.all(np.abs(np.subtract(shown, true)) <= room))


class Oracle:
    """A run, and the truth about it."""

    def __init__(self, problem: Problem, run: tw.Run, conditions: dict[str, Any]) -> None:
        self.problem, self.run, self.conditions = problem, run, conditions
        self.f, self.grad, self.facts = problem.f, problem.grad, run.facts
        self.path = run.path[np.isfinite(run.path).all(axis=1)]
        self.end, self.steps = self.path[-1], np.diff(self.path, axis=0)
        self.lengths = np.hypot.reduce(np.abs(self.steps), axis=1)
        self.tolerance = run.criteria.tolerance_on(problem.land)
        self.near = 1e-3 * problem.width
        """A distance that is small beside the problem's features."""
        self.minima = problem.minima(self.end)
        self.distance = math.dist(self.minima[0], self.end) if self.minima else math.inf
        self.method: Any = run.scheduler.optimizer

    def verdicts(self) -> Iterator[tuple[str, bool]]:
        """Yield each claim, and whether it is true."""
        run = self.run
        headline = self._as_minimizing(run.sentence)
        for text in headline, *re.split(r"(?<=\.) ", self._as_minimizing(run.explanation)):
            is_known = text in self._as_minimizing(traits_of(self.method).summary, is_template=True)
            for pattern, test in _PATTERNS:
                if match := pattern.search(text):
                    is_known = True
                    yield match[0], bool(test(self, *map(_read, match.groups(""))))
            if not is_known:
                yield f"unknown to the oracle: {text}", False
        for pattern_text, diagnoses in _HEADLINES.items():
            if re.search(pattern_text, headline):
                yield f"headline {pattern_text} fits", run.diagnosis in diagnoses.split()
        yield from self._verdicts_on_facts()

    def _verdicts_on_facts(self) -> Iterator[tuple[str, bool]]:
        run = self.run
        stated = [_read(number) for number in re.findall(_NUMBER, run.explanation)]
        for name in "factor", "lr", "limit", "needed", "period", "spread", "expected":
            if (fact := getattr(self.facts, name)) is not None:
                share = 0.05 if name == "needed" else 0.006
                yield f"facts.{name} is stated", any(_is(n, fact, 0, share) for n in stated)
        if (lower := self.facts.lower) is not None:
            is_lower = self.f(lower) < self.f(self.facts.point)
            yield "facts.lower", is_lower and self.problem.slack(lower) > -1e-9
        if run.remedy:
            yield f"remedy works: {run.remedy.label}", self._is_cured(*run.remedy[1:])

    def _as_minimizing(self, text: str, *, is_template: bool = False) -> str:
        if is_template:
            return text.format_map(terms(1)._asdict())
        swaps = {down: up for up, down in _MIRROR.items()} | _MIRROR
        words = "|".join(sorted(swaps, key=len, reverse=True))
        # A length that falls below a tolerance does so whichever way f goes.
        pattern = rf"(‖g‖ below|length fell below|is above the stability)|\b(?:{words})\b"
        mirrored = re.sub(pattern, lambda match: match[1] or swaps[match[0]], text)
        return text if self.problem.sign > 0 else mirrored

    def rolled(self, steps: float, method: Any = None, **changed: Any) -> Array:
        """Take steps with no stopping rule and no fence. A ball that stops early stays put."""
        free: dict[str, Any] = {"stop": "never", "fence": False, "max_steps": int(steps)}
        path = tw.descend(self.run.land, method or self.method, **self.conditions | changed | free)
        return np.pad(path.path, ((0, int(steps) - path.steps), (0, 0)), "edge")

    @cached_property
    def further(self) -> Array:
        """The path, and 200 steps more."""
        return self.rolled(max(self.run.steps, self.run.settled or 0) + 2 * _STREAK)

    def meets(self, p: Array) -> bool:
        """Tell whether a point meets the stopping rule."""
        problem, stop = self.problem, self.conditions["stop"]
        if stop == "loss":
            return self.f(p) <= problem.sign * self.tolerance + 1e-14 * abs(self.f(p))
        if stop == "gradient":
            return self.slope(p) <= 1.01 * self.tolerance
        return any(math.dist(m, p) <= 1.01 * self.tolerance for m in problem.minima(p)[:1])

    def slope(self, p: Array) -> float:
        g = self.grad(p)
        if l1 := self.problem.l1:
            aimed = p - g + l1 * np.sign(p)
            return float(norm(p - self.run.land.projected(aimed - aimed.clip(-l1, l1))))
        return float(norm(p - self.run.land.projected(p - g) if self.problem.constraints else g))

    def stays(self, path: Array, step: float) -> bool:
        return all(map(self.meets, path[int(step) :][:_STREAK:9]))

    def _is_cured(self, scene: dict[str, Any], settings: dict[str, Any], name: str | None) -> bool:
        method = METHODS[name](**settings) if name else replace(self.method, **settings)
        cured = tw.descend(self.run.land, method, **self.conditions | scene)
        if cured.settled is None:
            return False
        path = self.rolled(cured.settled + _STREAK, method, **scene)
        return self.stays(path, cured.settled) and (
            self.conditions["stop"] != "distance" or self.is_called("a", cured.path[-1])
        )

    def is_called(self, article: str, p: Array) -> bool:
        """Tell whether the minimum nearest to p is "the", "a" or "a local" minimum."""
        problem, minima = self.problem, self.problem.minima(p)
        if article.lower() != "the":
            return bool(minima) and (article == "a" or not problem.is_global(minima[0]))
        is_sole = sum(map(problem.is_global, minima)) == 1 and not problem.parts[0].is_curve
        return is_sole and problem.is_global(minima[0])

    def is_from(self, distance: float, article: str, place: Any = "") -> bool:
        return any(
            _is(distance, math.dist(m, self.end), self.near)
            and self.is_called(article, m)
            and (isinstance(place, str) or _is(place, m, self.near))
            for m in self.minima
        )

    @property
    def is_at_minimum(self) -> bool:
        """Whether the end is close to a minimum or, where f is flat, as low to rounding."""
        if not self.minima:
            return False
        height = self.f(self.end) - self.f(self.minima[0])
        is_close = self.distance <= max(10 * self.near, 1.01 * self.tolerance * self.arrived)
        is_low = self.conditions["stop"] == "loss" and self.meets(self.end) and height < 2e-6
        return is_close or is_low or 0 <= height < 1e-9 * self.problem.weights.max()

    @property
    def arrived(self) -> bool:
        return self.run.status == "arrived" and self.conditions["stop"] == "distance"

    @property
    def is_level(self) -> bool:
        steep = self.problem.weights.max() / self.problem.width
        return self.slope(self.end) < max(1e-4 * steep, 1.01e-6)

    @property
    def is_no_minimum(self) -> bool:
        return self.distance > self.near

    @property
    def has_stopped(self) -> bool:
        if np.abs(self.end).max() > 1e100:  # What a method does next depends on what overflows.
            return not self.steps[-1].any()
        moves = self.further[self.run.steps :] - self.end
        return not np.nanmax(np.abs(moves)) > max(self.near, 1e-9 * np.abs(self.end).max())

    def shrinks_by(self, factor: float) -> bool:
        """Tell whether the error, or its part in some variable, changes at that rate by the end."""
        if not self.minima:
            return False
        errors = (self.path - self.minima[0])[-max(6, len(self.path) // 3) :]
        errors = errors[-200:] @ self.axes
        room = 0.1 * abs(1 - abs(factor)) + 0.0006
        for error in errors.T:
            if abs(error[-1] / error[-2] - factor) <= room:
                return True
            rows = np.column_stack([error[1:-1], error[:-2], error[2:]])
            rows = np.nan_to_num(rows / np.abs(rows).max(axis=1, keepdims=True))
            trace, rest = np.linalg.lstsq(rows[:, :2], rows[:, 2], rcond=None)[0]
            roots = np.roots([1, -trace, -rest])
            if np.iscomplexobj(roots) and abs(abs(roots[0]) - factor) <= room:
                return True
        return False

    @property
    def axes(self) -> Array:
        h, m = 1e-5 * self.problem.width, self.minima[0]
        rows = np.array([self.grad(m + e) - self.grad(m - e) for e in h * np.eye(len(m))])
        return np.hstack([np.linalg.eigh(rows + rows.T)[1], np.eye(len(m))])

    def grows_by(self, factor: float) -> bool:
        steps = self.steps[self.lengths < 1e100]
        return _is(factor, steps[-1] @ steps[-2] / (steps[-2] @ steps[-2]), 0, 0.02)

    def overshoots(self, k: int) -> bool:
        before, after = self.path[k], self.path[k + 1]
        return bool(self.grad(before) @ (after - before) < 0) and not (
            self.grad(after) @ (after - before) <= 0
        )

    def overshoots_from(self, place: Array) -> bool:
        """Tell whether, from a row at that place on, each step is longer and turns back."""
        steps = self.steps[self.lengths < 1e100]
        grows = (steps[1:] * steps[:-1]).sum(axis=1) < -np.square(steps[:-1]).sum(axis=1)
        return any(_is(place, self.path[k]) and grows[k:].all() for k in range(len(grows)))

    def matches(self, beta: Any, lr: float) -> bool:
        """Tell whether the first steps are those of momentum or, without β, gradient descent."""
        steps = self.steps[:5]
        before = np.vstack([0 * steps[0], steps[:-1]])
        pulls = lr * np.array([self.grad(p) for p in self.path[: len(steps)]])
        return _is(steps, (beta or 0) * before - pulls, 0.01 * np.abs(pulls).max())

    def is_limit(self, lr: float, limit: float) -> bool:
        """Tell whether that is the textbook's limit for the ball's η and β at some minimum."""
        named = re.search(r"matches momentum ([\d.]+)", self.run.explanation)
        beta = float(named[1]) if named else getattr(self.method, "beta", 0)
        own = self.lengths[0] / norm(self.grad(self.path[0]))
        own = self.method.lr if traits_of(self.method).theory else own
        reach = 2 * (1 + beta) / (1 + 2 * beta * isinstance(self.method, tw.Nesterov))
        limits = [reach / self.problem.curvatures(m)[-1] for m in self.minima]
        is_known = any(_is(limit, each) for each in limits)
        return is_known and _is(lr, own) and lr >= limit

    def needs(self, steps: float, share: float) -> bool:
        """Tell whether the ball first meets its rule after about that many steps."""
        if steps > 30_000:  # Too far to follow: it must at least not be there much sooner.
            return not self.meets(self.rolled(self.run.steps + 2000)[-1])
        path = self.rolled(steps * (1 + share) + 1)
        early, late = math.floor(steps * (1 - share)) - 2, path[math.floor(steps * (1 - share)) :]
        return not self.stays(path, max(early, 0) * 0.9) and any(
            map(self.meets, late[:: -1 - len(late) // 200])
        )

    def repeats(self, period: float, stride: float) -> bool:
        laps = self.path[-2 * int(period) - 1 :]
        lengths = norm(np.diff(laps, axis=0), axis=1)
        gap = norm(laps[-1] - laps[-1 - int(period)])
        return bool(gap < 0.05 * lengths.max()) and _is(stride, lengths.mean(), 0, 0.1)

    def hovers(self, steps: float, spread: float, about: str) -> bool:
        cloud = self.path[-1 - int(steps) :]
        middle = cloud.mean(axis=0)
        centers = [middle] if "mean" in about else self.problem.minima(middle)
        return any(_is(spread, norm(cloud - c) / len(cloud) ** 0.5, self.near) for c in centers)

    def falls_along(self, origin: Array) -> bool:
        ray = np.array(self.facts.direction) * self.problem.width
        points = [self.facts.point + ray * length for length in (0, 1e6, 1e9, 1e12)]
        is_feasible = min(map(self.problem.slack, points)) > -1e-9
        values = [self.f(point) for point in points]
        return _is(origin, points[0]) and is_feasible and values == sorted(values, reverse=True)

    def is_price(self, price: float) -> bool:
        """Check a multiplier against the gradient, which at a minimum it must balance."""
        m, h = self.minima[0], 1e-7 * self.problem.width
        g = self.grad(m) * (np.arange(len(m)) < self.problem.parts[0].size)
        inward = g / norm(g)
        slope = (self.problem.slack(m + h * inward) - self.problem.slack(m)) / h
        slope *= 2 if "^2" in self.problem.parts[0].constraint else 1
        return _is(abs(price), norm(g) / slope)

    def is_beside(self, test: Callable[[Array], Any]) -> bool:
        """Tell whether a test holds right beside the end, along some variable."""
        offsets = self.near * np.eye(len(self.end))
        return any(test(self.end + offset) for offset in [*offsets, *-offsets])

    @property
    def is_kink(self) -> bool:
        return ("abs" in self.problem.text or bool(self.problem.kink)) and self.is_beside(
            lambda p: (
                norm(self.grad(p) - self.grad(self.end))
                > 0.5 * self.problem.weights[0] / self.problem.width
            )
        )

    def changes_sign(self, steps: float, name: str, times: float) -> bool:
        values = self.path[-1 - int(steps) :, "xyzuv".index(name)]
        return bool(values.all() and np.count_nonzero(np.diff(np.sign(values))) == times)

    @property
    def is_minimum_on_kink(self) -> bool:
        m, h = self.minima[0], 1e-9 * np.ones(len(self.end))
        return bool(norm(self.grad(m + h) - self.grad(m - h)) > 0.1 * self.problem.weights.min())

    def value_is(self, shown: float, p: Any) -> bool:
        return _is(shown, self.problem.sign * self.f(p), 1e-5 * self.problem.weights.max())

    def lacks_value_at(self, point: Array) -> bool:
        """Tell whether f or the gradient has no finite value at a point, or within rounding."""
        points = point * (1 + np.array([[0], [1e-14], [-1e-14]]))
        return not all(np.isfinite([self.f(p), *self.grad(p)]).all() for p in points)

    @property
    def is_huge(self) -> bool:
        """Whether a number has overflowed, and not merely lost its meaning."""
        sizes = np.abs([self.f(self.end), *self.grad(self.end), *self.run.path[-1]])
        return bool(np.any(sizes > 1e150))


def _described(o: Oracle, *values: Any) -> bool:
    """Pass a sentence that states a general truth, or leads up to a claim."""
    return True


# In a pattern, # is a number and @ a position.
_A = "(the|a local|a) minimum"
# fmt: off
CLAIMS: dict[str, Callable[..., Any]] = {
    # Headlines.
    "^(?!no step).*?after # steps?(?! in)": lambda o, n: n == o.run.steps or o.facts.needed == n,
    f"^at {_A}": lambda o, a: o.meets(o.end) and o.is_called(a, o.end),
    "^(?:f|(?:projected |proximal )?‖g‖) below #":
        lambda o, t: o.meets(o.end) and _is(t, o.tolerance),
    "settled from step #|in a row from step #": lambda o, a, b: o.stays(o.further, a or b),
    "only in passing|moved out again|too fast to stay|left it again":
        lambda o: not all(map(o.meets, o.further[o.run.steps :][: _STREAK + 1])),
    f"# from {_A}(?: at @)?(?! \\(theory)(?:$|[.,;]| after)":
        lambda o, d, a, p: o.facts.spread or o.is_from(d, a, p),
    "(?:steps?,|ended|ran out,|moving|began|defined) at @": lambda o, p: _is(p, o.end),
    "^left the map|over the map’s fence|lies beyond the fence":
        lambda o: np.abs(o.end - o.run.land.center).max() >= o.run.land.known.fence,
    "^resting|^stalled|has stopped moving|gets no further": lambda o: o.has_stopped,
    "resting at a minimum|on a flat floor": lambda o: o.is_at_minimum,
    "on a flat floor|one of many minima|f is level (?:in some|along)":
        lambda o: o.problem.parts[0].is_curve and o.is_at_minimum,
    "on a saddle|at an inflection|on a summit|at no minimum|this is no minimum":
        lambda o: o.is_level and o.is_no_minimum,
    "on a summit": lambda o: o.problem.curvatures(o.end)[-1] <= 0,
    "on level ground|is level, so": lambda o: o.is_level and o.is_no_minimum,
    "on a slope too gentle": lambda o: o.is_no_minimum,
    "largest number a computer|largest that a computer": lambda o: o.is_huge,
    "has no finite value at|, where .*(?:no|not) ": lambda o: o.lacks_value_at(o.end),
    "no step is defined from @|At @ the method’s rule gave":
        lambda o, a, b: _is(b if isinstance(a, str) else a, o.end) and len(o.path) <= o.run.steps,
    # Going the wrong way, or too far.
    "went uphill": lambda o: not o.f(o.end) <= o.f(o.path[0]),
    "(?:first step|first # steps) went": lambda o, n: all(
        o.grad(p) @ s >= 0 for p, s in zip(o.path, o.steps[: int(n or 1)], strict=False)),
    "unbounded: from @": lambda o, p: o.problem.least == -math.inf and o.falls_along(p),
    "multiplies the error by #, so the zigzag grows": Oracle.grows_by,
    "from @ on, each one overshoots": Oracle.overshoots_from,
    "The first multiplied the error by #": lambda o, factor: any(
        _is(factor, (b - m) / (a - m), 0, 0.02)
        for m in o.minima for a, b in zip(o.path, o.path[1:], strict=False)),
    "The step from @ was too large": lambda o, p: any(_is(p, q) for q in o.path[:-1]),
    "was # long, and overshot": lambda o, length: any(
        _is(length, each) and o.overshoots(k) and not o.f(o.path[k + 1]) <= o.f(o.path[k])
        for k, each in enumerate(o.lengths)),
    "η = # is (?:above|exactly at) the stability limit of #": Oracle.is_limit,
    "The path matches (?:gradient descent|momentum #), and η = #": Oracle.matches,
    "[Aa] step # long": lambda o, length: _is(length, o.lengths[-1]),
    "without the fence it arrives after #|It needs # steps? in all":
        lambda o, a, b: o.needs(a or b, 0),
    "still going downhill": lambda o: max(map(o.f, o.path[-1 - len(o.path) // 16 :])) < max(
        map(o.f, o.path[len(o.path) // 2 - 1 :][: 1 + len(o.path) // 8])),
    # Stopping.
    "lower right beside it": lambda o: o.f(o.facts.lower) < o.f(o.facts.point),
    "only a local minimum.*: f is # here, and # at @": lambda o, here, there, p:
        o.is_at_minimum and o.is_called("a local", o.end) and o.value_is(here, o.minima[0])
        and o.value_is(there, o.facts.lower) and _is(p, o.facts.lower),
    f"moving at @, which is {_A}": lambda o, p, a: o.is_at_minimum and o.is_called(a, o.end),
    "There f is #, which is not": lambda o, value: o.value_is(value, o.end) and not o.meets(o.end),
    "does not meet the tolerance": lambda o: not o.meets(o.end),
    "leads straight to where f has no value": lambda o: o.is_beside(lambda p: math.isnan(o.f(p))),
    "has a kink": lambda o: o.is_kink,
    "gradient is 0 as far as": lambda o: o.is_level,
    "never moved": lambda o: not o.steps.any(),
    "though the (?:projected |proximal )?gradient there is # long":
        lambda o, g: _is(g, o.slope(o.end), 1e-9 * o.problem.weights.max() / o.problem.width)
        and g > 0,
    "loop (?:ended|came to its own end)": lambda o: o.run.name.lower() == "short",
    # Arriving.
    "This minimum, f = # at @, lies on": lambda o, value, p: o.is_at_minimum
        and abs(o.problem.slack(m := o.minima[0])) < 1e-9 and o.value_is(value, m) and _is(p, m),
    "\\(multiplier #\\)": Oracle.is_price,
    "makes f lower by about # times δ": Oracle.is_price,
    "within its tolerance at step #": lambda o, k: o.meets(o.path[int(k)]),
    "began within": lambda o: o.meets(o.path[0]),
    "below (?:the|your) tolerance of #(?=, with|\\.$)": lambda o, t: _is(t, o.tolerance),
    f"with the ball at {_A}": lambda o, a: o.is_from(0, a),
    "multiplies the (?:error|swing)[a-z\\d ]* by #\\.$": Oracle.shrinks_by,
    "step took the ball there": lambda o: o.meets(o.end) and not o.meets(o.path[-2]),
    "The last moves? multiplied the error by (?:.* )?#\\.$": lambda o, ratio: _is(
        ratio, o.distance / math.dist(o.minima[0], o.path[-2]), 0.01, 0.06),
    "start had next to no error": lambda o: not o.meets(o.rolled(5000)[-1]),
    "would never die away without it":
        lambda o: vars(o.method)["lr"] * o.problem.curvatures(o.end)[-1] > 1.9999,
    "# steps? instead of #": lambda o, n, plain: n == o.run.steps and [
        o.meets(p) for p in o.rolled(plain, tw.GradientDescent(o.method.lr))[[int(n), -1]]
    ] == [False, True],
    "floor slopes gently": lambda o: np.divide(*o.problem.curvatures(o.end)[[-1, 0]]) > 3.9,
    "sides make any η above # unstable":
        lambda o, limit: _is(limit, 2 / o.problem.curvatures(o.end)[-1]),
    # Kinks.
    "; # of # weights? exactly 0": lambda o, zeros, n: (zeros, n) == (sum(o.end == 0), len(o.end)),
    "^(The|A) minimum has (.) = 0, on a kink": lambda o, a, name:
        o.is_called(a.lower(), o.end) and o.minima[0]["xyzuv".index(name)] == 0,
    "minimum (?:has . = 0,|lies) on a kink": lambda o: o.is_minimum_on_kink,
    "in its last # steps, (.) changed sign # times": Oracle.changes_sign,
    "so the ball hovers": lambda o: o.run.settled is None and o.steps[-2:].any(),
    # Going on.
    "Noise disturbs every gradient":
        lambda o: o.conditions["noise"] and traits_of(o.method).needs_gradient,
    "comes from a random mini-batch|^With mini-batches|^SVRG subtracts":
        lambda o: o.conditions["batch"] and not o.conditions["noise"],
    "stayed within its tolerance for # steps in a row": lambda o, n: n >= o.run.steps and all(
        map(o.meets, o.rolled(o.run.steps + n - 1)[o.run.steps :])),
    "the run used all its steps": lambda o: o.run.steps == o.conditions["max_steps"],
    "last # steps it stayed about # from (.*)": Oracle.hovers,
    "\\(theory: #\\)": lambda o, spread: _is(spread, o.facts.spread, 0, 0.5),
    "cycle of # points, with steps about # long": Oracle.repeats,
    "More steps cannot help": lambda o: not o.stays(o.rolled(4 * o.run.steps + 200), -_STREAK),
    "its last # steps were # long on average":
        lambda o, n, length: _is(length, o.lengths[-int(n) :].mean()),
    "needs about # steps in all": lambda o, n: o.needs(n, 0.25),
    "(?:took the|After) # steps?": lambda o, n: n == o.conditions["max_steps"] == o.run.steps,
    # The methods' own reasons.
    "curvature, which is zero there":
        lambda o: np.abs(o.problem.curvatures(o.end)).min() < 1e-6 * o.problem.weights.max()
        / o.problem.width**2 or o.is_kink,
    "looked where there is none": lambda o: o.lacks_value_at(o.end + o.method.beta * o.steps[-1]),
    "^(?:A ball feels only|A small gradient does not|The gradient points to|Under noise a run goes|"
    "Without its shift|This method divides|Projection can cancel|The simplex has shrunk|Its model "
    "kept failing|Each yield is a step|Only the yielded x|A loop that builds on it"
    "|Proximal gradient stops)": _described,
}
_AT_A_MINIMUM = "local_minimum many_minima on_boundary flew_through arrived quasi_newton"
_HEADLINES = {
    "^at .*minimum(?!.*only in passing)": _AT_A_MINIMUM,
    "^at a local minimum(?!.*only in passing)": "local_minimum",
    "^at (a|the) minimum": "passed_by " + _AT_A_MINIMUM.replace("local_minimum", ""),
    "only in passing": "passed_by saddle plateau uphill",
    "^resting (at|[^a-z]+ from) .*minimum": "at_rest local_minimum on_boundary not_moving",
    "flat floor": "many_minima local_minimum edge_of_stability",
    "saddle|inflection|summit|at no minimum": "saddle uphill",
    "level ground": "plateau uphill",
    "^left|^flew|not defined|no step": "uphill unbounded too_large no_step undefined left",
}
"""The diagnoses that may stand under a headline."""
# fmt: on
_PATTERNS = [
    (re.compile(pattern.replace("#", f"({_NUMBER})").replace("@", f"({_POINT})")), test)
    for pattern, test in CLAIMS.items()
]
