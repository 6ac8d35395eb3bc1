"""The folder that holds an office's database, documents and secret key."""

import os
import secrets
from pathlib import Path

_OURS = (
    "secret-key earlier-keys stormdesk.sqlite3* documents/ incoming/ backup* before-upgrade/ in-use starting.lock "
    "postman.lock"
)


def locate(checkout: Path | None, *, demo: bool) -> Path:
    if chosen := os.environ.get("STORMDESK_DATA"):
        return Path(chosen).expanduser().resolve()
    name = "data-demo" if demo else "data"
    return checkout / name if checkout else Path.home() / "stormdesk" / name


def secret_key(folder: Path) -> str:
    """The office's key, made on first use. Linking it into place lets processes that start together agree."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / "secret-key"
    if not path.exists():
        draft = folder / f"secret-key.{secrets.token_hex(8)}"
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8") as file:
            file.write(secrets.token_urlsafe(50))
            file.flush()
            os.fsync(file.fileno())  # A power cut must not leave an empty key in place for good.
        try:
            os.link(draft, path)
        except FileExistsError:
            pass
        except OSError:  # The file system has no hard links.
            draft.replace(path)
        draft.unlink(missing_ok=True)
        # A data folder inside any checkout stays out of its commits, and a folder's own rules are kept.
        with (folder / ".gitignore").open("a", encoding="utf-8") as ignore:
            ignore.write("".join(f"\n/{name}" for name in _OURS.split()) + "\n" if ignore.tell() else "*\n")
    return path.read_text("utf-8").strip()
