"""From a function to a method: what each parameter is for, and whether it ever yields."""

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
_LIKE = {
    "hess": r"(?i:.*hess.*)|H|(d2|dd)f.*|f_?prime2",
    "grad": r"(?i:.*(grad|deriv|prime|nabla|jac).*)|d[fJL].*",
    "project": r"proj.*",
    "x": r"(x|w|theta)_?(0|init|start).*|(init|start).*",
}
"""Other names for a role. Taken by its place, such a gradient would be given f."""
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
"""Settings that count nothing, though their default may be written as 1."""
_COUNTS = re.compile(r"(batch|history|memory|pop\w*|window|sample)_?size")
_EXAMPLE = "as in def my_method(f, grad, x, lr=0.01)"


def as_optimizer(given: Any) -> Optimizer:
    """Make a function an optimizer with its default settings. Anything else stays as it is."""
    optimizer: Optimizer = method_of(given)() if is_function(given) else given
    return optimizer


def is_function(given: object) -> bool:
    """Tell a function, or a partial of one, from an optimizer and its class."""
    return inspect.isfunction(_inner(given))


def _inner(function: Any) -> Any:
    while isinstance(function, functools.partial):
        function = function.func
    return inspect.unwrap(function) if inspect.isfunction(function) else function


def method_of(function: Callable[..., Any], tree: ast.AST | None = None) -> type[Loop]:
    """Make the class of a loop. `tree` is its module, where no file holds that."""
    inner, signature = _inner(function), inspect.signature(function)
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
    """Give the type of a parameter that is a setting."""
    name, default = parameter.name, parameter.default
    if isinstance(default, bool):
        return bool
    if not isinstance(default, int | float) or not math.isfinite(default):
        return None
    if isinstance(default, float) or parameter.annotation in (float, "float"):
        return float
    counts = parameter.annotation in (int, "int") or _COUNTS.fullmatch(name)
    return int if counts or not _REAL.fullmatch(name) else float


def _is_open(parameter: inspect.Parameter) -> bool:
    """Tell whether a parameter has no default, or only one that stands in for a start."""
    default = parameter.default
    is_start = parameter.name in {"x", "x0"} and isinstance(default, list | tuple | np.ndarray)
    return default is parameter.empty or default is None or is_start


def roles_of(function: Callable[..., Any]) -> dict[str, str]:
    """Tell which parameter takes each of the roles: by its name, or else by its place."""
    parameters = [
        p
        for p in inspect.signature(function).parameters.values()
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]
    inner = _inner(function)
    open_ones = [p.name for p in parameters if _is_open(p)]
    named = ((role, name) for role, names in _ROLES.items() for name in reversed(names))
    roles = {role: name for role, name in named if name in open_ones}
    required = [p.name for p in parameters if p.default is p.empty]
    roles |= {role: n for role, names in _ON_REQUEST.items() for n in names if n in required}
    for role, pattern in _LIKE.items():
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
    """Refuse, without running it, a function that can never hand over a step."""
    nodes = sorted(_within(_definition(function, tree)), key=lambda n: getattr(n, "lineno", 0))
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
    return for_ever and not any(isinstance(node, ways_out) for node in _within(loop))


def _within(node: ast.AST | None) -> Iterator[ast.AST]:
    """Walk below a node, but not into the functions that it defines."""
    for child in ast.iter_child_nodes(node) if node else ():
        if not isinstance(child, ast.FunctionDef | ast.Lambda | ast.ClassDef):
            yield child
            yield from _within(child)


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
