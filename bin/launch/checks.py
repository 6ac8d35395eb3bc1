"""The steps of bin/test: what each one runs, and what counts as passing."""

import os
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from launch import ROOT, SetupError, lowest, say, servers, virtualenv

SCRIPTS = ["bin/drill", "bin/start", "bin/test"]  # Without an extension, no checker finds them by itself.
LIVE_OFFICE = ("DATABASE_URL", "REDIS_URL", "STORMDESK_", "CELERY_", "DJANGO_")
NO_TESTS_SELECTED = 5


@dataclass(frozen=True)
class Result:
    name: str
    status: int
    seconds: float


def without_live_office() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(LIVE_OFFICE)}


def run_all(everything: bool, pytest_args: list[str], variables: dict[str, str]) -> bool:
    """Run every step, even after one fails, and return whether all passed."""
    env = without_live_office() | variables
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # The tests start hundreds of processes, and each would compile anew.
    checks = _static_checks(env)
    markers = "not (services or exhaustive)" if everything else "not (services or slow or exhaustive)"
    tests = [_pytest("tests on SQLite", markers, pytest_args, env)]
    if everything:
        tests.extend(_tests_on_services(pytest_args, env))

    # A selection may leave one database with nothing to run, but not both.
    if pytest_args and any(result.status == 0 for result in tests):
        tests = [result for result in tests if result.status != NO_TESTS_SELECTED]
    say("\n== Summary")
    for result in checks + tests:
        say(f"{'FAILED' if result.status else 'ok':<8}{result.name:<32}{result.seconds:5.0f} s")
    return not any(result.status for result in checks + tests)


def _static_checks(env: dict[str, str]) -> list[Result]:
    mypy_alone = ["mypy", "--config-file=", "--cache-dir=.mypy_cache/scripts", "--strict", "--scripts-are-modules"]
    with tempfile.TemporaryDirectory(prefix="stormdesk-checks-") as data:
        steps = {
            "ruff check": ["ruff", "check", ".", *SCRIPTS],
            "ruff format": ["ruff", "format", "--check", ".", *SCRIPTS],
            "template format": ["djlint", "--check", "templates"],
            "mypy": ["mypy"],
            "mypy on the scripts": [*mypy_alone, *SCRIPTS, "bin/launch"],
            "import layers": ["lint-imports"],
            "missing migrations": ["python", "manage.py", "makemigrations", "--check", "--dry-run", "--data", data],
        }
        # mypy's Django plugin loads the settings too, and must not find the office's own data folder.
        return [_run(name, command, {**env, "STORMDESK_DATA": data}) for name, command in steps.items()]


def _tests_on_services(pytest_args: list[str], env: dict[str, str]) -> list[Result]:
    name = "tests on PostgreSQL and Redis"
    with ExitStack() as stack:
        try:
            database = env.get("TEST_DATABASE_URL") or stack.enter_context(servers.postgresql()).url
            redis = env.get("TEST_REDIS_URL") or stack.enter_context(servers.redis()).url
        except SetupError as error:
            return [_not_run(name, error)]
        env = {**env, "DATABASE_URL": database, "TEST_REDIS_URL": redis}
        # The SQLite run leaves out these two kinds, so the slow and browser ones among them run here.
        markers = f"services or exhaustive or not (browser or slow{'' if pytest_args else ' or any_database'})"
        return [_pytest(name, markers, pytest_args, env), *([] if pytest_args else [_tests_at_lowest(env)])]


def _tests_at_lowest(env: dict[str, str]) -> Result:
    name = "tests at the lowest versions"
    try:
        env = env | lowest.install()
    except SetupError as error:
        return _not_run(name, error)
    return _pytest(name, "not browser", ["-p", "no:schemathesis", *lowest.selection()], env)


def _not_run(name: str, error: SetupError) -> Result:
    say(f"\n== {name}\n{error}")
    return Result(name, 1, 0)


def _pytest(name: str, markers: str, pytest_args: list[str], env: dict[str, str]) -> Result:
    # The browser stories sit together, and without work stealing one process gets them all.
    return _run(name, ["pytest", "-n", "2", "--dist", "worksteal", "-m", markers, *pytest_args], env)


def _run(name: str, command: list[str], env: dict[str, str]) -> Result:
    say(f"\n== {name}")
    started = time.monotonic()
    process = subprocess.Popen([virtualenv.FOLDER / "bin" / command[0], *command[1:]], cwd=ROOT, env=env)
    try:
        status = process.wait()
    except KeyboardInterrupt:
        # Ctrl-C reaches the step too. Give pytest time to report and tidy up.
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        raise
    finally:
        process.kill()
    return Result(name, status, time.monotonic() - started)
