"""The administrator makes the letters the village's own, and staff keep their lists."""

from collections.abc import Callable
from datetime import timedelta
from io import BytesIO

from PIL import Image, ImageDraw

from cases.letters.rewording import catalog
from cases.models.office import Signatory
from demo.people import user_for
from demo.stage import Stage, Story
from office.settings import stationery
from office.standing.tasks import Ref
from office.standing.working_out import standing_of
from office.today import own_tasks
from permits.models.bmps import Practice
from reviews.models import Application

_NAVY = "#1a3a5c"


def _seal() -> BytesIO:
    """A sun over a lake."""
    image, png = Image.new("RGB", (600, 600), "white"), BytesIO()
    pen = ImageDraw.Draw(image)
    pen.ellipse((200, 170, 400, 370), "#e0a526")
    pen.chord((60, 60, 540, 540), 5, 175, _NAVY)
    pen.ellipse((10, 10, 590, 590), outline=_NAVY, width=24)
    image.save(png, "PNG")
    return png


def own_stationery(stage: Stage) -> Story:
    actor = user_for("administrator")
    yield 2
    stationery.set_logo(_seal(), actor=actor)
    kinds = ["invoice", "payment_receipt"]
    stationery.keep_signer(Signatory(), name=stage.clerk.name, title="Village Clerk", kinds=kinds, actor=actor)
    thanks = "Thank you for your payment. Please keep this receipt with your permit papers."
    stationery.reword(catalog()["payment_receipt"], {"thanks-text": thanks}, actor=actor)


def a_reminder_and_a_task_given(stage: Stage) -> Story:
    yield 1
    review = Application.objects.filter(state=Application.State.IN_REVIEW).latest("period__due_on", "pk")
    text = "Ask the highway department whether it has seen the plans."
    own_tasks.add_note(review.case, text=text, remind_on=stage.today + timedelta(days=7), **stage.by(stage.reviewer))
    for pond in Practice.objects.in_service().exclude(next_inspection_on=None).order_by("next_inspection_on", "pk")[:1]:
        (task,) = [each for each in standing_of(pond.case, stage.now).tasks if each.about == Ref.to(pond)]
        own_tasks.give(pond.case, task.identity, to=stage.inspector, **stage.by(stage.clerk))


STORIES: list[Callable[[Stage], Story]] = [own_stationery, a_reminder_and_a_task_given]
