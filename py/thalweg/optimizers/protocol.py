"""The `Optimizer` protocol, which built-in and visitors' methods follow, and their settings."""

import copy
import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import MISSING, dataclass
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from thalweg.basics.arrays import Array
from thalweg.basics.controls import Control, Number, Slider, switch
from thalweg.basics.function import Function
from thalweg.basics.inputs import InputError, record, shown

Method = TypeVar("Method", bound="Optimizer")


class NoState(NamedTuple):
    """The state of a method that remembers nothing."""


@dataclass(frozen=True)
class Optimizer(ABC):
    """A frozen dataclass of settings, with the rule for one step.

    `p` has the shape (n,) for one ball and (n, balls) for many. The state is a NamedTuple of
    arrays with the ball axis last, and a numeric setting may be an array with a value for each
    ball. `land` counts its evaluations, and its gradient may be noisy.
    """

    title: ClassVar[str]
    rule: ClassVar[str] = ""
    """The update rule in TeX, with semicolons between its lines."""
    columns: ClassVar[Mapping[str, str]] = {}
    """The scalar fields of the state that the table of iterates shows, each with its heading."""
    alias: ClassVar[tuple[str, str] | None] = None
    """A setting, and what the method is called while that setting is zero."""
    is_projected: ClassVar[bool] = True
    """Whether the engine projects each step onto the constraints. If not, the rule handles
    `land.constraints` itself, and is given one ball at a time."""

    def __post_init__(self) -> None:
        for name, control in controls_of(type(self)).items():
            object.__setattr__(self, name, control.check(name, getattr(self, name)))

    @property
    def name(self) -> str:
        """What a ball with these settings is called."""
        if self.alias and not np.any(getattr(self, self.alias[0])):
            return self.alias[1]
        return getattr(self, "title", type(self).__name__)

    def init(self, p: Array) -> Any:
        """Make the state before the first step."""
        return NoState()

    @abstractmethod
    def step(self, land: Function, p: Array, state: Any, k: int) -> tuple[Array, Any]:
        """Take step k, counted from 1, and return the new position and state."""


@dataclass(frozen=True)
class WholeNumber(Number):
    """A setting that counts something, and so is rounded to an int."""

    def check(self, name: str, value: object) -> Any:
        number = super().check(name, value)
        return round(number) if isinstance(number, float) else number.round()


def setting(control: Control, default: Any = MISSING) -> Any:
    """Declare a field together with the control that checks and shows it."""
    return dataclasses.field(default=default, metadata={"control": control})


def controls_of(method: type) -> dict[str, Control]:
    """Return the control of each setting. A plain number or flag gets one to suit its default."""
    fields = dataclasses.fields(method) if dataclasses.is_dataclass(method) else ()
    fields = tuple(sorted(fields, key=lambda field: field.kw_only is True))
    controls = {field.name: field.metadata.get("control") or _guessed(field) for field in fields}
    return {name: control for name, control in controls.items() if control}


def _guessed(field: "dataclasses.Field[Any]") -> Control | None:
    """Choose a control for a field that declares none, from its type and its default."""
    default = field.default
    if isinstance(default, bool):
        return switch(field.name, on=default)
    if default is MISSING:
        default = 0.01
    if not isinstance(default, int | float) or not math.isfinite(default):
        return None
    if isinstance(default, int) and field.type in (int, "int"):
        top = max(10, 4 * abs(default))
        low = -top if default < 0 else min(default, 1)
        return WholeNumber(field.name, "", Slider(low, top, default, step=1 + top // 2000))
    if (0.5 <= default < 1 and field.name != "lr") or default == 0:
        return Number(field.name, "", Slider(0, 0.999, default, step=0.001, nudge=0.01))
    if default < 0:
        return Number(field.name, "", Slider(2 * default, -2 * default, default, -default / 50))
    return Number(field.name, "", Slider(default / 100, default * 100, default))


def settings_of(optimizer: object) -> dict[str, Any]:
    """Return an optimizer's settings by name."""
    return {name: getattr(optimizer, name) for name in controls_of(type(optimizer))}


def described(method: type, land: object) -> dict[str, dict[str, Any]]:
    """Describe the control of each of a method's settings, fitted to a landscape."""
    return {name: control.describe(land) for name, control in controls_of(method).items()}


def suggested(method: type, land: object) -> dict[str, Any]:
    """Return the values at which a method's controls start on a landscape."""
    return {name: control["suggested"] for name, control in described(method, land).items()}


def checked_settings(method: type, settings: object) -> dict[str, Any]:
    """Validate a mapping of some of a method's settings, and return the converted values."""
    controls = controls_of(method)
    given = record(getattr(method, "title", method.__name__), settings, controls)
    return {name: controls[name].check(name, value) for name, value in given.items()}


def retuned(optimizer: Method, settings: Mapping[str, Any]) -> Method:
    """Return a copy with other settings, unvalidated because a schedule does this at every step."""
    twin = copy.copy(optimizer)
    vars(twin).update(settings)
    return twin


def is_projected(optimizer: object) -> bool:
    """Tell whether a method's steps are to be projected onto any constraints."""
    return getattr(optimizer, "is_projected", True)


def require_optimizer(optimizer: object) -> None:
    """Refuse anything that does not follow the protocol."""
    if isinstance(optimizer, type) or not all(hasattr(optimizer, m) for m in ("init", "step")):
        raise InputError(
            "The optimizer must be an object with init and step, such as Momentum(0.01, 0.9), "
            f"or a function that yields, not {shown(optimizer)}."
        )
