"""What changed from one submission to the next."""

from dataclasses import dataclass

from cases.law import law
from cases.models import Document
from reviews.models import Submission

SUPPORTING = ("other", "cost_estimate")  # The kinds of document that no approval names.


@dataclass(frozen=True)
class ChangedAnswer:
    label: str
    old: str
    new: str


@dataclass(frozen=True)
class ChangedDocuments:
    label: str
    removed: list[Document]
    added: list[Document]


def changed_answers(old: Submission, new: Submission) -> list[ChangedAnswer]:
    before, after = _by_label(old), _by_label(new)
    return [
        ChangedAnswer(label, before.get(label, ""), after.get(label, ""))
        for label in {**after, **before}
        if before.get(label) != after.get(label)
    ]


def changed_documents(old: Submission, new: Submission) -> list[ChangedDocuments]:
    before, after = documents_by_kind(old), documents_by_kind(new)
    changes = [
        ChangedDocuments(
            kind_label(kind),
            [document for document in before.get(kind, []) if document not in after.get(kind, [])],
            [document for document in after.get(kind, []) if document not in before.get(kind, [])],
        )
        for kind in {**after, **before}
    ]
    return [change for change in changes if change.removed or change.added]


def documents_by_kind(submission: Submission) -> dict[str, list[Document]]:
    """In the ordinance's order: PostgreSQL does not keep a JSON object's."""
    files, filed = {document.pk: document for document in submission.documents.all()}, submission.answers.documents
    kinds = (key.partition(".")[0] for key in law().lists["submittals"])
    return {kind: [files[pk] for pk in filed[kind]] for kind in kinds if filed.get(kind)}


def plans_of(submission: Submission) -> list[Document]:
    """The documents that an approval names: all but the supporting ones."""
    by_kind = documents_by_kind(submission)
    return [document for kind in by_kind if kind not in SUPPORTING for document in by_kind[kind]]


def kind_label(kind: str) -> str:
    return next(entry.title for key, entry in law().lists["submittals"].items() if key.partition(".")[0] == kind)


def _by_label(submission: Submission) -> dict[str, str]:
    return {label: text for heading, rows in submission.summary if heading != "Documents" for label, text in rows}
