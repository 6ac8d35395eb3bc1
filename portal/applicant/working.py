"""An application as this user's side has it so far."""

from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest
from django.urls import reverse

from cases.models import Document
from portal.forms.answers import AnswersForm
from portal.rules import user_of
from reviews.assessment import Assessment, assess
from reviews.models import Application, WorkingCopy
from reviews.services import drafts
from reviews.steps import Step, rows_of, steps_for

_SHOWN = "files_shown"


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
        answers = self.found.answers
        files = Document.objects.filter(pk__in=answers.document_ids)
        return [
            (each.entry.title, [file for file in files if file.pk in answers.documents.get(each.kind, [])])
            for each in self.found.submittals
            if answers.documents.get(each.kind) or each.kind in answers.waiver_requests
        ]

    @property
    def hidden(self) -> dict[str, str]:
        """For a page with files on it to send back, so that `catch_up` knows which it showed."""
        return {_SHOWN: " ".join(map(str, self.found.answers.document_ids))}

    def catch_up(self, form: AnswersForm) -> None:
        """A page left open must not drop the files that a colleague has added since, or bring back replaced ones."""
        if _SHOWN not in form.data:
            return
        shown, current = form.data.get(_SHOWN, "").split(), self.found.answers
        theirs = Document.objects.filter(pk__in=current.document_ids).exclude(uploaded_by=self._user)
        added = {str(pk) for pk in theirs.values_list("pk", flat=True)} - set(shown)
        versions = [set(each.answers.document_ids) for each in self.application.submissions.order_by("version")]
        replaced = {str(pk) for old in versions[:-1] for pk in old - versions[-1] - set(current.document_ids)}
        for name in form.document_slots:
            kept = [pk for pk in form.data.getlist(name) if pk not in replaced]
            form.data.setlist(name, [*kept, *(added & set(map(str, form.initial[name])))])
        form.data[_SHOWN] = self.hidden[_SHOWN]
