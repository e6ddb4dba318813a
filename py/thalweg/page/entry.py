"""The one entry point: JSON in, and JSON with flat arrays out, a short slice of work at a time."""

import io
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any

import numpy as np

from thalweg.basics.inputs import InputError, UnsuitedError
from thalweg.basics.plain import plain
from thalweg.engine.code_errors import CodeError, as_code_error, error_text
from thalweg.page.descents import WORKER, forget_descents
from thalweg.page.protocol import REQUESTS, SLICE_SECONDS, Gradual, Need, Timer

IN_TURN = ("checks", "lab", "library")
"""The packs that are downloaded, in this order, until a missing module is found."""
_WHEELS = ("autograd", "chardet", "dateutil", "openpyxl")
"""The third-party packages, each of which is a download of its own."""
_BEAT_SECONDS = 0.25


class _Nowhere(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


def become_sandbox(beat: Callable[[], object]) -> None:
    """Allow this worker to run visitors' code. What that prints outside a transcript is lost.

    `beat` is a heartbeat. It is called between calls of a visitor's function, so that the page can
    tell a slow step from code that hangs.
    """
    from thalweg.functions.calling import Caller

    timer = Timer(_BEAT_SECONDS)
    Caller.before_call = staticmethod(lambda: timer.is_due() and beat())
    WORKER.is_sandbox = True
    sys.stdout = sys.stderr = _Nowhere()


def begin(name: str, arguments: str) -> Iterator[tuple[str, list[bytes]]]:
    """Answer a request. Each item is a message, and the bytes of the arrays that it refers to.

    A message is {} for a pause, or has one of "need", "draft", "final" and "error".
    """
    answering = _answer(name, arguments)
    timer = Timer(SLICE_SECONDS)
    try:
        while True:
            item = next(answering)
            if isinstance(item, Need):
                yield _encoded({"need": item.pack})
            elif item is not None:
                yield _encoded({"draft": item})
            elif timer.is_due():
                yield _encoded({})
            else:
                continue
            timer = Timer(SLICE_SECONDS)
    except StopIteration as end:
        yield _encoded({"final": end.value})
    except GeneratorExit:
        raise
    except BaseException as error:  # noqa: BLE001 - a visitor may raise anything
        refusal = _refusal(error)
        yield _encoded({"error": {"message": str(refusal), **vars(refusal)}})


def _refusal(error: BaseException) -> InputError:
    """Turn an error into a message for the visitor, or raise it again if it is a bug here."""
    if isinstance(cause := error.__cause__ or error, UnsuitedError):
        return cause
    if WORKER.is_sandbox and (restated := as_code_error(error)):
        if hasattr(restated, "in_function"):
            from thalweg.page.requests.functions import for_the_page

            return for_the_page(restated)
        return restated
    if isinstance(error, InputError):
        return error
    if WORKER.is_sandbox:
        return CodeError(f"This method does not follow the protocol. {error_text(error)}")
    raise error


def _answer(name: str, arguments: str) -> Gradual[object]:
    """Run a request's handler. If an import fails, ask for the download and start again."""
    module, function = name.split(".")
    asked = set[str]()
    while True:
        try:
            handlers = import_module(f"thalweg.page.requests.{module}")
            if name not in REQUESTS:
                raise InputError(f"There is no request called {name}.")
            answer = getattr(handlers, function)(**json.loads(arguments))
            return answer if isinstance(answer, dict) else (yield from answer)
        except (ImportError, CodeError) as error:
            missing = error.__cause__ if isinstance(error, CodeError) else error
            if not isinstance(missing, ImportError):
                raise
            packs = [missing.name] if missing.name in _WHEELS else IN_TURN
            if not (pack := next((name for name in packs if name not in asked), None)):
                raise
            asked.add(pack)
        yield Need(pack)
        if WORKER.is_sandbox:
            forget_descents()  # A run remembers the error that stopped it.


def _encoded(message: Mapping[str, Any]) -> tuple[str, list[bytes]]:
    buffers: list[bytes] = []

    def reference(array: np.ndarray[Any, Any]) -> object:
        buffers.append(array.tobytes())
        return {"$array": len(buffers) - 1, "type": array.dtype.name}

    return json.dumps(plain(message, reference)), buffers
