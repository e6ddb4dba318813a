"""A task: a scene with one ball, a goal, and the controls that a student may change."""

import contextlib
import math
from collections.abc import Generator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from thalweg.basics.controls import Number
from thalweg.basics.inputs import InputError, listing, one_of, record
from thalweg.engine.trajectory import CLOSE
from thalweg.optimizers.protocol import controls_of
from thalweg.problems.menu import from_spec, stored_apart
from thalweg.scenes import decks, links
from thalweg.scenes.run import Run
from thalweg.scenes.scene import MOST_BALLS, Ball, Scene
from thalweg.tasks.goals import Limit, Outcome, goal_on
from thalweg.user_code.loading import OWN

_CONTROLS = {
    "start": "the start",
    "batch": "the mini-batch",
    "schedule": "the schedule",
    "changes": "settings in mid-run",
    "method": "the method and its settings",
    "code": "the code, by writing a method",
}
"""The controls that a task can allow besides its method's settings, with their wording."""
_SHARED = {
    "start": "the start",
    "noise": "the noise",
    "seed": "the seed",
    "stop": "the stop rule",
    "tolerance": "the tolerance",
    "fence": "the fence",
    "max_steps": "the limit on steps",
}


class Attempt(NamedTuple):
    """A hand-in, reduced to the changes that the task allows."""

    scene: Scene | None
    """The task's scene with the student's allowed changes, or None if the method is not allowed."""
    changed: list[str]
    """The locked controls that differ, in words."""


