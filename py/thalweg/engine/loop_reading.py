"""Turning a generator function into an optimizer, from its parameters' names and defaults."""

import ast
import dataclasses
import functools
import inspect
import math
import re
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from thalweg.basics.words import joined
from thalweg.engine.code_errors import CodeError
from thalweg.engine.loops import Loop
from thalweg.optimizers.protocol import Optimizer

_ROLES = {
    "f": ("f", "fn", "fun", "func", "loss", "objective"),
    "grad": ("grad", "gradient", "g", "df", "grad_f", "gradf", "grad_fn", "jac"),
    "x": ("x", "x0", "p", "w", "theta", "start"),
    "hess": ("hess", "hessian", "hess_f"),
    "project": ("project",),
}
"""What a loop can be passed, each with the parameter names that ask for it."""
_ROLE_PATTERNS = {
    "hess": r"(?i:.*hess.*)|H|(d2|dd)f.*|f_?prime2",
    "grad": r"(?i:.*(grad|deriv|prime|nabla|jac).*)|d[fJL].*",
    "project": r"proj.*",
    "x": r"(x|w|theta)_?(0|init|start).*|(init|start).*",
}
"""Patterns for other names of a role. Matched by position, such a gradient could be passed f."""
_ON_REQUEST = {
    "prox": ("prox",),
    "constraints": ("constraints",),
    "smooth_grad": ("smooth_grad",),
    "l1": ("l1",),
    "batch_grad": ("batch_grad",),
    "rows": ("rows", "n_rows"),
    "shapes": ("shapes",),
}
"""These go only to a parameter without a default, so that `prox=None` stays the author's."""
_REAL = re.compile(
    r"lr|.*rate|step|.*size|alpha|beta\d?|gamma|eta|mu|rho|sigma|lam.*|eps.*|delta|radius|"
    r".*decay|momentum|damping|clip|scale|[α-ω]|L|t|c\d?"
)
"""Names of settings that are real numbers, even if the default is written as an integer."""
_COUNTS = re.compile(r"(batch|history|memory|pop\w*|window|sample)_?size")
_EXAMPLE = "as in def my_method(f, grad, x, lr=0.01)"


def as_optimizer(given: Any) -> Optimizer:
    """Return a generator function as an optimizer with its defaults, and anything else as it is."""
    optimizer: Optimizer = method_of(given)() if is_function(given) else given
    return optimizer


def is_function(given: object) -> bool:
    """Tell a function, or a partial of one, from an optimizer and its class."""
    return inspect.isfunction(_unwrapped(given))


def _unwrapped(function: Any) -> Any:
    while isinstance(function, functools.partial):
        function = function.func
    return inspect.unwrap(function) if inspect.isfunction(function) else function


def method_of(function: Callable[..., Any], tree: ast.AST | None = None) -> type[Loop]:
    """Make a Loop subclass of a function. `tree` is its parsed module, if it has no source file."""
    inner, signature = _unwrapped(function), inspect.signature(function)
    _require_yield(inner, tree)
    roles = roles_of(function)
    fields = [
        (name, kind, parameter.default)
        for name, parameter in signature.parameters.items()
        if (kind := _kind_of(parameter))
    ]
    for name, *_ in fields:
        if name != "step" and (hasattr(Loop, name) or name == "title" or name[0] == "_"):
            raise CodeError(f"A setting cannot be called {name}. Rename it.", _line_of(inner))
    method: Any = dataclasses.make_dataclass(inner.__name__, fields, bases=(Loop,), frozen=True)
    method._function, method._signature, method._roles = staticmethod(function), signature, roles
    method.__module__, method.title = "own_optimizer", inner.__name__
    method.is_projected = "constraints" not in roles
    method.traits = Loop.traits  # Traits are not inherited.
    method.step = Loop.step  # A setting of that name hides it on the instance alone.
    return method  # type: ignore[no-any-return]


def _kind_of(parameter: inspect.Parameter) -> type | None:
    """Return bool, int or float for a parameter that is a setting, and otherwise None."""
    name, default = parameter.name, parameter.default
    if isinstance(default, bool):
        return bool
    if not isinstance(default, int | float) or not math.isfinite(default):
        return None
    if isinstance(default, float) or parameter.annotation in (float, "float"):
        return float
    counts = parameter.annotation in (int, "int") or _COUNTS.fullmatch(name)
    return int if counts or not _REAL.fullmatch(name) else float


