"""An application as this user's side has it so far."""

from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest
from django.urls import reverse

from cases.models import Document
from portal.rules import user_of
from reviews.answers import Answers
from reviews.assessment import Assessment, assess
from reviews.models import Application, WorkingCopy
from reviews.services import drafts
from reviews.steps import Step, rows_of, steps_for


@dataclass(frozen=True)
class Task:
    step: Step
    url: str
    done: bool
    started: bool
    rows: list[list[str]]


class Working:
    def __init__(self, request: HttpRequest, application: Application) -> None:
        self.application, self._user = application, user_of(request)
        self.copy: WorkingCopy = drafts.working_copy(application, self._user)
        self.found: Assessment = assess(application, drafts.working_answers(self.copy))

    @cached_property
    def last_filed(self) -> Answers | None:
        application = self.application
        if application.submission_id:
            return application.filed.answers
        return (
            drafts.answers_so_far(application.case, kind=application.legal_kind) if application.case.opened_on else None
        )

    @cached_property
    def tasks(self) -> list[Task]:
        return [
            Task(
                step,
                reverse("step", args=[self.application.pk, step.key]),
                done=bool(step.is_done(self.found)) and step.key not in self.copy.typed,
                started=step.key in self.copy.typed,
                rows=rows_of(step, self.found),
            )
            for step in steps_for(self.found)
        ]

    @property
    def unfinished(self) -> list[Task]:
        return [task for task in self.tasks if not task.done]

    @property
    def documents(self) -> list[tuple[str, list[Document]]]:
        """Each kind that has a file, or a request to waive it."""
        answers = self.found.to_file
        files = Document.objects.filter(pk__in=answers.document_ids)
        return [
            (each.entry.title, [file for file in files if file.pk in answers.documents.get(each.kind, [])])
            for each in self.found.submittals
            if answers.documents.get(each.kind) or each.kind in answers.waiver_requests
        ]
