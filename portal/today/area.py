from collections.abc import Iterator

from django.urls import reverse

from accounts.models import User
from portal.shared.area import Area, Link, Note


class Today(Area):
    def settings_links(self, user: User) -> Iterator[Note]:
        link = Link("Your digest and calendar feed", reverse("subscriptions"))
        yield Note("A morning email, and deadlines in Outlook or Google Calendar.", link)
