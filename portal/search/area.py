from collections.abc import Iterator

from django.urls import reverse

from accounts.models import Role, User
from portal.shared.area import Area, Link, Note


class Finding(Area):
    def public_links(self) -> Iterator[Link]:
        yield Link("Public register", reverse("register"))
        yield Link("API", reverse("api_docs"))

    def menu(self, user: User) -> Iterator[Link]:
        yield Link("Map", reverse("map"))

    def settings_links(self, user: User) -> Iterator[Note]:
        if user.holds(Role.ADMINISTRATOR):
            text = "The tile server behind the map and the pin picker, and its credit."
            yield Note(text, Link("Map background", reverse("settings_map")))
        yield Note("Let another program read what you can see.", Link("API tokens", reverse("api_tokens")))
