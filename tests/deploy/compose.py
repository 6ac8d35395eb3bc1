"""Runs what docker-compose.yml describes without containers. Only addresses, ports and folders are changed."""

import json
import os
import re
import ssl
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from launch import ROOT, checks, programs, servers

from tests.deploy.names import name_server
from tests.deploy.person import Person

HOST = "permits.sampleton.example"
CHOICES = {"POSTGRES_PASSWORD": "chosen", "STORMDESK_HOST": HOST, "STORMDESK_CERTIFICATE": "internal"}
READY = {"web": "Press Ctrl+C", "worker": " ready.", "beat": "Sending due task sweep", "proxy": "certificate obtained"}
PROGRAMS = {
    "stormdesk": [sys.executable, str(ROOT / "manage.py")],
    "celery": [sys.executable, "-m", "celery"],
    "python": [sys.executable],
}


def compose_config(**variables):
    """As `docker-compose config` reads the file, with these variables in place of any .env."""
    command = ["docker-compose", "--env-file", os.devnull, "config", "--format", "json"]
    environment = {"PATH": os.environ["PATH"], **variables}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def services(**variables):
    result = compose_config(**CHOICES | variables)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return json.loads(result.stdout)["services"]


class Stack:
    """Each web process has a loopback address of its own, as each container would."""

    def __init__(self, folder: Path, running: ExitStack, *, copies: int, **variables):
        self.folder, self.data, self._running, self._chosen = folder, folder / "data", running, variables
        (folder / "backups").mkdir()
        self.postgres = running.enter_context(servers.postgresql())
        database = urlsplit(self.postgres.url)
        self.services = services(POSTGRES_PASSWORD=database.password, **variables)
        with psycopg.connect(self.postgres.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {self.services['postgres']['environment']['POSTGRES_DB']}")
        self._database_url = database._replace(path="/stormdesk").geturl()
        self.ports = {port: servers.free_port() for port in ("6379", "8000", "8080", "8443")}
        self._places = {
            **self.ports,
            "5432": str(database.port),
            "@postgres": "@127.0.0.1",
            "//redis": "//127.0.0.1",
            "/data": str(self.data),
            "/backups": str(folder / "backups"),
            "/etc/caddy/Caddyfile": str(folder / "Caddyfile"),
        }
        self._health = {self.postgres: self._health_check("postgres", self._places)}
        self.redis = self._server("redis", ready="Ready to accept connections", also=["--bind", "127.0.0.1"])
        self.webs = [self._server("web", address=f"127.0.0.{2 + number}") for number in range(copies)]
        self.workers = [self._server("worker") for _ in range(copies)]
        self.beat, self.proxy = self._server("beat"), self._server("proxy")

    def start(self):
        """In the order of `depends_on`, and copies of a service all at once."""
        resolver = self._running.enter_context(name_server(lambda: [web.url for web in self.webs if web.running]))
        self._write_caddyfile(resolver)
        for together in ([self.redis, self.proxy], self.webs, [*self.workers, self.beat]):
            for server in together:
                server.launch()
            for server in together:
                server.wait_until_ready()

    def person(self, **options):
        tls = ssl.create_default_context(cafile=self.folder / "caddy/pki/authorities/local/root.crt")
        return Person(HOST, int(self.ports["8443"]), tls, **options)

    def connect(self):
        return psycopg.connect(self._database_url, autocommit=True)

    def query(self, sql):
        with self.connect() as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    @property
    def servers(self):
        return list(self._health)

    def is_healthy(self, server):
        return subprocess.run(self._health[server], cwd=server.folder, capture_output=True).returncode == 0

    def run(self, *arguments):
        """As `docker compose exec web stormdesk ...`."""
        command = [*PROGRAMS["stormdesk"], *arguments]
        return subprocess.run(command, env=self.webs[0].options["env"], capture_output=True, text=True)

    def _server(self, name, *, ready=None, also=(), address="127.0.0.1"):
        service, places = self.services[name], {**self._places, "0.0.0.0": address, "127.0.0.1": address}
        folder = self.folder / f"{name}-{len(self._health)}"
        folder.mkdir()
        given = service.get("environment", {})
        environment = {
            **checks.without_live_office(),
            **{variable: _moved(value, places) for variable, value in given.items()},
            **{variable: value for variable, value in given.items() if variable in self._chosen},  # Already real.
            # What the images set.
            "PYTHONPATH": str(ROOT),
            "PYTHONUNBUFFERED": "1",
            **dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self.folder)),
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        command = [*_native(service["command"], places), *also]
        server = servers.Server(command, folder, ready or READY[name], url=address, env=environment)
        self._health[server] = self._health_check(name, places)
        return self._running.enter_context(server)

    def _health_check(self, name, places):
        kind, *command = self.services[name]["healthcheck"]["test"]
        return _native(command if kind == "CMD" else ["sh", "-c", *command], places)

    def _write_caddyfile(self, resolver):
        text = _moved((ROOT / "Caddyfile").read_text(), self.ports)
        for line, added in {"admin off": "default_bind 127.0.0.1", "versions ipv4": f"resolvers {resolver}"}.items():
            assert line in text
            text = text.replace(line, f"{line}\n{added}")
        (self.folder / "Caddyfile").write_text(text)
        # Before it runs: nothing may be asked of a certificate authority, or added to this machine's trust.
        adapt = ["caddy", "adapt", "--config", self.folder / "Caddyfile"]
        apps = json.loads(subprocess.check_output(adapt, env=self.proxy.options["env"], stderr=subprocess.PIPE))["apps"]
        assert apps["tls"]["automation"]["policies"] == [{"subjects": [HOST], "issuers": [{"module": "internal"}]}]
        assert apps["pki"]["certificate_authorities"] == {"local": {"install_trust": False}}


@contextmanager
def stack(folder, *, copies=1, **variables):
    with ExitStack() as running:
        made = Stack(folder, running, copies=copies, **variables)
        made.start()
        yield made


def _moved(text, places):
    return re.sub("|".join(rf"(?<!\d){re.escape(old)}(?!\w)" for old in places), lambda old: places[old[0]], text)


def _native(command, places):
    program, *arguments = (_moved(word, places) for word in command)
    if program.startswith(("pg_", "redis-")):
        program = programs.require([program], "postgresql" if program.startswith("pg_") else "redis-server")
    return [*PROGRAMS.get(program, [program]), *arguments]
