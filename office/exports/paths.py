"""Where each document and letter goes in an export."""

import re
from pathlib import PurePosixPath

from django.db.models import Model

from cases.models import Case, Document, Letter
from office.exports.snapshot import SECRET_LETTERS, Row, Snapshot

WITH_FILES: list[type[Model]] = [Document, Letter]
_NOT_ON_WINDOWS = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_LONGEST_STEM_BYTES = 100


def paths_of(model: type[Model], rows: list[Row], snapshot: Snapshot) -> list[str]:
    """One for each row. A letter's PDF goes under the letter's name, and a secret letter has none."""
    printed = snapshot.rows(Letter, pdf__in=[row["id"] for row in rows]) if model is Document else ()
    letters = {letter["pdf_id"]: letter for letter in printed}
    named = [letters.get(row["id"], row) for row in rows]
    numbers = dict(Case.objects.filter(pk__in={row["case_id"] for row in named}).values_list("pk", "number"))
    return [_path(row, numbers.get(row["case_id"])) for row in named]


def _path(row: Row, case: str | None) -> str:
    if "sha256" in row:
        folder, name = "documents", row["name"]
    elif row["kind"] in SECRET_LETTERS:
        return ""
    else:
        folder, name = "letters", f"{row['dated']} {row['title']}.{'pdf' if row['pdf_id'] else 'html'}"
    safe = PurePosixPath(f"{row['id']} {_NOT_ON_WINDOWS.sub('-', name)}")
    stem = safe.stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    return f"{f'cases/{case}/{folder}' if case else 'office'}/{stem}{safe.suffix[:12]}".rstrip(". ")
