"""Reads someone's file in a process of its own, so that the memory and time it takes are not the web server's."""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeVar

import psutil

from accounts.refusals import Refused, TryLater

Result = TypeVar("Result")

MOST_MB, MOST_SECONDS = 450, 120
_CODE = Path(__file__).resolve().parents[1]
_one_at_a_time = threading.Lock()
_line = threading.Semaphore(6)  # Of the server's eight threads, so that pages are still served.


class TooMuch(Exception):
    """The process passed a limit, or died."""


def read_apart(read: Callable[..., Result], file: IO[bytes], *arguments: object) -> Result:
    """`read(file, *arguments)`, which may refuse. Its module must load without Django's settings."""
    if not _line.acquire(timeout=0.5):
        raise TryLater("The portal is busy with other large files. Try again in a minute.")
    try:
        with _one_at_a_time, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            with Path(folder, "file").open("wb") as copy:
                file.seek(0)
                shutil.copyfileobj(file, copy)
            Path(folder, "call").write_bytes(pickle.dumps((read, arguments)))
            _run(folder)
            answer: Result | Refused = pickle.loads(Path(folder, "answer").read_bytes())
    except OSError as error:
        raise TryLater(f"The file could not be checked ({error.strerror or error}). Try again later.") from error
    finally:
        _line.release()
    if isinstance(answer, Refused):
        raise answer
    return answer


def _run(folder: str) -> None:
    paths = os.pathsep.join(filter(None, [str(_CODE), os.environ.get("PYTHONPATH")]))
    command, give_up = [sys.executable, "-P", "-m", __name__, folder], time.monotonic() + MOST_SECONDS
    with psutil.Popen(command, env={**os.environ, "PYTHONPATH": paths}, stdin=subprocess.DEVNULL) as child:
        while child.poll() is None:
            with suppress(psutil.Error):
                # On Windows, Python itself may be the child's child.
                family = [*(child.children() if sys.platform == "win32" else ()), child]
                if time.monotonic() > give_up or sum(each.memory_info().rss for each in family) > MOST_MB * 2**20:
                    for each in family:
                        each.kill()
            time.sleep(0.05)
    if child.returncode:
        raise TooMuch


def _answer(folder: Path) -> None:
    read, arguments = pickle.loads((folder / "call").read_bytes())
    try:
        with (folder / "file").open("rb") as file:
            answer = read(file, *arguments)
    except Refused as refusal:
        answer = refusal
    (folder / "answer").write_bytes(pickle.dumps(answer))


if __name__ == "__main__":
    _answer(Path(sys.argv[1]))
