"""Who may open each URL, written out by hand. Every module here is one area, and is found by itself.

A module has `build(scene)`, which puts the records that it needs on the scene, and `ROUTES`:

    def build(scene):
        scene.permit = scene.village.approve_permit(scene.application)

    ROUTES = [
        Route("permit", ON_CASE, "{permit.number}"),
        Route("all_cases", office(STAFF)),
    ]
"""

from cases.models import Party
from cases.services import parties
from ordinance.review import Kind
from reviews.services import drafts
from tests.reviews.support import bring_in

ANONYMOUS = {"anonymous"}
STRANGER = {"stranger"}  # Another applicant, with a case of their own.
OWNER = {"owner"}
REPRESENTATIVE = {"representative"}
REMOVED = {"removed"}
CLERK = {"clerk"}
REVIEWER = {"reviewer"}
INSPECTOR = {"inspector"}
ADMINISTRATOR = {"administrator"}
STAFF_PARTY = {"staff_party"}  # Holds every staff role, and represents the landowner on the scene's case.

NOBODY = set()
DESK = CLERK | REVIEWER
FIELD = DESK | INSPECTOR
STAFF = FIELD | ADMINISTRATOR
APPLICANT = OWNER | REPRESENTATIVE | STAFF_PARTY
ON_CASE = APPLICANT | STAFF
SIGNED_IN = ON_CASE | STRANGER | REMOVED
EVERYONE = SIGNED_IN | ANONYMOUS


def office(roles):
    """For a page that is about no one case, so that being a party to one makes no difference."""
    return roles | STAFF_PARTY


class Route:
    """A URL's name, who may open it, and its arguments as format strings over the scene."""

    def __init__(self, name, allowed, *arguments):
        self.name, self.allowed, self.arguments = name, allowed, arguments


def each(allowed, names, *arguments):
    """Several routes alike. `names` are separated by spaces."""
    return [Route(name, allowed, *arguments) for name in names.split()]


class Scene:
    """The village with one case: `application` is the pole barn's permit application, under review on `case`."""

    def __init__(self, village):
        self.village = village
        self.application = village.file()
        self.case = self.application.case
        self.users = {
            "anonymous": None,
            "stranger": village.user("Sam Stranger"),
            "representative": village.user("Edna Engineer"),
            "removed": village.user("Fred Former"),
            "staff_party": village.user("Pat Party", "clerk", "reviewer", "inspector", "administrator"),
            **{role: getattr(village, role) for role in OWNER | STAFF},
        }
        self.strangers_draft = drafts.start(Kind.PERMIT, role=Party.Role.OWNER, **village.by(self.users["stranger"]))
        self.representative = self.people_join(self.case)

    def people_join(self, case):
        """Gives another of the landowner's cases the same people. Returns the representative's place on it."""
        village, role = self.village, Party.Role.REPRESENTATIVE
        parties.remove(bring_in(village, case, self.users["removed"], role), **village.by(village.owner))
        bring_in(village, case, self.users["staff_party"], role)
        return bring_in(village, case, self.users["representative"], role)