def _can_take_role(parameter: inspect.Parameter) -> bool:
    """Tell whether a parameter can take a role: its default is missing, None or a start."""
    default = parameter.default
    is_start = parameter.name in {"x", "x0"} and isinstance(default, list | tuple | np.ndarray)
    return default is parameter.empty or default is None or is_start


def roles_of(function: Callable[..., Any]) -> dict[str, str]:
    """Map each role to the parameter that takes it, matched by name or else by position."""
    parameters = [
        p
        for p in inspect.signature(function).parameters.values()
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]
    inner = _unwrapped(function)
    open_ones = [p.name for p in parameters if _can_take_role(p)]
    named = ((role, name) for role, names in _ROLES.items() for name in reversed(names))
    roles = {role: name for role, name in named if name in open_ones}
    required = [p.name for p in parameters if p.default is p.empty]
    roles |= {role: n for role, names in _ON_REQUEST.items() for n in names if n in required}
    for role, pattern in _ROLE_PATTERNS.items():
        unused = (name for name in required if name not in roles.values())
        if alike := next((name for name in unused if re.fullmatch(pattern, name)), None):
            roles.setdefault(role, alike)
    for place, parameter in enumerate(parameters):
        if parameter.default is not parameter.empty or parameter.name in roles.values():
            continue
        free = [role for role in [*("f", "grad", "x")[place : place + 1], "x"] if role not in roles]
        if not free:
            name = parameter.name
            raise CodeError(
                f"Give {name} a default, as in {name}=0.01, and it becomes a slider. Only "
                f"{joined([*_ROLES, *_ON_REQUEST])} are passed in.",
                _line_of(inner),
            )
        roles[free[0]] = parameter.name
    if "x" not in roles and (last := [r for r in _ON_REQUEST if roles.get(r) in required[-1:]]):
        roles["x"] = roles.pop(last[0])  # A start may have any name.
    if "x" not in roles or len(roles) == 1:
        raise CodeError(
            f"{inner.__name__} must take the function, its gradient and the start, {_EXAMPLE}.",
            _line_of(inner),
        )
    return roles


def _line_of(function: Any) -> int:
    return int(function.__code__.co_firstlineno)


def _require_yield(function: Any, tree: ast.AST | None) -> None:
    """Raise CodeError for a function that can never yield a step, without running it."""
    nodes = sorted(_descendants(_definition(function, tree)), key=lambda n: getattr(n, "lineno", 0))
    loops = [node for node in nodes if isinstance(node, ast.While | ast.For)]
    returns = [node for node in nodes if isinstance(node, ast.Return) and node.value]
    yields = inspect.isgeneratorfunction(function)
    if not yields and returns:
        raise CodeError(
            "return ends the function, so the ball would get no steps. Write yield x in its "
            "place, inside the loop, to hand over each new position.",
            returns[-1].lineno,
        )
    for loop in loops:
        if not yields or _is_endless(loop):
            raise CodeError(
                "This loop never yields, so the ball would never move. End its body with yield x, "
                "indented as the lines of the step are.",
                loop.lineno,
            )
    if not yields:
        raise CodeError(
            f"{function.__name__} never yields. Write a loop that ends each step with yield x.",
            _line_of(function),
        )


def _is_endless(loop: ast.While | ast.For) -> bool:
    if isinstance(loop, ast.While):
        for_ever = isinstance(loop.test, ast.Constant) and bool(loop.test.value)
    else:
        for_ever = ast.unparse(loop.iter).startswith("itertools.count(")
    ways_out = ast.Yield | ast.YieldFrom | ast.Break | ast.Return | ast.Raise
    return for_ever and not any(isinstance(node, ways_out) for node in _descendants(loop))


def _descendants(node: ast.AST | None) -> Iterator[ast.AST]:
    """Yield the nodes below a node, except nested functions and classes."""
    for child in ast.iter_child_nodes(node) if node else ():
        if not isinstance(child, ast.FunctionDef | ast.Lambda | ast.ClassDef):
            yield child
            yield from _descendants(child)


def _definition(function: Any, tree: ast.AST | None) -> ast.FunctionDef | None:
    if tree is None:
        try:
            tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
        except (OSError, SyntaxError):  # It was typed at a prompt, or is a lambda.
            return None
        ast.increment_lineno(tree, _line_of(function) - 1)
    definitions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    firsts = {min([d.lineno, *(at.lineno for at in d.decorator_list)]): d for d in definitions}
    return firsts.get(_line_of(function))
