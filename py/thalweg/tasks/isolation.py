"""Runs a hand-in's code in its own process, so that it cannot hang or disturb the marking.

This is no sandbox: the code has all the rights of whoever marks.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from thalweg.basics.inputs import InputError
from thalweg.engine.code_errors import error_text, raising_code_errors
from thalweg.scenes.run import finish
from thalweg.scenes.scene import Scene
from thalweg.tasks.task import Task

_MOST_BYTES = 10_000


def judge_in_subprocess(task: Task, attempt: dict[str, Any], seconds: float) -> object:
    """Judge an attempt (a scene without its landscape), and return the subprocess's report."""
    scene = task.scene.to_data()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        request, report = Path(folder, "request.json"), Path(folder, "report.json")
        request.write_text(json.dumps([scene, task.to_data(), scene | attempt]), "utf-8")
        nowhere = subprocess.DEVNULL
        settings = {
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
            "PYTHONIOENCODING": "utf-8",  # Or on Windows, print("η") would fail the hand-in.
        }
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, request, report],
            cwd=folder,
            env=os.environ | settings,
            stdin=nowhere,
            stdout=nowhere,
            stderr=nowhere,
            start_new_session=True,
        )
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            return {"error": f"Its code was stopped after {seconds:g} seconds."}
        finally:
            _kill_tree(process)
        with contextlib.suppress(OSError, ValueError, RecursionError):
            if report.is_file() and report.stat().st_size < _MOST_BYTES:
                return json.loads(report.read_bytes())
    return None


def _kill_tree(process: "subprocess.Popen[bytes]") -> None:
    """End a process, and any that it has started."""
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None:
        tree = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
        subprocess.run(tree, capture_output=True, check=False)
    process.kill()
    process.wait()


def _judged(scene: object, rules: object, attempt: object) -> dict[str, Any]:
    try:
        with raising_code_errors():
            work = Task.from_data(scene, rules).judging(Scene.from_data(attempt).trusted())
            return finish(work)._asdict()
    except Exception as error:  # noqa: BLE001 - a student's code may raise anything
        return {"error": str(error) if isinstance(error, InputError) else error_text(error)}


if __name__ == "__main__":
    _request, _report = map(Path, sys.argv[1:])
    _report.write_text(json.dumps(_judged(*json.loads(_request.read_bytes()))), "utf-8")