class Task:
    """A goal on a scene.

    Args:
        scene: With one ball, as the student finds it.
        goal: Such as {"kind": "steps", "value": 60}.
        controls: Names of the method's settings, and any of "start", "batch", "schedule",
            "changes", "method" and "code". Everything else is locked.
        slide: Its place in its deck, counted from 1.
    """

    def __init__(
        self, scene: Scene, goal: Mapping[str, Any], controls: Sequence[str], slide: int = 1
    ) -> None:
        if scene.balls[0].path is not None:
            raise InputError("A recorded path has nothing that a student could change.")
        if len(scene.balls) > 1 or scene.balls[0].changes or scene.balls[0].start:
            raise InputError(
                "A task’s scene has one ball, without mid-run changes or a start of its own."
            )
        self.scene, self.goal, self._kind = scene, goal_on(scene, goal), goal["kind"]
        self.slide, self._own = slide, scene.to_data()
        offered = offered_controls(scene)
        asked = [one_of("A control", name, offered) for name in listing("controls", controls, 40)]
        self.controls = {name: words for name, words in offered.items() if name in asked}
        if not set(asked) - {"changes"}:
            raise InputError("Let the student change at least one setting or other control.")
        if isinstance(self.goal, Limit) and list(self.controls) != ["lr"]:
            raise InputError("For the largest stable step size, only the step size may change.")

    @classmethod
    def from_data(cls, scene: object, task: object, slide: int = 1) -> "Task":
        """Read a slide's scene and its task."""
        given = record("The task", task, ("goal", "controls"))
        return cls(Scene.from_data(scene), given.get("goal", {}), given.get("controls", []), slide)

    @classmethod
    def all_in(cls, deck: decks.Deck | str) -> list["Task"]:
        """Read the tasks of a deck or its link. One that cannot be done is left out."""
        deck = decks.from_link(deck) if isinstance(deck, str) else deck
        tasks, refusal = [], InputError("This deck holds no task.")
        for number, one in enumerate(deck["slides"], 1):
            try:
                if one["task"] is not None:
                    scene = deck["scenes"][one["scene"]]["scene"]
                    tasks.append(cls.from_data(scene, one["task"], number))
            except InputError as error:
                refusal = error
        if not tasks:
            raise refusal
        return tasks

    @classmethod
    def from_link(cls, url: str, slide: int | None = None) -> "Task":
        """Read a link's only task, or the one on a slide, to which the link may point."""
        tasks = {str(task.slide): task for task in cls.all_in(decks.from_link(url))}
        if slide is None and len(tasks) == 1:
            return tasks.popitem()[1]
        if (chosen := str(slide or links.fields(url).get("part"))) not in tasks:
            raise InputError(
                f"This deck has tasks on slides {', '.join(tasks)}. Pass slide=, or use all_in."
            )
        return tasks[chosen]

    def link(self, base: str = links.LOCAL_LAB, title: str = "Task") -> str:
        """Write the address that students open: a deck of one slide."""
        deck = {
            "title": title,
            "scenes": {"task": {"scene": self._own}},
            "slides": [{"scene": "task", "task": self.to_data()}],
        }
        return f"{base.partition('#')[0]}#{decks.link(deck)}"

    def to_data(self) -> dict[str, Any]:
        """Write the task as a slide holds it, without its scene."""
        goal = {"kind": self._kind, "value": self.goal.value}
        return {"goal": goal, "controls": list(self.controls)}

    @property
    def goal_in_link(self) -> str:
        """The goal as a hand-in states it, such as "steps_60"."""
        numbers = np.ravel([] if self.goal.value is None else self.goal.value)[:10]
        return "_".join([self._kind, *(f"{n:.12g}".replace("+", "") for n in numbers)])

    def has_goal(self, stated: str) -> bool:
        """Return whether a hand-in states this goal. A minimum may have moved by rounding."""
        (kind, *theirs), own = stated.split("_"), self.goal_in_link.split("_")[1:]
        slack = CLOSE * self.scene.landscape.half_width * (kind == "minimum")
        is_alike = kind == self._kind and len(theirs) == len(own)
        return is_alike and math.dist([*map(float, theirs)], [*map(float, own)]) <= slack

    @property
    def rules(self) -> str:
        """What may be changed, as a sentence."""
        *most, last = self.controls.values()
        return f"You may change {', '.join(most)}{' and ' * bool(most)}{last}."

    @property
    def locked(self) -> list[list[str]]:
        """The parts of the scene's data that no attempt may change, each as a path of keys."""
        own = self._own["balls"][0]
        ball = [["start"]]
        if not {"method", "code"} & {*self.controls}:
            ball += [["method"], ["code"], ["schedule"], ["changes"]]
            ball += [["settings", name] for name in own["settings"]]
        elif "code" not in self.controls and "code" not in own:
            ball.append(["code"])
        ball += [["batch"], ["shuffle"]] * ("batch" not in self.controls)
        paths = [[name] for name in _SHARED] + [["balls", "0", *keys] for keys in ball]
        return [["landscape"], ["balls", "1"], *(p for p in paths if p[-1] not in self.controls)]

    def meets(self, outcome: Outcome) -> bool:
        """Return whether an outcome meets the goal."""
        return outcome.score is not None and self.goal.accepts(outcome.score)

    def attempt(self, data: object) -> Attempt:
        """Take the allowed controls from a hand-in's migrated scene, and name what else differs.

        Its landscape and conditions are compared as data, so a costly one is never built.
        """
        given = record("The scene", data, self._own)
        balls = listing("balls", given.get("balls"), MOST_BALLS)
        theirs = record("A ball", balls[0] if balls else None, [*self._own["balls"][0], "code"])
        land = self.scene.landscape
        usual = {"start": list(land.start), "noise": 0, "seed": 0, "stop": "distance"}
        given = {**usual, "fence": True, "max_steps": land.usual_steps, **given}
        given["start"] = theirs.get("start") or given["start"]

        changed = [] if self.has_landscape(given) else ["the landscape"]
        shared = {name: self._own[name] for name in _SHARED}
        for name, words in _SHARED.items():
            if name in self.controls and "the landscape" not in changed:
                shared[name] = given.get(name)
            elif name not in self.controls and given.get(name) != shared[name]:
                changed.append(words)
        if len(balls) > 1:
            changed.append("the number of balls")
        ball = self._ball(theirs, changed)
        return Attempt(Scene(land, [ball], **shared) if ball else None, changed)

    def has_landscape(self, data: object) -> bool:
        """Return whether a migrated scene is on the task's landscape."""
        spec = data.get("landscape") if isinstance(data, dict) else None
        for own in self._own["landscape"], self._by_fingerprint:
            if isinstance(spec, dict) and spec.items() <= own.items():
                # An older release wrote fewer fields. Building it shows what their absence means.
                with contextlib.suppress(InputError):
                    return spec == own or from_spec(spec).spec == own
        return False

    @cached_property
    def _by_fingerprint(self) -> dict[str, Any]:
        """The landscape's spec with a large table replaced by its fingerprint, as in links."""
        spec = self._own["landscape"]
        return dict(spec) if isinstance(spec.get("data"), str) else stored_apart(spec)[0]

    def _ball(self, theirs: dict[str, Any], changed: list[str]) -> Ball | None:
        """Build the student's ball with locked controls reset, and add those to `changed`."""
        own = self._own["balls"][0]
        ball: dict[str, Any] = {key: theirs[key] for key in ("method", "code") if key in theirs}
        needs = "code" if "code" in ball or ball.get("method") == OWN else "method"
        is_same = all(ball.get(name) == own.get(name) for name in ("method", "code"))
        if not is_same and needs not in self.controls:
            changed.append(f"the {needs}")
            return None

        settings = _settings(theirs)
        changes = listing("changes", theirs.get("changes", []), 10**6)
        if changes and "changes" not in self.controls:
            changed.append(_CONTROLS["changes"])
            changes = []
        if needs not in self.controls:
            # Code may have settings that the task leaves at their defaults.
            later = [name for change in changes for name in _settings(change)]
            locked = {*own["settings"], *settings, *later} - {*self.controls}
            moved = {n for n in locked if n in later or settings.get(n) != own["settings"].get(n)}
            names = offered_controls(self.scene)
            changed += [words for name, words in names.items() if name in moved]
            changed += ["a setting of the code"] * bool(moved - {*names})
            settings = own["settings"] | _without(locked, settings)
            changes = [c | {"settings": _without(locked, _settings(c))} for c in changes]

        schedule = theirs.get("schedule")
        # Choosing a method drops the schedule, which that method may have no use for.
        is_dropped = schedule is None and needs in self.controls
        if "schedule" not in self.controls and schedule != own["schedule"] and not is_dropped:
            changed.append(_CONTROLS["schedule"])
            schedule = own["schedule"] if is_same else None
        drawn = {"batch": theirs.get("batch"), "shuffle": theirs.get("shuffle", False)}
        if "batch" not in self.controls and not drawn.items() <= own.items():
            changed.append(_CONTROLS["batch"])
        if "batch" not in self.controls or "the landscape" in changed:
            drawn = {name: own[name] for name in drawn}
        ball |= {"settings": settings, "changes": changes, "schedule": schedule, **drawn}
        return Ball.from_data(ball, self.scene.landscape)

    def judging(self, scene: Scene) -> Generator[None, None, Outcome]:
        """Run an attempt, pausing after each block of steps. Code must be trusted already."""
        descent = scene.descent(scene.balls[0])
        while not descent.done and (
            descent.ended or descent.may_have_arrived or descent.taken < self.goal.horizon
        ):
            descent.advance()
            yield None
        return self.goal.judge(descent.record(Run))


def _settings(holder: object) -> dict[str, Any]:
    settings = holder.get("settings", {}) if isinstance(holder, dict) else None
    if not isinstance(settings, dict):
        raise InputError("A ball’s settings must be a set of named values.")
    return settings


def _without(names: set[str], settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in names}


def offered_controls(scene: Scene) -> dict[str, str]:
    """Return the controls that a task on this scene can allow, each with its wording."""
    ball = scene.balls[0]
    known = controls_of(type(ball.optimizer)) if ball.code is None else {}
    settings = {name: f"the setting {name}" for name in ball.to_data()["settings"]}
    for name, control in known.items():
        symbol = control.symbol if isinstance(control, Number) else ""
        settings[name] = f"the {control.label[:1].lower()}{control.label[1:]} {symbol}".strip()
    absent = {"batch": not scene.landscape.rows, "schedule": "lr" not in settings}
    return settings | {name: words for name, words in _CONTROLS.items() if not absent.get(name)}
