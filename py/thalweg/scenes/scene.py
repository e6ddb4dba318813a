"""A scene: everything that decides a set of runs."""

import copy
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

from thalweg.basics.arrays import Array, Point, as_point
from thalweg.basics.inputs import InputError, listing, one_of, record, shown, whole_number
from thalweg.engine.code_errors import raising_code_errors
from thalweg.engine.criteria import Criteria
from thalweg.engine.descent import Descent
from thalweg.engine.loop_reading import as_optimizer
from thalweg.engine.oracle import Noise
from thalweg.engine.scheduler import MOST_CHANGES, Change, Schedule, Scheduler
from thalweg.optimizers import METHODS, Optimizer
from thalweg.optimizers.protocol import checked_settings, settings_of, suggested
from thalweg.optimizers.traits import traits_of
from thalweg.problems import Landscape, from_spec
from thalweg.problems.base import MOST_STEPS, Position, checked_start
from thalweg.scenes import files, links
from thalweg.scenes.migrations import released_fit_options
from thalweg.scenes.run import Run
from thalweg.user_code.loading import OWN, Unrun, checked_code, load, plain_settings

MOST_BALLS = 8
MOST_SCENE_STEPS = 200_000
"""A page keeps every step of every ball, so a scene is capped lower than `descend`."""
_BALL_KEYS = (
    "number",
    "method",
    "code",
    "settings",
    "start",
    "changes",
    "schedule",
    "batch",
    "shuffle",
)
_SHARED = ("noise", "seed", "batch", "stop", "tolerance", "max_steps", "fence")


@dataclass(frozen=True)
class Ball:
    """One competitor. Without a start of its own it uses the scene's."""

    optimizer: Optimizer
    start: Point | None = None
    changes: Sequence[tuple[int, Mapping[str, Any]]] = ()
    schedule: Schedule | None = None
    number: int | None = None
    """From 1 to 8. It picks the ball's color, and stays when other balls go."""
    code: str | None = None
    """The source of a method that is not built in. See `from_code`."""
    batch: int | None = None
    """How many rows of data each gradient reads; by default all."""
    shuffle: bool = False
    """Whether batches are cut from a new permutation each epoch, or drawn with replacement."""

    def __post_init__(self) -> None:
        drawn = Noise(batch=self.batch, shuffle=self.shuffle)
        vars(self).update(batch=drawn.batch, shuffle=drawn.shuffle)
        if self.number is not None:
            vars(self).update(number=whole_number("A ball's number", self.number, 1, MOST_BALLS))
        if isinstance(self.optimizer, Unrun):
            changes = [
                Change(whole_number("The step of a change", k, 0, MOST_STEPS), plain_settings(made))
                for k, made in self.changes
            ]
        else:
            scheduler = self.scheduler()
            changes = scheduler.changes
            vars(self).update(optimizer=scheduler.optimizer)
        vars(self).update(changes=tuple(changes))
        if self.path is not None:
            vars(self).update(start=as_point(self.path[0]))

    @property
    def path(self) -> Array | None:
        """The positions that a recorded ball replays. See `from_path`."""
        method = type(self.optimizer)
        return vars(method)["path"] if traits_of(method).is_recorded else None

    @classmethod
    def from_path(cls, path: object, name: str = "Recorded run", number: int | None = None) -> Self:
        """Make a ball that replays positions from elsewhere: one a row, the start first.

        They may be up to 10,000 numbers. The ball runs no code, and can travel in a link.
        """
        from thalweg.engine.recorded import stored_replay

        return cls(stored_replay(path, name), number=number)

    @classmethod
    def from_code(cls, code: str, settings: Mapping[str, Any] | None = None, **rest: Any) -> Self:
        """Make a ball from the source of a loop or an Optimizer, so that it can travel in a link.

        The code is not run until the scene is trusted. `rest` are a Ball's other fields.
        """
        return cls(Unrun({} if settings is None else settings), code=checked_code(code), **rest)

    def trusted(self, land: Landscape) -> Self:
        """Run the ball's code, if it has any, and return a copy that holds the real optimizer."""
        if self.code is None or not isinstance(self.optimizer, Unrun):
            return self
        method = load(self.code)
        settings = suggested(method, land) | checked_settings(method, self.optimizer.settings)
        return replace(self, optimizer=method(**settings))

    def scheduler(self) -> Scheduler:
        """Return the Scheduler that gives the ball's settings at each step."""
        if isinstance(self.optimizer, Unrun):
            self.optimizer.refuse()
        return Scheduler(self.optimizer, self.changes, self.schedule)

    @classmethod
    def from_data(cls, data: object, land: Landscape) -> Self:
        """Read a ball. Settings that are left out take the values suggested for the landscape."""
        is_recorded = isinstance(data, Mapping) and data.get("method") == "Recorded"
        ball = record("A ball", data, (*_BALL_KEYS, *("name", "path") * is_recorded))
        if is_recorded:
            if "code" in ball or any(map(ball.get, ("settings", "changes", "schedule", "batch"))):
                raise InputError(
                    "A recorded ball has no code, settings, changes, schedule or batch."
                )
            return cls.from_path(ball.get("path"), ball.get("name", ""), ball.get("number"))
        name = ball.get("method")
        if not (isinstance(name, str) and name in METHODS):  # Listing them all imports them all.
            name = one_of("The method", name, [*METHODS, OWN])
        settings = ball.get("settings", {})
        changes = [
            record("A change", change, ("step", "settings"))
            for change in listing("changes", ball.get("changes", []), MOST_CHANGES)
        ]
        schedule = ball.get("schedule")
        if schedule is not None:
            given = record("The schedule", schedule, [field.name for field in fields(Schedule)])
            schedule = Schedule(**{"shape": "", **given})
        steps: list[Any] = [(change.get("step"), change.get("settings")) for change in changes]
        rest = ball.get("start"), steps, schedule, ball.get("number")
        drawn = {key: ball[key] for key in ("batch", "shuffle") if key in ball}
        if name == OWN:
            return cls(Unrun(settings), *rest, checked_code(ball.get("code")), **drawn)
        if "code" in ball:
            raise InputError(f'A ball with code must have the method "{OWN}", not "{name}".')
        method = METHODS[name]
        return cls(
            method(**suggested(method, land) | checked_settings(method, settings)), *rest, **drawn
        )

    def to_data(self) -> dict[str, Any]:
        """Write the ball as plain data, with every setting spelled out."""
        optimizer, name = self.optimizer, type(self.optimizer).__name__
        method: dict[str, Any] = {"method": name}
        if self.path is not None:
            method |= {"name": optimizer.title, "path": self.path.tolist()}
        elif self.code is not None:
            method = {"method": OWN, "code": self.code}
        elif METHODS.get(name) is not type(optimizer):
            raise InputError(
                f"{name} is not built in, so a link cannot name it. Use Ball.from_code(source)."
            )
        unrun = isinstance(optimizer, Unrun)
        return {
            "number": self.number,
            **method,
            "settings": dict(vars(optimizer)["settings"]) if unrun else settings_of(optimizer),
            "start": self.start and list(self.start),
            "changes": [{"step": step, "settings": settings} for step, settings in self.changes],
            "schedule": self.schedule and asdict(self.schedule),
            "batch": self.batch,
            "shuffle": self.shuffle,
        }


