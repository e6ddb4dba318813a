"""The source of a method as the page shows it, extracted from the module that really runs."""

import ast
import inspect
from collections.abc import Callable
from typing import Any


def source_of(method: Callable[..., Any]) -> str:
    """Give a class or a loop, with the imports and definitions that it uses, as a module."""
    # Traits are for Thalweg, and no part of the rule.
    text = _without(inspect.getsource(inspect.getmodule(method) or method), method, "traits")
    body = ast.parse(text).body
    defined = {name: node for node in body if (name := _name_of(node))}

    used, unread = set(), [method.__name__]
    while unread:
        name = unread.pop()
        if name not in used and name in defined:
            unread += [n.id for n in ast.walk(defined[name]) if isinstance(n, ast.Name)]
        used.add(name)

    imports = []
    for node in body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [alias for alias in node.names if (alias.asname or alias.name) in used]
            imports += [ast.unparse(node)] if node.names else []

    lines = text.splitlines()
    definitions = [
        "\n".join(lines[_first_line(node) - 1 : node.end_lineno])
        for name, node in defined.items()
        if name in used
    ]
    return "\n\n\n".join(["\n".join(imports), *definitions]).lstrip() + "\n"


def template_of(method: type) -> str:
    """Return the source for a visitor to edit: retitled "My …", without `rule` and `alias`.

    An edit could make those two untrue.
    """
    title = vars(method)["title"]
    text = _without(source_of(method), method, "rule", "alias")
    return text.replace(f'title = "{title}"', f'title = "My {title}"')


def _without(text: str, method: Callable[..., Any], *attributes: str) -> str:
    """Return a module's text without some attributes of one class."""
    lines = text.splitlines()
    [definition] = (node for node in ast.parse(text).body if _name_of(node) == method.__name__)
    assert isinstance(definition, ast.ClassDef | ast.FunctionDef)
    for node in reversed(definition.body):
        if _name_of(node) in attributes:
            del lines[node.lineno - 1 : node.end_lineno]
    return "\n".join(lines) + "\n"


def _name_of(node: ast.stmt) -> str | None:
    match node:
        case ast.ClassDef(name=name) | ast.FunctionDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
