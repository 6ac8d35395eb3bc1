"""Installs Debian and Ubuntu packages, and never uses sudo without a yes."""

import os
import shlex
import shutil
import subprocess
import sys

from launch import say


def available() -> bool:
    return shutil.which("apt-get") is not None


def command_for_people(packages: list[str]) -> str:
    sudo = "" if os.geteuid() == 0 else "sudo "
    return f"{sudo}apt-get update && {sudo}apt-get install {shlex.join(packages)}"


def install(packages: list[str], purpose: str) -> bool:
    """Return whether the packages were installed."""
    if not available():
        return False
    if os.geteuid() == 0:
        prefix = []
    elif shutil.which("sudo") and _may_use_sudo(packages, purpose):
        prefix = ["sudo"]
    else:
        return False

    say(f"Installing {', '.join(packages)} {purpose}.")
    # The lock timeout waits out the automatic updates that run just after a machine boots.
    apt_get = [*prefix, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120"]
    # One unreachable source fails the update, though the others may be enough.
    subprocess.run([*apt_get, "update"], stdout=subprocess.DEVNULL)
    result = subprocess.run(
        [*apt_get, "install", "-y", "--no-install-recommends", *packages], stdout=subprocess.DEVNULL
    )
    return result.returncode == 0


def _may_use_sudo(packages: list[str], purpose: str) -> bool:
    if sys.stdin is None or not sys.stdin.isatty():
        return False
    say(f"Stormdesk needs system packages {purpose}. It would run:\n    {command_for_people(packages)}")
    try:
        return input("Go ahead? You may be asked for your password. [y/N] ").strip().lower() in {"y", "yes"}
    except EOFError:
        return False
