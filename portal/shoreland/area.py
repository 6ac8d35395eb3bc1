from collections.abc import Iterator

from django.urls import reverse

from cases.models import Office
from portal.shared.area import Area, Link


class Shoreland(Area):
    def public_links(self) -> Iterator[Link]:
        if Office.load().administers_shoreland:
            yield Link("Shoreland calculator", reverse("shoreland"))
