"""What is typed after `stormdesk restore`: where the backup is, and the file with its key."""

import os
import re
from pathlib import Path

from accounts.refusals import Refused
from office.backup import age, choices, disk, folder
from office.backup.choices import BucketChoice
from office.backup.places import Bucket, Folder, Place

_ADDRESS = re.compile(r"(?P<endpoint>https?://[^/]+)/(?P<name>[^/]+)/?(?P<rest>.*?)/?")
_VARIABLES = "STORMDESK_BACKUP_ACCESS_KEY", "STORMDESK_BACKUP_SECRET_KEY"
_LONGEST_KEY_FILE = 64 * 1024


def locate(typed: str) -> tuple[Place, str]:
    if not (address := _ADDRESS.fullmatch(typed)):
        return Folder(Path(typed).parent), Path(typed).name
    if address["rest"].endswith((".tar", ".age")):
        prefix, _, name = address["rest"].rpartition("/")
        return _bucket(address["endpoint"], address["name"], prefix), name
    bucket = _bucket(address["endpoint"], address["name"], address["rest"])
    try:
        kept = [bucket.address_of(each.name) for each in folder.kept_among(bucket.names())]
    except OSError as error:
        raise Refused(f"{bucket} cannot be read: {disk.why(error)}.") from error
    raise Refused("\n".join(["Name one of its backups:", *kept]) if kept else f"There is no backup in {bucket}.")


def keys_from(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            typed = file.read(_LONGEST_KEY_FILE)
    except OSError as error:
        if age.KEY_START in str(path).upper():
            raise Refused("--key takes a file. Type the key into a text file, and name that.") from None
        raise Refused(f"{path} cannot be read: {disk.why(error)}.") from error
    is_wide = typed.startswith((b"\xff\xfe", b"\xfe\xff"))  # As Windows PowerShell writes it.
    try:
        keys = age.keys_in(typed.decode("utf-16" if is_wide else "utf-8", errors="replace"))
    except ValueError:
        raise Refused(f"A key in {path} has a mistake. Check it against the recovery sheet, box by box.") from None
    if not keys:
        raise Refused(f"{path} holds no whole key. One is {age.KEY_START} and 58 more letters and digits.")
    return keys


def _bucket(endpoint: str, name: str, prefix: str) -> Bucket:
    access_key, secret_key = (os.environ.get(each, "") for each in _VARIABLES)
    if access_key and secret_key:
        region = os.environ.get("STORMDESK_BACKUP_REGION", "")
        keys = {"region": region, "access_key": access_key, "secret_key": secret_key}
        return Bucket(BucketChoice(endpoint=endpoint, name=name, prefix=prefix, **keys))
    saved = choices.on_this_computer().bucket
    if not saved or (saved.endpoint, saved.name) != (endpoint, name):  # Its keys go to no other server.
        raise Refused(f"This computer has no keys for that bucket. Set {' and '.join(_VARIABLES)}.")
    return Bucket(saved.model_copy(update={"prefix": prefix}))
