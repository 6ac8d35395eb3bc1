"""Throwaway PostgreSQL and Redis servers, so that the tests never touch one that holds real data."""

import os
import secrets
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from launch import SetupError, programs

HOST = "127.0.0.1"
PATIENCE_SECONDS = 60


@contextmanager
def postgresql() -> Iterator[str]:
    """Yield the URL of a new PostgreSQL server, and remove the server afterward."""
    binaries = Path(programs.require(["initdb"], "postgresql")).resolve().parent
    with tempfile.TemporaryDirectory(prefix="stormdesk-postgresql-") as name:
        folder = Path(name)
        password = secrets.token_hex(16)
        (folder / "password").write_text(password)
        account = _unprivileged_owner(folder, folder / "password")
        initdb = [f"{binaries}/initdb", "--pgdata=data", "--username=stormdesk", "--pwfile=password"]
        initdb += ["--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"]
        made = subprocess.run(initdb, cwd=folder, capture_output=True, text=True, **account)
        if made.returncode != 0:
            raise SetupError(f"Could not create a PostgreSQL database:\n{made.stderr}")
        port = _free_port()
        command = [f"{binaries}/postgres", "-D", "data", "-h", HOST, "-p", port, "-k", "", "-c", "fsync=off"]
        with _running(command, folder, "ready to accept connections", account):
            yield f"postgres://stormdesk:{password}@{HOST}:{port}/postgres"


@contextmanager
def redis() -> Iterator[str]:
    """Yield the URL of a new Redis server, and remove the server afterward."""
    program = programs.require(["redis-server"], "redis-server")
    with tempfile.TemporaryDirectory(prefix="stormdesk-redis-") as name:
        port = _free_port()
        command = [program, "--bind", HOST, "--port", port, "--save", ""]
        with _running(command, Path(name), "Ready to accept connections", {}):
            yield f"redis://{HOST}:{port}/0"


def _unprivileged_owner(*paths: Path) -> dict[str, Any]:
    """PostgreSQL refuses to run as root. Give the paths away, and return the options to run as their new owner."""
    if os.geteuid() != 0:
        return {}
    import pwd  # Windows has none, and must get as far as its message.

    nobody = pwd.getpwnam("nobody")
    for path in paths:
        os.chown(path, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _free_port() -> str:
    with socket.socket() as listener:
        listener.bind((HOST, 0))
        return str(listener.getsockname()[1])


@contextmanager
def _running(command: list[str], folder: Path, ready: str, account: dict[str, Any]) -> Iterator[None]:
    log = folder / "log"
    english = {**os.environ, "LC_ALL": "C"}  # Readiness is read from the log.
    with log.open("w") as output:
        server = subprocess.Popen(
            command, cwd=folder, env=english, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **account
        )
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while ready not in log.read_text():
            if server.poll() is not None or time.monotonic() > deadline:
                raise SetupError(f"{command[0]} did not start:\n{log.read_text()}")
            time.sleep(0.05)
        yield
    finally:
        server.send_signal(signal.SIGINT)  # On SIGTERM, PostgreSQL would wait for every client to leave.
        try:
            server.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()
