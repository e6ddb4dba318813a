"""The runs that the page is showing, shared by all the requests about them."""

import functools
import json
from collections.abc import Generator
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

from thalweg.engine.descent import Descent
from thalweg.problems import Landscape, from_spec
from thalweg.scenes.run import Run
from thalweg.scenes.scene import MOST_BALLS, Scene
from thalweg.user_code.transcript import Transcript

if TYPE_CHECKING:
    from thalweg.engine.ensemble import Ensemble
    from thalweg.engine.sweep import Sweeper


class _Worker:
    is_sandbox: bool = False
    """Whether visitors' code may run here. No request can set it."""


WORKER = _Worker()


def scene_of(data: object) -> Scene:
    """Read a scene that is to be run. Outside the sandbox, its code stays text."""
    scene = Scene.from_data(data)
    return scene.trusted() if WORKER.is_sandbox else scene


def landscape_of(spec: object) -> Landscape:
    """Read a landscape that is to be evaluated. Outside the sandbox, its code stays text."""
    land = from_spec(spec)
    return land.trusted() if WORKER.is_sandbox else land


class TranscribedDescent(Descent):
    """The descent of a ball with code, and what that code prints on the way."""

    def __init__(self, data: object) -> None:
        self.transcript = Transcript()
        with redirect_stdout(self.transcript):
            setup = scene_of(data)
            super().__init__(*setup.terms_for(setup.balls[0]))
        self.transcript.step = lambda: self.taken + 1

    def advance(self) -> None:
        with redirect_stdout(self.transcript):
            super().advance()


def descent_of(scene: object) -> Descent:
    """Return the cached descent of a scene's first ball, starting it if there is none."""
    return _begun(json.dumps(scene, sort_keys=True))


@functools.lru_cache(maxsize=MOST_BALLS + 2)
def _begun(text: str) -> Descent:
    if WORKER.is_sandbox:
        return TranscribedDescent(json.loads(text))
    setup = Scene.from_data(json.loads(text))
    return setup.descent(setup.balls[0])


def forget_descents() -> None:
    """Empty the cache of descents."""
    _begun.cache_clear()


def run_of(scene: object) -> Generator[None, None, Run]:
    """Run a scene's first ball to its end, yielding between blocks of steps. Return the run."""
    descent = descent_of(scene)
    yield from finished(descent)
    return _recorded(descent)


def finished(work: "Descent | Ensemble | Sweeper") -> Generator[None, None, None]:
    """Advance a descent, ensemble or sweep to its end, yielding after each block of steps."""
    while not work.done:
        work.advance()
        yield None


@functools.lru_cache(maxsize=2)
def _recorded(descent: Descent) -> Run:
    return descent.record(Run)
