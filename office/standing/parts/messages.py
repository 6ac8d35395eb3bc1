"""Messages from the applicant's side that nobody has answered."""

from django.urls import reverse
from django.utils.text import Truncator

from accounts.models import Role
from cases.formatting import long_date
from office.standing.facts import Facts
from office.standing.shapes import Standing
from office.standing.tasks import TaskKind, Turn, task

ANSWER = TaskKind("messages.answer", Turn.OFFICE, tuple(Role), button="Answer")


def add(facts: Facts, standing: Standing) -> None:
    for message in facts.case.open_messages.select_related("event__actor").order_by("pk"):
        event = message.event
        sender = event.actor.name if event.actor else "The applicant"
        words = Truncator(" ".join(event.detail.split())).chars(140)
        text = f"{sender} wrote on {long_date(event.happened_on)}: {f'“{words}”' if words else 'files only.'}"
        standing.tasks.append(task(ANSWER, event, text, reverse("message", args=[facts.case.number])))
