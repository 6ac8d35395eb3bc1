"""SQLite's log needs shared memory and locks that a network drive does not give, and without them it can be ruined."""

import ctypes
import sys
from pathlib import Path

import psutil

_DRIVE_REMOTE = 4
_NETWORK_FILE_SYSTEMS = {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "afs", "ceph", "lustre", "webdav"),
    *("fuse.sshfs", "fuse.rclone", "fuse.s3fs", "fuse.glusterfs", "fuse.gvfsd-fuse"),
}


def check(database: Path) -> bool:
    """Return whether this SQLite file is on a share. A new one there is refused, but an office is never locked out."""
    if not is_on_a_share(database):
        return False
    if not database.exists():
        raise SystemExit(
            f"{database.parent} is on a network drive, where the office's database could be damaged. Nothing was made "
            "there. Name a folder on this computer's own disk with --data. Backups may go to the network drive."
        )
    return True


def is_on_a_share(path: Path) -> bool:
    """The path need not exist yet."""
    path = path.resolve()
    if sys.platform == "win32":
        return ctypes.windll.kernel32.GetDriveTypeW(path.anchor) == _DRIVE_REMOTE
    # Of two mounts on one folder, the later hides the earlier.
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    return next((kinds[each] for each in (path, *path.parents) if each in kinds), "") in _NETWORK_FILE_SYSTEMS