def _placed(
    ball: Ball | Optimizer | Callable[..., Iterator[Any]], land: Landscape, batch: int | None
) -> Ball:
    """Make a Ball of a method or a loop, with the scene's batch and a checked start."""
    if not isinstance(ball, Ball):
        return Ball(as_optimizer(ball), batch=batch)
    if batch is not None and ball.batch is None and ball.path is None:
        ball = replace(ball, batch=batch)
    if ball.start is None:
        return ball
    what = "A ball's start" if ball.path is None else "Each row of a recorded path"
    return replace(ball, start=land.position(what, ball.start))


def _numbered(balls: list[Ball]) -> tuple[Ball, ...]:
    """Give each ball that has no number the lowest free one."""
    taken = [ball.number for ball in balls if ball.number]
    if len(set(taken)) < len(taken):
        raise InputError("Two balls have the same number. Give each its own.")
    free = (number for number in range(1, MOST_BALLS + 1) if number not in taken)
    return tuple(ball if ball.number else replace(ball, number=next(free)) for ball in balls)


@dataclass(frozen=True, init=False)
class Scene:
    """A landscape, up to eight balls, and the conditions they share.

    A run is a pure function of its scene. The other arguments are those of `descend`, and `batch`
    is given to each ball that has none of its own.
    """

    landscape: Landscape
    balls: tuple[Ball, ...]
    start: Point
    noise: Noise
    criteria: Criteria

    def __init__(
        self,
        landscape: Landscape,
        balls: Sequence[Ball | Optimizer | Callable[..., Iterator[Any]]],
        start: Position | None = None,
        *,
        max_steps: int | None = None,
        noise: float = 0.0,
        seed: int = 0,
        batch: int | None = None,
        stop: str | None = None,
        tolerance: float | None = None,
        fence: bool = True,
    ) -> None:
        if not listing("balls", balls, MOST_BALLS):
            raise InputError("A scene needs at least one ball.")
        point = checked_start(landscape, start)
        cap = landscape.usual_steps if max_steps is None else max_steps
        cap = whole_number("The number of steps", cap, 0, MOST_SCENE_STEPS)
        vars(self).update(
            landscape=landscape,
            start=point,
            balls=_numbered([_placed(ball, landscape, batch) for ball in balls]),
            noise=Noise(noise, seed),
            criteria=Criteria(
                landscape.usual_stop if stop is None else stop, tolerance, fence, cap
            ),
        )
        for ball in self.balls:
            self.noise_for(ball).require_rows(landscape)
        self.criteria.require_room(landscape)

    @property
    def has_code(self) -> bool:
        """Whether its function or one of its methods is source text, which needs trust."""
        return self.landscape.code is not None or any(ball.code is not None for ball in self.balls)

    def noise_for(self, ball: Ball) -> Noise:
        """Return the scene's noise together with one ball's mini-batches."""
        return replace(self.noise, batch=ball.batch, shuffle=ball.shuffle)

    def terms_for(self, ball: Ball) -> tuple[Landscape, Scheduler, Point, Criteria, Noise]:
        """Return the arguments of one ball's `Descent`. A recorded path has no noise or fence."""
        criteria, noise = self.criteria, self.noise_for(ball)
        if ball.path is not None:
            steps = min(criteria.max_steps, len(ball.path) - 1)
            criteria, noise = replace(criteria, max_steps=steps, fence=False), Noise()
        return self.landscape, ball.scheduler(), ball.start or self.start, criteria, noise

    def descent(self, ball: Ball) -> Descent:
        """Return one ball's run, before its first step."""
        return Descent(*self.terms_for(ball))

    def trusted(self) -> Self:
        """Run the scene's code, with all your rights, and return a copy that can be run."""
        trusted = copy.copy(self)
        with raising_code_errors():
            land = self.landscape.trusted()
            vars(trusted).update(
                landscape=land, balls=tuple(ball.trusted(land) for ball in self.balls)
            )
        return trusted

    def run(self, trust_code: bool = False) -> list[Run]:
        """Roll every ball. A scene with code is refused unless you trust that code."""
        scene = self.trusted() if trust_code else self
        with raising_code_errors():
            scene.landscape.check_unchanged()
            descents = [scene.descent(ball) for ball in scene.balls]
            return [descent.finish(Run) for descent in descents]

    @classmethod
    def from_data(cls, data: object) -> Self:
        """Read a scene from plain data, as `to_data` writes it."""
        given = record("The scene", data, ("landscape", "balls", "start", *_SHARED))
        spec = given.pop("landscape", None)
        if isinstance(spec, Mapping):
            spec = {**spec, **released_fit_options(spec)}
        land = from_spec(spec)
        balls = listing("balls", given.pop("balls", None), MOST_BALLS)
        return cls(land, [Ball.from_data(ball, land) for ball in balls], **given)

    def to_data(self) -> dict[str, Any]:
        """Write the scene as plain data. Nothing is left to a default that might change."""
        if self.landscape.spec is None:
            raise InputError("This landscape is not built in, so a link cannot name it.")
        return {
            "landscape": dict(self.landscape.spec),
            "balls": [ball.to_data() for ball in self.balls],
            "start": list(self.start),
            "noise": self.noise.sigma,
            "seed": self.noise.seed,
            **asdict(self.criteria),
        }

    @classmethod
    def from_link(cls, url: str) -> Self:
        """Read the scene in a link, or in its fragment alone."""
        return cls.from_data(links.read(url))

    def link(self, base: str = links.LOCAL_LAB) -> str:
        """Write the address that opens this scene in the lab at `base`."""
        if not isinstance(base, str):
            raise InputError(f"The base must be the lab's address, as text, not {shown(base)}.")
        data = self.to_data()
        if self.start == self.landscape.start and len(self.start) > links.MOST_SPELLED_OUT:
            del data["start"]
        return f"{base.partition('#')[0]}#{links.write(data)}"

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a scene file, as `save` and the lab write it. Reading never runs code."""
        with files.opened(path, "rb") as file:
            return cls.from_data(files.read(file.read(files.MOST_BYTES + 1))[0])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that the lab can open. Unlike a link, it holds any number of points."""
        content = files.write(self.to_data()).encode()
        with files.opened(path, "wb") as file:
            file.write(content)

    def _repr_html_(self) -> str:
        """Run the scene for a notebook, unless that would run code that has not been trusted."""
        from thalweg.analysis import captions
        from thalweg.analysis.summaries import html_table
        from thalweg.scenes.notebook import figure_html

        try:
            runs = {ball.number or 1: run for ball, run in zip(self.balls, self.run(), strict=True)}
        except InputError as error:
            return html_table(captions.title(self.landscape), {"not run": str(error)})
        rows = {f"{n}. {run.name}": f"{run.sentence}. {run.explanation}" for n, run in runs.items()}
        return html_table(captions.title(self.landscape), rows) + figure_html(runs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scene) and self.to_data() == other.to_data()

    def __hash__(self) -> int:
        return hash(self.link())
