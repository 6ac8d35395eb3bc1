"""Removes the copies of documents that no backup lists any more, such as uploads that were never attached."""

import hashlib
import tarfile
from collections.abc import Sequence
from typing import IO

from office.backup import copies, disk, manifest, sealing
from office.backup.places import Place


def remove(place: Place, key: str, all_keys: Sequence[str]) -> None:
    """Any archive there counts, since one may have been renamed to keep it. While one cannot be read, nothing goes."""
    unlisted = {found["path"] for found in copies.found_in(place, key)}
    with disk.scratch() as tar:
        for name in sorted((name for name in place.names() if name.endswith((".tar", ".age"))), reverse=True):
            if not unlisted:
                return
            is_open = any(sealing.get(place, name, each, tar) for each in (*all_keys, ""))
            if not is_open or (listed := _listed_in(tar)) is None:
                return
            unlisted -= listed
    for path in unlisted:
        place.delete(copies.name_for(path, key))


def _listed_in(file: IO[bytes]) -> set[str] | None:
    try:
        with tarfile.open(fileobj=file, mode="r:") as tar:
            found = {
                member.name: content.read()
                for member in tar
                if member.name in (manifest.BESIDE, manifest.CHECKSUMS) and (content := tar.extractfile(member))
            }
    except tarfile.TarError:
        return None
    if manifest.CHECKSUMS not in found:
        return None
    listed = found.get(manifest.BESIDE, b"")
    line = manifest.checksum_line(hashlib.sha256(listed).hexdigest(), manifest.BESIDE)
    if manifest.BESIDE.encode() in found[manifest.CHECKSUMS] and line not in found[manifest.CHECKSUMS]:
        return None
    return {manifest.read_checksum_line(each)[1].partition("/")[2] for each in listed.splitlines()}
