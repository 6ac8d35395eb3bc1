"""The key that backups are encrypted with, and where they go.

The database has them, for every process. The data folder has a copy, for the day when the database is gone.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from pydantic import AwareDatetime, BaseModel, ValidationError

from accounts import encryption
from office.backup import age, disk
from office.backup.tables import BackupState

KEYS_FILE, _COPY, _FIRST_RELEASES = "backup-keys", "backup-choices", "backup-folder"


class BucketChoice(BaseModel):
    endpoint: str
    name: str
    prefix: str
    region: str = ""
    access_key: str
    secret_key: str

    @property
    def address(self) -> str:
        return f"{self.endpoint}/{self.name}/{self.prefix}".rstrip("/")


class Choices(BaseModel):
    key: str = ""  # Only ever one that somebody has shown that they hold.
    earlier_keys: list[str] = []
    offered_key: str = ""  # On a sheet that has not been typed back. Nothing is encrypted with it.
    sheet_seen_at: AwareDatetime | None = None
    folder: str = ""
    bucket: BucketChoice | None = None
    after_release: bool = False  # The destination came with a restore, which may be only a trial.

    @property
    def keys(self) -> list[str]:
        return unique(self.key, *self.earlier_keys)

    def adopt(self, key: str) -> None:
        self.earlier_keys = [each for each in self.keys if each != key]
        self.key = key


def unique(*keys: str) -> list[str]:
    return list(dict.fromkeys(filter(None, keys)))


def load() -> Choices:
    try:
        stored = BackupState.objects.values_list("choices", flat=True).first()
    except DatabaseError:
        if BackupState.exists_yet():
            raise
        return _copy()
    return _read(stored or "")


@contextmanager
def changing() -> Iterator[Choices]:
    with transaction.atomic():
        row, _ = BackupState.objects.select_for_update().get_or_create(pk=1)
        yield (chosen := _read(row.choices))
        store(chosen)
        keep_here(chosen)  # First, so that no backup is made with a key that this computer could lose.


def store(chosen: Choices) -> None:
    BackupState.note(choices=encryption.encrypt(chosen.model_dump_json()))


def keep_here(chosen: Choices) -> None:
    for name, content in files_for(chosen).items():
        if content and content != _bytes_of(name):
            with disk.whole_file(_path(name)) as file:
                file.write(content)


def files_for(chosen: Choices) -> dict[str, bytes]:
    """No key ever leaves the file of keys, which `age -i` reads too."""
    keys = "".join(f"{key}\n" for key in known_keys(chosen))
    return {KEYS_FILE: keys.encode(), _COPY: chosen.model_dump_json(indent=1).encode()}


def known_keys(chosen: Choices) -> list[str]:
    kept = []
    for line in _bytes_of(KEYS_FILE).decode(errors="replace").splitlines():
        with suppress(ValueError):  # One damaged line must not cost the others.
            kept += age.keys_in(line)
    return unique(*chosen.keys, *kept)


def on_this_computer() -> Choices:
    """For a restore, which may find the database empty or ruined."""
    if connection.vendor != "sqlite" or Path(connection.settings_dict["NAME"]).exists():
        with suppress(DatabaseError):
            if stored := BackupState.objects.values_list("choices", flat=True).first():
                return _read(stored)
    return _copy()


def keys_in_the_data_folder() -> list[str]:
    return known_keys(_copy())


def _read(stored: str) -> Choices:
    if not stored:  # A new office in an old data folder prints a sheet of its own.
        return Choices(folder=_first_releases_folder())
    try:
        return Choices.model_validate_json(encryption.decrypt(stored))
    except encryption.WrongKey:  # The secret key was changed, as a restore may do.
        return _copy()


def _copy() -> Choices:
    try:
        return Choices.model_validate_json(_bytes_of(_COPY))
    except ValidationError:
        return Choices(folder=_first_releases_folder())


def _first_releases_folder() -> str:
    return _bytes_of(_FIRST_RELEASES).decode(errors="replace").strip()


def _bytes_of(name: str) -> bytes:
    try:
        return _path(name).read_bytes()
    except FileNotFoundError:
        return b""


def _path(name: str) -> Path:
    return Path(settings.DATA_DIR) / name
