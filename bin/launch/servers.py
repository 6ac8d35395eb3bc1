"""Throwaway PostgreSQL and Redis servers, so that the tests never touch one that holds real data."""

import os
import secrets
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from launch import SetupError, programs

HOST = "127.0.0.1"
PATIENCE_SECONDS = 300  # Only so that a hang ends.


class Server:
    """A process and its children, which can be killed and started again. A `with` block stops it at the end."""

    def __init__(self, command: list[str], folder: Path, ready: str, *, url: str = "", **options: Any) -> None:
        """`ready` is what it prints once it serves. `options` go to Popen."""
        self.command, self.folder, self.ready, self.url = command, folder, ready, url
        self.options = {"env": {**os.environ, "LC_ALL": "C"}, **options}
        self.process: subprocess.Popen[bytes] | None = None
        self._starts = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text(errors="replace")

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def launch(self) -> None:
        with (self.folder / "log").open("a") as log:
            self._starts = self.log.count(self.ready)
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(self.command, cwd=self.folder, process_group=0, **streams, **self.options)

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.log.count(self.ready) == self._starts:
            if not self.running or time.monotonic() > deadline:
                raise SetupError(f"{self.command[0]} did not start:\n{self.log}")
            time.sleep(0.05)

    def start(self) -> None:
        self.launch()
        self.wait_until_ready()

    def signal_all(self, number: int) -> None:
        if self.process and self.running:
            os.killpg(self.process.pid, number)

    def kill(self) -> None:
        self.signal_all(signal.SIGKILL)
        if self.process:
            self.process.wait()

    def stop(self, number: int = signal.SIGINT) -> None:
        """On SIGTERM, PostgreSQL would wait for every client to leave."""
        if self.process:
            self.process.send_signal(number)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(60)
            self.kill()


@contextmanager
def postgresql() -> Iterator[Server]:
    """Yield a new PostgreSQL server, and remove it afterward."""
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
        port = free_port()
        command = [f"{binaries}/postgres", "-D", "data", "-h", HOST, "-p", port, "-k", "", "-c", "fsync=off"]
        url = f"postgres://stormdesk:{password}@{HOST}:{port}/postgres"
        with Server(command, folder, "database system is ready to accept connections", url=url, **account) as server:
            server.start()
            yield server


@contextmanager
def redis() -> Iterator[Server]:
    """Yield a new Redis server, and remove it afterward."""
    program = programs.require(["redis-server"], "redis-server")
    with tempfile.TemporaryDirectory(prefix="stormdesk-redis-") as name:
        port = free_port()
        command = [program, "--bind", HOST, "--port", port, "--save", ""]
        with Server(command, Path(name), "Ready to accept connections", url=f"redis://{HOST}:{port}/0") as server:
            server.start()
            yield server


@contextmanager
def pgbouncer(postgresql_url: str) -> Iterator[Server]:
    """Yield a pooler in transaction mode, which gives each transaction the connection that has been idle longest."""
    program, target, port = programs.require(["pgbouncer"], "pgbouncer"), urlsplit(postgresql_url), free_port()
    with tempfile.TemporaryDirectory(prefix="stormdesk-pgbouncer-") as name:
        folder = Path(name)
        (folder / "users").write_text(f'"{target.username}" "{target.password}"\n')
        (folder / "ini").write_text(
            f"[databases]\n* = host={target.hostname} port={target.port}\n"
            f"[pgbouncer]\nlisten_addr = {HOST}\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\nserver_round_robin = 1\n"
        )
        account = _unprivileged_owner(folder, *folder.iterdir())
        url = target._replace(netloc=f"{target.username}:{target.password}@{HOST}:{port}").geturl()
        with Server([program, "ini"], folder, "process up", url=url, **account) as server:
            server.start()
            yield server


def _unprivileged_owner(*paths: Path) -> dict[str, Any]:
    """PostgreSQL refuses to run as root. Give the paths away, and return the options to run as their new owner."""
    if os.geteuid() != 0:
        return {}
    import pwd  # Windows has none, and must get as far as its message.

    nobody = pwd.getpwnam("nobody")
    for path in paths:
        os.chown(path, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def free_port() -> str:
    with socket.socket() as listener:
        listener.bind((HOST, 0))
        return str(listener.getsockname()[1])
