"""The administrator makes the letters the village's own."""

from collections.abc import Callable
from io import BytesIO

from PIL import Image, ImageDraw

from cases.letters.rewording import catalog
from cases.models.office import Signatory
from office.demo.people import user_for
from office.demo.stage import Stage, Story
from office.services import stationery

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


STORIES: list[Callable[[Stage], Story]] = [own_stationery]
