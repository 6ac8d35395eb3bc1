"""Keeps out of the source what works here and fails on Windows, where no test runs."""

import ast
import re
import subprocess
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["mypy"]["packages"]
UNIX_ONLY = re.compile(
    r"(fcntl|grp|pty|pwd|resource|syslog|termios|tty)$"
    r"|os\.(fork|killpg|nice|set(sid|pgid|priority)|get(e?[ug]id|pgid|loadavg)|sched_\w+|wait[34]|statvfs|uname|sysconf"
    r"|[fl]?chown|fchmod|fdatasync|sync|mkfifo|p(read|write)|posix_\w+|O_(DIRECTORY|NOFOLLOW|NONBLOCK|CLOEXEC))$"
    r"|signal\.(SIG(KILL|ALRM|HUP|QUIT|USR.|CHLD|PIPE|STOP|CONT|XCPU)|alarm|setitimer|pause)$"
    r"|select\.e?poll$|socket\.AF_UNIX$|time\.tzset$|shutil\.chown$"
)
UNIX_ARGUMENTS = {"preexec_fn", "pass_fds"}
PLATFORM_CHECK = re.compile(r"sys\.platform|os\.name|hasattr\(")
# Where the encoding comes among each call's positional arguments.
TEXT_CALLS = {"read_text": 0, "write_text": 1, "TextIOWrapper": 1}


def faults(node, guarded=False):
    """A Unix-only name may stand under an `if` about the platform, or after one that returns or raises."""
    if fault := _text_fault(node) or (not guarded and _unix_fault(node)):
        yield node.lineno, fault
    guarded = guarded or _checks_the_platform(node)
    for child in ast.iter_child_nodes(node):
        yield from faults(child, guarded)
        if isinstance(child, ast.If) and isinstance(child.body[-1], ast.Return | ast.Raise):
            guarded = guarded or _checks_the_platform(child)


def _checks_the_platform(node):
    return isinstance(node, ast.If | ast.IfExp) and bool(PLATFORM_CHECK.search(ast.unparse(node.test)))


def _unix_fault(node):
    match node:
        case ast.Import(names):
            used = [each.name for each in names]
        case ast.ImportFrom(module, names):
            used = [module or "", *(f"{module}.{each.name}" for each in names)]
        case ast.Attribute(ast.Name(module), name):
            used = [f"{module}.{name}"]
        case ast.keyword(name) if name in UNIX_ARGUMENTS:
            return name
        case ast.Call(ast.Attribute(attr="CDLL" | "get_context"), [ast.Constant(None | "fork" | "forkserver")]):
            return ast.unparse(node)
        case _:
            return None
    return next(filter(UNIX_ONLY.match, used), None)


def _text_fault(node):
    match node:
        case ast.Constant(str(text)) if found := re.search(r"%-[dHIjmMSy]", text):
            return f"{found[0]} in a date"
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments, keywords):
            named = {each.arg: each.value for each in keywords}
            if "encoding" in named:
                return None
            modes = [each.value for each in [*arguments[:2], named.get("mode")] if isinstance(each, ast.Constant)]
            if name == "open" and isinstance(node.func, ast.Name):
                is_text = not any("b" in str(mode) for mode in modes) and (modes or len(arguments) == 1)
            elif name == "open" or name.endswith("TemporaryFile"):
                # An archive's `open` takes a member first, and gives bytes.
                is_text = len(arguments) < 2 and any(re.fullmatch(r"[rwxa]t?\+?", str(mode)) for mode in modes)
                is_text = is_text and ast.unparse(node.func) != "tarfile.open"
            elif name in ("run", "Popen", "check_output"):
                is_text = "text" in named
            else:
                is_text = len(arguments) <= TEXT_CALLS.get(name, -1)
            return f"{name} without an encoding" if is_text else None
    return None


def test_the_source_has_nothing_that_fails_on_windows():
    found = [
        f"{path.relative_to(ROOT)}:{line}: {fault}"
        for package in PACKAGES
        for path in (ROOT / package).rglob("*.py")
        for line, fault in faults(ast.parse(path.read_bytes()))
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("import fcntl", "if sys.platform != 'win32':\n import fcntl"),
        ("from os import fork", "from os import fsync"),
        ("def f():\n os.nice(5)", "def f():\n if os.name == 'nt':\n  return\n os.nice(5)"),
        ("ctypes.CDLL(None)", "ctypes.CDLL(name)"),
        ("Popen(command, preexec_fn=cap)", "Popen(command)"),
        ("f'{day:%B %-d}'", "f'{day:%B} {day.day}'"),
        ("path.read_text()", "path.read_text('utf-8')"),
        ("path.write_text(words)", "path.write_text(words, encoding='utf-8')"),
        ("path.open('w')", "path.open('wb')"),
        ("open(path)", "open(path, 'rb')"),
        ("subprocess.run(command, text=True)", "subprocess.run(command, encoding='utf-8')"),
    ],
)
def test_the_check_tells_wrong_from_right(wrong, right):
    assert [len(list(faults(ast.parse(code)))) for code in (wrong, right)] == [1, 0]


def test_a_clone_on_windows_gets_the_same_bytes(tmp_path):
    """With the setting that Git for Windows installs."""
    names = [".gitattributes", "bin/start", "Dockerfile", "static/vendor/leaflet/leaflet.css"]
    git = ["git", f"--git-dir={tmp_path}/git", f"--work-tree={ROOT}", "-c", "core.autocrlf=true"]
    for command in (["init", "--quiet"], ["add", *names], ["checkout-index", "--all", f"--prefix={tmp_path}/"]):
        subprocess.run([*git, *command], cwd=ROOT, check=True)
    assert [name for name in names if (tmp_path / name).read_bytes() != (ROOT / name).read_bytes()] == []
