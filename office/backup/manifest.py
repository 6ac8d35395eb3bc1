"""The names inside a backup, and its first member, which says what the rest is."""

from pydantic import AwareDatetime, BaseModel

PLAIN, ENCRYPTED = 1, 2  # The formats. The first release reads the first.

MANIFEST = "stormdesk-backup.json"
KEYS = "secret-key"
CHOICES = "backup-choices.json"
PARAMETERS = "parameters.toml"
TABLES = "tables/"
DOCUMENTS = "documents/"
DAMAGED = "damaged/"
BESIDE = "documents.sha256"
FAULTS = "faults.txt"
CHECKSUMS = "SHA256SUMS"

# These tables come back empty. Everyone signs in afresh, and background work starts anew.
LEFT_OUT = ("django_session", "office_backupstate", "office_job", "office_jobrun")


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: int
    made_at: AwareDatetime
    office: str
    demo: bool
    time_zone: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]

    @property
    def cases(self) -> int:
        return self.tables["cases_case"].rows


def table_member(table: str) -> str:
    return f"{TABLES}{table}.jsonl.gz"


def checksum_line(sha256: str, name: str) -> bytes:
    """As `sha256sum` writes it."""
    return f"{sha256}  {name}\n".encode()


def read_checksum_line(line: bytes) -> tuple[str, str]:
    sha256, _, name = line.decode(errors="replace").rstrip("\n").partition("  ")
    return sha256, name
