import io
import os
import sys

import pytest
from launch import apt

from tests.scripts.conftest import Machine


class Terminal(io.StringIO):
    def isatty(self) -> bool:
        return True


@pytest.fixture
def debian(machine: Machine, monkeypatch: pytest.MonkeyPatch) -> Machine:
    machine.program(machine.path / "apt-get")
    machine.program(machine.path / "sudo", 'exec "$@"')
    (machine.path / "env").symlink_to("/usr/bin/env")
    monkeypatch.setenv("PATH", str(machine.path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    return machine


def test_root_installs_without_asking(debian: Machine, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(sys, "stdin", Terminal("no\n"))
    assert apt.install(["libpond"], "for a test")
    assert debian.calls("install")[0].endswith(" libpond")
    assert debian.calls("sudo") == []


def test_a_user_sees_the_command_and_may_agree(
    debian: Machine, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setattr(sys, "stdin", Terminal("Y\n"))
    assert apt.install(["libpond"], "for a test")
    assert "sudo apt-get install libpond" in capsys.readouterr().err
    assert debian.calls("sudo")[-1].endswith(" libpond")


@pytest.mark.parametrize(
    "stdin",
    [Terminal("n\n"), Terminal("\n"), Terminal(""), io.StringIO("y\n"), None],
    ids=["no", "enter", "ctrl-d", "not a terminal", "closed"],
)
def test_nothing_runs_without_a_typed_yes(
    debian: Machine, monkeypatch: pytest.MonkeyPatch, stdin: io.StringIO | None
) -> None:
    monkeypatch.setattr(sys, "stdin", stdin)
    assert not apt.install(["libpond"], "for a test")
    assert debian.log.read_text() == ""


def test_a_refused_password_is_not_success(debian: Machine, monkeypatch: pytest.MonkeyPatch) -> None:
    debian.program(debian.path / "sudo", "exit 1")
    monkeypatch.setattr(sys, "stdin", Terminal("y\n"))
    assert not apt.install(["libpond"], "for a test")
