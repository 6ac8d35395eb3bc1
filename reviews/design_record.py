"""How the design summary follows an application."""

from cases.letters.wording import Block
from reviews.design import reading, record
from reviews.letters.design import attachment
from reviews.models import Application, Submission


def freeze_design(submission: Submission) -> None:
    """The applicant's draft goes with what they send online. A version that came on paper leaves it private."""
    application = submission.application
    if submission.method == Submission.Method.PAPER:
        return
    if draft := application.design_drafts.filter(by_staff=False).first():
        if design_changed(application):
            summary = reading.read(draft.typed).summary
            record.put_on_record(
                application, summary, version=submission.version, by_staff=False, on=submission.received_on
            )
        draft.delete()


def design_changed(application: Application) -> bool:
    """Whether the applicant's side has figures that differ from those on the record."""
    if not (draft := application.design_drafts.filter(by_staff=False).first()):
        return False
    summary, filed = reading.read(draft.typed).summary, record.filed(application)
    return summary != filed.summary if filed else not summary.is_empty


def design_attachment(application: Application) -> list[Block]:
    design = record.filed(application)
    return attachment(design) if design else []
