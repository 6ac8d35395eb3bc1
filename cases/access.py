"""Who may see and do what on a case. Pages and services ask the same rules."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from accounts.models import Role, User
from accounts.refusals import NotAllowed
from cases import own_time
from cases.changes import one_change
from cases.models import Audience, Case, Document, Letter, Party
from cases.request_cache import asked_once


def places_of(user: User) -> QuerySet[Party]:
    return Party.objects.filter(user=user, ended_on=None)


def not_own_case(user: User, field: str = "case") -> Q:
    """For the office's lists: staff who are a party to a case are only applicants on it."""
    return ~Q(**{f"{field}__in": places_of(user).values("case")})


def a_filed_case_of(user: User) -> Case | None:
    """What holds the office's notes on every case is closed to staff who have one of their own."""
    return Case.objects.exclude(opened_on=None).filter(pk__in=places_of(user).values("case")).first()


def is_party(user: User, case: Case) -> bool:
    return bool(roles_on(case, user))


@asked_once
def roles_on(case: Case, user: User) -> set[str]:
    return set(places_of(user).filter(case=case).values_list("role", flat=True)) if user.is_active else set()


@dataclass(frozen=True)
class Who:
    described: str
    staff: tuple[Role, ...] = ()
    parties: tuple[Party.Role, ...] = ()

    def allows(self, user: User, case: Case) -> bool:
        return self.allows_with(user, case, roles_on(case, user))

    def allows_with(self, user: User, case: Case, party_roles: set[str]) -> bool:
        # Staff who are a party to a case are only applicants on it.
        if party_roles:
            return user.is_active and not party_roles.isdisjoint(self.parties)
        return case.opened_on is not None and user.holds(*self.staff)

    def require(self, user: User, case: Case | None = None) -> None:
        if not (self.allows(user, case) if case else user.holds(*self.staff)):
            raise NotAllowed(f"Only {self.described} can do this.")


_DESK = (Role.CLERK, Role.REVIEWER)
STAFF = Who("staff", tuple(Role))
CLERK = Who("a clerk", (Role.CLERK,))
REVIEWER = Who("a reviewer", (Role.REVIEWER,))
ADMINISTRATOR = Who("an administrator", (Role.ADMINISTRATOR,))
DESK = Who("a clerk or reviewer", _DESK)
FIELD = Who("an inspector, reviewer or clerk", (*_DESK, Role.INSPECTOR))
APPLICANT = Who("the applicant's side", parties=tuple(Party.Role))
APPLICANT_OR_DESK = Who("the applicant's side, or a clerk or reviewer on their behalf", _DESK, tuple(Party.Role))
OWNER_OR_DESK = Who("the landowner, or a clerk or reviewer on their behalf", _DESK, (Party.Role.OWNER,))
ANYONE_ON_CASE = Who("people on this case", tuple(Role), tuple(Party.Role))


@contextmanager
def locked(case: Case) -> Iterator[Case]:
    """One change to a case at a time, all or nothing. Yields the case as it is now."""
    with one_change() as changed:
        changed.setdefault(case.pk, None)
        yield Case.objects.select_for_update().get(pk=case.pk)


@contextmanager
def working_on(case: Case, *, actor: User, needs: Who) -> Iterator[Case]:
    with locked(case) as current:
        needs.require(actor, current)
        yield current


def audiences(user: User, case: Case) -> list[Audience]:
    return audiences_with(user, case, roles_on(case, user))


def audiences_with(user: User, case: Case, party_roles: set[str]) -> list[Audience]:
    if user.is_active and party_roles:
        return [Audience.EVERYONE, Audience.PARTIES]
    return [Audience.EVERYONE, Audience.STAFF] if STAFF.allows_with(user, case, set()) else []


@asked_once
def _audiences_on(user: User, case_id: int) -> list[Audience]:
    return audiences(user, Case.objects.get(pk=case_id))


def can_open_document(user: User, document: Document) -> bool:
    if document.case_id is None:
        # A letter's PDF has no sender, and a visitor has no key: the two must not match.
        return user.is_active and document.uploaded_by_id == user.pk
    audiences = _audiences_on(user, document.case_id)
    if Audience.PARTIES in audiences and document.pk in own_time.others_documents(document.case_id):
        return False
    return document.audience in audiences


def can_open_letter(user: User, letter: Letter) -> bool:
    if Audience.PARTIES in (audiences := _audiences_on(user, letter.case_id)):
        return letter.is_shared and letter.pk not in own_time.others_letters(letter.case_id)
    return Audience.STAFF in audiences


def staff_on(case: Case, *roles: Role) -> QuerySet[User]:
    parties = case.parties.filter(ended_on=None).exclude(user=None)
    return User.objects.holding(*roles).exclude(pk__in=parties.values("user"))
