"""What an area of work, such as construction or enforcement, can add to the pages that all share."""

from collections.abc import Iterable
from dataclasses import dataclass

from accounts.models import User
from portal.shared.rules import Can
from reviews.models import Application


@dataclass(frozen=True)
class Link:
    label: str
    url: str


@dataclass(frozen=True)
class Note:
    """A line that asks for attention."""

    text: str
    link: Link | None = None
    level: str = "info"  # Or "success", "warning" or "error".


class Area:
    def public_links(self) -> Iterable[Link]:
        """For the footer and the front page."""
        return ()

    def menu(self, user: User) -> Iterable[Link]:
        """For the staff menu."""
        return ()

    def settings_links(self, user: User) -> Iterable[Note]:
        return ()

    def application_links(self, application: Application, can: Can) -> Iterable[Link]:
        """Links beside the application, on staff's page and the applicant's."""
        return ()

    def application_notes(self, application: Application, can: Can) -> Iterable[Note]:
        return ()
