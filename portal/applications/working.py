"""An application as this user's side has it so far."""

from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest
from django.urls import reverse

from cases.formatting import listed
from cases.models import Document
from portal.applications.screens import Screen, screens_for
from portal.shared.rules import user_of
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
    rows: list[list[str]]

    @property
    def said(self) -> list[list[str]]:
        """The rows, with all that were answered “No” gathered into one."""
        denied = [label for label, text in self.rows if text == "No"]
        rest = [row for row in self.rows if row[0] not in denied]
        return [*rest, ["None of these", listed(label.lower() for label in denied).capitalize()]] if denied else rest


@dataclass(frozen=True)
class Progress:
    """A line of the task list."""

    screen: Screen
    url: str
    done: bool
    started: bool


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
        return drafts.answers_so_far(application.case, kind=application.kind) if application.case.opened_on else None

    @cached_property
    def tasks(self) -> list[Task]:
        return [
            Task(
                step,
                reverse("step", args=[self.application.pk, step.key]),
                done=bool(step.is_done(self.found)) and step.key not in self.copy.typed,
                rows=rows_of(step, self.found),
            )
            for step in steps_for(self.found)
        ]

    @property
    def is_short(self) -> bool:
        """A small job's first draft. An engineer's is not taken for one until its size is known."""
        answers = self.found.answers
        may_be_large = answers.disturbed_sq_ft is None and answers.engineer.name
        return self.found.scope.small_job and not self.application.case.opened_on and not may_be_large

    @cached_property
    def screens(self) -> list[Progress]:
        done = {task.step.key: task.done for task in self.tasks}
        return [
            Progress(
                screen,
                reverse("step", args=[self.application.pk, screen.key]),
                done=all(done[step.key] for step in screen.steps),
                started=any(step.key in self.copy.typed for step in screen.steps),
            )
            for screen in screens_for([task.step for task in self.tasks], short=self.is_short)
        ]

    @property
    def next_url(self) -> str:
        unfinished = (each.url for each in self.screens if not each.done)
        return next(unfinished, reverse("check_answers", args=[self.application.pk]))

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
