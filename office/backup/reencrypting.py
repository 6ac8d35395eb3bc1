"""Puts the backups already kept under the office's present key.

Each file is written anew and read back before its old form is deleted, so this can be killed at any point: every
backup still opens, with the keys on the present sheet.
"""

from dataclasses import replace
from typing import IO

from office.backup import copies, disk, folder, sealing
from office.backup.choices import Choices
from office.backup.places import Folder, Place


def places(chosen: Choices) -> list[Place]:
    """The destination, and the folders that were in use before it and are still there."""
    destination, named = folder.destination(chosen), folder.chosen_folder(folder.in_force(chosen)).path
    earlier = [Folder(path) for path in dict.fromkeys([folder.default(), named]) if path.is_dir()]
    return [*(each for each in earlier if each != destination), destination]


def earlier_keys(chosen: Choices) -> list[str]:
    """With the empty one, for what is not encrypted at all."""
    return [key for key in (*chosen.keys, "") if key != chosen.key]


def is_needed(place: Place, names: list[str], chosen: Choices) -> bool:
    sheets = set(map(folder.sheet_of, earlier_keys(chosen)))
    if any(each.sheet in sheets for each in folder.kept_among(names)):
        return True
    keys = _keys_with_copies(names, chosen)
    return any(not isinstance(place, Folder) or next(copies.found_in(place, key), None) for key in keys)


def encrypt(place: Place, chosen: Choices) -> list[str]:
    """Returns the backups that are damaged, which stay as they are."""
    keys, damaged = {folder.sheet_of(key): key for key in earlier_keys(chosen)}, []
    with place.to_ourselves(), disk.scratch() as content:
        names = place.names()
        for kept in folder.kept_among(names):
            if kept.sheet not in keys:
                continue
            if sealing.get(place, kept.name, keys[kept.sheet], content):
                _move(place, kept.name, replace(kept, sheet=folder.sheet_of(chosen.key)).name, content, chosen.key)
            else:
                damaged.append(kept.name)
        for key in _keys_with_copies(names, chosen):
            for old in copies.found_in(place, key):
                new = copies.name_for(old["path"], chosen.key)
                if sealing.get(place, new, chosen.key) == old["sha256"]:
                    place.delete(old[0])
                else:  # Of a decayed copy, what can be read is kept until a nightly backup replaces it.
                    sealing.get(place, old[0], key, content)
                    _move(place, old[0], new, content, chosen.key)
    return damaged


def _move(place: Place, old: str, new: str, content: IO[bytes], key: str) -> None:
    sealing.put_and_check(place, new, disk.chunks_of(content), key)
    place.delete(old)


def _keys_with_copies(names: list[str], chosen: Choices) -> list[str]:
    return [key for key in earlier_keys(chosen) if copies.folder_for(key) in names]
