"""An empty PostgreSQL database for the benchmark, which is removed afterward."""

import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import psycopg

from benchmark.sizes import smaller_name


class Unavailable(Exception):
    pass


@contextmanager
def scratch_database(server_url: str | None) -> Iterator[str]:
    """Yields its URL. It is made on the server given, or else on one started for the purpose."""
    name = f"stormdesk_benchmark_{secrets.token_hex(4)}"
    with ExitStack() as stack:
        url = urlsplit(server_url or stack.enter_context(_own_server()))
        try:
            # Never the database that the URL names, which may be an office's.
            server = stack.enter_context(psycopg.connect(url.geturl(), dbname="postgres", autocommit=True))
            server.execute(f"CREATE DATABASE {name}")
        except psycopg.Error as error:
            raise Unavailable(f"no scratch database could be made ({str(error).strip()})") from None
        try:
            yield f"{url.scheme}://{url.netloc}/{name}?{url.query}".removesuffix("?")
        finally:
            for made in (name, smaller_name(name)):
                server.execute(f"DROP DATABASE IF EXISTS {made} WITH (FORCE)")


@contextmanager
def _own_server() -> Iterator[str]:
    """With the stock settings, and reached only through a socket in a private folder."""
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    if not found or os.name != "posix":
        raise Unavailable("it is not installed here, and neither --postgresql nor DATABASE_URL names a server")
    with tempfile.TemporaryDirectory(prefix="stormdesk-postgresql-") as folder:
        account: dict[str, Any] = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            account = {"user": "nobody"}

        def pg_ctl(*arguments: str) -> None:
            command = [str(found), "--pgdata=data", *arguments]
            done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", **account)
            if done.returncode:
                raise Unavailable(f"pg_ctl {arguments[0]} failed ({done.stderr.strip()})")

        pg_ctl("init", "-o", "--username=stormdesk --auth=trust --encoding=UTF8 --no-locale")
        pg_ctl("start", "--log=log", "-o", f"-h '' -k '{folder}'")
        try:
            yield f"postgresql://stormdesk@{quote(folder, safe='')}/postgres"
        finally:
            pg_ctl("stop", "--mode=immediate")
