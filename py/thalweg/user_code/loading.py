"""From source text to an optimizer. Only `load` runs the text."""

import ast
import dataclasses
import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NoReturn

from thalweg.basics.arrays import Array
from thalweg.basics.function import Function
from thalweg.basics.inputs import FINITE, InputError, shown
from thalweg.engine.code_errors import FILE_NAME, CodeError
from thalweg.engine.loop_reading import method_of, roles_of
from thalweg.engine.loops import Watchdog
from thalweg.optimizers.protocol import Optimizer, controls_of

OWN = "Own"
"""What a link calls a method that comes as code."""
UNTRUSTED = (
    "This scene holds Python code, which could do anything on your computer. Read it first ({}); "
    "to run it, pass trust_code=True, or --trust-code to the command."
)
MOST_CHARACTERS = 20_000
MOST_SETTINGS = 24
_MOST_IN_A_WORD = 60


@dataclass(frozen=True)
class Unrun(Optimizer):
    """Stands in for a method whose code has not been run, and keeps its settings."""

    title = "Own method"

    settings: Mapping[str, Any]

    def __post_init__(self) -> None:
        vars(self).update(settings=plain_settings(self.settings))

    def refuse(self) -> NoReturn:
        """Raise an error that says how to allow the code to run."""
        raise InputError(UNTRUSTED.format("ball.code"))

    def step(self, land: Function, p: Array, state: Any, k: int) -> NoReturn:
        self.refuse()


def checked_code(code: object) -> str:
    """Refuse what cannot be an optimizer's source, without so much as parsing it."""
    if not isinstance(code, str):
        raise InputError(f"A ball's code must be text, not {shown(code)}.")
    if len(code) > MOST_CHARACTERS:
        raise InputError(
            f"Code can have at most {MOST_CHARACTERS:,} characters, not {len(code):,}."
        )
    if not _is_text(code):
        raise InputError("The code holds a character that is not text. Remove it.")
    return code


def plain_settings(settings: object) -> dict[str, Any]:
    """Check settings as far as that can be done without knowing their method."""
    if not isinstance(settings, Mapping) or len(settings) > MOST_SETTINGS:
        raise InputError(
            f"Settings must be at most {MOST_SETTINGS} named values, not {shown(settings)}."
        )
    for name, value in settings.items():
        if not (_is_word(name) and name.isidentifier()):
            raise InputError(f"{shown(name)} cannot be the name of a setting.")
        if not (value is None or isinstance(value, bool) or _is_word(value)):
            FINITE.check(f"The setting {name}", value)
    return dict(settings)


def _is_word(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _MOST_IN_A_WORD and _is_text(value)


def _is_text(text: str) -> bool:
    return not any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text)


def load(code: str) -> type[Optimizer]:
    """Run the code as a new module, and return its last Optimizer class, or its loop as one."""
    module = ModuleType("own_optimizer")
    sys.modules[module.__name__] = module  # dataclasses looks a class's module up by name
    vars(module)[Watchdog.NAME] = Watchdog()
    tree = _watched(ast.parse(code, FILE_NAME))
    exec(compile(tree, FILE_NAME, "exec", dont_inherit=True), vars(module))
    methods = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Optimizer)
        if value.__module__ == module.__name__
    ]
    method = methods[-1] if methods else method_of(_loop_in(module), tree)
    line = getattr(method, "__firstlineno__", None)
    if inspect.isabstract(method):
        raise CodeError(f"{method.__name__} needs a method step(self, land, p, state, k).", line)
    if any(isinstance(value, dataclasses.Field) for value in vars(method).values()):
        raise CodeError(f"Put @dataclass(frozen=True) above the class {method.__name__}.", line)
    if (count := len(controls_of(method))) > MOST_SETTINGS:
        raise CodeError(f"A method can have at most {MOST_SETTINGS} settings, not {count}.", line)
    return method


def _watched(tree: ast.Module) -> ast.Module:
    """Insert a call of the watchdog into every `while` loop, to catch endless ones."""
    for loop in [node for node in ast.walk(tree) if isinstance(node, ast.While)]:
        turn = ast.Call(ast.Name(Watchdog.NAME, ast.Load()), [ast.Constant(loop.lineno)], [])
        loop.body.insert(0, ast.copy_location(ast.Expr(turn), loop.test))
    return ast.fix_missing_locations(tree)


def _loop_in(module: ModuleType) -> Any:
    """Find the optimizer among a module's functions.

    It is the one that yields, takes f, grad and x, and is called by no other.
    """
    functions = [
        value
        for value in vars(module).values()
        if inspect.isfunction(value) and value.__module__ == module.__name__
    ]
    if not functions:
        raise CodeError(
            "The code must define a loop, such as def my_method(f, grad, x, lr=0.01), which yields "
            "each new x, or a class such as MyMethod(Optimizer)."
        )

    def likelihood(function: Any) -> tuple[bool, ...]:
        yields = inspect.isgeneratorfunction(inspect.unwrap(function))
        others = (other for other in functions if other is not function)
        is_helper = any(function.__name__ in other.__code__.co_names for other in others)
        try:
            fits = bool(roles_of(function))
        except CodeError:
            fits = False
        return yields and fits, not is_helper, yields, fits

    return max(reversed(functions), key=likelihood)
