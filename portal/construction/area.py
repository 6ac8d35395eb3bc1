from collections.abc import Iterable

from django.urls import reverse

from accounts.models import User
from portal.shared.area import Area, Link


class Construction(Area):
    def menu(self, user: User) -> Iterable[Link]:
        return [Link("Sites", reverse("sites"))]
