import ast
import subprocess
import sys
import zipfile

import pytest

from tests.scripts.conftest import REPOSITORY, Machine

NO_PANGO = 'case "$*" in *ctypes*|*py-rattler*) exit 1;; esac'
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the private Pango is for Linux")


@pytest.mark.parametrize(
    ("script", "option", "status"), [("start", "--help", 0), ("test", "--help", 0), ("start", "--dmeo", 2)]
)
def test_help_or_a_typo_installs_nothing(machine: Machine, script: str, option: str, status: int) -> None:
    result = machine.run(script, option)
    assert result.returncode == status
    assert f"usage: bin/{script}" in result.stdout + result.stderr
    assert not machine.venv.exists()


def test_an_old_python_is_told_so(machine: Machine) -> None:
    pretend = "import runpy, sys; sys.version_info = (3, 9, 2); runpy.run_path('start', run_name='__main__')"
    result = subprocess.run([sys.executable, "-c", pretend], cwd=machine.checkout / "bin", capture_output=True)
    assert result.returncode == 1
    assert b"needs Python 3.11 or later, and this is Python 3.9" in result.stderr


@pytest.mark.parametrize("name", ["start", "test", "launch/__init__.py"])
def test_an_old_python_can_read_as_far_as_that_message(name: str) -> None:
    ast.parse((REPOSITORY / "bin" / name).read_text(), feature_version=(3, 6))


def test_a_python_without_venv_is_told_what_to_install(machine: Machine) -> None:
    (machine.path / "ensurepip.py").write_text("raise ImportError")
    result = machine.run("start", PYTHONPATH=str(machine.path))
    assert result.returncode == 1
    assert f"apt-get install python3.{sys.version_info.minor}-venv" in result.stderr
    assert not machine.venv.exists()


def test_serve_gets_the_options_and_the_callers_directory(machine: Machine) -> None:
    machine.python('case "$2" in serve) pwd; exit 7;; esac')
    result = machine.run("start", "--demo", "--port", "8123", "--data", "records")
    assert machine.calls("serve") == [f"python {machine.checkout}/manage.py serve --demo --port 8123 --data records"]
    assert (result.returncode, result.stdout) == (7, f"{machine.home}\n")


def test_packages_are_installed_again_only_when_the_pins_change(machine: Machine) -> None:
    machine.python()
    machine.run("start")
    machine.log.write_text("")
    assert machine.run("start").stderr == ""
    assert machine.calls("-m pip") == []

    (machine.checkout / "requirements.txt").write_text("django==5.2\n")
    machine.run("start")
    assert len(machine.calls("pip install")) == 1


def test_a_failed_install_serves_nothing_and_is_tried_again(machine: Machine) -> None:
    machine.python('case "$3" in install) exit 1;; esac')
    assert "Check the internet connection" in machine.run("start").stderr
    assert machine.calls("serve") == []

    machine.python()
    assert machine.run("start").returncode == 0
    assert len(machine.calls("pip install")) == 2


@linux_only
def test_without_pango_it_warns_and_serves_and_tries_only_once(machine: Machine) -> None:
    machine.python(NO_PANGO)
    machine.program(machine.path / "dnf")
    for _ in range(2):
        warning = machine.run("start").stderr
        assert "PDFs will be unavailable" in warning
        assert "sudo dnf install pango" in warning
    assert len(machine.calls("serve")) == 2
    assert len(machine.calls("py-rattler")) == 1


@linux_only
def test_a_private_pango_is_fetched_once_and_handed_to_the_server(machine: Machine) -> None:
    machine.python("""case "$*" in
        *ctypes*) [ -n "$LD_LIBRARY_PATH" ];;
        *fetch_conda*) /bin/mkdir "$3";;
        *manage.py*) echo "$LD_LIBRARY_PATH";;
    esac""")
    for _ in range(2):
        assert machine.run("start").stdout == f"{machine.venv}/pango/lib\n"
    assert len(machine.calls("fetch_conda.py")) == 1


@pytest.mark.slow
def test_a_real_environment_mends_itself(machine: Machine) -> None:
    wheel = machine.home / "pond-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("pond.py", "def main(): print('full')")
        archive.writestr("pond-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: pond\nVersion: 1\n")
        archive.writestr("pond-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr("pond-1.dist-info/entry_points.txt", "[console_scripts]\npond = pond:main\n")
        archive.writestr("pond-1.dist-info/RECORD", "")
    (machine.checkout / "requirements.txt").write_text(f"--find-links {machine.home}\npond==1\n")
    (machine.checkout / "manage.py").write_text("import pond; pond.main()")

    # Stopped while the environment was being made.
    (machine.venv / "bin").mkdir(parents=True)
    assert machine.run("start").stdout == "full\n"

    # Stopped in the middle of a package.
    for pattern in ["requirements.stamp", "**/pond.py", "**/pond-1.dist-info/INSTALLER"]:
        next(machine.venv.glob(pattern)).unlink()
    assert machine.run("start").stdout == "full\n"

    machine.checkout = machine.checkout.rename(machine.home / "elsewhere")
    assert machine.run("start").stdout == "full\n"
    assert subprocess.check_output([machine.checkout / ".venv/bin/pond"]) == b"full\n"
